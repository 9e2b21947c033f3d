//! TF-IDF vectors and their cosine.

mod config;

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use textgauge_core::message::set_to;
use textgauge_core::{
    AsControl, Batch, BlankReferences, Config, Control, Details, Error, Fixed, Metric, References,
    Result, ScoreKind, Segment, Signature, TextConfig, TextMetric, Threads, Warning, details,
    impl_stats, warning,
};

pub use config::{FitOn, Idf, Tf, TfidfConfig};

use crate::tokenize::Doubts;
use crate::weights::{self, Constant, Index, Part, Vectors, Weights};
use crate::{FrequencyTable, Term, Weighing};

/// TF-IDF, built from a [`TfidfConfig`]. Without a table it must be [fitted](TextMetric::fit).
#[derive(Clone, Debug)]
pub struct Tfidf {
    /// With the table's hash in place of its path.
    config: TfidfConfig,
    weights: Option<Weights>,
    /// How many systems' hypotheses were among the documents.
    fitted_systems: usize,
}

impl TfidfConfig {
    /// The model of some `documents`, for vectors, top terms and similarities.
    ///
    /// # Errors
    /// If an option is faulty, or the documents are too few or too long.
    pub fn fit(&self, documents: &[impl References]) -> Result<Tfidf> {
        self.build_with(&self.fit_table(&Batch::of_references(documents), Threads::Auto)?)
    }

    /// The document frequencies of `corpus`, where each text is a document.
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
    pub fn build_with(&self, table: &FrequencyTable) -> Result<Tfidf> {
        self.check()?;
        self.with_index(self.counting().index(table)?)
    }

    fn with_index(&self, index: Arc<Index>) -> Result<Tfidf> {
        self.with_weights(Weights::new(&self.counting(), index, |df, all| self.idf_of(df, all)))
    }

    fn with_weights(&self, weights: Weights) -> Result<Tfidf> {
        if weights.terms(self.min_order) == 0 {
            let problem = "tfidf has no terms: none is in min_df documents and has min_order words";
            return Err(Error::input(problem));
        }
        Ok(Tfidf {
            config: Self { table: weights.hash(), ..*self },
            weights: Some(weights),
            fitted_systems: 0,
        })
    }
}

impl TextConfig for TfidfConfig {
    type Metric = Tfidf;

    fn build(&self) -> Result<Tfidf> {
        self.check()?;
        match &self.table {
            Some(path) => self.with_index(self.counting().load(path)?),
            None => Ok(Tfidf { config: self.clone(), weights: None, fitted_systems: 0 }),
        }
    }
}

impl Tfidf {
    /// The metric that gave `signature`, without its table: it scores saved statistics, and cannot
    /// measure.
    ///
    /// # Errors
    /// If the signature holds an unknown option or a faulty value.
    pub fn from_signature(signature: &Signature) -> Result<Self> {
        let config = TfidfConfig::from_signature(signature)?;
        config.check()?;
        Ok(Self { config, weights: None, fitted_systems: 0 })
    }

    /// The terms of `text` with their weights: by order, then as they first appear.
    ///
    /// # Errors
    /// If the metric is not fitted, or a text is too long.
    pub fn vector(&self, text: &str) -> Result<Vec<Term>> {
        Ok(self.vectors(&[text])?.remove(0))
    }

    /// The [`vector`](Self::vector) of each of `texts`.
    ///
    /// # Errors
    /// If the metric is not fitted, or a text is too long.
    pub fn vectors(&self, texts: &[&str]) -> Result<Vec<Vec<Term>>> {
        Error::check_sizes(texts)?;
        let (weights, mut vectors) = (self.weights()?, Vectors::default());
        Ok(texts.iter().map(|text| self.terms(weights, &mut vectors, text)).collect())
    }

    /// Up to `count` terms of `text` that have any weight, the heaviest first.
    ///
    /// # Errors
    /// If the metric is not fitted, or a text is too long.
    pub fn top_terms(&self, text: &str, count: usize) -> Result<Vec<Term>> {
        Ok(self.top_terms_of_each(&[text], count)?.remove(0))
    }

    /// The [`top_terms`](Self::top_terms) of each of `texts`.
    ///
    /// # Errors
    /// If the metric is not fitted, or a text is too long.
    pub fn top_terms_of_each(&self, texts: &[&str], count: usize) -> Result<Vec<Vec<Term>>> {
        let mut vectors = self.vectors(texts)?;
        for terms in &mut vectors {
            terms.retain(|term| term.weight > 0.0);
            terms.sort_by(|a, b| b.weight.total_cmp(&a.weight));
            terms.truncate(count);
            terms.shrink_to_fit();
        }
        Ok(vectors)
    }

    /// The cosine of two texts' vectors; 0 if one has no weight.
    ///
    /// # Errors
    /// If the metric is not fitted, or a text is too long.
    pub fn similarity(&self, a: &str, b: &str) -> Result<f64> {
        Error::check_sizes(&[a, b])?;
        let mut vectors = Vectors::default();
        self.prepare(Segment::of_references(&[b]), &mut vectors)?;
        Ok(self.value(&self.measure(a, &mut vectors)?, 0))
    }

    /// A segment's score, and the weights behind it.
    ///
    /// # Errors
    /// If the metric is not fitted, there is no reference, or a text is too long.
    pub fn weigh(&self, hypothesis: &str, references: &[&str]) -> Result<Weighing> {
        let weights = self.weights()?;
        weights::weigh(self, hypothesis, references, |into, text| self.terms(weights, into, text))
    }

    fn weights(&self) -> Result<&Weights> {
        weights::fitted(TfidfConfig::NAME, &self.weights)
    }

    fn terms(&self, weights: &Weights, vectors: &mut Vectors, text: &str) -> Vec<Term> {
        let TfidfConfig { tf, idf, min_order, unit_length, .. } = self.config;
        let mut terms = vectors.terms(weights, text);
        terms.retain(|term| term.order >= min_order);
        let divisor = match tf {
            _ if unit_length => terms.iter().map(|term| term.weight.powi(2)).sum::<f64>().sqrt(),
            Tf::Relative => terms.iter().map(|term| term.count).sum::<usize>() as f64,
            Tf::Count | Tf::Log => 1.0,
        };
        // With these formulas, only a term that min_df rules out has no idf.
        terms.retain(|term| idf == Idf::Plain || term.idf > 0.0);
        terms.iter_mut().for_each(|term| term.weight /= divisor.max(f64::MIN_POSITIVE));
        terms
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct TfidfStats {
    /// The sum of the segments' cosines.
    sum: Fixed,
    segments: u64,
    documents: Constant,
    terms: Constant,
    weightless: u64,
    doubts: Doubts,
}
impl_stats!(TfidfStats { sum, segments, documents, terms, weightless, doubts });

static KINDS: [ScoreKind; 1] = [ScoreKind::fraction(Cow::Borrowed(TfidfConfig::NAME))];

impl Metric for Tfidf {
    type Stats = TfidfStats;

    fn kinds(&self) -> &[ScoreKind] {
        &KINDS
    }

    fn signature(&self) -> Signature {
        Signature::of(&self.config).without("unit_length")
    }

    fn value(&self, stats: &TfidfStats, _: usize) -> f64 {
        stats.sum.to_f64() / stats.segments as f64
    }

    fn details(&self, stats: &TfidfStats, _: usize) -> Details {
        details! { "documents": stats.documents, "terms": stats.terms }
    }

    fn summary(&self, stats: &TfidfStats, _: usize) -> String {
        format!("documents {}  terms {}", stats.documents.0, stats.terms.0)
    }

    fn warnings(&self, stats: &TfidfStats) -> Vec<Warning> {
        let entangled = (self.fitted_systems > 1).then(|| {
            warning!(
                Option,
                "tfidf was fitted on the hypotheses of {} systems, so each one's score depends on \
                 the others; set {}",
                self.fitted_systems,
                set_to("fit_on", "references")
            )
        });
        let weightless = weights::weightless_warning(TfidfConfig::NAME, stats.weightless);
        stats.doubts.warnings(TfidfConfig::NAME).chain(weightless).chain(entangled).collect()
    }
}

impl TextMetric for Tfidf {
    type Prepared = Vectors;

    fn prepare(&self, segment: Segment, into: &mut Vectors) -> Result<()> {
        into.set_references(self.weights()?, segment.references);
        Ok(())
    }

    fn measure(&self, hypothesis: &str, vectors: &mut Vectors) -> Result<TfidfStats> {
        let weights = self.weights()?;
        vectors.set_hypothesis(weights, hypothesis, |ours, theirs| ours * theirs);
        let shorter = self.config.min_order - 1;
        let squares = |parts: &[Part]| parts[shorter..].iter().map(|part| part.squares).sum();
        let ours = squares(vectors.hypothesis());
        let cosines = vectors.references().map(|parts| {
            let dots = parts[shorter..].iter().map(|part| part.dot);
            weights::cosine(dots.sum(), ours, squares(parts))
        });
        Ok(TfidfStats {
            sum: cosines.fold(0.0, f64::max).into(),
            segments: 1,
            documents: weights.documents(),
            terms: Constant(weights.terms(self.config.min_order) as u64),
            weightless: vectors.is_weightless(self.config.min_order).into(),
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
        if !self.needs_fit() {
            return Ok(None);
        }
        let idf = |df, all| self.config.idf_of(df, all);
        let fitted =
            self.config.with_weights(self.config.counting().fit(corpus, control, &idf)?)?;
        let fitted_systems = if self.config.fit_on == FitOn::All { corpus.systems() } else { 0 };
        Ok(Some(Self { fitted_systems, ..fitted }))
    }
}
