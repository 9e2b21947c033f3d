//! Errors and matching n-grams, counted over the segments of a page.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use foldhash::HashMap;
use serde::Serialize;
use textgauge_edit::Op;

/// How many entries a list shows.
pub(crate) const LIST_LENGTH: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum List {
    Substitutions,
    Deletions,
    Insertions,
    Words,
    Phrases,
}

impl List {
    pub(crate) const OF_ERRORS: [Self; 3] =
        [Self::Substitutions, Self::Deletions, Self::Insertions];

    /// That of a list of errors is also the key of their total in a score's details.
    pub(crate) fn name(self) -> &'static str {
        ["substitutions", "deletions", "insertions", "words", "phrases"][self as usize]
    }

    pub(super) fn of_errors(op: Op) -> Option<Self> {
        match op {
            Op::Match => None,
            Op::Substitute => Some(Self::Substitutions),
            Op::Delete => Some(Self::Deletions),
            Op::Insert => Some(Self::Insertions),
        }
    }
}

/// An error, or an n-gram that matches.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Item {
    pub(super) list: List,
    /// The reference's words; none for an insertion.
    pub(crate) reference: String,
    /// What the output has in their place, if that is an error.
    pub(crate) output: String,
}

#[derive(Clone, Copy)]
struct Occurrence {
    row: u32,
    system: u32,
}

/// The occurrences of each item, in the order of the rows.
#[derive(Default)]
pub(crate) struct Recurring(HashMap<Item, Vec<Occurrence>>);

/// An error of one system.
pub(crate) struct FrequentError<'a> {
    pub(crate) item: &'a Item,
    /// The row of each time that it was made.
    pub(crate) rows: Vec<u32>,
}

/// An n-gram that some systems get right more often than others.
#[derive(Serialize)]
pub(crate) struct Contested<'a> {
    text: &'a str,
    /// How often each system does.
    counts: Vec<usize>,
    /// The rows in which they differ on it.
    rows: Vec<u32>,
}

impl Recurring {
    pub(super) fn add(&mut self, row: usize, system: usize, items: Vec<Item>) {
        let occurrence = Occurrence { row: row as u32, system: system as u32 };
        items.into_iter().for_each(|item| self.0.entry(item).or_default().push(occurrence));
    }

    fn entries(&self, list: List) -> impl Iterator<Item = (&Item, &[Occurrence])> {
        let entries = self.0.iter().filter(move |(item, _)| item.list == list);
        entries.map(|(item, occurrences)| (item, &**occurrences))
    }

    /// The top of a `list` of a `system`'s errors.
    pub(crate) fn most_frequent(&self, list: List, system: usize) -> Vec<FrequentError<'_>> {
        let mut errors = Vec::new();
        for (item, occurrences) in self.entries(list) {
            let own = occurrences.iter().filter(|it| it.system as usize == system);
            let rows: Vec<_> = own.map(|it| it.row).collect();
            errors.extend((!rows.is_empty()).then_some(FrequentError { item, rows }));
        }
        errors.sort_unstable_by_key(|error| (Reverse(error.rows.len()), error.item));
        errors.truncate(LIST_LENGTH);
        errors
    }

    /// The entries of a `list` that are at its top for some pair of these `systems`, by their texts.
    pub(crate) fn contested(&self, list: List, systems: &[usize]) -> Vec<Contested<'_>> {
        let counts = |occurrences: &[Occurrence]| {
            let count =
                |&system| occurrences.iter().filter(|it| it.system as usize == system).count();
            Vec::from_iter(systems.iter().map(count))
        };
        let differs = |counts: &[usize]| counts.iter().any(|&count| count != counts[0]);
        let mut entries: Vec<_> =
            self.entries(list).map(|(item, all)| (&*item.reference, counts(all), all)).collect();
        entries.retain(|(_, counts, _)| differs(counts));
        entries.sort_unstable_by_key(|&(text, ..)| text);

        let compared = 0..systems.len();
        let mut chosen = BTreeSet::new();
        for (one, other) in
            compared.clone().flat_map(|one| compared.clone().map(move |other| (one, other)))
        {
            let leads =
                entries.iter().map(|(_, counts, _)| counts[one].saturating_sub(counts[other]));
            let mut leads: Vec<_> =
                leads.map(Reverse).zip(0..).filter(|(lead, _)| lead.0 > 0).collect();
            if leads.len() > LIST_LENGTH {
                leads.select_nth_unstable(LIST_LENGTH);
            }
            chosen.extend(leads.into_iter().take(LIST_LENGTH).map(|(_, at): (_, usize)| at));
        }
        let contested = |at: usize| {
            let (text, totals, all) = &entries[at];
            let rows = all.chunk_by(|a, b| a.row == b.row).filter(|row| differs(&counts(row)));
            Contested { text, counts: totals.clone(), rows: rows.map(|row| row[0].row).collect() }
        };
        chosen.into_iter().map(contested).collect()
    }
}
