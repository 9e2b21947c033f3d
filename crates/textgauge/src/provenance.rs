//! What is known of some statistics besides their metric: how their input was treated, and which
//! segments they came from.

use std::hash::{BuildHasher, RandomState};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use textgauge_core::with_values;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::cleaning::{ResidueCounts, StepCounts, Writing};
use crate::columns::{Label, Labels, Numbers, Values};
use crate::health::Watched;
use crate::io::Coverage;
use crate::{Batch, Cleaning, Inputs, Mistake, Segment, Signature, Stats};

/// So many segments at the start of a batch, with its statistics, tell it from any other batch.
/// Hashing them all would slow the fastest metrics.
const OPENING_SEGMENTS: usize = 256;

/// All that is known of the input of some statistics.
#[derive(Clone, Debug)]
pub struct Provenance {
    pub(crate) treatment: Treatment,
    pub(crate) traces: Traces,
}

impl Provenance {
    pub(crate) fn of(cleaning: Cleaning) -> Self {
        let treatment = Treatment { cleaning, input: Vec::new(), earlier: None };
        Self { treatment, traces: Traces::default() }
    }
}

/// What a signature says beyond today's metric and its options.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Treatment {
    pub(crate) cleaning: Cleaning,
    /// Fields that record how the input was read.
    pub(crate) input: Vec<(String, Value)>,
    /// For statistics that an earlier revision of the metric measured, its signature.
    pub(crate) earlier: Option<Box<Signature>>,
}

impl Treatment {
    /// The whole signature, from that of the `metric`.
    pub(crate) fn sign(&self, metric: Signature) -> Signature {
        let mut signature = match &self.earlier {
            Some(earlier) => Signature { references: metric.references, ..(**earlier).clone() },
            None => metric,
        };
        self.cleaning.sign(&mut signature);
        signature.options.extend(self.input.iter().cloned());
        signature
    }
}

/// What the input showed. It is saved beside the statistics, and adds up as they do.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Traces {
    #[serde(skip_serializing_if = "ResidueCounts::is_empty")]
    pub(crate) residue: ResidueCounts,
    #[serde(skip_serializing_if = "StepCounts::is_empty")]
    pub(crate) steps: StepCounts,
    #[serde(skip_serializing_if = "Writing::is_empty")]
    pub(crate) writing: Writing,
    /// A hash of the segments that open each batch, by which a shard is known again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) opening: Option<u32>,
    /// For rows of records, a random mark of the call that measured them. Their content will not
    /// do, as two shards may well hold the same labels.
    #[serde(skip)]
    pub(crate) call: Option<u64>,
    /// What the texts of a batch suggest was wrong with it.
    #[serde(skip)]
    pub(crate) mistake: Option<Mistake>,
    /// The faults of the outputs. Like the coverage, they are kept with a system's first metric.
    #[serde(skip)]
    pub(crate) faults: Watched,
    /// How many segments the system's file has. It is known only for a whole run.
    #[serde(skip)]
    pub(crate) coverage: Option<Coverage>,
    /// How rows in memory were paired.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) notes: Vec<String>,
    /// A hash of each segment's references and any source, kept for paired tests. It is short, as a
    /// million labels would else spend most of their time on it, and test sets that differ nearly
    /// always do so in many segments.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) reference_hashes: Vec<u16>,
}

impl Traces {
    pub(crate) fn add(&mut self, later: &Self) {
        self.residue.add(&later.residue);
        self.steps.add(&later.steps, 1);
        self.writing.add(&later.writing, 1);
        if let Some(more) = later.opening {
            self.opening = Some(self.opening.unwrap_or_default().wrapping_add(more));
        }
        if let Some(more) = later.call {
            self.call = Some(self.call.unwrap_or_default().wrapping_add(more));
        }
        self.mistake = self.mistake.or(later.mistake);
        self.faults.add(&later.faults);
        self.coverage = None;
        self.notes.extend_from_slice(&later.notes);
        self.reference_hashes.extend_from_slice(&later.reference_hashes);
    }

    /// Notes which segments were measured, and if they are `for_pairing`, each one's `inputs`.
    pub(crate) fn identify(&mut self, batch: &Batch, inputs: Inputs, for_pairing: bool) {
        let opening = (0..batch.len().min(OPENING_SEGMENTS)).map(|at| hash(batch.texts(at)) as u32);
        self.opening = Some(opening.fold(0, u32::wrapping_add));
        if for_pairing {
            let hashes = (0..batch.len())
                .map(|at| hash_of_segment(inputs.used_of(batch.segment(at))) as u16);
            self.reference_hashes = hashes.collect();
        }
    }

    /// The same for rows of records, whose `gold` column is given if they are for pairing.
    pub(crate) fn identify_records(&mut self, gold: Option<&Values>) {
        self.call = Some(RandomState::new().hash_one(()));
        self.reference_hashes = gold.map(row_hashes).unwrap_or_default();
    }
}

/// A hash of each row; none where equal rows may be written in several ways.
fn row_hashes(gold: &Values) -> Vec<u16> {
    let of_texts = |texts: &[&str]| hash(texts) as u16;
    let of_label = |label: &Label| match label {
        Label::Text(text) => of_texts(&[text]),
        Label::Int(number) => *number as u16,
        Label::Bool(truth) => u16::from(*truth),
    };
    match gold {
        Values::Labels(Labels::Column(column)) => {
            let distinct: Vec<_> = column.distinct().iter().map(of_label).collect();
            column.codes().iter().map(|&code| distinct[code as usize]).collect()
        }
        #[expect(clippy::unnecessary_cast, reason = "i64 is only one of the types")]
        Values::Labels(Labels::Numbers(numbers)) => {
            with_values!(numbers, values => values.iter().map(|&it| it as i64 as u16).collect())
        }
        Values::Tags(tags) => {
            let mix = |sum: u16, tag| sum.wrapping_mul(31).wrapping_add(of_label(tag));
            (0..tags.rows()).map(|row| tags.labels(row).fold(0, mix)).collect()
        }
        Values::Texts(texts) => texts.iter().map(|text| of_texts(text.as_slice())).collect(),
        Values::ScoredIds(rows) => rows.keys().iter().map(|key| of_texts(&[key])).collect(),
        _ => Vec::new(),
    }
}

fn hash_of_segment(segment: Segment) -> u64 {
    let of_references = hash(segment.references);
    segment.source.map_or(of_references, |text| xxh3_64_with_seed(text.as_bytes(), of_references))
}

fn hash(texts: &[&str]) -> u64 {
    texts.iter().fold(0, |seed, text| xxh3_64_with_seed(text.as_bytes(), seed))
}
