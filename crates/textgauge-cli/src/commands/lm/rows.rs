//! The scores of each sentence and each token: streamed as rows with tabs, or gathered for JSON.

use std::fmt::Write;

use serde_json::{Value, json};
use textgauge::lm::{Likelihood, Perplexity, ScoredText, Scorer, TextChunk};
use textgauge::{Metric, Result};
use textgauge_report::segments::SegmentRows;
use textgauge_report::{Section, printable, shown};

use crate::export::no_room;
use crate::output::print;

/// What the flags ask for.
pub(super) struct Rows {
    pub(super) metric: Perplexity,
    pub(super) per_segment: bool,
    pub(super) per_token: bool,
    pub(super) json: bool,
}

/// What is said of some sentences.
#[derive(Default)]
pub(super) struct Notes {
    rows: String,
    log10_probability: Vec<f64>,
    tokens: Vec<u64>,
    oovs: Vec<u64>,
    per_token: Vec<Value>,
}

/// Takes the notes in order.
pub(super) struct Printer<'a> {
    rows: &'a Rows,
    /// Held back until the first rows come, so that an early error leaves no output.
    header: Option<String>,
    gathered: Notes,
}

impl Rows {
    pub(super) fn stream(&self) -> bool {
        !self.json && (self.per_segment || self.per_token)
    }

    pub(super) fn printer(&self) -> Printer<'_> {
        let scores: Vec<_> = self.metric.kinds().iter().map(|kind| &*kind.name).collect();
        let header = if self.per_token {
            "segment\ttoken\tlog10_probability\tngram_length\toov\n".into()
        } else {
            format!("segment\t{}\tlog10_probability\ttokens\toovs\ttext\n", scores.join("\t"))
        };
        Printer { rows: self, header: Some(header), gathered: Notes::default() }
    }

    pub(super) fn describe(&self, text: &ScoredText, notes: &mut Notes) {
        if self.stream() {
            self.write(text, &mut notes.rows).expect("a string takes any text");
        } else if self.per_segment || self.per_token {
            notes.log10_probability.push(text.sentence.log10_probability());
            notes.tokens.push(text.likelihood.tokens());
            notes.oovs.push(text.likelihood.oovs());
            if self.per_token {
                notes.per_token.push(text.sentence.tokens().map(|token| json!(token)).collect());
            }
        }
    }

    fn write(&self, text: &ScoredText, rows: &mut String) -> std::fmt::Result {
        let ScoredText { chunk, at, sentence, likelihood } = text;
        let id = printable(&chunk.id(*at)).into_owned();
        if self.per_token {
            return sentence.tokens().try_for_each(|token| {
                let (word, log10) = (printable(token.token), token.log10_probability);
                writeln!(
                    rows,
                    "{id}\t{word}\t{log10}\t{}\t{}",
                    token.ngram_length,
                    u8::from(token.oov)
                )
            });
        }
        rows.push_str(&id);
        for (score, kind) in self.metric.kinds().iter().enumerate() {
            write!(rows, "\t{}", shown(kind, self.metric.value(likelihood, score)))?;
        }
        let (log10, text) = (sentence.log10_probability(), printable(sentence.text()));
        writeln!(rows, "\t{log10:.6}\t{}\t{}\t{text}", likelihood.tokens(), likelihood.oovs())
    }
}

impl Printer<'_> {
    pub(super) fn take(&mut self, notes: Notes) -> Result<()> {
        if self.rows.stream() {
            let header = self.header.take().unwrap_or_default();
            return print(|out| write!(out, "{header}{}", notes.rows));
        }
        self.gathered.log10_probability.extend(notes.log10_probability);
        self.gathered.tokens.extend(notes.tokens);
        self.gathered.oovs.extend(notes.oovs);
        self.gathered.per_token.extend(notes.per_token);
        Ok(())
    }

    /// What is left to add to the report.
    pub(super) fn finish(self) -> Result<Vec<Section>> {
        let Notes { log10_probability, tokens, oovs, per_token, .. } = self.gathered;
        if self.rows.stream() {
            print(|out| writeln!(out))?;
        }
        let section = |key, json| Section { key, json, text: String::new() };
        let sentences = (!tokens.is_empty()).then(|| {
            let columns =
                json!({ "log10_probability": log10_probability, "tokens": tokens, "oovs": oovs });
            section("sentences", columns)
        });
        let per_token = (!per_token.is_empty()).then(|| section("per_token", per_token.into()));
        Ok(sentences.into_iter().chain(per_token).collect())
    }
}

/// Adds the texts of `chunk` to the rows of `--save-segments`. The `likelihoods` are those under the
/// first of the `scorers`, then those under the next.
pub(super) fn save(
    saved: &mut SegmentRows,
    chunk: &TextChunk,
    scorers: &[(String, Scorer)],
    likelihoods: &[Likelihood],
) -> Result<()> {
    let by_model = likelihoods.chunks(chunk.texts().len().max(1));
    for (position, ((name, scorer), likelihoods)) in scorers.iter().zip(by_model).enumerate() {
        let metric = scorer.metric();
        let values =
            |score| Vec::from_iter(likelihoods.iter().map(|text| metric.value(text, score)));
        let kinds = metric.kinds().iter().enumerate();
        let scores: Vec<_> = kinds.map(|(score, kind)| (&*kind.name, values(score))).collect();
        saved.add(position, name, &scores, &|at| chunk.id(at).into()).map_err(no_room)?;
    }
    Ok(())
}
