//! Lines up the rows of a file of predictions with those of the gold file.

use std::borrow::Cow;
use std::collections::HashMap;

use textgauge::Result;
use textgauge::classification::Labels;
use textgauge::io::{IdCheck, Origin, quoted};

use super::table::Table;

/// Puts the rows of `system` in the order of `gold`: by id if both have ids, else as they are.
pub(super) fn pair(system: &mut Table, gold: &Table) -> Result<()> {
    let (ids, gold_ids) = (&system.ids, &gold.ids);
    if ids.is_empty() || gold_ids.is_empty() {
        same_length([(&system.name, &system.lines), (&gold.name, &gold.lines)], "row")?;
        return check_order(system).and(check_order(gold));
    }
    let (rows, gold_rows) = (rows_by_id(system)?, rows_by_id(gold)?);
    let lone = |table: &Table, row: usize, id: &str, other: &Table| {
        table
            .name
            .error(table.lines[row], format!("the id {} is not in {}", quoted(id), other.name))
    };
    if let Some(row) = ids.iter().position(|id| !gold_rows.contains_key(&**id)) {
        return Err(lone(system, row, &ids[row], gold));
    }
    let find = |(row, id): (usize, &String)| {
        rows.get(&**id).copied().ok_or_else(|| lone(gold, row, id, system))
    };
    let order: Vec<_> = gold_ids.iter().enumerate().map(find).collect::<Result<_>>()?;

    let columns = system.scores.len() / order.len();
    system.scores =
        order.iter().flat_map(|row| &system.scores[row * columns..][..columns]).copied().collect();
    system.lines = order.iter().map(|&row| system.lines[row]).collect();
    system.groups = order.iter().filter_map(|&row| system.groups.get(row).cloned()).collect();
    match &mut system.predicted {
        Some(Labels::Column(column)) => *column = Cow::Owned(column.select(order)),
        Some(Labels::Sets(sets)) => *sets = Cow::Owned(sets.select(order)),
        _ => {}
    }
    system.notes.push(format!("{}: paired with {} by id.", system.name, gold.name));
    Ok(())
}

/// Refuses a file that is paired by position, if its ids show that to be unsafe.
fn check_order(table: &Table) -> Result<()> {
    let mut check = IdCheck::new(table.name.clone());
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

fn rows_by_id(table: &Table) -> Result<HashMap<&str, usize>> {
    let mut rows = HashMap::with_capacity(table.ids.len());
    for (row, id) in table.ids.iter().enumerate() {
        let problem = match rows.insert(id.as_str(), row) {
            _ if id.is_empty() => "the id is missing".into(),
            Some(first) => {
                format!("the id {} is also on {}", quoted(id), table.name.place(table.lines[first]))
            }
            None => continue,
        };
        let problem = format!("{problem}; to ignore ids, add --by-position");
        return Err(table.name.error(table.lines[row], problem));
    }
    Ok(rows)
}
