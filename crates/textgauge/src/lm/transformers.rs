//! Streams a file through transformer models.

use super::files::{Pass, PerplexityFiles};
use super::rows::Notes;
use crate::io::TextFile;
use crate::neural::TransformerPerplexity;
use crate::{Evaluation, Keep, Result, System};

pub(super) fn score(files: &PerplexityFiles, file: TextFile, pass: Pass) -> Result<Evaluation> {
    let Pass { keep, detail, notes_likelihoods, control, progress, observe, .. } = pass;
    let mut models = Vec::new();
    let mut metrics = Vec::new();
    for name in files.models.iter().map(|path| path.display().to_string()) {
        let mut given = files.options.clone();
        given.insert("model".into(), name.clone().into());
        let model = TransformerPerplexity::from_options(given, keep)?;
        metrics.push((name, model.metric().clone()));
        models.push(model);
    }

    let mut evaluation = Evaluation::default();
    let mut no_text = Some(file.no_text());
    let mut bytes_done = 0;
    for chunk in file {
        let chunk = chunk?;
        let texts: Vec<_> = chunk.texts().collect();
        let bytes_each = chunk.bytes_read.saturating_sub(bytes_done) as f64 / models.len() as f64;
        let mut notes = Notes::default();
        for (index, model) in models.iter_mut().enumerate() {
            let mut advance =
                |share| progress(bytes_done + (bytes_each * (index as f64 + share)) as u64);
            let scored =
                model.add(&texts, control, &mut advance).map_err(|error| chunk.locate(error))?;
            for (at, text) in scored.into_iter().enumerate() {
                if detail.per_token {
                    let tokens = model.model().tokens(texts[at])?;
                    detail.describe_tokens(
                        &chunk.id(at),
                        &tokens,
                        &text.log_probabilities,
                        &mut notes,
                    );
                }
                notes.likelihoods.extend(notes_likelihoods.then_some(text.likelihood));
            }
        }
        observe(&chunk, &metrics, notes)?;
        if keep != Keep::NOTHING {
            evaluation.add_labels(&chunk);
        }
        bytes_done = chunk.bytes_read;
        no_text = None;
    }
    for ((name, _), model) in metrics.into_iter().zip(models) {
        evaluation.systems.push(System { name, measured: vec![model.finish()] });
    }
    no_text.map_or(Ok(evaluation), Err)
}
