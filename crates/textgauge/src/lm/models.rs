//! The two kinds of model, for callers that are given one by name. It works in any build.

use std::path::Path;

use super::{LogprobConfig, ModelFormat, NgramModel, PerplexityConfig};
use crate::options::{self, Description, Options};
use crate::{Control, Error, Keep, Measured, Result};

/// Whether `model` is a folder or a name on the Hugging Face Hub, and so no n-gram model.
pub fn is_transformer(model: &Path) -> bool {
    let is_arpa = model.extension().is_some_and(|end| end == "arpa" || end == "gz" || end == "lm");
    let is_binary = ModelFormat::of_path(model) == ModelFormat::Binary;
    model.is_dir() || !(model.exists() || is_arpa || is_binary || model.as_os_str() == "-")
}

/// Loads the n-gram model at `path`, or ARPA text from standard input for `-`.
///
/// # Errors
/// As [`NgramModel::load_with`].
pub fn load_model(path: &Path, control: Control) -> Result<NgramModel> {
    match path.to_str() {
        Some("-") => NgramModel::read_arpa(&mut std::io::stdin(), "standard input", control),
        _ => NgramModel::load_with(path, control),
    }
}

/// The options of perplexity under any kind of model or from log probabilities, but for `model`.
pub fn perplexity_options() -> Description {
    let mut all = options::describe::<PerplexityConfig>();
    for option in options::describe::<LogprobConfig>().options {
        if all.options.iter().all(|known| known.name != option.name) {
            all.options.push(option);
        }
    }
    #[cfg(feature = "neural")]
    for mut option in options::describe::<crate::neural::TransformerConfig>().options {
        option.help.insert_str(0, "For a transformer. ");
        all.options.extend((option.name != "model").then_some(option));
    }
    all
}

/// Measures `texts` under the transformer that the option `model` names.
///
/// # Errors
/// If there is no text, an option or the model is faulty, or the feature `neural` is off.
#[cfg(feature = "neural")]
pub fn measure_under_transformer(
    texts: &[&str],
    given: Options,
    keep: Keep,
    control: Control,
) -> Result<Box<dyn Measured>> {
    /// How many texts' tokens are held at once.
    const TEXTS_AT_ONCE: usize = 1024;
    if texts.is_empty() {
        return Err(Error::no_segments());
    }
    let mut model = crate::neural::TransformerPerplexity::from_options(given, keep)?;
    for (start, some) in (0..).step_by(TEXTS_AT_ONCE).zip(texts.chunks(TEXTS_AT_ONCE)) {
        model.add(some, control, &mut |_| ()).map_err(|error| match error {
            Error::Segment { index, cause } => cause.in_segment(start + index),
            other => other,
        })?;
    }
    Ok(model.finish())
}

/// Would measure texts under a transformer.
///
/// # Errors
/// Always, as the feature `neural` is off.
#[cfg(not(feature = "neural"))]
pub fn measure_under_transformer(
    _: &[&str],
    given: Options,
    _: Keep,
    _: Control,
) -> Result<Box<dyn Measured>> {
    Err(needs_neural(given.get("model").and_then(|name| name.as_str()).unwrap_or("the model")))
}

#[cfg(not(feature = "neural"))]
pub(super) fn needs_neural(model: impl std::fmt::Display) -> Error {
    Error::usage(format!(
        "{model} is no n-gram model, and a transformer model needs a build with the cargo feature neural"
    ))
}
