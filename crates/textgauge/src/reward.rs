//! Which score can reward each output of a model in training.

use crate::message::option;
use crate::{AnyTextMetric, Direction, Error, Result, message, pairwise_score};

/// The position of the score called `name`, or else of the metric's first.
///
/// # Errors
/// If there is no such score, an output's value would depend on the rest of its batch, or the score
/// is best neither high nor low.
pub fn reward_score(metric: &dyn AnyTextMetric, name: Option<&str>) -> Result<usize> {
    let metric_name = metric.signature().metric;
    if !metric.is_additive() {
        return Err(Error::usage(format!(
            "{metric_name} scores a set of texts, so it gives no completion a reward"
        )));
    }
    if metric.needs_fit() {
        return Err(Error::usage(message!(
            "{metric_name} would take its weights from each batch; count them once with \
             textgauge.fit, and give that file as {}",
            option("table")
        )));
    }
    let score = if name.is_some() { pairwise_score(metric, name)? } else { 0 };
    let kind = &metric.kinds()[score];
    if kind.direction == Direction::NearOne {
        return Err(Error::usage(format!(
            "{} is best at 1, so neither more nor less of it is a reward",
            kind.name
        )));
    }
    Ok(score)
}
