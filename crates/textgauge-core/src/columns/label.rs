//! The name of a class.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{self, Deserialize, Deserializer};
use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::{Error, Result, message};

/// The name of a class: a boolean, a whole number or a text.
///
/// `true` is the same label as 1, and `false` as 0. Numbers sort by value, and before texts, which
/// sort by code point.
#[derive(Clone, Debug)]
pub enum Label {
    /// `true` or `false`.
    Bool(bool),
    /// A whole number.
    Int(i64),
    /// Any other name.
    Text(Arc<str>),
}

/// What tells labels apart.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Identity<'a> {
    Number(i64),
    Text(&'a str),
}

impl Label {
    /// Reads a label as files spell it: `1`, `1.0`, `1,0` and ` 1 ` are one label, as are `true` and
    /// `TRUE`.
    ///
    /// ```
    /// use textgauge_core::columns::Label;
    ///
    /// assert_eq!(Label::parse(" 1.0 ")?, Label::Int(1));
    /// assert!(Label::parse("0.73").is_err());
    /// # Ok::<(), textgauge_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `text` is blank, stands for a missing value, or is a fraction.
    pub fn parse(text: &str) -> Result<Self> {
        let text = text.trim();
        if ["", "NaN", "#N/A", "<NA>"].contains(&text) {
            return Err(Self::missing());
        }
        if let Ok(number) = text.parse() {
            return Ok(Self::Int(number));
        }
        for (word, value) in [("true", true), ("false", false)] {
            if text.eq_ignore_ascii_case(word) {
                return Ok(Self::Bool(value));
            }
        }
        let numeric = text.bytes().all(|byte| b"0123456789+-.,eE".contains(&byte));
        match numeric.then(|| text.replacen(',', ".", 1).parse::<f64>()) {
            Some(Ok(number)) if number.abs() < LARGEST_WHOLE => {
                if number.abs() >= 1.0 && text.ends_with(",000") {
                    let problem = "could be a thousand or have a decimal comma; remove the comma";
                    return Err(Error::input(format!("the label {text} {problem}")));
                }
                Self::try_from(number)
            }
            _ => Ok(text.into()),
        }
    }

    /// The error for a row without a label.
    pub fn missing() -> Error {
        Error::input("the label is missing; fill it in, or leave the row out")
    }

    /// The label's text, unless it is a number or a boolean.
    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The label that a file would give for the same spelling: 1 for the text `"1"`.
    pub fn reread(&self) -> Self {
        self.as_text().and_then(|text| Self::parse(text).ok()).unwrap_or_else(|| self.clone())
    }

    /// Whether the label spells 1 or true, 0 or false, or neither.
    pub fn truth(&self) -> Option<bool> {
        match self.reread().identity() {
            Identity::Number(number @ (0 | 1)) => Some(number == 1),
            _ => None,
        }
    }

    /// The label as a message shows it: a text is quoted, escaped and kept short.
    pub fn quoted(&self) -> String {
        self.as_text().map_or_else(|| self.to_string(), message::quoted)
    }

    #[inline]
    fn identity(&self) -> Identity<'_> {
        match self {
            Self::Bool(value) => Identity::Number((*value).into()),
            Self::Int(number) => Identity::Number(*number),
            Self::Text(text) => Identity::Text(text),
        }
    }
}

/// Past this, an `f64` no longer tells whole numbers apart.
const LARGEST_WHOLE: f64 = (1u64 << 53) as f64;

impl PartialEq for Label {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Label {}

impl PartialOrd for Label {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Label {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.identity().cmp(&other.identity())
    }
}

impl Hash for Label {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self.identity() {
            Identity::Number(number) => state.write_i64(number),
            Identity::Text(text) => text.hash(state),
        }
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(f),
            Self::Int(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

impl From<bool> for Label {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl From<i64> for Label {
    fn from(number: i64) -> Self {
        Self::Int(number)
    }
}

impl From<&str> for Label {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

/// A whole number is a label. NaN is a missing label, and a fraction is a score.
impl TryFrom<f64> for Label {
    type Error = Error;

    fn try_from(number: f64) -> Result<Self> {
        if number.is_nan() {
            return Err(Self::missing());
        }
        if number.abs() >= LARGEST_WHOLE || number as i64 as f64 != number {
            return Err(Error::input(format!(
                "{number:?} is a score, not a label; give it as a score, or apply a threshold first"
            )));
        }
        Ok(Self::Int(number as i64))
    }
}

impl From<&Label> for Value {
    fn from(label: &Label) -> Self {
        match label {
            Label::Bool(value) => (*value).into(),
            Label::Int(number) => (*number).into(),
            Label::Text(text) => (**text).into(),
        }
    }
}

impl Serialize for Label {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Bool(value) => value.serialize(serializer),
            Self::Int(number) => number.serialize(serializer),
            Self::Text(text) => text.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Label {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            Value::Bool(value) => Some(value.into()),
            Value::String(text) => Some(text.as_str().into()),
            other => other.as_i64().map(Self::Int).or_else(|| other.as_f64()?.try_into().ok()),
        }
        .ok_or_else(|| de::Error::custom("a label is a whole number, a string or a boolean"))
    }
}

impl JsonSchema for Label {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "Label".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": ["string", "integer", "boolean"] })
    }
}
