//! Answers in words.

use textgauge_text::articles::is_article;
use textgauge_text::{Normalizer, punctuation};

use super::Reading;
use crate::answer::{Answer, Meaning};
use crate::formula::LONGEST;
use crate::phrases::{BEFORE_POLAR, OR, POLAR, REASONS, REMARKS};
use crate::scan::{
    find_phrases, first_sentence, has_phrase, head, is_han, last_sentence, offset_in,
    strip_last_phrase, strip_phrase, tail, up_to,
};

/// Commands that only choose a font.
const FONTS: [&str; 6] = ["\\textbf", "\\textit", "\\text", "\\mathrm", "\\mathbf", "\\mbox"];

pub(crate) fn is_polar(words: &str) -> bool {
    POLAR.contains(&words)
}

pub(super) fn enclosed(text: &str) -> Option<Answer> {
    let text = text.trim_matches(|c: char| c.is_whitespace() || c == '*');
    let words = normalized(text);
    (!words.is_empty()).then(|| Answer { text: text.into(), meaning: Meaning::Words(words) })
}

/// The rest of the sentence, up to any reason.
pub(super) fn leading(text: &str) -> Option<Reading<'_>> {
    let text = text.trim_start();
    if strip_phrase(text, REMARKS).is_some() {
        return None;
    }
    let sentence = first_sentence(head(text, LONGEST));
    let in_bold = sentence.strip_prefix("**").and_then(|rest| rest.split_once("**"));
    let end = match in_bold.filter(|(_, rest)| !has_phrase(rest, OR) && !rest.contains("**")) {
        Some((_, rest)) => up_to(sentence, rest).len(),
        None => find_phrases(sentence, REASONS).next().map_or(sentence.len(), |(at, _)| at),
    };
    let (answer, rest) = text.split_at(end);
    Some(Reading { answer: enclosed(answer)?, rest })
}

/// A yes or a no that is set off from what follows, and not taken back by an "or".
pub(super) fn leading_polar(text: &str) -> Option<Reading<'_>> {
    let text = text.trim_start_matches([' ', '\n', '\r', '*', '"', '“']);
    let rest = strip_phrase(text, POLAR)?;
    let next = rest.trim_start_matches([' ', '*', '"', '”']);
    let is_set_off = next.is_empty()
        || next.starts_with(['.', ',', ';', ':', '!', '\n', '\r', '。', '-', '—', '(']);
    let then = next.trim_start_matches([',', ' ', '(']);
    let takes_back =
        strip_phrase(then, OR).is_some() || strip_phrase(then, POLAR).is_some_and(is_blank);
    (is_set_off && !takes_back).then_some(Reading { answer: enclosed(up_to(text, rest))?, rest })
}

/// A yes or a no that opens the response, or else ends the last sentence as its verdict.
pub(super) fn unmarked_polar(text: &str) -> Option<&str> {
    let body = text.trim_end_matches(is_mark);
    let sentence = last_sentence(tail(body, LONGEST));
    let concluding = strip_last_phrase(sentence, POLAR).filter(|before| {
        let before = before.trim_end_matches([' ', '*', '"', ',', ':']);
        before.is_empty() || strip_last_phrase(before, BEFORE_POLAR).is_some()
    });
    let opening = leading_polar(text).map(|_| text);
    opening.or(concluding.map(|before| &text[offset_in(text, before) + before.len()..]))
}

fn is_mark(c: char) -> bool {
    !c.is_alphanumeric()
}

fn is_blank(text: &str) -> bool {
    text.chars().all(is_mark)
}

/// `text` in lower case, without fonts, punctuation and articles. A text of nothing but punctuation,
/// such as a row of closing brackets, loses only its spaces.
fn normalized(text: &str) -> String {
    let unwrapped = FONTS.iter().fold(text.to_owned(), |text, font| text.replace(font, ""));
    if is_blank(&unwrapped) {
        return unwrapped.trim_end_matches(['.', '。']).split_whitespace().collect();
    }
    let mut plain = String::new();
    let normalizer = Normalizer { nfc: true, lowercase: true };
    punctuation::remove(normalizer.apply(&unwrapped, &mut String::new()), &mut plain);

    let mut joined = String::new();
    let mut words = plain.split_whitespace().peekable();
    while let Some(word) = words.next() {
        if is_article(word) && words.peek().is_some() {
            continue;
        }
        // Spaces beside Chinese characters are a matter of taste.
        if !(joined.is_empty() || joined.ends_with(is_han) || word.starts_with(is_han)) {
            joined.push(' ');
        }
        joined.push_str(word);
    }
    joined
}
