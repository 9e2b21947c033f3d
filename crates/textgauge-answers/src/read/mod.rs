//! Reads an answer of one kind at a given place. Which place counts is for `extract` to decide.

mod choices;
mod formulas;
mod numerals;
mod prose;
mod words;

pub(crate) use choices::{concluding_option, options_on_lines};
pub(crate) use words::is_polar;

use crate::answer::Answer;
use crate::formula::Letters;

/// What is looked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reader {
    Formulas(Letters),
    Choices,
    Words,
    /// Words, where the reference is one such as "yes" or "false", which an explanation may follow.
    YesOrNo,
}

/// An answer, and the text after it.
pub(crate) struct Reading<'a> {
    pub(crate) answer: Answer,
    pub(crate) rest: &'a str,
}

impl Reader {
    /// The answer that all of `text` is, as in a box. Options are read one by one instead.
    pub(crate) fn enclosed(self, text: &str) -> Option<Answer> {
        match self {
            Self::Formulas(letters) => formulas::enclosed(text, letters),
            Self::Choices => None,
            Self::Words | Self::YesOrNo => words::enclosed(text),
        }
    }

    /// The answer that `text` starts with.
    pub(crate) fn leading(self, text: &str) -> Option<Reading<'_>> {
        match self {
            Self::Formulas(letters) => formulas::leading(text, letters),
            Self::Choices => choices::leading(text),
            Self::Words => words::leading(text),
            Self::YesOrNo => words::leading_polar(text).or_else(|| words::leading(text)),
        }
    }

    /// The answer in the `text` after "the answer is".
    pub(crate) fn stated(self, text: &str) -> Option<Reading<'_>> {
        match self {
            Self::Choices => choices::leading(text).or_else(|| choices::after_its_text(text)),
            Self::Formulas(letters) => formulas::stated(text, letters),
            _ => self.leading(text),
        }
    }

    /// Where answers may start in `text`, in which nothing marks one. They are in order, and the
    /// last counts most.
    pub(crate) fn unmarked(self, text: &str) -> Vec<&str> {
        match self {
            Self::Formulas(letters) => prose::last_formulas(text, letters),
            Self::Choices => Vec::from_iter(choices::unmarked(text)),
            Self::Words => Vec::new(),
            Self::YesOrNo => Vec::from_iter(words::unmarked_polar(text)),
        }
    }
}
