//! Files read side by side, in constant memory.

use std::sync::Arc;

use textgauge_core::{CHUNK_BYTES, Error, Result};

use super::chunk::{Chunk, Layout};
use super::names::SHARED_ID;
use super::part::Part;
use super::source::Source;
use crate::message::counted;
use crate::{Format, IdCheck};

/// Even an empty text takes some work.
pub(super) const BYTES_PER_TEXT: usize = 16;

pub(super) struct Stream {
    /// For each source whose ids must differ.
    seen: Vec<Option<IdCheck>>,
    /// The parts for the next chunk.
    parts: Vec<Part>,
    records: usize,
}

impl Stream {
    /// `check_ids` is off when the user has said that ids do not count.
    pub(super) fn new(sources: &[Source], check_ids: bool) -> Self {
        let seen = sources.iter().map(|source| {
            let id = source.columns.id.as_ref().filter(|_| check_ids)?;
            let name = source.records.file.fields.normalized[id.field].as_str();
            (source.columns.tool.is_some() || !SHARED_ID.contains(&name))
                .then(|| IdCheck::new(source.records.name()))
        });
        Self {
            seen: seen.collect(),
            parts: sources.iter().map(|_| Part::default()).collect(),
            records: 0,
        }
    }

    pub(super) fn next(
        &mut self,
        sources: &mut [Source],
        layout: &Arc<Layout>,
    ) -> Result<Option<Chunk>> {
        let (mut count, mut size) = (0, 0);
        while size < CHUNK_BYTES && self.read_record(sources, count)? {
            count += 1;
            size = self.parts.iter().map(|part| part.text.len() + count * BYTES_PER_TEXT).sum();
        }
        if count == 0 {
            self.seen.iter_mut().flatten().try_for_each(|seen| seen.finish(sources.len() > 1))?;
            return Ok(None);
        }
        let next_parts = self.parts.iter().map(Part::sized_like).collect();
        let parts: Arc<[Part]> = std::mem::replace(&mut self.parts, next_parts).into();
        self.check_ids(&parts)?;
        let entries =
            (0..count).flat_map(|entry| std::iter::repeat_n(entry, parts.len())).collect();
        let records_before = self.records;
        self.records += count;
        let bytes_read = sources.iter().map(|source| source.records.bytes_read()).sum();
        Ok(Some(Chunk {
            layout: layout.clone(),
            parts,
            entries,
            records_before,
            bytes_read,
            rewritten: Vec::new(),
        }))
    }

    /// Reads one record of each source, after the `count` that the parts hold.
    #[inline]
    fn read_record(&mut self, sources: &mut [Source], count: usize) -> Result<bool> {
        let mut read = 0;
        for (source, part) in sources.iter_mut().zip(&mut self.parts) {
            read += usize::from(source.read(part)?.is_some());
        }
        if read == 0 || read == sources.len() {
            return Ok(read > 0);
        }
        let has_more = |part: &Part| part.entries.len() > count;
        let short = self.parts.iter().position(|part| !has_more(part)).unwrap_or_default();
        let long = self.parts.iter().position(has_more).unwrap_or_default();
        // The rest is only counted, one record at a time.
        let (part, mut extra, mut all_blank) = (&mut self.parts[long], 0, true);
        while let Some(entry) = part.entries.last() {
            let mut texts = part.get(entry.hypothesis).into_iter().chain(part.references(entry));
            all_blank &= texts.all(|text| text.trim().is_empty());
            drop(texts);
            extra += 1;
            *part = Part::default();
            sources[long].read(part)?;
        }
        let paired = self.records + count;
        Err(unequal_counts((&sources[short], paired), (&sources[long], paired + extra), all_blank))
    }

    fn check_ids(&mut self, parts: &[Part]) -> Result<()> {
        for (part, seen) in parts.iter().zip(&mut self.seen) {
            let Some(seen) = seen else { continue };
            for entry in &part.entries {
                part.get(entry.id).map_or(Ok(()), |id| seen.push(id, entry.line))?;
            }
        }
        Ok(())
    }

    /// The sources whose ids are numbers out of order.
    pub(super) fn shuffled(&self) -> impl Iterator<Item = usize> {
        let is_shuffled =
            |source: &usize| self.seen[*source].as_ref().is_some_and(|seen| seen.out_of_order);
        (0..self.seen.len()).filter(is_shuffled)
    }
}

/// The error for two files that are paired by position but differ in length.
pub(super) fn unequal_counts(
    short: (&Source, usize),
    long: (&Source, usize),
    blank_tail: bool,
) -> Error {
    if short.1 == 0 {
        return super::source::no_segments(&short.0.records);
    }
    let size = |(source, count): (&Source, usize)| {
        counted(count, if source.records.format() == Format::Lines { "line" } else { "record" })
    };
    let remedy = if blank_tail {
        "the extra ones are empty, and an empty line is a segment: remove them"
    } else if short.0.records.format().is_table() {
        "a table's empty rows are not segments, so give it a column of ids if a text can be empty"
    } else {
        "files without ids must have the same segments in the same order: look for a missing \
         line, or a line break inside a text"
    };
    let (short_name, long_name) = (short.0.records.name(), long.0.records.name());
    Error::Input(format!(
        "{short_name} has {} but {long_name} has {}; {remedy}",
        size(short),
        size(long)
    ))
}
