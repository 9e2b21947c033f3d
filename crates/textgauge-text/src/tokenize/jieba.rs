//! Chinese words, as Python's jieba 0.42.1 cuts them.
//!
//! jieba-rs has the same dictionary and model, but departs from it in two rules that are undone
//! here: which characters are Chinese, and what holds Latin letters and digits together.

use std::ops::Range;
use std::sync::LazyLock;

use jieba_rs::Jieba;

use crate::{Tokens, is_space};

/// Loaded on first use, so that other work never pays for the dictionary.
static JIEBA: LazyLock<Jieba> = LazyLock::new(Jieba::new);

pub(super) fn split(text: &str, tokens: &mut Tokens) {
    tokens.reset(text);
    let mut start = 0;
    for (at, ideograph) in text.match_indices(is_rare_ideograph) {
        cut(text, start..at, tokens);
        start = at + ideograph.len();
        tokens.push(at..start);
    }
    cut(text, start..text.len(), tokens);
}

/// Python's jieba takes only U+4E00 to U+9FD5 for Chinese, and sets these apart like punctuation.
fn is_rare_ideograph(c: char) -> bool {
    matches!(c as u32, 0x3400..=0x4DBF | 0x9FD6..=0x9FFF | 0xF900..=0xFAFF | 0x20000..=0x2FA1F)
}

fn cut(text: &str, within: Range<usize>, tokens: &mut Tokens) {
    for token in JIEBA.cut(&text[within.clone()], true) {
        let (word, start) = (token.word, within.start + token.byte_start);
        if word.as_bytes()[0].is_ascii_alphanumeric() && word.contains(['.', '_', '-']) {
            cut_compound(word.as_bytes(), start, tokens);
        } else if !word.starts_with(is_space) {
            tokens.push(start..start + word.len());
        }
    }
}

/// jieba-rs keeps `well-known` and `1.2.3` whole. In Python a word is letters and digits, then
/// perhaps a point with digits, then perhaps a percent sign.
fn cut_compound(compound: &[u8], offset: usize, tokens: &mut Tokens) {
    let skip = |from: usize, wanted: fn(&u8) -> bool| {
        from + compound[from..].iter().take_while(|byte| wanted(byte)).count()
    };
    let mut start = 0;
    while start < compound.len() {
        let mut end = skip(start, u8::is_ascii_alphanumeric);
        if end == start {
            end = skip(start, |byte| !byte.is_ascii_alphanumeric());
        } else {
            if let [b'.', b'0'..=b'9', ..] = compound[end..] {
                end = skip(end + 1, u8::is_ascii_digit);
            }
            end += usize::from(compound.get(end) == Some(&b'%'));
        }
        tokens.push(offset + start..offset + end);
        start = end;
    }
}

#[cfg(test)]
mod tests {
    use crate::Tokenizer;

    /// Each cut is what jieba 0.42.1 gives.
    #[test]
    fn words_equal_pythons() {
        for (text, words) in [
            ("渡轮已经离港。", "渡轮 已经 离港 。"),
            ("COVID-19疫苗v1.2.3涨了3.5%", "COVID - 19 疫苗 v1.2 . 3 涨 了 3.5%"),
            ("a_b.5c% www.example.com", "a _ b.5 c% www . example . com"),
            ("他叫𠮷𠮷野㐀㐁", "他 叫 𠮷 𠮷 野 㐀 㐁"),
        ] {
            assert_eq!(Tokenizer::Jieba.to_strings(text).join(" "), words);
        }
    }
}
