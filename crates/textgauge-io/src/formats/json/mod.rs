//! JSON and JSON Lines, streamed one record at a time.

mod columns;
mod fill;
mod flat;
mod mend;
mod scan;
mod shape;
mod spellings;

use serde::Deserialize;
use serde::de::DeserializeSeed;
use textgauge_core::{Error, Result};

use self::fill::{Keys, Record, fill};
use self::scan::{expect, parse, peek};
use self::shape::Shape;
use super::{Fields, Opened, Rows};
use crate::window::Window;
use crate::{Cell, Format, Origin, Wanted};

pub(super) use self::shape::starts;

/// The name of the field that holds the keys of an object keyed by id.
const KEY_FIELD: &str = "(key)";

pub(super) fn open(mut window: Window, format: Format, wanted: &[Wanted]) -> Result<Opened> {
    let mut list = None;
    let shape = shape::find(&mut window, format, wanted, &mut list)?;
    if shape == Shape::Columns {
        return columns::read(window);
    }
    Ok(Opened { list, ..open_records(window, shape, false)? })
}

/// Opens an object whose members are bare values. The keys inside those make no fields.
pub(super) fn open_keyed_values(mut window: Window) -> Result<Opened> {
    let start = expect(&mut window, 0, b'{')?;
    window.take(start);
    open_records(window, Shape::Keyed, true)
}

/// `window` starts at the first record.
fn open_records(window: Window, shape: Shape, are_bare: bool) -> Result<Opened> {
    const SAMPLED_RECORDS: u64 = 100;
    const SAMPLED_BYTES: usize = 256 << 10;
    let format = if shape == Shape::Sequence { Format::Jsonl } else { Format::Json };
    let mut file = Opened::new(format, (shape == Shape::Keyed).then_some(KEY_FIELD));
    file.key = (shape == Shape::Keyed).then_some(0);
    let mut rows = JsonRows {
        window,
        shape,
        keys: Keys::default(),
        started: false,
        bytes: 0,
        records: 0,
        first_line: 0,
        numbers_records: false,
    };
    if are_bare {
        rows.keys.bare_field(false, &mut file.fields);
    }
    // It takes two records to see whether they share a line.
    while rows.records < 2 || (rows.records < SAMPLED_RECORDS && rows.bytes < SAMPLED_BYTES) {
        let Some(line) = rows.read(&mut file.fields)? else { break };
        let blank = vec![Cell::Null; file.fields.cells.len()];
        file.ahead.push_back((line, std::mem::replace(&mut file.fields.cells, blank)));
    }
    if file.ahead.is_empty() {
        return Ok(Opened::new(format, [""; 0]));
    }
    if rows.numbers_records {
        // The first record was read before that was known.
        file.ahead[0].0 = 1;
        file.numbers_records = true;
    }
    file.fields.used.fill(false);
    file.bare = rows.keys.bare();
    Ok(file.followed_by(rows))
}

struct JsonRows {
    window: Window,
    shape: Shape,
    keys: Keys,
    /// Whether a record has been read, so that a comma comes before the next.
    started: bool,
    /// The size of the records so far.
    bytes: usize,
    /// How many records have been begun, and the line of the first.
    records: u64,
    first_line: u64,
    /// Whether the first two share a line, so that a record is better known by its number.
    numbers_records: bool,
}

impl JsonRows {
    /// Moves to the start of the next record, if there is one.
    fn next_record(&mut self) -> Result<bool> {
        let close = match self.shape {
            Shape::Ended => return Ok(false),
            Shape::List | Shape::Member => Some(b']'),
            Shape::Keyed => Some(b'}'),
            Shape::Sequence | Shape::Columns => None,
        };
        let mut next = self.skip_space()?;
        if self.started && next == Some(b',') {
            self.window.take(1);
            next = self.skip_space()?;
        } else if self.started && close.is_some() && next != close {
            expect(&mut self.window, 0, b',')?;
        }
        self.started = true;
        if next != close {
            return Ok(true);
        }
        if close.is_some() {
            self.window.take(1);
            self.finish()?;
        }
        Ok(false)
    }

    fn skip_space(&mut self) -> Result<Option<u8>> {
        let (next, at) = peek(&mut self.window, 0)?;
        self.window.take(at);
        Ok(next)
    }

    /// Checks that nothing follows the records.
    fn finish(&mut self) -> Result<()> {
        if std::mem::replace(&mut self.shape, Shape::Ended) == Shape::Member {
            shape::skip_other_members(&mut self.window)?;
        }
        match self.skip_space()? {
            None => Ok(()),
            Some(_) => Err(self.window.error("there is more after the end of the JSON document")),
        }
    }
}

impl Rows for JsonRows {
    fn read(&mut self, fields: &mut Fields) -> Result<Option<u64>> {
        if !self.next_record()? {
            return Ok(None);
        }
        let line = self.window.line();
        self.records += 1;
        match self.records {
            1 => self.first_line = line,
            2 => self.numbers_records = line == self.first_line && self.shape != Shape::Sequence,
            _ => {}
        }
        if !self.numbers_records {
            return self.read_record(fields).map(|()| Some(line));
        }
        self.read_record(fields).map_err(|error| at_record(error, self.records))?;
        Ok(Some(self.records))
    }

    fn window(&mut self) -> Option<&mut Window> {
        if self.shape != Shape::Sequence {
            return None;
        }
        // The line break after the last record would count as the end of another.
        let rest = self.window.rest();
        self.window.take(rest.len() - rest.trim_ascii_start().len());
        Some(&mut self.window)
    }

    fn for_slices(&self) -> Option<Box<dyn Rows>> {
        Some(Box::new(Self { window: self.window.for_slices(), keys: self.keys.clone(), ..*self }))
    }
}

/// `error` with the `number` of its record in place of its line.
#[cold]
fn at_record(error: Error, number: u64) -> Error {
    match error {
        Error::File { file, line: Some(_), problem } => {
            Origin::new(&file, true).error(number, problem)
        }
        other => other,
    }
}

impl JsonRows {
    #[inline]
    fn read_record(&mut self, fields: &mut Fields) -> Result<()> {
        let window = &mut self.window;
        let mut start = 0;
        if self.shape == Shape::Keyed {
            let (key, end) = parse(window, 0, |json, _| String::deserialize(json))?;
            fields.cells[0] = Cell::Text(key);
            start = expect(window, end, b':')?;
        }
        let keys = &mut self.keys;
        let (first, start) = peek(window, start)?;
        let is_object = first == Some(b'{');
        if is_object
            && keys.bare().is_none()
            && let Some(length) = flat::read(&window.rest()[start..], keys, fields)
        {
            window.take(start);
            window.take_lines(length, 0);
            self.bytes += length;
            return Ok(());
        }
        let ((), end) = match keys.bare_field(is_object, fields) {
            Some(field) => {
                parse(window, start, |json, text| fill(&mut fields.cells[field], json, text))
            }
            None => {
                parse(window, start, |json, text| Record { keys, fields, text }.deserialize(json))
            }
        }?;
        window.take(end);
        self.bytes += end;
        Ok(())
    }
}
