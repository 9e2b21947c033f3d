//! The tokens that start and end a text for a language model.
//!
//! The tokenizer's files know them best. The ids in `config.json` are often the defaults of the
//! model's class, which mean other tokens under a vocabulary of its own.

use serde_json::Value;

use super::{Architecture, Family, Tokenizer};

/// What transformers' GPT-2 tokenizer takes for both, if its files name none.
const GPT2_MARKER: &str = "<|endoftext|>";

/// The ids of the start and end tokens, where the model has usable ones.
#[derive(Clone, Copy, Default)]
pub(crate) struct Markers {
    pub(crate) start: Option<u32>,
    pub(crate) end: Option<u32>,
}

impl Markers {
    /// `settings` are the tokenizer's JSON files that may name the tokens, the surest first.
    pub(super) fn find(settings: &[Value], tokenizer: &Tokenizer, shape: &Architecture) -> Self {
        let named = |key: &str| {
            let spelling = |file: &'_ Value| {
                let token = &file[key];
                tokenizer.id(token.as_str().or(token["content"].as_str())?)
            };
            settings.iter().find_map(spelling)
        };
        let added = tokenizer.added_markers();
        let usual = tokenizer.id(GPT2_MARKER).filter(|_| shape.family == Family::Gpt2);
        let configured = |id: Option<u32>| id.filter(|&id| tokenizer.token(id).is_some());
        let end = named("eos_token").or(added.end).or(usual).or(configured(shape.eos));
        let start = named("bos_token").or(added.start).or(usual).or(configured(shape.bos));
        // A model without a start token saw each text follow the end of another.
        Self { start: start.or(end), end }
    }
}
