//! The words of one column in SIMD lanes, each a step behind the word above it.
//!
//! A word needs only the carry that the word above made for the same symbol, so with that delay all
//! of them step at once. Eight words then take about as long as two do one by one.

use std::num::Wrapping;

use fearless_simd::prelude::*;
use textgauge_text::Id;

use super::bits::{Carry, Column, Kernel, Word};

/// Steps `WORDS` words through `target`, replacing the packed `carries` of the row above with those
/// of the last row, and returns the last column. `record` sees each step's number and moves.
#[inline(always)]
pub(super) fn cross<K: Kernel, S: Simd, V: SimdInt<S, Element = u64>, const WORDS: usize>(
    simd: S,
    masks: &[[u64; WORDS]],
    target: &[Id],
    carries: &mut [u8],
    mut record: impl FnMut(usize, [V; 3]),
) -> [Column<Word>; WORDS] {
    let splat = |value: u64| V::splat(simd, value);
    let (zero, lanes) = (splat(0), V::from_fn(simd, |lane| lane as u64));
    let [by_one, by_two, by_four] = [1, 2, 4].map(|delay| (lanes & splat(delay)).simd_eq(zero));
    let (mut one, mut two, mut four) = (zero, [zero; 2], [zero; 4]);
    // Without a match or a carry a first column stays as it is, so the lanes that wait need no mask.
    let (mut column, mut last) = (Column::first(zero), Column::first(zero));
    let mut handed = Carry { rises: zero, falls: zero, swaps: zero };
    for step in 0..target.len() + WORDS - 1 {
        let (row, above) = match (target.get(step), carries.get(step)) {
            (Some(&id), Some(&carry)) => (V::from_slice(simd, &masks[id as usize]), carry),
            _ => (zero, 0),
        };
        // Each lane's matches wait as many steps as its number, bit by bit of that number.
        let after_one = by_one.select(row, one);
        let after_two = by_two.select(after_one, two[1]);
        let matches = if WORDS > 4 { by_four.select(after_two, four[3]) } else { after_two };
        (one, two, four) = (row, [after_one, two[0]], [after_two, four[0], four[1], four[2]]);

        let Carry { rises, falls, swaps } = Carry::unpack(above);
        let above = Carry {
            rises: handed.rises.shift_elements_right::<1>(rises.0),
            falls: handed.falls.shift_elements_right::<1>(falls.0),
            swaps: handed.swaps.shift_elements_right::<1>(swaps.0),
        };
        let made = K::step(&mut column, matches, above);
        record(step, column.moves(made));
        let swaps = if K::SWAPS { made.swaps >> 63 } else { zero };
        handed = Carry { rises: made.rises >> 63, falls: made.falls >> 63, swaps };
        if let Some(carry) = carries.get_mut(step.wrapping_sub(WORDS - 1)) {
            *carry = (handed.rises | handed.falls << 1 | swaps << 2).as_slice()[WORDS - 1] as u8;
        }
        if let Some(lane) = (step + 1).checked_sub(target.len()) {
            let is_done = lanes.simd_eq(splat(lane as u64));
            last.rises = is_done.select(column.rises, last.rises);
            last.falls = is_done.select(column.falls, last.falls);
        }
    }
    std::array::from_fn(|word| {
        let mut column = Column::FIRST;
        column.rises = Wrapping(last.rises.as_slice()[word]);
        column.falls = Wrapping(last.falls.as_slice()[word]);
        column
    })
}
