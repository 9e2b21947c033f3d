//! What CIDEr and TF-IDF share: document frequencies, and texts as vectors of weighted n-grams.
//!
//! [`fit`] reads references into a [`corpus`] and [`count`]s their n-grams, for a [`FrequencyTable`]
//! or for one run. An [`Index`] looks n-grams up, [`text`] weighs one text, and [`Vectors`] compares
//! a hypothesis with its references, which in a run that fitted are already [`known`].

mod corpus;
mod count;
mod fit;
mod index;
mod known;
pub(crate) mod merge;
mod table;
mod text;
mod vectors;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use textgauge_core::message::option;
use textgauge_core::{
    BlankReferences, Error, MAX_ORDER, Result, Segment, Stats, Summand, TextMetric, Warning,
    message, warning,
};

pub(crate) use index::Index;
pub use table::FrequencyTable;
pub(crate) use text::Part;
pub(crate) use vectors::Vectors;

use crate::tokenize::Splitter;
use known::KnownReferences;

/// An n-gram of a text, with its weight.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Term {
    /// Its tokens, with a space between each two.
    pub term: String,
    /// The number of its tokens.
    pub order: usize,
    /// How often the text has it.
    pub count: usize,
    /// Its inverse document frequency.
    pub idf: f64,
    /// Its entry in the text's vector.
    pub weight: f64,
}

/// The weights behind one segment's score. Terms come by order, then as they first appear.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Weighing {
    /// The segment's score.
    pub score: f64,
    /// The terms of the hypothesis.
    pub hypothesis: Vec<Term>,
    /// The terms of each reference that counts.
    pub references: Vec<Vec<Term>>,
}

/// Which texts make one document.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Documents {
    /// All the references of a segment together.
    ReferenceSets,
    /// Each reference.
    References,
    /// Each reference and each hypothesis.
    AllTexts,
}

/// What it weighs that a text has an n-gram some number of times.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TermFrequency {
    Count,
    Log,
}

impl TermFrequency {
    /// It gives 0 for 0.
    #[inline(always)]
    fn of(self, count: u32) -> f64 {
        if self == Self::Log && count > 1 { 1.0 + f64::from(count).ln() } else { count.into() }
    }
}

/// How a metric counts document frequencies.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Counting {
    pub(crate) metric: &'static str,
    pub(crate) splitter: Splitter,
    pub(crate) max_order: usize,
    pub(crate) tf: TermFrequency,
    pub(crate) documents: Documents,
    pub(crate) blank_references: BlankReferences,
    /// Whether a term that all documents have weighs nothing, so that they must differ.
    pub(crate) needs_variety: bool,
    /// An n-gram in fewer documents weighs what an unseen one does, so it need not be kept.
    pub(crate) least: u32,
}

impl Counting {
    pub(crate) fn check(&self) -> Result<()> {
        if self.max_order == 0 {
            return Err(Error::option("max_order", "must be at least 1"));
        }
        Error::check_limit("the n-gram order", self.max_order, MAX_ORDER)?;
        self.splitter.tokenize.check_available()
    }

    pub(crate) fn index(&self, table: &FrequencyTable) -> Result<Arc<Index>> {
        table.header.check_serves(self).map_err(Error::usage)?;
        Ok(Arc::new(Index::new(table, self.least)))
    }

    pub(crate) fn load(&self, path: &Path) -> Result<Arc<Index>> {
        let index = Index::load(path, self.least)?;
        let unfit = |problem| Error::file(path.display(), None, problem);
        index.header.check_serves(self).map_err(unfit)?;
        Ok(index)
    }
}

/// The inverse document frequency of every n-gram, and how to find a text's n-grams.
#[derive(Clone, Debug)]
pub(crate) struct Weights {
    index: Arc<Index>,
    /// By the class of a frequency in the index.
    idf: Vec<f64>,
    splitter: Splitter,
    max_order: usize,
    tf: TermFrequency,
    /// The references of the fit, unless there is a saved table.
    known: Option<Arc<KnownReferences>>,
}

impl Weights {
    /// `idf` takes the number of documents with an n-gram, and of all documents.
    pub(crate) fn new(
        counting: &Counting,
        index: Arc<Index>,
        idf: impl Fn(u32, u32) -> f64,
    ) -> Self {
        let idf = index.frequencies.iter().map(|&df| idf(df, index.header.documents)).collect();
        let Counting { splitter, max_order, tf, .. } = *counting;
        Self { index, idf, splitter, max_order, tf, known: None }
    }

    /// What stands for the option `table` in signatures.
    pub(crate) fn hash(&self) -> Option<PathBuf> {
        self.index.header.hash.as_ref().map(PathBuf::from)
    }

    pub(crate) fn documents(&self) -> Constant {
        Constant(self.index.header.documents.into())
    }

    /// The number of distinct n-grams that are kept, of `min_order` tokens up to the most in use.
    pub(crate) fn terms(&self, min_order: usize) -> usize {
        self.index.kept_by_order.iter().take(self.max_order).skip(min_order - 1).sum()
    }
}

/// The `weights` of a metric, if it has been fitted or given a table.
pub(crate) fn fitted<'a>(metric: &str, weights: &'a Option<Weights>) -> Result<&'a Weights> {
    weights.as_ref().ok_or_else(|| {
        Error::usage(message!(
            "{metric} has no document frequencies yet: fit it on all references, or set {}",
            option("table")
        ))
    })
}

/// A figure of the table. It travels in the statistics, which are merged without the table.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Constant(pub(crate) u64);

impl Stats for Constant {
    fn add(&mut self, other: &Self, _: u64) {
        self.0 = self.0.max(other.0);
    }

    /// It is no sum, and the same in every resample.
    fn visit_numbers(&mut self, _: &mut impl FnMut(&mut dyn Summand)) -> bool {
        true
    }
}

/// The warning for segments whose references have words, but no weight.
pub(crate) fn weightless_warning(metric: &str, segments: u64) -> Option<Warning> {
    (segments > 0).then(|| {
        warning!(
            Degenerate,
            "{metric} is 0 for {segments} of the segments whatever their hypotheses, as no term of \
             their references has any weight; take the frequencies from more documents"
        )
    })
}

/// The cosine of two vectors from their `dot` product and their sums of squares; 0 if one is empty.
#[inline]
pub(crate) fn cosine(dot: f64, squares: f64, other_squares: f64) -> f64 {
    // Rounding may take it just past 1.
    (dot / (squares * other_squares).sqrt().max(f64::MIN_POSITIVE)).min(1.0)
}

/// Scores one segment, and lists the `terms` of its texts.
pub(crate) fn weigh<M: TextMetric<Prepared = Vectors>>(
    metric: &M,
    hypothesis: &str,
    references: &[&str],
    terms: impl Fn(&mut Vectors, &str) -> Vec<Term>,
) -> Result<Weighing> {
    let (mut vectors, mut kept) = (Vectors::default(), Vec::new());
    let references = metric.blank_references().select(references, &mut kept)?;
    Error::check_sizes(references).and(Error::check_sizes(&[hypothesis]))?;
    metric.prepare(Segment::of_references(references), &mut vectors)?;
    Ok(Weighing {
        score: metric.segment_value(&metric.measure(hypothesis, &mut vectors)?, 0),
        hypothesis: terms(&mut vectors, hypothesis),
        references: references.iter().map(|text| terms(&mut vectors, text)).collect(),
    })
}

/// The key of an n-gram that is made of two shorter ones.
#[inline(always)]
fn key(first: u32, second: u32) -> u64 {
    u64::from(first) << 32 | u64::from(second)
}
