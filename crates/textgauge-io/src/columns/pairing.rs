//! Lines up the rows of a file of predictions with those of the gold file.

use std::borrow::Cow;

use crate::join::Join;
use crate::message::counted;
use crate::{IdCheck, Origin, composed, quoted};
use foldhash::HashSet;
use textgauge_core::columns::{Labels, ScoredIds};
use textgauge_core::message::{option, switch};
use textgauge_core::{Error, Result, message};

use super::table::Table;

/// Puts the rows of `system` in the order of `gold`: by id if both have ids, else as they are.
pub(super) fn pair(system: &mut Table, gold: &Table) -> Result<()> {
    let (ids, gold_ids) = (&system.ids, &gold.ids);
    if ids.is_empty() || gold_ids.is_empty() {
        same_length([(&system.origin, &system.lines), (&gold.origin, &gold.lines)], "row")?;
        return check_order(system).and(check_order(gold));
    }
    let mut join = Join::new(2, gold_ids.len(), false);
    let mut unknown = Vec::new();
    for (file, table) in [gold, system].into_iter().enumerate() {
        let unmatched = join.add(file, table.ids.iter().map(String::as_str), file == 0);
        check_unique(table, &unmatched.repeated)?;
        unknown = unmatched.unknown;
    }
    let lone = |table: &Table, row: usize, other: &Table| {
        let problem = format!("the id {} is not in {}", quoted(&table.ids[row]), other.origin);
        table.origin.error(table.lines[row], problem)
    };
    if let Some(&row) = unknown.first() {
        return Err(lone(system, row, gold));
    }
    let found = |(row, own): (usize, Option<usize>)| own.ok_or_else(|| lone(gold, row, system));
    let order: Vec<_> = join.order(1).enumerate().map(found).collect::<Result<_>>()?;

    let columns = system.scores.len() / order.len();
    system.scores =
        order.iter().flat_map(|row| &system.scores[row * columns..][..columns]).copied().collect();
    system.lines = order.iter().map(|&row| system.lines[row]).collect();
    system.memberships.reorder(order.iter().copied().map(Some));
    for labels in system.predicted.iter_mut().chain(&mut system.gold) {
        let order = order.iter().copied();
        match labels {
            Labels::Column(column) => *column = Cow::Owned(column.select(order)),
            Labels::Sets(sets) => *sets = Cow::Owned(sets.select(order)),
            Labels::Numbers(_) => {}
        }
    }
    system.notes.push(format!("{}: paired with {} by id.", system.origin, gold.origin));
    Ok(())
}

/// Refuses a `system` whose own gold side is not that of the `first`, with which it is paired.
pub(super) fn check_same_gold(system: &Table, first: &Table) -> Result<()> {
    let agree = |row: usize| match (&system.gold, &first.gold) {
        (Some(Labels::Column(ours)), Some(Labels::Column(theirs))) => {
            ours.label(row) == theirs.label(row)
        }
        (Some(Labels::Sets(ours)), Some(Labels::Sets(theirs))) => {
            HashSet::from_iter(ours.labels(row)) == HashSet::from_iter(theirs.labels(row))
        }
        _ => false,
    };
    check_gold_rows([(&system.origin, &system.lines), (&first.origin, &first.lines)], agree)
}

/// Refuses the first row on whose gold side two files, each with the line of every row, do not
/// `agree`.
pub(super) fn check_gold_rows(
    [(own, own_lines), (other, other_lines)]: [(&Origin, &[u64]); 2],
    agree: impl Fn(usize) -> bool,
) -> Result<()> {
    let Some(row) = (0..own_lines.len()).find(|&row| !agree(row)) else { return Ok(()) };
    let problem = message!(
        "the gold side differs from that of {other}, {}; put the files in one order, or name one \
         gold file with {}",
        other.place(other_lines[row]),
        option("references")
    );
    Err(own.error(own_lines[row], problem))
}

/// Refuses a file that is paired by position, if its ids show that to be unsafe.
fn check_order(table: &Table) -> Result<()> {
    let mut check = IdCheck::new(table.origin.clone());
    let mut rows = table.ids.iter().zip(&table.lines).filter(|(id, _)| !id.is_empty());
    rows.try_for_each(|(id, &line)| check.push(id, line))?;
    check.finish(true)
}

/// Refuses two files, each with the line of every `unit`, unless they have as many.
pub(super) fn same_length(mut files: [(&Origin, &[u64]); 2], unit: &str) -> Result<()> {
    files.sort_by_key(|(_, lines)| lines.len());
    let [(shorter, fewer), (longer, more)] = files;
    let Some(&line) = more.get(fewer.len()) else { return Ok(()) };
    let (more, fewer) = (more.len(), fewer.len());
    let problem = format!(
        "this {unit} has no partner: the file has {more} {unit}s, but {shorter} has {fewer}"
    );
    Err(longer.error(line, problem))
}

/// Refuses a table with a row that has no id, or with `repeated` ones.
fn check_unique(table: &Table, repeated: &[usize]) -> Result<()> {
    let (row, problem) = match (table.ids.iter().position(String::is_empty), repeated.first()) {
        (Some(row), _) => (row, "the id is missing".into()),
        (None, Some(&row)) => {
            let id = composed(&table.ids[row]);
            let first = table.ids.iter().position(|other| composed(other) == id).unwrap_or(row);
            (
                row,
                format!(
                    "the id {} is also on {}",
                    quoted(&id),
                    table.origin.place(table.lines[first])
                ),
            )
        }
        (None, None) => return Ok(()),
    };
    let problem = message!("{problem}; to ignore ids, add {}", switch("by_position"));
    Err(table.origin.error(table.lines[row], problem))
}

/// Puts the rows of `system` in the order of `gold`, if both have keys. A row that it lacks becomes
/// an absent one, and those that `gold` lacks are left out. It gives where each row was before.
///
/// # Errors
/// If either side repeats a key, they share none, or one has no keys and their lengths differ.
pub fn pair_by_key(gold: &ScoredIds, system: &mut ScoredIds) -> Result<Vec<Option<usize>>> {
    if gold.keys().is_empty() || (system.keys().is_empty() && system.rows() > 0) {
        if system.rows() != gold.rows() {
            return Err(Error::input(format!(
                "there are {} for {}; give both sides ids, or as many rows",
                counted(system.rows(), "ranking"),
                counted(gold.rows(), "gold row")
            )));
        }
        return Ok((0..gold.rows()).map(Some).collect());
    }
    let mut join = Join::new(2, gold.rows(), false);
    for (file, keys) in [gold.keys(), system.keys()].into_iter().enumerate() {
        let unmatched = join.add(file, keys.iter().map(String::as_str), file == 0);
        if let Some(&row) = unmatched.repeated.first() {
            return Err(Error::input(format!("the id {} is there twice", quoted(&keys[row]))));
        }
    }
    let order: Vec<_> = join.order(1).collect();
    if let Some(first) = system.keys().first().filter(|_| order.iter().all(Option::is_none)) {
        return Err(Error::input(format!(
            "none of the query ids, such as {}, is on the gold side, which has ids like {}",
            quoted(first),
            quoted(&gold.keys()[0])
        )));
    }
    system.reorder(order.iter().copied(), gold.keys());
    Ok(order)
}
