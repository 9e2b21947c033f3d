//! What can go wrong when files are paired by position.

use foldhash::HashSet;
use textgauge_core::message::{choice, switch};
use textgauge_core::{Error, Result, Warning, message, warning};

use super::part::Part;
use super::source::{Source, no_segments, several_answers};
use crate::message::counted;
use crate::{Format, IdCheck};

/// Refuses a file whose ids, all `seen`, say that it is not in the order of a file without ids.
///
/// Results come back in any order. But a data set's own ids may be in none, and a file without ids
/// most likely follows it, so references whose ids leave gaps only get the warning that is returned.
pub(super) fn check_order(source: &Source, seen: &mut IdCheck) -> Result<Option<Warning>> {
    seen.finish(true)?;
    if source.columns.hypothesis.is_some() {
        seen.refuse_disorder()?;
        if source.is_batch() && !seen.are_numbered() {
            let problem = message!(
                "a batch comes back in any order, and another file has no ids to pair by; give it \
                 ids, or add {} if the files are in one order",
                switch("by_position")
            );
            return Err(source.records.error(None, problem));
        }
    }
    Ok(seen.disorder().map(|(_, disorder)| {
        warning!(
            Input,
            "{}: {disorder}, but it was paired by position because another file has no ids",
            source.records.name()
        )
    }))
}

/// Without a header, nothing names the column of ids. That is usually the first.
pub(super) fn warn_of_unnamed_ids(sources: &[Source]) -> Option<Warning> {
    let has_spare_first_column = |Source { records, columns, .. }: &&Source| {
        let mut texts = columns.hypothesis.iter().chain(&columns.references).chain(&columns.source);
        records.fields()[0] == "1" && columns.id.is_none() && texts.all(|text| text.field != 0)
    };
    let tables = sources.iter().filter(|source| source.records.format().is_table());
    (tables.filter(has_spare_first_column).count() > 1).then(|| {
        warning!(
            Input,
            "the tables were paired by position; add {} if their first column holds ids, or else {}",
            choice("id_field", "1"),
            switch("by_position")
        )
    })
}

/// What may explain that a file is longer than another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Excess {
    /// Its last records have no text.
    Blank,
    /// It has a row for each reference of a segment.
    RepeatedIds,
    Unexplained,
}

impl Excess {
    /// What the `part` that ends with a record too many shows.
    pub(super) fn of(part: &Part) -> Self {
        let ids: Vec<_> = part.entries.iter().filter_map(|entry| part.get(entry.id)).collect();
        let is_blank = part
            .entries
            .last()
            .is_some_and(|entry| part.texts(entry).all(|text| text.trim().is_empty()));
        if HashSet::from_iter(&ids).len() < ids.len() {
            Self::RepeatedIds
        } else if is_blank {
            Self::Blank
        } else {
            Self::Unexplained
        }
    }
}

/// The error for two files that differ in length. A pipe is not read to its end, if it has one.
pub(super) fn unequal_counts(
    (short, short_count): (&Source, usize),
    (long, long_count): (&Source, usize),
    excess: Excess,
) -> Error {
    if short_count == 0 {
        return no_segments(&short.records);
    }
    let size = |source: &Source, count| {
        counted(count, if source.records.format() == Format::Lines { "line" } else { "record" })
    };
    let remedy = match excess {
        Excess::Blank if long.is_pipe() => "the next is empty, and an empty line is a segment",
        Excess::Blank => "the extra ones are empty, and an empty line is a segment: remove them",
        Excess::RepeatedIds if long.columns.holds_only_references() => {
            "rows with one id are the references of one segment only if all files are paired by id"
        }
        _ if short.records.format().is_table() => {
            "a table's empty rows are not segments, so give it a column of ids if a text can be empty"
        }
        _ => {
            "files without ids must have the same segments in the same order: look for a missing \
             line, or a line break inside a text"
        }
    };
    let mut remedy = if long.has_several_answers { several_answers() } else { remedy.into() };
    if short_count == 1 && short.columns.hypothesis.is_some() && excess == Excess::Unexplained {
        remedy
            .push(message!(". If the one text is a whole recording, add {}", switch("resegment")));
    }
    let long_size = if long.is_pipe() { "more".into() } else { size(long, long_count) };
    Error::input(message!(
        "{} has {} but {} has {long_size}; {}",
        short.records.name(),
        size(short, short_count),
        long.records.name(),
        remedy
    ))
}
