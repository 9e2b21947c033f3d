//! Finds where candidates are significantly worse than the baseline.
//!
//! The four families of tests share a gate's level, so that together they fail an equal system no
//! more often than that. Each is corrected for its number of tests.

use std::collections::BTreeSet;

use super::correction::{Trial, corrected, needed_p_value, sign_test};
use crate::health::Fault;
use crate::message::{first_few, option, quoted};
use crate::{
    AnalysisOptions, Direction, Error, Result, Score, ScoreKind, Scores, System, Warning, message,
    shown, warning,
};

/// The shares of the level. The tests of scores and groups are two-sided, and only the worse side
/// fails, so they may use twice their share.
const SHARE_OF_SCORES: f64 = 1.0 / 2.0;
const SHARE_OF_GROUPS: f64 = 1.0 / 4.0;
const SHARE_OF_HEALTH: f64 = 1.0 / 8.0;
const SHARE_OF_COVERAGE: f64 = 1.0 / 8.0;

/// A few failed requests are no reason to doubt the rest, however sure the difference is.
const TOLERATED_LOSS_OF_COVERAGE: f64 = 0.02;

const SHOWN_GROUPS: usize = 5;

/// A candidate's value beside the baseline's.
struct Change<'a> {
    system: &'a str,
    kind: ScoreKind,
    group: Option<&'a str>,
    value: f64,
    baseline: f64,
    /// Whether only more resamples could lower its p-value.
    is_at_floor: bool,
}

impl Trial<Change<'_>> {
    fn is_worse(&self) -> bool {
        let Change { ref kind, value, baseline, .. } = self.subject;
        !baseline.is_nan() && (value.is_nan() || kind.direction.gain(value, baseline) < 0.0)
    }

    fn failure(&self) -> String {
        let Change { system, ref kind, group, value, baseline, is_at_floor } = self.subject;
        let place = group.map(|name| format!(" in group {}", quoted(name))).unwrap_or_default();
        let chance = match self.p_value {
            p if p.is_nan() => String::new(),
            ..0.0001 => " (p ≤ 0.0001)".into(),
            p => format!(" (p {} {p:.4})", if is_at_floor { "≤" } else { "=" }),
        };
        format!(
            "{system}: {}{place} is {}, significantly worse than the baseline's {}{chance}",
            kind.name,
            shown(kind, value),
            shown(kind, baseline)
        )
    }
}

/// A ratio that is best at 1 may pass from one side to the other, so a test of the difference does
/// not tell whether it got worse.
fn can_be_tested(score: &Score) -> bool {
    score.kind.direction != Direction::NearOne
}

/// Each candidate with its scores.
fn candidates<'a>(
    systems: &'a [System],
    scores: &'a [Scores],
) -> impl Iterator<Item = (&'a System, &'a Scores)> {
    systems.iter().zip(scores).skip(1)
}

/// The corpus scores that got worse.
pub(super) fn of_scores(
    systems: &[System],
    scores: &[Scores],
    options: &AnalysisOptions,
    level: f64,
) -> Result<Vec<String>> {
    let level = 2.0 * SHARE_OF_SCORES * level;
    let mut trials = Vec::new();
    for (system, own) in candidates(systems, scores) {
        for (score, baseline) in
            own.iter().zip(scores[0].iter()).filter(|(it, _)| can_be_tested(it))
        {
            let comparison = score.findings.inference.comparison;
            let subject = Change {
                system: &system.name,
                kind: score.kind.clone(),
                group: None,
                value: score.score,
                baseline: baseline.score,
                is_at_floor: comparison.is_some_and(|it| it.is_at_floor),
            };
            let p_value = comparison.map_or(f64::NAN, |it| it.p_value);
            trials.push(Trial { subject, p_value, lowest_p_value: 0.0 });
        }
    }
    let clusters = scores[0].iter().find_map(|score| score.findings.inference.clusters);
    if options.lowest_p_value(clusters.unwrap_or(systems[0].segments()), trials.len()) >= level {
        let problem = "a gate on getting worse could never fail: there are too few segments or \
                       resamples to reach its level of significance";
        return Err(Error::usage(problem));
    }
    // Without a p-value, as for an infinite perplexity, being worse is enough.
    let fails = |it: &&Trial<Change>| it.is_worse() && (it.p_value.is_nan() || it.p_value < level);
    Ok(corrected(trials, level).iter().filter(fails).map(Trial::failure).collect())
}

/// The tests of the groups. A metric's scores move together, so its first speaks for them all.
fn group_trials<'a>(systems: &'a [System], scores: &'a [Scores]) -> Vec<Trial<Change<'a>>> {
    let mut trials = Vec::new();
    for (system, own) in candidates(systems, scores) {
        let metrics = own.chunk_by(|one, next| one.signature == next.signature);
        for score in metrics.map(|scores| &scores[0]).filter(|it| can_be_tested(it)) {
            let before = &scores[0][&*score.kind.name].findings.groups;
            for (group, baseline) in score.findings.groups.iter().zip(before) {
                let Some(comparison) = group.inference.comparison else { continue };
                let subject = Change {
                    system: &system.name,
                    kind: score.kind.clone(),
                    group: Some(&group.name),
                    value: group.score,
                    baseline: baseline.score,
                    is_at_floor: comparison.is_at_floor,
                };
                // Swapping no unit, or all, gives the observed difference again.
                let units = group.inference.clusters.unwrap_or(group.segments);
                let lowest_p_value = (1.0 - units as f64).exp2();
                trials.push(Trial { subject, p_value: comparison.p_value, lowest_p_value });
            }
        }
    }
    trials
}

/// Names the groups that score worse, but are too small for any result to be significant.
pub(super) fn untested_groups(
    systems: &[System],
    scores: &[Scores],
    level: f64,
) -> Option<Warning> {
    let trials = group_trials(systems, scores);
    let needed = needed_p_value(&trials, 2.0 * SHARE_OF_GROUPS * level);
    let untested = trials.iter().filter(|it| it.lowest_p_value >= needed && it.is_worse());
    let names: BTreeSet<_> = untested.filter_map(|it| it.subject.group).collect();
    let shown = first_few(&names, SHOWN_GROUPS, |name| quoted(name));
    (!names.is_empty()).then(|| {
        warning!(
            SmallSample,
            "these groups score worse, but have too few segments or clusters ever to fail the \
             gate: {shown}"
        )
    })
}

/// The groups that got worse.
pub(super) fn of_groups(systems: &[System], scores: &[Scores], level: f64) -> Result<Vec<String>> {
    let level = 2.0 * SHARE_OF_GROUPS * level;
    let mut worse = corrected(group_trials(systems, scores), level);
    worse.retain(Trial::is_worse);
    let failures: Vec<_> =
        worse.iter().filter(|it| it.p_value < level).map(Trial::failure).collect();
    if failures.is_empty() && worse.iter().any(|it| it.subject.is_at_floor && it.p_value >= level) {
        return Err(Error::usage(message!(
            "a group got worse, but with so few resamples a gate on so many groups could never \
             fail; raise {}",
            option("resamples")
        )));
    }
    Ok(failures)
}

/// The faults that got more common, unless they are among the scores and so were tested there.
pub(super) fn of_health(systems: &[System], scores: &[Scores], level: f64) -> Vec<String> {
    let level = SHARE_OF_HEALTH * level;
    let mut trials = Vec::new();
    for (system, own) in candidates(systems, scores) {
        let Some((faults, baseline)) = system.faults().zip(systems[0].faults()) else { continue };
        let differences = own.first().map_or(&[][..], |score| &score.findings.faults);
        for (fault, signs) in Fault::ALL.into_iter().zip(differences) {
            let subject = Change {
                system: &system.name,
                kind: fault.kind(),
                group: None,
                value: faults.share(fault),
                baseline: baseline.share(fault),
                is_at_floor: false,
            };
            if own.get(fault.name()).is_none() {
                trials.push(sign_test(subject, signs.worse, signs.better));
            }
        }
    }
    let fails = |trial: &&Trial<Change>| trial.is_worse() && trial.p_value < level;
    corrected(trials, level).iter().filter(fails).map(Trial::failure).collect()
}

/// The candidates for whose sake clearly more segments or samples were skipped than for the
/// baseline's.
pub(super) fn of_coverage(systems: &[System], level: f64) -> Vec<String> {
    let Some(baseline) = systems[0].coverage().filter(|it| it.skips_absent) else {
        return Vec::new();
    };
    let level = SHARE_OF_COVERAGE * level / (systems.len() - 1) as f64;
    let failure = |system: &System| {
        let own = system.coverage()?;
        let only_own = own.lacking().round() as u64 - own.absent_with_first;
        let only_baseline =
            (baseline.lacking().round() as u64).saturating_sub(own.absent_with_first);
        let is_sure = sign_test((), only_own, only_baseline).p_value < level;
        let is_clear = is_sure && baseline.share() - own.share() > TOLERATED_LOSS_OF_COVERAGE;
        // Even a test set too small for the test must not pass on a fraction of itself.
        (is_clear || 2.0 * own.share() < baseline.share()).then(|| {
            format!(
                "{}: coverage is {:.2}, clearly less than the baseline's {:.2}; what it lacks was \
                 not scored",
                system.name,
                100.0 * own.share(),
                100.0 * baseline.share()
            )
        })
    };
    systems[1..].iter().filter_map(failure).collect()
}
