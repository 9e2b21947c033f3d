//! BERTScore and transformer perplexity: all of `textgauge_neural`, and its log probabilities
//! turned into the scores of [`lm`](crate::lm).

use std::sync::Arc;

use serde::Deserialize;
pub use textgauge_io::read_document;
pub use textgauge_neural::*;

use crate::lm::{EntropyUnit, Likelihood, LogBase, LogprobConfig, LogprobSource, Perplexity};
use crate::options::{self, Options};
use crate::{Keep, Measured, Measurements, Signature, measured};

/// The perplexity of texts under a transformer, which may come a few at a time.
///
/// ```no_run
/// use textgauge::neural::{TransformerConfig, TransformerPerplexity};
/// use textgauge::{Keep, Threads};
///
/// let config = TransformerConfig { model: "openai-community/gpt2".into(), ..Default::default() };
/// let mut gpt2 = TransformerPerplexity::new(&config, Default::default(), Keep::NOTHING)?;
/// gpt2.add(&["The ferry left the harbour."], Threads::Auto, &mut |_| ())?;
/// println!("{}", gpt2.finish().scores()?["perplexity"].score);
/// # Ok::<(), textgauge::Error>(())
/// ```
pub struct TransformerPerplexity {
    model: LanguageModel,
    metric: Perplexity,
    measurements: Measurements<Likelihood>,
}

/// What a model made of one text.
pub struct Scored {
    /// The natural logarithm of each token's probability.
    pub log_probabilities: Vec<f32>,
    /// Their sum, with the text's counts.
    pub likelihood: Likelihood,
}

impl TransformerPerplexity {
    /// Opens the model, downloading it if need be. `unit` is that of the cross-entropy.
    ///
    /// # Errors
    /// If the model cannot be fetched or read, or the options do not suit it.
    pub fn new(config: &TransformerConfig, unit: EntropyUnit, keep: Keep) -> Result<Self> {
        let model = config.load()?;
        let metric =
            perplexity_of(&model.signature().clone().with("unit", serde_json::json!(unit)))?;
        Ok(Self { model, metric, measurements: Measurements::new(keep) })
    }

    /// The same from options by name: those of [`TransformerConfig`], and `unit`.
    ///
    /// # Errors
    /// As [`new`](Self::new), and if an option is unknown or has a wrong value.
    pub fn from_options(mut given: Options, keep: Keep) -> Result<Self> {
        let unit = Options::from_iter(given.remove_entry("unit"));
        let unit = options::resolve::<LogprobConfig>(&[], &unit)?.unit;
        Self::new(&options::resolve(&[], &given)?, unit, keep)
    }

    /// The model.
    pub fn model(&self) -> &LanguageModel {
        &self.model
    }

    /// The metric, which also gives the scores of a single text.
    pub fn metric(&self) -> &Perplexity {
        &self.metric
    }

    /// Scores more texts. `progress` is as for [`LanguageModel::log_probabilities`].
    ///
    /// # Errors
    /// If the model cannot score a text, or `control` stops the work.
    pub fn add(
        &mut self,
        texts: &[&str],
        control: impl AsControl,
        progress: &mut dyn FnMut(f64),
    ) -> Result<Vec<Scored>> {
        let rows = self.model.log_probabilities(texts, control, progress)?;
        let score = |(at, (log_probabilities, text)): (usize, (Vec<f32>, &&str))| {
            let values = log_probabilities.iter().map(|&value| Some(value.into()));
            let place = || unreachable!("a model's log probabilities are finite");
            let likelihood = Likelihood::of_logprobs(values, LogBase::E, None, place)
                .map_err(|error| error.in_segment(at))?
                .with_text(text);
            self.measurements.push(&self.metric, likelihood.clone());
            Ok(Scored { log_probabilities, likelihood })
        };
        rows.into_iter().zip(texts).enumerate().map(score).collect()
    }

    /// All that was added.
    pub fn finish(self) -> Box<dyn Measured> {
        measured(Arc::new(self.metric), self.measurements)
    }
}

/// The metric that prints `signature`. It needs no model.
pub(crate) fn perplexity_of(signature: &Signature) -> Result<Perplexity> {
    let unit = signature.options.get("unit").and_then(|unit| EntropyUnit::deserialize(unit).ok());
    let unit = unit.filter(|_| (1..=TransformerConfig::REVISION).contains(&signature.revision));
    let refuse = || Error::usage(format!("this version cannot reproduce {signature}"));
    Ok(Perplexity::new(signature.clone(), LogprobSource::Texts, unit.ok_or_else(refuse)?))
}
