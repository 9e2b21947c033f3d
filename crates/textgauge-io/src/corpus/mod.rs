//! Hypothesis and reference files, paired into segments.

mod checks;
mod chunk;
mod columns;
mod coverage;
mod first_look;
mod harness;
mod join;
pub(crate) mod names;
mod open;
mod part;
mod pieces;
mod position;
mod recordings;
mod repeats;
mod samples;
mod source;
mod stream;
mod systems;
mod threads;
mod totals;
mod values;

use std::path::PathBuf;
use std::sync::Arc;

use textgauge_core::{Error, Message, Result, Warning};

use self::checks::Checks;
use self::chunk::Layout;
use self::first_look::refuse_misread;
use self::join::{Joined, Loaded, gather_samples, load_all, load_whole};
use self::open::open_sources;
use self::recordings::Joining;
use self::repeats::may_repeat_ids;
use self::source::{Source, no_segments};
use self::stream::Stream;

use crate::message::counted;
use crate::{ExternalField, Missing, Origin, ReadOptions};

pub use self::chunk::Chunk;
pub(crate) use self::columns::nowhere;
pub use self::coverage::Coverage;
pub use self::first_look::are_parts_of_one_text;
pub(crate) use self::names::SIDE_HEADINGS;
pub(crate) use self::names::is_total;
pub use self::recordings::{Cleaner, Cutter};

/// The segments of some hypothesis and reference files, as an iterator over [`Chunk`]s.
///
/// Files are paired by id if all have ids, which takes reading them whole. Otherwise they are
/// paired by position and streamed, unless an id may be repeated for [samples](ReadOptions::with_samples).
pub struct Corpus {
    sources: Vec<Source>,
    systems: Vec<String>,
    external: Vec<ExternalField>,
    layout: Arc<Layout>,
    pairing: Pairing,
    checks: Checks,
    finished: bool,
}

enum Pairing {
    Stream(Stream),
    Joined(Joined),
}

impl Corpus {
    /// Opens one file per system and any number of reference files; `-` is standard input.
    ///
    /// Without reference files, the references are fields of the hypothesis files. Without
    /// hypothesis files, the segments have references only.
    ///
    /// # Errors
    /// If a file cannot be opened, its format or columns are unclear, or the files cannot be
    /// paired.
    pub fn open(
        hypotheses: &[PathBuf],
        references: &[PathBuf],
        options: &ReadOptions,
    ) -> Result<Self> {
        Self::open_cutting(hypotheses, references, options, &|text| text.into(), &|_, _| {
            Err(Error::option("resegment", "needs a way to cut, which open_cutting takes"))
        })
    }

    /// As [`open`](Self::open), with a `cleaner` for texts that are about to be joined or cut, and
    /// the `cutter` that [`ReadOptions::resegment`] needs. The function `open_corpus` of the crate
    /// textgauge supplies both.
    ///
    /// # Errors
    /// As `open`, and those of `cutter`.
    pub fn open_cutting(
        hypotheses: &[PathBuf],
        references: &[PathBuf],
        options: &ReadOptions,
        cleaner: &Cleaner,
        cutter: &Cutter,
    ) -> Result<Self> {
        let carries_references = references.is_empty() && !options.without_references;
        let mut sources = open_sources(hypotheses, references, carries_references, options)?;
        let carries_references =
            carries_references && sources.iter().all(|file| !file.columns.references.is_empty());
        let joining = Joining::prepare(&mut sources, options, cleaner, cutter)?;
        let pairs_records = joining.is_none();
        let has_ids =
            !options.by_position && sources.iter().all(|source| source.columns.id.is_some());
        let reorders = |source: &Source| source.has_row_numbers() || source.is_annotations();
        let has_sources = sources.iter().any(|file| file.columns.source.is_some());
        let clusters = sources.iter().find_map(|file| file.columns.memberships.cluster.as_ref());
        let cluster_field = clusters.map(|column| column.name().to_owned());
        let layout = |files: Vec<Origin>, systems: usize| {
            let source_file = options.source_file.as_ref().map(|_| files.len() - 1);
            let first_reference = if carries_references { 0 } else { systems };
            let references = first_reference..source_file.unwrap_or(files.len());
            let cluster_field = cluster_field.clone();
            let skips_null_samples = options.missing == Missing::Skip;
            Arc::new(Layout {
                files,
                systems,
                references,
                source_file,
                has_sources,
                cluster_field,
                skips_null_samples,
            })
        };
        let mut systems = Vec::new();
        // References alone may have a row for each, which only their ids bring together.
        let may_merge_rows = hypotheses.is_empty() && sources[0].has_id_for_each_segment();
        let joins_by_id = has_ids && (sources.len() > 1 || may_merge_rows);
        let is_reordered = joins_by_id || sources.iter().any(reorders);
        let may_have_samples =
            |(source, path): (_, &PathBuf)| may_repeat_ids(source, path, options);
        let (layout, pairing) = if let Some(joining) = joining {
            let loaded = systems::pick(load_whole(&mut sources)?, &options.systems)?;
            systems = systems::names(&loaded);
            let layout = layout(origins(&loaded), systems.len());
            let joined = joining.pair(loaded, &layout, options)?;
            (layout, Pairing::Joined(joined))
        } else if is_reordered || sources.iter().zip(hypotheses).any(may_have_samples) {
            let by_id = has_ids && is_reordered;
            let mut loaded = systems::pick(load_all(&mut sources, by_id)?, &options.systems)?;
            gather_samples(&mut loaded, by_id)?;
            systems = systems::names(&loaded);
            let layout = layout(origins(&loaded), systems.len());
            let joined = Joined::new(loaded, &layout, by_id, options)?;
            (layout, Pairing::Joined(joined))
        } else {
            systems::check_known(&options.systems, &[])?;
            let files: Vec<_> =
                sources.iter().map(|source| source.records.origin().clone()).collect();
            systems.extend(files[..hypotheses.len()].iter().map(Origin::to_string));
            (
                layout(files, systems.len()),
                Pairing::Stream(Stream::new(&sources, !options.by_position)),
            )
        };
        let with_ids = sources.iter().filter(|source| source.columns.id.is_some()).count();
        let compares_ids = pairs_records && !has_ids && !options.by_position && with_ids > 1;
        let has_references = |file: &&Source| !file.columns.references.is_empty();
        let is_test_set = sources.iter().find(has_references).is_some_and(Source::is_test_set);
        let mut checks = Checks::new(options.missing, &systems, compares_ids);
        checks.skips_unreferenced = is_test_set;
        let external = options.external.clone();
        Ok(Self { sources, systems, external, layout, pairing, checks, finished: false })
    }

    /// The systems' names: each file's, followed by the filter where a file has several. Those in
    /// WMT's XML have the names that it gives them.
    pub fn systems(&self) -> &[String] {
        &self.systems
    }

    /// The fields that give [`Chunk::external`].
    pub fn external(&self) -> &[ExternalField] {
        &self.external
    }

    /// Whether every system has texts, and not just scores from outside.
    pub fn has_hypotheses(&self) -> bool {
        !self.sources.iter().any(|source| source.columns.holds_only_scores())
    }

    /// Whether references are read.
    pub fn has_references(&self) -> bool {
        !self.layout.references.is_empty()
    }

    /// Whether each segment has the text that its hypotheses were made from.
    pub fn has_sources(&self) -> bool {
        self.layout.has_sources
    }

    /// The size of all the files on disk, unless one is a pipe.
    pub fn size_hint_bytes(&self) -> Option<u64> {
        self.sources.iter().map(|source| source.records.size_hint_bytes()).sum()
    }

    /// Which fields were read and what was left out. Complete after the last chunk.
    pub fn notes(&self) -> Vec<Message> {
        let lacked =
            if self.external.is_empty() { "a hypothesis" } else { "a hypothesis or score" };
        let fields =
            self.sources.iter().filter_map(|source| source.columns.describe(&source.records));
        let mut notes: Vec<_> =
            fields.chain(self.checks.notes(lacked).into_iter().map(Message::from)).collect();
        if let Pairing::Joined(joined) = &self.pairing {
            notes.extend(joined.notes.iter().map(Message::from));
        }
        notes.extend(self.sources.iter().flat_map(Source::notes));
        for source in self.sources.iter().filter(|source| source.stripped > 0) {
            let count = counted(source.stripped, "segment");
            notes.push(format!("{}: reasoning removed from {count}", source.records.name()).into());
        }
        notes
    }

    /// For each system, how many segments it has. Complete after the last chunk.
    pub fn coverage(&self) -> Vec<Coverage> {
        self.checks.coverage()
    }

    /// Doubts about the files. Complete after the last chunk.
    pub fn warnings(&self) -> Vec<Warning> {
        let mut warnings = self.checks.warnings();
        warnings.extend_from_slice(match &self.pairing {
            Pairing::Stream(stream) => &stream.warnings,
            Pairing::Joined(joined) => &joined.warnings,
        });
        warnings
    }

    fn next_chunk(&mut self) -> Result<Option<Chunk>> {
        loop {
            let size = self.size_hint_bytes().unwrap_or_default();
            let chunk = match &mut self.pairing {
                Pairing::Stream(stream) => stream.next(&mut self.sources, &self.layout)?,
                Pairing::Joined(joined) => joined.next(&self.layout, size),
            };
            let Some(mut chunk) = chunk else { break };
            let after_chunk = match &mut self.pairing {
                Pairing::Stream(stream) => stream.take_fault(),
                Pairing::Joined(_) => Ok(()),
            };
            if self.checks.segments == 0 && after_chunk.is_ok() {
                refuse_misread(&chunk, &self.sources)?;
            }
            self.checks.admit(&mut chunk)?;
            after_chunk?;
            if !chunk.is_empty() {
                return Ok(Some(chunk));
            }
        }
        if self.checks.segments == 0 {
            Err(no_segments(&self.sources[0].records))
        } else {
            Ok(None)
        }
    }
}

fn origins(files: &[Loaded]) -> Vec<Origin> {
    files.iter().map(|file| file.source.records.origin().clone()).collect()
}

impl Iterator for Corpus {
    type Item = Result<Chunk>;

    fn next(&mut self) -> Option<Result<Chunk>> {
        let next = if self.finished { None } else { self.next_chunk().transpose() };
        self.finished = !matches!(next, Some(Ok(_)));
        next
    }
}
