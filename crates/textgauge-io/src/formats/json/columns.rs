//! JSON that holds a table column by column, as pandas and `evaluate` have it. It is read whole,
//! and the rows' numbers stand in for lines.

use foldhash::HashMap;
use textgauge_core::Result;

use super::KEY_FIELD;
use super::fill::fill;
use super::scan::parse;
use crate::formats::Opened;
use crate::message::some_of;
use crate::window::Window;
use crate::{Cell, Format, quoted};

pub(super) fn read(mut window: Window) -> Result<Opened> {
    let mut document = Cell::Null;
    parse(&mut window, 0, |json, text| fill(&mut document, json, text))?;
    let Cell::Object(members) = document else { unreachable!("it starts with a brace") };
    let file = split_table(&members).map_or_else(|| transpose(members), Ok);
    let file = file.map_err(|problem| textgauge_core::Error::file(&window.name, None, problem))?;
    Ok(Opened { numbers_records: true, ..file })
}

/// pandas' `{"columns": [name, ...], "data": [row, ...]}`.
fn split_table(members: &[(String, Cell)]) -> Option<Opened> {
    let items = |cell: &Cell| if let Cell::List(items) = cell { Some(items.clone()) } else { None };
    let list = |wanted: &str| items(&members.iter().find(|(name, _)| name == wanted)?.1);
    let names = list("columns")?;
    let file = Opened::new(Format::Json, names.iter().map(|name| name.text().unwrap_or_default()));
    let rows: Vec<_> = list("data")?.iter().map(items).collect::<Option<_>>()?;
    Some(Opened { ahead: (1..).zip(rows).collect(), ..file })
}

fn transpose(mut columns: Vec<(String, Cell)>) -> Result<Opened, String> {
    let length = |column: &Cell| match column {
        Cell::List(items) => Some(items.len()),
        Cell::Object(members) => Some(members.len()),
        _ => None,
    };
    columns.retain(|(_, column)| length(column).is_some());
    if let Some([one, other]) = columns.array_windows().find(|[a, b]| length(&a.1) != length(&b.1))
    {
        let names = some_of([&one.0, &other.0], 2);
        return Err(format!(
            "the columns {names} differ in length; give each one entry per segment"
        ));
    }
    let mut file = Opened::new(Format::Json, columns.iter().map(|(name, _)| name));
    let is_keyed = columns.iter().any(|(_, column)| matches!(column, Cell::Object(_)));
    file.key = is_keyed.then(|| file.fields.add(KEY_FIELD));
    let count = columns.first().and_then(|(_, column)| length(column)).unwrap_or_default();
    let mut rows = vec![vec![Cell::Null; file.fields.names.len()]; count];
    let mut row_of_key = HashMap::default();
    for (field, (_, column)) in columns.into_iter().enumerate() {
        match (column, file.key) {
            (Cell::List(items), _) => {
                rows.iter_mut().zip(items).for_each(|(row, item)| row[field] = item)
            }
            (Cell::Object(members), Some(key)) => {
                for (name, value) in members {
                    let next = row_of_key.len();
                    let row = rows.get_mut(*row_of_key.entry(name.clone()).or_insert(next));
                    let row =
                        row.ok_or_else(|| format!("only some columns have {}", quoted(&name)))?;
                    (row[field], row[key]) = (value, Cell::Text(name));
                }
            }
            _ => {}
        }
    }
    Ok(Opened { ahead: (1..).zip(rows).collect(), ..file })
}
