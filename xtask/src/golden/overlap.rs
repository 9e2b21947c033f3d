//! Fixtures of the overlap family that are more than a metric on texts.

use anyhow::Result;
use serde_json::{Value, json};
use textgauge::TextConfig;
use textgauge::options::resolve;
use textgauge::overlap::RougeConfig;
use textgauge::text::Tokenizer;

use super::text_metric::{TextInput, by_name};
use super::{Fixture, Runner};

pub(super) const RUNNERS: &[(&str, Runner)] = &[
    ("tokenizers", tokenize),
    ("rouge-without-line-breaks", |fixture| rouge(fixture, |text| text.replace('\n', ""))),
    ("rouge-with-stop-words", |fixture| rouge(fixture, String::clone)),
];

/// ROUGE on texts that `prepare` has rewritten, with any stop words found among the samples.
fn rouge(fixture: &Fixture, prepare: fn(&String) -> String) -> Result<Value> {
    let (hypotheses, references) = fixture.input::<TextInput>()?.texts(fixture)?;
    let prepared = |texts: &Vec<String>| texts.iter().map(prepare).collect::<Vec<_>>();
    let references: Vec<_> = references.iter().map(prepared).collect();
    let mut config: RougeConfig = resolve(fixture.preset.as_slice(), &fixture.options)?;
    config.stop_words = config.stop_words.map(|file| fixture.path(&file.to_string_lossy()));
    Ok(by_name(&config.score(&prepared(&hypotheses), &references)?))
}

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
