//! How often each unit counts in each resample.

use std::ops::Range;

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
        let Weights { times, units, random_words } = weights;
        *units = self.units;
        times.resize(resamples.len() * self.units, 0);
        let shares_words = self.scheme == Scheme::Swaps && self.laws.is_empty();
        random_words
            .resize(if shares_words { self.units.min(WORDS_OF_SWAPS) } else { self.units }, 0);

        for (resample, times) in resamples.zip(times.chunks_exact_mut(self.units)) {
            let mut random = ChaCha8Rng::seed_from_u64(self.seed);
            random.set_stream(resample as u64);
            random.fill(&mut random_words[..]);
            match self.scheme {
                Scheme::LeaveOneOut => {
                    times.fill(1);
                    times[resample] = 0;
                }
                _ if !self.laws.is_empty() => draw_by_laws(&self.laws, random_words, times),
                Scheme::Bootstrap => draw_with_replacement(random_words, times),
                Scheme::Swaps => toss_coins(random_words, times),
            }
        }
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
        *times = law.lowest + law.bounds.partition_point(|&bound| bound <= word) as u32;
    }
}

/// A distribution of counts, as a table in which a random word is looked up. A unit is drawn
/// thousands of times, so the table is several times faster than a sampler for any parameters.
struct Law {
    lowest: u32,
    /// For each count from the lowest, the first word that stands for a higher one.
    bounds: Vec<u32>,
}

impl Law {
    /// Poisson's law. The size of a resample then varies, by too little to matter to a score where
    /// there are a thousand segments or more.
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
        let bounds = below_total.map(|sum| (sum / total * f64::from(u32::MAX)) as u32).collect();
        Self { lowest, bounds }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_have_the_mean_and_the_variance_of_their_copies() {
        const RESAMPLES: usize = 2000;
        for copies in [vec![1; 600], vec![1, 2, 40, 1_000_000]] {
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
