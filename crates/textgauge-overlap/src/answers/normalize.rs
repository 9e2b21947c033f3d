//! SQuAD's normalisation of an answer, with its counterpart for Chinese.

use textgauge_text::{CharClass, Normalizer, Tokenizer};

use super::RemovePunctuation;

#[derive(Clone, Copy, Debug)]
pub(super) struct Rules {
    pub(super) lowercase: bool,
    pub(super) nfc: bool,
    pub(super) punctuation: RemovePunctuation,
    pub(super) remove_articles: bool,
    pub(super) split_unspaced: bool,
}

#[derive(Default)]
pub(super) struct Buffers {
    normalized: String,
    stripped: String,
}

impl Rules {
    /// The rules for a segment with these `references`.
    pub(super) fn suited_to(mut self, references: &[&str]) -> Self {
        let is_unspaced = |c| CharClass::of(c).intersects(CharClass::UNSPACED);
        if self.punctuation == RemovePunctuation::Auto
            && references.iter().any(|text| !text.is_ascii() && text.contains(is_unspaced))
        {
            self.punctuation = RemovePunctuation::All;
        }
        self
    }

    /// Rules that delete less, unless these delete nothing.
    pub(super) fn milder(self) -> Option<Self> {
        if self.remove_articles {
            return Some(Self { remove_articles: false, ..self });
        }
        let punctuation = RemovePunctuation::None;
        (self.punctuation != punctuation).then_some(Self { punctuation, ..self })
    }

    pub(super) fn tokenizer(self) -> Tokenizer {
        if self.split_unspaced { Tokenizer::Mixed } else { Tokenizer::Whitespace }
    }

    pub(super) fn apply<'a>(self, text: &str, buffers: &'a mut Buffers) -> &'a str {
        let Buffers { normalized, stripped } = buffers;
        let text = Normalizer { nfc: self.nfc, lowercase: self.lowercase }.apply(text, normalized);
        stripped.clear();
        // Punctuation leaves no gap, so it joins its neighbours before articles are looked for.
        let mut word_start = 0;
        for c in text.chars().chain([' ']) {
            let class = CharClass::of(c);
            if self.deletes(c, class) {
                continue;
            }
            if class.intersects(CharClass::LETTER | CharClass::NUMBER) || c == '_' {
                stripped.push(c);
                continue;
            }
            let is_article = |article: &&str| article.eq_ignore_ascii_case(&stripped[word_start..]);
            if self.remove_articles && ["a", "an", "the"].iter().any(is_article) {
                stripped.truncate(word_start);
                stripped.push(' ');
            }
            stripped.push(c);
            word_start = stripped.len();
        }
        stripped
    }

    #[inline]
    fn deletes(self, c: char, class: CharClass) -> bool {
        let is_punctuation = class.contains(CharClass::PUNCTUATION);
        let is_full_width = ('！'..='～').contains(&c) && !class.intersects(CharClass::WORD);
        match self.punctuation {
            RemovePunctuation::None => false,
            _ if c.is_ascii() => c.is_ascii_punctuation(),
            RemovePunctuation::Ascii => false,
            RemovePunctuation::Auto => is_full_width || is_punctuation && c >= '\u{3000}',
            RemovePunctuation::All => is_full_width || is_punctuation,
        }
    }
}
