//! Small steps through a text: phrases, braces, lines and sentences.

use std::borrow::Cow;

use crate::phrases::{AND, BEFORE_CLAIM, DISBELIEF, OR};

/// `text` with full-width forms, dashes and unusual spaces as in ASCII, so that no rule needs to
/// know both.
pub(crate) fn fold(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let text: Cow<str> =
        if text.contains('\u{A0}') { text.replace('\u{A0}', " ").into() } else { text.into() };
    let mut folded = String::new();
    let mut copied = 0;
    // Every other character that is folded starts with one of these bytes.
    for at in memchr::memchr3_iter(0xE2, 0xE3, 0xEF, text.as_bytes()) {
        let Some(wide) = text[at..].chars().next() else { continue };
        let plain = match wide {
            '！'..='～' => char::from((wide as u32 - '！' as u32) as u8 + b'!'),
            '−' | '‐'..='–' | '﹣' => '-',
            '\u{2002}'..='\u{200A}' | '\u{202F}' | '\u{3000}' => ' ',
            '’' => '\'',
            '⁄' | '∕' => '/',
            _ => continue,
        };
        folded.push_str(&text[copied..at]);
        folded.push(plain);
        copied = at + wide.len_utf8();
    }
    if copied == 0 { text } else { (folded + &text[copied..]).into() }
}

/// What follows the first of `phrases` that `text` starts with, in any case and as whole words.
#[inline]
pub(crate) fn strip_phrase<'a>(text: &'a str, phrases: &[&str]) -> Option<&'a str> {
    let first = text.bytes().next()?.to_ascii_lowercase();
    phrases.iter().filter(|phrase| phrase.as_bytes()[0] == first).find_map(|phrase| {
        let (head, rest) = text.split_at_checked(phrase.len())?;
        let cuts_word = head.ends_with(is_letter) && rest.starts_with(is_letter);
        (head.eq_ignore_ascii_case(phrase) && !cuts_word).then_some(rest)
    })
}

/// What precedes the first of `phrases` that `text` ends with, in any case and as whole words.
#[inline]
pub(crate) fn strip_last_phrase<'a>(text: &'a str, phrases: &[&str]) -> Option<&'a str> {
    let last = text.bytes().next_back()?.to_ascii_lowercase();
    phrases.iter().filter(|phrase| phrase.as_bytes().ends_with(&[last])).find_map(|phrase| {
        let (rest, tail) = text.split_at_checked(text.len().checked_sub(phrase.len())?)?;
        let cuts_word = || rest.ends_with(is_letter) && tail.starts_with(is_letter);
        (tail.eq_ignore_ascii_case(phrase) && !cuts_word()).then_some(rest)
    })
}

/// Each of `phrases` in `text`, as its position and what follows it.
pub(crate) fn find_phrases<'a>(
    text: &'a str,
    phrases: &[&str],
) -> impl Iterator<Item = (usize, &'a str)> {
    let is_inside_word =
        |at: usize| text[..at].ends_with(is_letter) && text[at..].starts_with(is_letter);
    let starts = text.char_indices().map(|(at, _)| at).filter(move |&at| !is_inside_word(at));
    starts.filter_map(|at| Some((at, strip_phrase(&text[at..], phrases)?)))
}

pub(crate) fn has_phrase(text: &str, phrases: &[&str]) -> bool {
    find_phrases(text, phrases).next().is_some()
}

/// Whether the claim that follows `before` is not the writer's own, as after "I don't think the".
pub(crate) fn is_disbelieved(before: &str) -> bool {
    let mut before = tail(before, 48).trim_end_matches([' ', '*', '(']);
    while let Some(shorter) = strip_last_phrase(before, BEFORE_CLAIM) {
        before = shorter.trim_end();
    }
    strip_last_phrase(before, DISBELIEF).is_some()
}

/// Whether `c` is a letter of ASCII, of which variables, commands and English words are made.
pub(crate) fn is_letter(c: char) -> bool {
    c.is_ascii_alphabetic()
}

/// Whether `c` is a Chinese character.
pub(crate) fn is_han(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{9FFF}')
}

/// Splits `text` after the characters at its start that are `wanted`.
pub(crate) fn split_while(text: &str, wanted: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !wanted(c)).unwrap_or(text.len()))
}

/// Splits `text`, which follows an opening brace, around the brace that closes it.
pub(crate) fn split_at_closing_brace(text: &str) -> Option<(&str, &str)> {
    let mut depth = 0_usize;
    let mut bytes = text.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'{' => depth += 1,
            b'}' if depth == 0 => return Some((&text[..at], &text[at + 1..])),
            b'}' => depth -= 1,
            _ => {}
        }
    }
    None
}

/// At most the first `bytes` of `text`.
pub(crate) fn head(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

/// At most the last `bytes` of `text`.
pub(crate) fn tail(text: &str, bytes: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(bytes))..]
}

/// Where `part`, which is a slice of `text`, starts in it.
pub(crate) fn offset_in(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

/// `text` up to where its slice `rest` starts.
pub(crate) fn up_to<'a>(text: &'a str, rest: &str) -> &'a str {
    &text[..offset_in(text, rest)]
}

pub(crate) fn first_line(text: &str) -> &str {
    &text[..text.find('\n').unwrap_or(text.len())]
}

pub(crate) fn last_line(text: &str) -> &str {
    &text[text.rfind('\n').map_or(0, |at| at + 1)..]
}

/// Whether the character at `at` ends a sentence. The point of "St. Louis" or "U.S." does not.
fn ends_sentence(text: &str, at: usize, mark: char) -> bool {
    let is_last = || text[at + 1..].chars().next().is_none_or(|c| c.is_whitespace() || c == '*');
    match mark {
        '\n' | '。' => true,
        '!' | '?' => is_last() || text[at + 1..].starts_with(is_han),
        '.' => {
            let before = tail(&text[..at], 4);
            let word = &before[before.trim_end_matches(is_letter).len()..];
            let is_short = word.len() <= 2 && word.starts_with(char::is_uppercase) && word != "No";
            is_last() && !is_short
        }
        _ => false,
    }
}

/// The first sentence of `text`, without the mark that ends it.
pub(crate) fn first_sentence(text: &str) -> &str {
    let end = text.char_indices().find(|&(at, mark)| ends_sentence(text, at, mark));
    &text[..end.map_or(text.len(), |(at, _)| at)]
}

/// The sentence that is under way at the end of `text`.
pub(crate) fn last_sentence(text: &str) -> &str {
    let end = text.char_indices().rfind(|&(at, mark)| ends_sentence(text, at, mark));
    &text[end.map_or(0, |(at, mark)| at + mark.len_utf8())..]
}

/// Whether nothing more is said of what stands before `rest`: the clause ends, or a list goes on.
pub(crate) fn ends_clause(rest: &str) -> bool {
    let rest = rest.trim_start_matches([' ', '*', '$', '"', '`', ')']);
    let is_end = |c: char| "\r\n.,;!?。、}]<".contains(c);
    // The first point of "i.e." ends nothing.
    let is_abbreviation = matches!(rest.as_bytes(), [b'.', b'a'..=b'z', ..]);
    rest.chars().next().is_none_or(is_end) && !is_abbreviation
        || strip_phrase(rest, AND).is_some()
        || strip_phrase(rest, OR).is_some()
}
