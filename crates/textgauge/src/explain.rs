//! What lies behind each segment's score, for the metrics that declare it in the registry.

use std::ops::Range;

use crate::features::unknown_here;
use crate::registry;
use crate::{Batch, Control, Keep, Measured, Result, Settings, TextMetric};

/// What lies behind one segment's score.
#[derive(Clone, Debug, PartialEq)]
pub enum Explanation {
    /// The edits that an error rate counts.
    #[cfg(feature = "edit")]
    Edits(crate::edit::AlignedSegment),
    /// Which words match, and how.
    #[cfg(feature = "semantic")]
    Links(crate::semantic::MeteorAlignment),
    /// The weight of each n-gram.
    #[cfg(feature = "semantic")]
    Weights(crate::semantic::Weighing),
}

/// Takes the position of a segment, that of a system, and their explanation.
type Visit<'a> = &'a mut dyn FnMut(usize, usize, Explanation) -> Result<()>;

/// How a metric is explained, as [`Entry::explainer`](registry::Entry::explainer) gives it.
#[derive(Clone, Copy, Debug)]
pub struct Explainer {
    /// The word by which users ask for it, such as `align`.
    pub name: &'static str,
    /// What it shows.
    pub help: &'static str,
    pub(crate) explain: fn(&dyn Measured, &Batch, Range<usize>, Visit) -> Result<()>,
}

/// A metric that can show what lies behind a segment's score.
pub trait Explained: TextMetric {
    /// See [`Explainer::name`].
    const NAME: &'static str;
    /// See [`Explainer::help`].
    const HELP: &'static str;

    /// Explains one segment. The `buffers` may serve the next one too.
    ///
    /// # Errors
    /// If the segment could not be scored.
    fn explain(
        &self,
        hypothesis: &str,
        references: &[&str],
        buffers: &mut Self::Prepared,
    ) -> Result<Explanation>;
}

impl Explainer {
    pub(crate) const fn of<M: Explained>() -> Self {
        Self { name: M::NAME, help: M::HELP, explain: explain_as::<M> }
    }
}

fn explain_as<M: Explained>(
    fitted: &dyn Measured,
    batch: &Batch,
    segments: Range<usize>,
    visit: Visit,
) -> Result<()> {
    let (metric, _) = fitted.downcast::<M>().expect("an entry explains its own metric");
    let mut buffers = M::Prepared::default();
    for segment in segments {
        for (system, hypothesis) in batch.hypotheses(segment).iter().enumerate() {
            let explanation = metric.explain(hypothesis, batch.references(segment), &mut buffers);
            visit(segment, system, explanation.map_err(|error| error.in_segment(segment))?)?;
        }
    }
    Ok(())
}

/// Explains each hypothesis of `batch`, cleaned and with `metric` fitted as scoring would have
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
    let fitted = metric.fit(batch, control)?.unwrap_or(metric).nothing_yet(Keep::NOTHING);

    let mut explanations = Vec::new();
    settings.cleaning().apply(batch, 0..batch.len()).with_texts(|batch, segments| {
        (explainer.explain)(&*fitted, batch, segments, &mut |_, _, explanation| {
            explanations.push(explanation);
            control.check()
        })
    })?;
    Ok(explanations)
}
