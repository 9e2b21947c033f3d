//! Turns the counts of one order into probabilities.
//!
//! Every smoothing has the same form. Each n-gram keeps some weight and sets some aside, and
//!
//! ```text
//! p(word | context) = (kept + all set aside × p(word | shorter context)) / (all kept + all set aside)
//! ```
//!
//! where "all" sums over the n-grams of the context. Below the unigrams, all words are equally
//! likely. The back-off weight of a context is the share that it sets aside.

use textgauge_core::message::switch;
use textgauge_core::{Error, Result, message, paced};

use super::Discounts;
use super::corpus::{END, START, UNKNOWN};
use super::count::{Counted, Counts};
use crate::listed::Ngram;
use crate::{Padding, Smoothing, TrainConfig};

/// The probability that marks an n-gram as pruned.
pub(super) const PRUNED: f32 = -1.0;

pub(super) struct Estimator<'c> {
    config: &'c TrainConfig,
    /// The finished orders, with probabilities and back-off weights that are not yet logarithms.
    pub(super) levels: Vec<Vec<Ngram>>,
    pub(super) discounts: Vec<Discounts>,
    /// The number of words that the model can predict.
    vocabulary: f64,
}

/// The weights of an n-gram, or their sums over a context.
#[derive(Clone, Copy, Default)]
struct Weights {
    kept: f64,
    set_aside: f64,
}

/// How the n-grams of one order share out their counts.
struct Rule {
    /// By count, up to 3: what an n-gram loses of it, and what it sets aside.
    amounts: [(f64, f64); 4],
    /// What each context sets aside besides.
    per_context: f64,
    /// N-grams seen at most this often are pruned.
    threshold: u32,
    unigrams: bool,
}

impl Rule {
    #[inline(always)]
    fn prunes(&self, ngram: &Counted) -> bool {
        (ngram.count <= self.threshold) & !(self.unigrams & (ngram.word <= END))
    }

    #[inline(always)]
    fn weights(&self, ngram: &Counted, count: u32) -> Weights {
        let (lost, set_aside) = self.amounts[count.min(3) as usize];
        let kept = f64::from(count) - lost;
        if self.prunes(ngram) {
            Weights { kept: 0.0, set_aside: set_aside + kept }
        } else {
            Weights { kept, set_aside }
        }
    }
}

impl<'c> Estimator<'c> {
    pub(super) fn new(config: &'c TrainConfig) -> Self {
        Self { config, levels: Vec::new(), discounts: Vec::new(), vocabulary: 0.0 }
    }

    /// Adds the next order. `longer` is the order above it, unless it is the highest.
    pub(super) fn add(&mut self, counts: Counts, longer: Option<&Counts>) -> Result<()> {
        let adjusted = self.adjusted_counts(&counts.ngrams, longer);
        let rule = self.rule(&counts, &adjusted, longer.is_none())?;
        let mut sums = vec![Weights::default(); self.levels.last().map_or(1, Vec::len)];
        for (ngram, &count) in paced(counts.ngrams.iter().zip(&adjusted)) {
            let (sum, weights) = (&mut sums[ngram.context as usize], rule.weights(ngram, count));
            sum.kept += weights.kept;
            sum.set_aside += weights.set_aside;
        }
        let shares = |context: usize| {
            let set_aside = sums[context].set_aside + rule.per_context;
            let total = sums[context].kept + set_aside;
            if total > 0.0 { (1.0 / total, set_aside / total) } else { (0.0, 1.0) }
        };
        for (context, ngram) in paced(self.levels.last_mut().into_iter().flatten().enumerate()) {
            ngram.backoff = shares(context).1 as f32;
        }

        let (shorter, mut adjusted) = (self.levels.last(), adjusted.into_iter());
        let estimate = |ngram: Counted| {
            let kept = rule.weights(&ngram, adjusted.next().unwrap_or(0)).kept;
            let (scale, backoff) = shares(ngram.context as usize);
            let below = match shorter {
                Some(shorter) => f64::from(shorter[ngram.suffix as usize].log10),
                None => self.below_unigrams(&ngram),
            };
            let log10 =
                if rule.prunes(&ngram) { PRUNED } else { (kept * scale + backoff * below) as f32 };
            Ngram { context: ngram.context, word: ngram.word, log10, backoff: 1.0 }
        };
        // Both types have the same size, so this reuses the memory.
        let mut level: Vec<_> = paced(counts.ngrams.into_iter()).map(estimate).collect();
        if rule.unigrams && self.config.padding == Padding::Single {
            // It is never predicted; this is what lmplz writes.
            level[START as usize].log10 = 1.0;
        }
        if rule.unigrams && self.config.padding == Padding::None {
            // They are listed only because other tools refuse a model without them.
            level[START as usize].log10 = 0.0;
            level[END as usize].log10 = 0.0;
        }
        self.levels.push(level);
        Ok(())
    }

    fn below_unigrams(&self, unigram: &Counted) -> f64 {
        if self.config.smoothing == Smoothing::KneserNey && !self.config.interpolate_unigrams {
            f64::from(unigram.word == UNKNOWN)
        } else {
            1.0 / self.vocabulary
        }
    }

    /// The counts that the smoothing works on.
    fn adjusted_counts(&self, ngrams: &[Counted], longer: Option<&Counts>) -> Vec<u32> {
        let (smoothing, single) = (self.config.smoothing, self.config.padding == Padding::Single);
        let mut counts = vec![0; ngrams.len()];
        let longer = longer.filter(|_| matches!(smoothing, Smoothing::KneserNey | Smoothing::AddK));
        for ngram in longer.iter().flat_map(|longer| paced(longer.ngrams.iter())) {
            counts[ngram.suffix as usize] += 1;
        }
        // An n-gram with no word to its left begins a sentence, where no higher order exists.
        for (count, ngram) in paced(counts.iter_mut().zip(ngrams)) {
            *count = match (smoothing, *count) {
                (Smoothing::AddK, _) if longer.is_some() && !single => 0,
                (_, 0) => ngram.count,
                // Add-k never looks at a shorter context, so the lower orders are uniform.
                (Smoothing::AddK, _) => 0,
                (_, words_to_the_left) => words_to_the_left,
            };
        }
        if self.levels.is_empty() && single {
            counts[START as usize] = 0;
        }
        counts
    }

    fn rule(&mut self, counts: &Counts, adjusted: &[u32], highest: bool) -> Result<Rule> {
        let (config, order) = (self.config, self.levels.len() + 1);
        let threshold = config.prune.get(order - 1).or(config.prune.last()).map_or(0, |&n| n);
        let mut rule =
            Rule { amounts: [(0.0, 0.0); 4], per_context: 0.0, threshold, unigrams: order == 1 };
        if rule.unigrams {
            let predicted = counts.ngrams.iter().filter(|unigram| match unigram.word {
                UNKNOWN => true,
                START if config.padding == Padding::Single => false,
                _ => unigram.count > 0 && !rule.prunes(unigram),
            });
            self.vocabulary = (predicted.count() as u64).max(config.vocab_pad) as f64;
        }
        match config.smoothing {
            Smoothing::Mle => {}
            Smoothing::AddK => rule.per_context = config.k * self.vocabulary,
            Smoothing::WittenBell if rule.unigrams && !config.interpolate_unigrams => {}
            Smoothing::WittenBell => rule.amounts[1..].fill((0.0, 1.0)),
            Smoothing::KneserNey => {
                let discounts = self.discounts_of(counts, adjusted, highest)?;
                let amounts = discounts.amounts.map(|amount| (amount.into(), amount.into()));
                rule.amounts[1..].copy_from_slice(&amounts);
                self.discounts.push(discounts);
            }
        }
        Ok(rule)
    }

    fn discounts_of(&self, counts: &Counts, adjusted: &[u32], highest: bool) -> Result<Discounts> {
        // In each lower order, lmplz takes the raw count of the n-gram that it meets last.
        let raw = if highest { None } else { Some(counts.sorted_last as usize) };
        let count = |(id, &count)| if Some(id) == raw { counts.ngrams[id].count } else { count };
        let contexts = counts.ngrams.iter().map(|ngram| ngram.context);
        let discounts = Discounts::estimate(paced(adjusted.iter().enumerate()).map(count))
            .and_then(|found| found.check_zeros(contexts.zip(adjusted.iter().copied())));
        match discounts {
            Ok(discounts) => Ok(discounts),
            Err(_) if self.config.discount_fallback => Ok(Discounts::FALLBACK),
            Err(why) => Err(Error::input(message!(
                "the {}-grams give no Kneser-Ney discounts, as {why}; train on more text, or set \
                 {}",
                self.levels.len() + 1,
                switch("discount_fallback")
            ))),
        }
    }
}
