//! Reads the built-in WordNet table in place, so that it costs nothing until a word is looked up.
//!
//! `cargo xtask generate` writes it. It is a sorted list of entries, in blocks:
//!
//! - the number of blocks, and the first synset of verbs, adjectives and adverbs (`u16` each);
//! - for each block, the first eight bytes of its first key, padded with zeros;
//! - for each block and for the end, its offset among the entries (`u32`);
//! - the entries. Each has a 24-bit head, the rest of its key, and its synsets (`u16` each).
//!
//! From the lowest bit, the head holds how many bytes the key shares with the one before (5 bits;
//! for a block's first key, with those eight bytes), how many follow (6), the number of synsets (6),
//! and a base-3 digit for each part of speech: unlisted, listed, or listed in lower case. Synsets
//! after [`CAPITALIZED`] have the word only with capitals. Those that pair no new words are left
//! out. An irregular form is an entry "form base", listed under its part of speech.
//! All numbers are little-endian.

static TABLE: &[u8] = include_bytes!("../../../data/wordnet.bin");

const CAPITALIZED: u16 = u16::MAX;
const LONGEST_KEY: usize = 96;

/// Nouns, verbs, adjectives and adverbs.
pub(super) const PARTS_OF_SPEECH: usize = 4;

/// A place in the table. It is at the first entry whose key is not below the one sought.
pub(super) struct Cursor {
    block: usize,
    /// Where the next entry starts in the table, and where its block ends.
    next: usize,
    block_end: usize,
    key: [u8; LONGEST_KEY],
    key_len: usize,
    parts: u32,
    synsets: &'static [[u8; 2]],
}

/// The start of an entry.
#[derive(Clone, Copy)]
struct Head {
    shared: usize,
    more: usize,
    synsets: usize,
    parts: u32,
}

impl Head {
    const LEN: usize = 3;

    #[inline(always)]
    fn at(offset: usize) -> Self {
        let bytes = &TABLE[offset..offset + Self::LEN];
        let bits = u32::from_le_bytes([bytes[0], bytes[1], bytes[2], 0]);
        let field = |shift: u32, width: u32| (bits >> shift & ((1 << width) - 1)) as usize;
        Self { shared: field(0, 5), more: field(5, 6), synsets: field(11, 6), parts: bits >> 17 }
    }

    #[inline(always)]
    fn entry_len(self) -> usize {
        Self::LEN + self.more + 2 * self.synsets
    }
}

fn header(index: usize) -> u16 {
    u16::from_le_bytes(TABLE.as_chunks().0[index])
}

fn block_heads() -> &'static [[u8; 8]] {
    &TABLE[8..].as_chunks().0[..header(0).into()]
}

fn block_start(block: usize) -> usize {
    let blocks = usize::from(header(0));
    let offsets = 8 + 8 * blocks;
    offsets + 4 * (blocks + 1) + u32::from_le_bytes(TABLE[offsets..].as_chunks().0[block]) as usize
}

impl Cursor {
    pub(super) fn seek(word: &[u8]) -> Self {
        let head =
            word.iter().zip((0..8).rev()).map(|(&byte, at)| u64::from(byte) << (8 * at)).sum();
        // Blocks with the same eight bytes are few, so it starts before them all.
        let block = block_heads().partition_point(|&known| u64::from_be_bytes(known) < head);
        let block = block.saturating_sub(1);
        let (next, key) = (block_start(block), [0; LONGEST_KEY]);
        let mut cursor =
            Self { block, next, block_end: next, key, key_len: 0, parts: 0, synsets: &[] };

        while let Some(shared) = cursor.advance() {
            let same = cursor.key()[shared..].iter().zip(&word[shared..]);
            let matched = shared + same.take_while(|(a, b)| a == b).count();
            if cursor.key().get(matched) >= word.get(matched) {
                break;
            }
            // A key that shares more with the last than that did with the word is below it too.
            while cursor.next < cursor.block_end {
                let head = Head::at(cursor.next);
                if head.shared <= matched {
                    break;
                }
                cursor.next += head.entry_len();
            }
        }
        cursor
    }

    /// Moves to the next entry, and says how many bytes of the key are sure to be as before.
    #[inline(always)]
    pub(super) fn advance(&mut self) -> Option<usize> {
        let starts_block = self.next == self.block_end;
        if starts_block {
            let Some(head) = block_heads().get(self.block) else {
                (self.key_len, self.parts, self.synsets) = (0, 0, &[]);
                return None;
            };
            self.key[..8].copy_from_slice(head);
            self.block += 1;
            self.block_end = block_start(self.block);
        }
        let (head, rest) = (Head::at(self.next), &TABLE[self.next + Head::LEN..]);
        let Head { shared, more, synsets, parts } = head;
        match rest.first_chunk::<16>() {
            // A copy of fixed size needs no call.
            Some(bytes) if more <= 16 => self.key[shared..][..16].copy_from_slice(bytes),
            _ => self.key[shared..][..more].copy_from_slice(&rest[..more]),
        }
        (self.key_len, self.parts) = (shared + more, parts);
        self.synsets = &rest[more..].as_chunks().0[..synsets];
        self.next += head.entry_len();
        Some(if starts_block { 0 } else { shared })
    }

    pub(super) fn key(&self) -> &[u8] {
        &self.key[..self.key_len]
    }

    /// 0 if the entry is not of this part of speech, 2 if it is in lower case, and else 1.
    pub(super) fn listing(&self, part: usize) -> u32 {
        [self.parts, self.parts / 3, self.parts / 9, self.parts / 27][part] % 3
    }

    /// Appends the entry's senses in a part of speech, or only those that have it in lower case.
    pub(super) fn senses(&self, part: usize, only_lower_case: bool, into: &mut Vec<u32>) {
        if self.listing(part) <= u32::from(only_lower_case) {
            return;
        }
        // The entry is a sense by itself, which its inflected forms share.
        into.push((self.next * PARTS_OF_SPEECH + part) as u32 + u32::from(CAPITALIZED));
        let of_part = [0, header(1), header(2), header(3), CAPITALIZED];
        let synsets = self.synsets.iter().map(|&bytes| u16::from_le_bytes(bytes));
        let synsets = synsets.take_while(|&synset| synset != CAPITALIZED || !only_lower_case);
        let wanted = of_part[part]..of_part[part + 1];
        into.extend(synsets.filter(|synset| wanted.contains(synset)).map(u32::from));
    }
}

/// Whether `word` has only characters that occur in WordNet, which spares many a search.
pub(super) fn could_list(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"'-./_".contains(&byte))
}

/// Appends the senses that list `word` just as it is spelt. NLTK takes no phrase for a synonym.
pub(super) fn listed_in(word: &str, into: &mut Vec<u32>) {
    let entry = Cursor::seek(word.as_bytes());
    if entry.key() == word.as_bytes() && !word.contains('_') {
        (0..PARTS_OF_SPEECH).for_each(|part| entry.senses(part, true, into));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seeking_agrees_with_reading_all_entries() {
        let (mut cursor, mut keys) = (Cursor::seek(b""), Vec::new());
        while !cursor.key().is_empty() {
            keys.push(cursor.key().to_vec());
            cursor.advance();
        }
        assert!(keys.len() > 100_000 && keys.is_sorted());
        for key in keys.iter().step_by(7) {
            for word in [key.clone(), key[..key.len() - 1].to_vec(), [key, &b"s"[..]].concat()] {
                let expected = keys.get(keys.partition_point(|known| *known < word));
                assert_eq!(Cursor::seek(&word).key(), expected.map_or(&[][..], Vec::as_slice));
            }
        }
        assert_eq!(Cursor::seek(b"zzzz").key(), b"");
    }
}
