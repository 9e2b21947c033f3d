//! Meteor 1.5 (Denkowski and Lavie, 2014), with the data of the user's copy of that tool.
//!
//! All stages make their [`offers`] at once, a [`beam`] picks among them, and matches are weighed
//! by their stage and by whether their words are function words.

mod beam;
mod data;
mod offers;
mod paraphrases;
mod retokenize;

use textgauge_core::{Error, Result};
use textgauge_text::Normalizer;

pub(super) use data::Data;

use super::{Link, MeteorAlignment, MeteorConfig, MeteorStats, Stage};
use crate::tokenize::{SemanticTokenizer, Split, Splitter};
use offers::{Offer, Text};

/// Each word of a text is compared with each of the other.
const MOST_TOKENS: usize = 5000;

/// A segment's references, and the space to align a hypothesis with them.
#[derive(Default)]
pub(super) struct Prepared {
    split: Split,
    references: Vec<Text>,
    offers: Vec<Offer>,
    beam: beam::Beam,
}

#[derive(Clone, Copy)]
pub(super) struct Universal<'a> {
    pub(super) config: &'a MeteorConfig,
    pub(super) data: &'a Data,
}

/// A hypothesis against its best reference.
struct Best {
    hypothesis: Text,
    reference: usize,
    links: Vec<Offer>,
    stats: MeteorStats,
}

impl Universal<'_> {
    /// Returns whether any of the `references` has a token.
    pub(super) fn prepare(self, references: &[&str], into: &mut Prepared) -> Result<bool> {
        let texts = references.iter().map(|text| self.read(text, &mut into.split));
        into.references = texts.collect::<Result<_>>()?;
        Ok(into.references.iter().any(|text| !text.words.is_empty()))
    }

    pub(super) fn measure(self, hypothesis: &str, prepared: &mut Prepared) -> Result<MeteorStats> {
        Ok(self.best(hypothesis, prepared)?.stats)
    }

    /// Each word of a phrase is linked to the word at its place in the other, or to the last.
    pub(super) fn align(
        self,
        hypothesis: &str,
        prepared: &mut Prepared,
    ) -> Result<MeteorAlignment> {
        let Best { hypothesis, reference, mut links, stats } = self.best(hypothesis, prepared)?;
        links.sort_by_key(|link| link.spans[0].start);
        let words = |Offer { spans: [ours, theirs], stage }| {
            ours.clone().map(move |hypothesis| {
                let reference = (theirs.start + hypothesis - ours.start).min(theirs.end - 1);
                Link { hypothesis, reference, stage }
            })
        };
        Ok(MeteorAlignment {
            score: stats.score(self.config),
            hypothesis: hypothesis.spellings(),
            reference: prepared.references[reference].spellings(),
            links: links.into_iter().flat_map(words).collect(),
            chunks: stats.chunks as usize,
            exact: false,
        })
    }

    fn read(self, text: &str, split: &mut Split) -> Result<Text> {
        // Whether a full stop ends a sentence goes by case.
        let tokens = Splitter { lowercase: false, ..self.config.splitter() }.split(text, split);
        let what = "the number of tokens in a text for Meteor 1.5";
        Error::check_limit(what, tokens.len(), MOST_TOKENS)?;
        let mut text = tokens.iter().collect::<Vec<_>>().join(" ");
        if self.config.retokenize {
            // Even a doubled space can change where the tool cuts.
            let given = if self.config.tokenize == SemanticTokenizer::Whitespace {
                tokens.text()
            } else {
                &text
            };
            text = retokenize::retokenize(given, &self.data.abbreviations);
            Error::check_limit(what, text.split(' ').count(), MOST_TOKENS)?;
        }
        let normalizer = Normalizer { nfc: false, lowercase: self.config.lowercase };
        Ok(Text::new(normalizer.apply(&text, &mut String::new()), self.data))
    }

    fn best(self, hypothesis: &str, prepared: &mut Prepared) -> Result<Best> {
        let hypothesis = self.read(hypothesis, &mut prepared.split)?;
        let (mut best, mut best_score) = (Default::default(), -1.0);
        for (position, reference) in prepared.references.iter().enumerate() {
            let texts = [&hypothesis, reference];
            offers::list(texts, &self.config.stages, self.data, &mut prepared.offers)?;
            let (links, chunks) = prepared.beam.search(&prepared.offers, texts.map(Text::len));
            let stats = self.count(texts, &links, chunks);
            let score = stats.score(self.config);
            if score > best_score {
                (best, best_score) = ((position, links, stats), score);
            }
        }
        let (reference, links, stats) = best;
        Ok(Best { hypothesis, reference, links, stats })
    }

    fn count(self, texts: [&Text; 2], links: &[Offer], chunks: usize) -> MeteorStats {
        let delta = self.config.delta.unwrap_or_default();
        let weight_of = |stage: Stage| {
            let weights = self.config.stages.iter().zip(self.config.weights.iter().flatten());
            weights.filter(|(known, _)| **known == stage).map(|(_, weight)| weight).sum::<f64>()
        };
        let worth = |side: usize, span: std::ops::Range<usize>| {
            let function_words = texts[side].function_words(span.clone());
            delta * (span.len() - function_words) as f64 + (1.0 - delta) * function_words as f64
        };
        let credit = |side: usize| {
            let each = links
                .iter()
                .map(|link| weight_of(link.stage) * worth(side, link.spans[side].clone()));
            each.sum::<f64>().into()
        };
        let mut stats = MeteorStats {
            hypothesis_length: texts[0].len() as u64,
            reference_length: texts[1].len() as u64,
            reference_matches: links.iter().map(|link| link.spans[1].len() as u64).sum(),
            hypothesis_credit: credit(0),
            reference_credit: credit(1),
            hypothesis_worth: worth(0, 0..texts[0].len()).into(),
            reference_worth: worth(1, 0..texts[1].len()).into(),
            ..MeteorStats::default()
        };
        links.iter().for_each(|link| *stats.of_stage(link.stage) += link.spans[0].len() as u64);
        let is_all_linked = stats.matches() == stats.hypothesis_length
            && stats.reference_matches == stats.reference_length;
        // One chunk that covers both texts is not penalised, nor added to the corpus's.
        stats.chunks = if is_all_linked && chunks == 1 { 0 } else { chunks as u64 };
        stats
    }
}
