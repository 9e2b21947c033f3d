//! Adds up the tables of the parts of a corpus.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use textgauge_core::{AsControl, Batch, Control, Error, Pace, Result};

use super::Counting;
use super::corpus::Corpus;
use super::table::{FrequencyTable, Header};
use crate::{CiderConfig, TfidfConfig};

/// The document frequencies of a part of a corpus, which may be too small to weigh words by.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TablePart {
    header: Header,
    words: Vec<(String, u32)>,
    ngrams: Vec<(u32, u32, u32)>,
    needs_variety: bool,
}

impl TablePart {
    /// Counts what [`CiderConfig::fit_table`] does.
    ///
    /// # Errors
    /// If an option is faulty, a text is too long, or `control` stops the work.
    pub fn of_cider(config: &CiderConfig, part: &Batch, control: impl AsControl) -> Result<Self> {
        Self::count(config.counting(), part, control.as_control())
    }

    /// Counts what [`TfidfConfig::fit_table`] does.
    ///
    /// # Errors
    /// If an option is faulty, a text is too long, or `control` stops the work.
    pub fn of_tfidf(config: &TfidfConfig, part: &Batch, control: impl AsControl) -> Result<Self> {
        Self::count(config.counting(), part, control.as_control())
    }

    fn count(whole: Counting, part: &Batch, control: Control) -> Result<Self> {
        whole.check()?;
        let table = control.watch(|| Ok(whole.table_of(&Corpus::read(&whole, part, control)?)))?;
        let FrequencyTable { header, words, ngrams } = table;
        Ok(Self { header, words, ngrams, needs_variety: whole.needs_variety })
    }

    /// The table, with the hash that one fit on all of its documents gives.
    ///
    /// # Errors
    /// If the documents hold no word, or are too alike to weigh words by.
    pub fn finish(self) -> Result<FrequencyTable> {
        let Self { header, words, ngrams, needs_variety } = self;
        let mut frequencies = words.iter().map(|it| it.1).chain(ngrams.iter().map(|it| it.2));
        if words.is_empty() || needs_variety && frequencies.all(|df| df == header.documents) {
            let problem = "words cannot be weighed without at least two different references";
            return Err(Error::input(problem));
        }
        Ok(FrequencyTable { header, words, ngrams }.with_hash())
    }

    /// The sum of `parts`.
    ///
    /// # Errors
    /// If there is no part, or the parts were counted with different options.
    pub fn merged(parts: &[Self]) -> Result<Self> {
        let first = parts.first().ok_or_else(Error::no_segments)?;
        let mut header = first.header.clone();
        let documents = parts.iter().map(|part| part.header.documents as usize).sum();
        Error::check_limit("the number of documents", documents, u32::MAX as usize)?;
        header.documents = documents as u32;

        // Words come first in the numbering, so all of them are known before any n-gram.
        let (mut words, mut word_ids) = (Vec::<(String, u32)>::new(), HashMap::default());
        for part in parts {
            let mut alike = part.header.clone();
            alike.documents = header.documents;
            if alike != header {
                return Err(Error::input("the tables were fitted with different options"));
            }
            for (word, frequency) in &part.words {
                let id = *word_ids.entry(&**word).or_insert_with(|| {
                    words.push((word.clone(), 0));
                    words.len() as u32
                });
                words[id as usize - 1].1 += frequency;
            }
        }
        let (mut ngrams, mut positions) = (Vec::new(), HashMap::default());
        let mut pace = Pace::default();
        for part in parts {
            let mut ids: Vec<u32> = part.words.iter().map(|(word, _)| word_ids[&**word]).collect();
            for &(prefix, last, frequency) in &part.ngrams {
                pace.advance(1);
                let (prefix, last) = (ids[prefix as usize - 1], ids[last as usize - 1]);
                let at = *positions.entry((prefix, last)).or_insert_with(|| {
                    ngrams.push((prefix, last, 0));
                    ngrams.len() - 1
                });
                ngrams[at].2 += frequency;
                ids.push((words.len() + at + 1) as u32);
            }
        }
        Ok(Self { header, words, ngrams, needs_variety: first.needs_variety })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXTS: [&str; 5] = ["a dog runs on a lawn", "", "a dog sleeps", "the lawn", "a dog runs"];

    fn part(config: &CiderConfig, texts: &[&str]) -> TablePart {
        TablePart::of_cider(config, &Batch::of_references(texts), Control::default()).unwrap()
    }

    #[test]
    fn parts_of_any_size_add_up_to_the_whole() {
        let config = CiderConfig::default();
        let whole = config.fit_table(&Batch::of_references(&TEXTS), Control::default()).unwrap();
        for size in 1..=TEXTS.len() {
            let parts: Vec<_> = TEXTS.rchunks(size).map(|texts| part(&config, texts)).collect();
            assert_eq!(TablePart::merged(&parts).unwrap().finish().unwrap().hash(), whole.hash());
        }
    }

    #[test]
    fn other_options_and_a_whole_without_variety_are_refused() {
        let usual = part(&CiderConfig::default(), &TEXTS[..1]);
        let other = part(&CiderConfig { max_order: 2, ..Default::default() }, &TEXTS);
        assert!(TablePart::merged(&[usual.clone(), other]).is_err());
        assert!(TablePart::merged(&[usual.clone(), usual]).unwrap().finish().is_err());
    }
}
