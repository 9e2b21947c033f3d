//! The lists of segments that a report picks out.

use textgauge_core::{Example, ScoreKind};

use crate::{Report, shown};

pub(crate) struct ExampleList<'a> {
    pub(crate) title: String,
    pub(crate) examples: &'a [Example],
    kind: &'a ScoreKind,
}

impl ExampleList<'_> {
    /// The example's score, after the baseline's if there is one.
    pub(crate) fn change(&self, example: &Example) -> String {
        let scores = example.baseline_score.into_iter().chain([example.score]);
        scores.map(|score| shown(self.kind, score)).collect::<Vec<_>>().join(" → ")
    }
}

/// The texts that an example has, the inputs first.
pub(crate) fn labelled_texts(example: &Example) -> impl Iterator<Item = (&'static str, &str)> {
    let own = if example.baseline.is_some() { "candidate" } else { "hypothesis" };
    let texts = [
        ("source", &example.source),
        ("prompt", &example.prompt),
        ("reference", &example.reference),
        ("baseline", &example.baseline),
        (own, &example.hypothesis),
    ];
    texts.into_iter().filter_map(|(label, text)| Some((label, text.as_deref()?)))
}

impl Report {
    /// Every list that is not empty.
    pub(crate) fn example_lists(&self) -> Vec<ExampleList<'_>> {
        let mut lists = Vec::new();
        for row in &self.results {
            let (findings, kind) = (&row.score.findings, &row.score.kind);
            let worst =
                if findings.inference.comparison.is_some() { "lost most" } else { "scores worst" };
            for (what, examples) in [(worst, &findings.worst), ("gained most", &findings.best)] {
                let title = format!("Where {} {what} in {}", row.system, kind.name);
                lists.extend((!examples.is_empty()).then_some(ExampleList {
                    title,
                    examples,
                    kind,
                }));
            }
        }
        lists
    }
}
