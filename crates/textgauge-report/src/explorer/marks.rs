//! Marks on an output and on the reference that it matched, which follow a metric's own tokens.

use std::ops::Range;

use foldhash::HashMap;
use serde::{Serialize, Serializer};
use textgauge_core::ComparedToken;
use textgauge_edit::{AlignedSegment, DistanceConfig, DistanceMeasure, Op};

use super::located::{Located, Run, joined};
use super::recurring::{Item, List};
use crate::edits::visible;

// The letters by which the page's script knows the marks.
const SUBSTITUTED: char = 's';
const DELETED: char = 'd';
const INSERTED: char = 'i';
const EXTRA: char = 'x';
const MOVED: char = 'm';
const LACKING: char = 'l';

/// The longest n-grams that are counted.
const MAX_ORDER: usize = 4;

/// What a metric's marks mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum MarkStyle {
    /// See [`Marks::of_edits`].
    Edits,
    /// See [`Marks::of_tokens`].
    Tokens,
    /// See [`Marks::of_links`].
    Links,
}

/// The marks of one metric on one output.
#[derive(Clone, Debug)]
pub struct Marks {
    /// The position of the reference that matched.
    reference: usize,
    in_output: String,
    in_reference: String,
    /// Its errors, or its n-grams that match, until they are counted.
    pub(super) items: Vec<Item>,
}

impl Serialize for Marks {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.reference, &self.in_output, &self.in_reference).serialize(serializer)
    }
}

/// A text with the tokens that a metric compares.
pub struct Tokenized {
    keys: Vec<String>,
    located: Located,
}

impl Tokenized {
    /// Finds the `tokens` in `text`.
    pub fn new(text: &str, tokens: Vec<ComparedToken>) -> Self {
        let located = Located::new(text, &Vec::from_iter(tokens.iter().map(|it| &it.text)));
        Self { keys: tokens.into_iter().map(|it| it.stem.unwrap_or(it.text)).collect(), located }
    }

    /// How often it has each n-gram of up to `order` tokens.
    fn ngrams(&self, order: usize) -> Counts<'_> {
        let mut counts = Counts::default();
        for ngram in (1..=order).flat_map(|length| self.keys.windows(length)) {
            *counts.entry(ngram).or_default() += 1;
        }
        counts
    }

    /// Marks each run of tokens that have the same one of `marks`.
    fn encode(&self, marks: &[Option<char>]) -> String {
        let runs = runs_of(marks).filter_map(|(mark, tokens)| Some(Run { mark: mark?, tokens }));
        self.located.encode(runs)
    }
}

type Counts<'a> = HashMap<&'a [String], usize>;

impl Marks {
    /// The edits of an error rate, which were `aligned` with the `reference` at a position.
    pub fn of_edits(
        aligned: &AlignedSegment,
        output: &str,
        references: &[&str],
        reference: usize,
    ) -> Self {
        let mut in_output = Vec::new();
        let mut in_reference = Vec::new();
        let (mut own, mut other) = (0..0, 0..0);
        for (op, steps) in runs_of(&aligned.alignment.ops) {
            own = own.end..own.end + if op.takes_target() { steps.len() } else { 0 };
            other = other.end..other.end + if op.takes_source() { steps.len() } else { 0 };
            let mark = match op {
                Op::Match => continue,
                Op::Substitute => SUBSTITUTED,
                Op::Delete => DELETED,
                Op::Insert => INSERTED,
            };
            in_output.push(Run { mark, tokens: own.clone() });
            in_reference.extend(op.takes_source().then(|| Run { mark, tokens: other.clone() }));
        }
        let error = |(op, from, to): (Op, Option<&str>, Option<&str>)| {
            let list = List::of_errors(op)?;
            let shown = |token: Option<&str>| token.map(visible).unwrap_or_default().into_owned();
            Some(Item { list, reference: shown(from), output: shown(to) })
        };
        Self {
            reference,
            in_output: Located::new(output, &aligned.hypothesis).encode(in_output),
            in_reference: Located::new(references[reference], &aligned.reference)
                .encode(in_reference),
            items: aligned.steps().filter_map(error).collect(),
        }
    }

    /// For each of a segment's `outputs`: the tokens that no reference has so often, those that are
    /// out of the order of the closest reference, and those of that reference which it lacks.
    /// With `lists_ngrams`, its matching n-grams are counted too.
    pub fn of_tokens(
        outputs: &[Tokenized],
        references: &[Tokenized],
        lists_ngrams: bool,
    ) -> Vec<Option<Self>> {
        let order = if lists_ngrams { MAX_ORDER } else { 1 };
        let mut in_any = Counts::default();
        for (ngram, count) in references.iter().flat_map(|reference| reference.ngrams(order)) {
            in_any.entry(ngram).and_modify(|most| *most = count.max(*most)).or_insert(count);
        }
        let mark = |output: &Tokenized| {
            let (reference, ops) = closest(output, references)?;
            let counts = output.ngrams(order);
            let in_order = |own_op: Op| {
                let own = ops.iter().filter(move |&&op| op == Op::Match || op == own_op);
                Vec::from_iter(own.map(|&op| op == Op::Match))
            };
            let own = unmatched(output, &in_order(Op::Insert), &in_any, [Some(MOVED), Some(EXTRA)]);
            let other = &references[reference];
            let lacking = unmatched(other, &in_order(Op::Delete), &counts, [None, Some(LACKING)]);
            Some(Self {
                reference,
                in_output: output.encode(&own),
                in_reference: other.encode(&lacking),
                items: if lists_ngrams { matches(&counts, &in_any) } else { Vec::new() },
            })
        };
        outputs.iter().map(mark).collect()
    }

    /// The tokens that none of the `links` joins. Each link has a position in the output, and one in
    /// the reference, which is that at `position`.
    pub fn of_links(
        links: impl Iterator<Item = (usize, usize)>,
        output: &Tokenized,
        reference: &Tokenized,
        position: usize,
    ) -> Self {
        let mut extra = vec![Some(EXTRA); output.keys.len()];
        let mut lacking = vec![Some(LACKING); reference.keys.len()];
        for (own, other) in links {
            extra[own] = None;
            lacking[other] = None;
        }
        Self {
            reference: position,
            in_output: output.encode(&extra),
            in_reference: reference.encode(&lacking),
            items: Vec::new(),
        }
    }
}

/// Each run of equal `values`, with its positions.
fn runs_of<T: Copy + PartialEq>(values: &[T]) -> impl Iterator<Item = (T, Range<usize>)> {
    let mut end = 0;
    values.chunk_by(T::eq).map(move |run| {
        end += run.len();
        (run[0], end - run.len()..end)
    })
}

/// The reference with which `output` has the largest share of tokens in common and in order, and
/// the steps from that to the output. A pair that is too long to align is passed over.
fn closest(output: &Tokenized, references: &[Tokenized]) -> Option<(usize, Vec<Op>)> {
    let by_indels = DistanceConfig { measure: DistanceMeasure::Indel, ..Default::default() };
    let by_indels = by_indels.build().ok()?;
    let aligned = references.iter().enumerate().filter_map(|(position, reference)| {
        Some((position, by_indels.align_tokens(&reference.keys, &output.keys).ok()?))
    });
    let distance = |it: &textgauge_edit::Alignment| it.cost as f64 / it.ops.len().max(1) as f64;
    let best = aligned.min_by(|(_, a), (_, b)| distance(a).total_cmp(&distance(b)));
    best.map(|(position, alignment)| (position, alignment.ops))
}

/// The mark of each token of `text`. One that is not `in_order` is `spare` while the `other` side
/// has such a token left, and else `absent`.
fn unmatched(
    text: &Tokenized,
    in_order: &[bool],
    other: &Counts,
    [spare, absent]: [Option<char>; 2],
) -> Vec<Option<char>> {
    let tokens = || text.keys.chunks(1).zip(in_order);
    let mut used = Counts::default();
    for (token, _) in tokens().filter(|(_, is_in_order)| **is_in_order) {
        *used.entry(token).or_default() += 1;
    }
    let mark = |(token, &is_in_order)| {
        if is_in_order {
            return None;
        }
        let used = used.entry(token).or_default();
        *used += 1;
        if other.get(token).is_some_and(|count| count >= used) { spare } else { absent }
    };
    tokens().map(mark).collect()
}

/// Each n-gram of an output, as often as a reference has it too.
fn matches(output: &Counts, references: &Counts) -> Vec<Item> {
    let mut items = Vec::new();
    for (ngram, &count) in output {
        let Some(&most) = references.get(ngram) else { continue };
        let list = if ngram.len() == 1 { List::Words } else { List::Phrases };
        items.extend(std::iter::repeat_n(
            Item { list, reference: joined(ngram), output: String::new() },
            count.min(most),
        ));
    }
    items
}
