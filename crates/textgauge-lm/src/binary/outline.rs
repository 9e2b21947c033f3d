//! What comes before and after the tables: the kind and the sizes, and the list of words.

use textgauge_core::MAX_ORDER;

use super::bytes::{Cursor, check_version};
use crate::header::Header;
use crate::index::MOST_IDS;

/// How every version of the format starts.
pub(crate) const MAGIC_START: &str = "mmap lm ";
const MAGIC: &str = "mmap lm http://kheafield.com/code format version 5\n";
const MAGIC_BYTES: usize = 56;

/// In three bytes that KenLM leaves unused, this says that the last word is our [`Header`]. A file
/// that was cut off would otherwise pass for one that records no tokenizer.
const HAS_TRAILER: [u8; 3] = *b"tg1";

/// Far more n-grams than any disk holds, and few enough for sizes in bits not to overflow.
const MOST_NGRAMS: u64 = 1 << 48;

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Probing { has_rest_costs: bool },
    Trie(Packing),
}

/// The ways in which a trie saves space.
#[derive(Clone, Copy)]
pub(super) struct Packing {
    pub(super) is_quantized: bool,
    pub(super) compresses_pointers: bool,
}

pub(super) struct Outline {
    pub(super) kind: Kind,
    /// The number of n-grams of each order, from 1.
    pub(super) counts: Vec<u64>,
    /// How many slots a hash table has for each of its entries.
    slots_per_entry: f32,
    has_words: bool,
    has_trailer: bool,
}

/// The first bytes of a file: its magic, and known numbers that show another byte order.
fn opening() -> Vec<u8> {
    let mut bytes = Vec::from(MAGIC);
    bytes.resize(MAGIC_BYTES, 0);
    bytes.extend([0.0, 1.0, -0.5].map(f32::to_le_bytes).as_flattened());
    bytes.extend([1, u32::MAX, 0].map(u32::to_le_bytes).as_flattened());
    bytes.extend(1u64.to_le_bytes());
    bytes
}

impl Outline {
    /// That of a file that we write.
    pub(super) fn probing(counts: Vec<u64>) -> Self {
        Self {
            kind: Kind::Probing { has_rest_costs: false },
            counts,
            slots_per_entry: 1.5,
            has_words: true,
            has_trailer: true,
        }
    }

    /// The bytes of an outline from [`probing`](Self::probing).
    pub(super) fn to_bytes(&self) -> Vec<u8> {
        const PROBING_AND_ITS_VERSION: [u8; 4] = [0; 4];
        let mut bytes = opening();
        bytes.extend((self.counts.len() as u32).to_le_bytes());
        bytes.extend(self.slots_per_entry.to_le_bytes());
        bytes.extend(PROBING_AND_ITS_VERSION);
        bytes.push(self.has_words.into());
        bytes.extend(HAS_TRAILER);
        bytes.extend(PROBING_AND_ITS_VERSION);
        bytes.extend(self.counts.iter().flat_map(|count| count.to_le_bytes()));
        bytes.resize(bytes.len().next_multiple_of(8), 0);
        bytes
    }

    pub(super) fn read(cursor: &mut Cursor) -> Result<Self, String> {
        read_opening(cursor)?;
        let [order, ..] = cursor.take::<4>()?;
        let slots_per_entry = f32::from_le_bytes(cursor.take()?);
        let kind = match u32::from_le_bytes(cursor.take()?) {
            number @ (0 | 1) => Kind::Probing { has_rest_costs: number == 1 },
            number @ 2..=5 => Kind::Trie(Packing {
                is_quantized: matches!(number, 3 | 5),
                compresses_pointers: matches!(number, 4 | 5),
            }),
            number => return Err(format!("the file is damaged: no model has the type {number}")),
        };
        let [has_words, mark @ ..] = cursor.take::<4>()?;
        let known_version = u32::from(matches!(kind, Kind::Trie(_)));
        check_version("layout", u32::from_le_bytes(cursor.take()?), known_version)?;
        if !(2..=MAX_ORDER).contains(&order.into()) {
            return Err(format!("the model has order {order}, which must be 2 to {MAX_ORDER}"));
        }
        let counts = (0..order).map(|_| cursor.take().map(u64::from_le_bytes));
        let counts = counts.collect::<Result<Vec<_>, _>>()?;
        let has_sound_counts = (1..MOST_IDS as u64).contains(&counts[0])
            && counts.iter().all(|&count| count < MOST_NGRAMS);
        if !has_sound_counts {
            return Err("the file is damaged: its numbers of n-grams are impossible".into());
        }
        cursor.align()?;
        let has_trailer = mark == HAS_TRAILER;
        Ok(Self { kind, counts, slots_per_entry, has_words: has_words != 0, has_trailer })
    }

    /// The size of the hash table for so many `entries`. Single precision is part of the format.
    pub(super) fn slots(&self, entries: u64) -> u64 {
        (entries + 1).max((self.slots_per_entry * entries as f32) as u64)
    }

    /// Checks the `words` that follow the tables, and reads the header that ends those of our files.
    pub(super) fn read_trailer(&self, words: &[u8]) -> Result<Header, String> {
        const DAMAGED: &str = "the file is cut off or damaged in its list of words";
        if self.has_words && !words.starts_with(b"<unk>\0") {
            return Err(DAMAGED.into());
        }
        if !self.has_trailer {
            return Ok(Header::default());
        }
        let words = words.strip_suffix(b"\0").ok_or(DAMAGED)?;
        let start = memchr::memrchr(0, words).ok_or(DAMAGED)? + 1;
        let last = str::from_utf8(&words[start..]).map_err(|_| DAMAGED)?;
        Ok(Header::parse(last)?.ok_or(DAMAGED)?)
    }
}

fn read_opening(cursor: &mut Cursor) -> Result<(), String> {
    let first_line = cursor.rest().split(|&byte| byte == b'\n').next().unwrap_or_default();
    if first_line.ends_with(b" incomplete") {
        return Err("KenLM's build_binary did not finish this file; build it again".into());
    }
    let expected = opening();
    cursor.pass(1, expected.len())?;
    if cursor.file.starts_with(&expected) {
        return Ok(());
    }
    let cause = match cursor.file.starts_with(MAGIC.as_bytes()) {
        true => "is damaged, or from a big-endian or old 32-bit machine",
        false => "is not in version 5 of KenLM's binary format",
    };
    Err(format!("the file {cause}; compile it again from the ARPA file"))
}
