//! JSON and JSON Lines, streamed one record at a time.

mod columns;
mod fill;
mod flat;
mod mend;
mod scan;
mod shape;

use serde::Deserialize;
use serde::de::DeserializeSeed;
use textgauge_core::Result;

use self::fill::{Fill, Keys, Record};
use self::scan::{expect, parse, peek};
use self::shape::Shape;
use super::{Fields, Opened, Rows};
use crate::window::Window;
use crate::{Cell, Format, Wanted};

pub(super) use self::shape::starts;

/// The name of the field that holds the keys of an object keyed by id.
const KEY_FIELD: &str = "(key)";

pub(super) fn open(mut window: Window, format: Format, wanted: &[Wanted]) -> Result<Opened> {
    const SAMPLED_RECORDS: usize = 100;
    const SAMPLED_BYTES: usize = 256 << 10;
    let shape = shape::find(&mut window, format, wanted)?;
    if shape == Shape::Columns {
        return columns::read(window);
    }
    let format = if shape == Shape::Sequence { Format::Jsonl } else { Format::Json };
    let mut file = Opened::new(format, (shape == Shape::Keyed).then_some(KEY_FIELD));
    file.key = (shape == Shape::Keyed).then_some(0);
    let mut rows = JsonRows { window, shape, keys: Keys::default(), started: false, bytes: 0 };
    while file.ahead.len() < SAMPLED_RECORDS && rows.bytes < SAMPLED_BYTES {
        let Some(line) = rows.read(&mut file.fields)? else { break };
        let blank = vec![Cell::Null; file.fields.cells.len()];
        file.ahead.push_back((line, std::mem::replace(&mut file.fields.cells, blank)));
    }
    if file.ahead.is_empty() {
        return Ok(Opened::new(format, [""; 0]));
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
        let (window, mut start) = (&mut self.window, 0);
        let line = window.line();
        if self.shape == Shape::Keyed {
            let (key, end) = parse(window, 0, |json| String::deserialize(json))?;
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
            return Ok(Some(line));
        }
        let ((), end) = match keys.bare_field(is_object, fields) {
            Some(field) => {
                parse(window, start, |json| Fill(&mut fields.cells[field]).deserialize(json))
            }
            None => parse(window, start, |json| Record { keys, fields }.deserialize(json)),
        }?;
        window.take(end);
        self.bytes += end;
        Ok(Some(line))
    }
}
