//! KenLM's binary files, which are searched where they lie. docs/ngram-binary-format.md has their
//! layout.
//!
//! Opening checks that every table lies within the file, and reads hardly any of it. What the
//! tables hold is never trusted: a damaged one gives wrong scores, but no crash.

mod bytes;
mod hashes;
mod links;
mod lookup;
mod outline;
mod probing;
mod tables;
mod trie;
mod write;

use std::fs::File;
use std::hash::Hasher;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use memmap2::Mmap;
use textgauge_core::{Error, Result};
use twox_hash::XxHash3_64;

use crate::backoff::{self, Candidate, Position};
use crate::header::Header;
use crate::index::{BATCH, Id, NONE};
use crate::words::Words;
use bytes::{Cursor, pieces};
pub(crate) use lookup::Buffers;
use lookup::MappedLookup;
pub(crate) use outline::MAGIC_START;
use outline::{Kind, Outline};
use probing::Probing;
use tables::{Searches, Tables};
use trie::Trie;
pub(crate) use write::{check_order, write, write_bytes};

/// A binary file in memory.
pub(crate) struct Mapped {
    pub(crate) path: PathBuf,
    /// The number of n-grams of each order, from 1.
    pub(crate) counts: Vec<usize>,
    /// The file's [`stamp`] when it was opened.
    pub(crate) stamp: Option<String>,
    handle: File,
    file: Mmap,
    layout: Layout,
}

enum Layout {
    Probing(Probing),
    Trie(Trie),
}

impl Layout {
    fn read(cursor: &mut Cursor, outline: &Outline) -> Result<Self, String> {
        Ok(match outline.kind {
            Kind::Probing { has_rest_costs } => {
                Self::Probing(Probing::read(cursor, outline, has_rest_costs)?)
            }
            Kind::Trie(packing) => Self::Trie(Trie::read(cursor, &outline.counts, packing)?),
        })
    }
}

/// A file's size and time of change, which show without reading it that it is still the same.
fn stamp(file: &File) -> Option<String> {
    let about = file.metadata().ok()?;
    let changed = about.modified().ok()?.duration_since(UNIX_EPOCH).ok()?;
    Some(format!("{}-{}", about.len(), changed.as_nanos()))
}

/// Whether `file` can be mapped, and starts as a binary model does.
pub(crate) fn is_binary(file: &mut File) -> io::Result<bool> {
    if !file.metadata()?.is_file() {
        return Ok(false);
    }
    let mut start = Vec::new();
    file.take(MAGIC_START.len() as u64).read_to_end(&mut start)?;
    file.rewind()?;
    Ok(start == MAGIC_START.as_bytes())
}

#[expect(unsafe_code, reason = "no library can promise that a mapped file stays as it is")]
fn map(file: &File) -> io::Result<Mmap> {
    // SAFETY: The bytes must not change while they are mapped. This crate replaces a file by
    // renaming another over it, which leaves the mapped one intact, and `NgramModel::load` asks the
    // same of its callers. The map is read-only, and is only read as a slice with bounds checks.
    unsafe { Mmap::map(file) }
}

impl Mapped {
    /// Also gives what a file of ours records beyond KenLM's format.
    pub(crate) fn open(handle: File, path: &Path) -> Result<(Self, Header)> {
        let failed = |cause| Error::io(path.display(), cause);
        let faulty = |problem| Error::file(path.display(), None, problem);
        let file = map(&handle).map_err(failed)?;
        let mut cursor = Cursor::new(&file);
        let outline = Outline::read(&mut cursor).map_err(faulty)?;
        let layout = Layout::read(&mut cursor, &outline).map_err(faulty)?;
        let header = outline.read_trailer(cursor.rest()).map_err(faulty)?;
        let counts = outline.counts.iter().map(|&count| count as usize).collect();
        let path = std::path::absolute(path).map_err(failed)?;
        Ok((Self { path, counts, stamp: stamp(&handle), handle, file, layout }, header))
    }

    /// Reads the whole file.
    pub(crate) fn hash(&self) -> u64 {
        let mut hasher = XxHash3_64::new();
        pieces(&self.file).for_each(|piece| hasher.write(piece));
        hasher.finish()
    }

    /// Whether the mapped file itself has changed. Renaming another over it does not do that.
    pub(crate) fn was_written_over(&self) -> bool {
        stamp(&self.handle) != self.stamp
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.file
    }

    fn tables(&self) -> &dyn Tables {
        match &self.layout {
            Layout::Probing(probing) => probing,
            Layout::Trie(trie) => trie,
        }
    }

    /// The id of `word`, or [`NONE`].
    pub(crate) fn find(&self, word: &str) -> Id {
        let mut id = [NONE];
        let hash = hashes::of_word(word.as_bytes(), word.len());
        self.tables().find_words(&self.file, &[hash], &mut Searches::default(), &mut id);
        id[0]
    }

    /// Appends the id of each of `words`, or [`NONE`].
    pub(crate) fn find_all(&self, words: &Words, buffers: &mut Buffers, ids: &mut Vec<Id>) {
        let Buffers { hashes, searches, .. } = buffers;
        let hash = |word| {
            let (onward, len) = words.onward(word);
            hashes::of_word(onward, len)
        };
        for start in (0..words.len()).step_by(BATCH) {
            hashes.clear();
            hashes.extend((start..words.len().min(start + BATCH)).map(hash));
            let first = ids.len();
            ids.resize(first + hashes.len(), NONE);
            self.tables().find_words(&self.file, hashes, searches, &mut ids[first..]);
        }
    }

    pub(crate) fn unigram_log10(&self, word: Id) -> f32 {
        self.tables().unigram(&self.file, word).entry().log10
    }

    pub(crate) fn ends_a_bigram(&self, word: Id) -> bool {
        self.tables().unigram(&self.file, word).node.longer > 0
    }

    /// See [`backoff::score`].
    pub(crate) fn score(
        &self,
        positions: &mut [Position],
        candidates: &mut Vec<Candidate>,
        buffers: &mut Buffers,
    ) {
        let order = self.counts.len();
        match &self.layout {
            Layout::Probing(tables) => {
                let lookup = MappedLookup::new(&self.file, tables, buffers, positions.len());
                backoff::score(lookup, order, positions, candidates);
            }
            Layout::Trie(tables) => {
                let lookup = MappedLookup::new(&self.file, tables, buffers, positions.len());
                backoff::score(lookup, order, positions, candidates);
            }
        }
    }
}
