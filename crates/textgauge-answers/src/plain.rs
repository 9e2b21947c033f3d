//! Scores and verdicts in one call, with the default options.

use textgauge_core::{References, Result, Score, TextConfig};

use crate::{AnswerConfig, Judgement};

/// The share of `responses` whose final answer equals that of one of their `references`.
///
/// ```
/// let score = textgauge_answers::answer(&["So it is 3/4.", "No idea."], &["0.75", "2"])?;
/// assert_eq!(score.score, 0.5);
/// assert_eq!(score.details["no_answer"], 1);
/// # Ok::<(), textgauge_answers::Error>(())
/// ```
///
/// # Errors
/// If there is no response, the lists differ in length, or a response has no reference.
pub fn answer(responses: &[impl AsRef<str>], references: &[impl References]) -> Result<Score> {
    Ok(AnswerConfig::default().score(responses, references)?.into_first())
}

/// Whether the final answer of one `response` is right, and what was taken from each side.
///
/// ```
/// let judgement = textgauge_answers::judge("故选：B", "(B)")?;
/// assert!(judgement.is_right());
/// assert_eq!(judgement.extracted.as_deref(), Some("B"));
/// # Ok::<(), textgauge_answers::Error>(())
/// ```
///
/// # Errors
/// None so far, since the default options accept any reference.
pub fn judge(response: &str, reference: &str) -> Result<Judgement> {
    AnswerConfig::default().build()?.judge(response, &[reference])
}
