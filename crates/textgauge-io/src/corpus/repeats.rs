//! Rows that repeat an id, read as the samples of one problem.

use std::path::Path;

use foldhash::{HashMap, HashMapExt};
use textgauge_core::message::{option, switch};
use textgauge_core::{Result, message};

use super::columns::{Role, wanted};
use super::part::{Entry, Part, Sample};
use super::source::Source;
use crate::{IdCheck, ReadOptions, Records, composed, quoted};

/// A larger file is worth reading twice to keep it out of memory.
const SMALL_FILE_BYTES: u64 = 4 << 20;

/// Whether the file at `path`, which is open as `source`, must be read whole because an id may come
/// again. A large one is first read for its ids alone, to learn that.
pub(super) fn may_repeat_ids(source: &Source, path: &Path, options: &ReadOptions) -> bool {
    let is_large = source.records.size_hint_bytes().is_some_and(|size| size > SMALL_FILE_BYTES);
    // A repeat is an error of the check. Any other is left for the reading proper to report.
    source.may_have_row_per_sample()
        && !(is_large && has_unique_ids(source, path, options).unwrap_or(false))
}

fn has_unique_ids(source: &Source, path: &Path, options: &ReadOptions) -> Result<bool> {
    let mut records = Records::open(path, options, &wanted(options, Role::Hypotheses))?;
    let Some(column) = source.columns.id.as_ref().and_then(|id| records.column(id.name())) else {
        return Ok(false);
    };
    let mut seen = IdCheck::new(records.origin().clone());
    while let Some(row) = records.next_row()? {
        row.get(&column).key().map_or(Ok(()), |id| seen.push(&id, row.line))?;
    }
    seen.finish(false).map(|()| true)
}

/// Which rows of a file belong to one problem.
pub(super) struct Problems {
    /// The rows of each problem, in the order in which the problems first appear.
    rows: Vec<Vec<usize>>,
    /// Each problem's id.
    ids: Vec<String>,
}

impl Problems {
    /// `None` if no id is repeated. A row without an id is a problem of its own.
    pub(super) fn of(part: &Part) -> Option<Self> {
        let mut numbers = HashMap::with_capacity(part.entries.len());
        let mut rows: Vec<Vec<usize>> = Vec::new();
        for (row, entry) in part.entries.iter().enumerate() {
            let next = rows.len();
            let id = part.get(entry.id);
            let number = id.map_or(next, |id| *numbers.entry(composed(id)).or_insert(next));
            if number == next {
                rows.push(Vec::new());
            }
            rows[number].push(row);
        }
        let id = |rows: &Vec<usize>| part.id(&part.entries[rows[0]]).to_owned();
        (rows.len() < part.entries.len()).then(|| Self { ids: rows.iter().map(id).collect(), rows })
    }

    /// Refuses rows of `part` that have one id, and yet are about different things.
    pub(super) fn check(&self, part: &Part, source: &Source) -> Result<()> {
        for (rows, id) in self.rows.iter().zip(&self.ids) {
            let first = fullest(part, rows);
            for entry in rows.iter().map(|&row| &part.entries[row]) {
                let Some(what) = difference(part, first, entry, source) else { continue };
                let problem = message!(
                    "rows with the id {} are samples of one problem, but this has another {what} \
                     than {}; name the field that tells problems apart with {}, or add {} if each \
                     row is a problem of its own",
                    quoted(id),
                    source.records.origin().place(first.line),
                    option("id_field"),
                    switch("by_position")
                );
                return Err(source.records.error(entry.line, problem));
            }
        }
        Ok(())
    }

    /// Makes one entry of each problem's rows, with all their hypotheses as its samples and the mean
    /// of any scores from outside.
    pub(super) fn gather(&self, part: &mut Part, has_hypotheses: bool) {
        let mut entries = Vec::with_capacity(self.rows.len());
        let mut samples = Vec::new();
        let mut numbers = Vec::new();
        for rows in &self.rows {
            let start = samples.len();
            for entry in rows.iter().filter(|_| has_hypotheses).map(|&row| &part.entries[row]) {
                match part.samples(entry) {
                    [] => samples.push(Sample { line: entry.line, text: entry.hypothesis }),
                    listed => samples.extend_from_slice(listed),
                }
            }
            let first_number = numbers.len();
            numbers.extend(part.mean_numbers(rows));
            entries.push(Entry {
                numbers: first_number..numbers.len(),
                hypothesis: Sample::first_text(&samples[start..]),
                samples: start..samples.len(),
                ..fullest(part, rows).clone()
            });
        }
        part.entries = entries;
        part.samples = samples;
        part.numbers = numbers;
    }
}

/// The first of `rows` that has references. The record of a failed request may lack them.
fn fullest<'a>(part: &'a Part, rows: &[usize]) -> &'a Entry {
    let mut entries = rows.iter().map(|&row| &part.entries[row]);
    entries.find(|entry| !entry.references.is_empty()).unwrap_or(&part.entries[rows[0]])
}

/// What `other` has that `first` does not, among the things that a problem has only once.
fn difference(part: &Part, first: &Entry, other: &Entry, source: &Source) -> Option<&'static str> {
    let differs = |first, other| part.get(other).is_some_and(|text| part.get(first) != Some(text));
    if !other.references.is_empty() && !part.references(first).eq(part.references(other)) {
        Some("reference")
    } else if source.columns.source.is_some() && differs(first.input, other.input) {
        Some("source")
    } else {
        differs(first.group, other.group).then_some("group")
    }
}
