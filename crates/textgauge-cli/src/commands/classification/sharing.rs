//! What it does to a score that systems, and groups, share their labels and their average.

use serde_json::Value;
use textgauge::classification::Classification;
use textgauge::{Error, Result, Scores, System};

/// The average and the labels that the headline scores use.
fn settled(scores: &Scores) -> Option<(&Value, &Value)> {
    let details = &scores.get("precision")?.details;
    Some((details.get("average")?, details.get("labels")?))
}

/// Refuses `systems` of which one would have another average if `unsettled` scored it alone, and
/// gives the warnings about labels that a system or a group gets from the others.
pub(super) fn check(
    unsettled: &Classification,
    systems: &[System],
    has_groups: bool,
) -> Result<Vec<String>> {
    let mut warnings = Vec::new();
    for system in systems.iter().filter(|_| systems.len() > 1 || has_groups) {
        let own = system.measured.first().and_then(|first| first.downcast::<Classification>());
        let Some((shared, measurements)) = own else { continue };
        let mut alone = unsettled.clone();
        alone.settle(&measurements.tally.stats)?;
        let (alone, shared) = (measurements.scores(&alone)?, measurements.scores(&**shared)?);
        let Some(((own_average, own_labels), (average, labels))) =
            settled(&alone).zip(settled(&shared))
        else {
            continue;
        };
        if own_average != average {
            return Err(Error::Input(format!(
                "alone, {} has the labels {own_labels} and the average {own_average}, but another system's \
                 predictions make those {labels} and {average}; mend them, or choose with --average",
                system.name
            )));
        }
        if average == "macro" && own_labels != labels {
            warnings.push(format!(
                "the mean over classes of {} counts labels that only another system predicts; --labels chooses them",
                system.name
            ));
        }
        let lacks_choice = shared.0[0].signature.options.get("zero_division").is_none();
        if has_groups && average == "macro" && lacks_choice && warnings.is_empty() {
            warnings.push("a class that a group lacks counts as 0 in that group's mean over classes; --zero-division nan leaves it out".into());
        }
    }
    Ok(warnings)
}
