//! Files read side by side, in constant memory.

use std::sync::Arc;

use textgauge_core::{CHUNK_BYTES, Error, Result, Warning};

use super::chunk::{Chunk, Layout};
use super::part::Part;
use super::position::{Excess, check_order, unequal_counts, warn_of_unnamed_ids};
use super::source::Source;
use crate::ids::{IdBatch, IdCheck};

/// Even an empty text takes some work.
pub(super) const BYTES_PER_TEXT: usize = 16;

pub(super) struct Stream {
    /// For each source whose ids are checked.
    seen: Vec<Option<IdCheck>>,
    pub(super) warnings: Vec<Warning>,
    /// The parts for the next chunk.
    parts: Vec<Part>,
    records: usize,
    /// A fault before which the last chunk was cut short. Any fault inside that chunk comes first.
    fault: Option<Error>,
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
            fault: None,
        }
    }

    pub(super) fn next(
        &mut self,
        sources: &mut [Source],
        layout: &Arc<Layout>,
    ) -> Result<Option<Chunk>> {
        let (mut count, mut size) = (0, 0);
        while size < CHUNK_BYTES {
            match self.read_record(sources, count) {
                Ok(true) => count += 1,
                Ok(false) => break,
                // That small files differ in length explains their other faults.
                Err(fault @ Error::Input(_)) if self.records == 0 => return Err(fault),
                Err(fault) => {
                    self.parts.iter_mut().for_each(|part| part.entries.truncate(count));
                    self.fault = Some(fault);
                    break;
                }
            }
            size = self.parts.iter().map(|part| part.text.len() + count * BYTES_PER_TEXT).sum();
        }
        if count == 0 {
            self.take_fault()?;
            self.finish(sources)?;
            return Ok(None);
        }
        let bytes_read = sources.iter().map(|source| source.records.bytes_read()).sum();
        let mut chunk = Chunk::by_position(&mut self.parts, layout.clone(), bytes_read);
        let ids: Vec<_> = chunk.parts.iter().map(|part| IdBatch::of(part.ids())).collect();
        self.add(&mut chunk, ids);
        Ok(Some(chunk))
    }

    /// Numbers the records of the next `chunk`, and checks the `ids` of each of its parts. It cuts
    /// the chunk short before a faulty one.
    pub(super) fn add(&mut self, chunk: &mut Chunk, ids: impl IntoIterator<Item = IdBatch>) {
        let mut sound = chunk.parts[0].entries.len();
        chunk.records_before = self.records;
        self.records += sound;
        for ((seen, batch), part) in self.seen.iter_mut().zip(ids).zip(&*chunk.parts) {
            let Some(seen) = seen else { continue };
            let Err((line, fault)) = seen.push_all(batch, part.ids()) else { continue };
            let record = part.entries.partition_point(|entry| entry.line < line);
            if record < sound {
                sound = record;
                self.fault = Some(fault);
            }
        }
        chunk.entries.truncate(sound * chunk.parts.len());
    }

    /// The fault that follows the last chunk, if that was cut short.
    pub(super) fn take_fault(&mut self) -> Result<()> {
        self.fault.take().map_or(Ok(()), Err)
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
        let has_repeats = self.seen[long].as_ref().is_some_and(IdCheck::has_repeats);
        let mut excess =
            if has_repeats { Excess::RepeatedIds } else { Excess::of(&self.parts[long]) };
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
}
