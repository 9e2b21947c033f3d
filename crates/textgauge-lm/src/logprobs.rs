//! Perplexity from the log probabilities that some other model gave.

use textgauge_core::columns::{ColumnKind, ColumnSpec, Columns, Side};
use textgauge_core::message::option;
use textgauge_core::{
    Error, Keep, MeasuredRows, Measurements, RecordConfig, Result, Scores, Signature, Threads,
    message,
};
use textgauge_text::is_space;

use crate::segmentation::unsegmented;
use crate::stats::{FirstZero, TokenSum};
use crate::{Likelihood, LogBase, LogprobConfig, LogprobSource, Perplexity};

/// OpenAI and vLLM write this for a token whose probability they do not give. Masks in model code
/// use still lower numbers, and no model gives a real token anything near it.
const PLACEHOLDER: f64 = -9999.0;

/// The perplexity and cross-entropy of some texts, from the natural logarithm of the probability
/// of each of their tokens. [`LogprobConfig::score`] takes other bases, and the texts.
///
/// # Errors
/// If there is no text, or a value is no log probability.
pub fn perplexity(logprobs: &[impl AsRef<[f64]>]) -> Result<Scores> {
    LogprobConfig::default().score(logprobs, None::<&[&str]>)
}

impl LogprobConfig {
    /// The metric for these options. Call [`Perplexity::narrow`] once all texts are measured.
    pub fn metric(&self) -> Perplexity {
        Perplexity::new(Signature::of(self), LogprobSource::Texts, self.unit)
    }

    /// Scores lists of log probabilities; with their `texts`, also per word and per byte.
    ///
    /// # Errors
    /// If there is no text, a value is no log probability, or `texts` is of another length.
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
    ///
    /// # Errors
    /// If a value is no log probability, or `texts` is of another length.
    pub fn measure(
        &self,
        rows: impl ExactSizeIterator<Item: IntoIterator<Item = Option<f64>>>,
        texts: Option<&[impl AsRef<str>]>,
        keep: Keep,
    ) -> Result<Measurements<Likelihood>> {
        let texts = texts.map(|texts| Vec::from_iter(texts.iter().map(|text| Some(text.as_ref()))));
        self.measure_rows(rows, texts.as_deref(), &Columns::default(), keep)
    }

    /// `places` only names the rows.
    fn measure_rows(
        &self,
        rows: impl ExactSizeIterator<Item: IntoIterator<Item = Option<f64>>>,
        texts: Option<&[Option<&str>]>,
        places: &Columns,
        keep: Keep,
    ) -> Result<Measurements<Likelihood>> {
        if let Some(texts) = texts.filter(|texts| texts.len() != rows.len()) {
            let problem = format!(
                "there are {} lists of log probabilities but {} texts",
                rows.len(),
                texts.len()
            );
            return Err(Error::input(problem));
        }
        let metric = self.metric();
        let mut measured = Measurements::new(keep);
        for (at, row) in rows.enumerate() {
            let text = texts.and_then(|texts| texts[at]);
            let stats = Likelihood::of_logprobs(row, self.log_base, text, || places.place(at));
            measured.push(&metric, stats.map_err(|error| error.in_segment(at))?);
        }
        Ok(measured)
    }
}

impl RecordConfig for LogprobConfig {
    type Metric = Perplexity;

    const COLUMNS: &'static [ColumnSpec] = &[
        ColumnSpec::required(
            "logprobs",
            Side::System,
            ColumnKind::LogProbabilities,
            "For each text, the log probability of each token. A row may start with None.",
        ),
        ColumnSpec::optional(
            "texts",
            Side::Gold,
            ColumnKind::Texts,
            "The texts, which add the scores per word and per byte.",
        ),
    ];

    fn measure_columns(
        &self,
        columns: &Columns,
        keep: Keep,
        _: Threads,
    ) -> Result<MeasuredRows<Perplexity>> {
        let values = columns.log_probabilities("logprobs")?;
        let mut config = self.clone();
        if values.are_base_two {
            if ![LogBase::default(), LogBase::TWO].contains(&self.log_base) {
                let problem = message!(
                    "fairseq's logarithms are in base 2; leave out {}",
                    option("log_base")
                );
                return Err(Error::usage(problem));
            }
            config.log_base = LogBase::TWO;
        }
        let texts = columns.get("texts").map(|_| columns.texts("texts")).transpose()?;
        let measurements = config.measure_rows(values.rows(), texts, columns, keep)?;
        Ok(MeasuredRows { metric: config.metric(), measurements })
    }

    fn conclude(systems: &mut [(&str, MeasuredRows<Perplexity>)]) -> Result<()> {
        for (_, system) in systems {
            system.metric = system.metric.clone().narrow(&mut system.measurements);
        }
        Ok(())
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
    ///
    /// # Errors
    /// If a value is no log probability, such as a positive number or NaN.
    pub fn of_logprobs(
        logprobs: impl IntoIterator<Item = Option<f64>>,
        base: LogBase,
        text: Option<&str>,
        place: impl FnOnce() -> String,
    ) -> Result<Self> {
        let (mut sum, mut tokens, mut zeros, mut first_zero) = (0.0, 0, 0, None);
        let mut is_empty = true;
        for (at, logprob) in logprobs.into_iter().enumerate() {
            is_empty = false;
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
    Error::input(format!("token {token} has the log probability {logprob:?}, {why}"))
}
