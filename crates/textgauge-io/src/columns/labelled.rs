//! Tables of labels, answers, scores and weights.

use std::path::PathBuf;

use textgauge_core::columns::{ColumnKind, Columns, Labels, ScoreTable, Side, Values};
use textgauge_core::{Error, Result, message};

use super::fields::Holds;
use super::table::{Reading, Table};
use super::{ColumnFiles, Demand, Paired, Take, hand_over, pairing};

pub(super) fn read(files: &ColumnFiles, demand: &Demand, take: Take) -> Result<Paired> {
    let reading = Reading { files, demand };
    let gold_file = files.gold.as_ref().map(|path| reading.read(path, Holds::Gold, None));
    let gold_file = gold_file.transpose()?;
    let read_system = |path: &PathBuf| match &gold_file {
        None => reading.read(path, Holds::Both, None),
        Some(gold) => {
            let mut table = reading.read(path, Holds::Predictions, Some(gold.lines.len()))?;
            pairing::pair(&mut table, gold).map(|()| table)
        }
    };
    let mut tables: Vec<_> = files.systems.iter().map(read_system).collect::<Result<_>>()?;
    if let (None, [first, others @ ..]) = (&gold_file, &mut tables[..]) {
        for table in others {
            pairing::pair(table, first)?;
            pairing::check_same_gold(table, first)?;
        }
    }
    let gold = gold_file.as_ref().unwrap_or(&tables[0]);
    check_weights(gold)?;
    let doubts = tables.iter().filter_map(|table| table.header_doubt(gold).transpose());
    let warnings = doubts.collect::<Result<_>>()?;

    let all_have_labels = tables.iter().all(|table| table.predicted.is_some());
    for (system, table) in tables.iter().enumerate() {
        let scores =
            ScoreTable::new(table.scores[..].into(), table.scores.len() / table.lines.len());
        let columns = demand.gather(|side, kind| match (side, kind) {
            (Side::Gold, ColumnKind::Labels) => {
                Some(Values::Labels(gold.gold.as_ref()?.borrowed()))
            }
            (Side::System, ColumnKind::Labels) if all_have_labels => {
                Some(Values::Labels(table.predicted.as_ref()?.borrowed()))
            }
            (Side::Gold, ColumnKind::Answers) => answers(gold.gold.as_ref()?),
            (Side::System, ColumnKind::Answers) => answers(table.predicted.as_ref()?),
            (_, ColumnKind::Scores) => {
                Some(Values::Scores(*scores.as_ref().ok()?, &table.score_names))
            }
            (_, ColumnKind::Weights) if !gold.weights.is_empty() => {
                Some(Values::Weights(&gold.weights))
            }
            _ => None,
        });
        // Only the metric reads gold answers, so a fault that it finds may lie in either file.
        let other_file = gold_file.as_ref().filter(|_| demand.has(Side::Gold, ColumnKind::Answers));
        let mut take = |system, columns: &Columns| {
            take(system, columns).map_err(|error| also_in(other_file, error))
        };
        hand_over(&mut take, system, columns, &table.origin, &table.lines)?;
    }
    let all = || gold_file.iter().chain(&tables);
    Ok(Paired {
        systems: tables.iter().map(|table| table.origin.name().into()).collect(),
        ids: demand.ids(&gold.ids, gold.lines.len()),
        notes: all().flat_map(|table| &table.notes).cloned().collect(),
        warnings,
        ..Paired::of_memberships(all().map(|table| &table.memberships))
    })
}

fn answers<'a>(read: &'a Labels) -> Option<Values<'a>> {
    let Labels::Column(column) = read else { return None };
    Some(Values::Texts((0..column.len()).map(|row| column.label(row).as_text()).collect()))
}

/// Adds the line of the `gold` file to an `error` that blames a row.
fn also_in(gold: Option<&Table>, error: Error) -> Error {
    match (gold, error) {
        (Some(Table { origin, lines, .. }), Error::Segment { index, cause }) => {
            let place = origin.place(lines[index]);
            Error::input(message!("{} (paired with {origin}, {place})", *cause)).in_segment(index)
        }
        (_, error) => error,
    }
}

/// A metric would refuse such a weight too, but in the line of the system's file.
fn check_weights(gold: &Table) -> Result<()> {
    let Some(row) = gold.weights.iter().position(|weight| !(0.0..=f64::MAX).contains(weight))
    else {
        return Ok(());
    };
    let problem = format!("the weight is {}, and must be 0 or more", gold.weights[row]);
    Err(gold.origin.error(gold.lines[row], problem))
}
