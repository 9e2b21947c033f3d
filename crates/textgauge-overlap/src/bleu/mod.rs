//! BLEU.

mod among;
mod config;
mod formula;

use serde::{Deserialize, Serialize};
use textgauge_core::message::set_to;
use textgauge_core::{
    Aggregate, BlankReferences, ComparedToken, Counts, Details, Metric, Result, ScoreKind, Segment,
    Signature, TextConfig, TextMetric, Warning, details, impl_stats, warning,
};
use textgauge_text::id_limit;

pub use among::{SelfBleu, SelfBleuConfig};
pub use config::{BleuConfig, BleuSmoothing, EffectiveOrder};

use crate::grid::{Block, by_blocks};
use crate::ngrams::{Clip, NgramMatcher, ngram_count};
use crate::spacing;
use crate::words::{Reading, Words};

/// BLEU, built from a [`BleuConfig`].
#[derive(Clone, Debug)]
pub struct Bleu {
    config: BleuConfig,
    reading: Reading,
    kinds: Vec<ScoreKind>,
}

impl TextConfig for BleuConfig {
    type Metric = Bleu;

    fn build(&self) -> Result<Bleu> {
        let mut reading =
            Reading::new(self.tokenize, self.tokenizer_model.as_deref(), self.lowercase, self.nfc)?;
        reading.every_character = self.whitespace;
        reading.other_whitespace = self.other_whitespace;
        let config = Self { tokenizer_model: reading.signed_model(), ..self.settled()? };
        let kinds = if config.each_order {
            let name = |order| ScoreKind::fraction(format!("bleu{order}").into());
            (1..=config.max_order).map(name).collect()
        } else {
            vec![ScoreKind::fraction("bleu".into())]
        };
        Ok(Bleu { config, reading, kinds })
    }
}

/// What [`Bleu`] keeps of some segments.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct BleuStats {
    /// Clipped matches, by order.
    matches: Counts<u64, 4>,
    /// The hypothesis's n-grams, by order.
    totals: Counts<u64, 4>,
    hypothesis_length: u64,
    /// The length of the reference closest to the hypothesis, or of the shortest.
    reference_length: u64,
    /// Segments that a pinned tokenizer cannot read.
    misread: u64,
    /// Segments that `skip_empty_references` has left out.
    #[serde(default, skip_serializing_if = "spacing::is_zero")]
    left_out: u64,
}
impl_stats!(BleuStats { matches, totals, hypothesis_length, reference_length, misread, left_out });

impl BleuStats {
    /// Counts that were made elsewhere: the clipped `matches` and the hypotheses' n-grams, by order.
    pub fn of_counts(
        matches: &[u64],
        totals: &[u64],
        hypothesis_length: u64,
        reference_length: u64,
    ) -> Self {
        Self {
            matches: matches.iter().copied().collect(),
            totals: totals.iter().copied().collect(),
            hypothesis_length,
            reference_length,
            ..Self::default()
        }
    }
}

#[derive(Default)]
pub struct PreparedBleu {
    words: Words,
    matcher: NgramMatcher,
    is_left_out: bool,
}

impl Bleu {
    /// The statistics of a hypothesis of that `length`, as yet without a match.
    #[inline]
    fn unmatched(&self, length: usize, reference_length: usize, misread: bool) -> BleuStats {
        let (orders, least) = (self.config.max_order, self.config.pad_totals.into());
        BleuStats {
            matches: Counts::zeros(orders),
            totals: (0..orders)
                .map(|shorter| ngram_count(length, shorter + 1).max(least))
                .collect(),
            hypothesis_length: length as u64,
            reference_length: reference_length as u64,
            misread: misread.into(),
            left_out: 0,
        }
    }

    fn score_block(&self, block: &Block, score: usize) -> Option<Vec<f64>> {
        let mut words = Words::default();
        words.read_references(self.reading.pinned_to(block.tokenizer), &block.texts).ok()?;
        let ids = &words.references;
        let orders = block.match_orders(ids, id_limit(ids.joined()), self.config.max_order);
        let lengths: Vec<_> = ids.iter().map(<[_]>::len).collect();
        let (of_rows, of_columns) = lengths.split_at(block.rows);
        let mut rows: Vec<_> = of_rows.iter().map(|&len| self.unmatched(len, 0, false)).collect();
        Some(block.scores(|row, column| {
            let stats = &mut rows[row];
            stats.reference_length = of_columns[column] as u64;
            for (count, order) in stats.matches.iter_mut().zip(&orders) {
                *count = order.matches[column][row].into();
            }
            self.segment_value(stats, score)
        }))
    }

    fn precisions(&self, stats: &BleuStats, score: usize) -> Vec<f64> {
        // Without any match the score is 0, and no smoothing but add-one applies.
        let is_smoothed = stats.matches.at(0) > 0 || self.config.smooth == BleuSmoothing::AddOne;
        let mut precisions: Vec<_> =
            formula::precisions(&self.config, stats).filter(|_| is_smoothed).collect();
        precisions.resize(self.orders(score), 0.0);
        precisions
    }

    fn orders(&self, score: usize) -> usize {
        if self.config.each_order { score + 1 } else { self.config.max_order }
    }
}

/// The one of `lengths` that is nearest to `length`, the shorter on a tie.
#[inline]
fn closest_length(lengths: impl Iterator<Item = usize>, length: usize) -> usize {
    lengths.min_by_key(|&other| (other.abs_diff(length), other)).unwrap_or_default()
}

impl Metric for Bleu {
    type Stats = BleuStats;

    fn kinds(&self) -> &[ScoreKind] {
        &self.kinds
    }

    fn signature(&self) -> Signature {
        let rare = [
            "shortest_reference",
            "pad_totals",
            "whitespace",
            "other_whitespace",
            "skip_empty_references",
        ];
        Signature::of(&self.config).without_unset(&rare)
    }

    fn value(&self, stats: &BleuStats, score: usize) -> f64 {
        let effective = self.config.effective_order == EffectiveOrder::Always;
        formula::bleu(&self.config, stats, self.orders(score), effective)
    }

    fn segment_value(&self, stats: &BleuStats, score: usize) -> f64 {
        let effective = self.config.effective_order != EffectiveOrder::Never;
        formula::bleu(&self.config, stats, self.orders(score), effective)
    }

    fn details(&self, stats: &BleuStats, score: usize) -> Details {
        let orders = self.orders(score);
        let by_order =
            |counts: &Counts<u64, 4>| (0..orders).map(|n| counts.at(n)).collect::<Vec<_>>();
        details! {
            "counts": by_order(&stats.matches),
            "totals": by_order(&stats.totals),
            "precisions": self.precisions(stats, score),
            "brevity_penalty": formula::brevity_penalty(&self.config, stats),
            "hypothesis_length": stats.hypothesis_length,
            "reference_length": stats.reference_length,
        }
    }

    fn summary(&self, stats: &BleuStats, score: usize) -> String {
        let precisions = self.precisions(stats, score).into_iter();
        format!(
            "{}  brevity {:.3}  length {}/{}",
            precisions.map(|share| format!("{:.1}", 100.0 * share)).collect::<Vec<_>>().join("/"),
            formula::brevity_penalty(&self.config, stats),
            stats.hypothesis_length,
            stats.reference_length
        )
    }

    fn warnings(&self, stats: &BleuStats) -> Vec<Warning> {
        let order = self.config.max_order;
        let is_zero_for_shortness = stats.matches.at(0) > 0
            && self.config.aggregate == Aggregate::Pooled
            && self.config.effective_order != EffectiveOrder::Always
            && formula::precisions(&self.config, stats).count() < order
            && self.value(stats, 0) == 0.0;
        let too_short = is_zero_for_shortness.then(|| {
            warning!(
                Degenerate,
                "bleu is 0 because no hypothesis has {order} tokens; set {}",
                set_to("effective_order", "always")
            )
        });
        self.config.tokenize.warning("bleu", stats.misread).into_iter().chain(too_short).collect()
    }

    fn left_out(&self, stats: &BleuStats) -> u64 {
        stats.left_out
    }

    fn aggregate(&self) -> Aggregate {
        self.config.aggregate
    }

    fn compared_tokens(&self, text: &str, references: &[&str]) -> Option<Vec<ComparedToken>> {
        Some(self.reading.compared_tokens(text, references))
    }
}

impl TextMetric for Bleu {
    type Prepared = PreparedBleu;

    fn prepare(&self, segment: Segment, into: &mut PreparedBleu) -> Result<()> {
        into.is_left_out =
            self.config.skip_empty_references && spacing::are_empty(segment.references);
        into.words.read_references(self.reading, segment.references)?;
        Ok(())
    }

    fn measure(&self, hypothesis: &str, prepared: &mut PreparedBleu) -> Result<BleuStats> {
        if prepared.is_left_out {
            return Ok(BleuStats { left_out: 1, ..BleuStats::default() });
        }
        let misread = prepared.words.misread;
        let texts = prepared.words.read_hypothesis(self.reading, hypothesis);
        let length = texts.hypothesis.len();
        let wanted = if self.config.shortest_reference { 0 } else { length };
        let closest = closest_length(texts.references.iter().map(<[_]>::len), wanted);
        let mut stats = self.unmatched(length, closest, misread);
        let matches = prepared.matcher.count(texts, self.config.max_order, Clip::ByAny);
        stats.matches.iter_mut().zip(matches).for_each(|(count, &found)| *count = found);
        Ok(stats)
    }

    fn score_grid(
        &self,
        hypotheses: &[&str],
        references: &[&str],
        score: usize,
    ) -> Option<Vec<f64>> {
        if self.config.skip_empty_references {
            return None;
        }
        let tokenizer_for = |reference: &str| self.reading.tokenizer(&[reference]);
        by_blocks(hypotheses, references, &tokenizer_for, &|block| self.score_block(block, score))
    }

    fn blank_references(&self) -> BlankReferences {
        self.config.blank_references
    }
}
