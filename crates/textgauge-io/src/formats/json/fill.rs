//! Deserializes into cells that exist, so that their buffers serve every record.

use std::fmt;

use foldhash::HashMap;
use serde::de::value::MapDeserializer;
use serde::de::{
    DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Unexpected, Visitor,
};

use super::scan::Json;
use super::spellings::Spellings;
use crate::formats::Fields;
use crate::{Cell, MAX_FIELDS};

/// Any value, into a cell.
struct Fill<'a, 'text> {
    cell: &'a mut Cell,
    spellings: &'a mut Spellings<'text>,
}

/// Reads the value that `json` finds at the start of `text` into `cell`.
#[inline]
pub(super) fn fill(cell: &mut Cell, json: &mut Json, text: &str) -> serde_json::Result<()> {
    Fill { cell, spellings: &mut Spellings::new(text) }.deserialize(json)
}

impl<'de> DeserializeSeed<'de> for Fill<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        json.deserialize_any(self)
    }
}

impl Fill<'_, '_> {
    fn set<E>(self, cell: Cell) -> Result<(), E> {
        *self.cell = cell;
        Ok(())
    }
}

impl<'de> Visitor<'de> for Fill<'_, '_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a value")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        self.set(Cell::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<(), E> {
        self.set(Cell::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<(), E> {
        self.spellings.pass();
        self.set(Cell::Integer(value))
    }

    fn visit_u64<E>(self, value: u64) -> Result<(), E> {
        self.spellings.pass();
        let past_i64 = |_| Cell::Decimal { value: value as f64, spelling: value.to_string() };
        self.set(value.try_into().map_or_else(past_i64, Cell::Integer))
    }

    fn visit_f64<E>(self, value: f64) -> Result<(), E> {
        self.cell.set_decimal(value, self.spellings.take());
        Ok(())
    }

    fn visit_str<E>(self, text: &str) -> Result<(), E> {
        if text == super::mend::NAN {
            return self.set(Cell::Float(f64::NAN));
        }
        self.cell.set_text(text);
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        let items = self.cell.as_list();
        for length in 0.. {
            if length == items.len() {
                items.push(Cell::Null);
            }
            let item = Fill { cell: &mut items[length], spellings: self.spellings };
            if list.next_element_seed(item)?.is_none() {
                items.truncate(length);
                break;
            }
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<(), A::Error> {
        let mut members = Vec::new();
        while let Some(name) = object.next_key()? {
            let mut value = Cell::Null;
            object.next_value_seed(Fill { cell: &mut value, spellings: self.spellings })?;
            members.push((name, value));
        }
        self.set(Cell::Object(without_repeats(members)))
    }
}

/// As in Python, a repeated key keeps its first place and takes its last value.
pub(super) fn without_repeats<T>(members: Vec<(String, T)>) -> Vec<(String, T)> {
    /// Up to so many keys, comparing all pairs is quicker than hashing.
    const FEW: usize = 24;
    let is_repeat = |at: usize| members[..at].iter().any(|(name, _)| *name == members[at].0);
    if members.len() <= FEW && !(1..members.len()).any(is_repeat) {
        return members;
    }
    let mut places = HashMap::default();
    let mut kept = Vec::new();
    for (name, value) in members {
        let place = *places.entry(name.clone()).or_insert(kept.len());
        match kept.get_mut(place) {
            Some(earlier) => *earlier = (name, value),
            None => kept.push((name, value)),
        }
    }
    kept
}

/// The fields that a file's records have had so far.
#[derive(Clone, Default)]
pub(super) struct Keys {
    fields: HashMap<String, usize>,
    /// The field for records that are not objects. A file has either that or keys.
    bare: Option<usize>,
    /// The fields that the last record filled, and those of the record before.
    filled: Vec<usize>,
    stale: Vec<usize>,
    /// For each field, the number of the last record that had it.
    last_seen: Vec<u64>,
    record: u64,
}

impl Keys {
    pub(super) fn bare(&self) -> Option<usize> {
        self.bare
    }

    /// The field for a whole record, if the file's first record was not an object.
    pub(super) fn bare_field(&mut self, is_object: bool, fields: &mut Fields) -> Option<usize> {
        if !is_object && self.bare.is_none() && self.record == 0 {
            self.bare = Some(self.add("text", fields));
        }
        self.bare
    }

    /// The field called `name`. Records nearly always have their keys in one order, so it is
    /// likely the `expected` one.
    #[inline]
    pub(super) fn find(&self, name: &str, fields: &Fields, expected: usize) -> Option<usize> {
        let is_expected = expected < self.last_seen.len() && fields.names[expected] == name;
        if is_expected { Some(expected) } else { self.fields.get(name).copied() }
    }

    #[inline]
    pub(super) fn start_record(&mut self) {
        self.record += 1;
        self.stale.append(&mut self.filled);
    }

    /// Notes that the record has `field`, and says whether its value is wanted.
    #[inline]
    pub(super) fn visit(&mut self, field: usize, fields: &Fields) -> bool {
        if fields.used[field] {
            self.last_seen[field] = self.record;
            self.filled.push(field);
        }
        fields.used[field]
    }

    /// Clears what the record before had and this one lacks.
    #[inline]
    pub(super) fn end_record(&mut self, fields: &mut Fields) {
        for field in self.stale.drain(..).filter(|&field| self.last_seen[field] != self.record) {
            fields.cells[field] = Cell::Null;
        }
    }

    /// A new field is read until someone has had the chance to choose it.
    fn add(&mut self, name: &str, fields: &mut Fields) -> usize {
        let field = fields.add(name);
        fields.used[field] = true;
        self.last_seen.resize(field + 1, 0);
        field
    }
}

/// One record, into the cells of the fields that are used.
pub(super) struct Record<'a> {
    pub(super) keys: &'a mut Keys,
    pub(super) fields: &'a mut Fields,
    /// The text that starts with the record.
    pub(super) text: &'a str,
}

impl<'de> DeserializeSeed<'de> for Record<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        json.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Record<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object like the records before it")
    }

    /// A failed request, in which every field is missing.
    fn visit_unit<E: Error>(self) -> Result<(), E> {
        self.visit_map(MapDeserializer::new(std::iter::empty::<((), ())>()))
    }

    fn visit_str<E: Error>(self, _: &str) -> Result<(), E> {
        Err(E::invalid_type(Unexpected::Other("text"), &self))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<(), A::Error> {
        let Self { keys, fields, text } = self;
        let spellings = &mut Spellings::new(text);
        keys.start_record();
        let mut expected = 0;
        while let Some(field) = object.next_key_seed(Key { keys, fields, expected })? {
            if keys.visit(field, fields) {
                object.next_value_seed(Fill { cell: &mut fields.cells[field], spellings })?;
            } else {
                object.next_value::<IgnoredAny>()?;
            }
            spellings.end_member();
            expected = field + 1;
        }
        keys.end_record(fields);
        Ok(())
    }
}

/// A key, into the index of its field.
struct Key<'a> {
    keys: &'a mut Keys,
    fields: &'a mut Fields,
    expected: usize,
}

impl<'de> DeserializeSeed<'de> for Key<'_> {
    type Value = usize;

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<usize, D::Error> {
        json.deserialize_str(self)
    }
}

impl Visitor<'_> for Key<'_> {
    type Value = usize;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a key")
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<usize, E> {
        if let Some(field) = self.keys.find(name, self.fields, self.expected) {
            return Ok(field);
        }
        if self.fields.names.len() == MAX_FIELDS {
            return Err(E::custom(format!(
                "the records are past the limit of {MAX_FIELDS} fields"
            )));
        }
        let field = self.keys.add(name, self.fields);
        self.keys.fields.insert(name.into(), field);
        Ok(field)
    }
}
