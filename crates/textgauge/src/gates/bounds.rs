//! Bounds on one score.

use std::fmt::{self, Display};

use serde::Deserialize;

use crate::{Error, Result, Scale, ScoreKind, shown, unknown_name};

/// Ten points. Nobody means to allow a larger loss, so a bare number above this was meant as points.
const MOST_BARE_LOSS: f64 = 0.1;

/// Bounds on one score, unscaled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(try_from = "serde_json::Map<String, serde_json::Value>")]
pub struct Thresholds {
    /// The lowest score that passes.
    pub min: Option<f64>,
    /// The highest score that passes.
    pub max: Option<f64>,
    /// The most by which a candidate may be worse than the baseline.
    pub max_loss: Option<f64>,
    /// Which of them were written with `%`, and so cannot be points that were taken for a fraction.
    pub in_percent: InPercent,
    #[doc(hidden)]
    pub _extensible: crate::Extensible,
}

/// For each of the [`Thresholds`], whether it was written with `%`. Its value is unscaled either way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct InPercent {
    /// See [`Thresholds::min`].
    pub min: bool,
    /// See [`Thresholds::max`].
    pub max: bool,
    /// See [`Thresholds::max_loss`].
    pub max_loss: bool,
}

/// One of the [`Thresholds`] that is set. It displays as `NAME=VALUE`, the way it was written.
#[derive(Clone, Copy)]
pub(super) struct Bound {
    name: &'static str,
    value: f64,
    in_percent: bool,
}

impl Display for Bound {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.in_percent {
            true => write!(out, "{}={}%", self.name, rounded(self.value * 100.0)),
            false => write!(out, "{}={}", self.name, self.value),
        }
    }
}

/// Without the stray last digits that scaling by 100 leaves.
fn rounded(value: f64) -> f64 {
    (value * 1e10).round() / 1e10
}

impl TryFrom<serde_json::Map<String, serde_json::Value>> for Thresholds {
    type Error = Error;

    /// Takes numbers, and texts such as `0.5%`, by the names of the bounds.
    fn try_from(bounds: serde_json::Map<String, serde_json::Value>) -> Result<Self> {
        let mut thresholds = Self::default();
        for (bound, value) in bounds {
            thresholds.set(&bound, value.as_str().unwrap_or(&value.to_string()))?;
        }
        Ok(thresholds)
    }
}

impl Thresholds {
    /// Each bound with its name.
    pub fn named(&self) -> [(&'static str, Option<f64>); 3] {
        [("min", self.min), ("max", self.max), ("max_loss", self.max_loss)]
    }

    pub(super) fn bounds(&self) -> impl Iterator<Item = Bound> {
        let InPercent { min, max, max_loss } = self.in_percent;
        let all = self.named().into_iter().zip([min, max, max_loss]);
        all.filter_map(|((name, value), in_percent)| {
            Some(Bound { name, value: value?, in_percent })
        })
    }

    /// Sets the `bound` of that name from a `text` such as `0.3` or `30%`.
    pub(super) fn set(&mut self, bound: &str, text: &str) -> Result<()> {
        let names = self.named().map(|(name, _)| name);
        let (value, in_percent) = match bound {
            "min" => (&mut self.min, &mut self.in_percent.min),
            "max" => (&mut self.max, &mut self.in_percent.max),
            "max_loss" => (&mut self.max_loss, &mut self.in_percent.max_loss),
            _ => return Err(unknown_name("bound", bound, names)),
        };
        let points = text.trim().strip_suffix(['%', '％']);
        let number = points.unwrap_or(text).trim().parse::<f64>().ok();
        let number = number.filter(|number| number.is_finite()).ok_or_else(|| {
            Error::usage(format!("{bound} takes a number, as in 0.3 or 30%, and not {text:?}"))
        })?;
        *in_percent = points.is_some();
        *value = Some(if *in_percent { number / 100.0 } else { number });
        Ok(())
    }

    /// Refuses a bound that was hardly meant as it would be taken.
    pub(super) fn check(&self, kind: &ScoreKind) -> Result<()> {
        let problem = self
            .bounds()
            .find_map(|bound| Some(format!("{}.{bound} {}", kind.name, bound.problem_for(kind)?)));
        problem.map_or(Ok(()), |problem| Err(Error::usage(problem)))
    }

    /// Says how a score's `value` breaks each bound that it does.
    pub(super) fn broken_by(
        &self,
        kind: &ScoreKind,
        value: f64,
        baseline: f64,
    ) -> impl Iterator<Item = String> {
        /// A score that equals its bound passes, whatever rounding did to it.
        const SLACK: f64 = 1e-12;
        let exceeds = |value: f64, bound: f64| value.is_nan() || value > bound + SLACK;
        let loss = -kind.direction.gain(value, baseline);
        let show = |value| shown(kind, value);
        let too_low = self.min.filter(|&min| exceeds(-value, -min));
        let too_high = self.max.filter(|&max| exceeds(value, max));
        let lost_too_much = self.max_loss.filter(|&most| exceeds(loss, most));
        let reasons = [
            too_low.map(|min| format!("not at least {}", show(min))),
            too_high.map(|max| format!("not at most {}", show(max))),
            lost_too_much.map(|most| {
                format!("worse than the baseline's {} by more than {}", show(baseline), show(most))
            }),
        ];
        let stated = format!("{} is {}", kind.name, show(value));
        reasons.into_iter().flatten().map(move |reason| format!("{stated}, {reason}"))
    }
}

impl Bound {
    fn problem_for(self, kind: &ScoreKind) -> Option<String> {
        let Self { name, value, in_percent } = self;
        let (lowest, highest) = kind.range;
        if in_percent {
            // Of a perplexity, 5% would be read as a share of the baseline's, which it is not.
            let has_no_points = kind.scale == Scale::Plain && lowest >= 1.0;
            return match name {
                _ if has_no_points => {
                    Some("is in points, which this score has not; drop the %".into())
                }
                "min" if value > highest => Some("could never pass".into()),
                _ => None,
            };
        }
        // A perfect score may be demanded, but "at most 1" can only mean one point.
        let looks_like_points = match name {
            "min" => value > highest,
            "max" => value >= highest,
            _ => value > MOST_BARE_LOSS,
        };
        (kind.scale == Scale::Percent && looks_like_points).then(|| {
            format!(
                "looks like a percentage, but a bare bound is a fraction, and this one is {} points; \
                 write {} or {value}%",
                rounded(value * 100.0),
                rounded(value / 100.0)
            )
        })
    }
}
