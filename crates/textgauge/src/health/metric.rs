//! The metric `health`.

use std::borrow::Cow;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::counts::{Fault, FaultCounts};
use crate::{
    BlankReferences, Config, Details, Direction, Extensible, Inputs, Metric, Preset, Result, Scale,
    ScoreKind, Segment, Signature, Stats, TextConfig, TextMetric, Warning, details, impl_stats,
    warning,
};

/// Health: the shares of outputs that are empty, loop, have the wrong script or never stop reasoning.
///
/// The scores are `empty`, `looping`, `wrong_script`, `unclosed` and `length_ratio`, which is the
/// outputs' characters over those of the references. Without references, `wrong_script` and
/// `length_ratio` are undefined.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct HealthConfig {
    /// What a blank reference means.
    pub blank_references: BlankReferences,
    #[doc(hidden)]
    #[serde(skip)]
    pub _extensible: Extensible,
}

impl Config for HealthConfig {
    const NAME: &'static str = "health";
    const REVISION: u32 = 1;
    const PRESETS: &'static [Preset<Self>] = &[];
}

impl TextConfig for HealthConfig {
    type Metric = Health;

    fn build(&self) -> Result<Health> {
        Ok(Health(self.clone()))
    }
}

/// The metric that a [`HealthConfig`] describes.
#[derive(Clone, Debug)]
pub struct Health(HealthConfig);

/// What [`Health`] keeps of a segment. Each sample counts as an output.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct HealthStats {
    faults: FaultCounts,
    /// How many outputs have references. The characters are theirs alone.
    with_references: u64,
    characters: u64,
    reference_characters: u64,
}
impl_stats!(HealthStats { faults, with_references, characters, reference_characters });

static KINDS: [ScoreKind; 5] = [
    Fault::ALL[0].kind(),
    Fault::ALL[1].kind(),
    Fault::ALL[2].kind(),
    Fault::ALL[3].kind(),
    ScoreKind {
        name: Cow::Borrowed("length_ratio"),
        direction: Direction::NearOne,
        range: (0.0, f64::INFINITY),
        scale: Scale::Plain,
    },
];

/// A score as a fraction.
struct Ratio {
    count: u64,
    total: u64,
}

impl HealthStats {
    fn ratio(&self, score: usize) -> Ratio {
        match Fault::ALL.get(score) {
            Some(&fault @ Fault::WrongScript) => {
                Ratio { count: self.faults.with(fault), total: self.with_references }
            }
            Some(&fault) => Ratio { count: self.faults.with(fault), total: self.faults.outputs() },
            None => Ratio { count: self.characters, total: self.reference_characters },
        }
    }
}

impl Metric for Health {
    type Stats = HealthStats;

    fn kinds(&self) -> &[ScoreKind] {
        &KINDS
    }

    fn signature(&self) -> Signature {
        Signature::of(&self.0)
    }

    fn value(&self, stats: &HealthStats, score: usize) -> f64 {
        let Ratio { count, total } = stats.ratio(score);
        if total == 0 { f64::NAN } else { count as f64 / total as f64 }
    }

    fn details(&self, stats: &HealthStats, score: usize) -> Details {
        let Ratio { count, total } = stats.ratio(score);
        if score < Fault::ALL.len() {
            details! { "count": count, "outputs": total }
        } else {
            details! { "characters": count, "reference_characters": total }
        }
    }

    fn summary(&self, stats: &HealthStats, score: usize) -> String {
        match stats.ratio(score) {
            Ratio { total: 0, .. } => "needs references".into(),
            Ratio { count, total } if score < Fault::ALL.len() => format!("{count} of {total}"),
            Ratio { count, total } => format!("{count} characters for {total}"),
        }
    }

    fn warnings(&self, stats: &HealthStats) -> Vec<Warning> {
        if stats.with_references == 0 {
            vec![warning!(Undefined, "wrong_script and length_ratio need references")]
        } else if stats.reference_characters == 0 {
            vec![warning!(Undefined, "length_ratio is undefined, as all references are blank")]
        } else {
            Vec::new()
        }
    }

    fn finds_faults(&self) -> bool {
        true
    }
}

impl TextMetric for Health {
    const INPUTS: Inputs = Inputs::OPTIONAL_REFERENCES.and_samples().and_unclosed_reasoning();

    type Prepared = Vec<String>;

    fn prepare(&self, segment: Segment, into: &mut Vec<String>) -> Result<()> {
        into.resize(segment.references.len(), String::new());
        for (copy, &reference) in into.iter_mut().zip(segment.references) {
            reference.clone_into(copy);
        }
        Ok(())
    }

    fn measure(&self, hypothesis: &str, references: &mut Vec<String>) -> Result<HealthStats> {
        self.measure_samples(&[hypothesis], references)
    }

    fn measure_samples(
        &self,
        samples: &[&str],
        references: &mut Vec<String>,
    ) -> Result<HealthStats> {
        let references: Vec<&str> = references.iter().map(String::as_str).collect();
        let mut stats = HealthStats::default();
        samples.iter().for_each(|sample| stats.add(&examine(sample, &references), 1));
        Ok(stats)
    }

    fn blank_references(&self) -> BlankReferences {
        self.0.blank_references
    }
}

fn examine(output: &str, references: &[&str]) -> HealthStats {
    let faults = FaultCounts::of(output, references);
    let characters = if faults.with(Fault::Unclosed) > 0 { 0 } else { length(output) };
    let lengths = references.iter().copied().map(length);
    match lengths.min_by_key(|&length| (length.abs_diff(characters), length)) {
        Some(closest) => {
            HealthStats { faults, with_references: 1, characters, reference_characters: closest }
        }
        None => HealthStats { faults, ..HealthStats::default() },
    }
}

/// Spaces do not count, so Chinese is as long whether or not it was cut into words.
fn length(text: &str) -> u64 {
    if text.is_ascii() {
        return text.bytes().filter(|byte| !matches!(byte, b'\t'..=b'\r' | b' ')).count() as u64;
    }
    text.chars().filter(|c| !c.is_whitespace()).count() as u64
}
