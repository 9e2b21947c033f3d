//! Fixtures of n-gram models and of given log probabilities.

use anyhow::Result;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use textgauge::io::ReadOptions;
use textgauge::lm::{NgramModel, PerplexityConfig, Scorer, Summary, TextFile, TrainConfig};
use textgauge::{Keep, Threads, options};

use super::text_metric::by_name;
use super::{Fixture, Runner};

pub(super) const RUNNERS: &[(&str, Runner)] = &[("ngram", ngram)];

/// Lines inline, or the file that holds them.
#[derive(Deserialize)]
#[serde(untagged)]
enum Text {
    Lines(Vec<String>),
    File(String),
}

impl Text {
    fn lines(&self, fixture: &Fixture) -> Result<Vec<String>> {
        let file = match self {
            Self::Lines(lines) => return Ok(lines.clone()),
            Self::File(file) => TextFile::open(&fixture.path(file), None, &ReadOptions::default())?,
        };
        let chunks: Vec<_> = file.collect::<Result<_, _>>()?;
        Ok(chunks.iter().flat_map(|chunk| chunk.texts().map(String::from)).collect())
    }
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Model {
    /// The fixture's options are those of this training.
    Trained {
        train: Text,
    },
    Loaded {
        arpa: String,
    },
}

#[derive(Deserialize)]
struct NgramInput {
    #[serde(flatten)]
    model: Model,
    test: Text,
    #[serde(default)]
    scoring: PerplexityConfig,
    /// Also give every token's score, as `token_log10`, and a trained model's entries, as `arpa`.
    #[serde(default)]
    in_full: bool,
}

fn ngram(fixture: &Fixture) -> Result<Value> {
    const FIRST_LINES: usize = 5;
    let input: NgramInput = fixture.input()?;
    let (model, training) = match &input.model {
        Model::Loaded { arpa } => (NgramModel::load(fixture.path(arpa))?, None),
        Model::Trained { train } => {
            let config: TrainConfig =
                options::resolve(fixture.preset.as_slice(), &fixture.options)?;
            let (model, summary) = config.train(&train.lines(fixture)?, Threads::Auto)?;
            (model, Some(summary))
        }
    };
    let (test, scorer) = (input.test.lines(fixture)?, Scorer::new(&model, &input.scoring)?);
    let measured = scorer.measure(&test, Keep::NOTHING, Threads::Auto)?;
    let mut found = by_name(&measured.scores(&scorer.metric())?);

    let sentences: Vec<(f64, Vec<_>)> = scorer.map(&test, Threads::Auto, |sentence| {
        let tokens = sentence.tokens().map(|token| (token.log10_probability, token.ngram_length));
        (sentence.log10_probability(), tokens.collect())
    })?;
    let mut match_lengths = vec![0; model.order()];
    for (_, length) in sentences.iter().flat_map(|(_, tokens)| tokens) {
        match_lengths[*length as usize - 1] += 1;
    }
    found["match_lengths"] = match_lengths.into();
    found["first_line_log10"] = sentences.iter().take(FIRST_LINES).map(|line| line.0).collect();
    if input.in_full {
        let scores = |tokens: &[(f32, u32)]| tokens.iter().map(|token| token.0).collect::<Value>();
        found["token_log10"] = sentences.iter().map(|(_, tokens)| scores(tokens)).collect();
    }
    if let Some(summary) = training {
        let entries = arpa_entries(&model, if input.in_full { usize::MAX } else { 1 })?;
        (found["training"], found["arpa"]) = (describe(&summary)?, entries.into());
    }
    Ok(found)
}

fn describe(summary: &Summary) -> Result<Value> {
    // lmplz prints six digits.
    let printed = |amount: f32| format!("{amount:.5e}").parse::<f64>().ok();
    let orders = || summary.discounts.iter().zip(1u32..);
    let mut described = serde_json::to_value(summary)?;
    described["discounts"] = orders().map(|(found, _)| json!(found.amounts.map(printed))).collect();
    described["fallback_orders"] =
        orders().filter(|(found, _)| found.fallback).map(|(_, order)| order).collect();
    Ok(described)
}

/// The `first` n-grams of the written file, each with its numbers.
fn arpa_entries(model: &NgramModel, first: usize) -> Result<Map<String, Value>> {
    let mut text = Vec::new();
    model.write_arpa(&mut text, "model", Threads::Auto.into())?;
    let entry = |line: &str| {
        let mut fields: Vec<_> = line.split('\t').collect();
        let ngram = (fields.len() > 1).then(|| fields.remove(1))?;
        Some((ngram.into(), fields.iter().map(|number| number.parse::<f64>().ok()).collect()))
    };
    Ok(str::from_utf8(&text)?.lines().filter_map(entry).take(first).collect())
}
