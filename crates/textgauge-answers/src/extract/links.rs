//! What the words between two answers say: that both are meant, either is, or the first was wrong.

use crate::answer::{MOST_ANSWERS, Meaning, Offer};
use crate::formula::LONGEST;
use crate::phrases::{
    AND, CONCLUSIONS, CORRECTIONS, DOUBTS, FILLERS, INTRODUCTIONS, OR, RETRACTIONS, REVISIONS,
};
use crate::read::{Reader, Reading, is_polar};
use crate::scan::{
    ends_clause, find_phrases, has_phrase, head, is_letter, last_sentence, split_while,
    strip_phrase, tail,
};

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
    rest.contains(|c: char| c.is_ascii_digit()) && has_phrase(rest, CONCLUSIONS)
}

/// How two marked answers with this `gap` between them hang together; `None` if the first was only
/// a step, or was corrected.
pub(super) fn link_across(gap: &str) -> Option<Link> {
    const NEAR: usize = 80;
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
        if reader.reads_words() || !self.rest.contains(char::is_alphanumeric) {
            return self;
        }
        for _ in 0..MOST_ANSWERS {
            let after_slash = self.rest.strip_prefix('/').filter(|_| reader == Reader::Choices);
            let linked = after_slash.map(|text| (Link::Alternative, text));
            let Some((link, text)) = linked.or_else(|| strip_link(self.rest)) else { break };
            let Some(next) = reader.leading(text) else { break };
            // In "B, and C is wrong" the second letter starts a new thought.
            let follows_or = strip_phrase(self.rest.trim_start(), OR).is_some();
            if !follows_or && !ends_clause(next.rest) {
                break;
            }
            self.offer.extend(next.answer.into(), link == Link::Alternative);
            self.rest = next.rest;
        }
        self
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
        } else if let Some(after) =
            rest.strip_prefix([',', '、', ';']).or_else(|| strip_phrase(rest, AND))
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
    // Within a clause, as in "A is actually larger" or A不对, the words are about something else.
    let starts_clause =
        |at: usize| !rest[..at].trim_end_matches(' ').ends_with(char::is_alphanumeric);
    let (at, _) = find_phrases(rest, RETRACTIONS).find(|&(at, _)| starts_clause(at))?;
    let revised = find_phrases(&rest[at..], REVISIONS).filter_map(|(_, text)| {
        let reading = reader.leading(text.trim_start_matches([',', ':', ' ']))?;
        // Only the end of the response is a last word. Elsewhere this is a step of a check.
        let is_last = !reading.rest.contains(char::is_alphanumeric);
        is_last.then_some(reading)
    });
    // Any words at all would pass for another answer in words, unless that is a yes or a no.
    let is_answer = |reading: &Reading| match &reading.answer.meaning {
        Meaning::Words(words) => is_polar(words),
        _ => true,
    };
    revised.filter(is_answer).last().map(|reading| gather(reading, reader))
}
