//! GLEU.

use std::borrow::Cow;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use textgauge_core::{
    Aggregate, BlankReferences, ComparedToken, Config, Details, Error, Metric, Preset, Result,
    ScoreKind, Segment, Signature, TextConfig, TextMetric, Warning, details, impl_stats,
};

use crate::ngrams::{Clip, NgramMatcher, ngram_count};
use crate::words::{Reading, Words};
use crate::{OverlapTokenizer, check_order, share};

/// GLEU: the lower of n-gram precision and recall, with all orders counted together.
///
/// From Wu et al. (2016), also called Google-BLEU; it is not the GLEU of grammar correction. It
/// runs from 0 to 1, needs no smoothing, and takes each segment's best reference.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct GleuConfig {
    /// How text is cut into tokens.
    pub tokenize: OverlapTokenizer,
    /// The folder of MeCab's dictionary, or SentencePiece's model file.
    pub tokenizer_model: Option<PathBuf>,
    /// Ignore case.
    pub lowercase: bool,
    /// Compose text to Unicode NFC, so that both ways to write an accent are equal.
    #[schemars(extend("for_presets" = true))]
    pub nfc: bool,
    /// The length of the shortest n-grams.
    pub min_order: usize,
    /// The length of the longest n-grams.
    pub max_order: usize,
    /// What a blank reference means.
    #[schemars(extend("for_presets" = true))]
    pub blank_references: BlankReferences,
    /// How segments make the corpus score.
    pub aggregate: Aggregate,
    #[doc(hidden)]
    #[serde(skip)]
    pub _extensible: textgauge_core::Extensible,
}

impl Default for GleuConfig {
    fn default() -> Self {
        Self {
            tokenize: OverlapTokenizer::Auto,
            tokenizer_model: None,
            lowercase: false,
            nfc: true,
            min_order: 1,
            max_order: 4,
            blank_references: BlankReferences::Missing,
            aggregate: Aggregate::Pooled,
            _extensible: Default::default(),
        }
    }
}

impl Config for GleuConfig {
    const NAME: &'static str = "gleu";
    const REVISION: u32 = 2;
    const PRESETS: &'static [Preset<Self>] = &[Preset {
        name: "nltk",
        matches: crate::NLTK,
        by_default: true,
        config: || Self {
            tokenize: OverlapTokenizer::Whitespace,
            nfc: false,
            blank_references: BlankReferences::Empty,
            ..Self::default()
        },
    }];
}

/// GLEU, built from a [`GleuConfig`].
#[derive(Clone, Debug)]
pub struct Gleu {
    config: GleuConfig,
    reading: Reading,
}

impl TextConfig for GleuConfig {
    type Metric = Gleu;

    fn build(&self) -> Result<Gleu> {
        check_order(self.max_order)?;
        if !(1..=self.max_order).contains(&self.min_order) {
            let problem = format!("must be from 1 to max_order, which is {}", self.max_order);
            return Err(Error::option("min_order", problem));
        }
        let reading =
            Reading::new(self.tokenize, self.tokenizer_model.as_deref(), self.lowercase, self.nfc)?;
        Ok(Gleu {
            config: Self { tokenizer_model: reading.signed_model(), ..self.clone() },
            reading,
        })
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct GleuStats {
    matches: u64,
    /// The n-grams of the hypothesis or of its best reference, whichever has more.
    total: u64,
    /// Segments that a pinned tokenizer cannot read.
    misread: u64,
}
impl_stats!(GleuStats { matches, total, misread });

#[derive(Default)]
pub struct PreparedGleu {
    words: Words,
    matcher: NgramMatcher,
}

static KINDS: [ScoreKind; 1] = [ScoreKind::fraction(Cow::Borrowed(GleuConfig::NAME))];

impl Metric for Gleu {
    type Stats = GleuStats;

    fn kinds(&self) -> &[ScoreKind] {
        &KINDS
    }

    fn signature(&self) -> Signature {
        Signature::of(&self.config)
    }

    fn value(&self, stats: &GleuStats, _: usize) -> f64 {
        share(stats.matches, stats.total)
    }

    fn details(&self, stats: &GleuStats, _: usize) -> Details {
        details! { "matches": stats.matches, "total": stats.total }
    }

    fn warnings(&self, stats: &GleuStats) -> Vec<Warning> {
        Vec::from_iter(self.config.tokenize.warning(GleuConfig::NAME, stats.misread))
    }

    fn aggregate(&self) -> Aggregate {
        self.config.aggregate
    }

    fn compared_tokens(&self, text: &str, references: &[&str]) -> Option<Vec<ComparedToken>> {
        Some(self.reading.compared_tokens(text, references))
    }
}

impl TextMetric for Gleu {
    type Prepared = PreparedGleu;

    fn prepare(&self, segment: Segment, into: &mut PreparedGleu) -> Result<()> {
        into.words.read_references(self.reading, segment.references)?;
        Ok(())
    }

    fn measure(&self, hypothesis: &str, prepared: &mut PreparedGleu) -> Result<GleuStats> {
        let GleuConfig { min_order, max_order, .. } = self.config;
        let mut best = GleuStats { misread: prepared.words.misread.into(), ..Default::default() };
        let texts = prepared.words.read_hypothesis(self.reading, hypothesis);
        let rows = prepared.matcher.count(texts, max_order, Clip::ByEach).chunks(max_order);
        for (row, reference) in rows.zip(texts.references.iter()) {
            let longer = reference.len().max(texts.hypothesis.len());
            let total = (min_order..=max_order).map(|order| ngram_count(longer, order)).sum();
            let matches = row[min_order - 1..].iter().sum();
            if best.total == 0 || share(matches, total) > self.value(&best, 0) {
                best = GleuStats { matches, total, ..best };
            }
        }
        Ok(best)
    }

    fn blank_references(&self) -> BlankReferences {
        self.config.blank_references
    }
}
