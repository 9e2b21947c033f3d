//! How a metric declares that it can explain a segment's score.

use std::ops::Range;

use crate::{Batch, Measured, Result, TextMetric};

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
    /// The answer that was taken from each side, and whether the two are equal.
    #[cfg(feature = "answers")]
    Verdict(crate::answers::Judgement),
}

/// Takes the position of a segment, that of a system, and their explanation.
type Visit<'a> = &'a mut dyn FnMut(usize, usize, Explanation) -> Result<()>;

/// How a metric is explained, as [`Entry::explainer`](crate::registry::Entry::explainer) gives it.
#[derive(Clone, Copy, Debug)]
pub struct Explainer {
    /// The word by which users ask for it, such as `align`.
    pub name: &'static str,
    /// What it shows.
    pub help: &'static str,
    /// See [`Explained::RANKING`].
    pub ranking: Option<Ranking>,
    pub(crate) explain: fn(&dyn Measured, &Batch, Range<usize>, Visit) -> Result<()>,
}

/// A list of what recurs most in the explanations, which users can ask for at any length.
#[derive(Clone, Copy, Debug)]
pub struct Ranking {
    /// The word by which they ask for it.
    pub name: &'static str,
    /// What it shows.
    pub help: &'static str,
}

/// A metric that can show what lies behind a segment's score.
pub trait Explained: TextMetric {
    /// See [`Explainer::name`].
    const NAME: &'static str;
    /// See [`Explainer::help`].
    const HELP: &'static str;
    /// The list with which the explanations end, if any.
    const RANKING: Option<Ranking> = None;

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
        Self { name: M::NAME, help: M::HELP, ranking: M::RANKING, explain: explain_as::<M> }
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
        let references = batch.references(segment);
        for system in 0..batch.systems() {
            for hypothesis in batch.samples(segment, system) {
                let explanation = metric.explain(hypothesis, references, &mut buffers);
                visit(segment, system, explanation.map_err(|error| error.in_segment(segment))?)?;
            }
        }
    }
    Ok(())
}
