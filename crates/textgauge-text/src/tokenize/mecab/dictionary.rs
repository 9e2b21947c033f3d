//! MeCab's compiled dictionary files. All numbers in them are little-endian.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;

use textgauge_core::{Error, Result, files};
use xxhash_rust::xxh3::Xxh3;

/// The files that decide how text is cut.
pub(crate) const FILES: [&str; 5] = ["sys.dic", "unk.dic", "matrix.bin", "char.bin", "dicrc"];

/// The size of a name in the files, such as that of a character set or a class.
const NAME_BYTES: usize = 32;

/// All that MeCab knows of a language.
pub(crate) struct Dictionary {
    pub(super) words: Lexicon,
    /// For each class of characters, the readings of an unknown word that starts with one.
    pub(super) unknown: Vec<Vec<Entry>>,
    pub(super) connections: Connections,
    /// By code point.
    characters: Vec<Character>,
    /// Pairs of a part of speech and what it costs after a space. Only Korean has them.
    pub(super) space_penalties: Vec<(u16, i32)>,
}

/// One reading of a word.
#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    /// How it connects to the word before it.
    pub(super) left: u16,
    /// How it connects to the word after it.
    pub(super) right: u16,
    pub(super) part_of_speech: u16,
    pub(super) cost: i16,
}

impl Dictionary {
    /// Reads the dictionary in `folder`, and adds all that it uses to `hash`.
    pub(crate) fn read(folder: &Path, hash: &mut Xxh3) -> Result<Self> {
        let [system, unknown, matrix, characters, settings] = FILES.map(|file| folder.join(file));
        let connections = Connections::read(&matrix, hash)?;
        let unknown = Lexicon::read(&unknown, &connections, hash)?;
        let (characters, unknown) = read_characters(&characters, &unknown, hash)?;
        let space_penalties = read_space_penalties(&settings, hash)?;
        let words = Lexicon::read(&system, &connections, hash)?;
        Ok(Self { words, unknown, connections, characters, space_penalties })
    }

    /// MeCab takes every character past its table for U+0000.
    pub(super) fn character(&self, c: char) -> Character {
        *self.characters.get(c as usize).unwrap_or(&self.characters[0])
    }
}

/// Words in a double-array trie.
pub(super) struct Lexicon {
    units: Vec<Unit>,
    entries: Vec<Entry>,
}

#[derive(Clone, Copy)]
struct Unit {
    /// Where its children lie or, if negative, which entries a word has.
    base: i32,
    /// The base of its parent.
    check: u32,
}

impl Lexicon {
    fn read(path: &Path, connections: &Connections, hash: &mut Xxh3) -> Result<Self> {
        const NUMBERS: usize = 10;
        let mut file = File::open(path).map_err(|cause| Error::io(path.display(), cause))?;
        let mut take = |count: usize| {
            let mut bytes = Vec::new();
            let read = file.by_ref().take(count as u64).read_to_end(&mut bytes);
            read.map_err(|cause| Error::io(path.display(), cause))?;
            hash.update(&bytes);
            if bytes.len() == count { Ok(bytes) } else { Err(damaged(path)) }
        };
        let header: Vec<_> = words(&take(4 * NUMBERS)?).collect();
        let charset = String::from_utf8_lossy(name(&take(NAME_BYTES)?)).to_lowercase();
        if !["utf8", "utf-8", "utf_8"].contains(&&*charset) {
            let problem = "this is no MeCab dictionary that was compiled for UTF-8";
            return Err(Error::file(path.display(), None, problem));
        }
        let units = take(header[6] as usize)?;
        let units = units.as_chunks::<8>().0.iter().map(|&unit| {
            let unit = u64::from_le_bytes(unit);
            Unit { base: unit as i32, check: (unit >> 32) as u32 }
        });
        // The words' descriptions follow the entries. They are most of the file, and not needed.
        let entries = take(header[7] as usize)?;
        let entries = entries.as_chunks::<16>().0.iter().map(|entry| {
            let field = |at: usize| u16::from_le_bytes([entry[2 * at], entry[2 * at + 1]]);
            Entry {
                left: field(0),
                right: field(1),
                part_of_speech: field(2),
                cost: field(3) as i16,
            }
        });
        let lexicon = Self { units: units.collect(), entries: entries.collect() };
        let is_sound =
            !lexicon.units.is_empty() && lexicon.entries.iter().all(|e| connections.has(e));
        if is_sound { Ok(lexicon) } else { Err(damaged(path)) }
    }

    /// Shows `visit` the length and the readings of each word that `text` starts with, the
    /// shortest first.
    #[inline]
    pub(super) fn for_each_prefix<'a>(
        &'a self,
        text: &str,
        mut visit: impl FnMut(usize, &'a [Entry]),
    ) {
        let child = |base: i32, step: usize| {
            let unit = self.units.get(usize::try_from(base).ok()? + step)?;
            (unit.check == base as u32).then_some(unit.base)
        };
        let mut base = self.units[0].base;
        for (at, &byte) in text.as_bytes().iter().enumerate() {
            let Some(next) = child(base, usize::from(byte) + 1) else { return };
            base = next;
            if text.is_char_boundary(at + 1)
                && let Some(leaf) = child(base, 0).filter(|&leaf| leaf < 0)
                && let Some(entries) = self.entries.get(entries_of(leaf))
            {
                visit(at + 1, entries);
            }
        }
    }
}

fn entries_of(leaf: i32) -> Range<usize> {
    let value = !leaf as usize;
    let first = value >> 8;
    first..first + (value & 0xFF)
}

/// What it costs for one word to follow another.
pub(super) struct Connections {
    rights: usize,
    costs: Vec<i16>,
}

impl Connections {
    fn read(path: &Path, hash: &mut Xxh3) -> Result<Self> {
        let bytes = files::read(path)?;
        hash.update(&bytes);
        let mut numbers = bytes.as_chunks::<2>().0.iter().map(|&pair| u16::from_le_bytes(pair));
        let rights = usize::from(numbers.next().unwrap_or(0));
        let lefts = usize::from(numbers.next().unwrap_or(0));
        let costs: Vec<_> = numbers.map(|cost| cost as i16).collect();
        let is_whole = !costs.is_empty() && costs.len() == rights * lefts;
        if is_whole { Ok(Self { rights, costs }) } else { Err(damaged(path)) }
    }

    fn has(&self, entry: &Entry) -> bool {
        usize::from(entry.right) < self.rights
            && usize::from(entry.left) * self.rights < self.costs.len()
    }

    /// The costs of a word with this `left` id, by the right id of the word before it.
    pub(super) fn before(&self, left: u16) -> &[i16] {
        &self.costs[usize::from(left) * self.rights..][..self.rights]
    }
}

/// A character's classes, and which unknown words may start with it.
#[derive(Clone, Copy)]
pub(super) struct Character(u32);

impl Character {
    pub(super) fn shares_class_with(self, other: Self) -> bool {
        self.0 & other.0 & 0x3FFFF != 0
    }

    pub(super) fn main_class(self) -> usize {
        (self.0 >> 18 & 0xFF) as usize
    }

    /// Words of up to so many characters are tried.
    pub(super) fn word_length(self) -> usize {
        (self.0 >> 26 & 0xF) as usize
    }

    /// Whether the whole run of its class is tried.
    pub(super) fn groups(self) -> bool {
        self.0 >> 30 & 1 != 0
    }

    /// Whether unknown words are tried even where a known one starts.
    pub(super) fn is_always_tried(self) -> bool {
        self.0 >> 31 != 0
    }
}

/// The table of characters, and the `unknown` words' readings for each class.
fn read_characters(
    path: &Path,
    unknown: &Lexicon,
    hash: &mut Xxh3,
) -> Result<(Vec<Character>, Vec<Vec<Entry>>)> {
    let bytes = files::read(path)?;
    hash.update(&bytes);
    let readings_of = |class: &[u8]| {
        let class = str::from_utf8(name(class)).ok()?;
        let mut found = None;
        unknown.for_each_prefix(class, |len, entries| {
            found = (len == class.len() && !entries.is_empty()).then(|| entries.to_vec());
        });
        found
    };
    let parse = || {
        let count = words(&bytes).next()? as usize;
        let (classes, table) = bytes[4..].split_at_checked(count.checked_mul(NAME_BYTES)?)?;
        let readings = classes.chunks(NAME_BYTES).map(readings_of).collect::<Option<_>>()?;
        let table: Vec<_> = words(table).map(Character).collect();
        let is_sound = table.len() == 0xFFFF && table.iter().all(|c| c.main_class() < count);
        is_sound.then_some((table, readings))
    };
    parse().ok_or_else(|| damaged(path))
}

fn read_space_penalties(path: &Path, hash: &mut Xxh3) -> Result<Vec<(u16, i32)>> {
    let bytes = files::read(path)?;
    // The comments may be in any encoding.
    let settings = String::from_utf8_lossy(&bytes);
    let mut settings = settings.lines().filter_map(|line| line.split_once('='));
    let Some((_, list)) = settings.find(|(name, _)| name.trim() == "left-space-penalty-factor")
    else {
        return Ok(Vec::new());
    };
    hash.update(list.trim().as_bytes());
    let numbers: Vec<_> = list.split(',').map(str::trim).collect();
    let penalty = |pair: &[&str]| Some((pair[0].parse().ok()?, pair.get(1)?.parse().ok()?));
    numbers.chunks(2).map(penalty).collect::<Option<_>>().ok_or_else(|| damaged(path))
}

fn words(bytes: &[u8]) -> impl Iterator<Item = u32> {
    bytes.as_chunks::<4>().0.iter().map(|&word| u32::from_le_bytes(word))
}

/// A name without the zeros that pad it.
fn name(padded: &[u8]) -> &[u8] {
    &padded[..memchr::memchr(0, padded).unwrap_or(padded.len())]
}

fn damaged(path: &Path) -> Error {
    Error::file(path.display(), None, "this file of a MeCab dictionary is cut off or damaged")
}
