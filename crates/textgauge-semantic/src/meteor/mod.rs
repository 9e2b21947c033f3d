//! METEOR.
//!
//! The [`lexicon`] turns words into ids, stems and senses, and [`align`] links them stage by stage.

mod align;
mod config;
mod lexicon;
mod stemmer;
mod synonyms;

use std::borrow::Cow;
use std::cmp::Reverse;

use serde::{Deserialize, Serialize};
use textgauge_core::{
    Aggregate, BlankReferences, Config, Details, Error, Metric, Result, ScoreKind, Signature,
    TextConfig, TextMetric, details, impl_stats,
};
use textgauge_text::{Id, Sequences, Tokens};

pub use config::{MeteorConfig, Search, Stage, SynonymLookup};
pub use stemmer::Stemmer;
pub use synonyms::WORDNET_LICENSE;

use crate::Tokenize;
use crate::tokenize::{Split, misread_warning};
use crate::words::Owner;
use align::Aligner;
use lexicon::Lexicon;
use synonyms::Synonyms;

/// The longest text for the best search, part of whose work is quadratic.
const MOST_TOKENS: usize = 100_000;

/// METEOR, built from a [`MeteorConfig`].
#[derive(Clone, Debug)]
pub struct Meteor {
    /// With a file's hash in place of its path.
    config: MeteorConfig,
    /// `None` if there is no synonym stage, or nothing for it to use.
    synonyms: Option<Synonyms>,
    owner: Owner,
}

impl TextConfig for MeteorConfig {
    type Metric = Meteor;

    fn build(&self) -> Result<Meteor> {
        self.check()?;
        let (mut config, synonyms) = (self.clone(), Synonyms::of(self)?);
        config.stages.retain(|&stage| stage != Stage::Synonym || synonyms.is_some());
        if config.stages.is_empty() {
            return Err(Error::option("synonyms", "must name a file, as WordNet is for English"));
        }
        if let Some(Synonyms::File(file)) = &synonyms {
            config.synonyms = Some(file.hash().into());
        }
        Ok(Meteor { config, synonyms, owner: Owner::unique() })
    }
}

/// How a hypothesis lines up with its best reference.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Alignment {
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

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct MeteorStats {
    exact: u64,
    stem: u64,
    synonym: u64,
    chunks: u64,
    hypothesis_length: u64,
    reference_length: u64,
    /// Segments in which a search met its work bound.
    approximate: u64,
    misread: u64,
}
impl_stats!(MeteorStats {
    exact,
    stem,
    synonym,
    chunks,
    hypothesis_length,
    reference_length,
    approximate,
    misread
});

impl MeteorStats {
    fn matches(&self) -> u64 {
        self.exact + self.stem + self.synonym
    }

    /// The matches per word of a text; 0 if it is empty.
    fn share_of(&self, length: u64) -> f64 {
        self.matches() as f64 / length.max(1) as f64
    }
}

#[derive(Default)]
pub struct PreparedMeteor {
    split: Split,
    lexicon: Lexicon,
    references: Sequences,
    hypothesis: Vec<Id>,
    aligner: Aligner,
    misread: bool,
}

impl Meteor {
    /// The metric that gave `signature`, without its synonyms: it scores saved statistics, and cannot
    /// measure.
    pub fn from_signature(signature: &Signature) -> Result<Self> {
        let config: MeteorConfig = crate::options_of(signature)?;
        config.check()?;
        Ok(Self { config, synonyms: None, owner: Owner::unique() })
    }

    /// The links between a hypothesis and the best of its references.
    pub fn align(&self, hypothesis: &str, references: &[&str]) -> Result<Alignment> {
        let (mut prepared, mut kept) = (PreparedMeteor::default(), Vec::new());
        let references = self.config.blank_references.select(references, &mut kept)?;
        Error::check_sizes(references).and(Error::check_sizes(&[hypothesis]))?;
        self.prepare(references, &mut prepared)?;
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
        Ok(Alignment {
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
        if let (Tokenize::Auto, Some(Synonyms::File(file))) = (self.config.tokenize, &self.synonyms)
        {
            split.revise(|tokens, joined| file.join_entries(tokens, joined));
        }
        if self.config.search == Search::Best {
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
            let texts = [&prepared.hypothesis, reference];
            let mut stats = MeteorStats {
                hypothesis_length: texts[0].len() as u64,
                reference_length: texts[1].len() as u64,
                ..MeteorStats::default()
            };
            aligner.start(texts);
            for &stage in &self.config.stages {
                *match stage {
                    Stage::Exact => &mut stats.exact,
                    Stage::Stem => &mut stats.stem,
                    Stage::Synonym => &mut stats.synonym,
                } = aligner.run(self, stage, texts, lexicon)? as u64;
            }
            stats.chunks = aligner.chunks() as u64;
            is_approximate |= aligner.is_approximate;
            // Ties are broken by the counts, so that the order of the references changes no sum.
            let counts = (Reverse(stats.reference_length), stats.matches(), Reverse(stats.chunks));
            let rank = Some((self.value(&stats, 0), counts));
            if rank > best_rank {
                (best, best_rank) = ((position, stats), rank);
            }
        }
        let (position, stats): (usize, MeteorStats) = best;
        let (approximate, misread) = (is_approximate.into(), prepared.misread.into());
        Ok((position, MeteorStats { approximate, misread, ..stats }))
    }

    fn f_mean(&self, stats: &MeteorStats) -> f64 {
        let precision = stats.share_of(stats.hypothesis_length);
        let recall = stats.share_of(stats.reference_length);
        let divisor = self.config.alpha * precision + (1.0 - self.config.alpha) * recall;
        precision * recall / divisor.max(f64::MIN_POSITIVE)
    }

    fn penalty(&self, stats: &MeteorStats) -> f64 {
        let fragmentation = stats.chunks as f64 / stats.matches().max(1) as f64;
        self.config.gamma * fragmentation.powf(self.config.beta)
    }
}

static KINDS: [ScoreKind; 1] = [ScoreKind::fraction(Cow::Borrowed(MeteorConfig::NAME))];

impl Metric for Meteor {
    type Stats = MeteorStats;

    fn kinds(&self) -> &[ScoreKind] {
        &KINDS
    }

    fn signature(&self) -> Signature {
        Signature::of(&self.config)
    }

    fn value(&self, stats: &MeteorStats, _: usize) -> f64 {
        (1.0 - self.penalty(stats)) * self.f_mean(stats)
    }

    fn details(&self, stats: &MeteorStats, _: usize) -> Details {
        details! {
            "precision": stats.share_of(stats.hypothesis_length),
            "recall": stats.share_of(stats.reference_length),
            "penalty": self.penalty(stats),
            "matches": stats.matches(),
            "exact_matches": stats.exact,
            "stem_matches": stats.stem,
            "synonym_matches": stats.synonym,
            "chunks": stats.chunks,
            "hypothesis_length": stats.hypothesis_length,
            "reference_length": stats.reference_length,
            "approximate_segments": stats.approximate,
        }
    }

    fn summary(&self, stats: &MeteorStats, _: usize) -> String {
        format!(
            "P {:.2}  R {:.2}  penalty {:.3}",
            100.0 * stats.share_of(stats.hypothesis_length),
            100.0 * stats.share_of(stats.reference_length),
            self.penalty(stats)
        )
    }

    fn warnings(&self, stats: &MeteorStats) -> Vec<String> {
        misread_warning(MeteorConfig::NAME, stats.misread).into_iter().collect()
    }

    fn aggregate(&self) -> Aggregate {
        self.config.aggregate
    }
}

impl TextMetric for Meteor {
    type Prepared = PreparedMeteor;

    fn prepare(&self, references: &[&str], into: &mut PreparedMeteor) -> Result<()> {
        if self.synonyms.is_none() && self.config.stages.contains(&Stage::Synonym) {
            return Err(Error::Option(
                "meteor cannot measure when it is made from a signature".into(),
            ));
        }
        into.misread = self.config.tokenize.misreads(references);
        into.lexicon.renew(self.owner);
        into.references.clear();
        for reference in references {
            let tokens = self.tokens(reference, &mut into.split)?;
            into.references.push(|ids| into.lexicon.intern(self, tokens, ids));
        }
        Ok(())
    }

    fn measure(&self, hypothesis: &str, prepared: &mut PreparedMeteor) -> Result<MeteorStats> {
        Ok(self.best_reference(hypothesis, prepared)?.1)
    }

    fn blank_references(&self) -> BlankReferences {
        self.config.blank_references
    }
}
