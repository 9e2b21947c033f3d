//! A back-off n-gram model, however it is stored.

use std::fmt;
use std::sync::{Arc, OnceLock};

use textgauge_core::files::{HASH_PREFIX, hash_label};
use textgauge_core::{Keep, Result, Scores, Threads};

use crate::binary::Mapped;
use crate::header::{Header, LOG_ZERO};
use crate::index::{Id, NONE};
use crate::listed::Listed;
use crate::vocabulary::{END, START};
use crate::{PerplexityConfig, Scorer, Tokenize, TrainConfig};

#[derive(Clone)]
pub(crate) enum Storage {
    Listed(Listed),
    Mapped(Arc<Mapped>),
}

impl Storage {
    pub(crate) fn mapped(&self) -> Option<&Mapped> {
        match self {
            Self::Listed(_) => None,
            Self::Mapped(mapped) => Some(mapped),
        }
    }

    /// The id of `word`, or [`NONE`].
    fn find(&self, word: &str) -> Id {
        match self {
            Self::Listed(listed) => listed.vocabulary.find(word),
            Self::Mapped(mapped) => mapped.find(word),
        }
    }

    fn unigram_log10(&self, word: Id) -> f32 {
        match self {
            Self::Listed(listed) => listed.levels[0].ngrams[word as usize].log10,
            Self::Mapped(mapped) => mapped.unigram_log10(word),
        }
    }

    fn ends_a_bigram(&self, word: Id) -> bool {
        match self {
            Self::Listed(listed) => {
                let bigrams = listed.levels.get(1);
                bigrams.is_some_and(|level| level.ngrams.iter().any(|bigram| bigram.word == word))
            }
            Self::Mapped(mapped) => mapped.ends_a_bigram(word),
        }
    }

    /// Whether the words are SentencePiece's. A model of the web may know its mark as a word, but
    /// not joined to the likeliest starts of words.
    fn has_pieces(&self) -> bool {
        let knows = |word| self.find(word) != NONE;
        knows("▁") && ["▁a", "▁the", "▁0", "▁1", "▁(", "▁在"].into_iter().any(knows)
    }
}

/// The ids of the words with a meaning of their own. A model from elsewhere may lack the markers.
#[derive(Clone, Copy)]
pub(crate) struct Symbols {
    pub(crate) unknown: Id,
    pub(crate) start: Id,
    pub(crate) end: Id,
}

/// An n-gram language model: trained here, loaded from an ARPA file, or mapped from a binary one.
#[derive(Clone)]
pub struct NgramModel {
    pub(crate) storage: Storage,
    pub(crate) symbols: Symbols,
    pub(crate) header: Header,
    /// Whether it records no tokenizer, though SentencePiece cut its training text.
    pub(crate) has_unrecorded_pieces: bool,
    /// Copies share it, so that a file is read for it only once.
    hash: Arc<OnceLock<u64>>,
    unknown_cap: OnceLock<Option<f32>>,
}

impl NgramModel {
    pub(crate) fn new(storage: Storage, header: Header) -> Self {
        let unknown = match &storage {
            Storage::Listed(listed) => listed.vocabulary.unknown(),
            Storage::Mapped(_) => 0,
        };
        let symbols = Symbols { unknown, start: storage.find(START), end: storage.find(END) };
        let has_unrecorded_pieces = header.tokenize.is_none() && storage.has_pieces();
        let recorded_hash = storage.mapped().and(header.hash);
        let hash = Arc::new(recorded_hash.map_or_else(OnceLock::new, OnceLock::from));
        Self { storage, symbols, header, has_unrecorded_pieces, hash, unknown_cap: OnceLock::new() }
    }

    /// Trains a Kneser-Ney model on `lines`, one sentence each. [`TrainConfig::train`] takes more
    /// options, and tells whether the text was too small for its own discounts.
    ///
    /// # Errors
    /// If `order` is out of range, or the lines hold no word.
    pub fn train(lines: &[impl AsRef<str>], order: usize) -> Result<Self> {
        let config = TrainConfig { order, ..TrainConfig::default() };
        Ok(config.train(lines, Threads::Auto)?.0)
    }

    /// The perplexity and cross-entropy of `lines`, one sentence each. A [`Scorer`] takes options,
    /// and gives the scores of sentences and tokens. Those have no signature, and so need no
    /// [`hash`](Self::hash).
    ///
    /// # Errors
    /// If a line is too long, or the text is not cut into words as the model expects.
    pub fn perplexity(&self, lines: &[impl AsRef<str>]) -> Result<Scores> {
        let scorer = Scorer::new(self, &PerplexityConfig::default())?;
        scorer.measure(lines, Keep::NOTHING, Threads::Auto)?.scores(&scorer.metric())
    }

    /// The length of the longest n-grams.
    pub fn order(&self) -> usize {
        match &self.storage {
            Storage::Listed(listed) => listed.levels.len(),
            Storage::Mapped(mapped) => mapped.counts.len(),
        }
    }

    /// The number of n-grams of each order, from 1.
    pub fn ngram_counts(&self) -> Vec<usize> {
        match &self.storage {
            Storage::Listed(listed) => listed.levels.iter().map(|it| it.ngrams.len()).collect(),
            Storage::Mapped(mapped) => mapped.counts.clone(),
        }
    }

    /// How the training text was cut into words, if the model records that.
    pub fn tokenize(&self) -> Option<Tokenize> {
        self.header.tokenize
    }

    /// Whether `word` is in the vocabulary. The unknown word is not.
    pub fn contains(&self, word: &str) -> bool {
        ![NONE, self.symbols.unknown].contains(&self.storage.find(word))
    }

    /// What stands for the model in a signature. Saving and loading do not change it. For a binary
    /// file from KenLM it is the hash of the file, which the first call reads whole.
    pub fn hash(&self) -> String {
        hash_label(self.hash_bits())
    }

    /// Whether [`hash`](Self::hash) has yet to read a whole file.
    pub fn has_unhashed_file(&self) -> bool {
        self.storage.mapped().is_some() && self.hash.get().is_none()
    }

    /// The hash for a score that may have outlived the use of its model. A file that was written
    /// over since is not read: it holds another model, and may end before its map does.
    pub(crate) fn late_hash(&self) -> String {
        let is_lost =
            self.has_unhashed_file() && self.storage.mapped().is_some_and(Mapped::was_written_over);
        if is_lost { "overwritten".into() } else { self.hash() }
    }

    /// Takes `label` for the hash, unless that is known.
    pub(crate) fn assume_hash(&self, label: &str) {
        let digits = label.strip_prefix(HASH_PREFIX).unwrap_or_default();
        if let Ok(bits) = u64::from_str_radix(digits, 16) {
            self.hash.get_or_init(|| bits);
        }
    }

    fn hash_bits(&self) -> u64 {
        *self.hash.get_or_init(|| match &self.storage {
            Storage::Listed(listed) => listed.hash(self.markers_per_side()),
            Storage::Mapped(mapped) => mapped.hash(),
        })
    }

    pub(crate) fn header_with_hash(&self) -> Header {
        Header { hash: Some(self.hash_bits()), ..self.header.clone() }
    }

    pub(crate) fn markers_per_side(&self) -> usize {
        self.header.padding.width(self.order())
    }

    /// The highest log probability that a filter gives an unknown word. Finding it takes a pass over
    /// all words, which is too slow for each of many small batches.
    pub(crate) fn unknown_cap(&self) -> Option<f32> {
        *self.unknown_cap.get_or_init(|| self.rarest_if_unknown_is_likelier())
    }

    /// The log probability of the rarest word, if the model can find an unknown word likelier:
    /// by itself, or after the words that `<unk>` followed in training.
    fn rarest_if_unknown_is_likelier(&self) -> Option<f32> {
        let Symbols { unknown, start, end } = self.symbols;
        let words = 0..self.ngram_counts()[0] as Id;
        let words = words.filter(|word| ![unknown, start, end].contains(word));
        let log10s = words.map(|word| self.storage.unigram_log10(word));
        let rarest = log10s.filter(|&log10| log10 > LOG_ZERO).reduce(f32::min)?;
        let is_likelier =
            self.storage.unigram_log10(unknown) > rarest || self.storage.ends_a_bigram(unknown);
        is_likelier.then_some(rarest)
    }
}

impl fmt::Debug for NgramModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("NgramModel")
            .field("ngram_counts", &self.ngram_counts())
            .field("tokenize", &self.header.tokenize)
            .finish_non_exhaustive()
    }
}
