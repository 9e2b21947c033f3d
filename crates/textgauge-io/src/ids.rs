//! Checks on the ids of a file that is not paired by them.

use std::borrow::Cow;
use std::fs::File;
use std::hash::BuildHasher;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;

use foldhash::HashSet;
use foldhash::quality::FixedState;
use textgauge_core::message::{option, switch};
use textgauge_core::{Error, Message, Result, message};
use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::order::Order;
use crate::{Origin, quoted};

/// So many ids are held in memory. Later ones go to a temporary file, a batch at a time.
const REMEMBERED_IDS: usize = if cfg!(test) { 10 } else { 900_000 };
const BATCH_IDS: usize = if cfg!(test) { 700 } else { 1 << 17 };

pub(crate) fn repeat_remedy() -> Message {
    message!("remove the repeats, or name a unique field with {}", option("id_field"))
}

/// When ids may be ignored.
pub(crate) fn position_remedy() -> Message {
    message!(
        "add {} if each row is one segment and all files have them in one order",
        switch("by_position")
    )
}

/// The form in which ids and the names of groups are compared: Unicode's NFC. macOS writes the
/// accents in file names apart from their letters, and most other programs do not.
#[inline]
pub fn composed(name: &str) -> Cow<'_, str> {
    if name.is_ascii() || is_nfc(name) { name.into() } else { name.nfc().collect() }
}

/// What repeats are found by.
struct Fingerprint {
    /// The id's value, if it is a number in its plainest spelling.
    number: Option<u64>,
    hash: u64,
    line: u64,
}

impl Fingerprint {
    #[inline]
    fn of(id: &str, line: u64) -> Self {
        let is_plain = id == "0" || !id.starts_with(['0', '+']);
        let number = id.parse().ok().filter(|&number| is_plain && number < u64::MAX);
        Self { number, hash: FixedState::default().hash_one(composed(id)), line }
    }
}

/// Some ids in a row, with as much of their check as needs no earlier ones. Any thread can do that.
#[derive(Default)]
pub(crate) struct IdBatch {
    order: Order,
    fingerprints: Vec<Fingerprint>,
}

impl IdBatch {
    /// `ids` come with their lines.
    pub(crate) fn of<'a>(ids: impl Iterator<Item = (&'a str, u64)>) -> Self {
        let mut batch = Self::default();
        for (id, line) in ids {
            batch.order.push(id, line);
            batch.fingerprints.push(Fingerprint::of(id, line));
        }
        batch
    }
}

/// Refuses repeated ids as a file streams past, in little memory however many there are.
#[derive(Default)]
pub struct IdCheck {
    file: Origin,
    /// Ids that count up from the first take no memory.
    run: Range<u64>,
    hashes: HashSet<u64>,
    later: LaterIds,
    order: Order,
    /// Several segments may have one id, as the sentences of a document do.
    may_repeat: bool,
    has_repeats: bool,
}

impl IdCheck {
    /// `file` is what messages name.
    pub fn new(file: impl Into<Origin>) -> Self {
        Self { file: file.into(), ..Self::default() }
    }

    /// Checks only the order, which tells nothing once an id has been repeated.
    pub(crate) fn allowing_repeats(file: impl Into<Origin>) -> Self {
        Self { may_repeat: true, ..Self::new(file) }
    }

    /// Notes the `id` on `line`. A repeat is an error here, or else in [`finish`](Self::finish).
    ///
    /// # Errors
    /// If the id was seen before, or no temporary file can be written.
    #[inline]
    pub fn push(&mut self, id: &str, line: u64) -> Result<()> {
        if self.has_repeats {
            return Ok(());
        }
        self.order.push(id, line);
        if self.is_new(&Fingerprint::of(id, line)).map_err(|cause| self.no_room(cause))? {
            return Ok(());
        }
        self.repeated(&quoted(id), line)
    }

    /// As [`push`](Self::push) for each of the `ids` of which `batch` was made. An error comes
    /// with the line of its id.
    pub(crate) fn push_all<'a>(
        &mut self,
        batch: IdBatch,
        ids: impl Iterator<Item = (&'a str, u64)>,
    ) -> Result<(), (u64, Error)> {
        if self.has_repeats || batch.fingerprints.is_empty() {
            return Ok(());
        }
        let mut ids = ids.peekable();
        if let Some(&(first, line)) = ids.peek() {
            self.order.push(first, line);
        }
        self.order.append(batch.order);
        for (index, fingerprint) in batch.fingerprints.iter().enumerate() {
            let line = fingerprint.line;
            if !self.is_new(fingerprint).map_err(|cause| (line, self.no_room(cause)))? {
                let (id, _) = ids.nth(index).unwrap_or_default();
                return self.repeated(&quoted(id), line).map_err(|error| (line, error));
            }
        }
        Ok(())
    }

    /// Whether an id has come again, where that is allowed.
    pub(crate) fn has_repeats(&self) -> bool {
        self.has_repeats
    }

    /// Refuses what only the end shows. If the file `is_paired` by position with another, its ids
    /// may not be the rows' numbers in another order, as parallel requests leave them.
    ///
    /// # Errors
    /// If an id is repeated, the ids show rows out of order, or a temporary file fails.
    pub fn finish(&mut self, is_paired: bool) -> Result<()> {
        let repeat = std::mem::take(&mut self.later).first_repeat();
        if let Some([first, again]) = repeat.map_err(|cause| self.no_room(cause))? {
            self.repeated(&format!("of {}", self.file.place(first)), again)?;
        }
        if is_paired && self.order.has_no_gaps() { self.refuse_disorder() } else { Ok(()) }
    }

    /// Whether the ids would show that they are out of order.
    pub(crate) fn are_numbered(&self) -> bool {
        self.order.is_numbered()
    }

    /// The line of the first numbered id that is out of order, and a sentence on it.
    pub(crate) fn disorder(&self) -> Option<(u64, String)> {
        self.order.disorder().filter(|_| !self.has_repeats)
    }

    /// Refuses numbered ids out of order, even if they leave gaps.
    pub(crate) fn refuse_disorder(&self) -> Result<()> {
        let Some((line, disorder)) = self.disorder() else { return Ok(()) };
        let problem = message!(
            "{disorder}, and another file has no ids to pair by; give it ids, sort the rows by id, \
             or add {} if the files are in one order",
            switch("by_position")
        );
        Err(self.file.error(line, problem))
    }

    fn repeated(&mut self, id: &str, line: u64) -> Result<()> {
        if self.may_repeat {
            self.has_repeats = true;
            return Ok(());
        }
        let problem =
            message!("the id {id} is repeated; {}, or {}", repeat_remedy(), position_remedy());
        Err(self.file.error(line, problem))
    }

    #[inline]
    fn is_new(&mut self, &Fingerprint { number, hash, line }: &Fingerprint) -> io::Result<bool> {
        if let Some(number) = number {
            if self.run.contains(&number) {
                return Ok(false);
            }
            if self.hashes.is_empty() && (self.run.is_empty() || self.run.end == number) {
                self.run = if self.run.is_empty() { number } else { self.run.start }..number + 1;
                return Ok(true);
            }
        }
        if self.hashes.len() < REMEMBERED_IDS {
            return Ok(self.hashes.insert(hash));
        }
        self.later.push(hash, line)?;
        Ok(!self.hashes.contains(&hash))
    }

    fn no_room(&self, cause: io::Error) -> Error {
        let problem = message!(
            "so many ids are checked for repeats in a temporary file, which failed ({cause}); set \
             TMPDIR to a folder with room, or ignore ids with {}",
            switch("by_position")
        );
        Error::file(&self.file, None, problem)
    }
}

/// An id's hash and then its line, big-endian so that they sort in that order.
type Sighting = [u8; 16];

#[derive(Default)]
struct LaterIds {
    batch: Vec<Sighting>,
    file: Option<File>,
    /// For each sorted batch in the file, how many of its hashes start with each byte.
    counts: Vec<[u32; 256]>,
}

impl LaterIds {
    fn push(&mut self, hash: u64, line: u64) -> io::Result<()> {
        self.batch.push((u128::from(hash) << 64 | u128::from(line)).to_be_bytes());
        if self.batch.len() < BATCH_IDS { Ok(()) } else { self.write_batch() }
    }

    fn write_batch(&mut self) -> io::Result<()> {
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(tempfile::tempfile()?),
        };
        self.batch.sort_unstable_by_key(|sighting| sighting[0]);
        file.write_all(self.batch.as_flattened())?;
        let mut counts = [0; 256];
        self.batch.drain(..).for_each(|sighting| counts[usize::from(sighting[0])] += 1);
        self.counts.push(counts);
        Ok(())
    }

    /// Equal hashes start with the same byte, so a 256th of them is in memory at a time.
    fn first_repeat(mut self) -> io::Result<Option<[u64; 2]>> {
        if self.file.is_none() {
            return Ok(first_repeat(&mut self.batch));
        }
        self.write_batch()?;
        let Self { mut batch, file: Some(mut file), counts } = self else { return Ok(None) };
        let mut starts: Vec<_> = (0..counts.len()).map(|batch| batch * BATCH_IDS).collect();
        let mut repeats = Vec::new();
        for byte in 0..256 {
            batch.clear();
            for (start, counts) in starts.iter_mut().zip(&counts) {
                let (held, count) = (batch.len(), counts[byte] as usize);
                batch.resize(held + count, Sighting::default());
                file.seek(SeekFrom::Start((*start * size_of::<Sighting>()) as u64))?;
                file.read_exact(batch[held..].as_flattened_mut())?;
                *start += count;
            }
            repeats.extend(first_repeat(&mut batch));
        }
        Ok(repeats.into_iter().min_by_key(|[_, again]| *again))
    }
}

fn first_repeat(sightings: &mut [Sighting]) -> Option<[u64; 2]> {
    sightings.sort_unstable_by_key(|sighting| u128::from_be_bytes(*sighting));
    let repeats = sightings.array_windows().filter(|[one, other]| one[..8] == other[..8]);
    let lines = repeats.map(|pair| pair.map(|sighting| u128::from_be_bytes(sighting) as u64));
    lines.min_by_key(|[_, again]| *again)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeat_is_found_however_late_both_ids_come() {
        // The second line of each pair takes the id of the first.
        let check = |lines: u64, copies: &[[u64; 2]]| {
            let mut ids = IdCheck::new("f");
            for line in 0..lines {
                let id = copies.iter().find(|[_, again]| *again == line).map_or(line, |it| it[0]);
                ids.push(&format!("u{id}"), line).unwrap();
            }
            ids.finish(true).map_err(|error| error.to_string())
        };
        assert_eq!(check(3000, &[]), Ok(()));
        for (lines, copies) in
            [(100, &[[20, 90]][..]), (3000, &[[20, 2999]]), (2810, &[[800, 1500], [30, 2500]])]
        {
            let ([first, again], error) = (copies[0], check(lines, copies).unwrap_err());
            assert!(
                error.starts_with(&format!("f, line {again}: the id of line {first} ")),
                "{error}"
            );
        }
    }
}
