//! METEOR.
//!
//! The [`lexicon`] turns words into ids, stems and senses, and [`align`] links them stage by stage.
//! Meteor 1.5 shares only the formula, and lives in [`universal`].

mod align;
mod config;
mod lexicon;
mod stats;
mod stemmer;
mod synonyms;
mod universal;

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

use serde::Serialize;
use textgauge_core::{
    Aggregate, BlankReferences, Config, Details, Error, Metric, Pace, Result, ScoreKind, Segment,
    Signature, TextConfig, TextMetric, Warning, details,
};
use textgauge_text::{Id, Sequences, Tokens};

pub use config::{MeteorConfig, MeteorSearch, MeteorVariant, Stage, SynonymLookup};
pub use stemmer::MeteorStemmer;
pub use synonyms::WORDNET_LICENSE;

use crate::SemanticTokenizer;
use crate::tokenize::{Doubts, Split};
use crate::words::Owner;
use align::Aligner;
use lexicon::Lexicon;
use stats::MeteorStats;
use synonyms::Synonyms;
use universal::{Data, Universal};

/// The longest text for the best search, part of whose work is quadratic.
const MOST_TOKENS: usize = 100_000;

/// METEOR, built from a [`MeteorConfig`].
#[derive(Clone, Debug)]
pub struct Meteor {
    /// With a file's hash in place of its path.
    config: MeteorConfig,
    /// `None` if there is no synonym stage, or nothing for it to use.
    synonyms: Option<Synonyms>,
    /// For Meteor 1.5.
    data: Option<Arc<Data>>,
    /// `None` if it was made from a signature, and so has neither.
    owner: Option<Owner>,
}

impl TextConfig for MeteorConfig {
    type Metric = Meteor;

    fn build(&self) -> Result<Meteor> {
        let (mut config, owner) = (self.settled()?, Some(Owner::unique()));
        if let Some(path) = &config.data {
            let data = Data::load(path, config.stages.contains(&Stage::Paraphrase))?;
            config.data = Some(data.hash().into());
            return Ok(Meteor { config, synonyms: None, data: Some(data), owner });
        }
        let synonyms = Synonyms::of(self)?;
        config.stages.retain(|&stage| stage != Stage::Synonym || synonyms.is_some());
        if config.stages.is_empty() {
            return Err(Error::option("synonyms", "must name a file, as WordNet is for English"));
        }
        if let Some(Synonyms::File(file)) = &synonyms {
            config.synonyms = Some(file.hash().into());
        }
        Ok(Meteor { config, synonyms, data: None, owner })
    }
}

/// How a hypothesis lines up with its best reference.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct MeteorAlignment {
    /// The segment's score.
    pub score: f64,
    /// The tokens of the hypothesis.
    pub hypothesis: Vec<String>,
    /// The tokens of the best reference.
    pub reference: Vec<String>,
    /// The matches, in the order of the hypothesis.
    pub links: Vec<Link>,
    /// The number of runs of links that are neighbours on both sides.
    pub chunks: usize,
    /// Whether the search ended within its work bound, so that no alignment is better.
    pub exact: bool,
}

/// Two words that match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Link {
    /// The position in the hypothesis, from 0.
    pub hypothesis: usize,
    /// The position in the reference, from 0.
    pub reference: usize,
    /// How they match.
    pub stage: Stage,
}

#[derive(Default)]
pub struct PreparedMeteor {
    split: Split,
    lexicon: Lexicon,
    references: Sequences,
    hypothesis: Vec<Id>,
    aligner: Aligner,
    universal: universal::Prepared,
    doubts: Doubts,
}

impl Meteor {
    /// The metric that gave `signature`, without its files: it scores saved statistics, and cannot
    /// measure.
    ///
    /// # Errors
    /// If the signature holds an unknown option or a faulty value.
    pub fn from_signature(signature: &Signature) -> Result<Self> {
        let config = MeteorConfig::from_signature(signature)?;
        Ok(Self { config: config.settled()?, synonyms: None, data: None, owner: None })
    }

    /// The links between a hypothesis and the best of its references.
    ///
    /// # Errors
    /// If there is no reference, or a text is too long.
    pub fn align(&self, hypothesis: &str, references: &[&str]) -> Result<MeteorAlignment> {
        let (mut prepared, mut kept) = (PreparedMeteor::default(), Vec::new());
        let references = self.config.blank_references.select(references, &mut kept)?;
        Error::check_sizes(references).and(Error::check_sizes(&[hypothesis]))?;
        self.prepare(Segment::of_references(references), &mut prepared)?;
        if let Some(universal) = self.universal() {
            return universal.align(hypothesis, &mut prepared.universal);
        }
        let (best, stats) = self.best_reference(hypothesis, &mut prepared)?;

        let PreparedMeteor { split, lexicon, aligner, hypothesis: ids, references: all, .. } =
            &mut prepared;
        let texts = [ids, all.iter().nth(best).unwrap_or_default()];
        let mut links = vec![None; texts[0].len()];
        aligner.start(texts);
        for &stage in &self.config.stages {
            aligner.run(self, stage, texts, lexicon)?;
            for (hypothesis, reference) in aligner.links() {
                links[hypothesis].get_or_insert(Link { hypothesis, reference, stage });
            }
        }
        let mut words = |text| -> Result<_> {
            Ok(self.tokens(text, split)?.iter().map(str::to_owned).collect())
        };
        Ok(MeteorAlignment {
            score: self.value(&stats, 0),
            hypothesis: words(hypothesis)?,
            reference: words(references[best])?,
            links: links.into_iter().flatten().collect(),
            chunks: stats.chunks as usize,
            exact: stats.approximate == 0,
        })
    }

    fn tokens<'a>(&self, text: &str, split: &'a mut Split) -> Result<&'a Tokens> {
        self.config.splitter().split(text, split);
        if let (SemanticTokenizer::Auto, Some(Synonyms::File(file))) =
            (self.config.tokenize, &self.synonyms)
        {
            split.revise(|tokens, joined| file.join_entries(tokens, joined));
        }
        if self.config.search == MeteorSearch::Best {
            let what = "the number of tokens in a text for meteor (search = greedy has no limit)";
            Error::check_limit(what, split.tokens.len(), MOST_TOKENS)?;
        }
        Ok(&split.tokens)
    }

    /// The position of the best reference, and the counts against it.
    fn best_reference(
        &self,
        hypothesis: &str,
        prepared: &mut PreparedMeteor,
    ) -> Result<(usize, MeteorStats)> {
        let PreparedMeteor { split, lexicon, aligner, .. } = prepared;
        prepared.hypothesis.clear();
        lexicon.intern(self, self.tokens(hypothesis, split)?, &mut prepared.hypothesis);
        let (mut best, mut best_rank, mut is_approximate) = (Default::default(), None, false);
        for (position, reference) in prepared.references.iter().enumerate() {
            let stats = self.count([&prepared.hypothesis, reference], aligner, lexicon)?;
            is_approximate |= aligner.is_approximate;
            // Ties are broken by the counts, so that the order of the references changes no sum.
            let counts = (Reverse(stats.reference_length), stats.matches(), Reverse(stats.chunks));
            let rank = Some((self.value(&stats, 0), counts));
            if rank > best_rank {
                (best, best_rank) = ((position, stats), rank);
            }
        }
        let (position, stats): (usize, MeteorStats) = best;
        Ok((position, MeteorStats { approximate: is_approximate.into(), ..stats }))
    }

    /// The counts of a hypothesis against one reference.
    #[inline]
    fn count(
        &self,
        texts: [&[Id]; 2],
        aligner: &mut Aligner,
        lexicon: &mut Lexicon,
    ) -> Result<MeteorStats> {
        let mut stats = MeteorStats {
            hypothesis_length: texts[0].len() as u64,
            reference_length: texts[1].len() as u64,
            ..MeteorStats::default()
        };
        aligner.start(texts);
        for &stage in &self.config.stages {
            *stats.of_stage(stage) = aligner.run(self, stage, texts, lexicon)? as u64;
        }
        stats.reference_matches = stats.matches();
        stats.chunks = aligner.chunks() as u64;
        Ok(stats)
    }

    /// Meteor 1.5 with its data, if that is the variant.
    fn universal(&self) -> Option<Universal<'_>> {
        Some(Universal { config: &self.config, data: self.data.as_deref()? })
    }
}

/// Each of some `words` once.
fn different<'a>(words: impl IntoIterator<Item = &'a Id>) -> impl Iterator<Item = Id> {
    BTreeSet::from_iter(words).into_iter().copied()
}

static KINDS: [ScoreKind; 1] = [ScoreKind::fraction(Cow::Borrowed(MeteorConfig::NAME))];

impl Metric for Meteor {
    type Stats = MeteorStats;

    fn kinds(&self) -> &[ScoreKind] {
        &KINDS
    }

    fn signature(&self) -> Signature {
        let unused: &[_] = match self.config.variant {
            MeteorVariant::Original => &["retokenize"],
            MeteorVariant::Universal => &["stemmer", "synonym_lookup", "search"],
        };
        unused.iter().fold(Signature::of(&self.config), |signature, name| signature.without(name))
    }

    fn value(&self, stats: &MeteorStats, _: usize) -> f64 {
        stats.score(&self.config)
    }

    fn details(&self, stats: &MeteorStats, _: usize) -> Details {
        let [precision, recall] = stats.precision_and_recall(&self.config);
        details! {
            "precision": precision,
            "recall": recall,
            "penalty": stats.penalty(&self.config),
            "matches": stats.matches(),
            "exact_matches": stats.exact,
            "stem_matches": stats.stem,
            "synonym_matches": stats.synonym,
            "paraphrase_matches": stats.paraphrase,
            "chunks": stats.chunks,
            "hypothesis_length": stats.hypothesis_length,
            "reference_length": stats.reference_length,
            "approximate_segments": stats.approximate,
        }
    }

    fn summary(&self, stats: &MeteorStats, _: usize) -> String {
        let [precision, recall] = stats.precision_and_recall(&self.config).map(|x| 100.0 * x);
        format!(
            "precision {precision:.2}  recall {recall:.2}  penalty {:.3}",
            stats.penalty(&self.config)
        )
    }

    fn warnings(&self, stats: &MeteorStats) -> Vec<Warning> {
        stats.doubts.warnings(MeteorConfig::NAME).collect()
    }

    fn aggregate(&self) -> Aggregate {
        self.config.aggregate
    }
}

impl TextMetric for Meteor {
    type Prepared = PreparedMeteor;

    fn prepare(&self, segment: Segment, into: &mut PreparedMeteor) -> Result<()> {
        let Some(owner) = self.owner else {
            return Err(Error::usage("meteor cannot measure when it is made from a signature"));
        };
        let doubts =
            |has_tokens| Doubts::of(self.config.splitter(), segment.references, has_tokens);
        if let Some(universal) = self.universal() {
            into.doubts = doubts(universal.prepare(segment.references, &mut into.universal)?);
            return Ok(());
        }
        into.lexicon.renew(owner);
        into.references.clear();
        for reference in segment.references {
            let tokens = self.tokens(reference, &mut into.split)?;
            into.references.push(|ids| into.lexicon.intern(self, tokens, ids));
        }
        into.doubts = doubts(!into.references.joined().is_empty());
        Ok(())
    }

    fn measure(&self, hypothesis: &str, prepared: &mut PreparedMeteor) -> Result<MeteorStats> {
        let stats = match self.universal() {
            Some(universal) => universal.measure(hypothesis, &mut prepared.universal)?,
            None => self.best_reference(hypothesis, prepared)?.1,
        };
        Ok(MeteorStats { doubts: prepared.doubts, ..stats })
    }

    /// Each text is read once, but each pair still takes its own alignment.
    fn score_grid(&self, hypotheses: &[&str], references: &[&str], _: usize) -> Option<Vec<f64>> {
        if self.universal().is_some() {
            return None;
        }
        let mut prepared = PreparedMeteor::default();
        self.prepare(Segment::of_references(&[hypotheses, references].concat()), &mut prepared)
            .ok()?;
        let PreparedMeteor { references: texts, aligner, lexicon, .. } = &mut prepared;
        let mut scores = Vec::with_capacity(hypotheses.len() * references.len());
        let mut pace = Pace::default();
        let rows = texts.iter().take(hypotheses.len());
        aligner.synonyms.index_hypotheses(different(rows.flatten()), self, lexicon);
        for reference in texts.iter().skip(hypotheses.len()) {
            aligner.synonyms.start_column(different(reference), self, lexicon).ok()?;
            for hypothesis in texts.iter().take(hypotheses.len()) {
                pace.advance(hypothesis.len() * reference.len());
                let stats = self.count([hypothesis, reference], aligner, lexicon).ok()?;
                scores.push(self.segment_value(&stats, 0));
            }
        }
        Some(scores)
    }

    fn blank_references(&self) -> BlankReferences {
        self.config.blank_references
    }
}
