//! A model's tokenizer.

use textgauge_core::files::read_text;
use textgauge_core::{Error, Result};
use tokenizers::pipeline::Model;
use tokenizers::{DecodeOptions, EncodeOptions};

use super::repository::Repository;
use super::word_list;
use crate::architectures::Settings;

pub(super) const TOKENIZER: &str = "tokenizer.json";
pub(super) const SETTINGS: &str = "tokenizer_config.json";
const WORD_LIST: &str = "vocab.txt";

pub(crate) struct Tokenizer {
    inner: tokenizers::Tokenizer,
    /// How many tokens the model has embeddings for.
    vocabulary: usize,
}

impl Tokenizer {
    /// The tokenizer of a model with this `config`, which has embeddings for `vocabulary` tokens.
    pub(crate) fn read(
        repository: &mut Repository,
        config: Settings,
        vocabulary: usize,
    ) -> Result<Self> {
        let remedy = "; transformers writes one with AutoTokenizer.from_pretrained(…).save_pretrained(FOLDER)";
        let path = repository.need(&[TOKENIZER, WORD_LIST], remedy)?;
        let mut text = read_text(&path)?;
        if path.ends_with(WORD_LIST) {
            let values = &repository.signed_json(SETTINGS, "pytorch_model.bin")?;
            let json =
                word_list::tokenizer_json(&text, Settings { file: SETTINGS, values }, config);
            text = json.map_err(|problem| repository.refuse(problem))?.to_string();
        }
        let inner = tokenizers::from_str(&text).map_err(|cause| {
            let problem = format!("the tokenizer is damaged, cut off or not supported: {cause}");
            Error::file(path.display(), None, problem)
        })?;
        Ok(Self { inner, vocabulary })
    }

    /// Appends the ids of all of `text`, without any marker.
    pub(crate) fn encode(&self, text: &str, ids: &mut Vec<u32>) -> Result<()> {
        self.encode_with(EncodeOptions::no_specials(), text, ids)
    }

    /// The ids that an encoder's tokenizer opens and closes a text with.
    pub(crate) fn markers(&self) -> Result<[u32; 2]> {
        let mut ids = Vec::new();
        self.encode_with(EncodeOptions::default(), "", &mut ids)?;
        let problem = "has a tokenizer that does not put one marker at each end of a text";
        ids.try_into().map_err(|_| Error::option("model", problem))
    }

    /// The ids of `text` without any marker, if it is no longer than a segment may be.
    pub(crate) fn ids(&self, text: &str) -> Result<Vec<u32>> {
        Error::check_sizes(&[text])?;
        let mut ids = Vec::new();
        self.encode(text, &mut ids)?;
        Ok(ids)
    }

    /// The ids that the tokenizer itself puts before and after a text.
    pub(super) fn added_markers(&self) -> [Option<u32>; 2] {
        const SAMPLE: &str = "a";
        let mut bare = Vec::new();
        let mut marked = Vec::new();
        let is_encoded = self.encode(SAMPLE, &mut bare).is_ok()
            && self.encode_with(EncodeOptions::default(), SAMPLE, &mut marked).is_ok();
        if !is_encoded || bare.is_empty() {
            return [None; 2];
        }
        let is_added = |id: &u32| !bare.contains(id);
        [marked.first(), marked.last()].map(|id| id.copied().filter(is_added))
    }

    /// The id of the token that the vocabulary spells so, if the model has an embedding for it.
    pub(crate) fn id(&self, token: &str) -> Option<u32> {
        self.inner.token_to_id(token).filter(|&id| (id as usize) < self.vocabulary)
    }

    /// The reverse of [`id`](Self::id).
    pub(crate) fn token(&self, id: u32) -> Option<String> {
        self.inner.id_to_token(id).filter(|_| (id as usize) < self.vocabulary)
    }

    /// A token as text or, if it is only part of a character, as the vocabulary spells it.
    pub(crate) fn spell(&self, id: u32) -> String {
        let text = self.inner.decode(&[id], &DecodeOptions::keep_specials()).ok();
        let text = text.filter(|text| self.is_byte_level() && !text.contains('\u{fffd}'));
        text.or_else(|| self.inner.id_to_token(id)).unwrap_or_default()
    }

    /// Whether it is of GPT-2's and RoBERTa's kind, where a word's space is part of its token.
    pub(crate) fn is_byte_level(&self) -> bool {
        matches!(self.inner.get_model(), Model::BPE(bpe) if bpe.is_byte_level())
    }

    /// Whether it is of BERT's kind.
    pub(crate) fn is_word_piece(&self) -> bool {
        matches!(self.inner.get_model(), Model::WordPiece(_))
    }

    fn encode_with(&self, options: EncodeOptions, text: &str, ids: &mut Vec<u32>) -> Result<()> {
        // A tokenizer that was saved after training often still pads and cuts.
        let (options, mut tokens) = (options.without_padding().without_truncation(), Vec::new());
        self.inner
            .encode_into(text, &options, &mut tokens)
            .map_err(|cause| Error::input(format!("the model's tokenizer failed: {cause}")))?;
        if let Some(token) = tokens.iter().find(|token| token.id() as usize >= self.vocabulary) {
            return Err(Error::input(format!(
                "the tokenizer gives the id {}, but the model has only {} tokens",
                token.id(),
                self.vocabulary
            )));
        }
        ids.extend(tokens.iter().map(|token| token.id()));
        Ok(())
    }
}
