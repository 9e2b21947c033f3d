//! Runs the fixture of any text metric.

use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value, json};
use textgauge::io::{Corpus, ReadOptions};
use textgauge::{Batch, Cleaning, Evaluator, Inputs, Keep, Scores, Settings, registry};

use super::Fixture;

/// Texts inline, or the files that hold them.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct TextInput {
    hypotheses: Vec<String>,
    /// One list per hypothesis.
    references: Vec<Vec<String>>,
    /// One per hypothesis, for a metric that takes them. A file has them in a field.
    sources: Vec<String>,
    hypothesis_file: Option<String>,
    reference_files: Vec<String>,
    format: Option<String>,
    hyp_field: Option<String>,
    ref_field: Option<String>,
    /// Use only the first so many segments.
    first_segments: Option<usize>,
    /// Also give the `sum` of the segments' scores, how many are `zeros`, and so many `first_scores`.
    per_segment: Option<usize>,
    /// Also give the details of so many segments, each scored alone, as `first_details`.
    details_per_segment: usize,
}

/// The texts of a fixture, by segment.
struct Texts {
    hypotheses: Vec<String>,
    references: Vec<Vec<String>>,
    sources: Vec<String>,
}

impl TextInput {
    /// The hypotheses, and the references of each.
    pub(super) fn texts(&self, fixture: &Fixture) -> Result<(Vec<String>, Vec<Vec<String>>)> {
        let texts = self.read(fixture, Inputs::REFERENCES)?;
        Ok((texts.hypotheses, texts.references))
    }

    fn read(&self, fixture: &Fixture, inputs: Inputs) -> Result<Texts> {
        let mut hypotheses = self.hypotheses.clone();
        let mut references = self.references.clone();
        let mut sources = self.sources.clone();
        if let Some(file) = &self.hypothesis_file {
            let options = ReadOptions {
                format: self.format.as_deref().map(str::parse).transpose()?,
                hyp_field: self.hyp_field.clone(),
                ref_fields: self.ref_field.iter().cloned().collect(),
                with_sources: inputs.takes_source(),
                ..Default::default()
            };
            let reference_files: Vec<_> =
                self.reference_files.iter().map(|file| fixture.path(file)).collect();
            for chunk in Corpus::open(&[fixture.path(file)], &reference_files, &options)? {
                let chunk = chunk?;
                let batch = chunk.batch();
                for at in 0..batch.len() {
                    hypotheses.push(batch.hypotheses(at)[0].into());
                    references.push(batch.references(at).iter().map(|&text| text.into()).collect());
                    sources.extend(batch.segment(at).source.map(String::from));
                }
            }
        }
        let most = self.first_segments.unwrap_or(usize::MAX);
        hypotheses.truncate(most);
        references.truncate(most);
        sources.truncate(most);
        Ok(Texts { hypotheses, references, sources })
    }
}

pub(super) fn run(fixture: &Fixture) -> Result<Value> {
    let input: TextInput = fixture.input()?;
    let mut options = fixture.options.clone();
    if let Some(Value::String(file)) = options.get_mut("keywords") {
        *file = fixture.path(file).display().to_string();
    }
    let settings = Settings {
        metrics: vec![fixture.metric.clone()],
        presets: fixture.preset.iter().cloned().collect(),
        options: [(registry::find(&fixture.metric)?.name, options)].into(),
        cleaning: Cleaning::named(&fixture.clean)?,
        ..Default::default()
    };
    let evaluator = Evaluator { keep: Keep::VALUES, ..Evaluator::new(settings.build()?) };
    let texts = input.read(fixture, evaluator.inputs())?;
    let mut batch = Batch::pair(&texts.hypotheses, &texts.references)?;
    if !texts.sources.is_empty() {
        batch = batch.with_sources(&texts.sources)?;
    }
    let score = |batch: &Batch| evaluator.measure_batch(batch, || Ok(()))?[0].scores();

    let scores = score(&batch)?;
    let mut found = by_name(&scores);
    let alone = (0..batch.len()).take(input.details_per_segment);
    let alone: Vec<_> = alone.map(|at| score(&batch.part([at]))).collect::<Result<_, _>>()?;
    for (index, score) in scores.iter().enumerate() {
        let found = &mut found[&*score.kind.name];
        if let Some((first, values)) = input.per_segment.zip(score.per_segment.as_ref()) {
            found["sum"] = values.iter().sum::<f64>().into();
            found["zeros"] = values.iter().filter(|&&value| value == 0.0).count().into();
            found["first_scores"] = values.iter().copied().take(first).collect();
        }
        if !alone.is_empty() {
            found["first_details"] =
                alone.iter().map(|scores| scores.0[index].details.clone()).collect();
        }
    }
    Ok(found)
}

/// Each score with its details, under its name; then what they share.
pub(super) fn by_name(scores: &Scores) -> Value {
    let mut found = json!({});
    for score in scores.iter() {
        let fields =
            [("score".into(), score.score.into())].into_iter().chain(score.details.clone());
        found[&*score.kind.name] = Value::Object(fields.collect());
    }
    if let Some(first) = scores.first() {
        found["segments"] = first.segments.into();
        found["signature"] = first.signature.to_string().into();
        found["warnings"] = first.warnings.iter().map(ToString::to_string).collect();
    }
    found
}
