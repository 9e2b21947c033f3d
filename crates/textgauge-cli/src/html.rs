//! What an HTML report shows that scores do not hold.

use textgauge::System;
use textgauge::classification::ClassScores;
use textgauge_report::Curve;

/// The ROC and precision-recall curves of each system that has class scores.
pub fn curves(systems: &[System]) -> Vec<Curve> {
    let mut curves = Vec::new();
    for system in systems {
        for (metric, measured) in
            system.measured.iter().filter_map(|it| it.downcast::<ClassScores>())
        {
            for curve in metric.curves(&measured.tally.stats).unwrap_or_default() {
                let system = (systems.len() > 1).then(|| system.name.clone());
                let class = curve
                    .label
                    .as_ref()
                    .map_or("all classes".into(), |label| format!("class {label}"));
                curves.push(Curve {
                    name: system.into_iter().chain([class]).collect::<Vec<_>>().join(", "),
                    recall: curve.recall(),
                    false_positive_rate: curve.false_positive_rate(),
                    precision: curve.precision(),
                });
            }
        }
    }
    curves
}
