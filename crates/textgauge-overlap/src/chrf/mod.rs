//! chrF and chrF++.

mod config;
mod grid;

use serde::{Deserialize, Serialize};
use textgauge_core::{
    Aggregate, BlankReferences, ComparedToken, Counts, Details, Error, MAX_ORDER, Metric, Result,
    ScoreKind, Segment, Signature, TextConfig, TextMetric, Warning, details, impl_stats,
};
use textgauge_text::{Id, Normalizer, ScriptCounts, Sequences, Tokenizer, append_characters};

pub use config::ChrfConfig;

use crate::grid::by_blocks;
use crate::ngrams::{Clip, NgramMatcher, Texts, ngram_count};
use crate::words::{Words, tokens_of};
use crate::{check_not_negative, f_score};

/// chrF, built from a [`ChrfConfig`].
#[derive(Clone, Debug)]
pub struct Chrf {
    config: ChrfConfig,
}

impl TextConfig for ChrfConfig {
    type Metric = Chrf;

    fn build(&self) -> Result<Chrf> {
        Error::check_limit("the n-gram order", self.char_order.max(self.word_order), MAX_ORDER)?;
        if self.char_order + self.word_order == 0 {
            return Err(Error::option("char_order", "must be at least 1 if word_order is 0"));
        }
        check_not_negative("beta", self.beta)?;
        Ok(Chrf { config: self.clone() })
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ChrfStats {
    /// For each character order and then each word order: the n-grams of the hypothesis, those of
    /// the best reference, and the matches.
    counts: Counts<u64, 24>,
    /// Segments whose words are whole phrases of an unspaced script.
    misread: u64,
}
impl_stats!(ChrfStats { counts, misread });

impl ChrfStats {
    fn by_order(&self) -> &[[u64; 3]] {
        self.counts.as_chunks().0
    }
}

#[derive(Default)]
pub struct PreparedChrf {
    buffer: String,
    reference_chars: Sequences,
    hypothesis_chars: Vec<Id>,
    words: Words,
    misread: bool,
    matcher: NgramMatcher,
    /// Each reference's counts, laid out as in [`ChrfStats`].
    candidates: Vec<[u64; 3]>,
}

impl Chrf {
    fn normalizer(&self) -> Normalizer {
        Normalizer { nfc: self.config.nfc, lowercase: self.config.lowercase }
    }

    fn word_tokenizer(&self, references: &[&str]) -> Tokenizer {
        let ChrfConfig { word_order, split_unspaced, .. } = self.config;
        let split =
            word_order > 0 && split_unspaced && ScriptCounts::if_any_unspaced(references).is_some();
        if split { Tokenizer::ChrfMixed } else { Tokenizer::ChrfWords }
    }

    fn f_score(&self, orders: &[[u64; 3]]) -> f64 {
        const EPSILON: f64 = 1e-16;
        if !self.config.eps_smoothing {
            let (precision, recall) = mean_precision_and_recall(orders);
            return f_score(precision, recall, self.config.beta);
        }
        let of_order = |&[hypothesis, reference, matches]: &[u64; 3]| {
            let share_of = |total| if total > 0 { matches as f64 / total as f64 } else { EPSILON };
            let (precision, recall) = (share_of(hypothesis), share_of(reference));
            if precision + recall > 0.0 {
                f_score(precision, recall, self.config.beta)
            } else {
                EPSILON
            }
        };
        orders.iter().map(of_order).sum::<f64>() / orders.len() as f64
    }
}

/// One order's counts. sacreBLEU does not count n-grams of an order that the reference lacks.
#[inline]
fn ngram_counts(hypothesis: u64, reference: u64, matches: u64) -> [u64; 3] {
    [if reference > 0 { hypothesis } else { 0 }, reference, matches]
}

/// The means over the orders of which both sides have n-grams.
fn mean_precision_and_recall(orders: &[[u64; 3]]) -> (f64, f64) {
    let (mut precision, mut recall, mut count) = (0.0, 0.0, 0.0);
    for &[hypothesis, reference, matches] in orders {
        if hypothesis > 0 && reference > 0 {
            precision += matches as f64 / hypothesis as f64;
            recall += matches as f64 / reference as f64;
            count += 1.0;
        }
    }
    if count > 0.0 { (precision / count, recall / count) } else { (0.0, 0.0) }
}

impl Metric for Chrf {
    type Stats = ChrfStats;

    fn kinds(&self) -> &[ScoreKind] {
        const { &[ScoreKind::fraction(std::borrow::Cow::Borrowed("chrf"))] }
    }

    fn signature(&self) -> Signature {
        Signature::of(&self.config)
    }

    fn value(&self, stats: &ChrfStats, _: usize) -> f64 {
        self.f_score(stats.by_order())
    }

    fn details(&self, stats: &ChrfStats, _: usize) -> Details {
        let column = |at: usize| stats.by_order().iter().map(|row| row[at]).collect::<Vec<_>>();
        let (precision, recall) = mean_precision_and_recall(stats.by_order());
        details! {
            "precision": precision,
            "recall": recall,
            "counts": column(2),
            "hypothesis_totals": column(0),
            "reference_totals": column(1),
        }
    }

    fn summary(&self, stats: &ChrfStats, _: usize) -> String {
        let (precision, recall) = mean_precision_and_recall(stats.by_order());
        crate::precision_and_recall(precision, recall)
    }

    fn warnings(&self, stats: &ChrfStats) -> Vec<Warning> {
        Vec::from_iter(crate::tokenize::unsplit_warning("chrf's word n-grams", stats.misread))
    }

    fn aggregate(&self) -> Aggregate {
        self.config.aggregate
    }

    fn compared_tokens(&self, text: &str, _: &[&str]) -> Option<Vec<ComparedToken>> {
        // Marks on character n-grams could not be read, so the words stand in for them.
        Some(tokens_of(self.normalizer().apply(text, &mut String::new()), Tokenizer::ChrfMixed))
    }
}

impl TextMetric for Chrf {
    type Prepared = PreparedChrf;

    fn prepare(&self, segment: Segment, into: &mut PreparedChrf) -> Result<()> {
        let ChrfConfig { word_order, whitespace, split_unspaced, .. } = self.config;
        into.reference_chars.clear();
        into.misread =
            word_order > 0 && !split_unspaced && ScriptCounts::has_phrases(segment.references);
        if word_order > 0 {
            into.words.reset(self.word_tokenizer(segment.references));
        }
        for reference in segment.references {
            let text = self.normalizer().apply(reference, &mut into.buffer);
            into.reference_chars.push(|ids| append_characters(text, whitespace, ids));
            if word_order > 0 {
                into.words.add_reference(text);
            }
        }
        Ok(())
    }

    fn measure(&self, hypothesis: &str, prepared: &mut PreparedChrf) -> Result<ChrfStats> {
        let ChrfConfig { char_order, word_order, whitespace, .. } = self.config;
        let PreparedChrf { reference_chars, hypothesis_chars, matcher, candidates, .. } = prepared;
        let text = self.normalizer().apply(hypothesis, &mut prepared.buffer);
        let width = char_order + word_order;
        candidates.resize(reference_chars.iter().len() * width, [0; 3]);
        let mut record = |texts: Texts, first_column: usize, orders: usize| {
            let matches = matcher.count(texts, orders, Clip::ByEach);
            for (row, reference) in texts.references.iter().enumerate() {
                for order in 0..orders {
                    candidates[row * width + first_column + order] = ngram_counts(
                        ngram_count(texts.hypothesis.len(), order + 1),
                        ngram_count(reference.len(), order + 1),
                        matches[row * orders + order],
                    );
                }
            }
        };

        hypothesis_chars.clear();
        append_characters(text, whitespace, hypothesis_chars);
        record(Texts::of_characters(hypothesis_chars, reference_chars), 0, char_order);
        if word_order > 0 {
            record(prepared.words.with_hypothesis(text), char_order, word_order);
        }

        let mut best = (f64::NEG_INFINITY, &candidates[..width]);
        if candidates.len() > width {
            for candidate in candidates.chunks(width) {
                // As a percentage, since sacreBLEU's ties, which the first wins, are between those.
                let score = 100.0 * self.f_score(candidate);
                if score > best.0 {
                    best = (score, candidate);
                }
            }
        }
        let counts = best.1.as_flattened().iter().copied().collect();
        Ok(ChrfStats { counts, misread: prepared.misread.into() })
    }

    fn score_grid(&self, hypotheses: &[&str], references: &[&str], _: usize) -> Option<Vec<f64>> {
        let tokenizer_for = |reference: &str| self.word_tokenizer(&[reference]);
        by_blocks(hypotheses, references, &tokenizer_for, &|block| Some(self.score_block(block)))
    }

    fn blank_references(&self) -> BlankReferences {
        self.config.blank_references
    }
}
