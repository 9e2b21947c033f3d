//! Fixtures of the tokenizers that the overlap family uses.

use anyhow::Result;
use serde_json::{Value, json};
use textgauge::text::Tokenizer;

use super::text_metric::TextInput;
use super::{Fixture, Runner};

pub(super) const RUNNERS: &[(&str, Runner)] = &[("tokenizers", tokenize)];

/// The hypotheses' tokens with spaces between, by each of sacreBLEU's tokenizers.
fn tokenize(fixture: &Fixture) -> Result<Value> {
    let (texts, _) = fixture.input::<TextInput>()?.texts(fixture)?;
    let by = |tokenizer: Tokenizer| {
        texts.iter().map(|text| tokenizer.to_strings(text).join(" ")).collect::<Value>()
    };
    Ok(json!({
        "13a": by(Tokenizer::Mteval13a),
        "intl": by(Tokenizer::Intl),
        "zh": by(Tokenizer::Zh),
        "char": by(Tokenizer::Char),
        "whitespace": by(Tokenizer::Whitespace),
    }))
}
