//! CIDEr and CIDEr-D.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use textgauge_core::{
    AsControl, Batch, BlankReferences, Config, Control, Counts, Dependency, Details, Direction,
    Error, Fixed, Metric, Preset, Result, Scale, ScoreKind, Segment, Signature, TextConfig,
    TextMetric, Warning, details, impl_stats,
};

use crate::tokenize::{Doubts, Splitter};
use crate::weights::{self, Constant, Counting, Documents, Index, TermFrequency, Vectors, Weights};
use crate::{FrequencyTable, SemanticTokenizer, Weighing};

/// CIDEr: how far a caption agrees with its references, in n-grams weighted by their rarity.
///
/// From Vedantam et al. (2015). It runs from 0 to 10, and an empty hypothesis scores 0. Rarity is
/// judged over the references of all segments, or by a saved table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CiderConfig {
    /// CIDEr-D, which papers report as CIDEr, or the plain cosine.
    pub variant: CiderVariant,
    /// The length of the longest n-grams.
    pub max_order: usize,
    /// For CIDEr-D, the width in words of the penalty on a difference in length.
    pub sigma: f64,
    /// A file from `textgauge fit cider`, whose document frequencies replace the references'.
    pub table: Option<PathBuf>,
    /// How text is cut into tokens.
    pub tokenize: SemanticTokenizer,
    /// Ignore case.
    pub lowercase: bool,
    /// Compose text to Unicode NFC, so that both ways to write an accent are equal.
    #[schemars(extend("for_presets" = true))]
    pub nfc: bool,
    /// What a blank reference means.
    #[schemars(extend("for_presets" = true))]
    pub blank_references: BlankReferences,
    #[doc(hidden)]
    #[serde(skip)]
    pub _extensible: textgauge_core::Extensible,
}

/// A form of CIDEr.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum CiderVariant {
    /// CIDEr-D: repeats count no more than in the reference, and a difference in length costs.
    D,
    /// The cosine of the TF-IDF vectors.
    Plain,
}

impl Default for CiderConfig {
    fn default() -> Self {
        Self {
            variant: CiderVariant::D,
            max_order: 4,
            sigma: 6.0,
            table: None,
            tokenize: SemanticTokenizer::Auto,
            lowercase: true,
            nfc: true,
            blank_references: BlankReferences::Missing,
            _extensible: Default::default(),
        }
    }
}

impl Config for CiderConfig {
    const NAME: &'static str = "cider";
    const REVISION: u32 = 2;
    const PRESETS: &'static [Preset<Self>] = &[Preset {
        name: "coco",
        matches: "pycocoevalcap 1.2",
        by_default: true,
        config: || Self {
            tokenize: SemanticTokenizer::Ptb,
            // The tokenizer does it, so tokenize = whitespace alone gives that tool's bare scorer.
            lowercase: false,
            nfc: false,
            blank_references: BlankReferences::Empty,
            ..Self::default()
        },
    }];
    const DEPENDENCIES: &'static [Dependency<Self>] = &[
        Dependency::new("sigma", "variant to be d", |config| config.variant == CiderVariant::D),
        Dependency::new(
            "lowercase",
            "a tokenize other than ptb, which always lower-cases",
            |config| config.tokenize != SemanticTokenizer::Ptb,
        ),
    ];
}

impl CiderConfig {
    /// The document frequencies of the references in `corpus`, where each segment is a document.
    ///
    /// # Errors
    /// If an option is faulty, the references are too few or too long, or `control` stops the work.
    pub fn fit_table(&self, corpus: &Batch, control: impl AsControl) -> Result<FrequencyTable> {
        self.counting().full_table(corpus, control.as_control())
    }

    /// The metric with a `table` in memory, in place of the option of that name.
    ///
    /// # Errors
    /// If an option is faulty, or the table was fitted with other options.
    pub fn build_with(&self, table: &FrequencyTable) -> Result<Cider> {
        self.check()?;
        Ok(self.with_index(self.counting().index(table)?))
    }

    fn check(&self) -> Result<()> {
        Error::check_range("sigma", self.sigma, 1e-3..=1e9)?;
        self.counting().check()
    }

    pub(crate) fn counting(&self) -> Counting {
        let Self { tokenize, lowercase, nfc, max_order, blank_references, .. } = *self;
        Counting {
            metric: Self::NAME,
            splitter: Splitter { tokenize, lowercase, nfc },
            max_order,
            tf: TermFrequency::Count,
            documents: Documents::ReferenceSets,
            blank_references,
            needs_variety: true,
            least: 2,
        }
    }

    fn with_index(&self, index: Arc<Index>) -> Cider {
        self.with_weights(Weights::new(&self.counting(), index, idf))
    }

    fn with_weights(&self, weights: Weights) -> Cider {
        Cider { config: Self { table: weights.hash(), ..*self }, weights: Some(weights) }
    }
}

/// The weight of an n-gram that `df` of `all` documents have.
fn idf(df: u32, all: u32) -> f64 {
    f64::from(all).ln() - f64::from(df.max(1)).ln()
}

impl TextConfig for CiderConfig {
    type Metric = Cider;

    fn build(&self) -> Result<Cider> {
        self.check()?;
        Ok(match &self.table {
            Some(path) => self.with_index(self.counting().load(path)?),
            None => Cider { config: self.clone(), weights: None },
        })
    }
}

/// CIDEr, built from a [`CiderConfig`]. Without a table it must be [fitted](TextMetric::fit).
#[derive(Clone, Debug)]
pub struct Cider {
    /// With the table's hash in place of its path.
    config: CiderConfig,
    weights: Option<Weights>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CiderStats {
    /// The sum of the segments' scores, for each order alone.
    sums: Counts<Fixed, 4>,
    segments: u64,
    documents: Constant,
    weightless: u64,
    doubts: Doubts,
}
impl_stats!(CiderStats { sums, segments, documents, weightless, doubts });

impl CiderStats {
    fn by_order(&self) -> impl Iterator<Item = f64> {
        self.sums.iter().map(|sum| sum.to_f64() / self.segments as f64)
    }
}

/// The factor that the authors' code applies, and with it every published score.
const SCALE: f64 = 10.0;

static KINDS: [ScoreKind; 1] = [ScoreKind {
    name: Cow::Borrowed(CiderConfig::NAME),
    direction: Direction::HigherIsBetter,
    range: (0.0, SCALE),
    scale: Scale::Percent,
}];

impl Cider {
    /// The metric that gave `signature`, without its table: it scores saved statistics, and cannot
    /// measure.
    ///
    /// # Errors
    /// If the signature holds an unknown option or a faulty value.
    pub fn from_signature(signature: &Signature) -> Result<Self> {
        let config = CiderConfig::from_signature(signature)?;
        config.check()?;
        Ok(Self { config, weights: None })
    }

    /// A segment's score, and the n-gram weights behind it.
    ///
    /// # Errors
    /// If the metric is not fitted, there is no reference, or a text is too long.
    pub fn weigh(&self, hypothesis: &str, references: &[&str]) -> Result<Weighing> {
        let weights = self.weights()?;
        weights::weigh(self, hypothesis, references, |vectors, text| vectors.terms(weights, text))
    }

    fn weights(&self) -> Result<&Weights> {
        weights::fitted(CiderConfig::NAME, &self.weights)
    }
}

impl Metric for Cider {
    type Stats = CiderStats;

    fn kinds(&self) -> &[ScoreKind] {
        &KINDS
    }

    fn signature(&self) -> Signature {
        let signature = Signature::of(&self.config);
        if self.config.variant == CiderVariant::D { signature } else { signature.without("sigma") }
    }

    fn value(&self, stats: &CiderStats, _: usize) -> f64 {
        stats.by_order().sum::<f64>() / self.config.max_order as f64
    }

    fn details(&self, stats: &CiderStats, _: usize) -> Details {
        details! {
        "by_order": stats.by_order().collect::<Vec<_>>(),
        "documents": stats.documents, }
    }

    fn summary(&self, stats: &CiderStats, _: usize) -> String {
        let orders: Vec<_> =
            stats.by_order().map(|score| format!("{:.1}", 100.0 * score)).collect();
        format!("{}  documents {}", orders.join("/"), stats.documents.0)
    }

    fn warnings(&self, stats: &CiderStats) -> Vec<Warning> {
        let weightless = weights::weightless_warning(CiderConfig::NAME, stats.weightless);
        stats.doubts.warnings(CiderConfig::NAME).chain(weightless).collect()
    }
}

impl TextMetric for Cider {
    type Prepared = Vectors;

    fn prepare(&self, segment: Segment, into: &mut Vectors) -> Result<()> {
        into.set_references(self.weights()?, segment.references);
        Ok(())
    }

    fn measure(&self, hypothesis: &str, vectors: &mut Vectors) -> Result<CiderStats> {
        let weights = self.weights()?;
        match self.config.variant {
            CiderVariant::D => vectors
                .set_hypothesis(weights, hypothesis, |ours, theirs| ours.min(theirs) * theirs),
            CiderVariant::Plain => vectors.set_hypothesis(weights, hypothesis, |a, b| a * b),
        }
        let (hypothesis, references) = (vectors.hypothesis(), vectors.references());
        let share = SCALE / references.len() as f64;
        let mut sums = smallvec::SmallVec::<[f64; 4]>::from_elem(0.0, hypothesis.len());
        for reference in references {
            let penalty = match self.config.variant {
                CiderVariant::D => {
                    let gap = hypothesis[0].len.abs_diff(reference[0].len) as f64;
                    (-gap * gap / (2.0 * self.config.sigma.powi(2))).exp()
                }
                CiderVariant::Plain => 1.0,
            };
            for ((sum, ours), theirs) in sums.iter_mut().zip(hypothesis).zip(reference) {
                *sum += penalty * weights::cosine(theirs.dot, ours.squares, theirs.squares);
            }
        }
        Ok(CiderStats {
            sums: sums.iter().map(|sum| (sum * share).into()).collect(),
            segments: 1,
            documents: weights.documents(),
            weightless: vectors.is_weightless(1).into(),
            doubts: vectors.doubts,
        })
    }

    fn blank_references(&self) -> BlankReferences {
        self.config.blank_references
    }

    fn needs_fit(&self) -> bool {
        self.weights.is_none()
    }

    fn fit(&self, corpus: &Batch, control: Control) -> Result<Option<Self>> {
        let fit =
            || Ok(self.config.with_weights(self.config.counting().fit(corpus, control, &idf)?));
        self.needs_fit().then(fit).transpose()
    }
}
