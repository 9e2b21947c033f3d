//! Tables as the templates take them, and the summary.

use serde_json::{Value, json};

use crate::Report;
use crate::table::{Cell, Column, Role, Row, SystemResults, Table, scores_table};

/// A table as table.html takes it. `filter` takes the positions of a row and a column, and
/// says what a click there shows in the explorer.
pub(super) fn values(table: &Table, filter: impl Fn(usize, usize) -> Option<Value>) -> Value {
    let names = table.columns.iter().position(|column| column.role == Role::Text);
    let row = |(position, row): (usize, &Row)| {
        let cell = |(at, cell): (usize, &Cell)| {
            json!({
                "text": cell.text,
                "role": table.columns[at].role,
                "is_name": names == Some(at),
                "is_best": cell.is_best,
                "verdict": cell.verdict,
                "dagger": cell.dagger(),
                "asides": Vec::from_iter(cell.each_aside()),
                "filter": filter(position, at).map(|filter| filter.to_string()),
            })
        };
        json!({ "cells": Vec::from_iter(row.cells.iter().enumerate().map(cell)), "starts_block": row.starts_block })
    };
    let column = |(at, column): (usize, &Column)| json!({ "heading": column.heading(), "role": column.role, "is_name": names == Some(at) });
    json!({
        "columns": Vec::from_iter(table.columns.iter().enumerate().map(column)),
        "rows": Vec::from_iter(table.rows.iter().enumerate().map(row)),
    })
}

/// The table of systems and scores, with its legend and the files that it exports.
pub(super) fn summary(report: &Report, systems: &[SystemResults]) -> Value {
    let mut table = match systems {
        [only] => scores_table(only),
        _ => report.systems_table(systems),
    };
    let latex = report.latex(std::slice::from_ref(&table));
    let mut legend = report.legend(std::slice::from_ref(&table), "Bold");
    if systems.len() > 1 {
        legend.extend(add_places(&mut table, systems));
        legend.extend(report.shared_summaries());
    }
    json!({ "table": values(&table, |_, _| None), "legend": legend, "csv": table.csv(), "latex": latex })
}

/// Where not every pair was tested, ranks the systems by their first score alone, and says so.
fn add_places(table: &mut Table, systems: &[SystemResults]) -> Option<String> {
    let first = systems.first()?.scores[0];
    if first.findings.inference.rank.is_some() {
        return None;
    }
    let scores =
        systems.iter().map(|system| system.score(&first.kind).map_or(f64::NAN, |it| it.score));
    for (row, own) in table.rows.iter_mut().zip(scores.clone()) {
        let better = scores.clone().filter(|&other| first.kind.direction.gain(other, own) > 0.0);
        let place = if own.is_nan() { Cell::default() } else { Cell::plain(1 + better.count()) };
        row.cells.insert(0, place);
    }
    table.columns.insert(0, Column::new("rank", Role::Number));
    Some(format!(
        "The rank is the order in {}, untested; a leaderboard tests every pair.",
        first.kind.name
    ))
}
