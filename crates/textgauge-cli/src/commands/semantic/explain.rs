//! `--align` and `--weights`: what lies behind each segment's score.

use serde_json::{Value, json};
use textgauge::io::Chunk;
use textgauge::semantic::{Alignment, Cider, Meteor, Term, Tfidf, Weighing};
use textgauge::{Measured, Result, System};
use textgauge_report::{Align, Section, columns, printable, shown};

use crate::commands::score::{Explain, Explainer};

pub(super) const ALIGN: Explainer = Explainer {
    metrics: &["meteor"],
    flag: "align",
    help: "Show which words match in each segment, and how",
    start: || Box::new(EachSegment::new("alignments", align)),
};

pub(super) const WEIGHTS: Explainer = Explainer {
    metrics: &["cider", "tfidf"],
    flag: "weights",
    help: "Show the weight of each n-gram in each segment's texts",
    start: || Box::new(EachSegment::new("weights", weigh)),
};

/// Gives a segment's figures, of which one is its `score`, and its lines.
type Show = fn(&dyn Measured, &str, &[&str]) -> Result<(Value, String)>;

struct EachSegment {
    key: &'static str,
    show: Show,
    segments: Vec<Value>,
    text: String,
}

impl EachSegment {
    fn new(key: &'static str, show: Show) -> Self {
        Self { key, show, segments: Vec::new(), text: String::new() }
    }
}

impl Explain for EachSegment {
    fn observe(&mut self, chunk: &Chunk, systems: &[System]) -> Result<()> {
        let batch = chunk.batch();
        for at in 0..batch.len() {
            for (system, hypothesis) in systems.iter().zip(batch.hypotheses(at)) {
                let (measured, id) = (&*system.measured[0], chunk.id(at));
                let (mut figures, lines) = (self.show)(measured, hypothesis, batch.references(at))?;
                let kind = &measured.kinds()[0];
                let score = shown(kind, figures["score"].as_f64().unwrap_or(f64::NAN));
                let title = format!("{}, segment {id}: {} {score}", system.name, kind.name);
                self.text.extend([&*printable(&title), "\n", &lines, "\n"]);
                (figures["system"], figures["id"]) = (json!(system.name), json!(id));
                self.segments.push(figures);
            }
        }
        Ok(())
    }

    fn finish(self: Box<Self>) -> Section {
        Section { key: self.key, json: self.segments.into(), text: self.text }
    }
}

fn align(
    measured: &dyn Measured,
    hypothesis: &str,
    references: &[&str],
) -> Result<(Value, String)> {
    let (meteor, _) = measured.downcast::<Meteor>().expect("the flag is meteor's");
    let alignment = meteor.align(hypothesis, references)?;
    Ok((json!(alignment), alignment_lines(&alignment)))
}

/// The reference, then a row for each word of the hypothesis.
fn alignment_lines(alignment: &Alignment) -> String {
    let Alignment { hypothesis, reference, links, chunks, .. } = alignment;
    let mut rows: Vec<_> =
        hypothesis.iter().map(|word| vec![String::new(), word.clone()]).collect();
    for link in links {
        let (word, stage) = (&reference[link.reference], json!(link.stage));
        let stage = stage.as_str().unwrap_or_default().into();
        rows[link.hypothesis].extend([format!("{word} ({})", link.reference + 1), stage]);
    }
    let words = if rows.is_empty() { String::new() } else { columns(rows, &[Align::Left]) };
    let reference = reference.join(" ");
    format!(
        "  reference: {}\n{words}  matches {}, chunks {chunks}\n",
        printable(&reference),
        links.len()
    )
}

fn weigh(
    measured: &dyn Measured,
    hypothesis: &str,
    references: &[&str],
) -> Result<(Value, String)> {
    let weighing = match (measured.downcast::<Cider>(), measured.downcast::<Tfidf>()) {
        (Some((cider, _)), _) => cider.weigh(hypothesis, references)?,
        (_, tfidf) => tfidf.expect("the flag is theirs").0.weigh(hypothesis, references)?,
    };
    Ok((json!(weighing), weight_lines(&weighing)))
}

/// A row for each term of any text, and a column for each text.
fn weight_lines(weighing: &Weighing) -> String {
    let texts: Vec<_> = [&weighing.hypothesis].into_iter().chain(&weighing.references).collect();
    let mut header = ["", "term", "idf", "hyp"].map(String::from).to_vec();
    header.extend((1..texts.len()).map(|number| format!("ref {number}")));
    let (mut rows, mut places) = (Vec::new(), std::collections::HashMap::new());
    for (column, terms) in texts.iter().enumerate() {
        for Term { term, order, idf, weight, .. } in *terms {
            let place = *places.entry(term).or_insert_with(|| {
                let mut row = vec![String::new(), term.clone(), format!("{idf:.4}")];
                row.resize(header.len(), "-".into());
                rows.push((*order, row));
                rows.len() - 1
            });
            rows[place].1[3 + column] = format!("{weight:.4}");
        }
    }
    rows.sort_by_key(|(order, _)| *order);
    let rows = [header].into_iter().chain(rows.into_iter().map(|(_, row)| row));
    columns(rows, &[Align::Left, Align::Left, Align::Right])
}
