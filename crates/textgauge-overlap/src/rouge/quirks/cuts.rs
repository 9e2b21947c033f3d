//! Ways to cut text that make empty tokens: pycocoevalcap's, and the sentence cutters of the
//! packages rouge and rouge-chinese.

use textgauge_text::{Tokenizer, Tokens, is_space};

use crate::spacing::spans_with_other_whitespace;

const STOPS: [char; 4] = ['。', '！', '？', '?'];
const QUOTES: [char; 2] = ['”', '’'];

/// As Python's `text.split(" ")`.
pub(in crate::rouge) fn split_at_single_spaces(text: &str, tokens: &mut Tokens) {
    tokens.reset(text);
    let mut start = 0;
    for word in text.split(' ') {
        tokens.push(start..start + word.len());
        start += word.len() + 1;
    }
}

/// Cuts text as rouge-chinese or rouge does, with buffers that it reuses.
#[derive(Default)]
pub(in crate::rouge) struct Cutter {
    spaced: String,
    lines: String,
    words: Tokens,
}

impl Cutter {
    /// Replaces `tokens` with those that rouge-chinese sees when it is given the words of `text`
    /// joined by spaces, or with the whitespace tokenizer, `text` as it stands.
    pub(in crate::rouge) fn split(
        &mut self,
        tokenizer: Tokenizer,
        text: &str,
        tokens: &mut Tokens,
    ) {
        let Self { spaced, lines, words } = self;
        let text = if tokenizer == Tokenizer::Whitespace {
            text
        } else {
            tokenizer.split(text, words);
            join(words, spaced)
        };
        break_lines(text.trim_end_matches(is_space), lines);
        Tokenizer::Whitespace.split(lines, words);
        tokens.reset(lines);
        let mut end = 0;
        for word in words.spans() {
            // A line of nothing but whitespace makes an empty token.
            if word.start > end + 1 {
                let gap = lines[end..word.start].split_inclusive('\n').skip(usize::from(end > 0));
                let blank_lines = gap.filter(|line| line.len() > 1 && line.ends_with('\n'));
                blank_lines.for_each(|_| tokens.push(word.start..word.start));
            }
            end = word.end;
            tokens.push(word);
        }
    }

    /// The same for the package rouge, given the words as ms-swift joins them. Each of its
    /// sentences is a line of the tokens' text.
    pub(in crate::rouge) fn split_at_periods(
        &mut self,
        tokenizer: Tokenizer,
        text: &str,
        tokens: &mut Tokens,
    ) {
        /// It stands for the empty token of a blank sentence, since no other token holds one.
        const BLANK: &str = ".";
        let Self { spaced, lines, words } = self;
        let text = if tokenizer == Tokenizer::Whitespace {
            text
        } else {
            tokenizer.split(text, words);
            spaced.clear();
            for span in spans_with_other_whitespace(words) {
                spaced.extend([&words.text()[span], " "]);
            }
            spaced.strip_suffix(' ').unwrap_or_default()
        };
        lines.clear();
        for sentence in text.split('.').filter(|sentence| !sentence.is_empty()) {
            let sentence = if sentence.chars().all(is_space) { BLANK } else { sentence };
            lines.extend(sentence.split('\n').flat_map(|line| [line, " "]));
            lines.push('\n');
        }
        Tokenizer::Whitespace.split(lines, tokens);
    }
}

/// The tokens, and each whitespace character between them, with a space after each.
fn join<'a>(tokens: &Tokens, spaced: &'a mut String) -> &'a str {
    spaced.clear();
    let (text, mut end) = (tokens.text(), 0);
    for span in tokens.spans() {
        for piece in text[end..span.start].matches(is_space).chain([&text[span.clone()]]) {
            spaced.push_str(piece);
            spaced.push(' ');
        }
        end = span.end;
    }
    spaced
}

/// Copies `text` with a line feed after each sentence. The package has four rules, and each one
/// also consumes the character after its mark, which then cannot start that rule's next match.
fn break_lines(text: &str, lines: &mut String) {
    lines.clear();
    let (mut copied, mut resumes_at) = (0, [0; 4]);
    for (at, _) in text.bytes().enumerate().filter(|(_, byte)| may_start_mark(*byte)) {
        let Some((rule, rest)) = rule_at(&text[at..]) else { continue };
        if let Some(next) = rest.chars().next()
            && at >= resumes_at[rule]
        {
            let end = text.len() - rest.len();
            resumes_at[rule] = end + next.len_utf8();
            lines.push_str(&text[copied..end]);
            lines.push('\n');
            copied = end;
        }
    }
    lines.push_str(&text[copied..]);
}

#[inline]
fn may_start_mark(byte: u8) -> bool {
    matches!(byte, b'?' | b'.' | 0xE2 | 0xE3 | 0xEF)
}

/// The rule whose mark starts `text`, and what follows that mark.
fn rule_at(text: &str) -> Option<(usize, &str)> {
    let (rule, rest) = match text.strip_prefix(STOPS) {
        Some(rest) => match rest.strip_prefix(QUOTES) {
            Some(rest) if rest.starts_with(STOPS) || rest.starts_with('，') => return None,
            Some(rest) => return Some((3, rest)),
            None => (0, rest),
        },
        None => text
            .strip_prefix("......")
            .map(|rest| (1, rest))
            .or(text.strip_prefix("……").map(|rest| (2, rest)))?,
    };
    (!rest.starts_with(QUOTES)).then_some((rule, rest))
}
