//! Answers in words.

use textgauge_text::articles::is_article;
use textgauge_text::{Normalizer, punctuation};

use super::Reading;
use crate::answer::{Answer, Meaning};
use crate::formula::LONGEST;
use crate::phrases::{
    BEFORE_POLAR, NEGATIONS, OR, POLAR, POLAR_SYNONYMS, REASONS, REMARKS, SUMMING_UP,
};
use crate::scan::{
    find_phrases, first_sentence, has_phrase, head, is_han, last_line, last_sentence, offset_in,
    strip_last_phrase, strip_phrase, tail, up_to,
};

/// Commands that only choose a font.
const FONTS: [&str; 6] = ["\\textbf", "\\textit", "\\text", "\\mathrm", "\\mathbf", "\\mbox"];

pub(crate) fn is_polar(words: &str) -> bool {
    POLAR.contains(&words)
}

pub(super) fn enclosed(text: &str) -> Option<Answer> {
    let text = text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '*' | '`'));
    let mut words = normalized(text);
    if let Some(synonyms) = POLAR_SYNONYMS.iter().find(|it| it.contains(&words.as_str())) {
        words = synonyms[0].into();
    }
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
    let next = rest.trim_start_matches([' ', '*', '"', '”', '`', '的']);
    let is_set_off = next.is_empty()
        || next.starts_with(['.', ',', ';', ':', '!', '\n', '\r', '。', '-', '—', '(']);
    let then = next.trim_start_matches([',', ' ', '(']);
    let takes_back =
        strip_phrase(then, OR).is_some() || strip_phrase(then, POLAR).is_some_and(is_blank);
    (is_set_off && !takes_back).then_some(Reading { answer: enclosed(up_to(text, rest))?, rest })
}

/// A yes or a no that sums up the response, opens it, ends its last sentence or opens its last line.
pub(super) fn unmarked_polar(text: &str) -> Option<&str> {
    let body = text.trim_end_matches(is_mark).trim_end_matches('的');
    let sentence = last_sentence(tail(body, LONGEST));
    let from = |part: &str| &text[offset_in(text, part)..];
    let if_polar = |part: &str| Some(from(part)).filter(|it| leading_polar(it).is_some());
    let summary =
        strip_phrase(sentence.trim_start(), SUMMING_UP).map(|it| it.trim_start_matches([',', ':']));
    let concluding = strip_last_phrase(sentence, POLAR).filter(|before| {
        let before = before.trim_end_matches([' ', '*', '"', '`', ',', ':']);
        let follows = |phrases| strip_last_phrase(before, phrases).is_some();
        before.is_empty() || (follows(BEFORE_POLAR) || follows(SUMMING_UP)) && !follows(NEGATIONS)
    });
    summary
        .and_then(if_polar)
        .or_else(|| if_polar(text))
        .or_else(|| concluding.map(|before| from(&sentence[before.len()..])))
        .or_else(|| if_polar(last_line(body)))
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
