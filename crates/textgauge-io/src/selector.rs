//! A value that records share, such as a speaker: a field, or a part of the id.

use std::borrow::Cow;

use regex::Regex;
use textgauge_core::message::option;
use textgauge_core::{Error, Message, Result, message};

use crate::corpus::names::ID;
use crate::{Column, Origin, Records, Row, quoted};

/// A field's name, or `id:PATTERN`: the first group of a regular expression in each record's id.
/// A pattern without a group stands for all that it matches.
///
/// ```
/// let speaker = textgauge_io::Selector::new("group_by", r"id:^(\d+)-")?;
/// assert_eq!(speaker.in_id("1688-142285-0000")?, "1688");
/// assert!(speaker.in_id("utterance 7").is_err());
/// # Ok::<(), textgauge_io::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Selector {
    option: &'static str,
    text: String,
    pattern: Option<Regex>,
}

impl Selector {
    /// Parses the `text` that was given for `option`, which messages then name.
    ///
    /// # Errors
    /// If the pattern is empty, too large or no regular expression.
    pub fn new(option: &'static str, text: &str) -> Result<Self> {
        let compile = |pattern: &str| match pattern {
            "" => Err(Error::option(option, "needs a pattern after id:, as in 'id:^([^-]+)-'")),
            _ => Regex::new(pattern)
                .map_err(|fault| Error::option(option, format!("has a faulty pattern: {fault}"))),
        };
        let pattern = text.strip_prefix("id:").map(compile).transpose()?;
        Ok(Self { option, text: text.into(), pattern })
    }

    /// The selector as it was given.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The field's name, unless the value is a part of the id.
    pub fn field(&self) -> Option<&str> {
        self.pattern.is_none().then_some(&self.text)
    }

    /// The part of `id` that the pattern picks. Without a pattern, all of it.
    ///
    /// # Errors
    /// If the pattern does not match, or picks nothing.
    pub fn in_id<'a>(&self, id: &'a str) -> Result<&'a str> {
        let Some(pattern) = &self.pattern else { return Ok(id) };
        let picked = match pattern.captures(id) {
            // Of alternatives, as in `^(a)|^(b)`, only one group takes part in a match.
            Some(groups) if groups.len() > 1 => groups.iter().skip(1).flatten().next(),
            Some(groups) => groups.get(0),
            None => None,
        };
        picked.map(|part| part.as_str()).filter(|part| !part.is_empty()).ok_or_else(|| {
            Error::input(message!(
                "the id {} does not match the pattern of {}, {}",
                quoted(id),
                option(self.option),
                pattern.as_str()
            ))
        })
    }

    /// Finds the value's column, if `records` have it. `id` is theirs, if one has been chosen.
    pub(crate) fn find(&self, records: &mut Records, id: Option<&Column>) -> Option<Selected> {
        let column = match self.field() {
            Some(name) => records.column(name),
            None => id
                .cloned()
                .or_else(|| records.key_column())
                .or_else(|| ID.iter().find_map(|name| records.column(name))),
        };
        Some(Selected { column: column?, selector: self.clone() })
    }

    /// Says that no file has what this selects.
    pub(crate) fn found_nowhere(&self) -> Message {
        let name = option(self.option);
        match self.field() {
            Some(field) => message!("{} names {}, but no file has that field", name, quoted(field)),
            None => message!(
                "{} takes a part of each id, but no file has ids; for Kaldi's or sclite's lines, \
                 add {}",
                name,
                option("format")
            ),
        }
    }

    /// The error for a file that must have what this selects, and has not.
    pub(crate) fn not_in(&self, records: &Records) -> Error {
        match self.field() {
            Some(field) => crate::corpus::nowhere(records, self.option, field),
            None => records.error(None, self.found_nowhere()),
        }
    }
}

/// A [`Selector`] with its column in one file.
#[derive(Clone, Debug)]
pub(crate) struct Selected {
    pub(crate) column: Column,
    pub(crate) selector: Selector,
}

impl Selected {
    /// The value of `row`, a record of `file`. A field may be blank, but an id must match.
    #[inline]
    pub(crate) fn of<'a>(&self, row: Row<'a>, file: &Origin) -> Result<Option<Cow<'a, str>>> {
        let value = row.get(&self.column).key();
        if self.selector.pattern.is_none() {
            return Ok(value);
        }
        let part = self.selector.in_id(value.as_deref().unwrap_or_default());
        Ok(Some(part.map_err(|error| file.error(row.line, error))?.to_owned().into()))
    }

    /// What a note calls the value.
    pub(crate) fn name(&self) -> &str {
        self.selector.field().map_or(self.selector.text(), |_| self.column.name())
    }
}
