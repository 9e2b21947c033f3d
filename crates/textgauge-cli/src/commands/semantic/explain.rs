//! `--align` and `--weights`: what lies behind each segment's score.

use serde::Serialize;
use serde_json::json;
use textgauge::io::Chunk;
use textgauge::semantic::{Cider, Meteor, MeteorAlignment, Term, Tfidf, Weighing};
use textgauge::{Measured, Result, ScoreKind, System};
use textgauge_report::{Align, columns, printable, shown};

use crate::commands::score::{Explain, Explainer};
use crate::listing::{Gathered, Listing};

pub(super) const ALIGN: Explainer = Explainer {
    metrics: &["meteor"],
    flag: "align",
    help: "Show which words match in each segment, and how",
    start: |style| {
        Box::new(EachSegment { listing: Listing::new("alignments", style), explain: align })
    },
};

pub(super) const WEIGHTS: Explainer = Explainer {
    metrics: &["cider", "tfidf"],
    flag: "weights",
    help: "Show the weight of each n-gram in each segment's texts",
    start: |style| {
        Box::new(EachSegment { listing: Listing::new("weights", style), explain: weigh })
    },
};

/// What lies behind one segment's score.
#[derive(Serialize)]
#[serde(untagged)]
enum Figures {
    MeteorAlignment(MeteorAlignment),
    Weighing(Weighing),
}

#[derive(Serialize)]
struct Entry<'a> {
    #[serde(flatten)]
    figures: Figures,
    system: &'a str,
    id: &'a str,
}

impl Entry<'_> {
    fn lines(&self, kind: &ScoreKind) -> String {
        let (score, lines) = match &self.figures {
            Figures::MeteorAlignment(alignment) => (alignment.score, alignment_lines(alignment)),
            Figures::Weighing(weighing) => (weighing.score, weight_lines(weighing)),
        };
        let Self { system, id, .. } = self;
        let title = format!("{system}, segment {id}: {} {}", kind.name, shown(kind, score));
        format!("{}\n{lines}", printable(&title))
    }
}

struct EachSegment {
    listing: Listing,
    explain: fn(&dyn Measured, &str, &[&str]) -> Result<Figures>,
}

impl Explain for EachSegment {
    fn observe(&mut self, chunk: &Chunk, systems: &[System]) -> Result<()> {
        let batch = chunk.batch();
        for at in 0..batch.len() {
            for (system, hypothesis) in systems.iter().zip(batch.hypotheses(at)) {
                let measured = &*system.measured[0];
                let figures = (self.explain)(measured, hypothesis, batch.references(at))?;
                let entry = Entry { figures, system: &system.name, id: &chunk.id(at) };
                self.listing.add(&entry, || entry.lines(&measured.kinds()[0]));
            }
        }
        self.listing.flush()
    }

    fn finish(self: Box<Self>, gathered: &mut Gathered) {
        self.listing.finish(gathered);
    }
}

fn align(measured: &dyn Measured, hypothesis: &str, references: &[&str]) -> Result<Figures> {
    let (meteor, _) = measured.downcast::<Meteor>().expect("the flag is meteor's");
    meteor.align(hypothesis, references).map(Figures::MeteorAlignment)
}

/// The reference, then a row for each word of the hypothesis.
fn alignment_lines(alignment: &MeteorAlignment) -> String {
    let MeteorAlignment { hypothesis, reference, links, chunks, .. } = alignment;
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

fn weigh(measured: &dyn Measured, hypothesis: &str, references: &[&str]) -> Result<Figures> {
    let weighing = match (measured.downcast::<Cider>(), measured.downcast::<Tfidf>()) {
        (Some((cider, _)), _) => cider.weigh(hypothesis, references)?,
        (_, tfidf) => tfidf.expect("the flag is theirs").0.weigh(hypothesis, references)?,
    };
    Ok(Figures::Weighing(weighing))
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
