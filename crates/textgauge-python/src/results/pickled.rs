//! A finished score as the JSON in a pickle.

use pyo3::prelude::*;
use serde::{Deserialize, Serialize};
use textgauge::{Details, Direction, Scale, Score, ScoreKind, Signature};

use crate::scorer::unpickled;

pub(super) const FORMAT: u32 = 1;

/// Numbers are their bits, since JSON has no NaN and no infinity.
#[derive(Serialize, Deserialize)]
struct Pickled {
    name: String,
    higher_is_better: bool,
    percent: bool,
    range: (u64, u64),
    score: u64,
    per_segment: Option<Vec<u64>>,
    signature: Signature,
    segments: u64,
    details: Details,
    summary: String,
    warnings: Vec<String>,
}

pub(super) fn save(score: Score) -> String {
    let Score { kind, score, signature, segments, details, summary, per_segment, warnings, .. } =
        score;
    let pickled = Pickled {
        name: kind.name.into(),
        higher_is_better: kind.direction == Direction::HigherIsBetter,
        percent: kind.scale == Scale::Percent,
        range: (kind.range.0.to_bits(), kind.range.1.to_bits()),
        score: score.to_bits(),
        per_segment: per_segment.map(|values| values.into_iter().map(f64::to_bits).collect()),
        signature,
        segments,
        details,
        summary,
        warnings,
    };
    serde_json::json!(pickled).to_string()
}

pub(super) fn load(format: u32, state: &str) -> PyResult<Score> {
    let saved: Pickled = unpickled(format, FORMAT, state)?;
    let direction =
        if saved.higher_is_better { Direction::HigherIsBetter } else { Direction::LowerIsBetter };
    let kind = ScoreKind {
        name: saved.name.into(),
        direction,
        range: (f64::from_bits(saved.range.0), f64::from_bits(saved.range.1)),
        scale: if saved.percent { Scale::Percent } else { Scale::Plain },
    };
    Ok(Score {
        findings: Default::default(),
        kind,
        score: f64::from_bits(saved.score),
        per_segment: saved.per_segment.map(|bits| bits.into_iter().map(f64::from_bits).collect()),
        signature: saved.signature,
        segments: saved.segments,
        details: saved.details,
        summary: saved.summary,
        warnings: saved.warnings,
    })
}
