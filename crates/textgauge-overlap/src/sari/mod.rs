//! SARI.

mod config;
mod edits;

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use textgauge_core::{
    BlankReferences, ComparedToken, Config, Counts, Details, Inputs, Metric, Result, ScoreKind,
    Segment, Signature, TextConfig, TextMetric, Warning, details, impl_stats, warning,
};

pub use self::config::{SariConfig, SariDeletion};
use self::edits::{EditCounter, Edits, ORDERS, Operation};
use crate::words::{Reading, Words};
use crate::{f_score, share};

/// SARI, built from a [`SariConfig`].
#[derive(Clone, Debug)]
pub struct Sari {
    config: SariConfig,
    reading: Reading,
}

impl TextConfig for SariConfig {
    type Metric = Sari;

    fn build(&self) -> Result<Sari> {
        let reading =
            Reading::new(self.tokenize, self.tokenizer_model.as_deref(), self.lowercase, self.nfc)?;
        Ok(Sari {
            config: Self { tokenizer_model: reading.signed_model(), ..self.clone() },
            reading,
        })
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SariStats {
    /// For each n-gram order.
    edits: Counts<Edits, ORDERS>,
    /// Segments that a pinned tokenizer cannot read.
    misread: u64,
    /// Segments whose source has no token.
    blank_sources: u64,
}
impl_stats!(SariStats { edits, misread, blank_sources });

#[derive(Default)]
pub struct PreparedSari {
    /// Its first reference is the source.
    words: Words,
    counter: EditCounter,
}

/// One operation's counts for each order.
struct ByOrder([Operation; ORDERS]);

impl ByOrder {
    fn mean(&self, figure: impl Fn(&Operation) -> f64) -> f64 {
        self.0.iter().map(figure).sum::<f64>() / ORDERS as f64
    }
}

fn precision(counts: &Operation) -> f64 {
    share(counts.by_both, counts.by_system)
}

fn recall(counts: &Operation) -> f64 {
    share(counts.by_both, counts.by_references)
}

impl Sari {
    /// The scores for adding, keeping and deleting.
    fn parts(&self, stats: &SariStats) -> [f64; 3] {
        let edits: [Edits; ORDERS] = std::array::from_fn(|order| stats.edits.at(order));
        let deleted = ByOrder(edits.map(|it| it.delete));
        [
            self.f1(&ByOrder(edits.map(|it| it.add))),
            self.f1(&ByOrder(edits.map(|it| it.keep))),
            match self.config.deletion {
                SariDeletion::F1 => self.f1(&deleted),
                SariDeletion::Precision => deleted.mean(precision),
            },
        ]
    }

    fn f1(&self, orders: &ByOrder) -> f64 {
        if self.config.average_before_f1 {
            f_score(orders.mean(precision), orders.mean(recall), 1.0)
        } else {
            orders.mean(|counts| f_score(precision(counts), recall(counts), 1.0))
        }
    }
}

static KINDS: [ScoreKind; 1] = [ScoreKind::fraction(Cow::Borrowed(SariConfig::NAME))];

impl Metric for Sari {
    type Stats = SariStats;

    fn kinds(&self) -> &[ScoreKind] {
        &KINDS
    }

    fn signature(&self) -> Signature {
        Signature::of(&self.config)
    }

    fn value(&self, stats: &SariStats, _: usize) -> f64 {
        let [add, keep, delete] = self.parts(stats);
        (add + keep + delete) / 3.0
    }

    fn details(&self, stats: &SariStats, _: usize) -> Details {
        let [add, keep, delete] = self.parts(stats);
        details! { "add": add, "keep": keep, "delete": delete }
    }

    fn summary(&self, stats: &SariStats, _: usize) -> String {
        let [add, keep, delete] = self.parts(stats).map(|part| 100.0 * part);
        format!("add {add:.2}  keep {keep:.2}  delete {delete:.2}")
    }

    fn warnings(&self, stats: &SariStats) -> Vec<Warning> {
        let misread = self.config.tokenize.warning(SariConfig::NAME, stats.misread);
        let mut warnings = Vec::from_iter(misread);
        if stats.blank_sources > 0 {
            let count = stats.blank_sources;
            warnings.push(warning!(
                Input,
                "the source is blank in {count} of the segments, so sari finds nothing to keep or \
                 delete there"
            ));
        }
        warnings
    }

    fn compared_tokens(&self, text: &str, references: &[&str]) -> Option<Vec<ComparedToken>> {
        Some(self.reading.compared_tokens(text, references))
    }
}

impl TextMetric for Sari {
    const INPUTS: Inputs = Inputs::REFERENCES.and_source();
    type Prepared = PreparedSari;

    fn prepare(&self, segment: Segment, into: &mut PreparedSari) -> Result<()> {
        let mut texts = SmallVec::<[&str; 16]>::new();
        texts.push(segment.source.unwrap_or_default());
        texts.extend_from_slice(segment.references);
        into.words.read_references(self.reading, &texts)?;
        into.counter.prepare(&into.words.references, into.words.vocabulary.id_limit());
        Ok(())
    }

    fn measure(&self, hypothesis: &str, prepared: &mut PreparedSari) -> Result<SariStats> {
        let texts = prepared.words.intern_hypothesis(self.reading, hypothesis);
        let edits = prepared.counter.count(texts.hypothesis, texts.id_limit);
        let blank_sources = texts.references.iter().next().is_none_or(<[_]>::is_empty).into();
        Ok(SariStats { edits, misread: prepared.words.misread.into(), blank_sources })
    }

    fn blank_references(&self) -> BlankReferences {
        self.config.blank_references
    }
}
