//! Word and character error rates.

mod aligned;
mod alternatives;
mod config;
mod grid;
mod keyword_list;
mod keywords;
mod reading;
mod scores;
mod wenet;

use std::borrow::Cow;
use std::cmp::Reverse;
use std::sync::Arc;

use textgauge_core::message::set_to;
use textgauge_core::{
    BlankReferences, Direction, Error, References, Result, Score, ScoreKind, Segment, Signature,
    TextConfig, TextMetric, TranscriptReading, Warning, warning,
};
use textgauge_text::{Id, ScriptCounts, Tokenizer, Tokens, Vocabulary};

use crate::alignment::Rule;
use crate::kernels::{Pair, Workspace};
use crate::symbols::{Scratch, symbols};
use crate::{Alignment, EditCounts, Op};
pub use aligned::{AlignedSegment, ErrorTally, FrequentError};
pub use config::{CerConfig, ErrorSplit, Spaces, WerConfig, WerTokenizer};
use keywords::Keywords;
use reading::{Reading, Unit};
pub use scores::ErrorRateStats;

/// The word error rate with default options, where `references[i]` belongs to `hypotheses[i]`.
///
/// ```
/// let wer = textgauge_edit::wer(&["我用 pytorch 写代码"], &["我用 python 写代码"])?;
/// assert_eq!(wer.score, 1.0 / 6.0);
/// assert_eq!(wer.details["substitutions"], 1);
/// # Ok::<(), textgauge_core::Error>(())
/// ```
///
/// # Errors
/// If there is no segment, the lists differ in length, or a segment has no reference or is too
/// long.
pub fn wer(hypotheses: &[impl AsRef<str>], references: &[impl References]) -> Result<Score> {
    Ok(WerConfig::default().score(hypotheses, references)?.into_first())
}

/// The character error rate with default options.
///
/// ```
/// assert_eq!(textgauge_edit::cer(&["sitting"], &["kitten"])?.score, 0.5);
/// # Ok::<(), textgauge_core::Error>(())
/// ```
///
/// # Errors
/// If there is no segment, the lists differ in length, or a segment has no reference or is too
/// long.
pub fn cer(hypotheses: &[impl AsRef<str>], references: &[impl References]) -> Result<Score> {
    Ok(CerConfig::default().score(hypotheses, references)?.into_first())
}

pub(crate) fn error_rate_kind(name: &'static str) -> ScoreKind {
    ScoreKind { direction: Direction::LowerIsBetter, ..ScoreKind::fraction(Cow::Borrowed(name)) }
}

pub(crate) fn unsegmented_warning(segments: u64) -> Option<Warning> {
    (segments > 0).then(|| {
        warning!(
            Tokenization,
            "{segments} segments are in a script without spaces, so whole phrases counted as \
             words; set {} to split them",
            set_to("tokenize", "mixed")
        )
    })
}

/// WER or CER, built by [`WerConfig`] or [`CerConfig`]. They agree with jiwer 4.0.0, kaldialign
/// 0.12.0, sclite 2.10 and WeNet's script under those presets.
///
/// The rate is a fraction that can pass 1. Without any reference token it is the number of
/// insertions. Of several references, the one with the fewest errors counts.
#[derive(Clone, Debug)]
pub struct ErrorRate {
    kinds: Vec<ScoreKind>,
    signature: Signature,
    reading: Reading,
    rule: Rule,
    alternatives: bool,
    keywords: Option<Arc<Keywords>>,
    blank_references: BlankReferences,
}

/// A segment's references for [`ErrorRate`], with scratch space.
#[derive(Default)]
pub struct PreparedTranscripts {
    /// Only the first `count` are in use; the rest keep their memory.
    references: Vec<Reference>,
    count: usize,
    /// The counts that lead to warnings.
    doubts: ErrorRateStats,
    hypothesis: Tokens,
    text: reading::Buffers,
    aligner: Aligner,
}

#[derive(Default)]
struct Reference {
    tokens: Tokens,
    /// The text as given, if `tokens` depend on the hypothesis.
    with_alternatives: Option<String>,
}

#[derive(Default)]
struct Aligner {
    vocabulary: Vocabulary,
    ids: Vec<Id>,
    work: Workspace,
    characters: Scratch,
    ops: Vec<Op>,
}

impl Aligner {
    /// Numbers the tokens, and does a `job` of the metric's rule on them, with `ops` for its steps.
    #[inline]
    fn run<T>(
        &mut self,
        metric: &ErrorRate,
        reference: &Tokens,
        hypothesis: &Tokens,
        job: fn(Rule, Pair, &mut Workspace, &mut Vec<Op>) -> Result<T>,
    ) -> Result<T> {
        let (pair, work) = match metric.reading.unit {
            Unit::Characters { graphemes, .. } => {
                self.characters.texts(reference.text(), hypothesis.text(), graphemes)
            }
            Unit::Words(_) => {
                self.vocabulary.clear();
                self.ids.clear();
                self.vocabulary.intern(reference, &mut self.ids);
                self.vocabulary.look_up(hypothesis, &mut self.ids);
                let (source, target) = self.ids.split_at(reference.len());
                (Pair { source, target, id_limit: self.vocabulary.id_limit() }, &mut self.work)
            }
        };
        job(metric.rule, pair, work, &mut self.ops)
    }

    /// The plain reading of `reference` that suits `hypothesis` best. Spaces play no part in that.
    #[cold]
    fn choose(&mut self, metric: &ErrorRate, reference: &str, hypothesis: &str) -> Result<String> {
        let (mut tokens, mut buffers) = (Tokens::default(), reading::Buffers::default());
        self.vocabulary.clear();
        let mut number = |text: &str, ids: &mut Vec<Id>| {
            let text = metric.reading.clean(text, &mut buffers);
            match metric.reading.unit {
                Unit::Words(_) => metric.reading.split(text, &mut tokens),
                Unit::Characters { .. } => Tokenizer::Char.split(text, &mut tokens),
            }
            self.vocabulary.intern(&tokens, ids);
        };
        self.ids.clear();
        number(hypothesis, &mut self.ids);
        alternatives::choose(reference, &self.ids, number, metric.rule, &mut self.work)
    }
}

impl ErrorRate {
    /// The alignment from which a segment's counts come.
    ///
    /// ```
    /// use textgauge_edit::{Op, TextConfig, WerConfig};
    ///
    /// let aligned = WerConfig::default().build()?.align("a cat", &["the cat"])?;
    /// assert_eq!(aligned.steps().next(), Some((Op::Substitute, Some("the"), Some("a"))));
    /// # Ok::<(), textgauge_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is no reference, or a text is too long.
    pub fn align(&self, hypothesis: &str, references: &[&str]) -> Result<AlignedSegment> {
        self.align_with(hypothesis, references, &mut PreparedTranscripts::default())
    }

    /// [`align`](Self::align) with buffers that can serve the next segment too.
    ///
    /// # Errors
    /// If there is no reference, or a text is too long.
    pub fn align_with(
        &self,
        hypothesis: &str,
        references: &[&str],
        buffers: &mut PreparedTranscripts,
    ) -> Result<AlignedSegment> {
        Error::check_sizes(references).and(Error::check_sizes(&[hypothesis]))?;
        let mut kept = Vec::new();
        let references = self.blank_references.select(references, &mut kept)?;
        self.prepare(Segment::of_references(references), buffers)?;
        let best = if buffers.count == 1 { 0 } else { self.best_reference(hypothesis, buffers)?.0 };
        self.choose_alternatives(hypothesis, buffers)?;
        let (reference, tokens, ops) = self.align_to(best, hypothesis, buffers)?;
        let strings = |tokens: &Tokens| match self.reading.unit {
            Unit::Words(_) => tokens.iter().map(String::from).collect(),
            Unit::Characters { graphemes, .. } => {
                symbols(tokens.text(), graphemes).into_iter().map(String::from).collect()
            }
        };
        Ok(AlignedSegment {
            reference: strings(reference),
            hypothesis: strings(tokens),
            alignment: Alignment::new(ops.into(), self.rule.weights),
        })
    }

    /// The tokens of the reference at `position`, those of `hypothesis`, and their alignment.
    fn align_to<'a>(
        &self,
        position: usize,
        hypothesis: &str,
        prepared: &'a mut PreparedTranscripts,
    ) -> Result<(&'a Tokens, &'a Tokens, &'a [Op])> {
        let PreparedTranscripts { references, hypothesis: tokens, text, aligner, .. } = prepared;
        self.reading.split(self.reading.clean(hypothesis, text), tokens);
        let reference = &references[position].tokens;
        aligner.run(self, reference, tokens, Rule::align)?;
        Ok((reference, tokens, &aligner.ops))
    }

    #[inline]
    fn choose_alternatives(
        &self,
        hypothesis: &str,
        prepared: &mut PreparedTranscripts,
    ) -> Result<()> {
        for Reference { tokens, with_alternatives } in &mut prepared.references[..prepared.count] {
            if let Some(reference) = with_alternatives {
                let chosen = prepared.aligner.choose(self, reference, hypothesis)?;
                self.reading.split(self.reading.clean(&chosen, &mut prepared.text), tokens);
            }
        }
        Ok(())
    }

    /// The position and counts of the reference with the fewest errors; of those, the longest.
    #[inline]
    fn best_reference(
        &self,
        given: &str,
        prepared: &mut PreparedTranscripts,
    ) -> Result<(usize, EditCounts)> {
        self.choose_alternatives(given, prepared)?;
        let PreparedTranscripts { references, count, hypothesis, text, aligner, .. } = prepared;
        let (references, clean) = (&references[..*count], self.reading.clean(given, text));
        // Most utterances of a good recogniser are right, and need not even be cut into words.
        if let [only] = references
            && only.tokens.text() == clean
        {
            let hits = match self.reading.unit {
                Unit::Words(_) => only.tokens.len(),
                Unit::Characters { graphemes: false, .. } => clean.chars().count(),
                Unit::Characters { graphemes: true, .. } => symbols(clean, true).len(),
            };
            return Ok((0, EditCounts { hits: hits as u64, ..EditCounts::default() }));
        }
        self.reading.split(clean, hypothesis);
        let rank = |counts: &EditCounts| (counts.errors(), Reverse(counts.source_len()));
        let mut best = (0, EditCounts::default());
        for (at, reference) in references.iter().enumerate() {
            let counts = aligner.run(self, &reference.tokens, hypothesis, Rule::count)?;
            if at == 0 || rank(&counts) < rank(&best.1) {
                best = (at, counts);
            }
        }
        Ok(best)
    }
}

impl TextMetric for ErrorRate {
    type Prepared = PreparedTranscripts;

    fn prepare(&self, segment: Segment, into: &mut PreparedTranscripts) -> Result<()> {
        into.count = segment.references.len();
        if into.references.len() < into.count {
            into.references.resize_with(into.count, Reference::default);
        }
        let cuts_at_spaces = self.reading.unit.cuts_only_at_spaces();
        into.doubts.unsegmented =
            u64::from(cuts_at_spaces && ScriptCounts::has_phrases(segment.references));
        into.doubts.unread_alternatives = 0;
        for (&text, reference) in segment.references.iter().zip(&mut into.references) {
            let has_markup = alternatives::may_occur_in(text);
            reference.with_alternatives = (has_markup && self.alternatives).then(|| text.into());
            if reference.with_alternatives.is_none() {
                into.doubts.unread_alternatives |=
                    u64::from(has_markup && alternatives::seem_meant_in(text));
                self.reading.split(self.reading.clean(text, &mut into.text), &mut reference.tokens);
            }
        }
        Ok(())
    }

    fn measure(
        &self,
        hypothesis: &str,
        references: &mut PreparedTranscripts,
    ) -> Result<ErrorRateStats> {
        let (best, counts) = self.best_reference(hypothesis, references)?;
        let mut on_keywords = EditCounts::default();
        if let Some(keywords) = &self.keywords {
            let (reference, hypothesis, ops) = self.align_to(best, hypothesis, references)?;
            on_keywords = keywords.count(ops, reference, hypothesis, self.reading.unit);
        }
        Ok(ErrorRateStats {
            counts,
            wrong_segments: u64::from(counts.errors() > 0),
            keywords: on_keywords,
            ..references.doubts
        })
    }

    fn score_grid(&self, hypotheses: &[&str], references: &[&str], _: usize) -> Option<Vec<f64>> {
        self.grid(hypotheses, references)
    }

    fn transcript_reading(&self) -> Option<TranscriptReading> {
        let Reading { unit, normalizer, lowercase_ascii, remove_punctuation, .. } = self.reading;
        let is_wenets = unit == Unit::Words(WerTokenizer::Wenet);
        Some(TranscriptReading {
            ignores_case: normalizer.lowercase || lowercase_ascii || is_wenets,
            ignores_punctuation: remove_punctuation || is_wenets,
            has_alternatives: self.alternatives,
        })
    }

    fn blank_references(&self) -> BlankReferences {
        self.blank_references
    }
}
