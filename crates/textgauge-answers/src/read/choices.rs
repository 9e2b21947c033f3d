//! The letters of options.

use super::Reading;
use crate::answer::Answer;
use crate::scan::{
    ends_clause, find_phrases, first_line, is_han, is_letter, last_line, last_sentence, offset_in,
    split_while, strip_last_phrase, strip_phrase, tail,
};

/// What may stand before a letter.
const OPENERS: &[&str] = &[
    " ", "\n", "\r", "*", "$", "\"", "'", "`", "_", "“", "{", "\\(", "\\[", "\\boxed", "\\textbf",
    "\\text", "\\mathbf", "\\mathrm", "options", "option", "choices", "choice", "letter", "选项",
    "選項",
];

/// Words that show that the A or the I before them is an option, and no article or pronoun.
const AFTER_OPTIONS: &[&str] =
    &["and", "or", "is", "because", "since", "as", "which", "given", "based", "for", "with"];

/// Words after which a letter that ends the response is a choice.
const CHOOSING: &[&str] = &[
    "is",
    "be",
    "it's",
    "think",
    "choose",
    "pick",
    "select",
    "say",
    "guess",
    "go with",
    "option",
    "choice",
    "so",
    "therefore",
    "thus",
    "是",
    "为",
    "為",
    "选",
    "選",
    "选项",
    "所以",
];

/// The most bytes of a last sentence that is searched for a letter.
const LONGEST_SENTENCE: usize = 400;

/// One letter, or several that are written together, as in ABD.
pub(super) fn leading(mut text: &str) -> Option<Reading<'_>> {
    let mut is_bracketed = false;
    loop {
        if let Some(rest) = text.strip_prefix(['(', '[', '【', '「']) {
            is_bracketed = true;
            text = rest;
        } else if let Some(rest) = strip_phrase(text, OPENERS) {
            text = rest;
        } else {
            break;
        }
    }
    let (word, after) = split_while(text, is_letter);
    let mut letters = letters_of(word)?;
    let mut rest = after.trim_start_matches([')', ']', '】', '」', '}', '*', '$', '"', '`', '”']);
    rest = strip_phrase(rest, &["\\)", "\\]", "'", "选项", "项", "項"])
        .filter(|it| !it.starts_with(is_letter))
        .unwrap_or(rest);
    let is_closed = rest.len() < after.len();

    let is_capital = word.starts_with(char::is_uppercase);
    let stands_alone = if is_closed {
        is_capital || is_bracketed || ends_clause(rest)
    } else if is_capital && word.len() == 1 {
        is_capital_an_option(word, rest)
    } else {
        let is_abbreviation = rest.strip_prefix('.').is_some_and(|it| it.starts_with(is_letter));
        (ends_clause(rest) || rest.starts_with(is_han)) && !is_abbreviation
    };
    if !is_closed && is_capital {
        // Letters with only spaces between them, as in "A C D".
        let (spaced, after) = split_while(rest, |c| c == ' ' || c.is_ascii_uppercase());
        let each: Option<Vec<_>> = spaced.split_whitespace().map(letters_of).collect();
        if let Some(each) = each.filter(|_| ends_clause(after)) {
            letters = each.into_iter().fold(letters, |all, more| all | more);
            rest = after;
        }
    }
    stands_alone.then(|| Reading { answer: Answer::of_choices(letters), rest })
}

/// A bit for each letter of `word`, if it is one letter, or different capitals from A to J.
fn letters_of(word: &str) -> Option<u32> {
    let bit = |letter: u8| 1 << (letter.to_ascii_uppercase() - b'A');
    let letters = word.bytes().fold(0_u32, |letters, letter| letters | bit(letter));
    let is_run = word.bytes().all(|letter| matches!(letter, b'A'..=b'J'));
    let are_different = letters.count_ones() as usize == word.len();
    (word.len() == 1 || letters != 0 && is_run && are_different).then_some(letters)
}

/// Whether a capital before `rest` is an option, and not part of "B12", "T-cell" or "I think".
fn is_capital_an_option(capital: &str, rest: &str) -> bool {
    match rest.as_bytes() {
        [b'0'..=b'9' | b'_' | b'^' | b'\'' | b'=' | b'+', ..] | [b' ', b'=' | b'+', ..] => false,
        [b'-' | b'.', next, ..] if next.is_ascii_lowercase() => false,
        [b' ', b'a'..=b'z', ..] if matches!(capital, "A" | "I") => {
            strip_phrase(&rest[1..], AFTER_OPTIONS).is_some()
        }
        _ => true,
    }
}

/// Where a response that marks no answer names an option: as its first or last line, or in its
/// last sentence. A letter anywhere else is part of the reasoning, and taking it would be a guess.
pub(super) fn unmarked(text: &str) -> Vec<&str> {
    let text = text.trim();
    let concluding = concluding(text);
    if !concluding.is_empty() {
        return concluding;
    }
    let last = last_line(text);
    let before_last = text[..offset_in(text, last)].trim_end();
    let after_first = text[first_line(text).len()..].trim_start();
    // Labels on neighbouring lines are a list of the options, and no choice among them.
    if is_labelled(text) && !is_labelled(after_first) {
        vec![text]
    } else if is_labelled(last)
        && (leading(last).is_some_and(|it| it.rest.len() <= 1)
            || !before_last.lines().any(is_labelled))
        && !is_labelled(last_line(before_last))
    {
        vec![last]
    } else {
        Vec::new()
    }
}

/// Whether `line` starts as "B", "B. Paris" or "(B) Paris" do.
fn is_labelled(line: &str) -> bool {
    leading(line).is_some_and(|Reading { rest, .. }| {
        let label = &line[..offset_in(line, rest)];
        let is_set_off = !label.ends_with(is_letter) || rest.starts_with([':', '/']);
        is_set_off
            || ends_clause(rest)
            || strip_phrase(rest.trim_start(), &["because", "-"]).is_some()
    })
}

/// The options that the last sentence chooses, as in "I think B" or "the closest is (A), 5 m".
fn concluding(text: &str) -> Vec<&str> {
    let body = text.trim_end_matches(['.', '。', '!', '*']);
    let sentence = last_sentence(tail(body, LONGEST_SENTENCE));
    // Most last sentences have no capital that could be an option, which is quickly seen.
    let is_lone_capital = |word: &str| {
        word.len() <= 4 && word.starts_with(char::is_uppercase) && letters_of(word).is_some()
    };
    if !sentence.split(|c| !is_letter(c)).any(is_lone_capital) {
        return Vec::new();
    }
    let chosen = find_phrases(sentence, CHOOSING).filter_map(|(at, rest)| {
        let place = rest.trim_start_matches([' ', ',', ':']);
        let reading = leading(place)?;
        let is_bracketed = sentence[at..offset_in(sentence, reading.rest)].ends_with(')');
        let is_denied = strip_last_phrase(sentence[..at].trim_end(), &["not", "不"]).is_some();
        let is_capital = place.starts_with(|c: char| !c.is_ascii_lowercase())
            || reading.rest.is_empty() && place.len() > 1;
        (!is_denied && is_capital && (is_bracketed || ends_clause(reading.rest))).then_some(place)
    });
    Vec::from_iter(chosen.last().map(|place| &text[offset_in(text, place)..]))
}
