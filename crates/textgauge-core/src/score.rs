//! Finished scores.

use std::fmt::{self, Display};
use std::ops::{Deref, Index};

use serde::{Serialize, Serializer};

use crate::{Findings, Message, Scale, ScoreKind, Signature, Warning};

/// A count, a text or any other piece of JSON that stands beside a score.
pub type Figure = serde_json::Value;

/// The figures behind a score, by name. Build them with [`details!`](crate::details).
pub type Details = serde_json::Map<String, Figure>;

/// Builds [`Details`] from names and anything that serializes.
///
/// ```
/// let details = textgauge_core::details! { "counts": [3, 1], "brevity_penalty": 0.5 };
/// assert_eq!(details["counts"][0], 3);
/// ```
#[macro_export]
macro_rules! details {
    ($($name:literal: $value:expr),* $(,)?) => {
        $crate::Details::from_iter([$(($name.to_owned(), $crate::__serde_json::json!($value))),*])
    };
}

/// One named score of one system.
#[derive(Clone, Debug, PartialEq)]
pub struct Score {
    /// The score's name, direction and scale.
    pub kind: ScoreKind,
    /// The value, unscaled: BLEU runs from 0 to 1. It is NaN or infinite only with a warning.
    pub score: f64,
    /// Everything that affected the value.
    pub signature: Signature,
    /// How many segments were scored.
    pub segments: u64,
    /// The figures behind the value.
    pub details: Details,
    /// The chief of those figures, as a table shows them.
    pub summary: String,
    /// Each segment's own score, if that was asked for.
    pub per_segment: Option<Vec<f64>>,
    /// Intervals, tests and breakdowns, if those were asked for.
    pub findings: Findings,
    /// Reasons to doubt the value.
    pub warnings: Vec<Warning>,
    /// What was done to the input, such as how many texts cleaning changed.
    pub notes: Vec<Message>,
}

/// A value of the score `kind`, scaled and rounded as tables show it.
pub fn shown(kind: &ScoreKind, value: f64) -> String {
    match kind.scale {
        _ if value.is_nan() => "undefined".into(),
        _ if value.is_infinite() => "infinite".into(),
        Scale::Percent => format!("{:.2}", 100.0 * value),
        Scale::Plain if value.fract() == 0.0 && value.abs() < 1e15 => format!("{value}"),
        Scale::Plain if value.abs() >= 1e9 => format!("{value:.4e}"),
        Scale::Plain => format!("{value:.4}"),
    }
}

/// The name, the value as tables show it, and any summary in brackets.
/// The signature and the warnings are left to the caller.
impl Display for Score {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} {}", self.kind.name, shown(&self.kind, self.score))?;
        if !self.summary.is_empty() {
            write!(out, " ({})", self.summary)?;
        }
        Ok(())
    }
}

/// The shape that `--json` and Python's `to_dict` give. JSON has `null` for NaN and infinity.
impl Serialize for Score {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Shape<'a> {
            metric: &'a str,
            score: f64,
            signature: String,
            segments: u64,
            details: &'a Details,
            #[serde(skip_serializing_if = "Option::is_none")]
            per_segment: &'a Option<Vec<f64>>,
            #[serde(flatten)]
            findings: &'a Findings,
        }
        let Self { score, segments, ref details, ref per_segment, ref findings, .. } = *self;
        let (metric, signature) = (&self.kind.name, self.signature.to_string());
        Shape { metric, score, signature, segments, details, per_segment, findings }
            .serialize(serializer)
    }
}

/// The scores of one system, in order. Index it by name: `scores["rouge1"]`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scores(pub Vec<Score>);

impl Scores {
    /// The score called `name`.
    pub fn get(&self, name: &str) -> Option<&Score> {
        self.iter().find(|score| score.kind.name == name)
    }

    /// The first score, which for most metrics is the only one.
    ///
    /// # Panics
    /// If there is none; every metric gives at least one.
    pub fn into_first(self) -> Score {
        self.into_iter().next().expect("a metric gives at least one score")
    }
}

/// A line for each score, with no line break after the last.
impl Display for Scores {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<_> = self.iter().map(Score::to_string).collect();
        out.write_str(&lines.join("\n"))
    }
}

impl Deref for Scores {
    type Target = [Score];

    fn deref(&self) -> &[Score] {
        &self.0
    }
}

impl Index<&str> for Scores {
    type Output = Score;

    fn index(&self, name: &str) -> &Score {
        self.get(name).unwrap_or_else(|| panic!("there is no score called {name}"))
    }
}

impl IntoIterator for Scores {
    type Item = Score;
    type IntoIter = std::vec::IntoIter<Score>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl FromIterator<Score> for Scores {
    fn from_iter<I: IntoIterator<Item = Score>>(scores: I) -> Self {
        Self(scores.into_iter().collect())
    }
}
