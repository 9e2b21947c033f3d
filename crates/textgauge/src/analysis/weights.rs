//! How often each unit counts in each resample.

use std::ops::Range;

use fearless_simd::{Level, dispatch};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// How many resamples are drawn and summed at a time.
pub(super) const LANES: usize = 32;

/// One number for each resample of a block.
pub(super) type Lanes = [f64; LANES];

/// A trial of randomization draws at most this many random words. Their highest bits decide for the
/// first units, their next bits for as many more, and so on.
const WORDS_OF_SWAPS: usize = 512;

/// The most units that those words can decide for.
pub(super) const MOST_UNITS: usize = WORDS_OF_SWAPS * u32::BITS as usize;

/// From so many units on, the bootstrap draws each one's weight on its own, by Poisson's law. The
/// size of a resample then varies, by too little to matter to a score.
pub(super) const FEWEST_FOR_POISSON: usize = 1_000;

/// Poisson's law with a mean of 1, for a random byte: the weight is how many of these it reaches.
/// They are rounded so that the mean and the variance stay exactly 1.
const POISSON_BOUNDS: [u8; 5] = [95, 187, 236, 251, 255];

/// A way to weigh units anew.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Scheme {
    /// As many draws with replacement as there are units.
    Bootstrap,
    /// A weight of 1 swaps a unit's outputs between two systems.
    Swaps,
    /// The jackknife: resample `i` has every unit but `i`.
    LeaveOneOut,
}

/// The weights of up to [`LANES`] resamples.
#[derive(Default)]
pub(super) struct Weights {
    /// Those of the first resample, then of the second.
    times: Vec<u32>,
    units: usize,
    random_words: Vec<u32>,
    random_bytes: Vec<u8>,
}

impl Weights {
    /// For each resample, the weight of each unit.
    pub(super) fn resamples(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        self.times.chunks_exact(self.units)
    }
}

/// Draws the same weights for all systems and metrics.
pub(super) struct Drawer {
    scheme: Scheme,
    seed: u64,
    units: usize,
    /// Where a unit stands for many equal segments, the law of its weight. Otherwise empty.
    laws: Vec<Law>,
}

impl Drawer {
    /// For units that each stand for so many `copies` of themselves.
    pub(super) fn new(scheme: Scheme, seed: u64, copies: &[u32]) -> Self {
        let law = if scheme == Scheme::Swaps { Law::of_swaps } else { Law::of_bootstrap };
        let has_copies = copies.iter().any(|&count| count > 1);
        let laws = copies.iter().filter(|_| has_copies).map(|&count| law(count)).collect();
        Self { scheme, seed, units: copies.len(), laws }
    }

    /// Each resample has a random stream of its own, so neither blocks nor threads change it.
    pub(super) fn draw(&self, resamples: Range<usize>, weights: &mut Weights) {
        let Weights { times, units, random_words, random_bytes } = weights;
        *units = self.units;
        times.resize(resamples.len() * self.units, 0);
        random_words.resize(self.units, 0);
        random_bytes.resize(self.units, 0);

        for (resample, times) in resamples.zip(times.chunks_exact_mut(self.units)) {
            let mut random = ChaCha8Rng::seed_from_u64(self.seed);
            random.set_stream(resample as u64);
            match self.scheme {
                Scheme::LeaveOneOut => {
                    times.fill(1);
                    times[resample] = 0;
                }
                _ if !self.laws.is_empty() => {
                    random.fill(&mut random_words[..]);
                    draw_by_laws(&self.laws, random_words, times);
                }
                Scheme::Bootstrap if self.units >= FEWEST_FOR_POISSON => {
                    random.fill(&mut random_bytes[..]);
                    dispatch!(Level::new(), _ => draw_by_poisson(random_bytes, times));
                }
                Scheme::Bootstrap => {
                    random.fill(&mut random_words[..]);
                    draw_with_replacement(random_words, times);
                }
                Scheme::Swaps => {
                    let random_words = &mut random_words[..self.units.min(WORDS_OF_SWAPS)];
                    random.fill(random_words);
                    toss_coins(random_words, times);
                }
            }
        }
    }
}

#[inline(always)]
fn draw_by_poisson(random_bytes: &[u8], times: &mut [u32]) {
    for (times, &byte) in times.iter_mut().zip(random_bytes) {
        let reached: u8 = POISSON_BOUNDS.iter().map(|&bound| u8::from(byte >= bound)).sum();
        *times = reached.into();
    }
}

fn draw_with_replacement(random_words: &[u32], times: &mut [u32]) {
    times.fill(0);
    let units = times.len() as u64;
    for &word in random_words {
        times[((u64::from(word) * units) >> u32::BITS) as usize] += 1;
    }
}

fn toss_coins(random_words: &[u32], times: &mut [u32]) {
    for (bit, times) in (0..u32::BITS).rev().zip(times.chunks_mut(WORDS_OF_SWAPS)) {
        for (times, word) in times.iter_mut().zip(random_words) {
            *times = word >> bit & 1;
        }
    }
}

fn draw_by_laws(laws: &[Law], random_words: &[u32], times: &mut [u32]) {
    for ((times, law), &word) in times.iter_mut().zip(laws).zip(random_words) {
        *times = law.count(word);
    }
}

/// A distribution of counts, as a table in which a random word is looked up. A unit is drawn
/// thousands of times, so the table is several times faster than a sampler for any parameters.
struct Law {
    lowest: u32,
    /// For each count from the lowest, the first word that stands for a higher one.
    bounds: Vec<u32>,
    /// For each value of a word's highest byte, how many bounds are lower than all such words.
    /// That leaves one or two to search, where a search of all would wait on memory at each step.
    passed: Vec<u32>,
}

impl Law {
    /// The count that a random `word` stands for.
    fn count(&self, word: u32) -> u32 {
        let byte = (word >> 24) as usize;
        let passed = self.passed[byte];
        let near = &self.bounds[passed as usize..self.passed[byte + 1] as usize];
        self.lowest + passed + near.partition_point(|&bound| bound <= word) as u32
    }

    /// Poisson's law; see [`FEWEST_FOR_POISSON`].
    fn of_bootstrap(copies: u32) -> Self {
        let mean = f64::from(copies);
        Self::around(mean, |count| mean / (count + 1.0))
    }

    /// The binomial law of fair coins.
    fn of_swaps(copies: u32) -> Self {
        let coins = f64::from(copies);
        Self::around(coins / 2.0, |count| (coins - count).max(0.0) / (count + 1.0))
    }

    /// `step` gives the chance of the next count over that of a count.
    fn around(mean: f64, step: impl Fn(f64) -> f64) -> Self {
        // Counts further from the mean are rarer than one word in 2³².
        let reach = 7.0 * mean.sqrt() + 7.0;
        let lowest = (mean - reach).max(0.0) as u32;
        let mut chance = 1.0;
        let mut total = 0.0;
        let mut running_totals = Vec::new();
        for count in lowest..=(mean + reach) as u32 {
            total += chance;
            running_totals.push(total);
            chance *= step(count.into());
        }
        let below_total = running_totals.iter().filter(|&&sum| sum < total);
        let bounds: Vec<_> =
            below_total.map(|sum| (sum / total * f64::from(u32::MAX)) as u32).collect();
        let passed =
            |byte: u64| bounds.partition_point(|&bound| u64::from(bound) < byte << 24) as u32;
        Self { lowest, passed: (0..=256).map(passed).collect(), bounds }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_law_gives_the_count_that_a_walk_through_its_bounds_does() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        for law in
            [Law::of_swaps(1), Law::of_swaps(8), Law::of_bootstrap(2), Law::of_bootstrap(900)]
        {
            let edges = law.bounds.iter().flat_map(|&bound| [bound.saturating_sub(1), bound]);
            for word in edges.chain([0, u32::MAX]).chain((0..300).map(|_| random.random())) {
                let reached = law.bounds.iter().filter(|&&bound| bound <= word).count();
                assert_eq!(law.count(word), law.lowest + reached as u32);
            }
        }
    }

    #[test]
    fn all_bytes_together_give_a_mean_and_a_variance_of_one() {
        let mut times = [0; 256];
        draw_by_poisson(&Vec::from_iter(0..=u8::MAX), &mut times);
        assert_eq!(times.iter().sum::<u32>(), 256);
        assert_eq!(times.iter().map(|weight| weight.abs_diff(1).pow(2)).sum::<u32>(), 256);
    }

    #[test]
    fn weights_have_the_mean_and_the_variance_of_their_copies() {
        const RESAMPLES: usize = 2000;
        for copies in [vec![1; 600], vec![1; FEWEST_FOR_POISSON], vec![1, 2, 40, 1_000_000]] {
            for (scheme, mean, variance) in
                [(Scheme::Bootstrap, 1.0, 1.0), (Scheme::Swaps, 0.5, 0.25)]
            {
                let mut weights = Weights::default();
                Drawer::new(scheme, 1, &copies).draw(0..RESAMPLES, &mut weights);
                for unit in [0, 1, 2, copies.len() - 1] {
                    let count = f64::from(copies[unit]);
                    let standard = |times: &[u32]| {
                        (f64::from(times[unit]) - mean * count) / (variance * count).sqrt()
                    };
                    let moment = |power| {
                        let powers = weights.resamples().map(|times| standard(times).powi(power));
                        powers.sum::<f64>() / RESAMPLES as f64
                    };
                    assert!(moment(1).abs() < 0.1 && (moment(2) - 1.0).abs() < 0.15, "{scheme:?}");
                }
            }
        }
    }
}
