//! Conditions that scores must meet, for continuous integration.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::{
    AnalysisOptions, Error, Result, Scale, Score, ScoreKind, Scores, System, unknown_name,
};

/// Conditions on the scores of systems. In a comparison the baseline is exempt.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Gates {
    /// A candidate fails if it is worse with a Holm-adjusted p-value below this level.
    pub worse_at_level: Option<f64>,
    /// Bounds, by the name of a score.
    pub thresholds: BTreeMap<String, Thresholds>,
    #[doc(hidden)]
    pub _extensible: crate::Extensible,
}

/// Bounds on one score, unscaled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Thresholds {
    /// The lowest score that passes.
    pub min: Option<f64>,
    /// The highest score that passes.
    pub max: Option<f64>,
    /// The most by which a candidate may be worse than the baseline.
    pub max_loss: Option<f64>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _extensible: crate::Extensible,
}

impl Gates {
    /// Applies `SCORE.BOUND=VALUE`, as in `bleu.min=0.3`.
    ///
    /// # Errors
    /// If `assignment` is not of that form, or names an unknown bound.
    pub fn assign(&mut self, assignment: &str) -> Result<()> {
        let parts = assignment
            .split_once('=')
            .and_then(|(key, value)| Some((key.split_once('.')?, value.parse::<f64>().ok()?)));
        let Some(((score, bound), value)) = parts.filter(|(_, value)| value.is_finite()) else {
            return Err(Error::usage(format!(
                "{assignment:?} is not SCORE.BOUND=NUMBER, as in bleu.min=0.3"
            )));
        };
        let bounds = self.thresholds.entry(score.into()).or_default();
        *match bound {
            "min" => &mut bounds.min,
            "max" => &mut bounds.max,
            "max_loss" => &mut bounds.max_loss,
            _ => return Err(unknown_name("bound", bound, bounds.named().map(|(name, _)| name))),
        } = Some(value);
        Ok(())
    }

    /// Whether there is no condition.
    pub fn is_empty(&self) -> bool {
        self.worse_at_level.is_none() && self.thresholds.is_empty()
    }

    /// Refuses a gate that could never fail or never pass, given the scores that there will be.
    ///
    /// # Errors
    /// If a gate names no score, has a bound out of range, or needs a baseline that is lacking.
    pub fn check<'a>(
        &self,
        kinds: impl Iterator<Item = &'a ScoreKind> + Clone,
        compare: bool,
    ) -> Result<()> {
        if self.worse_at_level.is_some_and(|level| !(level > 0.0 && level < 1.0)) {
            return Err(Error::option("significance", "must lie between 0 and 1, as 0.05 does"));
        }
        let needs_baseline = self.worse_at_level.is_some()
            || self.thresholds.values().any(|bounds| bounds.max_loss.is_some());
        if needs_baseline && !compare {
            return Err(Error::usage("a gate on getting worse needs a comparison with a baseline"));
        }
        for (name, bounds) in &self.thresholds {
            let kind = kinds.clone().find(|kind| kind.name == *name);
            bounds.check(kind.ok_or_else(|| {
                unknown_name("score for a gate", name, kinds.clone().map(|kind| &*kind.name))
            })?)?;
        }
        Ok(())
    }

    /// Why `systems` fail with the `scores` that an analysis with these `options` gave them; nothing
    /// if they pass. An undefined score passes no gate.
    ///
    /// # Errors
    /// As [`check`](Self::check), and if no p-value could reach the gate's level.
    pub fn failures(
        &self,
        systems: &[System],
        scores: &[Scores],
        options: &AnalysisOptions,
    ) -> Result<Vec<String>> {
        let (Some(first), Some(baseline)) = (systems.first(), scores.first()) else {
            return Ok(Vec::new());
        };
        self.check(baseline.iter().map(|score| &score.kind), options.compare)?;
        let lowest = options.lowest_p_value(first.segments(), systems.len() - 1);
        if self.worse_at_level.is_some_and(|level| lowest >= level) {
            let problem = "a gate on getting worse could never fail: there are too few segments or \
                           resamples to reach its level of significance";
            return Err(Error::usage(problem));
        }
        let mut failures = Vec::new();
        for (System { name, .. }, scores) in systems.iter().zip(scores).skip(options.compare.into())
        {
            for (score, baseline) in scores.iter().zip(baseline.iter()) {
                let faults = self.faults(score, baseline.score);
                failures.extend(faults.map(|fault| {
                    format!("{name}: {} is {:.6}, {fault}", score.kind.name, score.score)
                }));
            }
        }
        Ok(failures)
    }

    fn faults(&self, score: &Score, baseline: f64) -> impl Iterator<Item = String> {
        /// A score that equals its bound passes, whatever rounding did to it.
        const SLACK: f64 = 1e-12;
        let exceeds = |value: f64, bound: f64| value.is_nan() || value > bound + SLACK;
        let Thresholds { min, max, max_loss, .. } =
            self.thresholds.get(&*score.kind.name).copied().unwrap_or_default();
        let loss = -score.kind.direction.gain(score.score, baseline);
        let p_value =
            score.findings.inference.comparison.map_or(f64::NAN, |comparison| comparison.p_holm);
        // Without a p-value, as for an infinite perplexity, being worse is enough.
        let is_worse = |level: &f64| {
            !baseline.is_nan() && exceeds(loss, 0.0) && (p_value.is_nan() || p_value < *level)
        };
        [
            min.filter(|&min| exceeds(-score.score, -min)).map(|min| format!("not at least {min}")),
            max.filter(|&max| exceeds(score.score, max)).map(|max| format!("not at most {max}")),
            max_loss
                .filter(|&most| exceeds(loss, most))
                .map(|most| format!("worse than the baseline's {baseline:.6} by more than {most}")),
            self.worse_at_level.filter(is_worse).map(|_| {
                format!("significantly worse than the baseline's {baseline:.6} (p = {p_value:.4})")
            }),
        ]
        .into_iter()
        .flatten()
    }
}

impl Thresholds {
    /// Each bound with its name.
    pub fn named(&self) -> [(&'static str, Option<f64>); 3] {
        [("min", self.min), ("max", self.max), ("max_loss", self.max_loss)]
    }

    fn check(&self, kind: &ScoreKind) -> Result<()> {
        let name = &kind.name;
        for (key, bound) in self.named() {
            let Some(bound) = bound else { continue };
            // A perfect score may be demanded, but "at most 1" can only mean one point.
            let is_past_range =
                if key == "min" { bound > kind.range.1 } else { bound >= kind.range.1 };
            if kind.scale == Scale::Percent && is_past_range {
                return Err(Error::usage(format!(
                    "{key} = {bound} for {name} looks like a percentage; thresholds are fractions, so write {}",
                    (bound * 1e8).round() / 1e10
                )));
            }
        }
        Ok(())
    }
}
