//! The picked segments, with each hypothesis marked against its reference.

use serde_json::{Value, json};
use textgauge_core::Example;
use textgauge_edit::{DistanceConfig, DistanceMeasure, Op};
use textgauge_text::{Tokenizer, Tokens};

use super::short;
use crate::examples::labelled_texts;
use crate::{Report, printable};

/// The most bytes that all the lists may take on the page.
const BUDGET: usize = 3_000_000;
/// The most that escaping makes of a byte, and what the tags of a piece and of an example take.
const BYTES_PER_BYTE: usize = 6;
const BYTES_PER_PIECE: usize = 30;
const BYTES_PER_EXAMPLE: usize = 900;

/// Runs of text, each with the class that colours it.
type Pieces = Vec<(&'static str, String)>;

pub(super) fn lists(report: &Report) -> Vec<Value> {
    let mut lists = report.example_lists();
    // Without a text or a baseline, such as for a label, an id alone says little.
    lists.retain(|list| {
        list.examples[0].hypothesis.is_some() || list.examples[0].baseline_score.is_some()
    });
    let share = BUDGET / lists.len().max(1);
    let shown = lists.iter().map(|list| {
        let mut used = 0;
        let examples = list.examples.iter().map_while(|example| {
            let texts = marked_texts(example);
            let pieces = texts.iter().flat_map(|(_, pieces)| pieces);
            used += BYTES_PER_EXAMPLE + pieces.map(|(_, text)| BYTES_PER_PIECE + BYTES_PER_BYTE * text.len()).sum::<usize>();
            (used <= share).then(|| json!({ "id": short(&example.id), "change": list.change(example), "texts": texts }))
        });
        json!({ "title": printable(&list.title), "examples": examples.collect::<Vec<_>>() })
    });
    shown.collect()
}

/// Each hypothesis against the reference, and the reference against this system's hypothesis.
fn marked_texts(example: &Example) -> Vec<(&'static str, Pieces)> {
    let mark = |(label, text)| match (label, &example.reference, &example.hypothesis) {
        ("source" | "prompt", ..) => (label, vec![("", visible(text))]),
        ("reference", _, Some(hypothesis)) => (label, marked(text, hypothesis, Op::Delete)),
        (_, Some(reference), _) => (label, marked(reference, text, Op::Insert)),
        _ => (label, vec![("", visible(text))]),
    };
    labelled_texts(example).map(mark).collect()
}

/// One of the two texts, the one that `own_op` takes from, in runs: those on a longest common
/// subsequence, those that stand in place of others, and those that the other text lacks.
fn marked(reference: &str, hypothesis: &str, own_op: Op) -> Pieces {
    let [source, target] = [reference, hypothesis].map(|text| {
        let mut tokens = Tokens::default();
        Tokenizer::ChrfMixed.split(text, &mut tokens);
        tokens
    });
    let words = |tokens| Tokens::iter(tokens).collect::<Vec<_>>();
    let by_indels =
        DistanceConfig { measure: DistanceMeasure::Indel, ..Default::default() }.build();
    let alignment = by_indels.and_then(|it| it.align_tokens(&words(&source), &words(&target)));
    let own = if own_op == Op::Delete { &source } else { &target };

    let (mut pieces, mut spans, mut end) = (Pieces::new(), own.spans(), 0);
    for run in
        alignment.unwrap_or_default().ops.chunk_by(|a, b| (*a == Op::Match) == (*b == Op::Match))
    {
        let tokens = run.iter().filter(|&&op| op == Op::Match || op == own_op).count();
        let class = match run[0] {
            Op::Match => "same",
            _ if tokens < run.len() => "changed",
            _ => "unpaired",
        };
        if let Some(span) = spans.by_ref().take(tokens).reduce(|first, last| first.start..last.end)
        {
            pieces.push(("", visible(&own.text()[end..span.start])));
            end = span.end;
            pieces.push((class, visible(&own.text()[span])));
        }
    }
    pieces.push(("", visible(&own.text()[end..])));
    pieces
}

/// A page can show line breaks as they are.
fn visible(text: &str) -> String {
    text.split('\n').map(printable).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    #[test]
    fn runs_of_words_and_characters_are_marked() {
        let marked = |text, other| {
            let pieces = super::marked(other, text, super::Op::Insert).into_iter();
            pieces
                .map(|(class, run)| if class.is_empty() { run } else { format!("[{class} {run}]") })
                .collect::<String>()
        };
        assert_eq!(
            marked("we left very late, sir", "we left very early,"),
            "[same we left very] [changed late][same ,] [unpaired sir]"
        );
        assert_eq!(marked("他昨天走了", "他今天走了"), "[same 他][changed 昨][same 天走了]");
    }
}
