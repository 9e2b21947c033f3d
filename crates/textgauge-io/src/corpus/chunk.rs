//! A run of paired segments.

use std::borrow::Cow;
use std::sync::Arc;
use std::time::Duration;

use textgauge_core::{Batch, Error, Message, Result, message};

use super::part::{Entry, Part};
use crate::Origin;

/// What each part is. The systems' parts come first.
#[derive(Debug)]
pub(super) struct Layout {
    /// The file of each part.
    pub(super) files: Vec<Origin>,
    pub(super) systems: usize,
    /// The parts whose references count: those after the systems', or else the systems' own.
    pub(super) references: std::ops::Range<usize>,
    /// The part that holds nothing but the sources. It is the last.
    pub(super) source_file: Option<usize>,
    /// Whether the entries' inputs are sources, and not prompts.
    pub(super) has_sources: bool,
    /// The field or the pattern that gives the clusters.
    pub(super) cluster_field: Option<String>,
    /// Whether a null among samples is left out, and not scored as empty.
    pub(super) skips_null_samples: bool,
}

/// Segments that are scored together, with their text.
#[derive(Debug)]
pub struct Chunk {
    pub(super) layout: Arc<Layout>,
    pub(super) parts: Arc<[Part]>,
    /// For each segment, the index of its entry in each part.
    pub(super) entries: Vec<usize>,
    /// How many records came before the parts' first.
    pub(super) records_before: usize,
    pub(super) bytes_read: u64,
    pub(super) parallel_time: Duration,
    /// See [`rewrite`](Self::rewrite).
    pub(super) rewritten: Vec<(usize, String)>,
}

impl Chunk {
    /// Pairs the entries of `parts`, which all have as many, and leaves empty parts in their place.
    pub(super) fn by_position(parts: &mut Vec<Part>, layout: Arc<Layout>, bytes_read: u64) -> Self {
        let next_parts = parts.iter().map(Part::sized_like).collect();
        let parts: Arc<[Part]> = std::mem::replace(parts, next_parts).into();
        let mut entries = Vec::with_capacity(parts[0].entries.len() * parts.len());
        for entry in 0..parts[0].entries.len() {
            entries.extend(std::iter::repeat_n(entry, parts.len()));
        }
        Self::new(layout, parts, entries, bytes_read)
    }

    pub(super) fn new(
        layout: Arc<Layout>,
        parts: Arc<[Part]>,
        entries: Vec<usize>,
        bytes_read: u64,
    ) -> Self {
        Self {
            layout,
            parts,
            entries,
            records_before: 0,
            bytes_read,
            parallel_time: Duration::ZERO,
            rewritten: Vec::new(),
        }
    }

    /// Does `work` on `chunks` as one batch, and names the file and line of a segment that it blames.
    ///
    /// # Errors
    /// That of `work`.
    pub fn as_one_batch<T>(chunks: &[Self], work: impl FnOnce(&Batch) -> Result<T>) -> Result<T> {
        let mut batches = chunks.iter().map(Self::batch);
        let mut all = batches.next().unwrap_or_else(|| Batch::new(0, 0));
        batches.for_each(|batch| all.append(&batch));
        work(&all).map_err(|error| {
            let Error::Segment { mut index, cause } = error else { return error };
            for chunk in chunks {
                match index.checked_sub(chunk.len()) {
                    Some(later) => index = later,
                    None => return chunk.locate(cause.in_segment(index)),
                }
            }
            *cause
        })
    }

    /// The number of segments.
    pub fn len(&self) -> usize {
        self.entries.len() / self.parts.len()
    }

    /// Whether there is no segment, which is never so for a chunk from a corpus.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The texts, lined up for scoring.
    pub fn batch(&self) -> Batch<'_> {
        let mut batch = Batch::new(self.layout.systems, self.len());
        let has_samples = self.parts.iter().any(|part| !part.samples.is_empty());
        for segment in 0..self.len() {
            if has_samples {
                let systems = (0..self.layout.systems).map(|system| self.samples(segment, system));
                batch.push_samples(systems, self.references(segment));
                continue;
            }
            let hypotheses = (0..self.layout.systems).map(|system| {
                let entry = self.entry(segment, system);
                entry.and_then(|(part, entry)| part.get(entry.hypothesis)).unwrap_or_default()
            });
            batch.push(hypotheses, self.references(segment));
        }
        if self.layout.has_sources {
            let sources = (0..self.len()).map(|at| self.inputs(at).next().unwrap_or_default());
            batch = batch.with_sources(sources).expect("there is one for each segment");
        }
        batch.replace(&self.rewritten);
        batch
    }

    /// What a system has for a segment, which is at least one text.
    fn samples(&self, segment: usize, system: usize) -> Vec<&str> {
        let Some((part, entry)) = self.entry(segment, system) else { return vec![""] };
        let null = (!self.layout.skips_null_samples).then_some("");
        part.hypotheses(entry).filter_map(|text| text.or(null)).collect()
    }

    /// Makes [`batch`](Self::batch) give other texts in some places, as [`Batch::replace`] does.
    pub fn rewrite(&mut self, changes: Vec<(usize, String)>) {
        self.rewritten = changes;
    }

    /// A segment's id, or without one its position in the files, from 1.
    pub fn id(&self, segment: usize) -> Cow<'_, str> {
        let id = self.present(segment).find_map(|(part, entry)| part.get(entry.id));
        let position = || self.records_before + self.entries[segment * self.parts.len()] + 1;
        id.map_or_else(|| position().to_string().into(), Cow::Borrowed)
    }

    /// A segment's group, if a group field was named and this segment has a value in it.
    pub fn group(&self, segment: usize) -> Option<&str> {
        // References come first, because all systems share them.
        self.present(segment).rev().find_map(|(part, entry)| part.get(entry.group))
    }

    /// A system's score in a segment, from the field at that `position` among the
    /// [`external`](crate::ReadOptions::external) ones. There is none if the system lacks the segment.
    pub fn external(&self, segment: usize, system: usize, position: usize) -> Option<f64> {
        let (part, entry) = self.entry(segment, system)?;
        part.numbers[entry.numbers.clone()].get(position).copied()
    }

    /// The field or the pattern that gives the segments' clusters, if they have any.
    pub fn cluster_field(&self) -> Option<&str> {
        self.layout.cluster_field.as_deref()
    }

    /// A segment's cluster, if it has one.
    pub fn cluster(&self, segment: usize) -> Option<&str> {
        self.present(segment).rev().find_map(|(part, entry)| part.get(entry.cluster))
    }

    /// What a system was asked in a segment, if [`with_prompts`](crate::ReadOptions::with_prompts)
    /// found that in its file or beside the references.
    pub fn prompt(&self, segment: usize, system: usize) -> Option<&str> {
        let parts = [system].into_iter().chain(self.layout.systems..self.parts.len());
        let mut entries = parts.filter_map(|part| self.entry(segment, part));
        entries.find_map(|(part, entry)| part.get(entry.input)).filter(|_| !self.layout.has_sources)
    }

    /// How many bytes of the files lie before this chunk's end, roughly.
    pub fn bytes_read(&self) -> u64 {
        self.bytes_read
    }

    /// How long [`Corpus::work_through`](crate::Corpus::work_through) spent on this chunk in the
    /// steps that threads take side by side. More cores shorten only this part of a run.
    pub fn parallel_time(&self) -> Duration {
        self.parallel_time
    }

    /// Turns an error that blames a segment of this chunk into one that names its files and lines.
    pub fn locate(&self, error: Error) -> Error {
        match error {
            Error::Segment { index, cause } if index < self.len() => self.error(index, cause),
            other => other,
        }
    }

    /// A fault in a segment, placed in its first file and followed by its places in the others.
    pub(super) fn error(&self, segment: usize, problem: impl Into<Message>) -> Error {
        let mut places = self.layout.files.iter().enumerate().filter_map(|(part, file)| {
            self.entry(segment, part).map(|(_, entry)| (file, entry.line))
        });
        let Some((file, line)) = places.next() else { return Error::input(problem) };
        let others: Vec<_> =
            places.take(4).map(|(file, line)| format!("{file}, {}", file.place(line))).collect();
        if others.is_empty() {
            return file.error(line, problem);
        }
        file.error(line, message!("{} (paired with {})", problem, others.join("; ")))
    }

    #[inline]
    pub(super) fn entry(&self, segment: usize, part: usize) -> Option<(&Part, &Entry)> {
        let index = self.entries[segment * self.parts.len() + part];
        let part = &self.parts[part];
        part.entries.get(index).map(|entry| (part, entry))
    }

    #[inline]
    pub(super) fn references(&self, segment: usize) -> impl Iterator<Item = &str> {
        let entries =
            self.layout.references.clone().filter_map(move |part| self.entry(segment, part));
        // Among systems that each carry the references, any one has them all.
        let copies =
            if self.layout.references.start < self.layout.systems { 1 } else { usize::MAX };
        entries.take(copies).flat_map(|(part, entry)| part.references(entry))
    }

    /// A segment's source or prompt, from each file that has it.
    pub(super) fn inputs(&self, segment: usize) -> impl Iterator<Item = &str> {
        self.present(segment).filter_map(|(part, entry)| part.get(entry.input))
    }

    pub(super) fn present(
        &self,
        segment: usize,
    ) -> impl DoubleEndedIterator<Item = (&Part, &Entry)> {
        (0..self.parts.len()).filter_map(move |part| self.entry(segment, part))
    }
}
