//! One column of a cost table as bit vectors, and the step to the next column.
//!
//! Neighbouring cells differ by at most one, so a column is two bits a row. The steps are Myers's
//! (1999) and Hyyrö's (2003, 2004), written once for machine words and SIMD lanes alike.

use std::num::Wrapping;
use std::ops::{Add, BitAnd, BitOr, BitXor, Not, Shr};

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
        [self.rises, !made.no_rises, !self.level]
    }

    /// What the next column hands down, if its cells in `level` equal their diagonal neighbours.
    #[inline(always)]
    fn carry(&self, level: B, swaps: B) -> Carry<B> {
        Carry { no_rises: !self.falls & (level | self.rises), falls: level & self.rises, swaps }
    }

    /// Becomes the next column, given the carry from `above` each row. The cells in `known` equal
    /// their diagonal neighbours whatever that carry is.
    #[inline(always)]
    fn advance(&mut self, known: B, above: Carry<B>) {
        self.rises = above.falls | (!known & above.no_rises);
        self.falls = known & !above.no_rises;
    }
}

impl Column<Word> {
    pub(crate) const FIRST: Self =
        Self { rises: Wrapping(!0), falls: Wrapping(0), level: Wrapping(!0), matches: Wrapping(0) };
}

/// How cells differ from those to their left: what a row hands to the row below.
#[derive(Clone, Copy)]
pub(crate) struct Carry<B> {
    /// The cell is no higher. Keeping the opposite of a rise spares a step all its negations.
    pub(crate) no_rises: B,
    pub(crate) falls: B,
    /// The first half of a transposition is in place.
    pub(crate) swaps: B,
}

impl<B: Shr<u32, Output = B>> Carry<B> {
    /// The carry of the last of 64 rows, in the lowest bit.
    #[inline(always)]
    pub(crate) fn of_last_row<K: Kernel>(self, zero: B) -> Self {
        let swaps = if K::SWAPS { self.swaps >> 63 } else { zero };
        Self { no_rises: self.no_rises >> 63, falls: self.falls >> 63, swaps }
    }
}

impl Carry<Word> {
    /// What the top row of a table hands down.
    pub(crate) const TOP: Self = Self::unpack(Self::RISE);
    /// The packed form of a plain rise.
    pub(crate) const RISE: u8 = 0;

    #[inline(always)]
    pub(crate) const fn unpack(byte: u8) -> Self {
        let bits = byte as u64;
        Self {
            no_rises: Wrapping(bits & 1),
            falls: Wrapping(bits >> 1 & 1),
            swaps: Wrapping(bits >> 2),
        }
    }

    #[inline(always)]
    pub(crate) fn pack<K: Kernel>(self) -> u8 {
        let swaps = if K::SWAPS { self.swaps << 2 } else { Wrapping(0) };
        (self.no_rises | self.falls << 1 | swaps).0 as u8
    }

    /// The difference that a packed carry stands for.
    #[inline(always)]
    pub(crate) fn difference(byte: u8) -> isize {
        1 - isize::from(byte & 1) - isize::from(byte >> 1 & 1)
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

    /// The same for rows that are no neighbours, so that `above` has a carry for each of them.
    fn step_apart<B: Bits>(column: &mut Column<B>, matches: B, above: Carry<B>) -> Carry<B>;
}

pub(crate) struct Levenshtein;

impl Kernel for Levenshtein {
    const REPLACE: usize = 1;

    #[inline(always)]
    fn step<B: Bits>(column: &mut Column<B>, matches: B, above: Carry<B>) -> Carry<B> {
        myers(column, matches, matches | column.falls, above)
    }

    #[inline(always)]
    fn step_apart<B: Bits>(column: &mut Column<B>, matches: B, above: Carry<B>) -> Carry<B> {
        let known = matches | column.falls;
        let made = column.carry(known | above.falls, above.swaps);
        column.advance(known, above);
        made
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
        Carry { swaps, ..myers(column, matches, matches | column.falls | swapped, above) }
    }

    #[inline(always)]
    fn step_apart<B: Bits>(column: &mut Column<B>, matches: B, above: Carry<B>) -> Carry<B> {
        let known = matches | column.falls | (above.swaps & column.matches);
        let made = column.carry(known | above.falls, !column.level & matches);
        column.advance(known, above);
        column.level = known | above.falls;
        column.matches = matches;
        made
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
        Carry { no_rises: falls, falls, swaps: above.swaps }
    }

    #[inline(always)]
    fn step_apart<B: Bits>(column: &mut Column<B>, matches: B, above: Carry<B>) -> Carry<B> {
        let falls = column.rises & (matches | above.falls);
        column.rises = above.falls | (column.rises & !matches);
        column.falls = !column.rises;
        Carry { no_rises: falls, falls, swaps: above.swaps }
    }
}

/// Myers's step. The cells in `known` are already known to equal their diagonal neighbours.
#[inline(always)]
fn myers<B: Bits>(column: &mut Column<B>, matches: B, known: B, above: Carry<B>) -> Carry<B> {
    // A fall starts at a match and runs down while the column rises, as the carry of a sum does.
    let claimed = matches & column.rises;
    let changed = (claimed + (column.rises + above.falls)) ^ column.rises;
    column.level = changed | known;
    let made = column.carry(column.level, above.swaps);
    let no_rises = (made.no_rises + made.no_rises) | above.no_rises;
    column.advance(known, Carry { no_rises, falls: changed ^ claimed, ..above });
    made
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
        let made @ Carry { no_rises, falls, swaps } = K::step(part, Wrapping(matches), carry);
        record(word, part.moves(made).map(|bits| bits.0).into());
        carry = Carry { no_rises: no_rises >> 63, falls: falls >> 63, swaps: swaps >> 63 };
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
