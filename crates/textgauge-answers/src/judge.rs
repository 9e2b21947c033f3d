//! The verdict on one response.

use std::fmt::{self, Display};

use regex::Regex;
use serde::Serialize;
use textgauge_core::message::shortened;
use textgauge_core::{Error, Result};

use crate::AnswerKind;
use crate::answer::{Answer, Offer};
use crate::extract::{extract, extract_field};
use crate::reference::Expected;
use crate::scan::fold;

/// The most characters of an answer that a judgement shows.
const LONGEST_SHOWN: usize = 200;

/// What a response's answer is worth. Only [`Right`](Self::Right) scores.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Verdict {
    /// It equals a reference's.
    Right,
    /// It equals none.
    Wrong,
    /// No answer was found, as when a response is cut short.
    NoAnswer,
    /// The response offers several answers where one is asked for.
    Hedged,
    /// It is a formula that cannot be read or is past a bound, and is not spelled as a reference.
    Unparsed,
}

impl Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(out)
    }
}

/// The verdict on one response, and what was taken from each side.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Judgement {
    /// What the answer is worth.
    pub verdict: Verdict,
    /// The response's answer, cut to 200 characters.
    pub extracted: Option<String>,
    /// The answer of the reference that it equals, or else of the first.
    pub expected: String,
    /// The kind of that reference; never `Auto`.
    pub kind: AnswerKind,
}

impl Judgement {
    /// Whether the response scores.
    pub fn is_right(&self) -> bool {
        self.verdict == Verdict::Right
    }
}

/// A response's answer, held against one reference.
pub(crate) struct Attempt<'a> {
    pub(crate) verdict: Verdict,
    answer: Option<Answer>,
    expected: &'a Expected,
}

impl<'a> Attempt<'a> {
    fn new(offer: Option<Offer>, expected: &'a Expected) -> Self {
        let Some(offer) = offer else {
            return Self { verdict: Verdict::NoAnswer, answer: None, expected };
        };
        let is_undecided = offer.is_undecided();
        let answer = offer.into_answer();
        let verdict = if is_undecided {
            Verdict::Hedged
        } else if answer.matches(&expected.answer) {
            Verdict::Right
        } else if answer.is_several() && !expected.answer.has_parts() {
            Verdict::Hedged
        } else if answer.is_unparsed() {
            Verdict::Unparsed
        } else {
            Verdict::Wrong
        };
        Self { verdict, answer: Some(answer), expected }
    }

    pub(crate) fn may_vote(&self) -> bool {
        !matches!(self.verdict, Verdict::NoAnswer | Verdict::Hedged)
    }

    /// Whether the two give the same answer. The reference plays no part in that.
    pub(crate) fn agrees_with(&self, other: &Self) -> bool {
        let answers = self.answer.as_ref().zip(other.answer.as_ref());
        answers.is_some_and(|(one, other)| one.equals(other))
    }

    pub(crate) fn into_judgement(self) -> Judgement {
        Judgement {
            verdict: self.verdict,
            extracted: self.answer.map(|answer| shortened(&answer.text, LONGEST_SHOWN)),
            expected: shortened(&self.expected.answer.text, LONGEST_SHOWN),
            kind: self.expected.kind,
        }
    }
}

/// Takes answers out of references and responses, as the options say.
#[derive(Clone, Debug)]
pub(crate) struct Judge {
    kind: AnswerKind,
    pattern: Option<Regex>,
}

impl Judge {
    pub(crate) fn new(kind: AnswerKind, pattern: Option<&str>) -> Result<Self> {
        if pattern == Some("") {
            return Err(Error::option("pattern", "is empty; leave it out for the built-in rules"));
        }
        let faulty = |cause| Error::option("pattern", format!("is no regular expression: {cause}"));
        Ok(Self { kind, pattern: pattern.map(Regex::new).transpose().map_err(faulty)? })
    }

    pub(crate) fn expected(&self, reference: &str) -> Result<Expected> {
        Expected::read(reference, self.kind)
    }

    /// The attempt at the reference that `response` gets right, or else at the first.
    pub(crate) fn attempt<'a>(&self, response: &str, references: &'a [Expected]) -> Attempt<'a> {
        let attempt =
            |expected: &'a Expected| Attempt::new(self.offer(response, expected), expected);
        let first = attempt(&references[0]);
        if first.verdict == Verdict::Right {
            return first;
        }
        let mut others = references[1..].iter().map(attempt);
        others.find(|other| other.verdict == Verdict::Right).unwrap_or(first)
    }

    fn offer(&self, response: &str, expected: &Expected) -> Option<Offer> {
        let Some(pattern) = &self.pattern else {
            return extract(&fold(response), expected.reader());
        };
        let last = pattern.captures_iter(response).last()?;
        let group = last.iter().skip(1).flatten().next().unwrap_or(last.get_match());
        extract_field(&fold(group.as_str()), expected.reader())
    }
}
