//! The types of ROUGE, and their names.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use textgauge_core::{Error, Result};

/// A kind of ROUGE. It parses from `rougeL`, `ROUGE-L` or `L`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
#[non_exhaustive]
pub enum RougeType {
    /// N-grams of this length.
    N(usize),
    /// The longest common subsequence of the whole texts.
    L,
    /// The union of such subsequences, sentence by sentence.
    Lsum,
    /// A common subsequence weighted towards unbroken runs.
    W,
    /// Ordered pairs of words.
    S,
    /// Ordered pairs, and single words.
    Su,
}

const LETTERED: [(&str, RougeType); 5] = [
    ("L", RougeType::L),
    ("Lsum", RougeType::Lsum),
    ("W", RougeType::W),
    ("S", RougeType::S),
    ("SU", RougeType::Su),
];

impl RougeType {
    /// The longest n-grams whose matches it needs.
    pub(super) fn ngram_order(self) -> usize {
        match self {
            Self::N(order) => order,
            Self::Su => 1,
            _ => 0,
        }
    }
}

impl fmt::Display for RougeType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::N(order) => write!(f, "rouge{order}"),
            _ => LETTERED
                .iter()
                .filter(|(_, kind)| kind == self)
                .try_for_each(|(name, _)| write!(f, "rouge{name}")),
        }
    }
}

impl FromStr for RougeType {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let lower = name.to_ascii_lowercase();
        let short =
            lower.strip_prefix("rouge").map_or(&*lower, |rest| rest.trim_start_matches(['-', '_']));
        let lettered = LETTERED.iter().find(|(known, _)| known.eq_ignore_ascii_case(short));
        lettered.map(|&(_, kind)| kind).or(short.parse().ok().map(Self::N)).ok_or_else(|| {
            Error::usage(format!(
                "{name:?} is no ROUGE type; choose from rouge1, rouge2 and so on, rougeL, \
                 rougeLsum, rougeW, rougeS and rougeSU (whose limit is max_skip)"
            ))
        })
    }
}

impl From<RougeType> for String {
    fn from(kind: RougeType) -> Self {
        kind.to_string()
    }
}

impl TryFrom<String> for RougeType {
    type Error = Error;

    fn try_from(name: String) -> Result<Self> {
        name.parse()
    }
}

impl JsonSchema for RougeType {
    fn schema_name() -> Cow<'static, str> {
        "RougeType".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        String::json_schema(generator)
    }
}
