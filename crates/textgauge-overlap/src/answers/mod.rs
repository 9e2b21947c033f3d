//! Exact match and token F1, for short answers to questions.

mod articles;
mod config;
mod marks;
mod normalize;

use serde::{Deserialize, Serialize};
use textgauge_core::{
    BlankReferences, ComparedToken, Config, Details, Fixed, Metric, Result, ScoreKind, Segment,
    Signature, TextMetric, Warning, details, impl_stats,
};
use textgauge_text::ScriptCounts;

pub use config::{ExactMatchConfig, RemovePunctuation, TokenF1Config};
use normalize::{Buffers, Rules};

use crate::ngrams::{Clip, NgramMatcher};
use crate::words::{Words, tokens_of};
use crate::{f_score, share};

/// Exact match or token F1, built from an [`ExactMatchConfig`] or a [`TokenF1Config`].
#[derive(Clone, Debug)]
pub struct Answers {
    signature: Signature,
    kinds: [ScoreKind; 1],
    comparison: Comparison,
    rules: Rules,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Comparison {
    Equal,
    SharedWords,
}

impl Answers {
    fn new<C: Config>(config: &C, comparison: Comparison, rules: Rules) -> Self {
        let (signature, kinds) = (Signature::of(config), [ScoreKind::fraction(C::NAME.into())]);
        Self { signature, kinds, comparison, rules }
    }
}

/// Sums over the segments, each against its best reference.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct AnswerStats {
    score: Fixed,
    precision: Fixed,
    recall: Fixed,
    segments: u64,
    /// Segments whose words are whole phrases of an unspaced script.
    #[serde(default)]
    misread: u64,
}
impl_stats!(AnswerStats { score, precision, recall, segments, misread });

impl AnswerStats {
    fn of([score, precision, recall]: [f64; 3]) -> Self {
        Self {
            score: score.into(),
            precision: precision.into(),
            recall: recall.into(),
            segments: 1,
            misread: 0,
        }
    }

    fn mean(&self, sum: Fixed) -> f64 {
        sum.to_f64() / self.segments as f64
    }
}

#[derive(Default)]
pub struct PreparedAnswers {
    buffers: Buffers,
    words: Words,
    matcher: NgramMatcher,
}

impl Metric for Answers {
    type Stats = AnswerStats;

    fn kinds(&self) -> &[ScoreKind] {
        &self.kinds
    }

    fn signature(&self) -> Signature {
        self.signature.clone()
    }

    fn value(&self, stats: &AnswerStats, _: usize) -> f64 {
        stats.mean(stats.score)
    }

    fn details(&self, stats: &AnswerStats, _: usize) -> Details {
        match self.comparison {
            Comparison::Equal => details! { "matches": stats.score.to_f64() as u64 },
            Comparison::SharedWords => details! {
                "precision": stats.mean(stats.precision),
                "recall": stats.mean(stats.recall),
            },
        }
    }

    fn summary(&self, stats: &AnswerStats, _: usize) -> String {
        match self.comparison {
            Comparison::Equal => format!("{} of {}", stats.score.to_f64(), stats.segments),
            Comparison::SharedWords => {
                crate::precision_and_recall(stats.mean(stats.precision), stats.mean(stats.recall))
            }
        }
    }

    fn warnings(&self, stats: &AnswerStats) -> Vec<Warning> {
        Vec::from_iter(crate::tokenize::unsplit_warning("token_f1's words", stats.misread))
    }

    fn compared_tokens(&self, text: &str, _: &[&str]) -> Option<Vec<ComparedToken>> {
        let mut buffers = Buffers::default();
        let text = self.rules.apply(text, !self.rules.keep_something, &mut buffers);
        Some(tokens_of(text, self.rules.tokenizer()))
    }
}

impl TextMetric for Answers {
    type Prepared = PreparedAnswers;

    fn prepare(&self, segment: Segment, into: &mut PreparedAnswers) -> Result<()> {
        into.words.reset(self.rules.tokenizer());
        for reference in segment.references {
            let text = self.rules.apply(reference, !self.rules.keep_something, &mut into.buffers);
            into.words.add_reference(text);
        }
        into.words.misread = self.comparison == Comparison::SharedWords
            && !self.rules.split_unspaced
            && ScriptCounts::has_phrases(segment.references);
        Ok(())
    }

    fn measure(&self, hypothesis: &str, prepared: &mut PreparedAnswers) -> Result<AnswerStats> {
        let PreparedAnswers { buffers, words, matcher } = prepared;
        let misread = words.misread.into();
        let stats = |figures| Ok(AnswerStats { misread, ..AnswerStats::of(figures) });
        let has_no_answer = words.references.joined().is_empty();
        let may_vanish = has_no_answer || !self.rules.keep_something;
        let texts = words.with_hypothesis(self.rules.apply(hypothesis, may_vanish, buffers));
        let (answer, mut references) = (texts.hypothesis, texts.references.iter());
        let all_or_nothing = |is_right: bool| stats([f64::from(is_right); 3]);
        // As in SQuAD 2.0, a reference of which nothing is left counts only if all are like it.
        if answer.is_empty() {
            return all_or_nothing(has_no_answer);
        }
        if self.comparison == Comparison::Equal {
            return all_or_nothing(references.any(|reference| reference == answer));
        }
        let mut best = [0.0; 3];
        for (&shared, reference) in matcher.count(texts, 1, Clip::ByEach).iter().zip(references) {
            let [precision, recall] =
                [answer, reference].map(|ids| share(shared, ids.len() as u64));
            let f1 = f_score(precision, recall, 1.0);
            if f1 > best[0] {
                best = [f1, precision, recall];
            }
        }
        stats(best)
    }

    fn blank_references(&self) -> BlankReferences {
        BlankReferences::Missing
    }
}
