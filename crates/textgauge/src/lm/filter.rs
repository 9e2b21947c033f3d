//! Filters a corpus by perplexity.

use super::files::{Pass, PerplexityFiles};
use super::rows::Detail;
use super::{Filter, TextChunk, TextFile};
use crate::io::SelectionSource;
use crate::report::Print;
use crate::{Control, Error, Keep, Measured, Metric, Result, Warning};

/// What a filter keeps, and where that goes.
pub struct Filtering<'a> {
    /// The bounds. With none, everything is kept.
    pub filter: Filter,
    /// The field in which each record that is kept gains its perplexity.
    pub score_field: Option<&'a str>,
    /// Takes the lines.
    pub print: Print<'a>,
    /// Hears, before the first line, if the model's scores have to be corrected.
    pub warn: &'a dyn Fn(Warning),
}

impl PerplexityFiles {
    /// Prints the lines or records that `filtering` keeps. Gives their number, and what was measured
    /// of all.
    ///
    /// Bounds on the perplexity take one pass. A percentile takes one to score and one to copy.
    ///
    /// # Errors
    /// As [`score`](Self::score), and if the file's records cannot be copied line by line.
    pub fn filter(
        &self,
        filtering: &Filtering,
        control: Control,
    ) -> Result<(usize, Box<dyn Measured>)> {
        let Filtering { filter, score_field, print, warn } = filtering;
        filter.check()?;
        self.check(true)?;
        if self.is_document {
            return Err(Error::usage("a file that is one document cannot be filtered"));
        }
        let mut source =
            SelectionSource::new(&self.text, self.text_field.as_deref(), &self.read_options);
        if filter.ranks() {
            source = source.repeatable()?;
        }
        let (file, mut selection) = source.open(*score_field)?;
        let mut count = 0;
        let mut verdicts = |perplexities: Vec<f64>| {
            let kept = filter.select(&perplexities);
            count += kept.iter().filter(|&&is_kept| is_kept).count();
            kept.into_iter().zip(perplexities).map(|(is_kept, value)| is_kept.then_some(value))
        };
        if !filter.ranks() {
            let measured = self.perplexities(file, control, warn, |chunk, perplexities| {
                print(&selection.take(chunk, verdicts(perplexities))?)
            })?;
            print(&selection.finish()?)?;
            return Ok((count, measured));
        }

        // It would hold on to all that the first pass reads.
        drop(selection);
        let mut all = Vec::new();
        let measured = self.perplexities(file, control, warn, |_, perplexities| {
            all.extend(perplexities);
            Ok(())
        })?;
        let mut verdicts = verdicts(all);
        let (file, mut selection) = source.open(*score_field)?;
        let changed = file.records().error(None, "the file changed while it was being filtered");
        let mut texts = 0;
        for chunk in file {
            let chunk = chunk?;
            texts += chunk.texts().len() as u64;
            print(&selection.take(&chunk, &mut verdicts)?)?;
            control.check()?;
        }
        if texts != measured.segments() {
            return Err(changed);
        }
        print(&selection.finish()?)?;
        Ok((count, measured))
    }

    /// Hands each chunk of `file` to `take`, with the perplexities to filter its texts by.
    fn perplexities(
        &self,
        file: TextFile,
        control: Control,
        warn: &dyn Fn(Warning),
        mut take: impl FnMut(&TextChunk, Vec<f64>) -> Result<()>,
    ) -> Result<Box<dyn Measured>> {
        let pass = Pass {
            keep: Keep::NOTHING,
            detail: Detail::default(),
            notes_likelihoods: true,
            filters: Some(warn),
            control,
            progress: &|_| (),
            observe: &mut |chunk, models, notes| {
                let (_, metric) = &models[0];
                take(chunk, notes.likelihoods.iter().map(|text| metric.value(text, 0)).collect())
            },
        };
        Ok(self.run(file, pass)?.systems.remove(0).measured.remove(0))
    }
}
