//! The letters of options.

use super::Reading;
use crate::answer::Answer;
use crate::phrases::{AFTER_LETTER, AFTER_OPTION, BEFORE_LETTER, CHOOSING, NEGATIONS, OR, REASONS};
use crate::scan::{
    ends_clause, first_line, first_sentence, has_phrase, head, is_disbelieved, is_han, is_letter,
    last_line, last_sentence, offset_in, split_while, strip_last_phrase, strip_phrase, tail, up_to,
};

const OPENING_BRACKETS: [char; 5] = ['(', '[', '<', '【', '「'];

/// The most bytes of a last sentence that is searched for a letter.
const LONGEST_SENTENCE: usize = 200;

/// One letter, or several that are written together, as in ABD.
pub(super) fn leading(text: &str) -> Option<Reading<'_>> {
    let start = skip_opening(text);
    let (word, after) = split_while(start, is_letter);
    let letters = letters_of(word)?;
    let rest = skip_closing(after);
    let is_capital = word.starts_with(char::is_uppercase);
    let is_closed = rest.len() < after.len();

    let stands_alone = if is_closed {
        is_capital || up_to(text, start).contains(OPENING_BRACKETS) || ends_clause(rest)
    } else if is_capital && let Some((others, rest)) = spaced_letters(rest) {
        return Some(Reading { answer: Answer::of_choices(letters | others), rest });
    } else if is_capital && word.len() == 1 {
        is_capital_an_option(word, rest)
    } else {
        ends_clause(rest) || rest.starts_with(is_han)
    };
    stands_alone.then(|| Reading { answer: Answer::of_choices(letters), rest })
}

/// The letter that follows an option's text, as in "Paris (B)", at the end of the first sentence.
pub(super) fn after_its_text(text: &str) -> Option<Reading<'_>> {
    let sentence = first_sentence(head(text, LONGEST_SENTENCE));
    let (before, _) = sentence.trim_end_matches('*').strip_suffix(')')?.rsplit_once('(')?;
    // Without a space, the brackets are those of a function: P(B).
    let is_label = before.ends_with(|c| c == ' ' || is_han(c));
    let is_firm = !has_phrase(before, NEGATIONS) && !has_phrase(before, OR);
    leading(&text[before.len()..]).filter(|_| is_label && is_firm)
}

/// Two or more options in order, each with its text, on the lines right after the one that `text`
/// ends.
pub(crate) fn options_on_lines(text: &str) -> Option<Reading<'_>> {
    let mut rest = text.trim_start_matches([' ', '*', '\r']).strip_prefix('\n')?.trim_start();
    let mut letters = 0_u32;
    loop {
        let start = rest.strip_prefix('\n').unwrap_or(rest).trim_start_matches([' ', '-']);
        let line = first_line(start);
        let letter = letters_of(split_while(skip_opening(line), is_letter).0);
        let has_text = leading(line).is_some_and(|it| it.rest.contains(char::is_alphanumeric));
        match letter {
            Some(letter) if letter > letters && has_text && is_labelled(line) => letters |= letter,
            _ => break,
        }
        rest = &start[line.len()..];
    }
    (letters.count_ones() > 1).then(|| Reading { answer: Answer::of_choices(letters), rest })
}

fn skip_opening(mut text: &str) -> &str {
    let opens =
        |c: char| c.is_whitespace() || OPENING_BRACKETS.contains(&c) || "*$\"'`_“{".contains(c);
    loop {
        text = text.trim_start_matches(opens);
        match strip_phrase(text, BEFORE_LETTER) {
            Some(rest) => text = rest,
            None => return text,
        }
    }
}

fn skip_closing(text: &str) -> &str {
    let rest = text.trim_start_matches([')', ']', '>', '】', '」', '}', '*', '$', '"', '`', '”']);
    // The apostrophe of "I'm" is no quote.
    let after_quote = rest.strip_prefix('\'').filter(|it| !it.starts_with(is_letter));
    after_quote.or_else(|| strip_phrase(rest, AFTER_LETTER)).unwrap_or(rest)
}

/// The further letters of a clause such as "A C D", and the text after them.
fn spaced_letters(text: &str) -> Option<(u32, &str)> {
    let (spaced, rest) = split_while(text, |c| c == ' ' || c.is_ascii_uppercase());
    let letters =
        spaced.split_whitespace().try_fold(0, |all, word| Some(all | letters_of(word)?))?;
    (letters != 0 && ends_clause(rest)).then_some((letters, rest))
}

/// A bit for each letter of `word`, if it is one letter, or different capitals from A to J.
fn letters_of(word: &str) -> Option<u32> {
    let is_run = !word.is_empty() && word.bytes().all(|letter| matches!(letter, b'A'..=b'J'));
    if word.len() != 1 && !is_run {
        return None;
    }
    let bit = |letter: u8| 1 << (letter.to_ascii_uppercase() - b'A');
    let letters = word.bytes().fold(0_u32, |letters, letter| letters | bit(letter));
    (letters.count_ones() as usize == word.len()).then_some(letters)
}

/// Whether a capital before `rest` is an option, and not part of "B12", "T-cell" or "I think".
fn is_capital_an_option(capital: &str, rest: &str) -> bool {
    match rest.as_bytes() {
        [b'0'..=b'9' | b'_' | b'^' | b'\'' | b'=' | b'+', ..] | [b' ', b'=' | b'+', ..] => false,
        [b'-', b'a'..=b'z', ..] => false,
        [b' ', b'a'..=b'z', ..] if matches!(capital, "A" | "I") => {
            strip_phrase(&rest[1..], AFTER_OPTION).is_some()
        }
        _ => true,
    }
}

/// Where a response that marks no answer names an option: in its last sentence, or as its first or
/// last line. A letter anywhere else is part of the reasoning, and taking it would be a guess.
pub(super) fn unmarked(text: &str) -> Option<&str> {
    let text = text.trim();
    concluding(text).or_else(|| opening_label(text)).or_else(|| closing_label(text))
}

/// Where `text` ends on a choice: in its last sentence, or as a letter alone on its last line.
pub(crate) fn concluding_option(text: &str) -> Option<&str> {
    let is_alone = |line: &&str| leading(line).is_some_and(|it| it.rest.len() <= 1);
    concluding(text).or_else(|| closing_label(text).filter(is_alone))
}

/// The option that the last sentence chooses, as in "I think B" or "the closest is (A), 5 m".
fn concluding(text: &str) -> Option<&str> {
    let body = text.trim_end_matches(['.', '。', '!', '*']);
    let sentence = last_sentence(tail(body, LONGEST_SENTENCE));
    let capitals = sentence.match_indices(|c: char| c.is_ascii_uppercase()).rev();
    capitals.map(|(at, _)| sentence.split_at(at)).find_map(|(before, place)| {
        let lead_in = before.trim_end_matches([' ', ',', ':', '(', '*', '$']);
        let subject =
            strip_last_phrase(lead_in, CHOOSING).filter(|_| !before.ends_with(is_letter))?;
        let rest = leading(place)?.rest;
        let is_bracketed = up_to(place, rest).ends_with(')');
        let is_denied =
            strip_last_phrase(subject.trim_end(), NEGATIONS).is_some() || is_disbelieved(subject);
        // A sentence that is cut short after "(B) is not" has chosen nothing.
        let is_finished = body.len() < text.len() || rest.is_empty();
        let is_chosen = !is_denied && is_finished && (ends_clause(rest) || is_bracketed);
        is_chosen.then(|| &text[offset_in(text, place)..])
    })
}

/// Labels on neighbouring lines are a list of the options, and no choice among them.
fn opening_label(text: &str) -> Option<&str> {
    let is_list = || is_labelled(text[first_line(text).len()..].trim_start());
    (is_labelled(text) && !is_list()).then_some(text)
}

fn closing_label(text: &str) -> Option<&str> {
    let last = last_line(text);
    if !is_labelled(last) {
        return None;
    }
    let earlier = up_to(text, last).trim_end();
    let is_letter_alone = leading(last)?.rest.len() <= 1;
    let is_list = match is_letter_alone {
        true => is_labelled(last_line(earlier)) && leading(last_line(earlier))?.rest.len() <= 1,
        false => earlier.lines().any(is_labelled),
    };
    (!is_list).then_some(last)
}

/// Whether `line` starts as "B", "B. Paris" or "(B) Paris" do. A small letter before a text is more
/// likely to number a part of the working.
fn is_labelled(line: &str) -> bool {
    let Some(Reading { rest, .. }) = leading(line) else { return false };
    let label = up_to(line, rest);
    if !skip_opening(label).starts_with(char::is_uppercase) {
        return !first_line(rest).contains(char::is_alphanumeric);
    }
    let next = rest.trim_start_matches(' ');
    let is_set_off = !label.ends_with(is_letter) || next.starts_with([':', '/', '-']);
    is_set_off || ends_clause(rest) || strip_phrase(next, REASONS).is_some()
}
