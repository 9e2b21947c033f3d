//! Cuts each recording's hypotheses into the segments of its reference.

use foldhash::HashSet;
use textgauge_core::Result;

use super::assign::Recordings;
use super::whole::joined;
use crate::corpus::chunk::Layout;
use crate::corpus::join::Loaded;
use crate::corpus::part::{Entry, Span};
use crate::join::ABSENT;
use crate::message::counted;
use crate::{Missing, ReadOptions, quoted};

/// Cuts a hypothesis into one piece for each reference segment.
pub type Cutter<'a> = dyn Fn(&str, &[&str]) -> Result<Vec<String>> + 'a;

/// Adds an entry for each segment of the first references to each system, and returns a row of
/// indices for each.
pub(super) fn rows(
    files: &mut [Loaded],
    recordings: &Recordings,
    layout: &Layout,
    options: &ReadOptions,
    cutter: &Cutter,
) -> Result<Vec<usize>> {
    let leader = layout.references.start;
    let ids = HashSet::from_iter(files[leader].ids());
    let has_own_ids = ids.len() == files[leader].part.entries.len() && !ids.contains("");
    drop(ids);
    let mut rows = Vec::new();
    for (recording, name) in recordings.names.iter().enumerate() {
        let part = &files[leader].part;
        let segment = |(&index, number): (&usize, usize)| {
            let entry = &part.entries[index];
            let id = match name.as_str() {
                _ if has_own_ids => part.id(entry).into(),
                "" => number.to_string(),
                name => format!("{name}:{number}"),
            };
            Segment { id, reference: part.references(entry).next().unwrap_or_default().into() }
        };
        let segments =
            Vec::from_iter(recordings.members(leader, recording).iter().zip(1..).map(segment));

        let mut columns = Vec::new();
        for (at, file) in files.iter_mut().enumerate() {
            let members = recordings.members(at, recording);
            let is_system = at < layout.systems;
            if !members.is_empty() && (!is_system || layout.references.contains(&at)) {
                check_count(file, members, segments.len(), name)?;
            }
            columns.push(if is_system && !members.is_empty() {
                add_pieces(file, members, &segments, options.missing, cutter)?
            } else {
                members.to_vec()
            });
        }
        for nth in 0..segments.len() {
            rows.extend(columns.iter().map(|column| column.get(nth).copied().unwrap_or(ABSENT)));
        }
    }
    Ok(rows)
}

/// One of the first file of references.
struct Segment {
    id: String,
    /// Its first reference.
    reference: String,
}

/// Further references and sources are not cut, so they must have the segments of the first.
fn check_count(file: &Loaded, members: &[usize], wanted: usize, recording: &str) -> Result<()> {
    if members.len() == wanted {
        return Ok(());
    }
    let within =
        if recording.is_empty() { "".into() } else { format!(" of {}", quoted(recording)) };
    let problem = format!(
        "this file has {}{within}, but the first references have {wanted}; only hypotheses are cut \
         anew",
        counted(members.len(), "segment")
    );
    Err(file.source.records.error(file.part.entries[members[0]].line, problem))
}

/// Joins a system's `members`, adds an entry with the piece for each segment, and gives their indices.
fn add_pieces(
    file: &mut Loaded,
    members: &[usize],
    segments: &[Segment],
    missing: Missing,
    cutter: &Cutter,
) -> Result<Vec<usize>> {
    let part = &mut file.part;
    let whole = joined(part, members, missing);
    let references = Vec::from_iter(segments.iter().map(|segment| segment.reference.as_str()));
    let pieces = part.get(whole.hypothesis).map(|text| cutter(text, &references)).transpose();
    let pieces = pieces.map_err(|error| file.source.records.error(whole.line, error))?;
    let pieces = pieces.unwrap_or_default();
    let first = part.entries.len();
    for (nth, segment) in segments.iter().enumerate() {
        // A system that has the same segments keeps what it says of each, such as its reference.
        let rest = if members.len() == segments.len() {
            part.entries[members[nth]].clone()
        } else {
            Entry { input: Span::NONE, ..whole.clone() }
        };
        let id = part.store(&segment.id);
        let hypothesis = pieces.get(nth).map_or(Span::NONE, |piece| part.store(piece));
        let line = if pieces.is_empty() { whole.line } else { rest.line };
        part.entries.push(Entry { line, id, hypothesis, samples: 0..0, ..rest });
    }
    Ok((first..part.entries.len()).collect())
}
