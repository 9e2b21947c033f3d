//! Conditions that scores must meet, for continuous integration.

mod bounds;
mod correction;
mod outputs;
mod regressions;

use std::collections::BTreeMap;

pub use bounds::{InPercent, Thresholds};

use crate::{AnalysisOptions, Error, Result, ScoreKind, Scores, System, Warning, unknown_name};

/// Conditions on the scores of systems. In a comparison the baseline is exempt, and a candidate
/// also fails if it lacks clearly more of the segments that were skipped.
///
/// ```
/// use textgauge::{AnalysisOptions, Batch, Evaluator, Gates, Settings};
///
/// let mut gates = Gates::default();
/// gates.assign("chrf.min=30%")?;
/// gates.assign("empty.max=1%")?;
/// let batch = Batch::pair(&["we left early", ""], &["we left early", "it rained"])?;
/// let mut systems = Evaluator::new(Settings::default().build()?).measure_batch(&batch, || Ok(()))?;
/// systems[0].name = "new".into();
/// let failures = gates.failures(&systems, &[systems[0].scores()?], &AnalysisOptions::default())?;
/// assert_eq!(failures, ["new: empty is 50.00, not at most 1.00"]);
/// # Ok::<(), textgauge::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Gates {
    /// A candidate fails if a score, a group or its health is significantly worse. This is the most
    /// that the chance may be of failing any candidate that is as good as the baseline.
    pub worse_at_level: Option<f64>,
    /// Bounds, by the name of a score. `coverage` and the names of the
    /// [faults](crate::health::Fault) serve too, whatever metrics of texts are scored.
    pub thresholds: BTreeMap<String, Thresholds>,
    #[doc(hidden)]
    pub _extensible: crate::Extensible,
}

impl Gates {
    /// Applies `SCORE.BOUND=VALUE`, as in `bleu.min=0.3` or `bleu.max_loss=0.5%`.
    ///
    /// # Errors
    /// If `assignment` is not of that form, or names an unknown bound.
    pub fn assign(&mut self, assignment: &str) -> Result<()> {
        let malformed = || {
            Error::usage(format!(
                "{assignment:?} is not SCORE.BOUND=NUMBER, as in bleu.min=0.3 or bleu.max_loss=0.5%"
            ))
        };
        let (key, value) = assignment.split_once('=').ok_or_else(malformed)?;
        // The name of an outside score may hold dots.
        let (score, bound) = key.trim().rsplit_once('.').ok_or_else(malformed)?;
        self.thresholds.entry(score.into()).or_default().set(bound, value)
    }

    /// What [`assign`](Self::assign) takes to set these bounds again.
    pub fn assignments(&self) -> impl Iterator<Item = String> {
        self.thresholds.iter().flat_map(|(score, thresholds)| {
            thresholds.bounds().map(move |bound| format!("{score}.{bound}"))
        })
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
        let kinds = kinds.chain(&outputs::KINDS);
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
        let Some(baseline) = scores.first().filter(|_| !systems.is_empty()) else {
            return Ok(Vec::new());
        };
        self.check(baseline.iter().map(|score| &score.kind), options.compare)?;
        let mut failures = Vec::new();
        // A bound on coverage says what is enough, in place of the usual rule.
        if options.compare && !self.is_empty() && !self.thresholds.contains_key(outputs::COVERAGE) {
            let level = self.worse_at_level.unwrap_or(AnalysisOptions::USUAL_LEVEL);
            failures.extend(regressions::of_coverage(systems, level));
        }
        for (name, thresholds) in &self.thresholds {
            let (kind, baseline) = value_of(name, &systems[0], baseline)?;
            for (system, scores) in systems.iter().zip(scores).skip(options.compare.into()) {
                let (_, value) = value_of(name, system, scores)?;
                let broken = thresholds.broken_by(kind, value, baseline);
                failures.extend(broken.map(|reason| format!("{}: {reason}", system.name)));
            }
        }
        if let Some(level) = self.worse_at_level {
            failures.extend(regressions::of_scores(systems, scores, options, level)?);
            failures.extend(regressions::of_health(systems, scores, level));
            failures.extend(regressions::of_groups(systems, scores, level)?);
        }
        Ok(failures)
    }

    /// What [`failures`](Self::failures) cannot judge, given the same `systems` and `scores`.
    pub fn warning(&self, systems: &[System], scores: &[Scores]) -> Option<Warning> {
        regressions::untested_groups(systems, scores, self.worse_at_level?)
    }
}

/// The kind and the value of what a bound names: one of the `scores`, or else a share of outputs.
fn value_of<'a>(name: &str, system: &System, scores: &'a Scores) -> Result<(&'a ScoreKind, f64)> {
    match scores.get(name) {
        Some(score) => Ok((&score.kind, score.score)),
        None => outputs::share(name, system),
    }
}
