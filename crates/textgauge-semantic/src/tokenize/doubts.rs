//! References that the tokenizer cannot do justice to.

use serde::{Deserialize, Serialize};
use textgauge_core::message::set_to;
use textgauge_core::{Warning, impl_stats, warning};
use textgauge_text::{CharClass, Normalizer, ScriptCounts};

use super::{SemanticTokenizer, Splitter};

/// How many segments give each reason for a warning.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Doubts {
    /// Whole phrases are taken for words.
    misread: u64,
    /// Words are broken at vowel signs or accents, which are lost.
    broken: u64,
    /// The references are not blank, yet hold no token.
    wordless: u64,
}
impl_stats!(Doubts { misread, broken, wordless });

impl Doubts {
    /// Those of one segment, in whose `references` the `splitter` has found tokens or not.
    pub(crate) fn of(splitter: Splitter, references: &[&str], has_tokens: bool) -> Self {
        use SemanticTokenizer::{
            Auto, Char, Jieba, LongWords, Mteval13a, Ptb, Treebank, Unicode, Whitespace,
        };
        let misread = match splitter.tokenize {
            Auto | Unicode | Char | Jieba => false,
            Whitespace | Mteval13a | Treebank => ScriptCounts::has_phrases(references),
            Ptb | LongWords => ScriptCounts::has_phrases_between_marks(references),
        };
        let broken = !misread
            && splitter.tokenize == LongWords
            && references.iter().any(|text| has_marked_letter(text, splitter.nfc));
        let wordless =
            !has_tokens && !broken && references.iter().any(|text| !text.trim_start().is_empty());
        Self { misread: misread.into(), broken: broken.into(), wordless: wordless.into() }
    }

    pub(crate) fn warnings(self, metric: &str) -> impl Iterator<Item = Warning> {
        let Self { misread, broken, wordless } = self;
        let warnings = [
            (misread > 0).then(|| {
                warning!(Tokenization, "{metric} means little for {misread} of the segments: its tokenizer takes whole \
                     phrases for words, as they are in Chinese or another unspaced script; set {}", set_to("tokenize", "auto")
                )
            }),
            (broken > 0).then(|| {
                warning!(Tokenization, "{metric} means little for {broken} of the segments: its tokenizer drops vowel \
                     signs and combining accents, as in Hindi, and breaks words there; set {}", set_to("tokenize", "auto")
                )
            }),
            (wordless > 0).then(|| {
                warning!(Degenerate, "{metric} is 0 for {wordless} of the segments, whose references hold only what \
                     its tokenizer drops, such as punctuation or symbols; to count those, set {}", set_to("tokenize", "auto")
                )
            }),
        ];
        warnings.into_iter().flatten()
    }
}

/// Whether a mark follows a letter. One after a symbol only styles an emoji.
fn has_marked_letter(text: &str, nfc: bool) -> bool {
    let (mut buffer, mut after_letter) = (String::new(), false);
    !text.is_ascii()
        && Normalizer { nfc, lowercase: false }
            .apply(text, &mut buffer)
            .chars()
            .map(CharClass::of)
            .any(|class| {
                std::mem::replace(&mut after_letter, class.contains(CharClass::LETTER))
                    && class.contains(CharClass::MARK)
            })
}
