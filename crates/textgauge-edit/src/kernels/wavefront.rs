//! The words of one column in SIMD lanes, each a step behind the word above it.
//!
//! A word needs only the carry that the word above made for the same symbol, so with that delay all
//! of them step at once. Sixteen words then take about as long as three do one by one.

use std::num::Wrapping;

use fearless_simd::prelude::*;
use fearless_simd::u64x4;
use textgauge_text::Id;

use super::bits::{Carry, Column, Kernel, Word};

pub(super) const LANES: usize = 4;
/// Matches are laid out so many steps early, since a vector is slow to load from fresh stores.
const AHEAD: usize = 4;
/// The buffer of matches starts over after so many steps.
const LAP: usize = 64;
/// How far past the current step the last of 16 words is laid out.
const REACH: usize = AHEAD + 16;

/// The vector and the lane of a word. Neighbouring words share a lane, so that only the carry of
/// the last vector has to change lanes.
#[inline(always)]
pub(super) fn place(word: usize, vectors: usize) -> (usize, usize) {
    (word % vectors, word / vectors)
}

/// Steps `WORDS` words through `target`, replacing the packed `carries` of the row above with those
/// of the last row, and returns the last column. `record` sees each step's number, and the number
/// and moves of each vector.
#[inline(always)]
pub(super) fn cross<K: Kernel, S: Simd, const VECTORS: usize, const WORDS: usize>(
    simd: S,
    masks: &[[u64; WORDS]],
    target: &[Id],
    carries: &mut [u8],
    mut record: impl FnMut(usize, usize, [u64x4<S>; 3]),
) -> [Column<Word>; WORDS] {
    let zero = u64x4::splat(simd, 0);
    // The matches of each step. Those of a symbol lie along a diagonal.
    let mut matches = [[zero; VECTORS]; LAP + REACH];
    for (step, &id) in target.iter().take(AHEAD).enumerate() {
        lay_out(&masks[id as usize], &mut matches[step..]);
    }
    // With no match and a level carry a first column stays as it is, so waiting lanes need no mask.
    let mut columns = [Column::first(zero); VECTORS];
    let mut handed = [Carry { no_rises: zero + 1, falls: zero, swaps: zero }; VECTORS];
    let mut last = [Column::FIRST; WORDS];
    for step in 0..target.len() + WORDS - 1 {
        let at = step % LAP;
        if let Some(&id) = target.get(step + AHEAD) {
            lay_out(&masks[id as usize], &mut matches[at + AHEAD..]);
        }
        let top = Carry::unpack(carries.get(step).copied().unwrap_or(Carry::RISE));
        let lowest = handed[VECTORS - 1];
        let mut above = Carry {
            no_rises: lowest.no_rises.shift_elements_right::<1>(top.no_rises.0),
            falls: lowest.falls.shift_elements_right::<1>(top.falls.0),
            swaps: lowest.swaps.shift_elements_right::<1>(top.swaps.0),
        };
        for vector in 0..VECTORS {
            let made = K::step(&mut columns[vector], matches[at][vector], above);
            record(step, vector, columns[vector].moves(made));
            above = std::mem::replace(&mut handed[vector], made.of_last_row::<K>(zero));
        }
        if let Some(carry) = carries.get_mut(step.wrapping_sub(WORDS - 1)) {
            let Carry { no_rises, falls, swaps } = handed[VECTORS - 1];
            *carry = (no_rises | falls << 1 | swaps << 2)[LANES - 1] as u8;
        }
        if let Some(word) = (step + 1).checked_sub(target.len()) {
            let (vector, lane) = place(word, VECTORS);
            // Indexing a copy lets the columns themselves stay in registers.
            let copy = columns.map(|column| [column.rises, column.falls]);
            let [rises, falls] = &copy[vector];
            last[word].rises = Wrapping(rises[lane]);
            last[word].falls = Wrapping(falls[lane]);
        }
        if at == LAP - 1 {
            matches.copy_within(LAP.., 0);
        }
    }
    last
}

/// Puts each word of a symbol's `mask` among the matches of the step at which it is due.
#[inline(always)]
fn lay_out<S: Simd, const VECTORS: usize, const WORDS: usize>(
    mask: &[u64; WORDS],
    steps: &mut [[u64x4<S>; VECTORS]],
) {
    for (word, matches) in steps[..WORDS].iter_mut().enumerate() {
        let (vector, lane) = place(word, VECTORS);
        matches[vector][lane] = mask[word];
    }
}
