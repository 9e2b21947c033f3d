//! Streams a file through n-gram models.

use std::sync::Arc;

use super::{Likelihood, Scorer, Scratch, Sentence, TextChunk, TextFile};
use crate::{Control, Evaluation, Keep, Measurements, Result, System, measured, parallel};

/// A text of a file, as a model scored it.
pub struct ScoredText<'a> {
    /// The chunk that it lies in.
    pub chunk: &'a TextChunk,
    /// Its position there.
    pub at: usize,
    /// Its tokens.
    pub sentence: &'a Sentence<'a>,
    /// Its statistics.
    pub likelihood: &'a Likelihood,
}

impl Evaluation {
    /// Appends the ids, groups and clusters of the texts in `chunk`.
    pub fn add_labels(&mut self, chunk: &TextChunk) {
        self.ids.extend((0..chunk.texts().len()).map(|at| chunk.id(at)));
        self.groups.extend(chunk.groups().map(String::from));
        self.clusters.field.clone_from(&chunk.clusters().field);
        self.clusters.names.extend_from_slice(&chunk.clusters().names);
    }
}

/// Scores `file` with each of some named models. Memory stays constant unless segments are kept.
///
/// On any thread, `describe` adds what it wants of each text to its chunk's notes. `observe` gets
/// those in order, on the calling thread.
///
/// # Errors
/// If the file is faulty or empty, its text does not suit a model, or a callback fails.
pub fn score_file<Notes: Default + Send>(
    file: TextFile,
    scorers: &[(String, Scorer)],
    keep: Keep,
    control: Control,
    describe: impl Fn(ScoredText, &mut Notes) + Sync,
    mut observe: impl FnMut(&TextChunk, Notes) -> Result<()>,
) -> Result<Evaluation> {
    let empty = file.no_text();
    let metrics: Vec<_> = scorers.iter().map(|(_, scorer)| Arc::new(scorer.metric())).collect();
    let nothing_yet = || vec![Measurements::new(keep); scorers.len()];
    let work = |scratch: &mut Scratch, chunk: TextChunk| {
        let (mut systems, mut notes) = (nothing_yet(), Notes::default());
        let texts: Vec<_> = chunk.texts().collect();
        for (((_, scorer), metric), system) in scorers.iter().zip(&metrics).zip(&mut systems) {
            let scored = scorer.for_each(&texts, scratch, |sentence| {
                let (at, likelihood) = (system.tally.segments as usize, sentence.likelihood());
                describe(
                    ScoredText { chunk: &chunk, at, sentence, likelihood: &likelihood },
                    &mut notes,
                );
                system.push(&**metric, likelihood);
            });
            scored.map_err(|error| chunk.locate(error))?;
        }
        Ok((chunk, systems, notes))
    };

    let (mut evaluation, mut totals) = (Evaluation::default(), nothing_yet());
    parallel::run(control, file, Scratch::default, work, |(chunk, systems, notes)| {
        for ((total, system), (_, scorer)) in totals.iter_mut().zip(&systems).zip(scorers) {
            total.append(system);
            scorer.check(&total.tally.stats).map_err(|error| chunk.locate(error))?;
        }
        if keep != Keep::NOTHING {
            evaluation.add_labels(&chunk);
        }
        observe(&chunk, notes)
    })?;
    for (((name, _), metric), total) in scorers.iter().zip(metrics).zip(totals) {
        if total.tally.segments == 0 {
            return Err(empty);
        }
        evaluation
            .systems
            .push(System { name: name.clone(), measured: vec![measured(metric, total)] });
    }
    Ok(evaluation)
}
