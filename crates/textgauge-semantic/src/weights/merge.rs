//! Adds up the tables of the parts of a corpus.

use foldhash::HashMap;
use textgauge_core::{Error, Result};

use super::table::Table;

impl Table {
    /// The table of the documents of all `parts`, with the hash that one fit on them all gives.
    pub fn merged(parts: &[Self]) -> Result<Self> {
        let mut header = parts.first().ok_or_else(Error::no_segments)?.header.clone();
        let documents = parts.iter().map(Self::documents).sum();
        Error::check_limit("the number of documents", documents, u32::MAX as usize)?;
        header.documents = documents as u32;

        // Words come first in the numbering, so all of them are known before any n-gram.
        let (mut words, mut word_ids) = (Vec::<(String, u32)>::new(), HashMap::default());
        for part in parts {
            let mut alike = part.header.clone();
            (alike.hash, alike.documents) = (header.hash.clone(), header.documents);
            if alike != header {
                return Err(Error::Input("the tables were fitted with different options".into()));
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
        for part in parts {
            let mut ids: Vec<u32> = part.words.iter().map(|(word, _)| word_ids[&**word]).collect();
            for &(prefix, last, frequency) in &part.ngrams {
                let (prefix, last) = (ids[prefix as usize - 1], ids[last as usize - 1]);
                let at = *positions.entry((prefix, last)).or_insert_with(|| {
                    ngrams.push((prefix, last, 0));
                    ngrams.len() - 1
                });
                ngrams[at].2 += frequency;
                ids.push((words.len() + at + 1) as u32);
            }
        }
        Ok(Self { header, words, ngrams }.with_hash())
    }
}

#[cfg(test)]
mod tests {
    use textgauge_core::{Batch, Threads};

    use super::*;
    use crate::CiderConfig;

    #[test]
    fn parts_add_up_to_the_whole() {
        let texts = ["a dog runs on a lawn", "a dog sleeps", "the lawn is wet", "a dog runs off"];
        let fit = |config: &CiderConfig, texts: &[&str]| {
            config.fit_table(&Batch::of_references(texts), Threads::ONE).unwrap()
        };
        let usual = CiderConfig::default();
        let parts = [fit(&usual, &texts[2..]), fit(&usual, &texts[..2])];
        assert_eq!(Table::merged(&parts).unwrap().hash(), fit(&usual, &texts).hash());

        let other = CiderConfig { max_order: 2, ..usual.clone() };
        assert!(Table::merged(&[fit(&usual, &texts), fit(&other, &texts)]).is_err());
    }
}
