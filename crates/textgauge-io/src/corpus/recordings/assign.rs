//! Which recording each record belongs to.
//!
//! One file leads: the first that names its records' recordings, with the references asked first.
//! The others name theirs too, or follow it by id or by position.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};
use textgauge_core::message::{choice, option};
use textgauge_core::{Error, Result, Warning, message, warning};

use crate::corpus::chunk::Layout;
use crate::corpus::join::Loaded;
use crate::corpus::part::Entry;
use crate::corpus::source::Source;
use crate::message::{counted, some_of};
use crate::order::Order;
use crate::{Format, ReadOptions, Selector, composed, quoted};

/// How many names a message shows.
const SHOWN_NAMES: usize = 3;

pub(super) struct Recordings {
    /// If no file names any, there is one recording with an empty name.
    pub(super) names: Vec<String>,
    /// For each file and recording, the indices of its entries, in order. A file's list may end early.
    members: Vec<Vec<Vec<usize>>>,
    pub(super) warnings: Vec<Warning>,
}

impl Recordings {
    pub(super) fn find(
        files: &[Loaded],
        layout: &Layout,
        selector: Option<&Selector>,
        options: &ReadOptions,
    ) -> Result<Self> {
        let first_reference = layout.references.clone().next().unwrap_or_default();
        let order = Vec::from_iter((first_reference..files.len()).chain(0..first_reference));
        let leader = Leader::among(order.iter().map(|&at| &files[at]), selector)?;
        let mut recordings = Self {
            names: Vec::new(),
            members: vec![Vec::new(); files.len()],
            warnings: Vec::new(),
        };
        let mut indices = HashMap::<Cow<str>, usize>::default();
        for at in order {
            let members = &mut recordings.members[at];
            for (entry, name) in leader.place(&files[at], options.by_position)? {
                let index = *indices.entry(composed(name)).or_insert(recordings.names.len());
                if index == recordings.names.len() {
                    recordings.names.push(name.into());
                }
                members.resize_with(members.len().max(index + 1), Vec::new);
                members[index].push(entry);
            }
        }
        recordings.refuse_unreferenced(files, first_reference)?;
        // Where all files have the same segments, any order gives them the same neighbours.
        let follows_leader = |file| leader.positions_of(file).is_some();
        if !options.by_position && !files.iter().all(follows_leader) {
            for (at, file) in files.iter().enumerate() {
                if leader.is(file) || !follows_leader(file) {
                    recordings.warnings.extend(recordings.disorder(file, at));
                    recordings.warnings.extend(leader.doubt(file));
                }
            }
        }
        Ok(recordings)
    }

    /// The indices of the entries that the file at position `file` has for a `recording`.
    pub(super) fn members(&self, file: usize, recording: usize) -> &[usize] {
        self.members[file].get(recording).map_or(&[], Vec::as_slice)
    }

    /// The references were placed first, so any recording after theirs is one that they lack.
    fn refuse_unreferenced(&self, files: &[Loaded], references: usize) -> Result<()> {
        let (known, unknown) = self.names.split_at(self.members[references].len());
        for (at, file) in files.iter().enumerate() {
            let Some(&entry) = self.members(at, known.len()).first() else { continue };
            let problem = message!(
                "{} without a reference: {}. Those of {} start with {}; if one file has the parts \
                 of what the other has whole, say what they share with {} or {}",
                counted(unknown.len(), "recording"),
                some_of(unknown, SHOWN_NAMES),
                files[references].source.records.name(),
                some_of(known.iter().take(SHOWN_NAMES), SHOWN_NAMES),
                choice("join_by", "FIELD"),
                choice("join_by", "id:PATTERN")
            );
            return Err(file.source.records.error(file.part.entries[entry].line, problem));
        }
        Ok(())
    }

    /// Sorting ids as text puts `talk-10` before `talk-2`.
    fn disorder(&self, file: &Loaded, at: usize) -> Option<Warning> {
        let in_recording = |members: &Vec<usize>| {
            let mut order = Order::default();
            for entry in members.iter().map(|&index| &file.part.entries[index]) {
                order.push(file.part.get(entry.id)?, entry.line);
            }
            order.disorder()
        };
        let may_mislead = !file.source.records.format().is_timed() && !file.source.is_test_set();
        let (_, disorder) =
            self.members[at].iter().filter(|_| may_mislead).find_map(in_recording)?;
        let name = file.source.records.name();
        Some(warning!(
            Input,
            "{name}: {disorder}, but its segments were joined as they stand; sort them if they \
             were spoken in another order"
        ))
    }
}

/// The file that the others follow.
struct Leader<'a> {
    file: &'a Loaded<'a>,
    selector: Option<&'a Selector>,
    /// The recording of each of its entries.
    names: Vec<&'a str>,
    /// Each of those once.
    distinct: Vec<&'a str>,
    /// The index of each entry by its id, unless ids repeat.
    positions: HashMap<Cow<'a, str>, usize>,
}

impl<'a> Leader<'a> {
    /// `files` is not empty.
    fn among(
        files: impl Iterator<Item = &'a Loaded<'a>>,
        selector: Option<&'a Selector>,
    ) -> Result<Self> {
        let files = Vec::from_iter(files);
        let naming = files.iter().find(|file| names_recordings(file, selector));
        let file = *naming.unwrap_or(&files[0]);
        let names = match (naming, selector) {
            (Some(_), _) => own_names(file, selector)?,
            (None, Some(selector)) => return Err(no_recordings(file, selector)),
            (None, None) => vec![""; file.part.entries.len()],
        };
        let mut seen = HashSet::default();
        let distinct = names.iter().copied().filter(|name| seen.insert(composed(name))).collect();
        let mut positions = HashMap::from_iter(file.ids().map(composed).zip(0..));
        if positions.len() < names.len() || file.source.columns.id.is_none() {
            positions.clear();
        }
        Ok(Self { file, selector, names, distinct, positions })
    }

    fn is(&self, file: &Loaded) -> bool {
        std::ptr::eq(&self.file.part, &file.part)
    }

    /// The index of each entry of `file` with its recording, in the order in which they are joined.
    fn place(&self, file: &'a Loaded<'a>, by_position: bool) -> Result<Vec<(usize, &'a str)>> {
        let has_ids = file.source.columns.id.is_some() && !by_position;
        let positions = self.positions_of(file).filter(|_| has_ids);
        let known = HashSet::from_iter(self.distinct.iter().copied().map(composed));
        let names = if self.is(file) {
            self.names.clone()
        } else if file.source.columns.recording.is_some() {
            own_names(file, self.selector)?
        } else if !has_ids || self.distinct == [""] {
            self.refuse_lost_word(file)?;
            self.names_by_position(file)?
        } else if file.ids().all(|id| known.contains(&composed(id))) {
            // A pattern must not be applied to these: it might match once more.
            file.ids().collect()
        } else if let Some(positions) = &positions {
            positions.iter().map(|&position| self.names[position]).collect()
        } else {
            let part = |id: &'a str| self.selector?.in_id(id).ok();
            let name = |id| part(id).filter(|_| !known.contains(&composed(id))).unwrap_or(id);
            file.ids().map(name).collect()
        };
        let mut placed = Vec::from_iter(names.into_iter().enumerate());
        // Results for the leader's own segments may have come back in any order.
        if let Some(positions) = positions {
            placed.sort_by_key(|&(entry, _)| positions[entry]);
        }
        Ok(placed)
    }

    /// Where the leader has each id of `file`, if it has them all.
    fn positions_of(&self, file: &Loaded) -> Option<Vec<usize>> {
        file.ids().map(|id| self.positions.get(&*composed(id)).copied()).collect()
    }

    fn names_by_position(&self, file: &Loaded) -> Result<Vec<&'a str>> {
        let records = &file.source.records;
        let count = file.part.entries.len();
        let is_timed = records.format().is_timed();
        match self.distinct[..] {
            [only] => return Ok(vec![only; count]),
            _ if !is_timed && count == self.distinct.len() => return Ok(self.distinct.clone()),
            _ if !is_timed && count == self.names.len() => return Ok(self.names.clone()),
            _ => {}
        }
        let fault = if is_timed {
            "this file is one recording".into()
        } else {
            format!("this file has {} and no ids", counted(count, "text"))
        };
        let problem = format!(
            "{fault}, but {} has {}; give one text for each recording, in that order or with the \
             recording's name as its id",
            self.file.source.records.name(),
            counted(self.distinct.len(), "recording")
        );
        Err(records.error(None, problem))
    }

    /// A format that was given for the references may take a plain text's first word for its id.
    fn refuse_lost_word(&self, file: &Loaded) -> Result<()> {
        let part = &self.file.part;
        let first_word = part.texts(&part.entries[0]).flat_map(str::split_whitespace).next();
        let id = file.ids().next().unwrap_or_default();
        let is_lost = file.source.records.format() == Format::Kaldi
            && first_word.is_some_and(|word| word.eq_ignore_ascii_case(id));
        if !is_lost {
            return Ok(());
        }
        let problem = message!(
            "{} takes the first word, {}, for an id; put an id before it",
            choice("format", "kaldi"),
            quoted(id)
        );
        Err(file.source.records.error(file.part.entries[0].line, problem))
    }

    /// Where all is one recording, a system's ids are checked against nothing. They may be those of
    /// several recordings, or no ids at all.
    fn doubt(&self, file: &Loaded) -> Option<Warning> {
        let Source { columns, records, .. } = file.source;
        if self.distinct != [""] || columns.id.is_none() || !columns.references.is_empty() {
            return None;
        }
        let name = records.name();
        if file.part.entries.len() > 1 {
            return Some(warning!(
                Input,
                "the texts of {name} were joined as one recording, whatever their ids; if they are \
                 several, add {}",
                option("join_by")
            ));
        }
        let id = file.ids().next()?;
        let is_word = records.format() == Format::Kaldi && id.chars().all(char::is_alphabetic);
        is_word
            .then(|| warning!(Input, "{name}: {} was taken for an id, and not scored", quoted(id)))
    }
}

/// Whether `file` itself says which recording each of its records belongs to.
fn names_recordings(file: &Loaded, selector: Option<&Selector>) -> bool {
    match selector {
        None => file.source.records.format().names_recordings(),
        Some(selector) if selector.field().is_some() => file.source.columns.recording.is_some(),
        Some(selector) => file.ids().any(|id| selector.in_id(id).is_ok()),
    }
}

/// What such a file says.
fn own_names<'a>(file: &'a Loaded, selector: Option<&Selector>) -> Result<Vec<&'a str>> {
    let Loaded { part, source, .. } = file;
    let name = |entry: &Entry| match (&source.columns.recording, selector) {
        (Some(column), _) => part.get(entry.recording).ok_or_else(|| {
            let problem = format!("the record has no recording in {}", quoted(column.name()));
            source.records.error(entry.line, problem)
        }),
        (None, Some(selector)) => {
            selector.in_id(part.id(entry)).map_err(|error| source.records.error(entry.line, error))
        }
        (None, None) => Ok(part.id(entry)),
    };
    part.entries.iter().map(name).collect()
}

/// The error for a `selector` that finds nothing in any file, of which this is the first.
fn no_recordings(file: &Loaded, selector: &Selector) -> Error {
    let records = &file.source.records;
    let first = &file.part.entries[0];
    match file.part.get(first.id).map(|id| selector.in_id(id)) {
        Some(Err(mismatch)) => records.error(first.line, mismatch),
        _ => selector.not_in(records),
    }
}
