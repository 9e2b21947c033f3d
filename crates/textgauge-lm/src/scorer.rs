//! Scores text with an n-gram model.

use std::cell::RefCell;
use std::ops::Range;

use textgauge_core::message::{option, set_to};
use textgauge_core::{Error, Keep, Measurements, Result, Warning, message, parallel, warning};

use crate::backoff::{Candidate, Position};
use crate::binary;
use crate::index::{Id, NONE};
use crate::listed::build_indexes;
use crate::model::Storage;
use crate::segmentation::{Cutter, chunks, sentences_in};
use crate::sentence::sum;
use crate::words::Words;
use crate::{
    AsControl, Control, Likelihood, LogprobSource, NgramModel, Perplexity, PerplexityConfig,
    Sentence, Tokenize,
};

/// An n-gram model and the options to score text with.
///
/// A string with line breaks is a document: each of its lines is a sentence, and they are pooled.
pub struct Scorer<'m> {
    model: &'m NgramModel,
    /// The options, with the tokenizer that `auto` stands for.
    config: PerplexityConfig,
    cutter: Cutter,
    /// Whether splitting at spaces is only our assumption about the text.
    assumes_spaces: bool,
    is_signed: bool,
    /// The highest log probability that an unknown word may get.
    unknown_cap: Option<f32>,
}

/// The buffers that one thread reuses while it scores.
#[derive(Default)]
pub struct Scratch {
    words: Words,
    ids: Vec<Id>,
    positions: Vec<Position>,
    lines: Vec<Line>,
    candidates: Vec<Candidate>,
    mapped: binary::Buffers,
}

/// Where a line lies among the positions.
#[derive(Clone, Copy)]
struct Line {
    start: usize,
    /// Where its opening markers end.
    first_token: usize,
    end: usize,
}

impl<'m> Scorer<'m> {
    /// Checks the options against the model.
    ///
    /// # Errors
    /// If the tokenizer contradicts the model's, cannot be read, or its cargo feature is off.
    pub fn new(model: &'m NgramModel, config: &PerplexityConfig) -> Result<Self> {
        let trained = model.tokenize().unwrap_or(Tokenize::Whitespace);
        let tokenize = if config.tokenize == Tokenize::Auto { trained } else { config.tokenize };
        if tokenize != trained && ![tokenize, trained].contains(&Tokenize::Whitespace) {
            let (given, trained) = (tokenize.name(), trained.name());
            let problem = format!("is {given}, but the model was trained with {trained}");
            return Err(Error::option("tokenize", problem));
        }
        let cutter = tokenize.open(config.tokenizer_model.as_deref())?;
        if let (Some(given), Some(trained)) = (cutter.model_hash(), &model.header.tokenizer_model)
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
        Ok(Self { model, config, cutter, assumes_spaces, is_signed: true, unknown_cap: None })
    }

    /// Makes sure that unknown words earn a text nothing. A model that saw `<unk>` in training finds
    /// junk likelier than real text. Under such a model, an unknown word gets at most the
    /// probability of the rarest known one, and a warning says so.
    ///
    /// Such scores are not for publishing, so the [`metric`](Self::metric) has an empty signature.
    pub fn for_filtering(self) -> (Self, Option<Warning>) {
        let unknown_cap = self.model.unknown_cap();
        let warning = unknown_cap.map(|cap| {
            warning!(
                Degenerate,
                "the model finds unknown words likelier than some known ones, as after training \
                 on <unk>, which would let junk pass; to correct that, each unknown word is scored \
                 as no likelier than the rarest known one (log10 {cap:.2})"
            )
        });
        (Self { unknown_cap, ..self.unsigned() }, warning)
    }

    /// Gives the [`metric`](Self::metric) an empty signature, so that the model is never hashed.
    pub fn unsigned(self) -> Self {
        Self { is_signed: false, ..self }
    }

    /// The metric that scores what this measures. A binary file from KenLM is hashed only once the
    /// metric is asked for its signature.
    pub fn metric(&self) -> Perplexity {
        match self.is_signed {
            true => Perplexity::of_model(self.model, &self.config),
            false => self.unsigned_metric(),
        }
    }

    /// Values do not depend on the signature, whose hash takes a pass over the whole model.
    fn unsigned_metric(&self) -> Perplexity {
        Perplexity::unsigned(LogprobSource::Ngrams, self.config.unit)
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
        if let Storage::Listed(model) = &self.model.storage {
            build_indexes(&model.levels, control)?;
        }
        let metric = self.unsigned_metric();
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
        let model = match self.model.tokenize() {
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
        let texts = &lines[chunk];
        self.check_pieces(texts, &scratch.words)?;
        self.lay_out(scratch);
        let Scratch { words, ids, positions, lines, candidates, mapped } = scratch;
        match &self.model.storage {
            Storage::Listed(model) => model.score(positions, candidates, ids),
            Storage::Mapped(model) => model.score(positions, candidates, mapped),
        }
        if let Some(cap) = self.unknown_cap {
            let unknown = positions.iter_mut().filter(|at| at.word == self.model.symbols.unknown);
            unknown.for_each(|position| position.log10 = position.log10.min(cap));
        }

        let has_documents = lines.len() > texts.len();
        let mut lines = lines.iter();
        for text in texts {
            let mut whole = *lines.next().expect("every text has a line");
            let mut log10 = sum(&positions[whole.first_token..whole.end]);
            let further = if has_documents { sentences_in(text) - 1 } else { 0 };
            // The tokens of further lines move up, over the gaps and the opening markers.
            for line in lines.by_ref().take(further) {
                log10 += sum(&positions[line.first_token..line.end]);
                positions.copy_within(line.first_token..line.end, whole.end);
                whole.end += line.end - line.first_token;
            }
            let positions = &positions[whole.start..whole.end];
            let opening = whole.first_token - whole.start;
            visit(&Sentence { model: self.model, text, words, positions, opening, log10 });
        }
        Ok(())
    }

    /// Refuses plain text for a model of pieces, to which nearly all of its words would be unknown.
    fn check_pieces(&self, texts: &[&str], words: &Words) -> Result<()> {
        let needs_pieces = self.assumes_spaces && self.model.has_unrecorded_pieces;
        if !needs_pieces || words.len() == 0 || texts.iter().any(|text| text.contains('▁')) {
            return Ok(());
        }
        Err(Error::input(message!(
            "the model's words are SentencePiece's pieces, and the text is not cut into those; set \
             {}, and {} to the file that came with the model, such as en.sp.model",
            set_to("tokenize", "sentencepiece"),
            option("tokenizer_model")
        )))
    }

    /// Lines up the sentences' markers and words, with a gap after each sentence.
    fn lay_out(&self, scratch: &mut Scratch) {
        let Scratch { words, ids, positions, lines, mapped, .. } = scratch;
        let (symbols, markers) = (self.model.symbols, self.config.markers);
        let width = self.model.markers_per_side();
        let position = |word, origin| Position { word, origin, log10: 0.0, ngram_length: 1 };
        let is_marker = |id: Id| (id != NONE) & ((id == symbols.start) | (id == symbols.end));
        ids.clear();
        positions.clear();
        lines.clear();
        match &self.model.storage {
            Storage::Listed(model) => model.vocabulary.find_all(words, 0..words.len(), ids),
            Storage::Mapped(model) => model.find_all(words, mapped, ids),
        }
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
            lines.push(Line { start: first, first_token: first + opening, end });
        }
    }
}
