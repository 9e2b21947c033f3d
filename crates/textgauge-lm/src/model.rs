//! A back-off n-gram model in memory.

use std::fmt;
use std::hash::Hasher;
use std::sync::OnceLock;

use prefetch_index::prefetch_index;
use textgauge_core::{Keep, Result, Scores, Threads};
use twox_hash::XxHash3_64;

use crate::index::{Id, Index, Keyed, NONE};
use crate::vocabulary::{END, START, UNKNOWN, UNKNOWN_IN_CAPITALS, Vocabulary};
use crate::{Padding, PerplexityConfig, Scorer, Tokenize, TrainConfig};

/// An n-gram: the id of all its words but the last in the order below, and its last word.
#[derive(Clone, Copy)]
pub(crate) struct Ngram {
    pub(crate) context: Id,
    pub(crate) word: Id,
    pub(crate) log10: f32,
    pub(crate) backoff: f32,
}

#[inline(always)]
pub(crate) fn ngram_key(context: Id, word: Id) -> u64 {
    u64::from(word) << 32 | u64::from(context)
}

impl Keyed for Ngram {
    type Key = u64;

    #[inline(always)]
    fn key(&self) -> u64 {
        ngram_key(self.context, self.word)
    }
}

/// The n-grams of one order. A unigram's id is that of its word, and its context is 0.
#[derive(Clone, Default)]
pub(crate) struct Level {
    pub(crate) ngrams: Vec<Ngram>,
    /// Built on first use: a model that is only trained and saved never needs it.
    pub(crate) index: OnceLock<Index>,
}

impl Level {
    /// Appends the id of the n-gram with each key, or `NONE`.
    pub(crate) fn find_all(&self, keys: &[u64], ids: &mut Vec<Id>) {
        let build = || Index::of(&self.ngrams).expect("training counts each n-gram once");
        self.index.get_or_init(build).find_all(&self.ngrams, keys, ids);
    }
}

/// The words of some n-grams of the last of `levels`: one list for each position in them.
pub(crate) fn words_of(levels: &[Level], mut ids: Vec<Id>) -> Vec<Vec<Id>> {
    let mut columns = Vec::with_capacity(levels.len());
    for level in levels[1..].iter().rev() {
        const AHEAD: usize = 16;
        let mut words = Vec::with_capacity(ids.len());
        for at in 0..ids.len() {
            prefetch_index(&level.ngrams, ids.get(at + AHEAD).map_or(0, |&id| id as usize));
            let ngram = &level.ngrams[ids[at] as usize];
            words.push(ngram.word);
            ids[at] = ngram.context;
        }
        columns.push(words);
    }
    columns.push(ids);
    columns.reverse();
    columns
}

/// The ids of the words with a meaning of their own. A model from elsewhere may lack the markers.
#[derive(Clone, Copy)]
pub(crate) struct Symbols {
    pub(crate) unknown: Id,
    pub(crate) start: Id,
    pub(crate) end: Id,
}

impl Symbols {
    pub(crate) fn of(vocabulary: &Vocabulary) -> Self {
        let unknown = match vocabulary.find(UNKNOWN) {
            NONE => vocabulary.find(UNKNOWN_IN_CAPITALS),
            id => id,
        };
        Self { unknown, start: vocabulary.find(START), end: vocabulary.find(END) }
    }
}

/// An n-gram language model, trained here or loaded from an ARPA file.
#[derive(Clone)]
pub struct NgramModel {
    pub(crate) vocabulary: Vocabulary,
    pub(crate) symbols: Symbols,
    pub(crate) levels: Vec<Level>,
    pub(crate) tokenize: Option<Tokenize>,
    /// The hash of the dictionary or model that cut the training text.
    pub(crate) tokenizer_model: Option<String>,
    pub(crate) padding: Padding,
    hash: OnceLock<u64>,
}

impl NgramModel {
    pub(crate) fn new(
        mut vocabulary: Vocabulary,
        levels: Vec<Level>,
        tokenize: Option<Tokenize>,
        tokenizer_model: Option<String>,
        padding: Padding,
    ) -> Self {
        vocabulary.shrink_to_fit();
        let symbols = Symbols::of(&vocabulary);
        Self {
            vocabulary,
            symbols,
            levels,
            tokenize,
            tokenizer_model,
            padding,
            hash: OnceLock::new(),
        }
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
    /// and gives the scores of sentences and tokens.
    ///
    /// # Errors
    /// If a line is too long, or the text is not cut into words as the model expects.
    pub fn perplexity(&self, lines: &[impl AsRef<str>]) -> Result<Scores> {
        let scorer = Scorer::new(self, &PerplexityConfig::default())?;
        scorer.measure(lines, Keep::NOTHING, Threads::Auto)?.scores(&scorer.metric())
    }

    /// The length of the longest n-grams.
    pub fn order(&self) -> usize {
        self.levels.len()
    }

    /// The number of n-grams of each order, from 1.
    pub fn ngram_counts(&self) -> Vec<usize> {
        self.levels.iter().map(|level| level.ngrams.len()).collect()
    }

    /// How the training text was cut into words, if the model records that.
    pub fn tokenize(&self) -> Option<Tokenize> {
        self.tokenize
    }

    /// Whether `word` is in the vocabulary. The unknown word is not.
    pub fn contains(&self, word: &str) -> bool {
        ![NONE, self.symbols.unknown].contains(&self.vocabulary.find(word))
    }

    /// What stands for the model in a signature. Saving and loading do not change it.
    pub fn hash(&self) -> String {
        textgauge_core::files::hash_label(*self.hash.get_or_init(|| self.hash_content()))
    }

    fn hash_content(&self) -> u64 {
        let (mut hasher, mut bytes) = (XxHash3_64::new(), Vec::new());
        for id in 0..self.vocabulary.len() {
            self.vocabulary.spell(id as Id, &mut bytes);
            bytes.push(b' ');
        }
        bytes.push(self.padding.width(self.order()) as u8);
        hasher.write(&bytes);
        let mut block = [[0; 16]; 1024];
        for level in &self.levels {
            hasher.write(&(level.ngrams.len() as u64).to_le_bytes());
            for ngrams in level.ngrams.chunks(block.len()) {
                for (bytes, ngram) in block.iter_mut().zip(ngrams) {
                    let fields =
                        [ngram.context, ngram.word, ngram.log10.to_bits(), ngram.backoff.to_bits()];
                    bytes.copy_from_slice(fields.map(u32::to_le_bytes).as_flattened());
                }
                hasher.write(block[..ngrams.len()].as_flattened());
            }
        }
        hasher.finish()
    }
}

impl fmt::Debug for NgramModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("NgramModel")
            .field("ngram_counts", &self.ngram_counts())
            .field("tokenize", &self.tokenize)
            .finish_non_exhaustive()
    }
}
