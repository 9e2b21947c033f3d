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
use textgauge_core::{Error, Result, message};
use textgauge_text::Normalizer;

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
    /// `TRUE`. A blank and a fraction are errors.
    ///
    /// ```
    /// use textgauge_classification::Label;
    ///
    /// assert_eq!(Label::parse(" 1.0 ")?, Label::Int(1));
    /// assert!(Label::parse("0.73").is_err());
    /// # Ok::<(), textgauge_core::Error>(())
    /// ```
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
                    return Err(Error::Input(format!("the label {text} {problem}")));
                }
                Self::try_from(number)
            }
            _ => Ok(text.into()),
        }
    }

    /// The error for a row without a label.
    pub fn missing() -> Error {
        Error::Input("the label is missing; fill it in, or leave the row out".into())
    }

    /// The label's text, unless it is a number or a boolean.
    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The label that a file would give for the same spelling: 1 for the text `"1"`.
    pub(crate) fn reread(&self) -> Self {
        self.as_text().and_then(|text| Self::parse(text).ok()).unwrap_or_else(|| self.clone())
    }

    /// Whether the label spells 1 or true, 0 or false, or neither.
    pub(crate) fn truth(&self) -> Option<bool> {
        match self.reread().identity() {
            Identity::Number(number @ (0 | 1)) => Some(number == 1),
            _ => None,
        }
    }

    /// The label in Unicode normal form C.
    pub(crate) fn composed(&self) -> Self {
        let Some(text) = self.as_text() else { return self.clone() };
        let mut buffer = String::new();
        let composed = Normalizer { nfc: true, lowercase: false }.apply(text, &mut buffer);
        if composed == text { self.clone() } else { composed.into() }
    }

    /// The label as a message shows it: a text is quoted, escaped and kept short.
    pub(crate) fn quoted(&self) -> String {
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

/// The first few of `labels`, for a message.
pub(crate) fn some_of<'a>(labels: impl IntoIterator<Item = &'a Label>) -> String {
    message::first_few(labels, 5, Label::quoted)
}

/// The labels that options name, as the data spells them.
///
/// A flag cannot tell the text `1` from the number, so either finds the other in `seen`, which is
/// sorted. It is an error to name a label twice.
pub(crate) fn as_seen(named: &[Label], seen: &[Label]) -> Result<Vec<Label>> {
    let all_numbers = seen.last().is_some_and(|last| last.as_text().is_none());
    let find = |label: &Label| seen.binary_search(label).ok().map(|at| seen[at].clone());
    let spell = |label: &Label| {
        find(label)
            .or_else(|| find(&label.composed()))
            .or_else(|| find(&label.reread()))
            .or_else(|| find(&label.to_string().as_str().into()))
            .unwrap_or_else(|| if all_numbers { label.reread() } else { label.clone() })
    };
    let labels: Vec<_> = named.iter().map(spell).collect();
    let mut known = hashbrown::HashSet::new();
    if let Some(label) = labels.iter().find(|label| !known.insert(*label)) {
        return Err(Error::Option(format!("the label {} is listed twice", label.quoted())));
    }
    drop(known);
    Ok(labels)
}

/// The positive one of `labels`, if they are 0 and 1, or false and true, or only one of these.
pub(crate) fn usual_positive<'a>(labels: impl IntoIterator<Item = &'a Label>) -> Option<Label> {
    let mut spellings = [None; 2];
    for label in labels {
        if *spellings[usize::from(label.truth()?)].get_or_insert(label) != label {
            return None;
        }
    }
    match spellings {
        [_, Some(positive)] => Some(positive.clone()),
        [Some(Label::Bool(_)), None] => Some(Label::Bool(true)),
        _ => Some(Label::Int(1)),
    }
}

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
            return Err(Error::Input(format!(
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
