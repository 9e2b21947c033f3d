//! Perplexity from the log probabilities that some other model gave.

use textgauge_core::{Error, Keep, Measurements, Result, Scores, Signature};
use textgauge_text::is_space;

use crate::segmentation::unsegmented;
use crate::stats::{FirstZero, TokenSum};
use crate::{Likelihood, LogBase, LogprobConfig, Perplexity, Source};

/// OpenAI and vLLM write this for a token whose probability they do not give. Masks in model code
/// use still lower numbers, and no model gives a real token anything near it.
const PLACEHOLDER: f64 = -9999.0;

/// The perplexity and cross-entropy of some texts, from the natural logarithm of the probability
/// of each of their tokens. [`LogprobConfig::score`] takes other bases, and the texts.
pub fn perplexity(logprobs: &[impl AsRef<[f64]>]) -> Result<Scores> {
    LogprobConfig::default().score(logprobs, None::<&[&str]>)
}

impl LogprobConfig {
    /// The metric for these options. Call [`Perplexity::narrow`] once all texts are measured.
    pub fn metric(&self) -> Perplexity {
        Perplexity::new(Signature::of(self), Source::Texts, self.unit)
    }

    /// Scores lists of log probabilities; with their `texts`, also per word and per byte.
    pub fn score(
        &self,
        logprobs: &[impl AsRef<[f64]>],
        texts: Option<&[impl AsRef<str>]>,
    ) -> Result<Scores> {
        let rows = logprobs.iter().map(|row| row.as_ref().iter().copied().map(Some));
        let mut measured = self.measure(rows, texts, Keep::NOTHING)?;
        let metric = self.metric().narrow(&mut measured);
        measured.scores(&metric)
    }

    /// Measures rows of log probabilities, in which `None` is a token that does not count.
    pub fn measure(
        &self,
        rows: impl ExactSizeIterator<Item: IntoIterator<Item = Option<f64>>>,
        texts: Option<&[impl AsRef<str>]>,
        keep: Keep,
    ) -> Result<Measurements<Likelihood>> {
        if let Some(texts) = texts.filter(|texts| texts.len() != rows.len()) {
            let (texts, rows) = (texts.len(), rows.len());
            let problem = format!("there are {rows} lists of log probabilities but {texts} texts");
            return Err(Error::Input(problem));
        }
        let (metric, mut measured) = (self.metric(), Measurements::new(keep));
        for (at, row) in rows.enumerate() {
            let text = texts.map(|texts| texts[at].as_ref());
            let place = || format!("the segment at index {at}");
            let stats = Likelihood::of_logprobs(row, self.log_base, text, place);
            measured.push(&metric, stats.map_err(|error| error.in_segment(at))?);
        }
        Ok(measured)
    }
}

impl Likelihood {
    /// The statistics of one text, from its tokens' log probabilities in `base`.
    ///
    /// `None` is a token that does not count, such as padding or a first token without context.
    /// `place` names the text, should one of its tokens have probability zero.
    ///
    /// A blank `text` that is too short for its tokens counts as missing: it stands for one that
    /// was not saved, and would add surprise without any bytes to spread it over. So does a text
    /// without any log probability, which would add bytes without surprise.
    pub fn of_logprobs(
        logprobs: impl IntoIterator<Item = Option<f64>>,
        base: LogBase,
        text: Option<&str>,
        place: impl FnOnce() -> String,
    ) -> Result<Self> {
        let (mut sum, mut tokens, mut zeros, mut first_zero) = (0.0, 0, 0, None);
        let mut logprobs = logprobs.into_iter().peekable();
        let is_empty = logprobs.peek().is_none();
        for (at, logprob) in logprobs.enumerate() {
            let Some(logprob) = logprob else { continue };
            if !(logprob > PLACEHOLDER && logprob <= 0.0) {
                if logprob != f64::NEG_INFINITY {
                    return Err(refusal(logprob, at + 1));
                }
                zeros += 1;
                first_zero.get_or_insert(at + 1);
            }
            sum += logprob;
            tokens += 1;
        }
        let stats = Self {
            known: TokenSum::new(sum * base.in_nats(), tokens, zeros),
            first_zero: FirstZero(first_zero.map(|at| format!("token {at} of {}", place()).into())),
            without_text: 1,
            ..Self::default()
        };
        let is_stand_in = |text: &str| text.len() < tokens && text.chars().all(is_space);
        let is_unscored = |text: &str| is_empty && !text.is_empty();
        Ok(match text {
            Some(text) if !is_stand_in(text) && !is_unscored(text) => stats.with_text(text),
            _ => stats,
        })
    }

    /// The statistics of one text, with the words and bytes of `text`, which is known to be the
    /// one that was scored.
    pub fn with_text(self, text: &str) -> Self {
        // lm-evaluation-harness counts the pieces between runs of whitespace, even empty ones.
        let (mut words, mut in_gap) = (1, false);
        for gap in text.chars().map(is_space) {
            words += u64::from(gap & !in_gap);
            in_gap = gap;
        }
        let bytes = text.len() as u64;
        let unsegmented_bytes = unsegmented(&[text]).map_or(0, |_| bytes);
        Self { words, bytes, unsegmented_bytes, without_text: 0, ..self }
    }
}

#[cold]
fn refusal(logprob: f64, token: usize) -> Error {
    let why = if logprob.is_nan() {
        "which is not a number"
    } else if logprob > 0.0 {
        "which is above 0; negate losses, and turn logits or probabilities into log probabilities"
    } else {
        "which is a placeholder for a token that the model's provider did not score"
    };
    Error::Input(format!("token {token} has the log probability {logprob:?}, {why}"))
}
