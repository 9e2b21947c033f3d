//! Counts what writing has and speech lacks, to tell whether two transcripts follow the same rules.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};
use serde::{Deserialize, Serialize};
use textgauge_core::impl_stats;

use crate::CharClass;
use crate::blocks::{Block, set_bits};
#[cfg(feature = "chinese")]
use crate::steps::chinese::is_traditional;

/// How many characters of some kinds a set of texts has.
///
/// ```
/// let counts = textgauge_text::WritingCounts::of(["It's 10, Ann."]);
/// assert_eq!([counts.capitals, counts.digits, counts.punctuation], [2, 2, 2]);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct WritingCounts {
    /// The length of the texts in UTF-8.
    pub bytes: u64,
    /// Letters that lower-casing changes.
    pub capitals: u64,
    /// The marks of sentences. Apostrophes and hyphens are left out, as bare transcripts have them.
    pub punctuation: u64,
    /// Digits and other signs for numbers, but no Chinese numerals.
    pub digits: u64,
    /// Traditional Chinese characters. They are counted only with the cargo feature `chinese`.
    pub traditional: u64,
    /// All Chinese characters.
    pub han: u64,
    /// Letters beyond ASCII of any other script.
    pub other_letters: u64,
}
impl_stats!(WritingCounts {
    bytes,
    capitals,
    punctuation,
    digits,
    traditional,
    han,
    other_letters
});

impl WritingCounts {
    /// The counts of all `texts` together.
    pub fn of<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        let mut counts = Self::default();
        dispatch!(Level::new(), simd => {
            for text in texts {
                counts.count_text(simd, text);
            }
        });
        counts
    }

    #[inline(always)]
    fn count_text<S: Simd>(&mut self, simd: S, text: &str) {
        self.bytes += text.len() as u64;
        let block = |bytes: &[u8; 64], offset| Block {
            bytes: u8x64::from_slice(simd, bytes),
            text,
            offset,
        };
        let Some(last) = text.as_bytes().last_chunk() else {
            let mut padded = [0; 64];
            padded[..text.len()].copy_from_slice(text.as_bytes());
            return self.count_block(&block(&padded, 0), u64::MAX);
        };
        let (whole, rest) = text.as_bytes().as_chunks();
        for (index, bytes) in whole.iter().enumerate() {
            self.count_block(&block(bytes, index * 64), u64::MAX);
        }
        // The last block overlaps the one before it.
        self.count_block(&block(last, text.len() - 64), !(u64::MAX >> rest.len()));
    }

    /// Counts the characters that start at the `wanted` bytes.
    #[inline(always)]
    fn count_block<S: Simd>(&mut self, block: &Block<S>, wanted: u64) {
        let count = |bits: u64| u64::from((bits & wanted).count_ones());
        let stops = block.between(b'!', b'"') | block.equal(b'.') | block.equal(b'?');
        let pauses = block.equal(b',') | block.between(b':', b';');
        self.capitals += count(block.between(b'A', b'Z'));
        self.punctuation += count(stops | pauses);
        self.digits += count(block.between(b'0', b'9'));
        let beyond_ascii = block.beyond_ascii() & wanted;
        if beyond_ascii == 0 {
            return;
        }
        let han = block.between(0xE5, 0xE9) | block.pair(0xE4, 0xB8, 0xBF);
        let plain_letters = plain_letters(block);
        self.han += count(han);
        self.other_letters += count(plain_letters);
        for bit in set_bits(han & wanted) {
            if let Some(&[first, second, third]) =
                block.text.as_bytes()[block.offset + bit..].first_chunk()
            {
                let code = u32::from(first & 0xF) << 12
                    | u32::from(second & 0x3F) << 6
                    | u32::from(third & 0x3F);
                self.traditional += u64::from(is_traditional(code));
            }
        }
        for bit in set_bits(beyond_ascii & !han & !plain_letters) {
            block.text[block.offset + bit..].chars().take(1).for_each(|c| self.count_character(c));
        }
    }

    fn count_character(&mut self, c: char) {
        let class = CharClass::of(c);
        if class.contains(CharClass::HAN) {
            self.han += 1;
            self.traditional += u64::from(is_traditional(c.into()));
        } else if class.intersects(CharClass::LETTER | CharClass::MARK) {
            self.other_letters += 1;
            self.capitals += u64::from(class.contains(CharClass::UPPER));
        } else if class.contains(CharClass::NUMBER) {
            self.digits += 1;
        } else if class.contains(CharClass::PUNCTUATION) {
            self.punctuation += u64::from(c != '’' && !class.contains(CharClass::DIVIDER));
        }
    }
}

/// The first bytes of the commonest letters beyond ASCII that are no capitals.
#[inline(always)]
fn plain_letters<S: Simd>(block: &Block<S>) -> u64 {
    let latin = block.pair(0xC3, 0x9F, 0xB6);
    let cyrillic = block.pair(0xD0, 0xB0, 0xBF) | block.pair(0xD1, 0x80, 0x9F);
    let arabic = block.pair(0xD8, 0xA0, 0xBF) | block.pair(0xD9, 0x80, 0x9F);
    let devanagari = block.equal(0xA4) | block.pair(0xA5, 0x80, 0xA3);
    let thai = block.pair(0xB8, 0x81, 0xBA) | block.pair(0xB9, 0x80, 0x8E);
    let kana = block.pair(0x81, 0x81, 0xBF) | block.pair(0x82, 0x80, 0x96);
    let hangul = block.between(0xEB, 0xEC);
    let longer = block.equal(0xE0) & (devanagari | thai) >> 1 | block.equal(0xE3) & kana >> 1;
    latin | cyrillic | arabic | hangul | longer
}

#[cfg(not(feature = "chinese"))]
fn is_traditional(_code: u32) -> bool {
    false
}
