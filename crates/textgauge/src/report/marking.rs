//! Marks a segment's texts by what a metric itself makes of them.

use textgauge_report::explorer::{MarkStyle, Marks, Tokenized};

use crate::analysis::selection::KeptSegment;
use crate::explain::{Explainer, Explanation};
use crate::{Batch, Measured, registry};

/// How one metric marks texts.
pub(super) enum Marking<'a> {
    /// By the alignment that it explains its scores with.
    Alignment { metric: &'a dyn Measured, explainer: Explainer, style: MarkStyle },
    /// By which of its tokens match. One such metric is enough to list the n-grams.
    Tokens { metric: &'a dyn Measured, lists_ngrams: bool },
}

impl<'a> Marking<'a> {
    /// For each of `metrics`. One that matches no words has none.
    pub(super) fn of_each(metrics: &'a [Box<dyn Measured>]) -> Vec<Option<Self>> {
        let mut is_first = true;
        let marking = |metric: &'a dyn Measured| {
            if metric.compared_tokens("", &[]).is_some() {
                return Some(Self::Tokens { metric, lists_ngrams: std::mem::take(&mut is_first) });
            }
            let explainer = registry::find(&metric.signature().metric).ok()?.explainer()?;
            // Any segment shows which kind of explanation the metric has.
            let style = match explain(metric, explainer, "a", &["a"])? {
                Explanation::Edits(_) => MarkStyle::Edits,
                #[cfg(feature = "semantic")]
                Explanation::Links(_) => MarkStyle::Links,
                #[cfg(feature = "semantic")]
                Explanation::Weights(_) => return None,
                #[cfg(feature = "answers")]
                Explanation::Verdict(_) => return None,
            };
            Some(Self::Alignment { metric, explainer, style })
        };
        metrics.iter().map(|metric| &**metric).map(marking).collect()
    }

    pub(super) fn style(&self) -> MarkStyle {
        match self {
            Self::Alignment { style, .. } => *style,
            Self::Tokens { .. } => MarkStyle::Tokens,
        }
    }

    /// The marks on each system's output. One that is too long to align has none.
    pub(super) fn mark(&self, segment: &KeptSegment) -> Vec<Option<Marks>> {
        let references: Vec<_> = segment.references.iter().map(String::as_str).collect();
        let outputs = segment.outputs.iter().map(|it| it.texts.first().map_or("", String::as_str));
        match *self {
            Self::Alignment { metric, explainer, .. } => {
                outputs.map(|output| aligned(metric, explainer, output, &references)).collect()
            }
            Self::Tokens { metric, lists_ngrams } => {
                let tokenized = |text: &str| {
                    Tokenized::new(
                        text,
                        metric.compared_tokens(text, &references).unwrap_or_default(),
                    )
                };
                let outputs: Vec<_> = outputs.map(tokenized).collect();
                let references: Vec<_> = references.iter().copied().map(tokenized).collect();
                Marks::of_tokens(&outputs, &references, lists_ngrams)
            }
        }
    }
}

fn explain(
    metric: &dyn Measured,
    explainer: Explainer,
    output: &str,
    references: &[&str],
) -> Option<Explanation> {
    let mut batch = Batch::new(1, 1);
    batch.push([output], references.iter().copied());
    let mut found = None;
    let explained = (explainer.explain)(metric, &batch, 0..1, &mut |_, _, explanation| {
        found = Some(explanation);
        Ok(())
    });
    explained.ok().and(found)
}

fn aligned(
    metric: &dyn Measured,
    explainer: Explainer,
    output: &str,
    references: &[&str],
) -> Option<Marks> {
    // A segment without words in its references still has its insertions.
    let references = if references.is_empty() { &[""] } else { references };
    let explanation = explain(metric, explainer, output, references)?;
    // The reference that counted is the one that alone gives the same explanation.
    let counted = |&reference: &&str| {
        explain(metric, explainer, output, &[reference]).as_ref() == Some(&explanation)
    };
    let position = if references.len() == 1 { 0 } else { references.iter().position(counted)? };
    match &explanation {
        Explanation::Edits(aligned) => Some(Marks::of_edits(aligned, output, references, position)),
        #[cfg(feature = "semantic")]
        Explanation::Links(aligned) => {
            let tokenized = |text, tokens: &[String]| {
                Tokenized::new(text, tokens.iter().map(|token| token.as_str().into()).collect())
            };
            Some(Marks::of_links(
                aligned.links.iter().map(|link| (link.hypothesis, link.reference)),
                &tokenized(output, &aligned.hypothesis),
                &tokenized(references[position], &aligned.reference),
                position,
            ))
        }
        #[cfg(feature = "semantic")]
        Explanation::Weights(_) => None,
        #[cfg(feature = "answers")]
        Explanation::Verdict(_) => None,
    }
}
