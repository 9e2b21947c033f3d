//! From references to a table, or to the weights for one run.

use std::sync::Arc;

use textgauge_core::message::option;
use textgauge_core::{Batch, Control, Error, Result, message};

use super::corpus::Corpus;
use super::count::count;
use super::index::Index;
use super::known::{KnownReferences, Squares};
use super::table::{FrequencyTable, Header};
use super::{Counting, Weights};

impl Counting {
    /// The frequencies of all n-grams, which serve any options that cut text the same way.
    pub(crate) fn full_table(&self, batch: &Batch, control: Control) -> Result<FrequencyTable> {
        self.check()?;
        control.watch(|| Ok(self.table_of(&self.read(batch, control)?).with_hash()))
    }

    /// The same without a hash, of a `corpus` that may be too small to weigh words by.
    pub(super) fn table_of(&self, corpus: &Corpus) -> FrequencyTable {
        let document_ends = corpus.document_ends(self.documents);
        let counts = count(&Self { least: 1, ..*self }, corpus, &document_ends, |_, _, _| {});
        let (of_words, of_ngrams) = counts.frequencies[1..].split_at(corpus.words.len());
        let words = corpus.words.iter().zip(of_words);
        let ngrams = counts.ngrams.iter().zip(of_ngrams);
        FrequencyTable {
            header: Header::new(self, document_ends.len() as u32),
            words: words.map(|(word, &frequency)| (word.into(), frequency)).collect(),
            ngrams: ngrams.map(|(&(prefix, word), &frequency)| (prefix, word, frequency)).collect(),
        }
    }

    /// The weights by the references of `batch`. `idf` is as for [`Weights::new`].
    pub(crate) fn fit(
        &self,
        batch: &Batch,
        control: Control,
        idf: &dyn Fn(u32, u32) -> f64,
    ) -> Result<Weights> {
        control.watch(|| {
            let mut corpus = self.read(batch, control)?;
            let document_ends = corpus.document_ends(self.documents);
            let documents = document_ends.len() as u32;
            let mut squares =
                Squares::new(self, &corpus, (0..=documents).map(|df| idf(df, documents)));
            let counts = count(self, &corpus, &document_ends, |order, ending, frequencies| {
                squares.add(&corpus, order, ending, frequencies);
            });
            let vocabulary = std::mem::take(&mut corpus.vocabulary);
            let known = Some(Arc::new(KnownReferences::new(corpus, squares)));
            let index =
                Index::of_counts(Header::new(self, documents), vocabulary, &counts, self.least);
            Ok(Weights { known, ..Weights::new(self, Arc::new(index), idf) })
        })
    }

    /// The corpus, if it is enough to weigh words by.
    fn read(&self, batch: &Batch, control: Control) -> Result<Corpus> {
        if batch.is_empty() {
            return Err(Error::no_segments());
        }
        let corpus = Corpus::read(self, batch, control)?;
        let metric = self.metric;
        if corpus.words.is_empty() {
            return Err(Error::input(format!(
                "{metric} has no words to weigh: the references have none"
            )));
        }
        if self.needs_variety && !corpus.has_variety() {
            return Err(Error::input(message!(
                "{metric} weighs words by how few segments' references have them, so it needs at \
                 least two segments with different references; score the whole test set in one \
                 call, or fit a table on it (textgauge fit {metric}) and give that with {}",
                option("table")
            )));
        }
        Ok(corpus)
    }
}
