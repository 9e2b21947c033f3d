//! NIST.

mod config;
mod count;
mod index;
mod matching;
mod table;

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use textgauge_core::message::option;
use textgauge_core::{
    Batch, BlankReferences, ComparedToken, Config, Control, Counts, Details, Direction, Error,
    Fixed, Metric, Result, Scale, ScoreKind, Segment, Signature, TextConfig, TextMetric, Warning,
    details, impl_stats, message,
};

pub use config::NistConfig;
use index::Index;
use matching::InformationMatcher;
pub use table::NistTable;

use crate::ngrams::{Clip, ngram_count};
use crate::words::{Reading, Words};

/// Words that a table lacks pile up in a thread's vocabulary, which starts afresh past about so many.
const SPARE_WORDS: usize = 1 << 16;

/// NIST, built from a [`NistConfig`]. Without a table it must be [fitted](TextMetric::fit).
#[derive(Clone, Debug)]
pub struct Nist {
    config: NistConfig,
    reading: Reading,
    index: Option<Arc<Index>>,
    /// Of the saved table, if there is one.
    hash: Option<String>,
}

impl NistConfig {
    /// The n-gram counts of the references in `corpus`.
    ///
    /// # Errors
    /// If an option is faulty, or a segment has no reference or is too long.
    pub fn fit_table(&self, corpus: &Batch) -> Result<NistTable> {
        NistTable::fit(self, corpus)
    }

    /// The metric with a `table` in memory, in place of the option of that name.
    ///
    /// # Errors
    /// If an option is faulty, or the table was fitted with other options.
    pub fn build_with(&self, table: &NistTable) -> Result<Nist> {
        let reading = self.reading()?;
        table.check_serves(self, reading).map_err(Error::usage)?;
        let (index, hash) = (Some(Arc::new(table.index())), Some(table.hash().to_owned()));
        Ok(Nist { config: self.clone(), reading, index, hash })
    }
}

impl TextConfig for NistConfig {
    type Metric = Nist;

    fn build(&self) -> Result<Nist> {
        let reading = self.reading()?;
        let Some(path) = &self.table else {
            return Ok(Nist { config: self.clone(), reading, index: None, hash: None });
        };
        self.build_with(&NistTable::load(path)?)
            .map_err(|problem| Error::file(path.display(), None, problem))
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct NistStats {
    /// The bits that match, by order.
    information: Counts<Fixed, 5>,
    /// The hypothesis's n-grams, by order.
    totals: Counts<u64, 5>,
    reference_length: Fixed,
    /// Segments that a pinned tokenizer cannot read.
    misread: u64,
}
impl_stats!(NistStats { information, totals, reference_length, misread });

impl NistStats {
    /// Bits per n-gram; 0 for an order that no hypothesis reaches.
    fn by_order(&self) -> impl Iterator<Item = f64> {
        let orders = self.information.iter().zip(self.totals.iter());
        orders.map(|(bits, &total)| bits.to_f64() / total.max(1) as f64)
    }

    /// A half for output two thirds as long as the references, and near 1 for a small shortfall.
    fn length_penalty(&self) -> f64 {
        let (hypothesis, reference) = (self.totals.at(0) as f64, self.reference_length.to_f64());
        if hypothesis >= reference {
            return 1.0;
        }
        let steepness = 0.5f64.ln() / 1.5f64.ln().powi(2);
        (steepness * (hypothesis / reference).ln().powi(2)).exp()
    }
}

#[derive(Default)]
pub struct PreparedNist {
    /// The one whose vocabulary `words` has copied.
    index: Option<Arc<Index>>,
    words: Words,
    matcher: InformationMatcher,
}

static KINDS: [ScoreKind; 1] = [ScoreKind {
    name: Cow::Borrowed(NistConfig::NAME),
    direction: Direction::HigherIsBetter,
    range: (0.0, 15.0),
    scale: Scale::Plain,
}];

impl Nist {
    /// The metric of a `signature`, which can score saved statistics without reading its table.
    ///
    /// # Errors
    /// If the signature holds an unknown option or a faulty value.
    pub fn from_signature(signature: &Signature) -> Result<Self> {
        let mut config = NistConfig::from_signature(signature)?;
        let hash = config.table.take().map(|hash| hash.display().to_string());
        Ok(Self { hash, ..config.build()? })
    }

    fn index(&self) -> Result<&Arc<Index>> {
        self.index.as_ref().ok_or_else(|| {
            Error::usage(message!(
                "nist has no weights yet: fit it on all references, or set {}",
                option("table")
            ))
        })
    }
}

impl Metric for Nist {
    type Stats = NistStats;

    fn kinds(&self) -> &[ScoreKind] {
        &KINDS
    }

    fn signature(&self) -> Signature {
        let tokenizer_model = self.reading.signed_model();
        let signature = Signature::of(&NistConfig { table: None, tokenizer_model, ..self.config });
        self.hash.iter().fold(signature, |signature, hash| signature.with("table", &**hash))
    }

    fn value(&self, stats: &NistStats, _: usize) -> f64 {
        stats.by_order().sum::<f64>() * stats.length_penalty()
    }

    fn details(&self, stats: &NistStats, _: usize) -> Details {
        details! {
            "by_order": stats.by_order().collect::<Vec<_>>(),
            "length_penalty": stats.length_penalty(),
            "hypothesis_length": stats.totals.at(0),
            "reference_length": stats.reference_length.to_f64(),
        }
    }

    fn summary(&self, stats: &NistStats, _: usize) -> String {
        let orders: Vec<_> = stats.by_order().map(|bits| format!("{bits:.2}")).collect();
        format!("{}  length penalty {:.3}", orders.join("/"), stats.length_penalty())
    }

    fn warnings(&self, stats: &NistStats) -> Vec<Warning> {
        Vec::from_iter(self.config.tokenize.warning(NistConfig::NAME, stats.misread))
    }

    fn compared_tokens(&self, text: &str, references: &[&str]) -> Option<Vec<ComparedToken>> {
        Some(self.reading.compared_tokens(text, references))
    }
}

impl TextMetric for Nist {
    type Prepared = PreparedNist;

    fn prepare(&self, segment: Segment, into: &mut PreparedNist) -> Result<()> {
        let index = self.index()?;
        let is_current = into.index.as_ref().is_some_and(|copied| Arc::ptr_eq(copied, index));
        if !is_current
            || into.words.vocabulary.id_limit() > 2 * index.vocabulary.id_limit() + SPARE_WORDS
        {
            into.words.vocabulary.clone_from(&index.vocabulary);
            into.index = Some(index.clone());
        }
        into.words.references.clear();
        into.words.read_into_corpus(self.reading, segment.references, |_, _| {})
    }

    fn measure(&self, hypothesis: &str, prepared: &mut PreparedNist) -> Result<NistStats> {
        let PreparedNist { words, matcher, .. } = prepared;
        let NistConfig { max_order: orders, best_reference, .. } = self.config;
        let misread = words.misread.into();
        let texts = words.read_hypothesis(self.reading, hypothesis);
        let clip = if best_reference { Clip::ByEach } else { Clip::ByAny };
        let mut best = SmallVec::<[_; 5]>::from_elem((0.0, 0), orders);
        matcher.weigh(self.index()?, texts, clip, &mut best);
        let (length_sum, count) = if best_reference {
            (best.iter().map(|(_, length)| length).sum(), orders)
        } else {
            (texts.references.joined().len(), texts.references.iter().len())
        };
        Ok(NistStats {
            information: best.iter().map(|&(bits, _)| bits.into()).collect(),
            totals: (0..orders).map(|n| ngram_count(texts.hypothesis.len(), n + 1)).collect(),
            reference_length: (length_sum as f64 / count as f64).into(),
            misread,
        })
    }

    fn blank_references(&self) -> BlankReferences {
        self.config.blank_references
    }

    fn needs_fit(&self) -> bool {
        self.index.is_none() && self.hash.is_none()
    }

    fn fit(&self, corpus: &Batch, control: Control) -> Result<Option<Self>> {
        if !self.needs_fit() {
            return Ok(None);
        }
        let index = control.watch(|| {
            let (frequencies, vocabulary) = count::count(&self.config, corpus, |_, _| {})?;
            Ok(Index::new(&frequencies, vocabulary))
        })?;
        Ok(Some(Self { index: Some(Arc::new(index)), ..self.clone() }))
    }
}
