//! Fixtures of the edit family that need more than the runner of text metrics gives.

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use textgauge::edit::{
    Comparer, Control, Dictionary, DistanceConfig, DistanceMeasure, Op, SearchConfig, TerConfig,
    symbols,
};
use textgauge::io::{Corpus, ReadOptions};
use textgauge::{Batch, Config, Evaluator, TextConfig, options, registry};

use super::text_metric::{self, TextInput};
use super::{Fixture, Runner};
use crate::repository;

pub(super) const RUNNERS: &[(&str, Runner)] = &[
    ("distance", distance),
    ("alignments", alignments),
    ("distance-matrix", matrix),
    ("search", search),
    ("transcripts", transcripts),
    ("ter", ter),
];

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Input {
    /// Sources with their targets, or queries with the right answers.
    pairs: Vec<(String, String)>,
    /// The same, a tab between the two.
    pairs_file: Option<String>,
    /// References and hypotheses, paired by id.
    transcript_files: Option<(String, String)>,
    format: Option<String>,
    /// Use only every so many pairs, from the first.
    every: Option<usize>,
    first_pairs: Option<usize>,
    /// Make one long pair of them all.
    join: bool,
    entries: Vec<(String, u64)>,
    /// The same, a space between the two.
    entries_file: Option<String>,
    first_entries: Option<usize>,
    /// For transcripts: `wer` or `cer`.
    rate: String,
}

impl Input {
    fn pairs(&self, fixture: &Fixture) -> Result<(Vec<String>, Vec<String>)> {
        let mut pairs = self.pairs.clone();
        pairs.extend(split_lines(fixture, &self.pairs_file, '\t')?);
        if let Some((references, hypotheses)) = &self.transcript_files {
            let options = ReadOptions {
                format: self.format.as_deref().map(str::parse).transpose()?,
                ..Default::default()
            };
            // Segments come in the order of the file in the hypotheses' place: here, the references'.
            for chunk in
                Corpus::open(&[fixture.path(references)], &[fixture.path(hypotheses)], &options)?
            {
                let chunk = chunk?;
                let batch = chunk.batch();
                pairs
                    .extend((0..batch.len()).map(|at| {
                        (batch.hypotheses(at)[0].into(), batch.references(at)[0].into())
                    }));
            }
        }
        let kept = pairs.into_iter().step_by(self.every.unwrap_or(1));
        let (sources, targets): (Vec<_>, Vec<_>) =
            kept.take(self.first_pairs.unwrap_or(usize::MAX)).unzip();
        Ok(if self.join {
            (vec![sources.join(" ")], vec![targets.join(" ")])
        } else {
            (sources, targets)
        })
    }

    fn entries(&self, fixture: &Fixture) -> Result<Vec<(String, u64)>> {
        let mut entries = self.entries.clone();
        for (text, count) in split_lines(fixture, &self.entries_file, ' ')? {
            entries.push((text, count.parse()?));
        }
        entries.truncate(self.first_entries.unwrap_or(usize::MAX));
        Ok(entries)
    }
}

fn split_lines(
    fixture: &Fixture,
    file: &Option<String>,
    at: char,
) -> Result<Vec<(String, String)>> {
    let text = file
        .as_ref()
        .map(|file| repository::read(&fixture.path(file)))
        .transpose()?
        .unwrap_or_default();
    let split = |line: &str| {
        line.split_once(at).map(|(a, b)| (a.into(), b.into())).context("a line has one field")
    };
    text.trim_start_matches('\u{FEFF}').lines().map(split).collect()
}

fn config<C: Config>(fixture: &Fixture) -> Result<C> {
    Ok(options::resolve(fixture.preset.as_slice(), &fixture.options)?)
}

fn borrow(texts: &[String]) -> Vec<&str> {
    texts.iter().map(String::as_str).collect()
}

/// Sums over all pairs.
fn distance(fixture: &Fixture) -> Result<Value> {
    let (sources, targets) = fixture.input::<Input>()?.pairs(fixture)?;
    let comparer: Comparer = config::<DistanceConfig>(fixture)?.build()?;
    let (mut distances, mut similarity, mut longest) = (0, textgauge::Fixed::default(), 0);
    for (source, target) in sources.iter().zip(&targets) {
        let lengths = [source, target].map(|text| symbols(text, comparer.config().graphemes).len());
        let value = if comparer.config().measure.counts_edits() {
            let distance = comparer.distance(source, target)?;
            distances += distance;
            comparer.similarity_at(distance, lengths[0], lengths[1])
        } else {
            comparer.similarity(source, target)?
        };
        textgauge::Stats::add(&mut similarity, &value.into(), 1);
        longest += lengths[0].max(lengths[1]);
    }
    let mut found = json!({ "pairs": sources.len(), "similarity": similarity.to_f64(), "signature": comparer.signature().to_string() });
    if comparer.config().measure.counts_edits() {
        found["distance"] = distances.into();
    }
    if comparer.config().measure == DistanceMeasure::Lcs {
        found["lcs_length"] = (longest - distances).into();
    }
    Ok(found)
}

/// Sums over each pair's alignment; for a single pair, also its table and all its alignments.
fn alignments(fixture: &Fixture) -> Result<Value> {
    let (sources, targets) = fixture.input::<Input>()?.pairs(fixture)?;
    let comparer = config::<DistanceConfig>(fixture)?.build()?;
    let mut edits = Vec::new();
    for (source, target) in sources.iter().zip(&targets) {
        edits.extend(
            comparer.align(source, target)?.positions().filter(|&(op, ..)| op != Op::Match),
        );
    }
    let count = |kind| edits.iter().filter(|&&(op, ..)| op == kind).count();
    let mut found = json!({
        "substitutions": count(Op::Substitute),
        "deletions": count(Op::Delete),
        "insertions": count(Op::Insert),
        "source_positions": edits.iter().map(|&(_, from, _)| from).sum::<usize>(),
        "target_positions": edits.iter().map(|&(.., to)| to).sum::<usize>(),
    });
    if let ([source], [target]) = (&sources[..], &targets[..]) {
        let table = comparer.table(source, target)?;
        found["edits"] = json!(edits);
        found["distance"] = table.distance().into();
        found["rows"] = table.rows().len().into();
        found["last_row"] = json!(table.rows().last());
        found["count"] = u64::try_from(table.count_alignments())?.into();
        let initials = |ops: Vec<Op>| ops.iter().map(|op| &op.name()[..1]).collect::<String>();
        found["all"] = table.into_alignments().map(|alignment| initials(alignment.ops)).collect();
    }
    Ok(found)
}

fn matrix(fixture: &Fixture) -> Result<Value> {
    let input: Input = fixture.input()?;
    let ((queries, _), entries) = (input.pairs(fixture)?, input.entries(fixture)?);
    let choices: Vec<_> = entries.iter().map(|(text, _)| text.as_str()).collect();
    let mut cells = vec![0; queries.len() * choices.len()];
    let comparer = config::<DistanceConfig>(fixture)?.build()?;
    comparer.distance_matrix(&borrow(&queries), &choices, &mut cells, Control::default())?;
    let (mut sum, mut near, mut minima, mut places) = (0u64, 0, 0, 0);
    for row in cells.chunks(choices.len()) {
        let (mut least, mut place) = (u32::MAX, 0);
        for (at, &cell) in row.iter().enumerate() {
            (sum, near) = (sum + cell as u64, near + (cell <= 2) as u64);
            if cell < least {
                (least, place) = (cell, at);
            }
        }
        (minima, places) = (minima + least, places + place);
    }
    Ok(json!({
        "shape": [queries.len(), choices.len()],
        "sum": sum,
        "cells_at_most_2": near,
        "sum_row_min": minima,
        "sum_row_argmin": places,
    }))
}

/// Sums over each query's best entry, and all that the first query finds.
fn search(fixture: &Fixture) -> Result<Value> {
    let input: Input = fixture.input()?;
    let ((queries, answers), entries) = (input.pairs(fixture)?, input.entries(fixture)?);
    let dictionary = Dictionary::new(entries.iter().map(|(text, count)| (text.as_str(), *count)))?;
    let config: SearchConfig = config(fixture)?;
    let found: Vec<_> =
        queries.iter().map(|query| dictionary.search(query, &config)).collect::<Result<_, _>>()?;
    let best =
        || found.iter().zip(&answers).filter_map(|(found, answer)| Some((found.first()?, answer)));
    Ok(json!({
        "queries": queries.len(),
        "with_suggestion": best().count(),
        "equal_to_correction": best().filter(|(near, answer)| near.text == *answer).count(),
        "sum_distance": best().map(|(near, _)| near.distance).sum::<usize>(),
        "sum_count": best().map(|(near, _)| near.count).sum::<u64>(),
        "first": found.first(),
    }))
}

fn transcripts(fixture: &Fixture) -> Result<Value> {
    let input: Input = fixture.input()?;
    let (references, hypotheses) = input.pairs(fixture)?;
    let metric = registry::find(&input.rate)?.build(fixture.preset.as_slice(), &fixture.options)?;
    let systems = Evaluator::new(vec![metric])
        .measure_batch(&Batch::pair(&hypotheses, &references)?, || Ok(()))?;
    Ok(text_metric::by_name(&systems[0].scores()?))
}

/// Adds the hash of each segment's number of edits, one a line.
fn ter(fixture: &Fixture) -> Result<Value> {
    let (hypotheses, references) = fixture.input::<TextInput>()?.texts(fixture)?;
    let (mut found, config, mut hash) =
        (text_metric::run(fixture)?, config::<TerConfig>(fixture)?, Sha256::new());
    for (hypothesis, references) in hypotheses.chunks(1).zip(references.chunks(1)) {
        hash.update(format!("{}\n", config.score(hypothesis, references)?["ter"].details["edits"]));
    }
    found["segment_edits_sha256"] =
        hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect::<String>().into();
    Ok(found)
}
