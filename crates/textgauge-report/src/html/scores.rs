//! Scores with their intervals, differences, spread and groups.

use serde_json::{Value, json};
use textgauge_core::{Comparison, Direction, Findings, PartScore, ScoreKind};

use super::{percent, short};
use crate::numbers::{shown_interval, shown_p, signed};
use crate::{Report, SystemScore, shown};

/// The level below which a difference is coloured.
const SIGNIFICANT: f64 = 0.05;
/// The most cells in the tables of groups, and the most rows in one.
const MOST_CELLS: usize = 10_000;
const MOST_ROWS: usize = 200;

/// For each named score, its result for each system.
pub(super) fn by_score(report: &Report) -> Vec<Vec<&SystemScore>> {
    let mut scores: Vec<Vec<&SystemScore>> = Vec::new();
    for row in &report.results {
        match scores.iter_mut().find(|rows| rows[0].score.kind == row.score.kind) {
            Some(rows) => rows.push(row),
            None => scores.push(vec![row]),
        }
    }
    scores
}

/// Places values along a line that holds them all, with a margin.
struct Axis {
    low: f64,
    span: f64,
}

impl Axis {
    fn holding(values: impl Iterator<Item = f64> + Clone) -> Self {
        let finite = values.filter(|value| value.is_finite());
        let (low, high) =
            (finite.clone().fold(f64::MAX, f64::min), finite.fold(f64::MIN, f64::max));
        let margin = if high > low { (high - low) / 12.0 } else { 1.0 };
        Self { low: low - margin, span: high - low + 2.0 * margin }
    }

    fn at(&self, value: f64) -> f64 {
        percent((value - self.low) / self.span)
    }

    /// A dot for `value`, on a bar for its interval.
    fn mark(&self, value: f64, [low, high]: [f64; 2]) -> Value {
        let (from, to) =
            if (high - low).is_finite() { (self.at(low), self.at(high)) } else { (0.0, 0.0) };
        if value.is_finite() {
            json!({ "at": self.at(value), "from": from, "width": percent((to - from) / 100.0) })
        } else {
            Value::Null
        }
    }
}

fn verdict(kind: &ScoreKind, comparison: &Comparison) -> &'static str {
    match kind.direction.gain(comparison.delta, 0.0) {
        gain if comparison.p_holm < SIGNIFICANT && gain > 0.0 => "better",
        gain if comparison.p_holm < SIGNIFICANT && gain < 0.0 => "worse",
        _ => "unclear",
    }
}

/// One score of all systems.
pub(super) fn card(rows: &[&SystemScore]) -> Value {
    let kind = &rows[0].score.kind;
    let interval = |row: &SystemScore| row.score.findings.inference.ci.unwrap_or([f64::NAN; 2]);
    let axis = Axis::holding(
        rows.iter().flat_map(|row| interval(row).into_iter().chain([row.score.score])),
    );
    // One system alone is seen against the whole range of its score.
    let (low, high) = kind.range;
    let is_alone_in_range = rows.len() == 1 && high.is_finite() && interval(rows[0])[1] <= high;
    let axis = if is_alone_in_range { Axis { low, span: high - low } } else { axis };
    let system = |row: &&SystemScore| {
        json!({
            "name": short(&row.system),
            "score": shown(kind, row.score.score),
            "interval": shown_interval(kind, interval(row)),
            "mark": axis.mark(row.score.score, interval(row)),
        })
    };

    let compared =
        rows.iter().filter_map(|row| Some((row, row.score.findings.inference.comparison?)));
    let ends = compared.clone().flat_map(|(_, it)| [it.delta_ci[0], it.delta_ci[1], it.delta, 0.0]);
    let around_zero = Axis::holding(ends.flat_map(|end| [end, -end]));
    let difference = |(row, it): (&&SystemScore, Comparison)| {
        json!({
            "name": short(&row.system),
            "delta": signed(kind, it.delta),
            "p": shown_p(&it),
            "verdict": verdict(kind, &it),
            "mark": around_zero.mark(it.delta, it.delta_ci),
        })
    };
    json!({
        "name": kind.name,
        "direction": if kind.direction == Direction::HigherIsBetter { "higher" } else { "lower" },
        "systems": rows.iter().map(system).collect::<Vec<_>>(),
        "differences": compared.map(difference).collect::<Vec<_>>(),
        "histograms": histograms(rows),
    })
}

/// Histograms to one scale. Scores that are only ever right or wrong have no spread to show.
fn histograms(rows: &[&SystemScore]) -> Vec<Value> {
    let kind = &rows[0].score.kind;
    let counts =
        rows.iter().flat_map(|row| &row.score.findings.distribution).map(|bin| bin.segments);
    let tallest = counts.max().unwrap_or(1) as f64;
    let histogram = |row: &&SystemScore| {
        let bins = &row.score.findings.distribution;
        let bar = |bin: &textgauge_core::Bin| {
            let title =
                format!("{}: {} segments", shown_interval(kind, [bin.from, bin.to]), bin.segments);
            json!({ "height": percent(bin.segments as f64 / tallest), "title": title })
        };
        (bins.iter().filter(|bin| bin.segments > 0).count() > 2).then(|| {
            json!({
                "name": short(&row.system),
                "from": shown(kind, bins[0].from),
                "to": shown(kind, bins[bins.len() - 1].to),
                "bars": bins.iter().map(bar).collect::<Vec<_>>(),
            })
        })
    };
    rows.iter().filter_map(histogram).collect()
}

/// The tables by group and by length: for each score, a row per part and a column per system.
pub(super) fn part_tables(by_score: &[Vec<&SystemScore>]) -> Vec<Value> {
    type Parts = fn(&Findings) -> &[PartScore];
    let most_rows =
        (MOST_CELLS / by_score.iter().map(Vec::len).sum::<usize>().max(1)).min(MOST_ROWS);
    let table = |rows: &Vec<&SystemScore>, parts: Parts| {
        let (kind, first) = (&rows[0].score.kind, parts(&rows[0].score.findings));
        let mut chosen: Vec<usize> = (0..first.len()).collect();
        if chosen.len() > most_rows {
            chosen.sort_by_key(|&at| std::cmp::Reverse(first[at].segments));
            chosen.truncate(most_rows);
        }
        let cell = |part: &PartScore| {
            let comparison = part.inference.comparison;
            json!({
                "score": shown(kind, part.score),
                "interval": part.inference.ci.map(|ci| shown_interval(kind, ci)),
                "delta": comparison.map(|it| signed(kind, it.delta)),
                "verdict": comparison.map(|it| verdict(kind, &it)),
            })
        };
        let line = |&at: &usize| {
            let cells = rows.iter().filter_map(|row| parts(&row.score.findings).get(at)).map(cell);
            json!({ "name": short(&first[at].name), "segments": first[at].segments, "cells": cells.collect::<Vec<_>>() })
        };
        (!first.is_empty()).then(|| {
            json!({
                "score": kind.name,
                "systems": rows.iter().map(|row| short(&row.system)).collect::<Vec<_>>(),
                "rows": chosen.iter().map(line).collect::<Vec<_>>(),
                "left_out": first.len() - chosen.len(),
            })
        })
    };
    let kinds: [(&str, &str, Parts); 2] = [
        ("By group", "group", |found| &found.groups),
        ("By reference length", "tokens", |found| &found.by_length),
    ];
    let section = |(title, column, parts): (&str, &str, Parts)| {
        let tables: Vec<_> = by_score.iter().filter_map(|rows| table(rows, parts)).collect();
        (!tables.is_empty()).then(|| json!({ "title": title, "column": column, "tables": tables }))
    };
    kinds.into_iter().filter_map(section).collect()
}
