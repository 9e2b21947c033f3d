//! One value of a record.

use std::borrow::Cow;

use crate::corpus::is_total;

/// A field's value. In CSV, TSV and line files every cell is text.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Cell {
    /// Null, or a field that this record lacks.
    #[default]
    Null,
    /// True or false.
    Bool(bool),
    /// A whole number.
    Integer(i64),
    /// Any other number of a binary format, or NaN.
    Float(f64),
    /// Any other number that the file spells out, which as a text or an id is that spelling.
    Decimal {
        /// The nearest number that can be held.
        value: f64,
        /// Its digits as they stand: `1.50`, `1e-05`.
        spelling: String,
    },
    /// Text, which is empty for a blank cell of a table.
    Text(String),
    /// A list.
    List(Vec<Cell>),
    /// An object's members, in the file's order.
    Object(Vec<(String, Cell)>),
}

impl Cell {
    /// The text of a single value, with numbers as the file spells them. NaN, which
    /// pandas has for a missing value, is none.
    #[inline]
    pub fn text(&self) -> Option<Cow<'_, str>> {
        match self {
            Self::Text(text) | Self::Decimal { spelling: text, .. } => Some(text.into()),
            Self::Bool(value) => Some(if *value { "true" } else { "false" }.into()),
            Self::Integer(value) => Some(value.to_string().into()),
            Self::Float(value) if value.is_nan() => None,
            Self::Float(value) => Some(format!("{value:?}").into()),
            Self::Null | Self::List(_) | Self::Object(_) => None,
        }
    }

    /// The number that this is or spells, which may be NaN. Padding is ignored, and a comma is a
    /// decimal comma.
    #[inline]
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Float(value) | Self::Decimal { value, .. } => Some(*value),
            Self::Integer(value) => Some(*value as f64),
            Self::Text(text) => text.parse().ok().or_else(|| {
                text.trim().replacen(',', ".", 1).replace('\u{2212}', "-").parse().ok()
            }),
            _ => None,
        }
    }

    /// The id or the group that this names, unless it is blank. `3`, `3.0` and `" 3 "` are the same,
    /// as pandas and spreadsheets swap them.
    #[inline]
    pub fn key(&self) -> Option<Cow<'_, str>> {
        fn plain(text: &str) -> &str {
            let text = text.trim();
            let is_whole =
                |digits: &&str| !digits.is_empty() && digits.bytes().all(|b| b.is_ascii_digit());
            text.strip_suffix(".0").filter(is_whole).unwrap_or(text)
        }
        let text = match self {
            Self::List(items) if items.len() == 1 => return items[0].key(),
            Self::Text(text) => Cow::Borrowed(plain(text)),
            other => Cow::Owned(plain(&other.text()?).into()),
        };
        Some(text).filter(|text| !text.is_empty())
    }

    /// An object's member, or a list's item by its index; `-1` is the last.
    pub fn get(&self, key: &str) -> Option<&Self> {
        match self {
            Self::Object(members) => members.iter().find(|(name, _)| name == key).map(|m| &m.1),
            Self::List(items) => match key.parse::<isize>().ok()? {
                index @ 0.. => items.get(index.unsigned_abs()),
                back => items.get(items.len().checked_add_signed(back)?),
            },
            _ => None,
        }
    }

    /// What kind of value this is, for a message: "a list".
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Bool(_) => "a boolean",
            Self::Integer(_) | Self::Float(_) | Self::Decimal { .. } => "a number",
            Self::Text(_) => "text",
            Self::List(_) => "a list",
            Self::Object(_) => "an object",
        }
    }

    /// Whether a row that starts with this may sum up those above it.
    pub(crate) fn says_total(&self) -> bool {
        matches!(self, Self::Text(text) if text.len() < 30 && is_total(text))
    }

    /// Makes this a number with its spelling, keeping any buffer that it has.
    #[inline]
    pub(crate) fn set_decimal(&mut self, value: f64, digits: &str) {
        let mut spelling = match std::mem::take(self) {
            Self::Decimal { spelling, .. } => spelling,
            _ => String::new(),
        };
        digits.clone_into(&mut spelling);
        *self = Self::Decimal { value, spelling };
    }

    /// Makes this an empty text, keeping any buffer that it has.
    #[inline]
    pub(crate) fn clear_text(&mut self) -> &mut String {
        if !matches!(self, Self::Text(_)) {
            *self = Self::Text(String::new());
        }
        let Self::Text(text) = self else { unreachable!("just made text") };
        text.clear();
        text
    }

    /// Makes this a list, keeping any items that it has for their buffers.
    #[inline]
    pub(crate) fn as_list(&mut self) -> &mut Vec<Self> {
        if !matches!(self, Self::List(_)) {
            *self = Self::List(Vec::new());
        }
        let Self::List(items) = self else { unreachable!("just made a list") };
        items
    }

    #[inline]
    pub(crate) fn set_text(&mut self, text: &str) {
        self.clear_text().push_str(text);
    }
}
