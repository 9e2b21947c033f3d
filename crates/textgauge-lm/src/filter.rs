//! Chooses texts by their perplexity.

use textgauge_core::message::option;
use textgauge_core::{Error, Pace, Result, message, paced};

/// Which texts to keep: those within every bound that is set.
///
/// Take their perplexities from a scorer that was made [`for_filtering`](crate::Scorer::for_filtering).
///
/// ```
/// use textgauge_lm::Filter;
///
/// let best_half = Filter { max_percentile: Some(50.0), ..Filter::default() };
/// assert_eq!(best_half.select(&[310.0, 45.0, 9000.0, 120.0]), [false, true, false, true]);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Filter {
    /// The lowest perplexity that is kept.
    pub min_perplexity: Option<f64>,
    /// The highest perplexity that is kept.
    pub max_perplexity: Option<f64>,
    /// Drops this percentage of all texts: those with the lowest perplexities.
    pub min_percentile: Option<f64>,
    /// Keeps no more than this percentage of all texts: those with the lowest perplexities.
    pub max_percentile: Option<f64>,
    #[doc(hidden)]
    pub _extensible: textgauge_core::Extensible,
}

impl Filter {
    /// Refuses bounds that make no sense.
    ///
    /// # Errors
    /// If a percentile is not from 0 to 100, or nothing lies between the bounds.
    pub fn check(&self) -> Result<()> {
        let [lowest, highest] = self.percentiles();
        for (name, percentile) in [("min_percentile", lowest), ("max_percentile", highest)] {
            if !(0.0..=100.0).contains(&percentile) {
                return Err(Error::usage(message!("{} must be from 0 to 100", option(name))));
            }
        }
        if lowest >= highest {
            return Err(Error::usage("no text lies between the percentiles of the filter"));
        }
        if self.perplexities().is_empty() {
            return Err(Error::usage("no perplexity lies between the bounds of the filter"));
        }
        Ok(())
    }

    /// Whether [`select`](Self::select) must be given all texts at once.
    pub fn ranks(&self) -> bool {
        self.min_percentile.or(self.max_percentile).is_some()
    }

    /// Whether to keep each of the texts with these `perplexities`.
    ///
    /// A percentile becomes the nearest whole number of texts, and of equal texts the earlier ranks
    /// lower. Filters that meet at a percentile thus share no text and miss none.
    pub fn select(&self, perplexities: &[f64]) -> Vec<bool> {
        let is_bounded = self.min_perplexity.or(self.max_perplexity).is_some();
        let within = |value| !is_bounded || self.perplexities().contains(value);
        let mut kept: Vec<_> = perplexities.iter().map(within).collect();
        if self.ranks() {
            let mut ranking: Vec<_> = (0..kept.len()).collect();
            let mut pace = Pace::default();
            ranking.sort_unstable_by_key(|&at| {
                pace.advance(1);
                // Without its sign, an undefined perplexity ranks last on every processor.
                (perplexities[at].abs().to_bits(), at)
            });
            let rank_of = |percentile: f64| (percentile * kept.len() as f64 / 100.0).round();
            let [first, end] = self.percentiles().map(|percentile| rank_of(percentile) as usize);
            for (rank, at) in paced(ranking.into_iter().enumerate()) {
                kept[at] &= (first..end).contains(&rank);
            }
        }
        kept
    }

    fn perplexities(&self) -> std::ops::RangeInclusive<f64> {
        self.min_perplexity.unwrap_or(0.0)..=self.max_perplexity.unwrap_or(f64::INFINITY)
    }

    fn percentiles(&self) -> [f64; 2] {
        [self.min_percentile.unwrap_or(0.0), self.max_percentile.unwrap_or(100.0)]
    }
}
