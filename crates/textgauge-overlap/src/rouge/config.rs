//! ROUGE's options and presets.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use textgauge_core::{BlankReferences, Config, Dependency, Error, MAX_ORDER, Preset, Result};
use textgauge_text::SentenceBreaks;

use super::RougeType;
use crate::{OverlapTokenizer, check_not_negative};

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
    pub measure: RougeMeasure,
    /// How several references make one score.
    pub multi_reference: MultiReference,
    /// How text is cut into tokens.
    pub tokenize: OverlapTokenizer,
    /// The folder of MeCab's dictionary, or SentencePiece's model file.
    pub tokenizer_model: Option<PathBuf>,
    /// Ignore case.
    pub lowercase: bool,
    /// Compose text to Unicode NFC, so that both ways to write an accent are equal.
    #[schemars(extend("for_presets" = true))]
    pub nfc: bool,
    /// Compare the stems of words with more than three letters, as most papers do.
    pub stem: bool,
    /// The algorithm that stem uses.
    pub stemmer: RougeStemmer,
    /// Where sentences end, for rougeLsum.
    pub sentences: SentenceBreaks,
    /// For rougeW, a run of k words counts k to this power.
    pub weight: f64,
    /// For rougeS and rougeSU, the most words between the two of a pair. No limit if not set.
    pub max_skip: Option<usize>,
    /// How many times recall outweighs precision in the F-score.
    pub beta: f64,
    /// What a blank reference means.
    #[schemars(extend("for_presets" = true))]
    pub blank_references: BlankReferences,
    /// A file of words, one a line, that are left out before stemming.
    pub stop_words: Option<PathBuf>,
    /// Read only so many words of every text, counted between whitespace before it is tokenized.
    pub max_words: Option<usize>,
    /// Round each segment's precision and recall to so many decimals, and then their F-score.
    #[schemars(extend("for_presets" = true))]
    pub decimals: Option<u32>,
    /// Add this to the divisor of the F-score.
    #[schemars(extend("for_presets" = true))]
    pub epsilon: Option<f64>,
    /// For rouge1, rouge2 and so on, count an n-gram once however often a text has it.
    #[schemars(extend("for_presets" = true))]
    pub count_once: bool,
    /// Make rougeL the same as rougeLsum. rougeW then also unites subsequences sentence by
    /// sentence, weighs runs in the reference alone, and weighs the reference's length twice.
    #[schemars(extend("for_presets" = true))]
    pub by_sentence: bool,
    /// For rougeSU, leave each text's last word out of the single words.
    #[schemars(extend("for_presets" = true))]
    pub skip_last_word: bool,
    /// Let lowercase change only A to Z.
    #[schemars(extend("for_presets" = true))]
    pub ascii_case: bool,
    /// Also cut tokens after Chinese sentence-final marks, and count a line of spaces as a token.
    #[schemars(extend("for_presets" = true))]
    pub cut_at_stops: bool,
    /// With tokenize = whitespace, cut only at each single space, so that two make an empty token.
    #[schemars(extend("for_presets" = true))]
    pub single_spaces: bool,
    /// End a sentence at every full stop, even in 3.5, and drop it. A blank sentence is a token.
    #[schemars(extend("for_presets" = true))]
    pub cut_at_periods: bool,
    /// For rougeL by sentence, count a word once however often a text or its subsequences have it.
    #[schemars(extend("for_presets" = true))]
    pub count_words_once: bool,
    /// Leave out a segment whose references hold nothing but spaces.
    #[schemars(extend("for_presets" = true))]
    pub skip_empty_references: bool,
    #[doc(hidden)]
    #[serde(skip)]
    pub _extensible: textgauge_core::Extensible,
}

/// One of the three figures of a ROUGE type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum RougeMeasure {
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
#[non_exhaustive]
pub enum MultiReference {
    /// For each type the reference with the highest measure, the first on a tie.
    Best,
    /// The mean of each figure.
    Mean,
    /// The highest precision and the highest recall, even from two references, and their F-score.
    BestOfEach,
    /// Matches and sizes are summed over the references, the hypothesis's once for each.
    Pooled,
    /// For each type the reference with the highest recall, the first on a tie.
    BestRecall,
}

/// A stemming algorithm.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum RougeStemmer {
    /// Porter's for English, with NLTK's extensions.
    Porter,
    /// Porter's without those extensions, as ROUGE-1.5.5 has it.
    Classic,
    /// WordNet's base of an irregular form, so that went is go; for other words, classic.
    ClassicWordnet,
}

impl Default for RougeConfig {
    fn default() -> Self {
        Self {
            types: vec![RougeType::N(1), RougeType::N(2), RougeType::L, RougeType::Lsum],
            measure: RougeMeasure::F1,
            multi_reference: MultiReference::Best,
            tokenize: OverlapTokenizer::Unicode,
            tokenizer_model: None,
            lowercase: true,
            nfc: true,
            stem: false,
            stemmer: RougeStemmer::Porter,
            sentences: SentenceBreaks::Auto,
            weight: 1.2,
            max_skip: None,
            beta: 1.0,
            blank_references: BlankReferences::Missing,
            stop_words: None,
            max_words: None,
            decimals: None,
            epsilon: None,
            count_once: false,
            by_sentence: false,
            skip_last_word: false,
            ascii_case: false,
            cut_at_stops: false,
            single_spaces: false,
            cut_at_periods: false,
            count_words_once: false,
            skip_empty_references: false,
            _extensible: Default::default(),
        }
    }
}

impl Config for RougeConfig {
    const NAME: &'static str = "rouge";
    const REVISION: u32 = 2;
    const PRESETS: &'static [Preset<Self>] = &[
        Preset {
            name: "rouge-score",
            matches: "rouge-score 0.1.2",
            by_default: true,
            config: Self::rouge_score,
        },
        Preset {
            name: "rouge-perl",
            matches: "ROUGE-1.5.5",
            by_default: true,
            config: || Self {
                multi_reference: MultiReference::Pooled,
                stemmer: RougeStemmer::ClassicWordnet,
                decimals: Some(5),
                by_sentence: true,
                skip_last_word: true,
                ascii_case: true,
                ..Self::rouge_score()
            },
        },
        Preset {
            name: "rouge-chinese",
            matches: "rouge-chinese 1.0.3",
            by_default: true,
            config: Self::rouge_chinese,
        },
        Preset {
            name: "llama-factory",
            matches: crate::LLAMA_FACTORY,
            by_default: true,
            config: || Self { tokenize: OverlapTokenizer::Jieba, ..Self::rouge_chinese() },
        },
        Preset {
            name: "ms-swift",
            matches: crate::MS_SWIFT,
            by_default: true,
            config: || Self {
                tokenize: OverlapTokenizer::Jieba,
                cut_at_stops: false,
                cut_at_periods: true,
                by_sentence: true,
                count_words_once: true,
                skip_empty_references: true,
                ..Self::rouge_chinese()
            },
        },
        Preset {
            name: "coco",
            matches: "pycocoevalcap 1.2",
            by_default: true,
            config: || Self {
                types: vec![RougeType::L],
                multi_reference: MultiReference::BestOfEach,
                tokenize: OverlapTokenizer::Ptb,
                lowercase: false,
                nfc: false,
                beta: 1.2,
                blank_references: BlankReferences::Empty,
                ..Self::default()
            },
        },
    ];
    const DEPENDENCIES: &'static [Dependency<Self>] = &[
        Dependency::new("stemmer", "stem to be on", |config| config.stem),
        Dependency::new("sentences", "rougeLsum among the types, or by_sentence", |config| {
            config.needs_sentences()
        }),
        Dependency::new("weight", "rougeW among the types", |config| config.gives(&[RougeType::W])),
        Dependency::new("max_skip", "rougeS or rougeSU among the types", |config| {
            config.gives(&[RougeType::S, RougeType::Su])
        }),
        Dependency::new("skip_last_word", "rougeSU among the types", |config| {
            config.gives(&[RougeType::Su])
        }),
        Dependency::new("by_sentence", "rougeL or rougeW among the types", |config| {
            config.gives(&[RougeType::L, RougeType::W])
        }),
        Dependency::new("count_once", "rouge1, rouge2 or the like among the types", |config| {
            config.types.iter().any(|kind| matches!(kind, RougeType::N(_)))
        }),
        Dependency::new("count_words_once", "by_sentence, and rougeL among the types", |config| {
            config.by_sentence && config.gives(&[RougeType::L])
        }),
        Dependency::new("ascii_case", "lowercase to be on", |config| config.lowercase),
        Dependency::new(
            "lowercase",
            "a tokenize other than ptb, which always lower-cases",
            |config| config.tokenize != OverlapTokenizer::Ptb,
        ),
    ];
}

impl RougeConfig {
    /// The switches that only other tools' numbers need, which signatures show only when on.
    pub(super) const RARE_SWITCHES: &[&str] = &[
        "count_once",
        "by_sentence",
        "skip_last_word",
        "ascii_case",
        "cut_at_stops",
        "single_spaces",
        "cut_at_periods",
        "count_words_once",
        "skip_empty_references",
    ];

    fn rouge_score() -> Self {
        Self {
            tokenize: OverlapTokenizer::Ascii,
            nfc: false,
            sentences: SentenceBreaks::Newline,
            blank_references: BlankReferences::Empty,
            ..Self::default()
        }
    }

    fn rouge_chinese() -> Self {
        Self {
            types: vec![RougeType::N(1), RougeType::N(2), RougeType::L],
            tokenize: OverlapTokenizer::Whitespace,
            lowercase: false,
            epsilon: Some(1e-8),
            count_once: true,
            cut_at_stops: true,
            ..Self::rouge_score()
        }
    }

    fn gives(&self, any_of: &[RougeType]) -> bool {
        any_of.iter().any(|kind| self.types.contains(kind))
    }

    pub(super) fn needs_sentences(&self) -> bool {
        self.by_sentence || self.types.contains(&RougeType::Lsum)
    }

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
                RougeType::Lsum if self.tokenize == OverlapTokenizer::Ptb => {
                    let problem = "cannot hold rougeLsum, as the ptb tokenizer keeps no sentences";
                    return Err(Error::option("types", problem));
                }
                _ => {}
            }
        }
        Error::check_range("weight", self.weight, 1.0..=10.0)?;
        self.check_rare_options()?;
        check_not_negative("beta", self.beta)
    }

    fn check_rare_options(&self) -> Result<()> {
        let is_ptb = self.tokenize == OverlapTokenizer::Ptb;
        let keeps_no_sentences =
            "cannot be combined with the ptb tokenizer, which keeps no sentences";
        let faults = [
            ("max_words", self.max_words == Some(0), "must be at least 1"),
            ("decimals", self.decimals > Some(10), "must be at most 10"),
            (
                "epsilon",
                self.epsilon.is_some_and(|e| !(e > 0.0 && e <= 1.0)),
                "must be above 0 and at most 1",
            ),
            (
                "epsilon",
                self.epsilon.and(self.decimals).is_some(),
                "cannot be combined with decimals",
            ),
            (
                "single_spaces",
                self.single_spaces
                    && (self.tokenize != OverlapTokenizer::Whitespace || self.cut_at_stops),
                "needs tokenize to be whitespace, without cut_at_stops",
            ),
            ("cut_at_periods", self.cut_at_periods && is_ptb, keeps_no_sentences),
            (
                "cut_at_periods",
                self.cut_at_periods && (self.cut_at_stops || self.single_spaces),
                "cannot be combined with cut_at_stops or single_spaces",
            ),
            ("by_sentence", self.by_sentence && is_ptb, keeps_no_sentences),
            ("cut_at_stops", self.cut_at_stops && is_ptb, keeps_no_sentences),
        ];
        let fault = faults.into_iter().find(|(_, is_faulty, _)| *is_faulty);
        fault.map_or(Ok(()), |(option, _, problem)| Err(Error::option(option, problem)))
    }
}
