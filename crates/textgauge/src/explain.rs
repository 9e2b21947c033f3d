//! What lies behind each segment's score, for the metrics that declare it in the registry.

pub use crate::explainer::{Explained, Explainer, Explanation, Ranking};
use crate::features::unknown_here;
use crate::registry;
use crate::{Batch, Control, Keep, Result, Settings};

/// Explains each hypothesis or sample of `batch`, cleaned and with `metric` fitted as scoring would have
/// them.
///
/// ```
/// # #[cfg(feature = "edit")] {
/// use textgauge::explain::{Explanation, each_segment};
/// use textgauge::{Batch, Control, Settings};
///
/// let batch = Batch::pair(&["a cat"], &["the cat"])?;
/// let explained = each_segment("wer", &Settings::default(), &batch, Control::default())?;
/// let Explanation::Edits(edits) = &explained[0] else { unreachable!() };
/// assert_eq!(edits.alignment.counts().substitutions, 1);
/// # }
/// # Ok::<(), textgauge::Error>(())
/// ```
///
/// # Errors
/// If the metric has no explanation, an option or a segment is faulty, or `control` stops the work.
pub fn each_segment(
    metric: &str,
    settings: &Settings,
    batch: &Batch,
    control: Control,
) -> Result<Vec<Explanation>> {
    let entry = registry::find(metric)?;
    let explainer = entry.explainer().ok_or_else(|| {
        let explained = registry::entries().filter(|entry| entry.explainer().is_some());
        unknown_here("metric to explain", metric, explained.map(|entry| entry.name))
    })?;
    let metric = settings.build_one(entry)?;
    let cleaning = metric.cleaning();
    let fitted = metric.fit(batch, control)?.unwrap_or(metric).nothing_yet(Keep::NOTHING);

    let mut explanations = Vec::new();
    cleaning.apply(batch, 0..batch.len()).with_texts(|batch, segments| {
        (explainer.explain)(&*fitted, batch, segments, &mut |_, _, explanation| {
            explanations.push(explanation);
            control.check()
        })
    })?;
    Ok(explanations)
}
