//! Reads the n-grams of one order. Threads parse blocks of lines, which are joined in order.

use std::ops::Range;

use memchr::memchr_iter;
use textgauge_core::{Error, Message, Result, parallel};

use super::lines::{Block, Lines};
use crate::header::LOG_ZERO;
use crate::index::{Id, Index, NONE};
use crate::listed::{Level, Ngram, ngram_key, words_of};
use crate::vocabulary::Vocabulary;
use crate::words::{Words, quote};
use crate::{Control, LARGEST_LOG10};

pub(super) struct Section<'a> {
    pub(super) name: &'a str,
    pub(super) order: usize,
    pub(super) highest: bool,
    /// The count in the file's header. It is only ever compared with: memory grows with the lines.
    pub(super) declared: usize,
    pub(super) has_zeros: bool,
}

/// The fields of a block.
#[derive(Default)]
struct Fields {
    words: Words,
    /// For each n-gram, which field is its first word.
    firsts: Vec<usize>,
    ids: Vec<Id>,
    keys: Vec<u64>,
}

/// The n-grams of some lines.
#[derive(Default)]
struct Rows {
    ngrams: Vec<Ngram>,
    first_line: u64,
    /// For each blank line, how many n-grams come before it.
    blanks: Vec<usize>,
}

impl Rows {
    fn line_of(&self, row: usize) -> u64 {
        self.first_line + (row + self.blanks.partition_point(|&before| before <= row)) as u64
    }
}

impl Section<'_> {
    /// Reads the unigrams, which make the vocabulary.
    pub(super) fn read_words(
        &self,
        lines: &mut Lines,
        vocabulary: &mut Vocabulary,
        control: Control,
    ) -> Result<Level> {
        let (mut all, mut fields) = (self.no_rows(lines), Fields::default());
        while let Some(block) = lines.next_block()? {
            let mut rows = self.parse(&block, &mut fields)?;
            for (row, &first) in fields.firsts.iter().enumerate() {
                let (word, next) = (fields.words.get(first), vocabulary.len() as Id);
                if vocabulary.intern(word) != next {
                    return Err(self.repeated(rows.line_of(row), word));
                }
                rows.ngrams[row].word = next;
            }
            self.append(&mut all, &rows)?;
            control.check()?;
        }
        Ok(Level { ngrams: all.ngrams, ..Level::default() })
    }

    /// Reads the order above `levels`.
    pub(super) fn read_ngrams(
        &self,
        lines: &mut Lines,
        vocabulary: &Vocabulary,
        levels: &[Level],
        control: Control,
    ) -> Result<Level> {
        let mut all = self.no_rows(lines);
        let blocks = std::iter::from_fn(|| lines.next_block().transpose());
        let work = |fields: &mut Fields, block: Block| {
            let mut rows = self.parse(&block, fields)?;
            self.link(&mut rows, fields, vocabulary, levels).map(|()| rows)
        };
        parallel::run(control, blocks, Fields::default, work, |rows| self.append(&mut all, &rows))?;
        let index = Index::of(&all.ngrams).map_err(|row| {
            let Ngram { context, word, .. } = all.ngrams[row as usize];
            let ids = words_of(levels, vec![context]).into_iter().flatten().chain([word]);
            let words: Vec<_> = ids.map(|id| vocabulary.word(id)).collect();
            self.repeated(all.line_of(row as usize), &words.join(" "))
        })?;
        Ok(Level { ngrams: all.ngrams, index: index.into() })
    }

    fn no_rows(&self, lines: &Lines) -> Rows {
        Rows { first_line: lines.line + 1, ..Rows::default() }
    }

    fn append(&self, all: &mut Rows, rows: &Rows) -> Result<()> {
        let (before, Self { order, declared, .. }) = (all.ngrams.len(), self);
        if before + rows.ngrams.len() > *declared {
            let problem =
                format!("the file has more {order}-grams than the {declared} in its header");
            return Err(self.error(rows.line_of(declared - before), problem));
        }
        all.blanks.extend(rows.blanks.iter().map(|blank| before + blank));
        all.ngrams.extend_from_slice(&rows.ngrams);
        Ok(())
    }

    /// Splits a block into fields and reads its numbers.
    fn parse(&self, block: &Block, fields: &mut Fields) -> Result<Rows> {
        let text = simdutf8::compat::from_utf8(&block.bytes).map_err(|error| {
            let before = memchr_iter(b'\n', &block.bytes[..error.valid_up_to()]).count();
            self.error(block.first_line + before as u64, "the text is not UTF-8; convert the file")
        })?;
        fields.words.fill(|buffer| buffer.push_str(text));
        fields.firsts.clear();
        let mut rows = Rows { first_line: block.first_line, ..Rows::default() };
        rows.ngrams.reserve(fields.words.len() / (self.order + 1));
        for (line, number) in fields.words.lines().zip(block.first_line..) {
            if line.is_empty() {
                rows.blanks.push(rows.ngrams.len());
                continue;
            }
            fields.firsts.push(line.start + 1);
            match self.numbers(&fields.words, line) {
                Ok((log10, backoff)) => {
                    rows.ngrams.push(Ngram { context: 0, word: 0, log10, backoff })
                }
                Err(problem) => return Err(self.error(number, problem)),
            }
        }
        Ok(rows)
    }

    /// The log probability and the back-off weight on a line.
    #[inline(always)]
    fn numbers(&self, words: &Words, line: Range<usize>) -> Result<(f32, f32), String> {
        let order = self.order;
        let backoff = match line.len().checked_sub(order + 1) {
            Some(0) => 0.0,
            Some(1) => self.number(words.get(line.end - 1))?,
            _ => {
                return Err(format!(
                    "the file is damaged or cut off: a {order}-gram has {} fields, or one more \
                     for a back-off weight, but this line has {}",
                    order + 1,
                    line.len()
                ));
            }
        };
        match self.number(words.get(line.start))? {
            log10 if log10 > 0.0 => Err(format!("the log probability {log10} is above 0")),
            _ if self.highest && backoff != 0.0 => {
                Err(format!("the back-off weight is {backoff}, but the highest order takes none"))
            }
            log10 => Ok((log10, backoff)),
        }
    }

    #[inline(always)]
    fn number(&self, field: &str) -> Result<f32, String> {
        match field.parse::<f32>() {
            Ok(LOG_ZERO) if self.has_zeros => Ok(f32::NEG_INFINITY),
            Ok(number) if number < -LARGEST_LOG10 => Ok(f32::NEG_INFINITY),
            // Adding zero turns -0 into 0, so that saving does not change a model's hash.
            Ok(number) if number <= LARGEST_LOG10 => Ok(number + 0.0),
            _ => Err(format!("expected a logarithm, found {}", quote(field))),
        }
    }

    /// Finds each n-gram's last word and its context, one word of all the n-grams at a time.
    fn link(
        &self,
        rows: &mut Rows,
        fields: &mut Fields,
        vocabulary: &Vocabulary,
        levels: &[Level],
    ) -> Result<()> {
        let Fields { words, firsts, ids, keys } = fields;
        // There is one level for each word of the context, and none for the last word.
        for (place, level) in levels.iter().map(Some).chain([None]).enumerate() {
            ids.clear();
            vocabulary.find_all(words, firsts.iter().map(|first| first + place), ids);
            if let Some(row) = first_missing(ids) {
                let word = quote(words.get(firsts[row] + place));
                return Err(
                    self.error(rows.line_of(row), format!("the 1-grams lack the word {word}"))
                );
            }
            let Some(level) = level else { break };
            if place > 0 {
                keys.clear();
                keys.extend(rows.ngrams.iter().zip(&*ids).map(|(n, &id)| ngram_key(n.context, id)));
                ids.clear();
                level.find_all(keys, ids);
            }
            if let Some(row) = first_missing(ids) {
                let context: Vec<_> = (0..=place).map(|at| words.get(firsts[row] + at)).collect();
                let (order, context) = (place + 1, quote(&context.join(" ")));
                let problem =
                    format!("the {order}-grams lack {context}, with which this line starts");
                return Err(self.error(rows.line_of(row), problem));
            }
            rows.ngrams.iter_mut().zip(&*ids).for_each(|(ngram, &id)| ngram.context = id);
        }
        rows.ngrams.iter_mut().zip(&*ids).for_each(|(ngram, &id)| ngram.word = id);
        Ok(())
    }

    fn repeated(&self, line: u64, ngram: &str) -> Error {
        self.error(line, format!("the {}-gram {} is listed twice", self.order, quote(ngram)))
    }

    fn error(&self, line: u64, problem: impl Into<Message>) -> Error {
        Error::file(self.name, line, problem)
    }
}

fn first_missing(ids: &[Id]) -> Option<usize> {
    // Unlike the search for a position, this test is vectorized.
    ids.contains(&NONE).then(|| ids.iter().position(|&id| id == NONE))?
}
