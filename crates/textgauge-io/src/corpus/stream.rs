//! Files read side by side, in constant memory.

use std::sync::Arc;

use textgauge_core::{CHUNK_BYTES, Result, Warning};

use super::chunk::{Chunk, Layout};
use super::part::Part;
use super::position::{Excess, check_order, unequal_counts, warn_of_unnamed_ids};
use super::source::Source;
use crate::IdCheck;

/// Even an empty text takes some work.
pub(super) const BYTES_PER_TEXT: usize = 16;

pub(super) struct Stream {
    /// For each source whose ids are checked.
    seen: Vec<Option<IdCheck>>,
    pub(super) warnings: Vec<Warning>,
    /// The parts for the next chunk.
    parts: Vec<Part>,
    records: usize,
}

impl Stream {
    /// `check_ids` is off when the user has said that ids do not count.
    pub(super) fn new(sources: &[Source], check_ids: bool) -> Self {
        let seen = sources.iter().map(|source| {
            source.columns.id.as_ref().filter(|_| check_ids)?;
            if source.has_id_for_each_segment() {
                return Some(IdCheck::new(source.records.origin().clone()));
            }
            (sources.len() > 1).then(|| IdCheck::allowing_repeats(source.records.origin().clone()))
        });
        Self {
            seen: seen.collect(),
            warnings: warn_of_unnamed_ids(sources).filter(|_| check_ids).into_iter().collect(),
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
            self.finish(sources)?;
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
        let paired = self.records + count;
        let mut excess = Excess::of(&self.parts[long]);
        // The rest is only counted, one record at a time.
        let mut extra = 1;
        while !sources[long].is_pipe() {
            let mut part = Part::default();
            if sources[long].read(&mut part)?.is_none() {
                break;
            }
            if excess == Excess::Blank {
                excess = Excess::of(&part);
            }
            extra += 1;
        }
        Err(unequal_counts((&sources[short], paired), (&sources[long], paired + extra), excess))
    }

    fn finish(&mut self, sources: &[Source]) -> Result<()> {
        for (source, seen) in sources.iter().zip(&mut self.seen) {
            match seen {
                Some(seen) if sources.len() > 1 => self.warnings.extend(check_order(source, seen)?),
                Some(seen) => seen.finish(false)?,
                None => {}
            }
        }
        Ok(())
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
}
