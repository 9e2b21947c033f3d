//! Edit scripts, and the rules that choose one among the cheapest.

use std::iter::{Sum, repeat_n};
use std::ops::Range;

use serde::{Deserialize, Serialize};
use textgauge_core::{Result, Stats, impl_stats};

use crate::Weights;
use crate::kernels::{Pair, Workspace, band, counts, weighted};
use crate::limits::BIT_PARALLEL;

/// One step of an alignment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Op {
    /// The two symbols are equal.
    Match,
    /// The source's symbol becomes the target's.
    Substitute,
    /// The source's symbol is dropped.
    Delete,
    /// The target's symbol is added.
    Insert,
}

impl Op {
    pub(crate) const ALL: [Self; 4] = [Self::Match, Self::Substitute, Self::Delete, Self::Insert];

    /// `match`, `substitute`, `delete` or `insert`.
    pub fn name(self) -> &'static str {
        ["match", "substitute", "delete", "insert"][self as usize]
    }

    /// Whether it uses up a symbol of the source.
    #[inline]
    pub fn takes_source(self) -> bool {
        self != Self::Insert
    }

    /// Whether it uses up a symbol of the target.
    #[inline]
    pub fn takes_target(self) -> bool {
        self != Self::Delete
    }

    /// Whether it can stand between its symbols, given a test of their equality.
    #[inline]
    pub(crate) fn suits(self, are_equal: impl FnOnce() -> bool) -> bool {
        matches!(self, Self::Delete | Self::Insert) || are_equal() == (self == Self::Match)
    }

    /// The first op of `preference` that is a cheapest way into a cell. One always is.
    #[inline(always)]
    pub(crate) fn first_of(preference: [Self; 4], is_cheapest: impl Fn(Self) -> bool) -> Self {
        preference[..3].iter().copied().find(|&op| is_cheapest(op)).unwrap_or(preference[3])
    }
}

/// A way to turn a source into a target.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Alignment {
    /// The sum of the steps' weights.
    pub cost: usize,
    /// The steps, from the start of both sequences.
    pub ops: Vec<Op>,
}

impl Alignment {
    pub(crate) fn new(ops: Vec<Op>, weights: Weights) -> Self {
        Self { cost: ops.iter().map(|&op| weights.of(op)).sum(), ops }
    }

    /// Each step with the number of source and of target symbols before it.
    pub fn positions(&self) -> impl Iterator<Item = (Op, usize, usize)> {
        positions(&self.ops)
    }

    /// Each step with the symbols that it uses up.
    ///
    /// ```
    /// use textgauge_edit::{Op, align, symbols};
    ///
    /// let (source, target) = (symbols("at", false), symbols("cat", false));
    /// let alignment = align("at", "cat")?;
    /// assert_eq!(alignment.steps(&source, &target).next(), Some((Op::Insert, None, Some(&"c"))));
    /// # Ok::<(), textgauge_core::Error>(())
    /// ```
    pub fn steps<'a, T>(
        &self,
        source: &'a [T],
        target: &'a [T],
    ) -> impl Iterator<Item = (Op, Option<&'a T>, Option<&'a T>)> {
        self.positions().map(|(op, from, to)| {
            (
                op,
                source.get(from).filter(|_| op.takes_source()),
                target.get(to).filter(|_| op.takes_target()),
            )
        })
    }

    /// The steps, with those of one kind that follow one another taken together.
    ///
    /// ```
    /// use textgauge_edit::{Op, Run, align};
    ///
    /// let alignment = align("at", "that")?;
    /// let inserted = Run { op: Op::Insert, source: 0..0, target: 0..2 };
    /// let matched = Run { op: Op::Match, source: 0..2, target: 2..4 };
    /// assert!(alignment.runs().eq([inserted, matched]));
    /// # Ok::<(), textgauge_core::Error>(())
    /// ```
    pub fn runs(&self) -> impl Iterator<Item = Run> {
        let mut source = 0..0;
        let mut target = 0..0;
        self.ops.chunk_by(Op::eq).map(move |steps| {
            let op = steps[0];
            let covered = |is_taken| if is_taken { steps.len() } else { 0 };
            source = source.end..source.end + covered(op.takes_source());
            target = target.end..target.end + covered(op.takes_target());
            Run { op, source: source.clone(), target: target.clone() }
        })
    }

    /// How many steps there are of each kind.
    pub fn counts(&self) -> EditCounts {
        EditCounts::of(&self.ops)
    }
}

/// Consecutive steps of one kind.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Run {
    /// Their kind.
    pub op: Op,
    /// The source's symbols that they use up.
    pub source: Range<usize>,
    /// The same for the target.
    pub target: Range<usize>,
}

/// See [`Alignment::positions`].
pub(crate) fn positions(ops: &[Op]) -> impl Iterator<Item = (Op, usize, usize)> {
    let mut source = 0;
    let mut target = 0;
    ops.iter().map(move |&op| {
        let step = (op, source, target);
        source += usize::from(op.takes_source());
        target += usize::from(op.takes_target());
        step
    })
}

/// How many steps of each kind some alignments have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct EditCounts {
    /// Symbols that match.
    pub hits: u64,
    /// Symbols that are replaced.
    pub substitutions: u64,
    /// Symbols only in the source, or reference.
    pub deletions: u64,
    /// Symbols only in the target, or hypothesis.
    pub insertions: u64,
}
impl_stats!(EditCounts { hits, substitutions, deletions, insertions });

impl EditCounts {
    pub(crate) fn of(ops: &[Op]) -> Self {
        let count = |kind| ops.iter().filter(|&&op| op == kind).count() as u64;
        let [hits, substitutions, deletions, insertions] = Op::ALL.map(count);
        Self { hits, substitutions, deletions, insertions }
    }

    /// The steps that are not among `part`.
    pub(crate) fn without(self, part: Self) -> Self {
        Self {
            hits: self.hits.saturating_sub(part.hits),
            substitutions: self.substitutions.saturating_sub(part.substitutions),
            deletions: self.deletions.saturating_sub(part.deletions),
            insertions: self.insertions.saturating_sub(part.insertions),
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// All steps but the hits.
    pub fn errors(&self) -> u64 {
        self.substitutions + self.deletions + self.insertions
    }

    /// The number of symbols in the source, or reference.
    pub fn source_len(&self) -> u64 {
        self.hits + self.substitutions + self.deletions
    }

    /// The number of symbols in the target, or hypothesis.
    pub fn target_len(&self) -> u64 {
        self.hits + self.substitutions + self.insertions
    }

    /// The errors over the symbols of the source, or over 1 if it has none: WER or CER.
    pub fn error_rate(&self) -> f64 {
        self.errors() as f64 / self.source_len().max(1) as f64
    }

    /// The errors' share of all steps: MER.
    pub fn match_error_rate(&self) -> f64 {
        self.errors() as f64 / (self.hits + self.errors()).max(1) as f64
    }

    /// The hits' share of the source times their share of the target, or 1 if both are empty: WIP.
    pub fn information_preserved(&self) -> f64 {
        if self.is_empty() {
            return 1.0;
        }
        let hits_among = |symbols: u64| self.hits as f64 / symbols.max(1) as f64;
        hits_among(self.source_len()) * hits_among(self.target_len())
    }

    /// 1 less that: WIL.
    pub fn information_lost(&self) -> f64 {
        1.0 - self.information_preserved()
    }
}

impl Sum for EditCounts {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        let mut total = Self::default();
        parts.for_each(|part| total.add(&part, 1));
        total
    }
}

/// Which alignment counts as the one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rule {
    pub(crate) weights: Weights,
    /// Walking back from the last cell, the first of these that is among the cheapest is taken.
    pub(crate) preference: [Op; 4],
    /// The common prefix and suffix are matched before the rest is aligned.
    pub(crate) matches_ends_first: bool,
}

impl Rule {
    pub(crate) const RAPIDFUZZ: Self = Self {
        weights: Weights::UNIT,
        preference: [Op::Delete, Op::Substitute, Op::Insert, Op::Match],
        matches_ends_first: true,
    };
    pub(crate) const KALDI: Self = Self {
        weights: Weights::UNIT,
        preference: [Op::Insert, Op::Delete, Op::Match, Op::Substitute],
        matches_ends_first: false,
    };
    pub(crate) const WENET: Self = Self {
        weights: Weights::UNIT,
        preference: [Op::Delete, Op::Insert, Op::Match, Op::Substitute],
        matches_ends_first: false,
    };
    pub(crate) const SCLITE: Self = Self {
        weights: Weights { insert: 3, delete: 3, substitute: 4 },
        preference: [Op::Match, Op::Substitute, Op::Insert, Op::Delete],
        matches_ends_first: false,
    };

    /// What is left to align, with the lengths of the prefix and suffix that are matched first.
    #[inline]
    fn trim(self, pair: Pair) -> (Pair, usize, usize) {
        if self.matches_ends_first { pair.trimmed() } else { (pair, 0, 0) }
    }

    /// The counts of the alignment of `pair`. `ops` is a buffer.
    pub(crate) fn count(
        self,
        pair: Pair,
        work: &mut Workspace,
        ops: &mut Vec<Op>,
    ) -> Result<EditCounts> {
        let (middle, prefix, suffix) = self.trim(pair);
        if self.weights != Weights::UNIT || middle.source.len() > counts::LONGEST_SOURCE {
            self.align(pair, work, ops)?;
            return Ok(EditCounts::of(ops));
        }
        let found = counts::edit_counts(middle, self.preference, work);
        Ok(EditCounts { hits: found.hits + (prefix + suffix) as u64, ..found })
    }

    /// Replaces `ops` with the alignment of `pair`.
    pub(crate) fn align(self, pair: Pair, work: &mut Workspace, ops: &mut Vec<Op>) -> Result<()> {
        let (pair, prefix, suffix) = self.trim(pair);
        ops.clear();
        ops.extend(repeat_n(Op::Match, suffix));
        if self.weights == Weights::UNIT {
            let (rows, columns) = (pair.source.len(), pair.target.len());
            band::align_backwards(
                pair,
                self.preference,
                BIT_PARALLEL.reach(rows, columns),
                work,
                ops,
            )
            .ok_or_else(|| BIT_PARALLEL.refusal(rows, columns))?;
        } else {
            weighted::align_backwards(pair, self.weights, self.preference, work, ops)?;
        }
        ops.extend(repeat_n(Op::Match, prefix));
        ops.reverse();
        Ok(())
    }
}
