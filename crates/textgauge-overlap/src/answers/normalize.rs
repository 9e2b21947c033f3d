//! From an answer to the text whose words are compared.

use textgauge_text::{CharClass, Normalizer, Tokenizer, is_space};

use super::{RemovePunctuation, articles, marks};

#[derive(Clone, Copy, Debug)]
pub(super) struct Rules {
    pub(super) lowercase: bool,
    pub(super) nfc: bool,
    pub(super) punctuation: RemovePunctuation,
    pub(super) remove_articles: bool,
    pub(super) split_unspaced: bool,
    pub(super) keep_something: bool,
}

#[derive(Default)]
pub(super) struct Buffers {
    normalized: String,
    text: String,
    spare: String,
}

impl Rules {
    pub(super) fn tokenizer(self) -> Tokenizer {
        if self.split_unspaced { Tokenizer::Mixed } else { Tokenizer::Whitespace }
    }

    /// The normalised `answer`. Unless it `may_vanish`, one of nothing but punctuation keeps that.
    pub(super) fn apply<'a>(
        self,
        answer: &'a str,
        may_vanish: bool,
        buffers: &'a mut Buffers,
    ) -> &'a str {
        let Buffers { normalized, text, spare } = buffers;
        let normalizer = Normalizer { nfc: self.nfc, lowercase: self.lowercase };
        let answer = normalizer.apply(answer, normalized);
        answer.clone_into(text);
        let mut rewrite = |step: &dyn Fn(&str, &mut String)| {
            spare.clear();
            step(text, spare);
            std::mem::swap(text, spare);
        };
        if self.remove_articles && self.keep_something {
            rewrite(&articles::remove_before_words);
        }
        match self.punctuation {
            RemovePunctuation::None => {}
            RemovePunctuation::Auto => {
                if !answer.is_ascii() {
                    rewrite(&marks::to_plain_forms);
                }
                rewrite(&marks::remove);
            }
            RemovePunctuation::Ascii | RemovePunctuation::All => {
                rewrite(&|text, into| into.extend(text.split(|c| self.deletes(c))));
            }
        }
        // SQuAD's punctuation leaves no gap, and joins its neighbours before articles are looked for.
        if self.remove_articles && !self.keep_something {
            rewrite(&articles::remove_all);
        }
        if may_vanish || !text.chars().all(is_space) { text } else { answer }
    }

    #[inline]
    fn deletes(self, c: char) -> bool {
        if c.is_ascii() || self.punctuation == RemovePunctuation::Ascii {
            return c.is_ascii_punctuation();
        }
        let class = CharClass::of(c);
        let is_full_width = ('！'..='～').contains(&c) && !class.intersects(CharClass::WORD);
        is_full_width
            || class.contains(CharClass::PUNCTUATION) && !class.contains(CharClass::DIVIDER)
    }
}
