//! Systems that are scored together share their average.

use serde_json::Value;
use textgauge::classification::Classification;
use textgauge::{Error, Result, Scores, System};

/// The average and the labels that the headline scores use.
fn settled(scores: &Scores) -> Option<(&Value, &Value)> {
    let details = &scores.get("precision")?.details;
    Some((details.get("average")?, details.get("labels")?))
}

/// Refuses `systems` of which one would have another average if `unsettled` scored it alone.
pub(super) fn check(unsettled: &Classification, systems: &[System]) -> Result<()> {
    for system in systems.iter().filter(|_| systems.len() > 1) {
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
    }
    Ok(())
}
