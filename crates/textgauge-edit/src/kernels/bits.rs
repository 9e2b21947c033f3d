//! One column of a cost table as bit vectors, and the step to the next column.
//!
//! Neighbouring cells differ by at most one, so a column is two bits a row. The steps are Myers's
//! (1999) and Hyyrö's (2003, 2004), written once for machine words and SIMD lanes alike.

use std::num::Wrapping;
use std::ops::{Add, BitAnd, BitOr, BitXor, Not};

/// Bit vectors whose addition wraps.
pub(crate) trait Bits:
    Copy
    + Add<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
{
}

impl<B> Bits for B where
    B: Copy
        + Add<Output = B>
        + BitAnd<Output = B>
        + BitOr<Output = B>
        + BitXor<Output = B>
        + Not<Output = B>
{
}

pub(crate) type Word = Wrapping<u64>;

/// Part of a column, one bit a row.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Column<B> {
    /// The cell is one more than the cell above.
    pub(crate) rises: B,
    /// The cell is one less than the cell above.
    pub(crate) falls: B,
    /// The cell equals the one diagonally before it.
    level: B,
    /// The row's symbol equals the column's.
    matches: B,
}

impl<B: Bits> Column<B> {
    /// A column that counts up from its top.
    #[inline(always)]
    pub(crate) fn first(zero: B) -> Self {
        Self { rises: !zero, falls: zero, level: !zero, matches: zero }
    }

    /// The fields of [`Moves`], given the carry that the step to this column `made`.
    #[inline(always)]
    pub(crate) fn moves(&self, made: Carry<B>) -> [B; 3] {
        [self.rises, made.rises, !self.level]
    }
}

impl Column<Word> {
    pub(crate) const FIRST: Self =
        Self { rises: Wrapping(!0), falls: Wrapping(0), level: Wrapping(!0), matches: Wrapping(0) };
}

/// How cells differ from those to their left: what a row hands to the row below.
#[derive(Clone, Copy)]
pub(crate) struct Carry<B> {
    pub(crate) rises: B,
    pub(crate) falls: B,
    /// The first half of a transposition is in place.
    pub(crate) swaps: B,
}

impl Carry<Word> {
    /// What the top row of a table hands down.
    pub(crate) const TOP: Self = Self::unpack(Self::RISE);
    /// The packed form of a plain rise.
    pub(crate) const RISE: u8 = 1;

    #[inline(always)]
    pub(crate) const fn unpack(byte: u8) -> Self {
        let bits = byte as u64;
        Self {
            rises: Wrapping(bits & 1),
            falls: Wrapping(bits >> 1 & 1),
            swaps: Wrapping(bits >> 2),
        }
    }

    #[inline(always)]
    pub(crate) fn pack<K: Kernel>(self) -> u8 {
        let swaps = if K::SWAPS { self.swaps << 2 } else { Wrapping(0) };
        (self.rises | self.falls << 1 | swaps).0 as u8
    }

    /// The difference that a packed carry stands for.
    #[inline(always)]
    pub(crate) fn difference(byte: u8) -> isize {
        isize::from(byte & 1) - isize::from(byte >> 1 & 1)
    }
}

/// A distance with unit costs.
pub(crate) trait Kernel {
    /// The cost of replacing a symbol.
    const REPLACE: usize;
    /// Whether swapping two neighbours is one edit.
    const SWAPS: bool = false;

    /// Moves `column` on by a symbol that equals the rows in `matches`. The lowest bits of `above`
    /// come from the row above; the result has the carry of every row.
    fn step<B: Bits>(column: &mut Column<B>, matches: B, above: Carry<B>) -> Carry<B>;
}

pub(crate) struct Levenshtein;

impl Kernel for Levenshtein {
    const REPLACE: usize = 1;

    #[inline(always)]
    fn step<B: Bits>(column: &mut Column<B>, matches: B, above: Carry<B>) -> Carry<B> {
        myers(column, matches, column.falls, above)
    }
}

pub(crate) struct Osa;

impl Kernel for Osa {
    const REPLACE: usize = 1;
    const SWAPS: bool = true;

    #[inline(always)]
    fn step<B: Bits>(column: &mut Column<B>, matches: B, above: Carry<B>) -> Carry<B> {
        let swaps = !column.level & matches;
        let swapped = ((swaps + swaps) | above.swaps) & column.matches;
        column.matches = matches;
        Carry { swaps, ..myers(column, matches, column.falls | swapped, above) }
    }
}

pub(crate) struct Indel;

impl Kernel for Indel {
    const REPLACE: usize = 2;

    #[inline(always)]
    fn step<B: Bits>(column: &mut Column<B>, matches: B, above: Carry<B>) -> Carry<B> {
        let claimed = column.rises & matches;
        let sum = column.rises + claimed + above.falls;
        // The carries of that sum.
        let falls = claimed | (column.rises & !sum);
        column.rises = sum | (column.rises & !matches);
        column.falls = !column.rises;
        Carry { rises: !falls, falls, swaps: above.swaps }
    }
}

/// Myers's step, where the cells in `level` are already known to equal their diagonal neighbours.
#[inline(always)]
fn myers<B: Bits>(column: &mut Column<B>, matches: B, level: B, above: Carry<B>) -> Carry<B> {
    let matches = matches | above.falls;
    let level = (((matches & column.rises) + column.rises) ^ column.rises) | (matches | level);
    let (rises, falls) = (column.falls | !(level | column.rises), level & column.rises);
    let rises_above = (rises + rises) | above.rises;
    column.rises = (falls + falls) | above.falls | !(level | rises_above);
    column.falls = rises_above & level;
    column.level = level;
    Carry { rises, falls, swaps: above.swaps }
}

/// The cheapest ways into 64 cells of a column of a Levenshtein table.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Moves {
    pub(crate) from_above: u64,
    pub(crate) from_left: u64,
    /// A match is always among the cheapest, and needs no bit.
    pub(crate) by_substitution: u64,
}

impl From<[u64; 3]> for Moves {
    #[inline(always)]
    fn from([from_above, from_left, by_substitution]: [u64; 3]) -> Self {
        Self { from_above, from_left, by_substitution }
    }
}

/// Steps a column of several words, shows each word's moves to `record`, and returns the carry of
/// the last row.
#[inline(always)]
pub(crate) fn step_words<K: Kernel, const WORDS: usize>(
    column: &mut [Column<Word>; WORDS],
    matches: &[u64; WORDS],
    mut carry: Carry<Word>,
    mut record: impl FnMut(usize, Moves),
) -> Carry<Word> {
    for (word, (part, &matches)) in column.iter_mut().zip(matches).enumerate() {
        let made @ Carry { rises, falls, swaps } = K::step(part, Wrapping(matches), carry);
        record(word, part.moves(made).map(|bits| bits.0).into());
        carry = Carry { rises: rises >> 63, falls: falls >> 63, swaps: swaps >> 63 };
    }
    carry
}

/// The cell `rows` below the one that holds `top`.
#[inline(always)]
pub(crate) fn cell_below(top: usize, column: &[Column<Word>], rows: usize) -> usize {
    column.iter().enumerate().fold(top, |cell, (word, part)| {
        let inside = below(rows.saturating_sub(64 * word));
        cell + (part.rises.0 & inside).count_ones() as usize
            - (part.falls.0 & inside).count_ones() as usize
    })
}

/// The bits below `end`.
#[inline(always)]
pub(crate) fn below(end: usize) -> u64 {
    !u64::MAX.unbounded_shl(end as u32)
}
