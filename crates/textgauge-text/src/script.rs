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
    /// Marks of Tibetan or Ethiopic that stand before a word in place of a space.
    pub dividers: usize,
    /// Runs of other letters.
    pub other_words: usize,
    /// Runs of anything between whitespace.
    pub spaced_pieces: usize,
    /// The most Han characters in a row.
    longest_han_run: usize,
}

/// More Han characters in a row than all but the rarest words have.
const HAN_PHRASE: usize = 8;

/// A stroke that headlines use as a bar, and that stays in their translations. WMT does not set it
/// apart there.
const HAN_BAR: char = '丨';

impl ScriptCounts {
    /// The counts of `texts`, if any is in part in an unspaced script; else `None`, which is found
    /// quickly.
    #[inline]
    pub fn if_any_unspaced(texts: &[&str]) -> Option<Self> {
        let has_unspaced = |text: &&str| {
            // Text in such a script need not wait for the end of the first search.
            (text.bytes().next().is_some_and(may_lead) || any_byte(text, may_lead))
                && has_any::<Unspaced>(text, CharClass::UNSPACED | CharClass::DIVIDER)
        };
        if !texts.iter().any(has_unspaced) {
            return None;
        }
        let mut counts = Self::default();
        texts.iter().for_each(|text| counts.add(text));
        (counts.unspaced() > 0).then_some(counts)
    }

    /// The counts of `texts`, if characters of unspaced scripts number at least half their other
    /// words.
    #[inline]
    pub fn if_mostly_unspaced(texts: &[&str]) -> Option<Self> {
        Self::if_any_unspaced(texts).filter(Self::is_mostly_unspaced)
    }

    /// Whether cutting `texts` at whitespace would take phrases of an unspaced script for words.
    #[inline]
    pub fn has_phrases(texts: &[&str]) -> bool {
        Self::if_any_unspaced(texts).is_some_and(|counts| {
            counts.longest_han_run >= HAN_PHRASE
                || counts.is_mostly_unspaced() && counts.is_unsegmented()
        })
    }

    /// As [`has_phrases`](Self::has_phrases), for a tokenizer that also cuts at punctuation, and so
    /// at dividers.
    pub fn has_phrases_between_marks(texts: &[&str]) -> bool {
        Self::has_phrases(texts)
            && Self::if_any_unspaced(texts).is_some_and(|all| !all.is_divided())
    }

    /// The tokenizer for BLEU against `references`. It gives WMT's tokens wherever those are
    /// words or characters: `zh` for Chinese, `char` for Japanese and the like, and else `13a`.
    #[inline]
    pub fn bleu_tokenizer(references: &[&str]) -> Tokenizer {
        let Some(counts) = Self::if_any_unspaced(references) else {
            return Tokenizer::Divided13a;
        };
        if !counts.is_mostly_unspaced() {
            let bars: usize = references.iter().map(|text| text.matches(HAN_BAR).count()).sum();
            let has_only_bars = counts.unspaced() == bars;
            return if has_only_bars { Tokenizer::Divided13a } else { Tokenizer::Mixed13a };
        }
        if counts.unspaced() == counts.han {
            Tokenizer::Zh
        } else if counts.is_chinese() || counts.is_divided() {
            Tokenizer::Mixed13a
        } else {
            Tokenizer::Char
        }
    }

    /// Counts one more text.
    pub fn add(&mut self, text: &str) {
        let mut previous = CharClass::SPACE;
        let mut in_word = false;
        let mut han_run = 0;
        for class in text.chars().map(CharClass::of) {
            let is_word = class.intersects(CharClass::LETTER | CharClass::MARK)
                & !class.intersects(CharClass::UNSPACED);
            let is_han = class.contains(CharClass::HAN);
            let starts_piece =
                previous.contains(CharClass::SPACE) & !class.contains(CharClass::SPACE);
            han_run = usize::from(is_han) * (han_run + 1);
            self.longest_han_run = self.longest_han_run.max(han_run);
            self.han += usize::from(is_han);
            self.other_unspaced += usize::from(class.contains(CharClass::OTHER_UNSPACED));
            self.dividers += usize::from(is_word & previous.contains(CharClass::DIVIDER));
            self.other_words += usize::from(is_word & !in_word);
            self.spaced_pieces += usize::from(starts_piece);
            in_word = is_word;
            previous = class;
        }
    }

    /// Characters of all unspaced scripts, and dividers.
    pub fn unspaced(&self) -> usize {
        self.han + self.other_unspaced + self.dividers
    }

    fn is_mostly_unspaced(&self) -> bool {
        2 * self.unspaced() >= self.other_words
    }

    /// Whether splitting at whitespace would give phrases, as nobody has cut the text into words.
    pub fn is_unsegmented(&self) -> bool {
        // Segmented Chinese has under two characters a word, Japanese two, and Thai about four.
        // A Tibetan word has about two syllables, and so one divider.
        3 * self.han + 2 * self.other_unspaced + 8 * self.dividers > 14 * self.spaced_pieces
    }

    /// Whether the unspaced text is Han with little else, which Japanese is not.
    pub fn is_chinese(&self) -> bool {
        4 * (self.other_unspaced + self.dividers) <= self.han
    }

    /// Whether the unspaced text is above all Tibetan or Ethiopic.
    pub fn is_divided(&self) -> bool {
        self.dividers > self.other_unspaced && !self.is_chinese()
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
            assert!(!CharClass::of(c).intersects(CharClass::UNSPACED | CharClass::DIVIDER), "{c}");
        }
    }

    #[test]
    fn the_script_picks_the_tokenizer() {
        for (text, tokenizer) in [
            ("„Guten Tag“, sagte sie.", Tokenizer::Divided13a),
            ("All media丨The league has begun", Tokenizer::Divided13a),
            ("The sign 福气 means good luck, they say.", Tokenizer::Mixed13a),
            ("我用 Python 和 Rust", Tokenizer::Zh),
            ("東京都庁前駅周辺再開発事業計画など", Tokenizer::Mixed13a),
            ("今日は駅の近くで食べました。", Tokenizer::Char),
            ("สวัสดีครับ", Tokenizer::Char),
            ("ང་ཚོ་འགྲོ།", Tokenizer::Mixed13a),
        ] {
            assert_eq!(ScriptCounts::bleu_tokenizer(&[text]), tokenizer, "{text}");
        }
    }

    #[test]
    fn text_cut_into_words_has_no_phrases() {
        let among_english = "The sign at the pier said 渡轮已经离开北码头 and so we all went home";
        for text in ["渡轮已经离港。", "ང་ཚོ་སང་ཉིན་འགྲོ།", "ዛሬ፡ወደ፡ቤት", among_english]
        {
            assert!(ScriptCounts::has_phrases(&[text]), "{text}");
        }
        for text in ["渡轮 已经 离港 。", "ང་ཚོ་ སང་ཉིན་ འགྲོ །", "ዛሬ ወደ ቤት ሄደ፡፡"]
        {
            assert!(!ScriptCounts::has_phrases(&[text]), "{text}");
        }
    }
}
