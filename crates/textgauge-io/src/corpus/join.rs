//! Files read whole, because their records must be matched or put in order.

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::{HashMap, HashMapExt};
use textgauge_core::{CHUNK_BYTES, Error, Result};

use super::chunk::{ABSENT, Chunk, Layout};
use super::part::{Entry, Part};
use super::source::{Source, no_segments};
use super::stream::{BYTES_PER_TEXT, unequal_counts};
use crate::ids::REPEAT_REMEDY;
use crate::message::{counted, some_of};
use crate::{Format, Missing, quoted};

/// How many ids a message shows.
const SHOWN_IDS: usize = 5;

/// The records of a file, or of one system in it.
pub(super) struct Loaded<'a> {
    pub(super) source: &'a Source,
    /// The system's name within the file, if it holds several.
    pub(super) system: Option<String>,
    part: Part,
}

/// Reads all of `source`.
pub(super) fn load(source: &mut Source) -> Result<Vec<Loaded<'_>>> {
    let (mut whole, mut systems) = (Part::default(), Vec::<(String, Vec<usize>)>::new());
    while let Some(line) = source.read(&mut whole)? {
        let Some(column) = &source.columns.system else { continue };
        let name = source.records.row(line).get(column).key().unwrap_or_default();
        let system = systems.iter().position(|(known, _)| *known == name).unwrap_or(systems.len());
        if system == systems.len() {
            let check =
                Error::check_limit("the number of filters", system + 1, crate::limits::MAX_FILTERS);
            check.map_err(|error| source.records.error(line, error))?;
            systems.push((name.into_owned(), Vec::new()));
        }
        systems[system].1.push(whole.entries.len() - 1);
    }
    if whole.entries.is_empty() {
        return Err(no_segments(&source.records));
    }
    let source = &*source;
    if systems.len() < 2 {
        return Ok(vec![Loaded { source, system: None, part: whole }]);
    }
    // Every filter repeats the references.
    systems.truncate(if source.columns.hypothesis.is_some() { usize::MAX } else { 1 });
    let split = systems.into_iter().map(|(name, entries)| {
        let mut part = Part::default();
        entries.iter().for_each(|&entry| part.copy(&whole, &whole.entries[entry]));
        Loaded { source, system: Some(name), part }
    });
    Ok(split.collect())
}

impl Loaded<'_> {
    fn is_annotations(&self) -> bool {
        let columns = &self.source.columns;
        columns.hypothesis.is_none() && columns.tool.is_some_and(|tool| tool.annotations)
    }

    /// Makes one entry of the entries with one id.
    fn merge_references(&mut self) {
        let part = &self.part;
        let mut first_with_id = HashMap::with_capacity(part.entries.len());
        let firsts =
            part.entries.iter().enumerate().map(|(index, entry)| {
                (*first_with_id.entry(part.id(entry)).or_insert(index), entry)
            });
        let mut order: Vec<_> = firsts.collect();
        order.sort_by_key(|(first, _)| *first);
        let (mut entries, mut references) = (Vec::new(), Vec::new());
        for same in order.chunk_by(|one, other| one.0 == other.0) {
            let start = references.len();
            references.extend(
                same.iter().flat_map(|(_, entry)| &part.references[entry.references.clone()]),
            );
            entries.push(Entry { references: start..references.len(), ..same[0].1.clone() });
        }
        drop(first_with_id);
        (self.part.entries, self.part.references) = (entries, references);
    }

    fn sort_by_row_number(&mut self) {
        let mut entries = std::mem::take(&mut self.part.entries);
        let number = |entry: &Entry| self.part.id(entry).parse::<u64>().ok();
        // An object's keys may be any ids, and are row numbers only if none is skipped.
        let is_key =
            self.source.records.format() == Format::Json && self.source.columns.system.is_none();
        let most = if is_key { entries.len() as u64 } else { u64::MAX };
        if entries.iter().all(|entry| number(entry).is_some_and(|number| number <= most)) {
            entries.sort_by_cached_key(number);
        }
        self.part.entries = entries;
    }

    /// An error about `entries`, placed at the first and showing a few ids.
    fn blame(&self, entries: &[&Entry], problem: impl Fn(String, String) -> String) -> Result<()> {
        let Some(first) = entries.first() else { return Ok(()) };
        let ids = some_of(entries.iter().map(|entry| self.part.id(entry)), SHOWN_IDS);
        Err(self.source.records.error(first.line, problem(counted(entries.len(), "id"), ids)))
    }
}

pub(super) struct Joined {
    parts: Arc<[Part]>,
    /// For each segment, the index of its entry in each part.
    entries: Vec<usize>,
    /// How many of those have been handed out.
    taken: usize,
    /// How many annotated ids no system has a result for.
    pub(super) unused_annotations: usize,
}

impl Joined {
    pub(super) fn new(
        mut files: Vec<Loaded>,
        layout: &Layout,
        by_id: bool,
        missing: Missing,
    ) -> Result<Self> {
        for file in &mut files {
            if file.is_annotations() {
                file.merge_references();
            } else if file.source.has_row_numbers() {
                file.sort_by_row_number();
            }
        }
        let mut unused_annotations = 0;
        let entries = if by_id {
            let mut entries = match_ids(&files, layout)?;
            if layout.systems > 0 && files[layout.systems..].iter().any(Loaded::is_annotations) {
                let has_result =
                    |row: &&[usize]| row[..layout.systems].iter().any(|&entry| entry != ABSENT);
                let annotated = entries.len();
                entries =
                    entries.chunks(files.len()).filter(has_result).flatten().copied().collect();
                unused_annotations = (annotated - entries.len()) / files.len();
            }
            check_complete(&files, &entries, layout, missing)?;
            entries
        } else {
            match_positions(&files)?
        };
        let parts = files.into_iter().map(|file| file.part).collect();
        Ok(Self { parts, entries, taken: 0, unused_annotations })
    }

    /// `size` is that of all the files, of which the chunks claim even shares.
    pub(super) fn next(&mut self, layout: &Arc<Layout>, size: u64) -> Option<Chunk> {
        let (start, mut bytes) = (self.taken, 0);
        for row in self.entries[start..].chunks(self.parts.len()) {
            for (part, entry) in
                self.parts.iter().zip(row).filter_map(|(p, &e)| Some((p, p.entries.get(e)?)))
            {
                let texts = part.get(entry.hypothesis).into_iter().chain(part.references(entry));
                bytes += texts.map(str::len).sum::<usize>() + BYTES_PER_TEXT;
            }
            self.taken += row.len();
            if bytes >= CHUNK_BYTES {
                break;
            }
        }
        (start < self.taken).then(|| Chunk {
            rewritten: Vec::new(),
            layout: layout.clone(),
            parts: self.parts.clone(),
            entries: self.entries[start..self.taken].to_vec(),
            records_before: 0,
            bytes_read: (size as f64 * (self.taken as f64 / self.entries.len() as f64)) as u64,
        })
    }
}

fn match_positions(files: &[Loaded]) -> Result<Vec<usize>> {
    let mut sizes: Vec<_> =
        files.iter().map(|file| (file.source, file.part.entries.len())).collect();
    sizes.sort_by_key(|(_, count)| *count);
    let (short, long) = (sizes[0], sizes[sizes.len() - 1]);
    if short.1 != long.1 {
        return Err(unequal_counts(short, long, false));
    }
    Ok((0..short.1).flat_map(|entry| std::iter::repeat_n(entry, files.len())).collect())
}

/// One row of entries per id, in the order of the first file with references.
fn match_ids(files: &[Loaded], layout: &Layout) -> Result<Vec<usize>> {
    let (width, leader) = (files.len(), layout.references.clone().next().unwrap_or(0));
    // sclite ignores the case of ids, and NIST's own files count on that.
    let folds_case = files.iter().any(|file| file.source.records.format() == Format::Trn);
    let key =
        |id| if folds_case { Cow::Owned(str::to_ascii_lowercase(id)) } else { Cow::Borrowed(id) };
    let mut rows = HashMap::with_capacity(files[leader].part.entries.len());
    let mut entries = Vec::with_capacity(files[leader].part.entries.len() * width);
    for column in (leader..width).chain(0..leader) {
        let file @ Loaded { part, source, .. } = &files[column];
        let (mut repeated, mut unknown) = (Vec::new(), Vec::new());
        for (index, entry) in part.entries.iter().enumerate() {
            let Some(id) = part.get(entry.id) else {
                let field = quoted(source.columns.id.as_ref().map_or("", |id| id.name()));
                return Err(source
                    .records
                    .error(entry.line, format!("the record has no id in {field}")));
            };
            // Files are usually in one order, and then no id need be looked up.
            let in_step = files[leader].part.entries.get(index).filter(|_| column != leader);
            let next = entries.len() / width;
            let row = match in_step {
                Some(other) if files[leader].part.id(other) == id => index,
                _ if column >= leader => *rows.entry(key(id)).or_insert(next),
                _ => rows.get(&key(id)).copied().unwrap_or(ABSENT),
            };
            if row == next {
                entries.resize(entries.len() + width, ABSENT);
            }
            if row == ABSENT {
                unknown.push(entry);
            } else if std::mem::replace(&mut entries[row * width + column], index) != ABSENT {
                repeated.push(entry);
            }
        }
        file.blame(&repeated, |count, ids| format!("{count} repeated: {ids}; {REPEAT_REMEDY}"))?;
        file.blame(&unknown, |count, ids| {
            let Loaded { source, part, .. } = &files[leader];
            let known = some_of(part.entries.iter().take(3).map(|entry| part.id(entry)), 3);
            format!(
                "{count} without a reference: {ids}. The ids of {} start with {known}; if the \
                 files should not be paired by these, add --id-field or --by-position",
                source.records.name()
            )
        })?;
    }
    Ok(entries)
}

/// Refuses ids that a file lacks, unless it is a system's and `missing` allows that.
fn check_complete(
    files: &[Loaded],
    entries: &[usize],
    layout: &Layout,
    missing: Missing,
) -> Result<()> {
    let excused = if missing == Missing::Error { 0 } else { layout.systems };
    for (column, file) in files.iter().enumerate().skip(excused) {
        let rows = entries.chunks(files.len()).filter(|row| row[column] == ABSENT);
        let id_of = |row: &[usize]| {
            files
                .iter()
                .zip(row)
                .find_map(|(file, &entry)| Some(file.part.id(file.part.entries.get(entry)?)))
        };
        let ids: Vec<_> = rows.filter_map(id_of).collect();
        if ids.is_empty() {
            continue;
        }
        let (count, ids) = (counted(ids.len(), "id"), some_of(ids, SHOWN_IDS));
        let problem = if column < layout.systems {
            format!("no hypothesis for {count}: {ids}; {}", super::checks::MISSING_REMEDY)
        } else {
            format!(
                "no reference for {count} that another reference file has: {ids}; give each a record, with null for no text"
            )
        };
        return Err(file.source.records.error(None, problem));
    }
    Ok(())
}
