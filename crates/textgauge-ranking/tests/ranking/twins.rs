//! The measures by their definitions, on a fully sorted run.

use std::collections::BTreeMap;

use textgauge_ranking::{Gain, RetrievalConfig};

pub(crate) const FORMULAS: [&str; 8] =
    ["ndcg", "map", "mrr", "p", "recall", "hit_rate", "r_precision", "bpref"];

/// One query's value, and whether scores tie across the cutoff.
pub(crate) fn naive(
    config: &RetrievalConfig,
    formula: &str,
    cutoff: Option<usize>,
    judged: &BTreeMap<String, i32>,
    run: &[(String, f64)],
) -> (f64, bool) {
    let grade_of = |id: &String| judged.get(id).copied().unwrap_or(-1);
    let mut run = run.to_vec();
    if config.single_precision {
        run.iter_mut().for_each(|(_, score)| *score = f64::from(*score as f32));
    }
    run.retain(|(id, _)| !config.judged_only || grade_of(id) >= 0);
    run.sort_by(|left, right| (right.1, &right.0).partial_cmp(&(left.1, &left.0)).unwrap());

    let level = config.relevance_level as i32;
    let count_relevant = |grades: &[i32]| grades.iter().filter(|&&it| it >= level).count();
    let count_irrelevant =
        |grades: &[i32]| grades.iter().filter(|it| (0..level).contains(it)).count();
    let mut ideal: Vec<_> = judged.values().copied().collect();
    ideal.sort_by(|left, right| right.cmp(left));
    let relevant = count_relevant(&ideal);
    let mut depth = cutoff.unwrap_or(usize::MAX);
    if formula == "r_precision" {
        depth = depth.min(relevant);
    }
    let top: Vec<_> = run.iter().take(depth).map(|(id, _)| grade_of(id)).collect();
    let found: Vec<_> = (0..top.len()).filter(|&at| top[at] >= level).collect();

    let ratio = |part: f64, whole: f64| if whole == 0.0 { 0.0 } else { part / whole };
    let gain = |grade: i32| match config.gain {
        Gain::Linear => f64::from(grade.max(0)),
        Gain::Exponential => f64::from((1 << grade.max(0)) - 1),
        other => unreachable!("{other:?} has no twin"),
    };
    let dcg = |grades: &[i32]| -> f64 {
        let ranked = grades.iter().zip(1..).take(depth);
        ranked.map(|(&grade, rank)| gain(grade) / f64::from(rank + 1).log2()).sum()
    };
    let precision_at = |&at: &usize| count_relevant(&top[..=at]) as f64 / (at + 1) as f64;
    let preference_at = |&at: &usize| {
        let above = count_irrelevant(&top[..at]).min(relevant);
        1.0 - ratio(above as f64, count_irrelevant(&ideal).min(relevant) as f64)
    };
    let value = match formula {
        "ndcg" => ratio(dcg(&top), dcg(&ideal)),
        "map" => ratio(found.iter().map(precision_at).sum(), relevant as f64),
        "mrr" => found.first().map_or(0.0, |&at| 1.0 / (at + 1) as f64),
        "p" => ratio(found.len() as f64, cutoff.unwrap_or(run.len()) as f64),
        "recall" | "r_precision" => ratio(found.len() as f64, relevant as f64),
        "hit_rate" => f64::from(!found.is_empty()),
        _ => ratio(found.iter().map(preference_at).sum(), relevant as f64),
    };
    (value, depth > 0 && depth < run.len() && run[depth - 1].1 == run[depth].1)
}
