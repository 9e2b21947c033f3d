//! Links each n-gram of a model in memory to its suffix, the n-gram without its first word.
//!
//! A search of the file goes from suffix to suffix, so each must be there. Some toolkits prune
//! them. They are then put back, with the probability that backing off gives, so no score changes.

use std::borrow::Cow;

use textgauge_core::{Result, paced, parallel};

use super::hashes;
use crate::Control;
use crate::index::{Id, NONE};
use crate::listed::{Level, Ngram, build_indexes, ngram_key};

#[derive(Clone, Copy, Default)]
pub(super) struct Link {
    /// The n-gram's key in the file.
    pub(super) key: u64,
    /// The id of its first word in the file.
    first_word: Id,
    /// The id of its suffix in the order below.
    pub(super) suffix: Id,
}

pub(super) struct Linked<'a> {
    pub(super) levels: Cow<'a, [Level]>,
    /// Those of each of `levels`.
    pub(super) links: Vec<Vec<Link>>,
}

impl<'a> Linked<'a> {
    /// `file_ids` has each word's id in the file.
    pub(super) fn new(levels: &'a [Level], file_ids: &[Id], control: Control) -> Result<Self> {
        let unigram = |&id: &Id| Link { key: id.into(), first_word: id, suffix: 0 };
        let links = vec![file_ids.iter().map(unigram).collect()];
        let mut linked = Self { levels: levels.into(), links };
        while linked.links.len() < levels.len() {
            let next = linked.link_next_order(control)?;
            if next.iter().all(|link| link.suffix != NONE) {
                linked.links.push(next);
            } else {
                // The new n-grams need links of their own, and may lack suffixes in turn.
                linked.add_suffixes(&next);
                linked.links.pop();
            }
        }
        Ok(linked)
    }

    fn link_next_order(&self, control: Control) -> Result<Vec<Link>> {
        const NGRAMS_PER_CHUNK: usize = 4096;
        let next = self.links.len();
        build_indexes(&self.levels[..next], control)?;
        let (ngrams, below) = (&self.levels[next].ngrams, &self.links[next - 1]);
        let link = |(keys, suffixes): &mut (Vec<u64>, Vec<Id>), ngrams: &[Ngram]| {
            let mut links = vec![Link::default(); ngrams.len()];
            keys.clear();
            keys.extend(ngrams.iter().zip(&mut links).map(|(ngram, link)| {
                let context = below[ngram.context as usize];
                link.first_word = context.first_word;
                ngram_key(context.suffix, ngram.word)
            }));
            suffixes.clear();
            match next {
                1 => suffixes.extend(ngrams.iter().map(|bigram| bigram.word)),
                _ => self.levels[next - 1].find_all(keys, suffixes),
            }
            for (link, &suffix) in links.iter_mut().zip(&*suffixes) {
                let suffix_key = below.get(suffix as usize).map_or(0, |suffix| suffix.key);
                link.key = hashes::of_ngram(link.first_word, suffix_key);
                link.suffix = suffix;
            }
            Ok(links)
        };
        let mut all = Vec::with_capacity(ngrams.len());
        let chunks = ngrams.chunks(NGRAMS_PER_CHUNK).map(Ok);
        parallel::run(control, chunks, Default::default, link, |links| {
            all.extend(links);
            Ok(())
        })?;
        Ok(all)
    }

    /// Adds, to the last linked order, the suffixes that the links of the `next` did not find.
    fn add_suffixes(&mut self, next: &[Link]) {
        let last = self.links.len() - 1;
        let ngrams = paced(self.levels[last + 1].ngrams.iter().zip(next));
        let lacking = ngrams.filter(|(_, link)| link.suffix == NONE);
        let mut missing: Vec<_> = lacking
            .map(|(ngram, _)| (self.links[last][ngram.context as usize].suffix, ngram.word))
            .collect();
        missing.sort_unstable();
        missing.dedup();
        let filled_in = |(context, word)| Ngram {
            context,
            word,
            log10: self.log10(last, context, word),
            backoff: 0.0,
        };
        let added: Vec<_> = paced(missing.into_iter()).map(filled_in).collect();
        let level = &mut self.levels.to_mut()[last];
        level.ngrams.extend(added);
        level.index.take();
    }

    /// The log probability of `word` after a `context` of so many `words`.
    fn log10(&self, words: usize, context: Id, word: Id) -> f32 {
        let level = &self.levels[words];
        if words == 0 {
            return level.ngrams[word as usize].log10;
        }
        let mut found = Vec::new();
        level.find_all(&[ngram_key(context, word)], &mut found);
        if let Some(ngram) = level.ngrams.get(found[0] as usize) {
            return ngram.log10;
        }
        let shorter = self.links[words - 1][context as usize].suffix;
        let backoff = self.levels[words - 1].ngrams[context as usize].backoff;
        self.log10(words - 1, shorter, word) + backoff
    }
}
