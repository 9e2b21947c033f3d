//! ROUGE-N, L, Lsum, W, S and SU.

mod config;
mod encode;
mod lcs;
mod skip_bigrams;
mod weighted;

use serde::{Deserialize, Serialize};
use textgauge_core::{
    BlankReferences, Counts, Details, Fixed, Metric, Result, ScoreKind, Signature, TextConfig,
    TextMetric, details, impl_stats,
};

pub use config::{Measure, MultiReference, RougeConfig, RougeType, Stemmer};
use encode::{Encoder, Side, Summaries};
use lcs::Lcs;
use skip_bigrams::{SkipBigrams, pair_count};
use weighted::WeightedLcs;

use crate::f_score;
use crate::ngrams::{Clip, NgramMatcher, Texts, ngram_count};

/// ROUGE, built from a [`RougeConfig`].
#[derive(Clone, Debug)]
pub struct Rouge {
    config: RougeConfig,
    kinds: Vec<ScoreKind>,
    /// The longest n-grams that any type needs.
    orders: usize,
}

impl TextConfig for RougeConfig {
    type Metric = Rouge;

    fn build(&self) -> Result<Rouge> {
        self.check()?;
        encode::tokenizer(self).check_available()?;
        let order = |kind: &RougeType| match kind {
            RougeType::N(order) => *order,
            RougeType::Su => 1,
            _ => 0,
        };
        Ok(Rouge {
            config: self.clone(),
            kinds: self
                .types
                .iter()
                .map(|kind| ScoreKind::fraction(kind.to_string().into()))
                .collect(),
            orders: self.types.iter().map(order).max().unwrap_or_default(),
        })
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct RougeStats {
    /// For each type, the sums of the segments' [`Figures`].
    sums: Counts<Fixed, 12>,
    segments: u64,
    /// Segments that a pinned tokenizer cannot read.
    misread: u64,
    /// Segments whose references are not blank, yet hold no token.
    wordless: u64,
}
impl_stats!(RougeStats { sums, segments, misread, wordless });

impl RougeStats {
    fn mean(&self, score: usize, measure: Measure) -> f64 {
        self.sums.at(3 * score + measure as usize).to_f64() / self.segments as f64
    }
}

/// F-score, recall and precision, indexed by [`Measure`].
type Figures = [f64; 3];

#[derive(Default)]
pub struct PreparedRouge {
    encoder: Encoder,
    references: Summaries,
    hypothesis: Summaries,
    misread: bool,
    wordless: bool,
    matcher: NgramMatcher,
    lcs: Lcs,
    weighted: WeightedLcs,
    skip_bigrams: SkipBigrams,
    /// For each type, what the references so far combine to.
    combined: Vec<Figures>,
}

impl Rouge {
    /// The figures of `hits` out of a hypothesis and a reference of those sizes.
    #[inline]
    fn figures(&self, hits: f64, [hypothesis, reference]: [u64; 2]) -> Figures {
        let (precision, recall) = (hits / hypothesis.max(1) as f64, hits / reference.max(1) as f64);
        [f_score(precision, recall, self.config.beta), recall, precision]
    }

    /// What the references so far and one more combine to. A mean is still to be divided.
    #[inline]
    fn combine(&self, so_far: Figures, next: Figures) -> Figures {
        let measure = self.config.measure as usize;
        match self.config.multi_reference {
            MultiReference::Best if next[measure] > so_far[measure] => next,
            MultiReference::Best => so_far,
            MultiReference::Mean => std::array::from_fn(|figure| so_far[figure] + next[figure]),
            MultiReference::BestOfEach => {
                let [_, recall, precision] =
                    std::array::from_fn(|figure| so_far[figure].max(next[figure]));
                [f_score(precision, recall, self.config.beta), recall, precision]
            }
        }
    }
}

impl Metric for Rouge {
    type Stats = RougeStats;

    fn kinds(&self) -> &[ScoreKind] {
        &self.kinds
    }

    fn signature(&self) -> Signature {
        Signature::of(&self.config)
    }

    fn value(&self, stats: &RougeStats, score: usize) -> f64 {
        stats.mean(score, self.config.measure)
    }

    fn details(&self, stats: &RougeStats, score: usize) -> Details {
        details! {
            "precision": stats.mean(score, Measure::Precision),
            "recall": stats.mean(score, Measure::Recall),
            "f1": stats.mean(score, Measure::F1),
        }
    }

    fn summary(&self, stats: &RougeStats, score: usize) -> String {
        let mean = |measure| stats.mean(score, measure);
        crate::precision_and_recall(mean(Measure::Precision), mean(Measure::Recall))
    }

    fn warnings(&self, stats: &RougeStats) -> Vec<String> {
        let wordless = (stats.wordless > 0).then(|| {
            format!(
                "rouge is 0 for {} of the segments, whose references hold only punctuation or \
                 symbols; to count those, set tokenize to intl",
                stats.wordless
            )
        });
        self.config.tokenize.warning("rouge", stats.misread).into_iter().chain(wordless).collect()
    }
}

impl TextMetric for Rouge {
    type Prepared = PreparedRouge;

    fn prepare(&self, references: &[&str], into: &mut PreparedRouge) -> Result<()> {
        into.encoder.reset();
        into.references.clear();
        for text in references {
            into.encoder.encode(&self.config, text, Side::Reference, &mut into.references)?;
        }
        into.misread = self.config.tokenize.misreads(references);
        into.wordless = into.references.ids.joined().is_empty()
            && !into.misread
            && references.iter().any(|text| !text.trim_start().is_empty());
        Ok(())
    }

    fn measure(&self, text: &str, prepared: &mut PreparedRouge) -> Result<RougeStats> {
        let PreparedRouge { encoder, references, lcs, weighted, skip_bigrams, combined, .. } =
            prepared;
        prepared.hypothesis.clear();
        encoder.encode(&self.config, text, Side::Hypothesis, &mut prepared.hypothesis)?;
        let (hypothesis, id_limit) = (prepared.hypothesis.first(), encoder.id_limit());
        let texts = Texts { hypothesis: hypothesis.ids, references: &references.ids, id_limit };
        let matches = prepared.matcher.count(texts, self.orders, Clip::ByEach);
        let reach = self.config.max_skip.map_or(usize::MAX, |skip| skip.saturating_add(1));

        combined.resize(self.kinds.len(), Figures::default());
        for (index, reference) in references.iter().enumerate() {
            let (h, r) = (hypothesis.ids, reference.ids);
            let sizes = |size: &dyn Fn(usize) -> u64| [size(h.len()), size(r.len())];
            let words = sizes(&|len| len as u64);
            let ngram_matches = |order: usize| matches[index * self.orders + order - 1];
            let is_one_sentence_each = [hypothesis, reference]
                .iter()
                .all(|text| text.sentences.len() <= 1 && text.sentence_tokens() == text.ids.len());
            // Two types may share either result.
            let (mut common, mut pairs) = (None, None);

            for (&kind, combined) in self.config.types.iter().zip(combined.iter_mut()) {
                let (hits, sizes) = match kind {
                    RougeType::N(order) => {
                        (ngram_matches(order) as f64, sizes(&|len| ngram_count(len, order)))
                    }
                    RougeType::Lsum if !is_one_sentence_each => {
                        let sizes =
                            [hypothesis, reference].map(|text| text.sentence_tokens() as u64);
                        (lcs.union_hits(hypothesis, reference, id_limit) as f64, sizes)
                    }
                    RougeType::L | RougeType::Lsum => {
                        (*common.get_or_insert_with(|| lcs.length(h, r, id_limit)) as f64, words)
                    }
                    RougeType::W => (weighted.equivalent_run(h, r, self.config.weight), words),
                    RougeType::S | RougeType::Su => {
                        let pairs = *pairs
                            .get_or_insert_with(|| skip_bigrams.matches(h, r, id_limit, reach));
                        if kind == RougeType::S {
                            (pairs as f64, sizes(&|len| pair_count(len, reach)))
                        } else {
                            (
                                (pairs + ngram_matches(1)) as f64,
                                sizes(&|len| pair_count(len, reach) + len as u64),
                            )
                        }
                    }
                };
                let figures = self.figures(hits, sizes);
                *combined = if index == 0 { figures } else { self.combine(*combined, figures) };
            }
        }

        if self.config.multi_reference == MultiReference::Mean {
            let count = references.ids.iter().len() as f64;
            combined.as_flattened_mut().iter_mut().for_each(|sum| *sum /= count);
        }
        Ok(RougeStats {
            sums: combined.as_flattened().iter().map(|&figure| figure.into()).collect(),
            segments: 1,
            misread: prepared.misread.into(),
            wordless: prepared.wordless.into(),
        })
    }

    fn blank_references(&self) -> BlankReferences {
        self.config.blank_references
    }
}
