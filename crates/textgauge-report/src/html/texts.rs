//! The picked segments, with each hypothesis marked against its reference.

use serde_json::{Value, json};
use textgauge_core::Example;
use textgauge_edit::{Comparer, Op};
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
        ("reference", _, Some(hypothesis)) => (label, marked(text, hypothesis, "lacking")),
        (_, Some(reference), _) => (label, marked(text, reference, "extra")),
        _ => (label, vec![("", visible(text))]),
    };
    labelled_texts(example).map(mark).collect()
}

/// `text` in runs that match `other`, replace some of it, or are `unpaired`, by a cheapest
/// alignment of their words and punctuation.
fn marked(text: &str, other: &str, unpaired: &'static str) -> Pieces {
    let [own, others] = [text, other].map(|text| {
        let mut tokens = Tokens::default();
        Tokenizer::ChrfMixed.split(text, &mut tokens);
        tokens
    });
    let words = |tokens| Tokens::iter(tokens).collect::<Vec<_>>();
    let ops =
        Comparer::default().align_tokens(&words(&own), &words(&others)).unwrap_or_default().ops;

    let mut pieces = Pieces::new();
    let mut add = |class, text: &str| match pieces.last_mut() {
        Some((last, run)) if *last == class => run.push_str(&visible(text)),
        _ => pieces.push((class, visible(text))),
    };
    let (mut end, mut last_class) = (0, "");
    for (op, span) in ops.into_iter().filter(|op| op.takes_source()).zip(own.spans()) {
        let class = match op {
            Op::Match => "same",
            Op::Substitute => "changed",
            _ => unpaired,
        };
        if span.start > end {
            add(if class == last_class { class } else { "" }, &text[end..span.start]);
        }
        (end, last_class) = (span.end, class);
        add(class, &text[span]);
    }
    add("", &text[end..]);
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
            let pieces = super::marked(text, other, "extra").into_iter();
            pieces
                .map(|(class, run)| if class.is_empty() { run } else { format!("[{class} {run}]") })
                .collect::<String>()
        };
        assert_eq!(
            marked("we left very late, sir", "we left very early,"),
            "[same we left very] [changed late][same ,] [extra sir]"
        );
        assert_eq!(marked("他昨天走了", "他今天走了"), "[same 他][changed 昨][same 天走了]");
    }
}
