//! Fixtures of intervals and paired tests. They agree with other tools within sampling error only.

use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value, json};
use textgauge::io::{Corpus, ReadOptions};
use textgauge::{Analysis, AnalysisOptions, Evaluator, Settings};

use super::{Fixture, Runner};

pub(super) const RUNNERS: &[(&str, Runner)] = &[("resampling", resample)];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Input {
    metrics: Vec<String>,
    /// The baseline, then the candidates.
    hypothesis_files: Vec<String>,
    reference_file: String,
    first_segments: Option<usize>,
    /// Without a test, only intervals are drawn.
    test: Option<String>,
}

/// For each score, every system's `half_width` of its interval and each candidate's `p_value`.
fn resample(fixture: &Fixture) -> Result<Value> {
    let input: Input = fixture.input()?;
    let test = input.test.map(|name| name.parse()).transpose()?;
    let options =
        AnalysisOptions { intervals: true, compare: test.is_some(), test, ..Default::default() };
    let settings = Settings {
        metrics: input.metrics,
        presets: fixture.preset.iter().cloned().collect(),
        ..Default::default()
    };
    let evaluator = Evaluator { keep: options.needs(), ..Evaluator::new(settings.build()?) };

    let files: Vec<_> = input.hypothesis_files.iter().map(|file| fixture.path(file)).collect();
    let corpus =
        Corpus::open(&files, &[fixture.path(&input.reference_file)], &ReadOptions::default())?;
    let chunks = corpus.collect::<Result<Vec<_>, _>>()?;
    let mut batch = textgauge::Batch::new(files.len(), 0);
    for part in chunks.iter().map(|chunk| chunk.batch()) {
        for at in
            (0..part.len()).take(input.first_segments.map_or(usize::MAX, |most| most - batch.len()))
        {
            batch.push(part.hypotheses(at).iter().copied(), part.references(at).iter().copied());
        }
    }
    let systems = evaluator.measure_batch(&batch, || Ok(()))?;
    let mut analysis = Analysis::new(options)?;
    analysis.observe(&systems, Default::default())?;
    let by_system = analysis.finish(&systems, || Ok(()))?;

    let of_score = |name: &str| {
        let inferences = || by_system.iter().map(|scores| scores[name].findings.inference);
        json!({
            "half_width": inferences().filter_map(|it| it.ci).map(|[low, high]| (high - low) / 2.0).collect::<Value>(),
            "one_sided_p": inferences().filter_map(|it| Some(it.comparison?.p_value / 2.0)).collect::<Value>(),
            "p_value": inferences().filter_map(|it| Some(it.comparison?.p_value)).collect::<Value>(),
        })
    };
    Ok(by_system[0]
        .iter()
        .map(|score| (score.kind.name.clone(), of_score(&score.kind.name)))
        .collect())
}
