//! A segment's aligned tokens, and the errors that recur across segments.

use std::cmp::Reverse;

use foldhash::HashMap;

use crate::{Alignment, Op};

/// The alignment behind one segment's error counts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AlignedSegment {
    /// The words or characters of the reference that counted, as they were compared.
    pub reference: Vec<String>,
    /// Those of the hypothesis.
    pub hypothesis: Vec<String>,
    /// How the reference turns into the hypothesis.
    pub alignment: Alignment,
}

impl AlignedSegment {
    /// Each step with its reference token and its hypothesis token.
    pub fn steps(&self) -> impl Iterator<Item = (Op, Option<&str>, Option<&str>)> {
        let steps = self.alignment.steps(&self.reference, &self.hypothesis);
        steps.map(|(op, from, to)| (op, from.map(String::as_str), to.map(String::as_str)))
    }
}

/// One error, and how often it was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct FrequentError<'a> {
    /// The reference's token; none for an insertion.
    pub reference: Option<&'a str>,
    /// The hypothesis's token; none for a deletion.
    pub hypothesis: Option<&'a str>,
    /// How often.
    pub count: u64,
}

/// Counts each distinct error of many segments.
#[derive(Clone, Debug, Default)]
pub struct ErrorTally {
    counts: HashMap<(Op, Option<String>, Option<String>), u64>,
}

impl ErrorTally {
    /// Counts a segment's errors.
    pub fn add(&mut self, segment: &AlignedSegment) {
        for (op, from, to) in segment.steps().filter(|&(op, ..)| op != Op::Match) {
            *self.counts.entry((op, from.map(Into::into), to.map(Into::into))).or_default() += 1;
        }
    }

    /// Whether no segment had an error.
    pub fn is_empty(&self) -> bool {
        self.counts.is_empty()
    }

    /// The errors of one kind, by falling count and then by text.
    pub fn most_frequent(&self, kind: Op) -> Vec<FrequentError<'_>> {
        let of_kind = self.counts.iter().filter(|((op, ..), _)| *op == kind);
        let mut errors: Vec<_> = of_kind
            .map(|((_, from, to), &count)| FrequentError {
                reference: from.as_deref(),
                hypothesis: to.as_deref(),
                count,
            })
            .collect();
        errors.sort_unstable_by_key(|error| {
            (Reverse(error.count), error.reference, error.hypothesis)
        });
        errors
    }
}
