//! Holds the verdicts of `answer` against those of another tool, response by response.

use std::fs::File;
use std::io::read_to_string;

use anyhow::{Context, Result};
use flate2::read::GzDecoder;
use serde::Deserialize;
use serde_json::{Value, json};
use textgauge::explain::{Explanation, each_segment};
use textgauge::{Batch, Control, Evaluator, Settings};

use super::text_metric::by_name;
use super::{Fixture, Runner};

pub(super) const RUNNERS: &[(&str, Runner)] = &[("answer_agreement", agreement)];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Input {
    /// Gzipped JSON Lines, with the field `reference`.
    file: String,
    /// The JSON pointer of a record's response, or of its list of samples.
    responses: String,
    /// That of the published verdict, or of the list of them.
    verdicts: Option<String>,
}

/// The scores, and under `disagreements` the responses, from 0, whose published verdict is not ours.
fn agreement(fixture: &Fixture) -> Result<Value> {
    let input: Input = fixture.input()?;
    let text = read_to_string(GzDecoder::new(File::open(fixture.path(&input.file))?))?;
    let mut references: Vec<String> = Vec::new();
    let mut samples: Vec<Vec<String>> = Vec::new();
    let mut published: Vec<bool> = Vec::new();
    for line in text.lines() {
        let record: Value = serde_json::from_str(line)?;
        references.push(serde_json::from_value(record["reference"].clone())?);
        samples.push(serde_json::from_value(list_at(&record, &input.responses)?)?);
        if let Some(pointer) = &input.verdicts {
            published.extend(serde_json::from_value::<Vec<bool>>(list_at(&record, pointer)?)?);
        }
    }

    let settings = Settings {
        metrics: vec!["answer".into()],
        options: [("answer", fixture.options.clone())].into(),
        ..Default::default()
    };
    let batch = Batch::of_samples(&samples, &references)?;
    let systems = Evaluator::new(settings.build()?).measure_batch(&batch, || Ok(()))?;
    let mut found = by_name(&systems[0].scores()?);

    let ours = each_segment("answer", &settings, &batch, Control::default())?;
    let is_right = |it: &Explanation| matches!(it, Explanation::Verdict(it) if it.is_right());
    if input.verdicts.is_some() {
        let differing = (0..ours.len()).filter(|&at| is_right(&ours[at]) != published[at]);
        found["disagreements"] = differing.collect();
    }
    Ok(found)
}

/// The list at `pointer`, or a list of the one value there.
fn list_at(record: &Value, pointer: &str) -> Result<Value> {
    let value = record.pointer(pointer).with_context(|| format!("a record lacks {pointer}"))?;
    Ok(if value.is_array() { value.clone() } else { json!([value]) })
}
