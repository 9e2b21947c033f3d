//! Counts the n-grams that a hypothesis and the references add to a source, keep and delete.

use serde::{Deserialize, Serialize};
use textgauge_core::{Counts, impl_stats};
use textgauge_text::{Id, Interner, Sequences};

use crate::numbering::{pair_key, zero};

/// N-grams have from one to so many tokens.
pub(super) const ORDERS: usize = 4;

/// How many n-grams one operation was done to.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Operation {
    pub(super) by_system: u64,
    pub(super) by_references: u64,
    pub(super) by_both: u64,
}
impl_stats!(Operation { by_system, by_references, by_both });

/// What was done to the n-grams of one order.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Edits {
    pub(super) add: Operation,
    pub(super) keep: Operation,
    pub(super) delete: Operation,
}
impl_stats!(Edits { add, keep, delete });

/// How often an n-gram occurs. The source and the hypothesis count once for each reference, so
/// that they weigh as much as all the references together.
#[derive(Clone, Copy, Default)]
struct Occurrences {
    source: u64,
    references: u64,
    /// It is 0 between hypotheses.
    hypothesis: u64,
}

/// The n-grams of one order in a segment.
#[derive(Default)]
struct Order {
    /// Numbers each n-gram. Single tokens have their ids, and need none.
    numbers: Interner<u64>,
    /// By number.
    occurrences: Vec<Occurrences>,
    /// The sum of the occurrences in the source.
    source_size: u64,
    added_by_references: u64,
    kept_by_references: u64,
}

/// A source and its references, indexed once for any number of hypotheses.
#[derive(Default)]
pub(super) struct EditCounter {
    orders: [Order; ORDERS],
    reference_count: u64,
    /// The numbers of each text's n-grams, for the current order and the one below.
    grams: Sequences,
    prefixes: Sequences,
}

impl EditCounter {
    /// Indexes `texts`: the source, and then the references. Their ids are below `id_limit`.
    pub(super) fn prepare(&mut self, texts: &Sequences, id_limit: usize) {
        self.reference_count = texts.iter().len() as u64 - 1;
        for order in 0..ORDERS {
            self.orders[order].numbers.clear();
            let limit = self.number(order, texts.iter(), id_limit);
            self.orders[order].index(&self.grams, limit, self.reference_count);
        }
    }

    /// The edits of each order. Tokens that only the hypothesis has need ids of their own too, since
    /// each distinct n-gram that it adds counts.
    pub(super) fn count(&mut self, hypothesis: &[Id], id_limit: usize) -> Counts<Edits, ORDERS> {
        let edits = (0..ORDERS).map(|order| {
            let limit = self.number(order, [hypothesis].into_iter(), id_limit);
            self.orders[order].count(self.grams.joined(), limit, self.reference_count)
        });
        edits.collect()
    }

    /// Makes `grams` hold the n-grams of `texts` for `order`, from 0, where it held those for the
    /// order below. It gives a limit that all their numbers are below.
    fn number<'a>(
        &mut self,
        order: usize,
        texts: impl Iterator<Item = &'a [Id]>,
        id_limit: usize,
    ) -> usize {
        std::mem::swap(&mut self.grams, &mut self.prefixes);
        self.grams.clear();
        if order == 0 {
            texts.for_each(|ids| self.grams.push(|grams| grams.extend(ids)));
            return id_limit;
        }
        let numbers = &mut self.orders[order].numbers;
        for (prefixes, ids) in self.prefixes.iter().zip(texts) {
            let pairs = prefixes.iter().zip(ids.get(order..).unwrap_or_default());
            let keys = pairs.map(|(&prefix, &last)| pair_key(prefix, last));
            self.grams.push(|grams| numbers.intern(keys, grams));
        }
        numbers.len() + 1
    }
}

impl Order {
    fn index(&mut self, grams: &Sequences, limit: usize, reference_count: u64) {
        let source_len = grams.iter().next().map_or(0, <[Id]>::len);
        let (source, references) = grams.joined().split_at(source_len);
        zero(&mut self.occurrences, limit);
        for &gram in source {
            self.occurrences[gram as usize].source += reference_count;
        }
        for &gram in references {
            self.occurrences[gram as usize].references += 1;
        }
        let all = self.occurrences.iter();
        self.source_size = source_len as u64 * reference_count;
        self.kept_by_references = all.clone().map(|it| it.source.min(it.references)).sum();
        self.added_by_references =
            all.filter(|it| it.source == 0 && it.references > 0).count() as u64;
    }

    fn count(&mut self, hypothesis: &[Id], limit: usize, reference_count: u64) -> Edits {
        self.occurrences.resize(limit, Occurrences::default());
        for &gram in hypothesis {
            self.occurrences[gram as usize].hypothesis += reference_count;
        }
        let mut add = Operation { by_references: self.added_by_references, ..Operation::default() };
        let mut keep = Operation { by_references: self.kept_by_references, ..Operation::default() };
        for &gram in hypothesis {
            let found = &mut self.occurrences[gram as usize];
            // Taking the count leaves nothing for a repeat of the n-gram.
            let in_hypothesis = std::mem::take(&mut found.hypothesis);
            let is_added = in_hypothesis > 0 && found.source == 0;
            add.by_system += u64::from(is_added);
            add.by_both += u64::from(is_added && found.references > 0);
            let kept = in_hypothesis.min(found.source);
            keep.by_system += kept;
            keep.by_both += kept.min(found.references);
        }
        // What is not kept is deleted, so both sides delete what neither keeps.
        let kept_by_either = keep.by_system + keep.by_references - keep.by_both;
        let delete = Operation {
            by_system: self.source_size - keep.by_system,
            by_references: self.source_size - keep.by_references,
            by_both: self.source_size - kept_by_either,
        };
        Edits { add, keep, delete }
    }
}
