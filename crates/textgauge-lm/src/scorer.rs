//! Scores text with an n-gram model.
//!
//! Thousands of tokens are scored together, one order at a time. The look-ups of one order do not
//! depend on each other, so their cache misses overlap.

use std::cell::RefCell;
use std::hint::select_unpredictable;
use std::ops::Range;

use textgauge_core::message::set_to;
use textgauge_core::{Error, Keep, Measurements, Result, Signature, message, parallel};

use crate::index::{BATCH, Id, NONE};
use crate::model::{Level, ngram_key};
use crate::segmentation::{Cutter, chunks};
use crate::sentence::Position;
use crate::words::Words;
use crate::{
    AsControl, Control, Likelihood, LogprobSource, NgramModel, Perplexity, PerplexityConfig,
    Sentence, Tokenize,
};

/// An n-gram model and the options to score text with.
pub struct Scorer<'m> {
    model: &'m NgramModel,
    /// The options, with the tokenizer that `auto` stands for.
    config: PerplexityConfig,
    cutter: Cutter,
    /// Whether splitting at spaces is only our assumption about the text.
    assumes_spaces: bool,
}

/// The buffers that one thread reuses while it scores.
#[derive(Default)]
pub struct Scratch {
    words: Words,
    ids: Vec<Id>,
    positions: Vec<Position>,
    /// Each sentence's positions, and how many of them are opening markers.
    sentences: Vec<(Range<usize>, usize)>,
    candidates: Vec<Candidate>,
}

/// A position whose preceding words are an n-gram of the model.
#[derive(Clone, Copy)]
struct Candidate {
    at: u32,
    context: Id,
    backoff: f32,
}

impl<'m> Scorer<'m> {
    /// Checks the options against the model.
    ///
    /// # Errors
    /// If the tokenizer contradicts the model's, cannot be read, or its cargo feature is off.
    pub fn new(model: &'m NgramModel, config: &PerplexityConfig) -> Result<Self> {
        let trained = model.tokenize.unwrap_or(Tokenize::Whitespace);
        let tokenize = if config.tokenize == Tokenize::Auto { trained } else { config.tokenize };
        if tokenize != trained && ![tokenize, trained].contains(&Tokenize::Whitespace) {
            let (given, trained) = (tokenize.name(), trained.name());
            let problem = format!("is {given}, but the model was trained with {trained}");
            return Err(Error::option("tokenize", problem));
        }
        let cutter = tokenize.open(config.tokenizer_model.as_deref())?;
        if let (Some(given), Some(trained)) = (cutter.model_hash(), &model.tokenizer_model)
            && given != trained
        {
            let problem = format!("has the hash {given}, but the model was trained with {trained}");
            return Err(Error::option("tokenizer_model", problem));
        }
        if config.markers.end() && model.symbols.end == NONE {
            let problem = "must be start or none, as the model has no </s>";
            return Err(Error::option("markers", problem));
        }
        let assumes_spaces = config.tokenize == Tokenize::Auto && tokenize == Tokenize::Whitespace;
        let tokenizer_model = cutter.model_hash().map(Into::into);
        let config = PerplexityConfig { tokenize, tokenizer_model, ..config.clone() };
        Ok(Self { model, config, cutter, assumes_spaces })
    }

    /// The metric that scores what this measures.
    pub fn metric(&self) -> Perplexity {
        let signature = Signature::of(&self.config).with("model", self.model.hash());
        Perplexity::new(signature, LogprobSource::Ngrams, self.config.unit)
    }

    /// Measures `lines`, one sentence each.
    ///
    /// # Errors
    /// If a line is too long, or the text is not cut into words as the model expects.
    pub fn measure(
        &self,
        lines: &[impl AsRef<str>],
        keep: Keep,
        control: impl AsControl,
    ) -> Result<Measurements<Likelihood>> {
        let lines: Vec<_> = lines.iter().map(AsRef::as_ref).collect();
        Ok(self.run(&lines, keep, control.as_control(), |_| ())?.0)
    }

    /// What `describe` makes of each of `lines`, such as [`Sentence::log10_probability`].
    ///
    /// # Errors
    /// As [`measure`](Self::measure).
    pub fn map<T: Send>(
        &self,
        lines: &[impl AsRef<str>],
        control: impl AsControl,
        describe: impl Fn(&Sentence) -> T + Sync,
    ) -> Result<Vec<T>> {
        let lines: Vec<_> = lines.iter().map(AsRef::as_ref).collect();
        Ok(self.run(&lines, Keep::NOTHING, control.as_control(), describe)?.1)
    }

    /// The log10 probability of one `line`. It uses buffers that last, since making them takes as
    /// long as the score of a sentence.
    ///
    /// # Errors
    /// If the line is too long, or fails [`check`](Self::check).
    pub fn log10_probability(&self, line: &str) -> Result<f64> {
        /// Buffers that have served a longer line are freed.
        const LONGEST_KEPT: usize = 4096;
        thread_local!(static KEPT: RefCell<Scratch> = RefCell::default());
        let mut found = Ok(0.0);
        KEPT.with_borrow_mut(|kept| {
            let scratch = if line.len() <= LONGEST_KEPT { kept } else { &mut Scratch::default() };
            self.for_each(&[line], scratch, |sentence| {
                found = self.check(&sentence.likelihood()).map(|()| sentence.log10_probability());
            })
        })?;
        found
    }

    fn run<T: Send>(
        &self,
        lines: &[&str],
        keep: Keep,
        control: Control,
        describe: impl Fn(&Sentence) -> T + Sync,
    ) -> Result<(Measurements<Likelihood>, Vec<T>)> {
        // Values do not depend on the signature, whose hash takes a pass over the whole model.
        let metric = Perplexity::unsigned(LogprobSource::Ngrams, self.config.unit);
        let (mut total, mut described) = (Measurements::new(keep), Vec::with_capacity(lines.len()));
        let work = |scratch: &mut Scratch, chunk: Range<usize>| {
            let mut done = (Measurements::new(keep), Vec::with_capacity(chunk.len()));
            self.score_chunk(lines, chunk, scratch, &mut |sentence| {
                done.0.push(&metric, sentence.likelihood());
                done.1.push(describe(sentence));
            })?;
            Ok(done)
        };
        parallel::run(control, chunks(lines).map(Ok), Scratch::default, work, |done| {
            total.append(&done.0);
            described.extend(done.1);
            Ok(())
        })?;
        self.check(&total.tally.stats)?;
        Ok((total, described))
    }

    /// Hands each of `lines` to `visit`, on this thread. It suits a stream of chunks: give the sum
    /// of their statistics so far to [`check`](Self::check) before showing a chunk's scores.
    ///
    /// # Errors
    /// If a line is too long, or `visit` fails.
    pub fn for_each(
        &self,
        lines: &[&str],
        scratch: &mut Scratch,
        mut visit: impl FnMut(&Sentence),
    ) -> Result<()> {
        chunks(lines).try_for_each(|chunk| self.score_chunk(lines, chunk, scratch, &mut visit))
    }

    /// Refuses text that mostly lacks the spaces between words that the model expects.
    ///
    /// # Errors
    /// If more than half of the bytes are in such text.
    pub fn check(&self, stats: &Likelihood) -> Result<()> {
        if !self.assumes_spaces || stats.unsegmented_bytes <= stats.bytes / 2 {
            return Ok(());
        }
        let model = match self.model.tokenize {
            Some(_) => "was trained on text that was split at spaces",
            None => "does not record how its training text was cut",
        };
        Err(Error::input(message!(
            "the text has no spaces between its words, and the model {model}; to match the model, \
             set {} (or char, mixed or whitespace)",
            set_to("tokenize", "jieba")
        )))
    }

    fn score_chunk(
        &self,
        lines: &[&str],
        chunk: Range<usize>,
        scratch: &mut Scratch,
        visit: &mut dyn FnMut(&Sentence),
    ) -> Result<()> {
        self.cutter.cut(lines, chunk.clone(), &mut scratch.words)?;
        self.lay_out(scratch);
        let Scratch { words, ids, positions, sentences, candidates } = scratch;
        score_unigrams(&self.model.levels[0], positions, candidates);
        for (level, order) in self.model.levels[1..].iter().zip(2..) {
            score_order(level, order, positions, candidates, ids);
        }
        for (text, (range, opening)) in lines[chunk].iter().zip(sentences) {
            let positions = &positions[range.clone()];
            visit(&Sentence { model: self.model, text, words, positions, opening: *opening });
        }
        Ok(())
    }

    /// Lines up the sentences' markers and words, with a gap after each sentence.
    fn lay_out(&self, scratch: &mut Scratch) {
        let Scratch { words, ids, positions, sentences, .. } = scratch;
        let (symbols, markers) = (self.model.symbols, self.config.markers);
        let width = self.model.padding.width(self.model.order());
        let position = |word, origin| Position { word, origin, log10: 0.0, ngram_length: 1 };
        let is_marker = |id: Id| (id != NONE) & ((id == symbols.start) | (id == symbols.end));
        ids.clear();
        positions.clear();
        sentences.clear();
        self.model.vocabulary.find_all(words, 0..words.len(), ids);
        let has_markers = ids.iter().fold(false, |found, &id| found | is_marker(id));

        for line in words.lines() {
            let (first, ids) = (positions.len(), &ids[line.clone()]);
            let written = |id, marker| has_markers && marker != NONE && id == Some(&marker);
            let opens =
                markers.start() && symbols.start != NONE || written(ids.first(), symbols.start);
            let closes = markers.end() || written(ids.last(), symbols.end);
            let opening = usize::from(opens) * width;
            positions.resize(first + opening, position(symbols.start, NONE));
            let words = ids.iter().zip(line.start as u32..line.end as u32);
            let word = |(&id, at)| position(if id == NONE { symbols.unknown } else { id }, at);
            if has_markers {
                positions.extend(words.filter(|(id, _)| !is_marker(**id)).map(word));
            } else {
                positions.extend(words.map(word));
            }
            let end = positions.len() + usize::from(closes) * width;
            positions.resize(end, position(symbols.end, NONE));
            positions.push(position(NONE, NONE));
            sentences.push((first..end, opening));
        }
    }
}

fn score_unigrams(level: &Level, positions: &mut [Position], candidates: &mut Vec<Candidate>) {
    candidates.resize(positions.len(), Candidate { at: 0, context: 0, backoff: 0.0 });
    let (mut kept, last) = (0, level.ngrams.len() - 1);
    for at in 1..positions.len() {
        let (context, word) = (positions[at - 1].word, positions[at].word);
        let unigram = &level.ngrams[last.min(context as usize)];
        positions[at - 1].log10 = unigram.log10;
        candidates[kept] = Candidate { at: at as u32, context, backoff: unigram.backoff };
        kept += usize::from((context != NONE) & (word != NONE));
    }
    candidates.truncate(kept);
}

/// A candidate whose n-gram exists takes its probability, and makes the next position a candidate
/// for the next order. Any other pays its context's back-off.
fn score_order(
    level: &Level,
    order: u32,
    positions: &mut [Position],
    candidates: &mut Vec<Candidate>,
    ids: &mut Vec<Id>,
) {
    let Some(last) = level.ngrams.len().checked_sub(1) else {
        for candidate in candidates.drain(..) {
            positions[candidate.at as usize].log10 += candidate.backoff;
        }
        return;
    };
    let (mut kept, mut keys) = (0, [0; BATCH]);
    for start in (0..candidates.len()).step_by(BATCH) {
        let len = BATCH.min(candidates.len() - start);
        for (key, candidate) in keys.iter_mut().zip(&candidates[start..]) {
            *key = ngram_key(candidate.context, positions[candidate.at as usize].word);
        }
        ids.clear();
        level.find_all(&keys[..len], ids);
        for (next, &id) in (start..).zip(ids.iter()) {
            let Candidate { at, backoff, .. } = candidates[next];
            let (found, ngram) = (id != NONE, &level.ngrams[last.min(id as usize)]);
            let position = &mut positions[at as usize];
            let (direct, backed_off) =
                (ngram.log10.to_bits(), (position.log10 + backoff).to_bits());
            position.log10 = f32::from_bits(select_unpredictable(found, direct, backed_off));
            position.ngram_length = select_unpredictable(found, order, position.ngram_length);
            candidates[kept] = Candidate { at: at + 1, context: id, backoff: ngram.backoff };
            kept += usize::from(found & (positions[at as usize + 1].word != NONE));
        }
    }
    candidates.truncate(kept);
}
