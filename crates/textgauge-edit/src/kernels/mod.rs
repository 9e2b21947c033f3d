//! The algorithms. They see numbered symbols, and know nothing of text or options.
//!
//! In every cost table the source runs down the rows and the target along the columns.

pub(crate) mod band;
pub(crate) mod bits;
pub(crate) mod counts;
pub(crate) mod damerau;
mod diagonals;
pub(crate) mod jaro;
pub(crate) mod lanes;
pub(crate) mod lattice;
pub(crate) mod pairs;
pub(crate) mod short;
mod strips;
mod wavefront;
pub(crate) mod weighted;

use textgauge_text::{Id, PositionMasks};

/// Two sequences of ids below `id_limit`.
#[derive(Clone, Copy)]
pub(crate) struct Pair<'a> {
    pub(crate) source: &'a [Id],
    pub(crate) target: &'a [Id],
    pub(crate) id_limit: usize,
}

impl Pair<'_> {
    /// The pair without its common prefix and then suffix, with the lengths of those.
    #[inline]
    pub(crate) fn trimmed(self) -> (Self, usize, usize) {
        let (prefix, suffix) = common_affixes(self.source, self.target);
        let source = &self.source[prefix..self.source.len() - suffix];
        let target = &self.target[prefix..self.target.len() - suffix];
        (Self { source, target, ..self }, prefix, suffix)
    }

    #[inline]
    pub(crate) fn longest(self) -> usize {
        self.source.len().max(self.target.len())
    }
}

/// So many symbols are compared at once.
const RUN: usize = 8;

#[inline]
fn common_prefix<T: Eq>(a: &[T], b: &[T]) -> usize {
    let runs = a.as_chunks::<RUN>().0.iter().zip(b.as_chunks::<RUN>().0);
    let whole = RUN * runs.take_while(|(a, b)| a == b).count();
    whole + a[whole..].iter().zip(&b[whole..]).take_while(|(a, b)| a == b).count()
}

/// The length of the common prefix, and that of the common suffix of the rest.
#[inline]
pub(crate) fn common_affixes<T: Eq>(a: &[T], b: &[T]) -> (usize, usize) {
    let prefix = common_prefix(a, b);
    let (a, b) = (&a[prefix..], &b[prefix..]);
    let runs = a.as_rchunks::<RUN>().1.iter().rev().zip(b.as_rchunks::<RUN>().1.iter().rev());
    let suffix = RUN * runs.take_while(|(a, b)| a == b).count();
    let rest = a.iter().rev().skip(suffix).zip(b.iter().rev().skip(suffix));
    (prefix, suffix + rest.take_while(|(a, b)| a == b).count())
}

/// The buffers that the kernels reuse from one pair to the next.
#[derive(Debug, Default)]
pub(crate) struct Workspace {
    masks: PositionMasks,
    band: band::Buffers,
    exits: Vec<counts::Exits>,
    weighted: weighted::Buffers,
    damerau: damerau::Buffers,
    jaro: jaro::Buffers,
}
