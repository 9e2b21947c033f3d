//! Fixtures of the semantic family that need more than texts: files, tables, tokens and weights.

use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use textgauge::io::{Corpus, ReadOptions};
use textgauge::options::resolve;
use textgauge::semantic::{CiderConfig, MeteorConfig, TfidfConfig};
use textgauge::text::Tokenizer;
use textgauge::{Batch, Config, Keep, TextConfig, TextMetric, Threads, score_batch};

use super::text_metric::{TextInput, by_name};
use super::{Fixture, Runner};

pub(super) const RUNNERS: &[(&str, Runner)] = &[
    ("ptb-tokens", ptb_tokens),
    ("meteor-alignments", meteor_alignments),
    ("cider-with-table", cider_with_table),
    ("tfidf-vectors", tfidf_vectors),
];

fn config<C: Config>(fixture: &Fixture) -> Result<C> {
    Ok(resolve(fixture.preset.as_slice(), &fixture.options)?)
}

/// The references of each segment of a file.
fn references(fixture: &Fixture, file: &str) -> Result<Vec<Vec<String>>> {
    let mut references = Vec::new();
    for chunk in Corpus::open(&[], &[fixture.path(file)], &ReadOptions::default())? {
        let chunk = chunk?;
        let batch = chunk.batch();
        let texts = |at| batch.references(at).iter().map(|&text| text.into()).collect();
        references.extend((0..batch.len()).map(texts));
    }
    Ok(references)
}

/// The corpus score, with the `first_scores` of some segments.
fn scores(
    metric: &impl TextMetric,
    hypotheses: &[String],
    references: &[Vec<String>],
) -> Result<Value> {
    const SHOWN: usize = 20;
    let batch = Batch::pair(hypotheses, references)?;
    let scores = score_batch(metric, &batch, Keep::VALUES, Threads::Auto)?.remove(0);
    let (mut found, score) = (by_name(&scores), scores.into_first());
    found[&*score.kind.name]["first_scores"] =
        score.per_segment.into_iter().flatten().take(SHOWN).collect();
    Ok(found)
}

/// For each side, the SHA-256 of its captions' tokens, one caption a line.
fn ptb_tokens(fixture: &Fixture) -> Result<Value> {
    let (hypotheses, references) = fixture.input::<TextInput>()?.texts(fixture)?;
    let hash = |captions: &[String]| {
        let line = |caption: &String| Tokenizer::PtbJoined.to_strings(caption).join(" ") + "\n";
        let digest = Sha256::digest(captions.iter().map(line).collect::<String>());
        digest.iter().map(|byte| format!("{byte:02x}")).collect::<String>()
    };
    Ok(json!({ "hypotheses": hash(&hypotheses), "references": hash(&references.concat()) }))
}

/// The score and each segment's links. Options that name files name samples.
fn meteor_alignments(fixture: &Fixture) -> Result<Value> {
    let mut config: MeteorConfig = config(fixture)?;
    for file in config.synonyms.iter_mut().chain(&mut config.data) {
        *file = fixture.path(&file.to_string_lossy());
    }
    let (meteor, (hypotheses, references)) =
        (config.build()?, fixture.input::<TextInput>()?.texts(fixture)?);
    let mut found = scores(&meteor, &hypotheses, &references)?;
    let links = hypotheses.iter().zip(&references).map(|(hypothesis, references)| {
        let references: Vec<_> = references.iter().map(String::as_str).collect();
        let links = meteor.align(hypothesis, &references)?.links;
        Ok(links
            .iter()
            .map(|link| json!([link.hypothesis, link.reference, link.stage]))
            .collect::<Value>())
    });
    found["links"] = links.collect::<Result<_>>()?;
    Ok(found)
}

fn cider_with_table(fixture: &Fixture) -> Result<Value> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Input {
        fit_on_file: String,
        scored: TextInput,
    }
    let (config, input): (CiderConfig, Input) = (config(fixture)?, fixture.input()?);
    let documents = references(fixture, &input.fit_on_file)?;
    let table = config.fit_table(&Batch::of_references(&documents), Threads::Auto)?;
    let (hypotheses, references) = input.scored.texts(fixture)?;
    scores(&config.build_with(&table)?, &hypotheses, &references)
}

/// The weight of each term of a `text`, in a model of some `documents`.
fn tfidf_vectors(fixture: &Fixture) -> Result<Value> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Input {
        documents: Vec<String>,
        text: String,
    }
    let Input { documents, text } = fixture.input()?;
    let terms = config::<TfidfConfig>(fixture)?.fit(&documents)?.vector(&text)?;
    Ok(terms.into_iter().map(|term| (term.term, term.weight)).collect())
}
