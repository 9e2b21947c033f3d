//! Files read whole, because their records must be matched or put in order.

use std::sync::Arc;

use foldhash::{HashMap, HashMapExt, HashSet};
use textgauge_core::message::{choice, option, switch};
use textgauge_core::{CHUNK_BYTES, Error, Message, Result, Warning, message};

use super::chunk::{Chunk, Layout};
use super::part::{Entry, Part};
use super::position::{Excess, check_order, unequal_counts};
use super::repeats::Problems;
use super::source::{Source, no_segments, several_answers};
use super::stream::BYTES_PER_TEXT;
use crate::ids::{position_remedy, repeat_remedy};
use crate::join::{ABSENT, Join, Unmatched};
use crate::message::{counted, some_of};
use crate::{Format, IdCheck, Missing, ReadOptions, composed, quoted};

/// How many ids a message shows.
const SHOWN_IDS: usize = 5;

/// The records of a file, or of one system in it.
pub(super) struct Loaded<'a> {
    pub(super) source: &'a Source,
    /// The system's name within the file, if it holds several.
    pub(super) system: Option<String>,
    pub(super) part: Part,
}

/// Reads all `sources`. A pipe may never end, so it comes last, and is read only until it has more
/// records than can be paired.
pub(super) fn load_all(sources: &mut [Source], by_id: bool) -> Result<Vec<Loaded<'_>>> {
    let mut sources: Vec<_> = sources.iter_mut().enumerate().collect();
    sources.sort_by_key(|(_, source)| (source.is_pipe(), source.columns.hypothesis.is_some()));
    let mut loaded: Vec<(usize, Loaded)> = Vec::new();
    for (position, source) in sources {
        let columns = &source.columns;
        let has_record_per_segment = columns.system.is_none()
            && !source.may_have_row_per_sample()
            && (columns.hypothesis.is_some() || !(by_id || source.is_annotations()));
        // By id, a system may lack segments, but the references have them all.
        let complete =
            loaded.iter().filter(|(_, it)| !by_id || it.source.columns.hypothesis.is_none());
        let most = complete.map(|(_, file)| file.part.entries.len()).max();
        let most = most.filter(|_| source.is_pipe() && has_record_per_segment);
        loaded
            .extend(load(source, most.unwrap_or(usize::MAX))?.into_iter().map(|it| (position, it)));
    }
    loaded.sort_by_key(|(position, _)| *position);
    Ok(loaded.into_iter().map(|(_, file)| file).collect())
}

/// Reads all `sources` to their ends, for files that need not have as many records as one another.
pub(super) fn load_whole(sources: &mut [Source]) -> Result<Vec<Loaded<'_>>> {
    let mut loaded = Vec::new();
    for source in sources {
        loaded.extend(load(source, usize::MAX)?);
    }
    Ok(loaded)
}

/// Reads `source` to its end, or until it has shown more than `most` records.
fn load(source: &mut Source, most: usize) -> Result<Vec<Loaded<'_>>> {
    let (mut whole, mut systems) = (Part::default(), Vec::<(String, Vec<usize>)>::new());
    while whole.entries.len() <= most
        && let Some(line) = source.read(&mut whole)?
    {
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
        // A lone filter says nothing about its system, but a team's name does.
        let name = systems.pop().map(|(name, _)| name);
        let system = name.filter(|name| source.is_test_set() && !name.is_empty());
        return Ok(vec![Loaded { source, system, part: whole }]);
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

/// Makes one entry of the rows that are samples of one problem, in every file that has such rows.
pub(super) fn gather_samples(files: &mut [Loaded], by_id: bool) -> Result<()> {
    let Some(first) = files.iter().find_map(|file| file.problems(by_id)) else { return Ok(()) };
    let rows = files[0].part.entries.len();
    let are_in_step = !by_id && files.iter().all(|file| file.part.entries.len() == rows);
    for Loaded { source, part, .. } in files {
        let own = if are_in_step { None } else { Problems::of(part) };
        if let Some(problems) = own.as_ref().or(are_in_step.then_some(&first)) {
            problems.check(part, source)?;
            problems.gather(part, source.columns.hypothesis.is_some());
        }
    }
    Ok(())
}

impl Loaded<'_> {
    /// The problems of a system that has a row for each sample.
    fn problems(&self, by_id: bool) -> Option<Problems> {
        let Self { source, part, .. } = self;
        let problems = source.may_have_row_per_sample().then(|| Problems::of(part))??;
        // The sentences of a document may share its id, but not their references too.
        let are_alike = || !part.references.is_empty() && problems.check(part, source).is_ok();
        (by_id || source.has_ids_of_problems() || are_alike()).then_some(problems)
    }

    /// Whether rows with one id are the references of one segment. Where the format itself gives
    /// the ids, as Kaldi's does, they are unique.
    fn may_repeat_ids(&self) -> bool {
        self.source.columns.holds_only_references() && self.source.records.file.key.is_none()
    }

    /// Makes one entry of the entries with one id, and says whether there were any.
    fn merge_references(&mut self) -> bool {
        let part = &self.part;
        let mut first_with_id = HashMap::with_capacity(part.entries.len());
        let firsts = part.entries.iter().enumerate().map(|(index, entry)| {
            (*first_with_id.entry(composed(part.id(entry))).or_insert(index), entry)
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
        let has_merged = entries.len() < self.part.entries.len();
        self.part.entries = entries;
        self.part.references = references;
        has_merged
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

    pub(super) fn ids(&self) -> impl Iterator<Item = &str> {
        self.part.entries.iter().map(|entry| self.part.id(entry))
    }

    /// See [`check_order`].
    fn check_order(&self) -> Result<Option<Warning>> {
        if self.source.is_test_set() {
            return Ok(None);
        }
        let mut seen = IdCheck::allowing_repeats(self.source.records.origin().clone());
        self.part.ids().try_for_each(|(id, line)| seen.push(id, line))?;
        check_order(self.source, &mut seen)
    }

    /// An error about `entries`, placed at the first and showing a few ids.
    fn blame(&self, entries: &[usize], problem: impl Fn(String, String) -> Message) -> Result<()> {
        let entry = |&index: &usize| &self.part.entries[index];
        let Some(first) = entries.first().map(entry) else { return Ok(()) };
        let ids = some_of(entries.iter().map(|index| self.part.id(entry(index))), SHOWN_IDS);
        Err(self.source.records.error(first.line, problem(counted(entries.len(), "id"), ids)))
    }
}

pub(super) struct Joined {
    parts: Arc<[Part]>,
    /// For each segment, the index of its entry in each part.
    entries: Vec<usize>,
    /// How many of those have been handed out.
    taken: usize,
    pub(super) notes: Vec<String>,
    pub(super) warnings: Vec<Warning>,
}

impl Joined {
    pub(super) fn new(
        mut files: Vec<Loaded>,
        layout: &Layout,
        by_id: bool,
        options: &ReadOptions,
    ) -> Result<Self> {
        for file in &mut files {
            if file.source.is_annotations() {
                file.merge_references();
            } else if file.source.has_row_numbers() {
                file.sort_by_row_number();
            }
        }
        let mut notes = Vec::new();
        let mut warnings = Vec::new();
        let entries = if by_id {
            let mut entries = match_ids_or_merge(&mut files, layout, &mut notes)?;
            if layout.systems > 0
                && files[layout.systems..].iter().any(|it| it.source.is_annotations())
            {
                notes.extend(drop_unanswered(&mut entries, layout));
            }
            check_complete(&files, &entries, layout, options.missing)?;
            entries
        } else {
            let entries = match_positions(&files)?;
            for file in files.iter().filter(|_| files.len() > 1 && !options.by_position) {
                warnings.extend(file.check_order()?);
            }
            entries
        };
        let parts = files.into_iter().map(|file| file.part).collect();
        Ok(Self { parts, entries, taken: 0, notes, warnings })
    }

    /// For `files` whose `entries` have been matched elsewhere.
    pub(super) fn of_rows(
        files: Vec<Loaded>,
        entries: Vec<usize>,
        layout: &Layout,
        missing: Missing,
    ) -> Result<Self> {
        check_complete(&files, &entries, layout, missing)?;
        let parts = files.into_iter().map(|file| file.part).collect();
        Ok(Self { parts, entries, taken: 0, notes: Vec::new(), warnings: Vec::new() })
    }

    /// `size` is that of all the files, of which the chunks claim even shares.
    pub(super) fn next(&mut self, layout: &Arc<Layout>, size: u64) -> Option<Chunk> {
        let (start, mut bytes) = (self.taken, 0);
        for row in self.entries[start..].chunks(self.parts.len()) {
            for (part, entry) in
                self.parts.iter().zip(row).filter_map(|(p, &e)| Some((p, p.entries.get(e)?)))
            {
                bytes += part.texts(entry).map(str::len).sum::<usize>() + BYTES_PER_TEXT;
            }
            self.taken += row.len();
            if bytes >= CHUNK_BYTES {
                break;
            }
        }
        (start < self.taken).then(|| {
            let entries = self.entries[start..self.taken].to_vec();
            let share = self.taken as f64 / self.entries.len() as f64;
            Chunk::new(layout.clone(), self.parts.clone(), entries, (size as f64 * share) as u64)
        })
    }
}

fn match_positions(files: &[Loaded]) -> Result<Vec<usize>> {
    let mut sizes: Vec<_> =
        files.iter().map(|file| (file.source, file.part.entries.len())).collect();
    sizes.sort_by_key(|(_, count)| *count);
    let (short, long) = (sizes[0], sizes[sizes.len() - 1]);
    if short.1 != long.1 {
        return Err(unequal_counts(short, long, Excess::Unexplained));
    }
    Ok((0..short.1).flat_map(|entry| std::iter::repeat_n(entry, files.len())).collect())
}

/// Leaves out the annotated ids that no system has a result for, and returns a note on them.
fn drop_unanswered(entries: &mut Vec<usize>, layout: &Layout) -> Option<String> {
    let width = layout.files.len();
    let has_result = |row: &&[usize]| row[..layout.systems].iter().any(|&entry| entry != ABSENT);
    let annotated = entries.len();
    *entries = entries.chunks(width).filter(has_result).flatten().copied().collect();
    let unused = (annotated - entries.len()) / width;
    (unused > 0)
        .then(|| format!("{} without a result left out", counted(unused, "annotated image")))
}

/// As [`match_ids`], where a table may have a row for each reference. Few do, so repeated ids are
/// looked for only once matching has failed.
fn match_ids_or_merge(
    files: &mut [Loaded],
    layout: &Layout,
    notes: &mut Vec<String>,
) -> Result<Vec<usize>> {
    if let Ok(entries) = match_ids(files, layout) {
        return Ok(entries);
    }
    // Hypotheses with repeated ids show that an id is not one segment's.
    let has_repeats =
        |file: &Loaded| HashSet::from_iter(file.ids()).len() < file.part.entries.len();
    if !files[..layout.systems].iter().any(has_repeats) {
        for file in files.iter_mut().filter(|file| file.may_repeat_ids()) {
            if file.merge_references() {
                let name = file.source.records.name();
                notes.push(format!("{name}: rows with one id are the references of one segment"));
            }
        }
    }
    match_ids(files, layout)
}

/// One row of entries per id, in the order of the first file with references.
fn match_ids(files: &[Loaded], layout: &Layout) -> Result<Vec<usize>> {
    let (width, leader) = (files.len(), layout.references.clone().next().unwrap_or(0));
    // sclite ignores the case of ids, and NIST's own files count on that.
    let folds_case = files.iter().any(|file| file.source.records.format() == Format::Trn);
    let mut join = Join::new(width, files[leader].part.entries.len(), folds_case);
    for column in (leader..width).chain(0..leader) {
        let file @ Loaded { part, source, .. } = &files[column];
        if let Some(entry) = part.entries.iter().find(|entry| part.get(entry.id).is_none()) {
            let field = quoted(source.columns.id.as_ref().map_or("", |id| id.name()));
            return Err(source
                .records
                .error(entry.line, format!("the record has no id in {field}")));
        }
        let adds_rows = column >= leader && layout.source_file != Some(column);
        let Unmatched { repeated, unknown } = join.add(column, file.ids(), adds_rows);
        file.blame(&repeated, |count, ids| {
            let are_in_step = files.iter().all(|other| other.ids().eq(file.ids()));
            let by_position = if are_in_step {
                message!(", or ignore ids with {}", switch("by_position"))
            } else {
                Message::default()
            };
            message!("{count} repeated: {ids}; {}{}", repeat_remedy(), by_position)
        })?;
        file.blame(&unknown, |count, ids| {
            let references = &files[leader];
            message!(
                "{count} without a reference: {ids}. The ids of {} start with {}; {}",
                references.source.records.name(),
                some_of(references.ids().take(3), 3),
                remedy_for_unknown_ids(file, references, unknown.len())
            )
        })?;
    }
    Ok(join.into_entries())
}

/// Offers to ignore the ids only where that can give the right pairs.
fn remedy_for_unknown_ids(file: &Loaded, references: &Loaded, unknown: usize) -> Message {
    let is_kaldi = |file: &Loaded| file.source.records.format() == Format::Kaldi;
    let count = file.part.entries.len();
    if file.source.has_several_answers {
        several_answers()
    } else if unknown == count && (is_kaldi(file) || is_kaldi(references)) {
        message!(
            "{} takes the first word of a line for its id, so give both files the same ids, or \
             remove all ids and that option",
            choice("format", "kaldi")
        )
    } else if count == references.part.entries.len() {
        message!(
            "if the files should not be paired by these, add {}, or {}",
            option("id_field"),
            position_remedy()
        )
    } else {
        message!(
            "remove these segments or add their references, or pair by another field with {}",
            option("id_field")
        )
    }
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
            message!("no hypothesis for {count}: {ids}; {}", super::checks::missing_remedy())
        } else if layout.source_file == Some(column) {
            message!("no source for {count}: {ids}; give each a record")
        } else {
            message!(
                "no reference for {count} that another reference file has: {ids}; give each a \
                 record, with null for no text"
            )
        };
        return Err(file.source.records.error(None, problem));
    }
    Ok(())
}
