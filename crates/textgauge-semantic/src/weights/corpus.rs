//! All the documents as word ids, end to end.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use textgauge_core::{
    Batch, BlankReferences, CHUNK_BYTES, Control, Error, Result, checkpoint, parallel,
};
use textgauge_text::{Id, Tokens, UNKNOWN, Vocabulary};
use xxhash_rust::xxh3::xxh3_128;

use super::{Counting, Documents};
use crate::tokenize::Split;
use crate::words::Words;

/// Few enough that every n-gram of four orders can have a 32-bit id.
const MOST_TOKENS: usize = 1 << 30;

#[derive(Default)]
pub(super) struct Corpus {
    pub(super) vocabulary: Vocabulary,
    /// The distinct words by id from 1, in order of appearance.
    pub(super) words: Tokens,
    /// For each text [`UNKNOWN`], which no n-gram spans, and then its words.
    pub(super) ids: Vec<Id>,
    /// Where each text starts in `ids`, and where the last one ends.
    pub(super) text_starts: Vec<u32>,
    pub(super) segments: Vec<SegmentTexts>,
}

/// Which of the texts are those of one segment.
pub(super) struct SegmentTexts {
    /// The [`fingerprint`] of its references.
    pub(super) fingerprint: u128,
    pub(super) first: u32,
    /// They are the last of its texts.
    pub(super) references: Range<u32>,
}

/// What a list of texts is known again by.
pub(super) fn fingerprint(texts: &[&str]) -> u128 {
    texts.iter().fold(0, |earlier, text| {
        xxh3_128([earlier, xxh3_128(text.as_bytes())].map(u128::to_le_bytes).as_flattened())
    })
}

/// Some segments, under the ids of the thread that read them.
#[derive(Default)]
struct Part {
    reader: usize,
    /// The words that were new to that thread.
    new_words: Tokens,
    ids: Vec<Id>,
    text_ends: Vec<usize>,
    segments: Vec<SegmentTexts>,
}

#[derive(Default)]
struct Reader {
    number: usize,
    split: Split,
    words: Words,
}

impl Reader {
    fn read(&mut self, counting: &Counting, batch: &Batch, segments: Range<usize>) -> Result<Part> {
        let mut part = Part { reader: self.number, ..Part::default() };
        let mut kept = Vec::new();
        for segment in segments {
            let blame = |error: Error| error.in_segment(segment);
            let references = counting.blank_references.select(batch.references(segment), &mut kept);
            let references = match references.map_err(blame)? {
                // A missing reference is no document, or blank lines would raise every weight.
                [""] if counting.blank_references == BlankReferences::Missing => &[],
                references => references,
            };
            let hypotheses = match counting.documents {
                Documents::AllTexts => batch.hypotheses(segment),
                _ => &[],
            };
            if hypotheses.is_empty() && references.is_empty() {
                continue;
            }
            let first = part.text_ends.len() as u32;
            for text in hypotheses.iter().chain(references) {
                Error::check_sizes(&[text]).map_err(blame)?;
                let tokens = counting.splitter.split(text, &mut self.split);
                part.ids.push(UNKNOWN);
                self.words.intern(tokens, &mut part.ids, |word| part.new_words.push_word(word));
                part.text_ends.push(part.ids.len());
            }
            part.segments.push(SegmentTexts {
                fingerprint: fingerprint(references),
                first,
                references: first + hypotheses.len() as u32..part.text_ends.len() as u32,
            });
        }
        Ok(part)
    }
}

impl Corpus {
    pub(super) fn read(counting: &Counting, batch: &Batch, control: Control) -> Result<Self> {
        let mut corpus = Self { text_starts: vec![0], ..Self::default() };
        let readers = AtomicUsize::new(0);
        // For each reader, the corpus's id of each of its own. A reader's parts arrive in order.
        let mut translations: Vec<Vec<Id>> = Vec::new();
        parallel::run(
            control,
            batch.chunks(CHUNK_BYTES).map(Ok),
            || Reader { number: readers.fetch_add(1, Ordering::Relaxed), ..Reader::default() },
            |reader, segments| reader.read(counting, batch, segments),
            |part| {
                let tokens = corpus.ids.len() + part.ids.len();
                let ngrams = tokens.saturating_mul(counting.max_order.div_ceil(4));
                Error::check_limit("the number of tokens to fit on", ngrams, MOST_TOKENS)?;
                translations.resize(translations.len().max(part.reader + 1), vec![UNKNOWN]);
                corpus.append(&part, &mut translations[part.reader]);
                Ok(())
            },
        )?;
        Ok(corpus)
    }

    fn append(&mut self, part: &Part, translation: &mut Vec<Id>) {
        let known = translation.len();
        self.vocabulary.intern(&part.new_words, translation);
        for (word, &id) in part.new_words.iter().zip(&translation[known..]) {
            if id as usize > self.words.len() {
                self.words.push_word(word);
            }
        }
        let texts = self.texts() as u32;
        self.segments.extend(part.segments.iter().map(|segment| SegmentTexts {
            fingerprint: segment.fingerprint,
            first: texts + segment.first,
            references: texts + segment.references.start..texts + segment.references.end,
        }));
        self.text_starts.extend(part.text_ends.iter().map(|end| (self.ids.len() + end) as u32));
        self.ids.extend(part.ids.iter().map(|&id| translation[id as usize]));
    }

    pub(super) fn texts(&self) -> usize {
        self.text_starts.len() - 1
    }

    /// Where in `ids` each document ends.
    pub(super) fn document_ends(&self, documents: Documents) -> Vec<u32> {
        let end = |segment: &SegmentTexts| self.text_starts[segment.references.end as usize];
        match documents {
            Documents::ReferenceSets => self.segments.iter().map(end).collect(),
            Documents::References | Documents::AllTexts => self.text_starts[1..].to_vec(),
        }
    }

    /// Whether two segments differ in their sets of texts.
    pub(super) fn has_variety(&self) -> bool {
        let mut sets = self.segments.iter().map(|segment| {
            checkpoint();
            let start = self.text_starts[segment.first as usize] as usize;
            let end = self.text_starts[segment.references.end as usize] as usize;
            self.ids[start..end].split(|&id| id == UNKNOWN).collect::<BTreeSet<_>>()
        });
        sets.next().is_some_and(|first| sets.any(|set| set != first))
    }
}
