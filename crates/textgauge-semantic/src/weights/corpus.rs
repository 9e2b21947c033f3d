//! All the documents as word ids, end to end.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use textgauge_core::{Batch, BlankReferences, CHUNK_BYTES, Control, Error, Result, parallel};
use textgauge_text::{Id, Tokens, UNKNOWN};

use super::{Counting, Documents};
use crate::tokenize::Split;
use crate::words::Words;

/// Few enough that every n-gram of four orders can have a 32-bit id.
const MOST_TOKENS: usize = 1 << 30;

#[derive(Default)]
pub(super) struct Corpus {
    /// The distinct words by id from 1, in order of appearance.
    pub(super) words: Vec<String>,
    /// Every text's words, and after each text [`UNKNOWN`], which no n-gram spans.
    pub(super) ids: Vec<Id>,
    pub(super) document_ends: Vec<usize>,
    segment_ends: Vec<usize>,
}

/// Some segments, under the ids of the thread that read them.
#[derive(Default)]
struct Part {
    reader: usize,
    /// The words that were new to that thread.
    new_words: Tokens,
    ids: Vec<Id>,
    document_ends: Vec<usize>,
    segment_ends: Vec<usize>,
}

#[derive(Default)]
struct Reader {
    number: usize,
    split: Split,
    words: Words,
}

impl Reader {
    fn read(&mut self, counting: &Counting, batch: &Batch, segments: Range<usize>) -> Result<Part> {
        let (mut part, mut kept) = (Part { reader: self.number, ..Part::default() }, Vec::new());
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
            for text in hypotheses.iter().chain(references) {
                Error::check_sizes(&[text]).map_err(blame)?;
                let tokens = counting.splitter.split(text, &mut self.split);
                self.words.intern(tokens, &mut part.ids, |word| part.new_words.push_word(word));
                part.ids.push(UNKNOWN);
                if counting.documents != Documents::ReferenceSets {
                    part.document_ends.push(part.ids.len());
                }
            }
            if counting.documents == Documents::ReferenceSets {
                part.document_ends.push(part.ids.len());
            }
            part.segment_ends.push(part.ids.len());
        }
        Ok(part)
    }
}

impl Corpus {
    pub(super) fn read(counting: &Counting, batch: &Batch, control: Control) -> Result<Self> {
        let (mut corpus, mut words, readers) =
            (Self::default(), Words::default(), AtomicUsize::new(0));
        // For each reader, the corpus's id of each of its own. A reader's parts arrive in order.
        let mut translations: Vec<Vec<Id>> = Vec::new();
        parallel::run(
            control,
            batch.chunks(CHUNK_BYTES).map(Ok),
            || Reader { number: readers.fetch_add(1, Ordering::Relaxed), ..Reader::default() },
            |reader, segments| reader.read(counting, batch, segments),
            |part| {
                translations.resize(translations.len().max(part.reader + 1), vec![UNKNOWN]);
                let translation = &mut translations[part.reader];
                words.intern(&part.new_words, translation, |word| corpus.words.push(word.into()));
                let start = corpus.ids.len();
                corpus.ids.extend(part.ids.iter().map(|&id| translation[id as usize]));
                corpus.document_ends.extend(part.document_ends.iter().map(|end| start + end));
                corpus.segment_ends.extend(part.segment_ends.iter().map(|end| start + end));
                let ngrams = corpus.ids.len().saturating_mul(counting.max_order.div_ceil(4));
                Error::check_limit("the number of tokens to fit on", ngrams, MOST_TOKENS)
            },
        )?;
        Ok(corpus)
    }

    /// Whether two segments differ in their sets of texts.
    pub(super) fn has_variety(&self) -> bool {
        let mut start = 0;
        let mut sets = self.segment_ends.iter().map(|&end| {
            let ids = &self.ids[std::mem::replace(&mut start, end)..end];
            ids.split(|&id| id == UNKNOWN).collect::<BTreeSet<_>>()
        });
        sets.next().is_some_and(|first| sets.any(|set| set != first))
    }
}
