//! Text to token ids, and ids to embeddings of length 1.

use std::ops::Range;
use std::sync::Arc;

use textgauge_core::{Error, Result};
use textgauge_text::{is_space, plain_nfc};

use super::{BertScoreConfig, LongTexts, Normalization};
use crate::encoding::{Vectors, Work};
use crate::math::normalize;
use crate::model::{EncoderModel, Opened};
use crate::transformer::Sequence;

/// Both texts of a pair are held as embeddings, which at this length take 100 MB each.
const MAX_TOKENS: usize = 1 << 15;

/// A model, its layer and the way it reads a text.
pub(super) struct Embedder {
    pub(super) model: Arc<Opened<EncoderModel>>,
    vectors: Vectors,
    /// The ids that open and close every sequence.
    markers: [u32; 2],
    nfc: bool,
    leading_space: bool,
    cuts: bool,
}

/// A text's ids, between the markers.
pub(super) struct Tokenized {
    pub(super) ids: Vec<u32>,
    /// Whether the text is longer than the model's limit.
    pub(super) is_long: bool,
}

impl Tokenized {
    pub(super) fn is_blank(&self) -> bool {
        self.ids.len() == 2
    }
}

/// One sequence for the model, and the rows of its output that belong to the text.
type Window = (Sequence, Range<usize>);

impl Embedder {
    pub(super) fn new(
        model: Arc<Opened<EncoderModel>>,
        layer: usize,
        config: &BertScoreConfig,
    ) -> Result<Self> {
        Ok(Self {
            markers: model.tokenizer.markers()?,
            nfc: config.normalize == Normalization::Always || model.tokenizer.is_word_piece(),
            leading_space: config.leading_space && model.tokenizer.is_byte_level(),
            cuts: config.long_texts == LongTexts::Cut,
            vectors: Vectors::of_layer(layer),
            model,
        })
    }

    pub(super) fn width(&self) -> usize {
        self.model.shape.width
    }

    /// All that decides a text's ids.
    pub(super) fn reading(&self) -> String {
        let Self { model, nfc, leading_space, cuts, .. } = self;
        format!("{}, NFC {nfc}, leading space {leading_space}, cut {cuts}", model.identity.name)
    }

    pub(super) fn is_marker(&self, id: u32) -> bool {
        self.markers.contains(&id)
    }

    pub(super) fn tokenize(&self, text: &str) -> Result<Tokenized> {
        Error::check_sizes(&[text])?;
        let text = text.trim_matches(is_space);
        let text = &*if self.nfc { plain_nfc(text) } else { text.into() };
        let mut ids = vec![self.markers[0]];
        if self.leading_space && !text.is_empty() {
            self.model.tokenizer.encode(&format!(" {text}"), &mut ids)?;
        } else {
            self.model.tokenizer.encode(text, &mut ids)?;
        }
        let context = self.model.shape.context;
        let is_long = ids.len() >= context;
        if self.cuts {
            ids.truncate(context - 1);
        }
        Error::check_limit("the number of tokens in a text", ids.len() - 1, MAX_TOKENS)?;
        ids.push(self.markers[1]);
        Ok(Tokenized { ids, is_long })
    }

    /// For each of `texts`, which are not blank, a row per id.
    pub(super) fn embed(&self, texts: &[&Tokenized], work: Work) -> Result<Vec<Arc<[f32]>>> {
        let width = self.width();
        let mut sequences = Vec::new();
        let mut kept_by_text = Vec::new();
        for text in texts {
            let (windows, kept): (Vec<_>, Vec<_>) = self.windows(&text.ids).into_iter().unzip();
            sequences.extend(windows);
            kept_by_text.push(kept);
        }
        let outputs = self.vectors.encode(&self.model, &sequences, work, |_, rows| {
            rows.chunks_mut(width).for_each(normalize);
            rows.to_vec()
        })?;
        let mut outputs = &outputs[..];
        let join =
            |kept: Vec<Range<usize>>| match outputs.split_off(..kept.len()).unwrap_or_default() {
                [whole] => whole.clone(),
                windows => {
                    let parts = windows
                        .iter()
                        .zip(kept)
                        .map(|(rows, kept)| &rows[kept.start * width..kept.end * width]);
                    parts.flatten().copied().collect()
                }
            };
        Ok(kept_by_text.into_iter().map(join).collect())
    }

    /// Windows are full, and a token's embedding comes from one in which it has an eighth of a
    /// window on either side, unless the text ends there. The first and the last give the markers'.
    fn windows(&self, ids: &[u32]) -> Vec<Window> {
        let tokens = &ids[1..ids.len() - 1];
        let size = tokens.len().min(self.model.shape.context - 2);
        let (margin, mut done, mut windows) = (size / 8, 0_usize, Vec::new());
        while done < tokens.len() {
            let start = done.saturating_sub(margin).min(tokens.len() - size);
            let is_last = start + size == tokens.len();
            let end = if is_last { tokens.len() } else { start + size - margin };
            let sequence = Sequence::between(self.markers, &tokens[start..start + size]);
            let kept = done - start + usize::from(done > 0)..end - start + 1 + usize::from(is_last);
            windows.push((sequence, kept));
            done = end;
        }
        windows
    }
}
