//! The lists of segments that a report picks out.

use textgauge_core::{Example, Score, ScoreKind};

use crate::{Report, printable, shown};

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
    /// The lists as lines for a terminal, if they were asked for.
    pub(crate) fn examples_text(&self) -> String {
        let mut text = String::new();
        for list in self.example_lists().iter().filter(|_| self.prints_examples) {
            text += &format!("{}:\n", printable(&list.title));
            for example in list.examples {
                text +=
                    &format!("  segment {}: {}\n", printable(&example.id), list.change(example));
                for (label, shown) in labelled_texts(example) {
                    text += &format!("    {label:10} {}\n", printable(shown));
                }
            }
            text += "\n";
        }
        text
    }

    /// Every list that is not empty.
    pub(crate) fn example_lists(&self) -> Vec<ExampleList<'_>> {
        let mut lists = Vec::new();
        let systems = self.systems();
        let scores = systems.iter().flat_map(|it| it.scores.iter().map(|score| (&it.name, *score)));
        for (system, Score { findings, kind, .. }) in scores {
            let worst =
                if findings.inference.comparison.is_some() { "lost most" } else { "scores worst" };
            for (what, examples) in [(worst, &findings.worst), ("gained most", &findings.best)] {
                let title = format!("Where {system} {what} in {}", kind.name);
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
