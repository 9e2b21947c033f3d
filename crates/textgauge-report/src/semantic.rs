//! The links between words and the weights of terms, as text.

use std::collections::HashMap;
use std::io::{self, Write};

use serde::Serialize;
use serde_json::json;
use textgauge_core::ScoreKind;
use textgauge_semantic::{MeteorAlignment, Term, Weighing};

use crate::{Align, Listing, columns, printable, shown};

/// Which hypothesis an entry of a [`Listing`] is about.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Heading<'a> {
    /// The system's name.
    pub system: &'a str,
    /// The segment's id.
    pub id: &'a str,
    /// The score that is explained.
    #[serde(skip)]
    pub kind: &'a ScoreKind,
}

#[derive(Serialize)]
struct Entry<'a, T> {
    #[serde(flatten)]
    figures: &'a T,
    #[serde(flatten)]
    heading: Heading<'a>,
}

impl Heading<'_> {
    /// Adds which words match, and how.
    pub fn list_links(self, figures: &MeteorAlignment, listing: &mut Listing) {
        let lines = || self.line(figures.score) + &link_lines(figures);
        listing.add("alignments", &Entry { figures, heading: self }, lines);
    }

    /// Adds the weight of each term.
    pub fn list_weights(self, figures: &Weighing, listing: &mut Listing) {
        let lines = || self.line(figures.score) + &weight_lines(figures);
        listing.add("weights", &Entry { figures, heading: self }, lines);
    }

    fn line(self, score: f64) -> String {
        let Self { system, id, kind } = self;
        let title = format!("{system}, segment {id}: {} {}", kind.name, shown(kind, score));
        format!("{}\n", printable(&title))
    }
}

/// The reference, then a row for each word of the hypothesis.
fn link_lines(alignment: &MeteorAlignment) -> String {
    let MeteorAlignment { hypothesis, reference, links, chunks, .. } = alignment;
    let mut rows: Vec<_> =
        hypothesis.iter().map(|word| vec![String::new(), word.clone()]).collect();
    for link in links {
        let word = format!("{} ({})", reference[link.reference], link.reference + 1);
        let stage = json!(link.stage).as_str().unwrap_or_default().into();
        rows[link.hypothesis].extend([word, stage]);
    }
    let words = if rows.is_empty() { String::new() } else { columns(rows, &[Align::Left]) };
    let reference = reference.join(" ");
    let matches = links.len();
    format!("  reference: {}\n{words}  matches {matches}, chunks {chunks}\n", printable(&reference))
}

/// A row for each term of any text, and a column for each text.
fn weight_lines(weighing: &Weighing) -> String {
    let texts: Vec<_> = [&weighing.hypothesis].into_iter().chain(&weighing.references).collect();
    let mut header = ["", "term", "idf", "hyp"].map(String::from).to_vec();
    header.extend((1..texts.len()).map(|number| format!("ref {number}")));
    let mut rows = Vec::new();
    let mut row_of_term = HashMap::new();
    for (column, terms) in texts.iter().enumerate() {
        for Term { term, order, idf, weight, .. } in *terms {
            let place = *row_of_term.entry(term).or_insert_with(|| {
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

/// Writes each document's id and terms: a line for each, or else one object of `json`.
///
/// # Errors
/// If `out` fails.
pub fn write_terms(
    documents: &[(String, Vec<Term>)],
    json: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    if json {
        out.write_all(b"{\"documents\":[")?;
        for (position, (id, terms)) in documents.iter().enumerate() {
            out.write_all(if position == 0 { b"" } else { b"," })?;
            serde_json::to_writer(&mut *out, &json!({ "id": id, "terms": terms }))?;
        }
        return writeln!(out, "]}}");
    }
    for (id, terms) in documents {
        let terms = terms.iter().map(|it| format!("{} {:.4}", printable(&it.term), it.weight));
        writeln!(out, "{}\t{}", printable(id), terms.collect::<Vec<_>>().join(", "))?;
    }
    Ok(())
}
