//! The options of `consistency`, and how they cut a text into chunks.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use textgauge_core::{Config, Preset};
use textgauge_text::{SentenceBreaks, for_each_sentence, is_space};

/// Consistency: whether a summary's sentences follow from its source, by SummaC's zero-shot score.
///
/// From Laban and others (2022). A model of entailment reads each sentence of the summary beside each
/// of the source. The sentence scores its strongest entailment less its strongest contradiction, from
/// -1 to 1. It runs on the CPU, and downloads its model on first use.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ConsistencyConfig {
    /// A model with the labels entailment and contradiction: its folder, or its name on the Hugging
    /// Face Hub. The default knows only English.
    pub model: String,
    /// The model's branch, tag or commit on the hub: by default main.
    pub revision: Option<String>,
    /// What both texts are cut into.
    pub chunks: Chunks,
    /// Leave out chunks with fewer characters.
    #[schemars(extend("for_presets" = true))]
    pub min_characters: usize,
    /// Use only so many chunks of the source: by default all.
    #[schemars(extend("for_presets" = true))]
    pub source_chunks: Option<usize>,
    /// The most tokens of a pair of chunks, markers included: by default the model's limit.
    pub max_tokens: Option<usize>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _extensible: textgauge_core::Extensible,
}

/// What a text is cut into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Chunks {
    /// The sentences of each line, if they hold a letter or a digit.
    Sentences,
    /// What lies between blank lines or, in a text with none, each line.
    Paragraphs,
}

pub(super) const ENGLISH_MODEL: &str = "FacebookAI/roberta-large-mnli";

impl Default for ConsistencyConfig {
    fn default() -> Self {
        Self {
            model: ENGLISH_MODEL.into(),
            revision: None,
            chunks: Chunks::Sentences,
            min_characters: 1,
            source_chunks: None,
            max_tokens: None,
            _extensible: Default::default(),
        }
    }
}

impl Config for ConsistencyConfig {
    const NAME: &'static str = "consistency";
    const REVISION: u32 = 1;
    const PRESETS: &'static [Preset<Self>] = &[Preset {
        name: "summac",
        matches: "SummaCZS of summac 0.0.4",
        by_default: true,
        config: || Self {
            chunks: Chunks::Paragraphs,
            min_characters: 11,
            source_chunks: Some(100),
            max_tokens: Some(500),
            ..Self::default()
        },
    }];
}

impl ConsistencyConfig {
    pub(super) fn chunks_of<'a>(&self, text: &'a str) -> Vec<&'a str> {
        let mut chunks = Vec::new();
        match self.chunks {
            Chunks::Paragraphs => {
                chunks.extend(text.split(if text.contains("\n\n") { "\n\n" } else { "\n" }))
            }
            Chunks::Sentences => {
                for line in text.lines() {
                    for_each_sentence(line, SentenceBreaks::Auto, |sentence| {
                        chunks.push(&line[sentence])
                    });
                }
                chunks.retain(|sentence| sentence.contains(char::is_alphanumeric));
            }
        }
        let trimmed = chunks.into_iter().map(|chunk| chunk.trim_matches(is_space));
        trimmed.filter(|chunk| chunk.chars().count() >= self.min_characters).collect()
    }
}
