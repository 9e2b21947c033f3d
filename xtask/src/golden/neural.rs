//! Fixtures of BERTScore and transformer perplexity, which download their models.

use anyhow::Result;
use serde::Deserialize;
use serde_json::Value;
use textgauge::io::ReadOptions;
use textgauge::lm::TextFile;
use textgauge::neural::{TransformerPerplexity, read_document};
use textgauge::{Keep, Threads};

use super::{Fixture, Runner, text_metric};

pub(super) const RUNNERS: &[(&str, Runner)] = &[("transformer", perplexity)];

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct PerplexityInput {
    texts: Vec<String>,
    /// A file of texts, which lie in `field`.
    file: Option<String>,
    field: Option<String>,
    /// A file that is one text.
    document: Option<String>,
    /// Also give the `sums` of the first text's log probabilities, in runs of these lengths.
    runs: Vec<usize>,
}

fn perplexity(fixture: &Fixture) -> Result<Value> {
    let PerplexityInput { mut texts, file, field, document, runs } = fixture.input()?;
    if let Some(file) = file {
        for chunk in
            TextFile::open(&fixture.path(&file), field.as_deref(), &ReadOptions::default())?
        {
            texts.extend(chunk?.texts().map(String::from));
        }
    }
    texts.extend(document.map(|file| read_document(&fixture.path(&file), None)).transpose()?);
    let texts: Vec<_> = texts.iter().map(String::as_str).collect();
    let mut model = TransformerPerplexity::from_options(fixture.options.clone(), Keep::NOTHING)?;
    let scored = model.add(&texts, Threads::Auto, &mut |_| ())?;

    let mut found = text_metric::by_name(&model.finish().scores()?);
    found["tokens"] = scored.iter().map(|text| text.likelihood.tokens()).collect();
    found["log_probabilities"] =
        scored.iter().map(|text| text.likelihood.log_probability()).collect();
    if !runs.is_empty() {
        let mut values = scored[0].log_probabilities.iter().copied().map(f64::from);
        found["sums"] = runs.iter().map(|&len| values.by_ref().take(len).sum::<f64>()).collect();
    }
    Ok(found)
}

/// Models work in single precision, where processors differ in the seventh digit. So a snapshot
/// keeps three digits of each score and no list of fractions, which the reference values check.
pub(super) fn for_snapshot(found: Value) -> Value {
    match found {
        Value::Object(fields) => {
            let is_fractions = |value: &Value| value.get(0).is_some_and(Value::is_f64);
            let kept = fields.into_iter().filter(|(_, value)| !is_fractions(value));
            kept.map(|(key, value)| (key, for_snapshot(value))).collect()
        }
        Value::Number(number) if number.is_f64() => {
            format!("{:.2e}", number.as_f64().unwrap_or_default()).parse::<f64>().ok().into()
        }
        other => other,
    }
}
