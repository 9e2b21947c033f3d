//! From a transcript to the words or characters that are compared.

use textgauge_text::{CharClass, Normalizer, Tokenizer, Tokens, any_byte, is_space, punctuation};

use super::{Spaces, WerTokenizer, wenet};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Unit {
    Words(WerTokenizer),
    Characters { spaces: Spaces, graphemes: bool },
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Reading {
    pub(super) unit: Unit,
    pub(super) normalizer: Normalizer,
    pub(super) lowercase_ascii: bool,
    pub(super) remove_punctuation: bool,
    pub(super) join_at_punctuation: bool,
}

/// One buffer for each step that may rewrite a text.
#[derive(Debug, Default)]
pub(super) struct Buffers([String; 3]);

impl Reading {
    /// `text` with the options for case, punctuation and whitespace applied.
    #[inline]
    pub(super) fn clean<'a>(&self, text: &'a str, buffers: &'a mut Buffers) -> &'a str {
        let [normalized, edited, spaced] = &mut buffers.0;
        let mut text = self.normalizer.apply(text, normalized);
        if self.remove_punctuation || self.lowercase_ascii {
            edited.clear();
            if !self.remove_punctuation {
                edited.push_str(text);
            } else if self.join_at_punctuation {
                edited.extend(text.split(|c| CharClass::of(c).contains(CharClass::PUNCTUATION)));
            } else {
                punctuation::remove(text, edited);
            }
            if self.lowercase_ascii {
                edited.make_ascii_lowercase();
            }
            text = edited;
        }
        match self.unit {
            Unit::Words(WerTokenizer::Wenet) => {
                wenet::spell_out(text, spaced);
                spaced
            }
            Unit::Words(_) => text,
            Unit::Characters { spaces, .. } => respace(text.trim_matches(is_space), spaces, spaced),
        }
    }

    /// Puts a clean text in `tokens`, and finds its words. Characters need no finding.
    #[inline]
    pub(super) fn split(&self, text: &str, tokens: &mut Tokens) {
        match self.unit {
            Unit::Characters { .. } => tokens.reset(text),
            Unit::Words(WerTokenizer::Mixed) => Tokenizer::Mixed.split(text, tokens),
            Unit::Words(WerTokenizer::AsciiWhitespace) if has_odd_space(text) => {
                split_at(text, ascii_gap, tokens);
            }
            Unit::Words(WerTokenizer::Space) if has_odd_space(text) => {
                split_at(text.trim_matches(is_space), jiwer_gap, tokens);
            }
            Unit::Words(WerTokenizer::Wenet) if has_odd_space(text) => {
                split_at(text, |rest| usize::from(rest.starts_with(' ')), tokens);
            }
            Unit::Words(_) => Tokenizer::Whitespace.split(text, tokens),
        }
    }
}

impl Unit {
    /// Whether a clause of Chinese is one token.
    pub(super) fn cuts_only_at_spaces(self) -> bool {
        matches!(self, Self::Words(how) if !matches!(how, WerTokenizer::Mixed | WerTokenizer::Wenet))
    }
}

/// Whether `text` has whitespace other than U+0020.
#[inline]
fn has_odd_space(text: &str) -> bool {
    // No other byte starts such a character.
    any_byte(text, |byte| (byte < b' ') | (byte == 0xC2) | (0xE1..=0xE3).contains(&byte))
        && text.contains(|c| c != ' ' && is_space(c))
}

fn ascii_gap(rest: &str) -> usize {
    rest.bytes().take_while(|byte| matches!(byte, b'\t'..=b'\r' | b' ')).count()
}

/// jiwer turns runs of whitespace into a space, and then cuts at spaces only.
fn jiwer_gap(rest: &str) -> usize {
    let run = &rest[..rest.len() - rest.trim_start_matches(is_space).len()];
    if run == " " || run.chars().nth(1).is_some() { run.len() } else { 0 }
}

/// Cuts `text` at gaps. `gap` gives the length of the one that a text starts with, or 0.
fn split_at(text: &str, gap: fn(&str) -> usize, tokens: &mut Tokens) {
    tokens.reset(text);
    let (mut start, mut at) = (0, 0);
    while at < text.len() {
        match gap(&text[at..]) {
            0 => at = text.ceil_char_boundary(at + 1),
            len => {
                if start < at {
                    tokens.push(start..at);
                }
                at += len;
                start = at;
            }
        }
    }
    if start < at {
        tokens.push(start..at);
    }
}

/// A trimmed `text` with only the whitespace that counts.
fn respace<'a>(text: &'a str, spaces: Spaces, buffer: &'a mut String) -> &'a str {
    let is_tidy = match spaces {
        Spaces::Keep => true,
        Spaces::BetweenWords if text.is_ascii() => !has_odd_space(text) && !text.contains("  "),
        _ => !text.contains(' ') && !has_odd_space(text),
    };
    if is_tidy {
        return text;
    }
    let needs_no_space = |c: char| {
        let class = CharClass::of(c);
        class.intersects(CharClass::UNSPACED)
            || (class.contains(CharClass::PUNCTUATION) && c >= '\u{3000}')
    };
    buffer.clear();
    for word in text.split(is_space).filter(|word| !word.is_empty()) {
        let separates = spaces == Spaces::BetweenWords && !buffer.is_empty();
        if separates && !buffer.ends_with(needs_no_space) && !word.starts_with(needs_no_space) {
            buffer.push(' ');
        }
        buffer.push_str(word);
    }
    buffer
}
