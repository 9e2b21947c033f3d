//! The tokens that start and end a text for a language model.
//!
//! The tokenizer's files know them best. The ids in `config.json` are often the defaults of the
//! model's class, which mean other tokens under a vocabulary of its own.

use serde_json::Value;
use textgauge_core::Result;

use super::Model;
use super::repository::Repository;
use super::tokenizer::{self, TOKENIZER};
use super::word_list::special_token;
use crate::architectures::Decoder;

/// The ids of the start and end tokens, where the model has usable ones.
#[derive(Clone, Copy, Default)]
pub(crate) struct Markers {
    pub(crate) start: Option<u32>,
    pub(crate) end: Option<u32>,
}

impl Markers {
    /// The files that name the tokenizer's special tokens, in the order in which transformers trusts
    /// them. It reads the map only beside a config of the older kind, which lists no added tokens.
    pub(crate) fn settings(repository: &mut Repository) -> Result<Vec<Value>> {
        let config = repository.optional_json(tokenizer::SETTINGS, TOKENIZER)?;
        if config.get("added_tokens_decoder").is_some() {
            return Ok(vec![config]);
        }
        Ok(vec![repository.optional_json("special_tokens_map.json", TOKENIZER)?, config])
    }

    pub(crate) fn find(settings: &[Value], model: &Model<dyn Decoder>) -> Self {
        let tokenizer = &model.tokenizer;
        let named =
            |key: &str| settings.iter().find_map(|file| tokenizer.id(special_token(file, key)?));
        let [added_start, added_end] = tokenizer.added_markers();
        let usual = model.architecture.usual_marker().and_then(|marker| tokenizer.id(marker));
        let configured =
            |key| model.settings().token(key).filter(|&id| tokenizer.token(id).is_some());
        let end = named("eos_token").or(added_end).or(usual).or(configured("eos_token_id"));
        let start = named("bos_token").or(added_start).or(usual).or(configured("bos_token_id"));
        // A model without a start token saw each text follow the end of another.
        Self { start: start.or(end), end }
    }
}
