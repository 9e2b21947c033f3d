//! Trains a model in memory, one order at a time.
//!
//! An order's probabilities need the counts of the order above and the probabilities of the order
//! below, so no more than two orders' counts are ever held.

mod corpus;
mod count;
mod discounts;
mod estimate;
mod finish;

use serde::Serialize;
use textgauge_core::{Error, MAX_ORDER, Result, Warning, warning};

use crate::header::Header;
use crate::listed::Listed;
use crate::model::Storage;
use crate::{AsControl, Control, NgramModel, Padding, Smoothing, Tokenize, TrainConfig};
use corpus::Corpus;
use count::Counter;
pub use discounts::Discounts;
use estimate::Estimator;

/// What training found.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Summary {
    /// The number of lines.
    pub sentences: usize,
    /// The number of words in them.
    pub words: usize,
    /// How they were cut into words.
    pub tokenize: Tokenize,
    /// The number of n-grams of each order that the model keeps.
    pub ngram_counts: Vec<usize>,
    /// The discounts of each order, under Kneser-Ney smoothing.
    pub discounts: Vec<Discounts>,
    /// What the user should know about the model.
    pub warnings: Vec<Warning>,
}

impl TrainConfig {
    /// Trains a model on `lines`, one sentence each.
    ///
    /// # Errors
    /// If an option is faulty, the lines hold no word, or `control` stops the work.
    pub fn train(
        &self,
        lines: &[impl AsRef<str>],
        control: impl AsControl,
    ) -> Result<(NgramModel, Summary)> {
        let lines: Vec<_> = lines.iter().map(AsRef::as_ref).collect();
        let control = control.as_control();
        control.watch(|| self.train_on(&lines, control))
    }

    fn train_on(&self, lines: &[&str], control: Control) -> Result<(NgramModel, Summary)> {
        self.check()?;
        let tokenize = match self.tokenize {
            Tokenize::Auto => Tokenize::suiting(lines),
            chosen => chosen,
        };
        let cutter = tokenize.open(self.tokenizer_model.as_deref())?;
        let Corpus { vocabulary, tokens, sentences, words, stray_markers } =
            Corpus::read(lines, cutter, self, control)?;

        let mut estimator = Estimator::new(self);
        let (mut counter, mut counts) = Counter::unigrams(tokens, vocabulary.len(), self.order);
        for _ in 1..self.order {
            let longer = counter.extend(&counts);
            estimator.add(counts, Some(&longer))?;
            counts = longer;
        }
        drop(counter);
        estimator.add(counts, None)?;
        let Estimator { levels, discounts, .. } = estimator;
        let (vocabulary, levels) = finish::finish(vocabulary, levels, self, control)?;
        let header = Header {
            tokenize: Some(tokenize),
            tokenizer_model: cutter.model_hash().map(String::from),
            padding: self.padding,
            ..Header::default()
        };
        let model = NgramModel::new(Storage::Listed(Listed::new(vocabulary, levels)), header);

        let mut warnings = Vec::from_iter(discounts::fallback_warning(&discounts));
        if stray_markers > 0 {
            warnings.push(warning!(
                Input,
                "{stray_markers} markers <s> or </s> in the middle of lines were left out; each \
                 line is one sentence"
            ));
        }
        let ngram_counts = model.ngram_counts();
        Ok((model, Summary { sentences, words, tokenize, ngram_counts, discounts, warnings }))
    }

    /// Refuses options that make no sense. Training does this first.
    ///
    /// # Errors
    /// If an option is out of range, or does not suit the smoothing.
    pub fn check(&self) -> Result<()> {
        let refuse = |option, problem| Err(Error::option(option, problem));
        let interpolated = matches!(self.smoothing, Smoothing::KneserNey | Smoothing::WittenBell);
        Error::check_limit("the order", self.order, MAX_ORDER)?;
        if self.order == 0 {
            refuse("order", "must be at least 1")
        } else if !(1e-12..=1e12).contains(&self.k) {
            refuse("k", "must be positive: from 1e-12 to 1e12")
        } else if self.k != 1.0 && self.smoothing != Smoothing::AddK {
            refuse("k", "needs the smoothing add-k")
        } else if self.prune.len() > self.order {
            refuse("prune", "has more numbers than the model has orders")
        } else if !self.prune.is_sorted() {
            refuse("prune", "must not fall from one order to the next")
        } else if self.prunes() && !interpolated {
            refuse("prune", "needs the smoothing kneser-ney or witten-bell")
        } else if self.padding == Padding::Full && self.smoothing == Smoothing::KneserNey {
            refuse("padding", "must be single or none under the smoothing kneser-ney")
        } else {
            self.tokenize.open(self.tokenizer_model.as_deref()).map(drop)
        }
    }

    fn prunes(&self) -> bool {
        self.prune.last().is_some_and(|&threshold| threshold > 0)
    }
}
