//! Fixtures of the entities that tags spell.

use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value, json};
use textgauge::classification::{EntityConfig, Scheme};

use super::{Fixture, Runner};

pub(super) const RUNNERS: &[(&str, Runner)] = &[("entity_spans", entity_spans)];

/// Sentences of tags with spaces between.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Sentences {
    gold: Vec<String>,
}

/// By sentence and scheme: each entity's type, first token and last token, or "error".
fn entity_spans(fixture: &Fixture) -> Result<Value> {
    use Scheme::*;
    let sentences = fixture.input::<Sentences>()?.gold;
    let mut found = Value::Null;
    for sentence in &sentences {
        let tags: Vec<_> = sentence.split_whitespace().collect();
        for scheme in [Lenient, Iob1, Iob2, Ioe1, Ioe2, Iobes, Bilou] {
            found[sentence][scheme.name()] =
                match (EntityConfig { scheme, ..Default::default() }).spans(&tags) {
                    Ok(spans) => spans
                        .iter()
                        .map(|(kind, span)| json!([kind, span.start, span.end - 1]))
                        .collect(),
                    Err(_) => "error".into(),
                };
        }
    }
    Ok(found)
}
