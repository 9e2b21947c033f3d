//! Turns the training text into word ids.

use textgauge_core::{Error, Result, paced, parallel};

use crate::index::{BATCH, Id, MOST_IDS, NONE};
use crate::segmentation::{Cutter, chunks};
use crate::vocabulary::{self, Vocabulary};
use crate::words::Words;
use crate::{Control, Padding, TrainConfig};

// lmplz's numbering, on which one of its discounts depends. Words follow as they first appear.
pub(super) const UNKNOWN: Id = 0;
pub(super) const START: Id = 1;
pub(super) const END: Id = 2;

pub(super) struct Corpus {
    pub(super) vocabulary: Vocabulary,
    /// All sentences, each between its markers, or without those followed by [`NONE`].
    pub(super) tokens: Vec<Id>,
    pub(super) sentences: usize,
    pub(super) words: usize,
    /// How many markers the text had elsewhere than at the ends of a line.
    pub(super) stray_markers: usize,
}

impl Corpus {
    pub(super) fn read(
        lines: &[&str],
        cutter: Cutter,
        config: &TrainConfig,
        control: Control,
    ) -> Result<Self> {
        let mut vocabulary = Vocabulary::default();
        for symbol in [vocabulary::UNKNOWN, vocabulary::START, vocabulary::END] {
            vocabulary.intern(symbol);
        }
        let mut corpus =
            Self { vocabulary, tokens: Vec::new(), sentences: 0, words: 0, stray_markers: 0 };
        let cut = |(): &mut (), chunk| {
            let mut words = Words::default();
            cutter.cut(lines, chunk, &mut words).map(|()| words)
        };
        let mut ids = Vec::new();
        parallel::run(
            control,
            chunks(lines).map(Ok),
            || (),
            cut,
            |words| {
                corpus.intern(&words, &mut ids);
                words.lines().for_each(|line| corpus.add_sentence(&ids[line], config));
                // Half of the ids are left spare, so that the next chunk cannot use them up.
                Error::check_limit("the number of tokens", corpus.tokens.len(), MOST_IDS / 2)
            },
        )?;
        if corpus.words == 0 {
            return Err(Error::input("there are no words to train on"));
        }
        if config.min_count > 1 {
            corpus.forget_rare_words(config.min_count);
        }
        Ok(corpus)
    }

    fn intern(&mut self, words: &Words, ids: &mut Vec<Id>) {
        ids.clear();
        for start in (0..words.len()).step_by(BATCH) {
            self.vocabulary.find_all(words, start..words.len().min(start + BATCH), ids);
            for (word, id) in (start..).zip(&mut ids[start..]).filter(|(_, id)| **id == NONE) {
                *id = match words.get(word) {
                    vocabulary::UNKNOWN_IN_CAPITALS => UNKNOWN,
                    word => self.vocabulary.intern(word),
                };
            }
        }
    }

    fn add_sentence(&mut self, ids: &[Id], config: &TrainConfig) {
        let ids = ids.strip_prefix(&[START]).unwrap_or(ids);
        let ids = ids.strip_suffix(&[END]).unwrap_or(ids);
        let width = config.padding.width(config.order);
        let first_word = self.tokens.len() + width;
        self.tokens.resize(first_word, START);
        for &id in ids {
            match id {
                START | END => self.stray_markers += 1,
                UNKNOWN if config.skip_symbols => {}
                _ => self.tokens.push(id),
            }
        }
        self.words += self.tokens.len() - first_word;
        self.tokens.resize(self.tokens.len() + width, END);
        if config.padding == Padding::None {
            self.tokens.push(NONE);
        }
        self.sentences += 1;
    }

    fn forget_rare_words(&mut self, min_count: u32) {
        let mut counts = vec![0; self.vocabulary.len()];
        paced(self.tokens.iter())
            .filter(|&&word| word != NONE)
            .for_each(|&word| counts[word as usize] += 1);
        let ids;
        (self.vocabulary, ids) =
            self.vocabulary.filtered(|word| word <= END || counts[word as usize] >= min_count);
        for word in paced(self.tokens.iter_mut()).filter(|word| **word != NONE) {
            *word = Some(ids[*word as usize]).filter(|&id| id != NONE).unwrap_or(UNKNOWN);
        }
    }
}
