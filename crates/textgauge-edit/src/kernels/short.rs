//! Distances between words, held in registers.
//!
//! Words take so little arithmetic that mispredicted branches would be most of their cost. So
//! common ends are found by counting bits, and matches by one vector comparison, with no table.

use std::hint::select_unpredictable;
use std::num::Wrapping;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16, u32x16};

use super::bits::{Carry, Column, Kernel};

/// The most symbols of a word, for which there are kernels that need no table.
pub const LONGEST_WORD: usize = 16;
const NOT_ASCII: u128 = u128::from_le_bytes([0x80; LONGEST_WORD]);

/// The distance, if both texts are ASCII and at most 16 bytes long.
#[inline(always)]
pub(crate) fn distance<K: Kernel>(a: &[u8], b: &[u8]) -> Option<usize> {
    let (long, short) = select_unpredictable(a.len() < b.len(), (b, a), (a, b));
    let (long_bits, short_bits) = pack_pair(long, short)?;
    let prefix = ((long_bits ^ short_bits).trailing_zeros() as usize / 8).min(short.len());
    let at_end = |bits: u128, len: usize| bits.wrapping_shl(8 * (LONGEST_WORD - len) as u32);
    let ends = at_end(long_bits, long.len()) ^ at_end(short_bits, short.len());
    let suffix = (ends.leading_zeros() as usize / 8).min(short.len() - prefix);

    let rows = long.len() - prefix - suffix;
    let symbols = &short[prefix..short.len() - suffix];
    Some(last_cell::<K>(rows, symbols.iter().map(|&symbol| positions(long_bits, symbol) >> prefix)))
}

/// The distance in any script, if `word` has at most 16 symbols.
#[inline]
pub(crate) fn id_distance<K: Kernel>(
    word: impl Iterator<Item = u32>,
    other: impl Iterator<Item = u32>,
) -> Option<usize> {
    let (mut ids, mut rows) = ([0; LONGEST_WORD], 0);
    for id in word {
        *ids.get_mut(rows)? = id;
        rows += 1;
    }
    if rows == 0 {
        return Some(other.count());
    }
    Some(dispatch!(Level::baseline(), simd => {
        let ids = u32x16::from_slice(simd, &ids);
        last_cell::<K>(rows, other.map(|id| ids.simd_eq(id).to_bitmask()))
    }))
}

/// The last cell of a table, given which rows match each column. No column comes without a row.
#[inline(always)]
fn last_cell<K: Kernel>(rows: usize, matches: impl Iterator<Item = u64>) -> usize {
    let (mut column, mut cell, last_row) = (Column::FIRST, rows as u64, rows.saturating_sub(1));
    for matches in matches {
        let carry = K::step(&mut column, Wrapping(matches), Carry::TOP);
        cell = cell + (!carry.no_rises.0 >> last_row & 1) - (carry.falls.0 >> last_row & 1);
    }
    cell as usize
}

/// Both texts as numbers padded with zeros, if both are ASCII and at most 16 bytes long.
#[inline(always)]
pub(super) fn pack_pair(a: &[u8], b: &[u8]) -> Option<(u128, u128)> {
    if a.len().max(b.len()) > LONGEST_WORD {
        return None;
    }
    let (a, b) = (pack(a), pack(b));
    ((a | b) & NOT_ASCII == 0).then_some((a, b))
}

/// A bit for each byte of `word` that equals `symbol`.
#[inline(always)]
pub(super) fn positions(word: u128, symbol: u8) -> u64 {
    // The baseline needs no check at run time, so this is inlined.
    dispatch!(Level::baseline(), simd => {
        u8x16::from_slice(simd, &word.to_le_bytes()).simd_eq(symbol).to_bitmask()
    })
}

/// Up to 16 bytes as a little-endian number, from loads that overlap.
#[inline(always)]
fn pack(bytes: &[u8]) -> u128 {
    let Some(last) = bytes.len().checked_sub(4) else {
        return bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte)).into();
    };
    let four =
        |at: usize| u64::from(bytes[at..].first_chunk().map_or(0, |b| u32::from_le_bytes(*b)));
    let (second, third) = (last.min(4), last.min(8));
    let low = four(0) | four(second) << (8 * second);
    let high =
        (four(third) | four(last) << (8 * (last - third))).unbounded_shr(8 * (8 - third) as u32);
    u128::from(low) | u128::from(high) << 64
}
