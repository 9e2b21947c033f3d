//! What the words between two answers say: that both are meant, either is, or the first was wrong.

use crate::answer::Offer;
use crate::formula::LONGEST;
use crate::read::{Reader, Reading};
use crate::scan::{
    AND, OR, ends_clause, find_phrases, has_phrase, head, is_letter, last_sentence, split_while,
    strip_phrase, tail,
};

/// Words, beside "or", that offer another answer without giving up the first.
const DOUBTS: &[&str] = &[
    "maybe",
    "perhaps",
    "possibly",
    "alternatively",
    "otherwise",
    "could also",
    "might also",
    "may also",
    "can also",
    "could be",
    "might be",
    "also possible",
    "another possible",
    "another answer",
    "也可能",
    "也可以",
    "也许",
    "也許",
    "可能",
];

/// Words that may stand around a doubt.
const FILLERS: &[&str] = &[
    "the", "answer", "it's", "it", "is", "be", "but", "though", "although", "else", "even", "答案",
    "是", "为", "但是", "但", "选",
];

/// Words with which a writer takes back what was just said.
const RETRACTIONS: &[&str] = &[
    "wait",
    "actually",
    "sorry",
    "oops",
    "correction",
    "mistake",
    "rather",
    "i mean",
    "i meant",
    "no,",
    "on second thought",
    "scratch that",
    "不对",
    "不對",
    "等等",
    "更正",
    "纠正",
    "抱歉",
    "算错",
    "错了",
    "不,",
];

/// Other words that show a later answer to replace an earlier one.
const CORRECTIONS: &[&str] = &[
    "wrong",
    "incorrect",
    "error",
    "instead",
    "corrected",
    "reconsider",
    "recheck",
    "rechecking",
    "final answer",
    "错误",
    "有误",
    "重新",
    "其实",
    "实际上",
    "最终答案",
];

/// What leads to the new answer after a retraction.
const REVISIONS: &[&str] = &[
    "it's",
    "it is",
    "that's",
    "should be",
    "make that",
    "i mean",
    "i meant",
    "rather",
    "actually",
    "correction",
    "wait",
    "no,",
    "sorry",
    "应该是",
    "應該是",
    "应为",
    "应该选",
    "是",
    "更正",
];

/// The most answers that are gathered into one offer.
pub(super) const MOST_ANSWERS: usize = 32;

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
    const INTRODUCTIONS: &[&str] = &["the", "answer is", "answer", "答案是", "答案为", "答案"];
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

/// Adds to `first` what follows it as in "3, 4 and 5" or "18, or maybe 19".
pub(super) fn gather(first: Reading<'_>, reader: Reader) -> Gathered<'_> {
    let mut gathered = Gathered { offer: first.answer.into(), rest: first.rest };
    // Any words at all would pass for another answer in words.
    if reader.reads_words() {
        return gathered;
    }
    for _ in 0..MOST_ANSWERS {
        let Some((link, text)) = strip_link(gathered.rest) else { break };
        let Some(next) = reader.leading(text) else { break };
        // In "B, and C is wrong" the second letter starts a new thought.
        let follows_or = strip_phrase(gathered.rest.trim_start(), OR).is_some();
        if !follows_or && !ends_clause(next.rest) {
            break;
        }
        gathered.offer.extend(next.answer.into(), link == Link::Alternative);
        gathered.rest = next.rest;
    }
    gathered
}

/// The link that `text`, which follows an answer, starts with, and what follows that.
fn strip_link(text: &str) -> Option<(Link, &str)> {
    let mut rest = text.trim_start_matches(['$', '*', '}']);
    rest = strip_phrase(rest, &["\\)", "\\]"]).unwrap_or(rest);
    let mut link = None;
    // A list stays within its sentence, and has no other words. A doubt needs neither.
    let mut may_be_list = true;
    loop {
        rest = rest.trim_start_matches(' ');
        let unbracketed = strip_phrase(rest, &["(", "\\text{"]).unwrap_or(rest).trim_start();
        let doubt = strip_phrase(unbracketed, OR).or_else(|| strip_phrase(unbracketed, DOUBTS));
        if let Some(after) = doubt.or_else(|| rest.strip_prefix('/')) {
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
    let rest = head(rest, LONGEST);
    let (at, _) = find_phrases(rest, RETRACTIONS).next()?;
    let revised = find_phrases(&rest[at..], REVISIONS).filter_map(|(_, text)| {
        let reading = reader.leading(text.trim_start_matches([',', ':', ' ']))?;
        // Only the end of the response is a last word. Elsewhere this is a step of a check.
        let is_last = !reading.rest.contains(char::is_alphanumeric);
        is_last.then_some(reading)
    });
    let is_stated =
        |reading: &Reading| !reader.reads_words() || reading.answer.text.split(' ').count() <= 3;
    revised.last().filter(is_stated).map(|reading| gather(reading, reader))
}
