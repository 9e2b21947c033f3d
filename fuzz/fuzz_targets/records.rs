//! Line files, CSV, TSV, JSON and JSON Lines, alone and paired with each other.
#![no_main]

use serde_json::Value;
use textgauge::io::{Cell, Format, ReadOptions, Records};
use textgauge_fuzz::{Input, file, read_corpus};

const ENDINGS: [&str; 5] = ["txt", "csv", "tsv", "json", "jsonl"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut input = Input::new(bytes, 3);
    let endings = [(); 3].map(|()| input.pick(&ENDINGS));
    let files = input.files();
    let write = |at: usize| file(&format!("{at}.{}", endings[at]), &files[at]);
    let paths: Vec<_> = (0..files.len()).map(write).collect();
    let (systems, references) = paths.split_at(input.number(1..=paths.len()));
    let _ = read_corpus(systems, references, &input.read_options(), |_| ());

    let format = Format::of_path(&paths[0]);
    let options = ReadOptions { format, ..ReadOptions::default() };
    let Ok(mut records) = Records::open(&paths[0], &options, &[]) else { return };
    let names: Vec<_> = records.fields().iter().take(20).cloned().collect();
    let columns: Vec<_> = names.iter().filter_map(|name| records.column(name)).collect();
    let lines = if format == Some(Format::Jsonl) { objects(&files[0]) } else { None };
    while let Ok(Some(row)) = records.next_row() {
        for column in &columns {
            let cell = row.get(column);
            drop((cell.text(), cell.number()));
            if let Some(lines) = &lines {
                let expected = &lines[row.line as usize - 1][column.name()];
                assert!(is_same(cell, expected), "{cell:?} is not {expected}");
            }
        }
    }
});

/// What serde_json makes of each line, if each is an object. The last of a repeated key counts.
fn objects(file: &[u8]) -> Option<Vec<Value>> {
    let object = |line| serde_json::from_str(line).ok().filter(Value::is_object);
    str::from_utf8(file).ok()?.lines().map(object).collect()
}

fn is_same(cell: &Cell, value: &Value) -> bool {
    match (cell, value) {
        (Cell::Null, Value::Null) => true,
        (Cell::Bool(truth), _) => value == truth,
        (Cell::Text(text), Value::String(_)) => value == text,
        (Cell::Decimal { value: read, spelling }, _) => {
            value.as_f64() == Some(*read) && spelling.parse() == Ok(*read)
        }
        (_, Value::Number(number)) => cell.number() == number.as_f64(),
        (Cell::List(cells), Value::Array(items)) => {
            cells.len() == items.len() && cells.iter().zip(items).all(|(a, b)| is_same(a, b))
        }
        (Cell::Object(cells), Value::Object(members)) => {
            cells.len() == members.len() && cells.iter().all(|(key, a)| is_same(a, &value[key]))
        }
        _ => false,
    }
}
