//! The perplexity of a file under models of either kind.

use std::path::PathBuf;

use super::rows::{Detail, Notes, Rows};
use super::{
    NgramModel, Perplexity, ScoredText, Scorer, TextChunk, TextFile, is_transformer, load_model,
    score_file,
};
use crate::io::ReadOptions;
use crate::message::switch;
use crate::options::{self, Options};
use crate::report::Section;
use crate::{Control, Error, Evaluation, Keep, Result, Warning, message};

/// A file of texts, and the models to score it with.
#[derive(Clone, Debug, Default)]
pub struct PerplexityFiles {
    /// The texts; `-` is standard input.
    pub text: PathBuf,
    /// The field that holds them, in a file of records.
    pub text_field: Option<String>,
    /// How to read them.
    pub read_options: ReadOptions,
    /// Whether the whole file is one text, which takes a transformer.
    pub is_document: bool,
    /// ARPA or binary files, or the folders or names of transformers; see [`is_transformer`].
    pub models: Vec<PathBuf>,
    /// The options of that kind of model, by name.
    pub options: Options,
    /// Whether to leave the scores unsigned if signing would read a whole binary file for its hash.
    pub skips_hashing: bool,
}

/// One pass over the texts.
pub(super) struct Pass<'a> {
    pub(super) keep: Keep,
    pub(super) detail: Detail,
    pub(super) notes_likelihoods: bool,
    /// If the scores serve a filter, what hears that they had to be corrected.
    pub(super) filters: Option<&'a dyn Fn(Warning)>,
    pub(super) control: Control<'a>,
    /// Hears how many bytes are done.
    pub(super) progress: &'a dyn Fn(u64),
    pub(super) observe: &'a mut Observe<'a>,
}

/// Sees each chunk in order, with each model's name and metric.
type Observe<'a> = dyn FnMut(&TextChunk, &[(String, Perplexity)], Notes) -> Result<()> + 'a;

impl PerplexityFiles {
    /// Scores the texts, each model as a system. Also gives the sections that `rows` asks for.
    /// `progress` hears how many bytes are done, and of how many, unless rows are being printed.
    ///
    /// # Errors
    /// If the file, a model or an option is faulty, or the models are of both kinds.
    pub fn score(
        &self,
        keep: Keep,
        mut rows: Rows,
        control: Control,
        progress: &dyn Fn(u64, Option<u64>),
    ) -> Result<(Evaluation, Vec<Section>)> {
        let detail = rows.detail;
        self.check(detail.per_segment || detail.per_token)?;
        // The text comes first, as a model may take minutes to download.
        let file = match self.is_document {
            true => TextFile::open_document(&self.text, self.read_options.encoding.as_deref())?,
            false => TextFile::open(&self.text, self.text_field.as_deref(), &self.read_options)?,
        };
        let size = file.records().size_hint_bytes();
        let mut all = Notes::default();
        let pass = Pass {
            keep,
            detail,
            notes_likelihoods: rows.saved.is_some(),
            filters: None,
            control,
            progress: &|done| {
                if !detail.streams() {
                    progress(done, size);
                }
            },
            observe: &mut |chunk, models, notes| rows.take(chunk, models, notes, &mut all),
        };
        Ok((self.run(file, pass)?, rows.finish(all)?))
    }

    /// Whether any of the models is a transformer.
    pub fn has_transformer(&self) -> bool {
        self.models.iter().any(|model| is_transformer(model))
    }

    pub(super) fn check(&self, takes_one_model: bool) -> Result<()> {
        let ngram_model = self.models.iter().find(|model| !is_transformer(model));
        let problem = if self.models.is_empty() {
            message!("there is no model")
        } else if let Some(other) = ngram_model.filter(|_| self.has_transformer()) {
            message!(
                "{} is no transformer, so its tokens cannot be compared",
                other.display().to_string()
            )
        } else if takes_one_model && self.models.len() > 1 {
            message!(
                "{} and filtering take a single {}",
                switch("per_token"),
                message::option("model")
            )
        } else if !self.is_document {
            return Ok(());
        } else if ngram_model.is_some() {
            message!("{} takes a transformer model", switch("document"))
        } else if self.read_options.group_field.is_some() {
            message!("{} has no effect with {}", message::option("group_by"), switch("document"))
        } else if self.read_options.cluster_field.is_some() {
            message!("{} has no effect with {}", message::option("cluster_by"), switch("document"))
        } else {
            return Ok(());
        };
        Err(Error::usage(problem))
    }

    pub(super) fn run(&self, file: TextFile, pass: Pass) -> Result<Evaluation> {
        match self.has_transformer() {
            false => self.under_ngram_models(file, pass),
            #[cfg(feature = "neural")]
            true => super::transformers::score(self, file, pass),
            #[cfg(not(feature = "neural"))]
            true => Err(super::models::needs_neural(self.models[0].display())),
        }
    }

    fn under_ngram_models(&self, file: TextFile, pass: Pass) -> Result<Evaluation> {
        let Pass { keep, detail, notes_likelihoods, filters, control, progress, observe } = pass;
        let config = options::resolve(&[], &self.options)?;
        let load = |path: &PathBuf| load_model(path, control);
        let models: Vec<_> = self.models.iter().map(load).collect::<Result<_>>()?;
        let is_unsigned = self.skips_hashing && models.iter().any(NgramModel::has_unhashed_file);
        let mut scorers = Vec::new();
        for (path, model) in self.models.iter().zip(&models) {
            let mut scorer = Scorer::new(model, &config)?;
            if is_unsigned {
                scorer = scorer.unsigned();
            }
            if let Some(warn) = filters {
                let correction;
                (scorer, correction) = scorer.for_filtering();
                correction.into_iter().for_each(warn);
            }
            scorers.push((path.display().to_string(), scorer));
        }
        let metrics: Vec<_> =
            scorers.iter().map(|(name, it)| (name.clone(), it.metric())).collect();
        let describe = |text: ScoredText, notes: &mut Notes| {
            detail.describe(&text, &metrics[0].1, notes);
            notes.likelihoods.extend(notes_likelihoods.then(|| text.likelihood.clone()));
        };
        let mut evaluation =
            score_file(file, &scorers, keep, control, describe, |chunk, notes| {
                progress(chunk.bytes_read);
                observe(chunk, &metrics, notes)
            })?;
        if is_unsigned {
            evaluation.notes.push(message!(
                "{} gives the signature, which takes reading the whole model.",
                switch("json")
            ));
        }
        Ok(evaluation)
    }
}
