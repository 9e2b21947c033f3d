//! Tests 64 bytes of a text at once, from any place.

use std::ops::RangeInclusive;

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

pub(super) const WIDTH: usize = 64;

/// A text's bytes, followed by zeros if they are fewer than [`WIDTH`].
#[derive(Clone, Copy)]
pub(super) struct Padded<'a>(&'a [u8]);

impl<'a> Padded<'a> {
    /// A short text is copied to `zeros`.
    #[inline(always)]
    pub(super) fn new(bytes: &'a [u8], zeros: &'a mut [u8; WIDTH]) -> Self {
        if bytes.len() >= WIDTH {
            return Self(bytes);
        }
        zeros[..bytes.len()].copy_from_slice(bytes);
        Self(zeros)
    }

    /// Bit `i` tells whether the byte at `from + i` exists and is one of `values`.
    #[inline(always)]
    pub(super) fn find<S: Simd>(self, simd: S, from: usize, values: RangeInclusive<u8>) -> u64 {
        // Near the end the window starts earlier, and its first bits are dropped.
        let start = from.min(self.0.len() - WIDTH);
        let window = u8x64::from_slice(simd, &self.0[start..start + WIDTH]);
        let found = (window - *values.start()).simd_le(values.end() - values.start());
        found.to_bitmask().unbounded_shr((from - start) as u32)
    }
}
