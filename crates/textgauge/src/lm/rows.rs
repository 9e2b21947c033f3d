//! The scores of each sentence and each token: streamed as rows with tabs, or gathered for JSON.

use std::fmt::{self, Write};

use serde_json::{Value, json};

use super::{Likelihood, Perplexity, ScoredText, TextChunk};
use crate::report::segment_rows::no_room;
use crate::report::segments::{Cells, SegmentRows};
use crate::report::{Print, Section, printable, shown};
use crate::{Metric, Result};

/// What to list of a file besides its scores, and where that goes.
pub struct Rows<'a> {
    /// What is listed.
    pub detail: Detail,
    /// Takes the rows, unless they are JSON.
    pub print: Print<'a>,
    /// A store for each text's scores under each model.
    pub saved: Option<&'a mut SegmentRows>,
}

/// What is listed under a single model.
#[derive(Clone, Copy, Debug, Default)]
pub struct Detail {
    /// Each sentence's scores and counts, under an n-gram model.
    pub per_segment: bool,
    /// Each token's log probability.
    pub per_token: bool,
    /// Gather them as sections of the report, and print nothing.
    pub json: bool,
}

/// What is said of some texts.
#[derive(Default)]
pub(super) struct Notes {
    /// The names of the columns of `rows`.
    header: String,
    rows: String,
    log10_probability: Vec<f64>,
    tokens: Vec<u64>,
    oovs: Vec<u64>,
    per_token: Vec<Value>,
    /// If they are wanted, those under the first model, then those under the next.
    pub(super) likelihoods: Vec<Likelihood>,
}

impl Detail {
    pub(super) fn streams(self) -> bool {
        !self.json && (self.per_segment || self.per_token)
    }

    /// Notes a `text` that an n-gram model scored.
    pub(super) fn describe(self, text: &ScoredText, metric: &Perplexity, notes: &mut Notes) {
        if self.streams() {
            let write = if self.per_token { write_tokens } else { write_sentence };
            write(text, metric, notes).expect("a string takes any text");
        } else if self.per_segment || self.per_token {
            notes.log10_probability.push(text.sentence.log10_probability());
            notes.tokens.push(text.likelihood.tokens());
            notes.oovs.push(text.likelihood.oovs());
            if self.per_token {
                notes.per_token.push(text.sentence.tokens().map(|token| json!(token)).collect());
            }
        }
    }

    /// Notes the `tokens` of the text called `id`, with their `values` under a transformer.
    #[cfg(feature = "neural")]
    pub(super) fn describe_tokens(
        self,
        id: &str,
        tokens: &[String],
        values: &[f32],
        notes: &mut Notes,
    ) {
        let tokens = tokens.iter().zip(values);
        if self.json {
            let token = |(token, value)| json!({ "token": token, "log_probability": value });
            return notes.per_token.push(tokens.map(token).collect());
        }
        notes.header = "segment\ttoken\tlog_probability\n".into();
        for (token, value) in tokens {
            notes.rows += &format!("{}\t{}\t{value}\n", printable(id), printable(token));
        }
    }
}

fn write_tokens(text: &ScoredText, _: &Perplexity, notes: &mut Notes) -> fmt::Result {
    if notes.header.is_empty() {
        notes.header = "segment\ttoken\tlog10_probability\tngram_length\toov\n".into();
    }
    let id = printable(&text.chunk.id(text.at)).into_owned();
    text.sentence.tokens().try_for_each(|token| {
        let word = printable(token.token);
        let oov = u8::from(token.oov);
        writeln!(
            notes.rows,
            "{id}\t{word}\t{}\t{}\t{oov}",
            token.log10_probability, token.ngram_length
        )
    })
}

fn write_sentence(text: &ScoredText, metric: &Perplexity, notes: &mut Notes) -> fmt::Result {
    let ScoredText { chunk, at, sentence, likelihood } = text;
    let Notes { header, rows, .. } = notes;
    if header.is_empty() {
        let scores: Vec<_> = metric.kinds().iter().map(|kind| &*kind.name).collect();
        *header =
            format!("segment\t{}\tlog10_probability\ttokens\toovs\ttext\n", scores.join("\t"));
    }
    rows.push_str(&printable(&chunk.id(*at)));
    for (score, kind) in metric.kinds().iter().enumerate() {
        write!(rows, "\t{}", shown(kind, metric.value(likelihood, score)))?;
    }
    let log10 = sentence.log10_probability();
    let text = printable(sentence.text());
    writeln!(rows, "\t{log10:.6}\t{}\t{}\t{text}", likelihood.tokens(), likelihood.oovs())
}

impl Rows<'_> {
    /// Takes the `notes` on the next `chunk` under the named `models`, and adds to `all` what is
    /// not printed.
    pub(super) fn take(
        &mut self,
        chunk: &TextChunk,
        models: &[(String, Perplexity)],
        notes: Notes,
        all: &mut Notes,
    ) -> Result<()> {
        if let Some(saved) = &mut self.saved {
            let by_model = notes.likelihoods.chunks(chunk.texts().len());
            for (position, ((name, metric), texts)) in models.iter().zip(by_model).enumerate() {
                let values =
                    |score| Vec::from_iter(texts.iter().map(|text| metric.value(text, score)));
                let kinds = metric.kinds().iter().enumerate();
                let scores: Vec<_> = kinds
                    .map(|(score, kind)| (kind.name.to_string(), Cells::Scores(values(score))))
                    .collect();
                saved.add(position, name, &scores, &|at| chunk.id(at).into()).map_err(no_room)?;
            }
        }
        if self.detail.streams() {
            if all.header.is_empty() {
                all.header = notes.header;
                (self.print)(&all.header)?;
            }
            return (self.print)(&notes.rows);
        }
        all.log10_probability.extend(notes.log10_probability);
        all.tokens.extend(notes.tokens);
        all.oovs.extend(notes.oovs);
        all.per_token.extend(notes.per_token);
        Ok(())
    }

    /// Ends the printed rows, and gives `all` that was gathered as sections of the report.
    pub(super) fn finish(self, all: Notes) -> Result<Vec<Section>> {
        if self.detail.streams() {
            (self.print)("\n")?;
        }
        let Notes { log10_probability, tokens, oovs, per_token, .. } = all;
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
