//! Every way in which words or phrases of two texts match.

use std::ops::Range;

use foldhash::HashMap;
use rust_stemmers::{Algorithm, Stemmer};
use smallvec::SmallVec;
use textgauge_core::{Error, Pace, Result};

use super::Data;
use super::paraphrases::{Phrase, phrase};
use crate::Stage;

const MOST_OFFERS: usize = 250_000;

/// Words of the hypothesis and of the reference that match.
#[derive(Clone, Debug)]
pub(super) struct Offer {
    pub(super) spans: [Range<usize>; 2],
    pub(super) stage: Stage,
}

pub(super) struct Word {
    /// Where it lies in the text.
    bytes: Range<usize>,
    spelling: Phrase,
    stem: Phrase,
    synsets: SmallVec<[u32; 8]>,
    is_function_word: bool,
}

/// A text's words and phrases, with all that the stages compare.
pub(super) struct Text {
    /// The words, with one space between each two.
    text: String,
    pub(super) words: Vec<Word>,
    /// Each run of words that is no longer than a paraphrase: by its start, then its length.
    phrases: Vec<(Phrase, Range<usize>)>,
    /// The positions in `phrases` of each.
    places: HashMap<Phrase, SmallVec<[u32; 2]>>,
}

impl Text {
    pub(super) fn new(text: &str, data: &Data) -> Self {
        // The tool has the English stemmer of before Snowball 3, which this library keeps.
        let (stemmer, mut start) = (Stemmer::create(Algorithm::English), 0);
        let words = text.split_terminator(' ').map(|word| {
            let bytes = start..start + word.len();
            start = bytes.end + 1;
            let stem = if word.len() > crate::meteor::stemmer::MOST_BYTES {
                word.into()
            } else {
                stemmer.stem(word)
            };
            Word {
                bytes,
                spelling: phrase(word.as_bytes()),
                stem: phrase(stem.as_bytes()),
                synsets: data.synsets(word),
                is_function_word: data.is_function_word(word),
            }
        });
        let words: Vec<_> = words.collect();
        let (mut phrases, mut places) = (Vec::new(), HashMap::<_, SmallVec<_>>::default());
        for (first, start) in words.iter().enumerate() {
            for (last, end) in words.iter().enumerate().skip(first).take(data.paraphrases.longest())
            {
                let found = phrase(&text.as_bytes()[start.bytes.start..end.bytes.end]);
                places.entry(found).or_default().push(phrases.len() as u32);
                phrases.push((found, first..last + 1));
            }
        }
        Self { text: text.into(), words, phrases, places }
    }

    pub(super) fn len(&self) -> usize {
        self.words.len()
    }

    pub(super) fn spellings(&self) -> Vec<String> {
        self.words.iter().map(|word| self.text[word.bytes.clone()].into()).collect()
    }

    /// How many of some words are function words.
    pub(super) fn function_words(&self, span: Range<usize>) -> usize {
        self.words[span].iter().filter(|word| word.is_function_word).count()
    }
}

/// Replaces `offers` with those of all `stages`, by their start in the reference. The order of those
/// with one start is the tool's, since it breaks the beam's ties.
pub(super) fn list(
    texts: [&Text; 2],
    stages: &[Stage],
    data: &Data,
    offers: &mut Vec<Offer>,
) -> Result<()> {
    let check = |offers: &Vec<_>| {
        Error::check_limit("the number of possible links for Meteor 1.5", offers.len(), MOST_OFFERS)
    };
    offers.clear();
    let mut pace = Pace::default();
    let stages = if texts[0].text == texts[1].text { &stages[..1] } else { stages };
    for &stage in stages {
        if stage == Stage::Paraphrase {
            for (from, to) in [(1, 0), (0, 1)] {
                for (source, span) in &texts[from].phrases {
                    let targets = data.paraphrases.of(*source);
                    for &place in
                        targets.filter_map(|target| texts[to].places.get(target)).flatten()
                    {
                        let mut spans = [span.clone(), span.clone()];
                        spans[to] = texts[to].phrases[place as usize].1.clone();
                        offers.push(Offer { spans, stage });
                    }
                    check(offers)?;
                }
            }
            continue;
        }
        for (j, theirs) in texts[1].words.iter().enumerate() {
            pace.advance(texts[0].len());
            let fits = |ours: &Word| match stage {
                _ if ours.spelling == theirs.spelling => stage == Stage::Exact,
                Stage::Stem => ours.stem == theirs.stem,
                Stage::Synonym => ours.synsets.iter().any(|synset| theirs.synsets.contains(synset)),
                _ => false,
            };
            let fitting = texts[0].words.iter().enumerate().filter(|(_, ours)| fits(ours));
            offers.extend(fitting.map(|(i, _)| Offer { spans: [i..i + 1, j..j + 1], stage }));
            check(offers)?;
        }
    }
    offers.sort_by_key(|offer| offer.spans[1].start);
    Ok(())
}
