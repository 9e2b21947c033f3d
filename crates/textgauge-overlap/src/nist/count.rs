//! Counts the n-grams of all references.

use serde::{Deserialize, Serialize};
use textgauge_core::{Batch, Error, Pace, Result, paced_blocks};
use textgauge_text::{Id, Interner, Sequences, Tokens, UNKNOWN, Vocabulary};

use super::NistConfig;
use crate::numbering::{pair_key, zero};
use crate::words::Words;

/// How often n-grams occur. Ids count from 1, through the words and on through the longer n-grams.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Frequencies {
    pub(super) words: Vec<u32>,
    /// For each longer n-gram that repeats: the id of all its words but the last, that word's, and
    /// its count.
    pub(super) ngrams: Vec<(Id, Id, u32)>,
}

/// The frequencies of the references in `corpus`, and the ids of their words. `observe` sees the
/// tokens of each reference with their ids.
pub(super) fn count(
    config: &NistConfig,
    corpus: &Batch,
    mut observe: impl FnMut(&Tokens, &[Id]),
) -> Result<(Frequencies, Vocabulary)> {
    if corpus.is_empty() {
        return Err(Error::no_segments());
    }
    let (reading, mut words, mut kept) = (config.reading()?, Words::default(), Vec::new());
    for segment in 0..corpus.len() {
        let given = corpus.references(segment);
        Error::check_sizes(given)
            .and_then(|()| config.blank_references.select(given, &mut kept))
            .and_then(|references| words.read_into_corpus(reading, references, &mut observe))
            .map_err(|error| error.in_segment(segment))?;
    }
    let mut counts = vec![0; words.vocabulary.id_limit() - 1];
    let ids = words.references.joined();
    for block in paced_blocks(ids.len()) {
        ids[block].iter().for_each(|&id| counts[id as usize - 1] += 1);
    }
    let ngrams = repeated_ngrams(&words.references, &counts, config.max_order);
    Ok((Frequencies { words: counts, ngrams }, words.vocabulary))
}

/// Only a repeated n-gram that ends in another can repeat, so most places soon drop out.
fn repeated_ngrams(texts: &Sequences, words: &[u32], max_order: usize) -> Vec<(Id, Id, u32)> {
    let text = texts.joined();
    // Where each repeated n-gram of the last order ends, and its id. A gap follows each text.
    let mut places = Vec::with_capacity(text.len() + texts.iter().len());
    let mut start = 0;
    let mut pace = Pace::default();
    for ids in texts.iter() {
        pace.advance(ids.len());
        let if_repeated = |id: Id| id * Id::from(words[id as usize - 1] > 1);
        places.extend(ids.iter().zip(start..).map(|(&id, end)| (end, if_repeated(id))));
        places.push((0u32, UNKNOWN));
        start += ids.len() as u32;
    }

    let (mut ngrams, mut numbers, mut grams) = (Vec::new(), Interner::default(), Vec::new());
    // By number: the count and then the id, and one place.
    let mut found: Vec<(u32, u32)> = Vec::new();
    for _ in 1..max_order {
        // Writing before deciding to keep spares a mispredicted branch at every other place.
        let mut kept = 0;
        for at in 1..places.len() {
            let ((before, prefix), (end, suffix)) = (places[at - 1], places[at]);
            places[kept] = (end, prefix);
            kept += usize::from((prefix != UNKNOWN) & (suffix != UNKNOWN) & (end == before + 1));
        }
        places.truncate(kept);
        numbers.clear();
        grams.clear();
        for block in paced_blocks(places.len()) {
            let keys = places[block].iter().map(|&(end, id)| pair_key(id, text[end as usize]));
            numbers.intern(keys, &mut grams);
        }
        zero(&mut found, numbers.len() + 1);
        for block in paced_blocks(grams.len()) {
            for (place, &gram) in (block.start as u32..).zip(&grams[block]) {
                found[gram as usize] = (found[gram as usize].0 + 1, place);
            }
        }
        for (count, place) in &mut found {
            let mut id = UNKNOWN;
            if *count > 1 {
                pace.advance(1);
                let (end, prefix) = places[*place as usize];
                ngrams.push((prefix, text[end as usize], *count));
                id = (words.len() + ngrams.len()) as Id;
            }
            *count = id;
        }
        places.iter_mut().zip(&grams).for_each(|(place, &gram)| place.1 = found[gram as usize].0);
    }
    ngrams
}

#[cfg(test)]
mod tests {
    use textgauge_core::Control;

    use super::*;

    #[test]
    fn a_fit_stops_before_it_has_read_all_references() {
        let references = ["the ferry leaves at noon"; 10_000];
        let corpus = Batch::of_references(&references);
        let control = Control { poll: &|| Err(Error::Interrupted), ..Control::default() };
        let mut read = 0;
        let outcome = control.watch(|| count(&NistConfig::default(), &corpus, |_, _| read += 1));
        assert!(matches!(outcome, Err(Error::Interrupted)));
        assert!(read < references.len());
    }
}
