//! ROUGE-N, L, Lsum, W, S and SU.

mod combine;
mod config;
mod encode;
mod grid;
mod kind;
mod lcs;
mod quirks;
mod skip_bigrams;
mod weighted;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use textgauge_core::message::set_to;
use textgauge_core::{
    BlankReferences, ComparedToken, Config, Counts, Details, Fixed, Metric, Result, ScoreKind,
    Segment, Signature, TextConfig, TextMetric, Warning, details, impl_stats, message, warning,
};
use textgauge_text::{Normalizer, Tokenizer};

use combine::{Figures, Overlap, combine};
pub use config::{MultiReference, RougeConfig, RougeMeasure, RougeStemmer};
use encode::{Encoder, Side, Summaries};
pub use kind::RougeType;
use lcs::{Lcs, Summary};
use quirks::run_weights::RunWeights;
use quirks::script::StopWords;
use quirks::sets::NgramSets;
use skip_bigrams::{SkipBigrams, pair_count};
use weighted::WeightedLcs;

use crate::grid::by_blocks;
use crate::ngrams::{Clip, NgramMatcher, Texts, ngram_count};
use crate::spacing;

/// ROUGE, built from a [`RougeConfig`].
#[derive(Clone, Debug)]
pub struct Rouge {
    config: RougeConfig,
    tokenizer: Tokenizer,
    kinds: Vec<ScoreKind>,
    /// The longest n-grams that any type needs.
    orders: usize,
    stop_words: Option<Arc<StopWords>>,
    stop_words_hash: Option<String>,
}

impl TextConfig for RougeConfig {
    type Metric = Rouge;

    fn build(&self) -> Result<Rouge> {
        self.check()?;
        let tokenizer = encode::tokenizer(self)?;
        let tokenizer_model = tokenizer.model_hash().map(Into::into);
        let normalizer = Normalizer { nfc: self.nfc, lowercase: self.lowercase };
        let stop_words = self.stop_words.as_ref().map(|path| StopWords::load(path, normalizer));
        let (stop_words, stop_words_hash) = stop_words.transpose()?.unzip();
        Ok(Rouge {
            stop_words: stop_words.map(Arc::new),
            stop_words_hash,
            config: Self { stop_words: None, tokenizer_model, ..self.clone() },
            tokenizer,
            kinds: self
                .types
                .iter()
                .map(|kind| ScoreKind::fraction(kind.to_string().into()))
                .collect(),
            orders: self.types.iter().map(|kind| kind.ngram_order()).max().unwrap_or_default(),
        })
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct RougeStats {
    /// For each type, the sums of the segments' figures, indexed by [`RougeMeasure`].
    sums: Counts<Fixed, 12>,
    segments: u64,
    /// Segments that a pinned tokenizer cannot read.
    misread: u64,
    /// Segments whose references are not blank, yet hold no token.
    wordless: u64,
    /// Segments that `skip_empty_references` has left out.
    #[serde(default, skip_serializing_if = "spacing::is_zero")]
    left_out: u64,
}
impl_stats!(RougeStats { sums, segments, misread, wordless, left_out });

impl RougeStats {
    /// The mean `measure` of the type at the position `score`.
    pub fn mean(&self, score: usize, measure: RougeMeasure) -> f64 {
        if self.segments == 0 && self.left_out > 0 {
            return 0.0;
        }
        self.sums.at(3 * score + measure as usize).to_f64() / self.segments as f64
    }
}

#[derive(Default)]
pub struct PreparedRouge {
    encoder: Encoder,
    references: Summaries,
    hypothesis: Summaries,
    misread: bool,
    wordless: bool,
    is_left_out: bool,
    matcher: NgramMatcher,
    kernels: Kernels,
    /// For each type, the overlap with each reference.
    overlaps: Vec<Overlap>,
    figures: Vec<Figures>,
}

#[derive(Default)]
struct Kernels {
    lcs: Lcs,
    weighted: WeightedLcs,
    skip_bigrams: SkipBigrams,
    sets: NgramSets,
    run_weights: RunWeights,
}

/// The hypothesis with one reference, and the results that two types may share.
struct Pair<'a> {
    hypothesis: Summary<'a>,
    reference: Summary<'a>,
    /// The reference's position among all.
    position: usize,
    id_limit: usize,
    /// By order.
    ngram_matches: &'a [u64],
    common: Option<u64>,
    united: Option<u64>,
    skip_matches: Option<u64>,
}

impl<'a> Pair<'a> {
    #[inline]
    fn new(
        hypothesis: Summary<'a>,
        reference: Summary<'a>,
        position: usize,
        id_limit: usize,
        ngram_matches: &'a [u64],
    ) -> Self {
        Self {
            hypothesis,
            reference,
            position,
            id_limit,
            ngram_matches,
            common: None,
            united: None,
            skip_matches: None,
        }
    }
}

impl Rouge {
    /// The metric of a `signature`, which can score saved statistics without reading stop words.
    ///
    /// # Errors
    /// If the signature holds an unknown option or a faulty value.
    pub fn from_signature(signature: &Signature) -> Result<Self> {
        let mut config = RougeConfig::from_signature(signature)?;
        let hash = config.stop_words.take().map(|hash| hash.display().to_string());
        Ok(Self { stop_words_hash: hash, ..config.build()? })
    }

    #[inline(always)]
    fn overlap(&self, kind: RougeType, pair: &mut Pair, kernels: &mut Kernels) -> Overlap {
        let Pair { hypothesis, reference, id_limit, .. } = *pair;
        let (config, h, r) = (&self.config, hypothesis.ids, reference.ids);
        let sizes = |size: &dyn Fn(usize) -> u64| [size(h.len()), size(r.len())];
        let words = sizes(&|len| len as u64);
        let is_one_sentence =
            |text: Summary| text.sentences.len() <= 1 && text.sentence_tokens() == text.ids.len();
        let (hits, sizes) = match kind {
            RougeType::N(order) if config.count_once => kernels.sets.overlap(order, pair.position),
            RougeType::N(order) => {
                (pair.ngram_matches[order - 1], sizes(&|len| ngram_count(len, order)))
            }
            RougeType::L if config.by_sentence && config.count_words_once => {
                kernels.lcs.distinct_union_hits(hypothesis, reference, id_limit)
            }
            RougeType::L | RougeType::Lsum => {
                let unites = kind == RougeType::Lsum || config.by_sentence;
                if unites && !(is_one_sentence(hypothesis) && is_one_sentence(reference)) {
                    let unite = || kernels.lcs.union_hits(hypothesis, reference, id_limit);
                    let sizes = [hypothesis, reference].map(|text| text.sentence_tokens() as u64);
                    (*pair.united.get_or_insert_with(unite), sizes)
                } else {
                    (*pair.common.get_or_insert_with(|| kernels.lcs.length(h, r, id_limit)), words)
                }
            }
            RougeType::W if config.by_sentence => {
                let (hits, whole) =
                    kernels.run_weights.weigh(hypothesis, reference, id_limit, config.weight);
                return Overlap { reference: whole, ..Overlap::new(hits, words) };
            }
            RougeType::W => {
                return Overlap::new(kernels.weighted.equivalent_run(h, r, config.weight), words);
            }
            RougeType::S | RougeType::Su => {
                let reach = config.max_skip.map_or(usize::MAX, |skip| skip.saturating_add(1));
                let count = || kernels.skip_bigrams.matches(h, r, id_limit, reach);
                let pairs = *pair.skip_matches.get_or_insert_with(count);
                let (singles, unused) = match kind {
                    RougeType::S => (0, usize::MAX),
                    _ if config.skip_last_word => {
                        (pair.ngram_matches[0] - quirks::script::matches_of_last_words(h, r), 1)
                    }
                    _ => (pair.ngram_matches[0], 0),
                };
                let size = |len: usize| pair_count(len, reach) + len.saturating_sub(unused) as u64;
                (pairs + singles, sizes(&size))
            }
        };
        Overlap::new(hits as f64, sizes)
    }
}

impl Metric for Rouge {
    type Stats = RougeStats;

    fn kinds(&self) -> &[ScoreKind] {
        &self.kinds
    }

    fn signature(&self) -> Signature {
        let signature = Signature::of(&self.config).without_unset(RougeConfig::RARE_SWITCHES);
        let hash = self.stop_words_hash.iter();
        hash.fold(signature, |signature, hash| signature.with("stop_words", &**hash))
    }

    fn value(&self, stats: &RougeStats, score: usize) -> f64 {
        stats.mean(score, self.config.measure)
    }

    fn details(&self, stats: &RougeStats, score: usize) -> Details {
        details! {
            "precision": stats.mean(score, RougeMeasure::Precision),
            "recall": stats.mean(score, RougeMeasure::Recall),
            "f1": stats.mean(score, RougeMeasure::F1),
        }
    }

    fn summary(&self, stats: &RougeStats, score: usize) -> String {
        let mean = |measure| stats.mean(score, measure);
        crate::precision_and_recall(mean(RougeMeasure::Precision), mean(RougeMeasure::Recall))
    }

    fn left_out(&self, stats: &RougeStats) -> u64 {
        stats.left_out
    }

    fn warnings(&self, stats: &RougeStats) -> Vec<Warning> {
        let wordless = (stats.wordless > 0).then(|| {
            let cause = match self.stop_words_hash {
                Some(_) => "stop words and what its tokenizer drops".into(),
                None => message!(
                    "punctuation or symbols; to count those, set {}",
                    set_to("tokenize", "auto")
                ),
            };
            let count = stats.wordless;
            warning!(
                Degenerate,
                "rouge is 0 for {count} of the segments, whose references hold only {}",
                cause
            )
        });
        self.config.tokenize.warning("rouge", stats.misread).into_iter().chain(wordless).collect()
    }

    fn compared_tokens(&self, text: &str, _: &[&str]) -> Option<Vec<ComparedToken>> {
        Some(encode::compared_tokens(self, text))
    }
}

impl TextMetric for Rouge {
    type Prepared = PreparedRouge;

    fn prepare(&self, segment: Segment, into: &mut PreparedRouge) -> Result<()> {
        self.tokenizer.check_available()?;
        into.is_left_out =
            self.config.skip_empty_references && spacing::are_empty(segment.references);
        into.encoder.reset();
        into.references.clear();
        for text in segment.references {
            into.encoder.encode(self, text, Side::Reference, &mut into.references)?;
        }
        into.misread = self.config.tokenize.misreads(segment.references);
        into.wordless = into.references.ids.joined().is_empty()
            && !into.misread
            && segment.references.iter().any(|text| !text.trim_start().is_empty());
        Ok(())
    }

    fn measure(&self, text: &str, prepared: &mut PreparedRouge) -> Result<RougeStats> {
        if prepared.is_left_out {
            return Ok(RougeStats { left_out: 1, ..RougeStats::default() });
        }
        let PreparedRouge { encoder, references, matcher, kernels, overlaps, figures, .. } =
            prepared;
        prepared.hypothesis.clear();
        encoder.encode(self, text, Side::Hypothesis, &mut prepared.hypothesis)?;
        let (hypothesis, id_limit) = (prepared.hypothesis.first(), encoder.id_limit());
        let texts = Texts { hypothesis: hypothesis.ids, references: &references.ids, id_limit };
        let (types, mut orders) = (&self.config.types, self.orders);
        if self.config.count_once {
            kernels.sets.count(texts, orders);
            orders = usize::from(types.contains(&RougeType::Su));
        }
        let matches = matcher.count(texts, orders, Clip::ByEach);

        let count = references.ids.iter().len();
        overlaps.resize(types.len() * count, Overlap::default());
        for (position, reference) in references.iter().enumerate() {
            let matches = &matches[position * orders..];
            let mut pair = Pair::new(hypothesis, reference, position, id_limit, matches);
            for (row, &kind) in types.iter().enumerate() {
                overlaps[row * count + position] = self.overlap(kind, &mut pair, kernels);
            }
        }
        figures.clear();
        for (row, &kind) in types.iter().enumerate() {
            figures.push(combine(&self.config, kind, &overlaps[row * count..][..count]));
        }
        Ok(RougeStats {
            sums: figures.as_flattened().iter().map(|&figure| figure.into()).collect(),
            segments: 1,
            misread: prepared.misread.into(),
            wordless: prepared.wordless.into(),
            left_out: 0,
        })
    }

    fn score_grid(
        &self,
        hypotheses: &[&str],
        references: &[&str],
        score: usize,
    ) -> Option<Vec<f64>> {
        if self.config.skip_empty_references || self.config.count_once {
            return None;
        }
        by_blocks(hypotheses, references, &|_| self.tokenizer, &|block| {
            self.score_block(block, score)
        })
    }

    fn blank_references(&self) -> BlankReferences {
        self.config.blank_references
    }
}
