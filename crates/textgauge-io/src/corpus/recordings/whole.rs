//! Makes one segment of each recording.

use textgauge_core::message::{option, switch};
use textgauge_core::{Result, message};

use super::assign::Recordings;
use crate::corpus::join::Loaded;
use crate::corpus::part::{Entry, Part, Span};
use crate::join::ABSENT;
use crate::message::counted;
use crate::{Missing, ReadOptions, quoted};

/// Adds an entry for each recording to each file, and returns a row of their indices for each.
pub(super) fn rows(
    files: &mut [Loaded],
    recordings: &Recordings,
    options: &ReadOptions,
) -> Result<Vec<usize>> {
    // Other files' groups only fill the gaps in those of this one.
    let grouped = files.iter().rposition(|it| it.source.columns.memberships.group.is_some());
    let mut rows = Vec::new();
    for (recording, name) in recordings.names.iter().enumerate() {
        for (at, file) in files.iter_mut().enumerate() {
            let members = recordings.members(at, recording);
            if members.is_empty() {
                rows.push(ABSENT);
                continue;
            }
            if grouped == Some(at) {
                refuse_several_groups(file, members)?;
            }
            let part = &mut file.part;
            let id = part.store(if name.is_empty() { "1" } else { name });
            let entry = Entry { id, ..joined(part, members, options.missing) };
            rows.push(part.entries.len());
            part.entries.push(entry);
        }
    }
    Ok(rows)
}

/// One entry with the texts of all the `members` of `part`, of which there are some.
pub(super) fn joined(part: &mut Part, members: &[usize], missing: Missing) -> Entry {
    let entries: Vec<_> = members.iter().map(|&index| part.entries[index].clone()).collect();
    let null = entries.iter().find(|entry| entry.hypothesis == Span::NONE);
    let hypotheses = entries.iter().map(|entry| entry.hypothesis);
    let hypothesis = match missing {
        Missing::Empty => join(part, hypotheses.filter(|&span| span != Span::NONE)),
        _ => join(part, hypotheses),
    };
    // The recording has as many references as each of its segments can supply.
    let count = entries.iter().map(|entry| entry.references.len()).min().unwrap_or_default();
    let first = part.references.len();
    for nth in 0..count {
        let spans = entries.iter().map(|entry| part.references[entry.references.start + nth]);
        let reference = join(part, Vec::from_iter(spans));
        part.references.push(reference);
    }
    let shared = |span_of: fn(&Entry) -> Span| {
        let span = span_of(&entries[0]);
        let are_alike = entries.iter().all(|entry| part.get(span_of(entry)) == part.get(span));
        if are_alike { span } else { Span::NONE }
    };
    Entry {
        group: shared(|entry| entry.group),
        cluster: shared(|entry| entry.cluster),
        hypothesis,
        samples: 0..0,
        references: first..first + count,
        input: join(part, entries.iter().map(|entry| entry.input)),
        // An error about a null hypothesis then has its line.
        ..null.unwrap_or(&entries[0]).clone()
    }
}

/// Stores the texts at `spans` with spaces between them, if there are some and none is null.
fn join(part: &mut Part, spans: impl IntoIterator<Item = Span>) -> Span {
    let texts: Option<Vec<_>> = spans.into_iter().map(|span| part.get(span)).collect();
    let Some(texts) = texts.filter(|texts| !texts.is_empty()) else { return Span::NONE };
    let pieces = Vec::from_iter(texts.into_iter().map(str::trim).filter(|text| !text.is_empty()));
    let text = pieces.join(" ");
    part.store(&text)
}

/// Counts the null hypotheses that joining will pass over.
pub(super) fn notes_on_nulls(files: &[Loaded], missing: Missing) -> Vec<String> {
    let note = |Loaded { part, source, .. }: &Loaded| {
        let nulls = part.entries.iter().filter(|entry| entry.hypothesis == Span::NONE).count();
        let is_passed = missing == Missing::Empty && source.columns.hypothesis.is_some();
        (is_passed && nulls > 0).then(|| {
            format!("{}: {} joined as empty", source.records.name(), counted(nulls, "null text"))
        })
    };
    files.iter().filter_map(note).collect()
}

fn refuse_several_groups(file: &Loaded, members: &[usize]) -> Result<()> {
    let part = &file.part;
    let group = |entry: &Entry| part.get(entry.group).unwrap_or_default();
    let first = group(&part.entries[members[0]]);
    let mut entries = members.iter().map(|&index| &part.entries[index]);
    let Some(other) = entries.find(|entry| group(entry) != first) else { return Ok(()) };
    let problem = message!(
        "{} finds both {} and {} in one recording, which is scored whole; add {} to score its \
         segments",
        option("group_by"),
        quoted(first),
        quoted(group(other)),
        switch("resegment")
    );
    Err(file.source.records.error(other.line, problem))
}
