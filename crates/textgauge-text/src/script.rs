//! Tells text in a script without spaces, such as Chinese, from text in words.

use fearless_simd::Simd;

use crate::blocks::{Block, Sieve, has_any};
use crate::{CharClass, Tokenizer, any_byte};

/// How much of some texts is in scripts that put no spaces between words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ScriptCounts {
    /// Han characters.
    pub han: usize,
    /// Characters of kana, Thai and the like.
    pub other_unspaced: usize,
    /// Runs of other letters.
    pub other_words: usize,
    /// Runs of anything between whitespace.
    pub spaced_pieces: usize,
}

impl ScriptCounts {
    /// The counts of `texts`, if characters of unspaced scripts number at least half their other
    /// words; else `None`, which is found quickly for most such text.
    #[inline]
    pub fn if_mostly_unspaced(texts: &[&str]) -> Option<Self> {
        let has_unspaced = |text: &&str| {
            // Text in such a script need not wait for the end of the first search.
            (text.bytes().next().is_some_and(may_lead) || any_byte(text, may_lead))
                && has_any::<Unspaced>(text, CharClass::UNSPACED)
        };
        if !texts.iter().any(has_unspaced) {
            return None;
        }
        let mut counts = Self::default();
        texts.iter().for_each(|text| counts.add(text));
        (counts.unspaced() > 0 && 2 * counts.unspaced() >= counts.other_words).then_some(counts)
    }

    /// Counts one more text.
    pub fn add(&mut self, text: &str) {
        let (mut in_word, mut in_piece) = (false, false);
        for class in text.chars().map(CharClass::of) {
            let word = class.intersects(CharClass::LETTER | CharClass::MARK)
                & !class.intersects(CharClass::UNSPACED);
            let piece = !class.contains(CharClass::SPACE);
            self.han += usize::from(class.contains(CharClass::HAN));
            self.other_unspaced += usize::from(class.contains(CharClass::OTHER_UNSPACED));
            self.other_words += usize::from(word & !in_word);
            self.spaced_pieces += usize::from(piece & !in_piece);
            (in_word, in_piece) = (word, piece);
        }
    }

    /// Characters of all unspaced scripts.
    pub fn unspaced(&self) -> usize {
        self.han + self.other_unspaced
    }

    /// Whether splitting at whitespace would give phrases, as nobody has cut the text into words.
    pub fn is_unsegmented(&self) -> bool {
        // Segmented Chinese has under two characters a word, Japanese two, and Thai about four.
        3 * self.han + 2 * self.other_unspaced > 14 * self.spaced_pieces
    }

    /// The tokenizer that WMT uses for such text: `char` for Japanese and the like, else `zh`.
    pub fn bleu_tokenizer(&self) -> Tokenizer {
        if 4 * self.other_unspaced > self.han { Tokenizer::Char } else { Tokenizer::Zh }
    }
}

/// Whether `byte` can start a letter of an unspaced script. Curly quotes and dashes start with 0xE2.
#[inline]
fn may_lead(byte: u8) -> bool {
    (byte >= 0xE0) & (byte != 0xE2)
}

/// Passes over the scripts of India, which come before Thai, and most of Hangul.
struct Unspaced;

impl Sieve for Unspaced {
    #[inline(always)]
    fn keep<S: Simd>(block: &Block<S>) -> u64 {
        block.between(0xE0, 0xFF) & !(block.pair(0xE0, 0xA0, 0xB7) | block.between(0xEB, 0xED))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shortcut_passes_over_no_unspaced_letter() {
        for c in ('\0'..='\u{3100}').filter(|&c| CharClass::of(c).intersects(CharClass::UNSPACED)) {
            assert!(may_lead(c.to_string().as_bytes()[0]), "{c}");
        }
        for c in crate::blocks::passed_over::<Unspaced>() {
            assert!(!CharClass::of(c).intersects(CharClass::UNSPACED), "{c}");
        }
    }

    #[test]
    fn the_script_picks_the_tokenizer() {
        let pick = |text| ScriptCounts::if_mostly_unspaced(&[text]).map(|c| c.bleu_tokenizer());
        assert_eq!(pick("„Guten Tag“, sagte sie."), None);
        assert_eq!(pick("The sign 福 means good luck."), None);
        assert_eq!(pick("我用 Python 和 Rust"), Some(Tokenizer::Zh));
        assert_eq!(pick("今日は駅の近くで食べました。"), Some(Tokenizer::Char));
        assert_eq!(pick("สวัสดีครับ"), Some(Tokenizer::Char));
    }

    #[test]
    fn text_cut_into_words_is_not_unsegmented() {
        let unsegmented =
            |text| ScriptCounts::if_mostly_unspaced(&[text]).unwrap().is_unsegmented();
        assert!(unsegmented("渡轮已经离港。"));
        assert!(!unsegmented("渡轮 已经 离港 。"));
    }
}
