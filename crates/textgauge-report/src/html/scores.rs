//! Each score's plots: its intervals, its differences from the baseline, and its spread.

use serde_json::{Value, json};
use textgauge_core::message::counted;
use textgauge_core::{Bin, Comparison, Direction, Score, ScoreKind};

use super::figures::{briefly, percent};
use crate::numbers::signed;
use crate::table::SystemResults;
use crate::{Report, shown};

/// Places values along a line between round numbers.
struct Axis {
    /// The ends, as multiples of `step`.
    first: f64,
    last: f64,
    step: f64,
}

impl Axis {
    const MOST_STEPS: f64 = 4.0;
    /// The last digit that a score is shown with.
    const SMALLEST_STEP: f64 = 1e-4;

    fn holding(values: impl Iterator<Item = f64>) -> Self {
        let finite: Vec<_> = values.filter(|value| value.is_finite()).collect();
        let low = finite.iter().copied().reduce(f64::min).unwrap_or(0.0);
        let high = finite.iter().copied().reduce(f64::max).unwrap_or(0.0);
        let least = ((high - low) / Self::MOST_STEPS).max(Self::SMALLEST_STEP);
        let power = 10f64.powf(least.log10().floor());
        let round_steps = [1.0, 2.0, 5.0].map(|digit| digit * power);
        let step = round_steps.into_iter().find(|&step| step >= least).unwrap_or(10.0 * power);
        let last = (high / step).ceil();
        let first = (low / step).floor();
        // A lone value stands at an end, so that no tick lies beyond what a score can be.
        match first < last {
            true => Self { first, last, step },
            false if low > 0.0 => Self { first: last - 1.0, last, step },
            false => Self { first, last: first + 1.0, step },
        }
    }

    fn at(&self, value: f64) -> f64 {
        percent((value / self.step - self.first) / (self.last - self.first))
    }

    fn ticks(&self, kind: &ScoreKind) -> Vec<Value> {
        let values = (0..=(self.last - self.first) as u32)
            .map(|at| (self.first + f64::from(at)) * self.step);
        values.map(|value| json!({ "at": self.at(value), "text": briefly(kind, value), "is_zero": value == 0.0 })).collect()
    }

    /// A dot for `value`, on a bar for its interval.
    fn mark(&self, value: f64, [low, high]: [f64; 2]) -> Option<Value> {
        let ends = if (high - low).is_finite() { [low, high] } else { [value; 2] };
        let [start, end] = ends.map(|end| self.at(end));
        let width = percent((end - start) / 100.0);
        value.is_finite().then(|| json!({ "at": self.at(value), "start": start, "width": width }))
    }
}

/// One system's result for the score of a card.
struct Entry<'a> {
    system: usize,
    name: &'a str,
    score: &'a Score,
}

/// The plots of the score `kind`.
pub(super) fn card(report: &Report, systems: &[SystemResults], kind: &ScoreKind) -> Value {
    let entries = systems.iter().enumerate().filter_map(|(system, results)| {
        Some(Entry { system, name: &results.name, score: results.score(kind)? })
    });
    let entries: Vec<_> = entries.collect();
    let is_shared = entries.iter().all(|it| it.score.summary == entries[0].score.summary);
    json!({
        "name": kind.name,
        "better": better(kind),
        "summary": is_shared.then_some(&entries[0].score.summary),
        "intervals": intervals(&entries, kind),
        "baseline": entries[0].name,
        "differences": differences(report, &entries, kind),
        "histograms": histograms(&entries, kind),
    })
}

/// Which values of a score are better, in words that the script knows too.
pub(super) fn better(kind: &ScoreKind) -> &'static str {
    match kind.direction {
        Direction::HigherIsBetter => "higher",
        Direction::LowerIsBetter => "lower",
        Direction::NearOne => "nearer to 1",
    }
}

fn intervals(entries: &[Entry], kind: &ScoreKind) -> Value {
    let interval = |it: &Entry| it.score.findings.inference.ci.unwrap_or([f64::NAN; 2]);
    let ends = entries.iter().flat_map(|it| interval(it).into_iter().chain([it.score.score]));
    // One system alone is seen against the whole range of its score.
    let range = [kind.range.0, kind.range.1].into_iter().filter(|_| entries.len() == 1);
    let axis = Axis::holding(ends.chain(range));
    let line = |it: &Entry| {
        let mark = axis.mark(it.score.score, interval(it));
        json!({ "name": it.name, "text": shown(kind, it.score.score), "mark": mark })
    };
    json!({ "lines": Vec::from_iter(entries.iter().map(line)), "ticks": axis.ticks(kind) })
}

fn differences(report: &Report, entries: &[Entry], kind: &ScoreKind) -> Option<Value> {
    let compared =
        entries.iter().filter_map(|it| Some((it, it.score.findings.inference.comparison?)));
    let ends = compared.clone().flat_map(|(_, it)| [it.delta_ci[0], it.delta_ci[1], it.delta, 0.0]);
    let axis = Axis::holding(ends);
    let line = |(entry, it): (&Entry, Comparison)| {
        json!({
            "name": entry.name,
            "text": signed(kind, it.delta),
            "verdict": report.verdict(kind, entry.score.score, &it).map_or(json!("unclear"), |verdict| json!(verdict)),
            "mark": axis.mark(it.delta, it.delta_ci),
        })
    };
    let lines: Vec<_> = compared.map(line).collect();
    (!lines.is_empty()).then(|| json!({ "lines": lines, "ticks": axis.ticks(kind) }))
}

/// A histogram for each system. Scores that are only ever right or wrong have no spread to show.
fn histograms(entries: &[Entry], kind: &ScoreKind) -> Vec<Value> {
    let all_bins = || entries.iter().flat_map(|it| &it.score.findings.distribution);
    let (low, high) = kind.range;
    if all_bins().all(|bin| bin.segments == 0 || bin.from == low.max(0.0) || bin.to == high) {
        return Vec::new();
    }
    // The last bin of the usual range includes its end. The script's scores have six decimals.
    let edge = |edge: f64| if edge == high { edge + 5e-7 } else { edge - 1e-9 };
    let histogram = |it: &Entry| {
        let bins = &it.score.findings.distribution;
        let tallest = bins.iter().map(|bin| bin.segments).max()? as f64;
        let bar = |(at, bin): (usize, &Bin)| {
            let is_over = bin.from == high;
            let range = format!(
                "{}{} to {}",
                if is_over { "over " } else { "" },
                briefly(kind, bin.from),
                briefly(kind, bin.to)
            );
            let between =
                [(at > 0).then(|| edge(bin.from)), bins.get(at + 1).map(|_| edge(bin.to))];
            let label = format!("{}: {} {range}", it.name, kind.name);
            let filter = json!({ "system": it.system, "score": kind.name, "between": between, "label": label });
            json!({
                "height": percent(bin.segments as f64 / tallest),
                "title": format!("{range}: {}", counted(bin.segments, "segment")),
                "is_outside": is_over || bin.to == low,
                "filter": (bin.segments > 0).then(|| filter.to_string()),
            })
        };
        let (first, last) = bins.first().zip(bins.last())?;
        Some(json!({
            "name": it.name,
            "start": briefly(kind, first.from),
            "end": if last.from == high { format!("over {}", briefly(kind, high)) } else { briefly(kind, last.to) },
            "bars": Vec::from_iter(bins.iter().enumerate().map(bar)),
        }))
    };
    entries.iter().filter_map(histogram).collect()
}
