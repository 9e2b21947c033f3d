//! TER's treatment of text, which can be Tercom's as sacreBLEU has it.

use std::borrow::Cow;

use textgauge_text::{Normalizer, Tokenizer, Tokens, is_space, punctuation};

use super::{TerConfig, TerTokenizer};

/// Applied one after another, so `&amp;lt;` ends as `<`.
const REPLACEMENTS: [(&str, &str); 6] =
    [("\n-", ""), ("\n", " "), ("&quot;", "\""), ("&amp;", "&"), ("&lt;", "<"), ("&gt;", ">")];

#[derive(Default)]
pub(super) struct Buffers {
    lowered: String,
    rewritten: String,
    spaced: String,
    tokens: Tokens,
}

impl Buffers {
    /// The words of `text`, which is rewritten `twice` if asked.
    pub(super) fn split(&mut self, config: &TerConfig, text: &str, twice: bool) -> &Tokens {
        let normalizer = Normalizer { nfc: config.nfc, lowercase: !config.case_sensitive };
        let mut text = normalizer.apply(text.trim_end_matches(is_space), &mut self.lowered);
        if config.normalized || config.no_punct {
            text.clone_into(&mut self.rewritten);
            for _ in 0..=usize::from(twice && config.normalized) {
                if config.normalized {
                    detach_punctuation(&mut self.rewritten, &mut self.spaced, &mut self.tokens);
                }
                isolate_and_delete(config, &self.rewritten, &mut self.spaced);
                std::mem::swap(&mut self.rewritten, &mut self.spaced);
            }
            text = &self.rewritten;
            if config.no_punct && !config.join_at_punctuation {
                self.spaced.clear();
                punctuation::remove(text, &mut self.spaced);
                text = &self.spaced;
            }
        }
        match config.tokenize {
            TerTokenizer::Mixed => Tokenizer::Mixed.split(text, &mut self.tokens),
            TerTokenizer::Whitespace => Tokenizer::Whitespace.split(text, &mut self.tokens),
        }
        &self.tokens
    }
}

/// Rewrites `text` as its mteval tokens, with `'s` apart too.
fn detach_punctuation(text: &mut String, spaced: &mut String, tokens: &mut Tokens) {
    let mut decoded = Cow::Borrowed(text.as_str());
    if decoded.contains(['\n', '&']) {
        for (from, to) in REPLACEMENTS {
            decoded = decoded.replace(from, to).into();
        }
    }
    let ends_word =
        |c: char| c == ' ' || (c.is_ascii_punctuation() && !matches!(c, '\'' | '-' | '.' | ','));
    spaced.clear();
    for (at, c) in decoded.char_indices() {
        if c == '\''
            && decoded[at..]
                .strip_prefix("'s")
                .is_some_and(|rest| rest.chars().next().is_none_or(ends_word))
        {
            spaced.push(' ');
        }
        spaced.push(c);
        // The space keeps mteval from decoding entities again, and from dropping `<skipped>`.
        if matches!(c, '&' | '<') {
            spaced.push(' ');
        }
    }
    Tokenizer::Mteval13a.split(spaced, tokens);
    text.clear();
    text.extend(tokens.iter().flat_map(|token| [token, " "]));
}

fn isolate_and_delete(config: &TerConfig, text: &str, into: &mut String) {
    into.clear();
    for c in text.chars() {
        let is_asian_mark = config.asian_support && is_asian_punctuation(c);
        let is_mark =
            is_asian_mark || matches!(c, '.' | ',' | '?' | ':' | ';' | '!' | '"' | '(' | ')');
        let kept = (!(config.no_punct && config.join_at_punctuation && is_mark)).then_some(c);
        if config.normalized && (is_asian_mark || (config.asian_support && is_ideographic(c))) {
            into.extend([Some(' '), kept, Some(' ')].into_iter().flatten());
        } else {
            into.extend(kept);
        }
    }
}

fn is_ideographic(c: char) -> bool {
    matches!(
        c as u32,
        0x2E80..=0x2EFF | 0x31C0..=0x31EF | 0x3200..=0x4DBF | 0x4E00..=0x9FFF | 0xF900..=0xFAFF | 0xFE30..=0xFE4F
    )
}

fn is_asian_punctuation(c: char) -> bool {
    matches!(c as u32, 0x3001 | 0x3002 | 0x3008..=0x3011 | 0x3014..=0x301F | 0x30FB | 0xFF61..=0xFF65)
        || matches!(c, '．' | '，' | '？' | '：' | '；' | '！' | '＂' | '（' | '）')
}
