//! The explorer's data, and the errors and n-grams that recur in it.

use serde::Serialize;
use serde_json::{Value, json};
use textgauge_core::{Scale, ScoreKind};

use super::scores::better;
use crate::explorer::{ExploredSegment, Explorer, Item, LIST_LENGTH, List, MarkStyle};
use crate::table::{SystemResults, kinds};

/// The work grows with the pairs of systems, so only this many are compared by their n-grams.
const MOST_COMPARED: usize = 30;

/// An explorer, seen from a report whose systems may have been sorted since.
pub(super) struct Segments<'a> {
    explorer: &'a Explorer,
    /// For each of the report's systems, its position in the explorer.
    positions: Vec<usize>,
}

impl<'a> Segments<'a> {
    pub(super) fn new(explorer: &'a Explorer, systems: &[SystemResults]) -> Self {
        let mut positions = Vec::new();
        for system in systems {
            let is_it =
                |at: &usize| explorer.systems[*at] == system.full_name && !positions.contains(at);
            positions.extend((0..explorer.systems.len()).find(is_it));
        }
        Self { explorer, positions }
    }

    /// For each error rate and system, its totals and its most frequent errors.
    pub(super) fn errors(&self, systems: &[SystemResults]) -> Vec<Value> {
        let metrics = self.explorer.metrics.iter().zip(&self.explorer.recurring);
        let mut cards = Vec::new();
        for (metric, recurring) in metrics.filter(|(it, _)| it.style == Some(MarkStyle::Edits)) {
            for (system, (results, &position)) in systems.iter().zip(&self.positions).enumerate() {
                let Some(score) = results.scores.iter().find(|it| it.kind.name == metric.scores[0])
                else {
                    continue;
                };
                let list = |list: List| {
                    let errors = recurring.most_frequent(list, position).into_iter().map(|error| {
                        let Item { reference, output, .. } = error.item;
let arrow = if list == List::Substitutions { " → " } else { "" };
let label = format!("{}: {reference}{arrow}{output} ({})", results.name, list.name());
                        let filter = json!({ "system": system, "score": score.kind.name, "rows": error.rows, "label": label });
                        json!({ "reference": reference, "output": output, "count": error.rows.len(), "filter": filter.to_string() })
                    });
                    json!({ "title": list.name(), "total": score.details.get(list.name()), "errors": Vec::from_iter(errors) })
                };
                cards.push(json!({
                    "system": results.name,
                    "score": score.kind.name,
                    "hits": score.details.get("hits"),
                    "reference_length": score.details.get("reference_length"),
                    "lists": List::OF_ERRORS.map(list),
                }));
            }
        }
        cards
    }

    /// What segments.html takes, unless there is no segment.
    pub(super) fn values(&self, systems: &[SystemResults]) -> Option<Value> {
        #[derive(Serialize)]
        struct Data<'a> {
            systems: Vec<Value>,
            scores: Vec<Value>,
            ngrams: &'a Option<Value>,
            segments: &'a [ExploredSegment],
        }
        let Explorer { segments, selection, .. } = self.explorer;
        if segments.is_empty() {
            return None;
        }
        let system =
            |(it, position): (&SystemResults, _)| json!({ "name": it.name, "position": position });
        let ngrams = self.ngrams();
        let data = Data {
            systems: systems.iter().zip(&self.positions).map(system).collect(),
            scores: kinds(systems).into_iter().filter_map(|kind| self.score(kind)).collect(),
            ngrams: &ngrams,
            segments,
        };
        let data = serde_json::to_string(&data).expect("the segments are plain data");
        Some(json!({
            // Nothing in the texts can then end the element that holds them.
            "data": data.replace('<', "\\u003c"),
            "selection": selection,
            "ngrams_by": ngrams.as_ref().map(|it| &it["metric"]),
            "most_compared": (systems.len() > MOST_COMPARED).then_some(MOST_COMPARED),
        }))
    }

    /// How to read a score, and where an output has it, its figures and its marks.
    fn score(&self, kind: &ScoreKind) -> Option<Value> {
        let metrics = &self.explorer.metrics;
        let own = metrics
            .iter()
            .position(|metric| metric.scores.iter().any(|name| *name == kind.name))?;
        // A metric without marks borrows those of the first that has any.
        let marking =
            [own].into_iter().chain(0..metrics.len()).find(|&at| metrics[at].style.is_some());
        Some(json!({
            "name": kind.name,
            "better": better(kind),
            "isPercent": kind.scale == Scale::Percent,
            "position": metrics.iter().flat_map(|metric| &metric.scores).position(|name| *name == kind.name),
            "figures": metrics[own].figures,
            "firstFigure": metrics[..own].iter().map(|metric| metric.figures.len()).sum::<usize>(),
            "marks": marking.map(|at| json!({ "position": at, "metric": metrics[at].name, "style": metrics[at].style })),
        }))
    }

    /// The words and phrases on which the systems differ most, by the first metric of tokens.
    fn ngrams(&self) -> Option<Value> {
        let Explorer { metrics, recurring, .. } = self.explorer;
        let first = metrics.iter().position(|metric| metric.style == Some(MarkStyle::Tokens))?;
        let compared = &self.positions[..self.positions.len().min(MOST_COMPARED)];
        (compared.len() > 1).then(|| {
            json!({
                "metric": metrics[first].name,
                "systems": compared.len(),
                "length": LIST_LENGTH,
                "words": recurring[first].contested(List::Words, compared),
                "phrases": recurring[first].contested(List::Phrases, compared),
            })
        })
    }
}
