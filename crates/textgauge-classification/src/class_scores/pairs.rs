//! Counts the pairs that two sorted lists put in one order, which is all that a plain ROC-AUC needs.

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u64x8};

/// So many keys of one list are compared with as many of the other at once.
const BLOCK: usize = 8;

/// The number of pairs of a key from each sorted list in which that of `lows` is lower.
///
/// This is a merge that steps by blocks, since one that steps by keys waits for each comparison.
pub(super) fn count_lower(lows: &[u64], highs: &[u64]) -> u128 {
    dispatch!(Level::new(), simd => {
        let (mut lows, mut highs, mut count) = (lows, highs, 0);
        while let Some(low) = lows.first_chunk::<BLOCK>()
            && let Some(high) = highs.first_chunk::<BLOCK>()
        {
            let lanes = u64x8::from_slice(simd, high);
            let mut lower = 0;
            for &key in low {
                lower += lanes.simd_gt(key).to_bitmask().count_ones() as usize;
            }
            // Either the lows of this block are below all later highs, or no later low is below
            // the highs of this block.
            let passed_lows = select_unpredictable(low[BLOCK - 1] < high[BLOCK - 1], BLOCK, 0);
            count += (lower + passed_lows * (highs.len() - BLOCK)) as u128;
            lows = &lows[passed_lows..];
            highs = &highs[BLOCK - passed_lows..];
        }
        let below = |high| lows.partition_point(|low| low < high) as u128;
        count + highs.iter().map(below).sum::<u128>()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_a_look_at_every_pair() {
        let mut state = 1u64;
        let mut below = move |limit: u64| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (state >> 20) % limit
        };
        for round in 0..2000 {
            let distinct = [1, 3, 40, 1 << 40][round % 4];
            let [lows, highs] = [0, below(distinct)].map(|shift| {
                let mut keys: Vec<_> =
                    (0..below(70)).map(|_| below(distinct) + shift / 2).collect();
                keys.sort_unstable();
                keys
            });
            let lower = lows.iter().map(|low| highs.iter().filter(|high| low < high).count());
            assert_eq!(count_lower(&lows, &highs), lower.sum::<usize>() as u128);
        }
    }
}
