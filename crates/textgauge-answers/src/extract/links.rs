//! What the words between two answers say: that both are meant, either is, or the first was wrong.

use crate::answer::{MOST_ANSWERS, Meaning, Offer};
use crate::formula::LONGEST;
use crate::phrases::{
    ADMISSIONS, AND, CONCLUSIONS, CONDITIONS, CORRECTIONS, DOUBTS, FILLERS, INTRODUCTIONS,
    NEGATIONS, OR, RANGES, REASONS, RETRACTIONS, REVISIONS, VERBS,
};
use crate::read::{Reader, Reading, is_polar};
use crate::scan::{
    ends_clause, find_phrases, first_sentence, has_phrase, head, is_letter, last_sentence,
    offset_in, split_while, strip_phrase, tail, up_to,
};

/// The most bytes between two answers that are offered together.
const NEAR: usize = 80;

/// How two answers that are both meant hang together.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Link {
    Listed,
    Alternative,
}

/// Whether the `gap` between two answers says that the second replaces the first.
pub(super) fn is_correction(gap: &str) -> bool {
    has_phrase(gap, RETRACTIONS) || has_phrase(gap, CORRECTIONS)
}

/// Whether the `gap` after an answer opens another part of the question, as "(b)" does.
pub(super) fn starts_next_part(gap: &str) -> bool {
    let label = gap.trim_start_matches(|c: char| c.is_whitespace() || matches!(c, '.' | '('));
    matches!(label.as_bytes(), [b'b'..=b'h', b')', ..])
}

/// Whether `rest`, which follows a number, works out another.
pub(super) fn calculation_goes_on(rest: &str) -> bool {
    // "3 in total" is the result, and announces no other.
    let rest = strip_phrase(rest.trim_start(), &["in total", "total"]).unwrap_or(rest);
    rest.contains(|c: char| c.is_ascii_digit()) && has_phrase(rest, CONCLUSIONS)
}

/// How two marked answers with this `gap` between them hang together; `None` if the first was only
/// a step, or was corrected.
pub(super) fn link_across(gap: &str) -> Option<Link> {
    let sentence = last_sentence(tail(gap, NEAR).trim_end()).trim_start_matches([' ', '*']);
    let opens_with = |phrases| strip_phrase(sentence, phrases).is_some();
    let is_near = gap.len() <= NEAR;
    let has_doubt = is_near && (has_phrase(gap, OR) || has_phrase(gap, DOUBTS));
    if has_doubt || opens_with(OR) || opens_with(DOUBTS) {
        return (!is_correction(gap)).then_some(Link::Alternative);
    }
    (is_near && says_nothing(gap)).then_some(Link::Listed)
}

/// Whether `gap` has only punctuation, "and", variables, and words that introduce an answer.
fn says_nothing(mut gap: &str) -> bool {
    while let Some(first) = gap.chars().next() {
        let (word, after_word) = split_while(gap.strip_prefix('\\').unwrap_or(gap), is_letter);
        gap = match strip_phrase(gap, AND).or_else(|| strip_phrase(gap, INTRODUCTIONS)) {
            Some(rest) => rest,
            None if word.len() == 1 || matches!(word, "quad" | "qquad" | "text") => after_word,
            None if first.is_alphabetic() || first == '+' => return false,
            None => &gap[first.len_utf8()..],
        };
    }
    true
}

/// An answer with the others that directly follow it, and the text after them all.
pub(super) struct Gathered<'a> {
    pub(super) offer: Offer,
    pub(super) rest: &'a str,
}

/// `first`, and the answers that directly follow it.
pub(super) fn gather(first: Reading<'_>, reader: Reader) -> Gathered<'_> {
    Gathered { offer: first.answer.into(), rest: first.rest }.with_following(reader)
}

impl Gathered<'_> {
    /// Adds what follows as in "3, 4 and 5" or "18, or maybe 19".
    pub(super) fn with_following(mut self, reader: Reader) -> Self {
        // Any words at all would pass for another answer in words.
        if reader == Reader::Words || !self.rest.contains(char::is_alphanumeric) {
            return self;
        }
        let mut is_restated = false;
        for _ in 0..MOST_ANSWERS {
            let linked = next_answer(self.rest, reader);
            let linked = linked.or_else(|| distant_answer(self.rest, reader));
            let Some((link, next)) = linked else { break };
            // In "160 minutes, or 2 hours and 40 minutes" the "and" belongs to the restatement.
            if is_restated && link == Link::Listed {
                break;
            }
            let offer = Offer::from(next.answer);
            is_restated = link == Link::Alternative && offer.restates(&self.offer);
            self.offer.extend(offer, link == Link::Alternative);
            self.rest = next.rest;
        }
        self
    }
}

/// The answer that directly follows another in `rest`, and how the two are linked.
fn next_answer(rest: &str, reader: Reader) -> Option<(Link, Reading<'_>)> {
    if rest.starts_with(char::is_whitespace) && is_row_of_numbers(head(rest, NEAR)) {
        return Some((Link::Alternative, reader.leading(rest)?));
    }
    let (link, text) = match rest.strip_prefix('/') {
        Some(text) if reader == Reader::Choices => (Link::Alternative, text),
        _ => strip_link(rest)?,
    };
    let next = reader.leading(text).filter(is_distinct)?;
    // In "B, and C is wrong" the second letter starts a new thought.
    let is_offered = match link {
        Link::Listed => reader != Reader::YesOrNo && ends_clause(next.rest),
        Link::Alternative => {
            ends_clause(next.rest)
                || strip_phrase(rest.trim_start(), OR).is_some()
                || strip_phrase(next.rest.trim_start(), CONDITIONS).is_some()
        }
    };
    is_offered.then_some((link, next))
}

/// Whether `text` is nothing but whole numbers, as in "17 18 19".
pub(super) fn is_row_of_numbers(text: &str) -> bool {
    text.chars().all(|c| c.is_ascii_digit() || c.is_whitespace())
}

/// The answer that follows a few words about the one before `rest`, as in "(A) Rome or (B) Paris"
/// and "18 if she bakes, or 26".
fn distant_answer(rest: &str, reader: Reader) -> Option<(Link, Reading<'_>)> {
    let after_point = rest.strip_prefix(". ").filter(|_| reader == Reader::Choices);
    let text = after_point.unwrap_or(rest);
    let sentence = first_sentence(head(text, NEAR));
    let linked_by = |phrases, link| Some((link, find_phrases(sentence, phrases).next()?));
    let (link, (at, after)) =
        linked_by(OR, Link::Alternative).or_else(|| linked_by(AND, Link::Listed))?;
    let words = text[..at].trim_matches([' ', ',', '*', '(', ')']);
    let offered = &text[offset_in(text, after)..];
    let next = reader.leading(offered).filter(is_distinct)?;

    let is_parallel = if reader == Reader::Choices {
        let label = up_to(offered, next.rest);
        let is_label = match after_point {
            // "E. coli" and "Alice and J. Smith" have initials.
            Some(_) => {
                link == Link::Alternative
                    && next
                        .rest
                        .strip_prefix(". ")
                        .is_some_and(|it| !it.starts_with(char::is_lowercase))
            }
            None => !label.ends_with(is_letter) || next.rest.starts_with('('),
        };
        // In "(D) vitamin A or C" and "(D) (a) 2 g and (b) 3 g" the later letters are D's text.
        let last_word = &words[words.trim_end_matches(is_letter).len()..];
        let is_within_option = last_word.len() == 1 || !label.contains(char::is_uppercase);
        let is_new_thought =
            text[..at].ends_with(", ") || has_phrase(first_sentence(head(next.rest, NEAR)), VERBS);
        is_label && !is_within_option && (link == Link::Alternative || !is_new_thought)
    } else {
        // "18 eggs a day or 126 eggs a week" gives one answer.
        let is_alike = !words.is_empty() && next.rest.trim_start().starts_with(words);
        let is_offered = is_alike || has_phrase(words, CONDITIONS);
        link == Link::Alternative && is_offered && !words.contains(char::is_numeric)
    };
    let is_argument = has_phrase(words, REASONS) || has_phrase(words, NEGATIONS);
    (is_parallel && !is_argument).then_some((link, next))
}

/// Whether `reading` can be told from ordinary words, which would all pass for an answer in words.
fn is_distinct(reading: &Reading) -> bool {
    match &reading.answer.meaning {
        Meaning::Words(words) => is_polar(words),
        _ => true,
    }
}

/// The link that `text`, which follows an answer, starts with, and what follows that.
fn strip_link(text: &str) -> Option<(Link, &str)> {
    let mut rest = text.trim_start_matches(['$', '*', '}']);
    rest = strip_phrase(rest, &["\\)", "\\]"]).unwrap_or(rest);

    let mut link = None;
    // A list stays within its sentence, and has no other words. A doubt needs neither.
    let mut may_be_list = true;
    loop {
        // A dollar sign before a space closes the mathematics, as in `$\boxed{1},$ or`.
        rest = rest.strip_prefix("$ ").unwrap_or(rest).trim_start_matches(' ');
        let unbracketed = strip_phrase(rest, &["(", "\\text{"]).unwrap_or(rest).trim_start();
        let doubt = strip_phrase(unbracketed, OR).or_else(|| strip_phrase(unbracketed, DOUBTS));
        if let Some(after) = doubt {
            link = Some(Link::Alternative);
            rest = after.trim_start().trim_start_matches('}');
        } else if let Some(after) = rest
            .strip_prefix([',', '、', ';'])
            .or_else(|| strip_phrase(rest, AND))
            .or_else(|| strip_phrase(rest, RANGES))
        {
            link = link.or(Some(Link::Listed));
            rest = after;
        } else if let Some(after) =
            rest.strip_prefix(['.', '。', '?', '\n', '\r']).or_else(|| strip_phrase(rest, FILLERS))
        {
            may_be_list = false;
            rest = after;
        } else {
            return link
                .filter(|&link| link == Link::Alternative || may_be_list)
                .map(|link| (link, rest));
        }
    }
}

/// The answer that `rest`, which follows one, puts in its place: "Wait, no, it's 18."
pub(super) fn revision(rest: &str, reader: Reader) -> Option<Gathered<'_>> {
    let rest = head(rest, LONGEST).trim_start_matches(|c: char| !c.is_alphanumeric());
    let at = find_retraction(rest)?;
    let revised = find_phrases(&rest[at..], REVISIONS).filter_map(|(_, text)| {
        let reading = reader.leading(text.trim_start_matches([',', ':', ' ']))?;
        // Only the end of the response is a last word. Elsewhere this is a step of a check.
        let is_last = !reading.rest.contains(char::is_alphanumeric);
        is_last.then_some(reading)
    });
    revised.filter(is_distinct).last().map(|reading| gather(reading, reader))
}

/// The last sentence of `rest`, if that admits a mistake in the answer before it and concludes anew.
pub(super) fn new_conclusion(rest: &str) -> Option<&str> {
    let rest = Some(rest).filter(|it| it.len() <= LONGEST && it.contains(char::is_numeric))?;
    let (_, redone) = find_phrases(rest, ADMISSIONS).find(|&(at, _)| starts_clause(rest, at))?;
    let sentence = last_sentence(redone.trim_end().trim_end_matches(['.', '。', '!']));
    (has_phrase(sentence, CONCLUSIONS) || has_phrase(sentence, REVISIONS)).then_some(sentence)
}

/// Where `text` first takes back what was said before.
pub(super) fn find_retraction(text: &str) -> Option<usize> {
    find_phrases(text, RETRACTIONS).map(|(at, _)| at).find(|&at| starts_clause(text, at))
}

/// Within a clause, as in "A is actually larger" or A不对, a retraction is about something else.
fn starts_clause(text: &str, at: usize) -> bool {
    !text[..at].trim_end_matches(' ').ends_with(char::is_alphanumeric)
}
