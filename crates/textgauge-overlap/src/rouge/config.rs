//! ROUGE's options and presets.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use textgauge_core::{BlankReferences, Config, Error, MAX_ORDER, Preset, Result};
use textgauge_text::SentenceBreaks;

use crate::{Tokenize, check_not_negative};

/// ROUGE: the n-grams, subsequences or word pairs that a summary shares with its references.
///
/// From Lin (2004). Each type has a precision, a recall and an F-score from 0 to 1, which are
/// means over the segments. An empty side scores 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct RougeConfig {
    /// The scores to give: rouge1, rouge2 and so on, rougeL, rougeLsum, rougeW, rougeS, rougeSU.
    pub types: Vec<RougeType>,
    /// Which figure is the score, and picks the best reference.
    pub measure: Measure,
    /// How several references make one score.
    pub multi_reference: MultiReference,
    /// How text is cut into tokens.
    pub tokenize: Tokenize,
    /// Ignore case.
    pub lowercase: bool,
    /// Compose text to Unicode NFC, so that both ways to write an accent are equal.
    pub nfc: bool,
    /// Compare the stems of words with more than three letters, as most papers do.
    pub stem: bool,
    /// The algorithm that stem uses.
    pub stemmer: Stemmer,
    /// Where sentences end, for rougeLsum.
    pub sentences: SentenceBreaks,
    /// For rougeW, a run of k words counts k to this power.
    pub weight: f64,
    /// For rougeS and rougeSU, the most words between the two of a pair. No limit if not set.
    pub max_skip: Option<usize>,
    /// How many times recall outweighs precision in the F-score.
    pub beta: f64,
    /// What a blank reference means.
    pub blank_references: BlankReferences,
}

/// One of the three figures of a ROUGE type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Measure {
    /// The F-score of precision and recall.
    F1,
    /// The share of the reference that matches.
    Recall,
    /// The share of the hypothesis that matches.
    Precision,
}

/// How several references make one score.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum MultiReference {
    /// For each type the reference with the highest measure, the first on a tie.
    Best,
    /// The mean of each figure.
    Mean,
    /// The highest precision and the highest recall, even from two references, and their F-score.
    BestOfEach,
}

/// A stemming algorithm.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Stemmer {
    /// Porter's for English, with NLTK's extensions.
    Porter,
}

/// A kind of ROUGE. It parses from `rougeL`, `ROUGE-L` or `L`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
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
            Error::Option(format!(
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

impl Default for RougeConfig {
    fn default() -> Self {
        Self {
            types: vec![RougeType::N(1), RougeType::N(2), RougeType::L, RougeType::Lsum],
            measure: Measure::F1,
            multi_reference: MultiReference::Best,
            tokenize: Tokenize::Unicode,
            lowercase: true,
            nfc: true,
            stem: false,
            stemmer: Stemmer::Porter,
            sentences: SentenceBreaks::Auto,
            weight: 1.2,
            max_skip: None,
            beta: 1.0,
            blank_references: BlankReferences::Missing,
        }
    }
}

impl Config for RougeConfig {
    const NAME: &'static str = "rouge";
    const REVISION: u32 = 1;
    const PRESETS: &'static [Preset<Self>] = &[
        Preset {
            name: "rouge-score",
            matches: "rouge-score 0.1.2",
            by_default: true,
            config: || Self {
                tokenize: Tokenize::Ascii,
                nfc: false,
                sentences: SentenceBreaks::Newline,
                blank_references: BlankReferences::Empty,
                ..Self::default()
            },
        },
        Preset {
            name: "coco",
            matches: "pycocoevalcap 1.2",
            by_default: true,
            config: || Self {
                types: vec![RougeType::L],
                multi_reference: MultiReference::BestOfEach,
                tokenize: Tokenize::Ptb,
                lowercase: false,
                nfc: false,
                beta: 1.2,
                blank_references: BlankReferences::Empty,
                ..Self::default()
            },
        },
    ];
}

impl RougeConfig {
    pub(super) fn check(&self) -> Result<()> {
        if self.types.is_empty() {
            return Err(Error::option("types", "must name at least one type"));
        }
        for (position, kind) in self.types.iter().enumerate() {
            match kind {
                _ if self.types[..position].contains(kind) => {
                    return Err(Error::option("types", format!("names {kind} twice")));
                }
                RougeType::N(0) => return Err(Error::option("types", "cannot hold rouge0")),
                RougeType::N(order) => Error::check_limit("the n-gram order", *order, MAX_ORDER)?,
                RougeType::Lsum if self.tokenize == Tokenize::Ptb => {
                    let problem = "cannot hold rougeLsum, as the ptb tokenizer keeps no sentences";
                    return Err(Error::option("types", problem));
                }
                _ => {}
            }
        }
        if !(1.0..=10.0).contains(&self.weight) {
            return Err(Error::option(
                "weight",
                format!("must be from 1 to 10, not {}", self.weight),
            ));
        }
        check_not_negative("beta", self.beta)
    }
}
