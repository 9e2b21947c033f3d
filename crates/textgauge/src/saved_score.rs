//! A finished score as plain data that loses nothing, not even an infinity.

use serde::{Deserialize, Serialize};

use crate::{
    Comparison, Details, Direction, Example, Findings, Inference, Mention, Message, PairedTest,
    PartScore, Scale, Score, ScoreKind, Signature, warning,
};

/// A [`Score`] on its way to or from JSON. Numbers are their bits, since JSON has no NaN and no infinity.
#[derive(Serialize, Deserialize)]
pub struct SavedScore {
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
    #[serde(default)]
    notes: Vec<String>,
    inference: SavedInference,
    /// The groups, and the ranges of lengths.
    parts: [Vec<SavedPart>; 2],
    /// The worst segments, and the best.
    examples: [Vec<SavedExample>; 2],
    /// Each other system of a leaderboard, with the difference and both p-values.
    #[serde(default)]
    pairs: Vec<(String, [u64; 3])>,
}

/// A name, a number of segments, a score, its inference, and details that earlier releases lack.
#[derive(Serialize, Deserialize)]
struct SavedPart(String, u64, u64, SavedInference, #[serde(default)] Details);

/// An interval, a comparison, whether that is at the floor, a rank, and the number of clusters.
/// Earlier releases saved two.
#[derive(Serialize, Deserialize)]
struct SavedInference(
    Option<[u64; 2]>,
    Option<[u64; 5]>,
    #[serde(default)] bool,
    #[serde(default)] Option<usize>,
    #[serde(default)] Option<u64>,
);

/// Its texts are a list, which is shorter in what earlier releases saved.
type SavedExample = (String, u64, Option<u64>, Vec<Option<String>>);

fn save_inference(Inference { ci, comparison, rank, clusters }: Inference) -> SavedInference {
    let figures =
        |it: Comparison| [it.delta, it.delta_ci[0], it.delta_ci[1], it.p_value, it.p_holm];
    SavedInference(
        ci.map(|ci| ci.map(f64::to_bits)),
        comparison.map(|it| figures(it).map(f64::to_bits)),
        comparison.is_some_and(|it| it.is_at_floor),
        rank,
        clusters,
    )
}

fn load_inference(
    SavedInference(ci, comparison, is_at_floor, rank, clusters): SavedInference,
) -> Inference {
    let comparison = comparison.map(|bits| {
        let [delta, low, high, p_value, p_holm] = bits.map(f64::from_bits);
        Comparison { delta, delta_ci: [low, high], p_value, p_holm, is_at_floor }
    });
    Inference { ci: ci.map(|ci| ci.map(f64::from_bits)), comparison, rank, clusters }
}

/// `spell` words each option that a message names, since messages are saved as text.
pub fn save(score: Score, spell: fn(&Mention) -> Option<String>) -> SavedScore {
    let Score {
        kind,
        score,
        signature,
        segments,
        details,
        summary,
        per_segment,
        findings,
        warnings,
        notes,
    } = score;
    let part = |it: PartScore| {
        let inference = save_inference(it.inference);
        SavedPart(it.name, it.segments, it.score.to_bits(), inference, it.details)
    };
    let example = |it: Example| {
        (
            it.id,
            it.score.to_bits(),
            it.baseline_score.map(f64::to_bits),
            vec![it.reference, it.baseline, it.hypothesis, it.source, it.prompt],
        )
    };
    let pair = |it: PairedTest| (it.system, [it.delta, it.p_value, it.p_holm].map(f64::to_bits));
    SavedScore {
        pairs: findings.pairs.into_iter().map(pair).collect(),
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
        warnings: warnings.iter().map(|warning| warning.message.worded(spell)).collect(),
        notes: notes.iter().map(|note| note.worded(spell)).collect(),
        inference: save_inference(findings.inference),
        parts: [findings.groups, findings.by_length].map(|all| all.into_iter().map(part).collect()),
        examples: [findings.worst, findings.best].map(|all| all.into_iter().map(example).collect()),
    }
}

/// The score that was saved.
pub fn load(saved: SavedScore) -> Score {
    let direction =
        if saved.higher_is_better { Direction::HigherIsBetter } else { Direction::LowerIsBetter };
    let kind = ScoreKind {
        name: saved.name.into(),
        direction,
        range: (f64::from_bits(saved.range.0), f64::from_bits(saved.range.1)),
        scale: if saved.percent { Scale::Percent } else { Scale::Plain },
    };
    let part = |SavedPart(name, segments, score, inference, details)| PartScore {
        name,
        segments,
        score: f64::from_bits(score),
        details,
        inference: load_inference(inference),
    };
    let example = |(id, score, before, texts): SavedExample| {
        let text = |at: usize| texts.get(at).cloned().flatten();
        Example {
            id,
            score: f64::from_bits(score),
            baseline_score: before.map(f64::from_bits),
            reference: text(0),
            baseline: text(1),
            hypothesis: text(2),
            source: text(3),
            prompt: text(4),
        }
    };
    let [groups, by_length] = saved.parts.map(|all| all.into_iter().map(part).collect());
    let [worst, best] = saved.examples.map(|all| all.into_iter().map(example).collect());
    let inference = load_inference(saved.inference);
    let pair = |(system, bits): (String, [u64; 3])| {
        let [delta, p_value, p_holm] = bits.map(f64::from_bits);
        PairedTest { system, delta, p_value, p_holm }
    };
    let pairs = saved.pairs.into_iter().map(pair).collect();
    Score {
        findings: Findings {
            faults: Vec::new(),
            inference,
            pairs,
            groups,
            by_length,
            worst,
            best,
            distribution: Vec::new(),
        },
        kind,
        score: f64::from_bits(saved.score),
        per_segment: saved.per_segment.map(|bits| bits.into_iter().map(f64::from_bits).collect()),
        signature: saved.signature,
        segments: saved.segments,
        details: saved.details,
        summary: saved.summary,
        warnings: saved.warnings.iter().map(|text| warning!(Other, "{text}")).collect(),
        notes: saved.notes.into_iter().map(Message::from).collect(),
    }
}
