//! Precision, recall and their relatives, per class and averaged.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use textgauge_core::Stats;

/// How the classes make one score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Average {
    /// Binary if the labels are 0/1 or true/false or a positive label is given, else macro.
    #[default]
    Auto,
    /// The score of the positive class.
    Binary,
    /// The mean over classes.
    Macro,
    /// One score from the counts of all classes together.
    Micro,
    /// The mean over classes, weighted by how often each is the gold label.
    Weighted,
    /// The mean over rows, for sets of labels.
    Samples,
}

impl Average {
    /// The name that options and results use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Binary => "binary",
            Self::Macro => "macro",
            Self::Micro => "micro",
            Self::Weighted => "weighted",
            Self::Samples => "samples",
        }
    }
}

/// What 0/0 counts as. Options spell it `0`, `1` or `nan`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ZeroDivision {
    /// 0.
    Zero,
    /// 1.
    One,
    /// Undefined, and left out of averages.
    Nan,
}

impl ZeroDivision {
    /// The value of 0/0 under a `rule`, which is 0 if none was chosen.
    pub(crate) fn value(rule: Option<Self>) -> f64 {
        match rule {
            None | Some(Self::Zero) => 0.0,
            Some(Self::One) => 1.0,
            Some(Self::Nan) => f64::NAN,
        }
    }
}

impl Serialize for ZeroDivision {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Zero => serializer.serialize_u8(0),
            Self::One => serializer.serialize_u8(1),
            Self::Nan => serializer.serialize_str("nan"),
        }
    }
}

impl<'de> Deserialize<'de> for ZeroDivision {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "zero_division is 0, 1 or nan")]
        enum Spelling {
            Number(f64),
            Word(String),
        }
        let number = match Spelling::deserialize(deserializer)? {
            Spelling::Number(number) => Some(number),
            Spelling::Word(word) => word.parse().ok(),
        };
        match number {
            Some(0.0) => Ok(Self::Zero),
            Some(1.0) => Ok(Self::One),
            Some(number) if number.is_nan() => Ok(Self::Nan),
            _ => Err(de::Error::custom("zero_division is 0, 1 or nan")),
        }
    }
}

impl JsonSchema for ZeroDivision {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "ZeroDivision".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": ["number", "string"] })
    }
}

/// How one class fared.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub(crate) struct Outcomes<T = f64> {
    pub(crate) tp: T,
    pub(crate) fp: T,
    #[serde(rename = "fn")]
    pub(crate) fn_: T,
}

impl<T> Outcomes<T> {
    #[inline]
    pub(crate) fn map<U>(self, convert: impl Fn(T) -> U) -> Outcomes<U> {
        Outcomes { tp: convert(self.tp), fp: convert(self.fp), fn_: convert(self.fn_) }
    }
}

impl<T: Stats> Stats for Outcomes<T> {
    #[inline]
    fn add(&mut self, other: &Self, times: u64) {
        self.tp.add(&other.tp, times);
        self.fp.add(&other.fp, times);
        self.fn_.add(&other.fn_, times);
    }
}

impl Outcomes {
    /// How often the class is the gold label: its support.
    pub(crate) fn gold(&self) -> f64 {
        self.tp + self.fn_
    }

    pub(crate) fn predicted(&self) -> f64 {
        self.tp + self.fp
    }

    /// Whether neither side has the class.
    pub(crate) fn is_absent(&self) -> bool {
        self.gold() + self.fp == 0.0
    }

    pub(crate) fn pooled(classes: &[Self]) -> Self {
        classes.iter().fold(Self::default(), |sum, class| Self {
            tp: sum.tp + class.tp,
            fp: sum.fp + class.fp,
            fn_: sum.fn_ + class.fn_,
        })
    }
}

/// A score that one class has by itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Ratio {
    Precision,
    Recall,
    /// F-beta, with its beta.
    F(f64),
    Jaccard,
}

impl Ratio {
    /// The score of one class, or `zero_division` for 0/0.
    pub(crate) fn of(self, class: Outcomes, zero_division: f64) -> f64 {
        let (part, whole) = match self {
            Self::Precision => (class.tp, class.predicted()),
            Self::Recall => (class.tp, class.gold()),
            // From counts, so that F is 0 and not undefined when precision and recall are both 0.
            Self::F(beta) => {
                ((1.0 + beta * beta) * class.tp, beta * beta * class.gold() + class.predicted())
            }
            Self::Jaccard => (class.tp, class.gold() + class.fp),
        };
        if whole == 0.0 { zero_division } else { part / whole }
    }
}

/// The mean of values with weights, leaving out NaN. If the weights are all 0, they are ignored.
pub(crate) fn mean(values: impl Iterator<Item = (f64, f64)>) -> f64 {
    let (mut plain, mut count, mut weighted, mut total) = (0.0, 0.0, 0.0, 0.0);
    for (value, weight) in values.filter(|(value, _)| !value.is_nan()) {
        (plain, count) = (plain + value, count + 1.0);
        (weighted, total) = (weighted + value * weight, total + weight);
    }
    if total == 0.0 { plain / count } else { weighted / total }
}
