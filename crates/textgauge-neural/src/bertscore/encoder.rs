//! Text to token ids, and ids to embeddings of length 1.

use std::ops::Range;
use std::sync::Arc;

use rayon::ThreadPool;
use rten_simd::SimdOp;
use rten_vecmath::SumSquare;
use textgauge_core::{Error, Result};
use textgauge_text::{is_space, plain_nfc};

use super::{BertScoreConfig, LongTexts, Normalization};
use crate::model::Model;
use crate::transformer::{Workspace, packs};

/// Both texts of a pair are held as embeddings, which at this length take 100 MB each.
const MAX_TOKENS: usize = 1 << 15;

/// A model, its layer and the way it reads a text.
pub(super) struct Encoder {
    model: Arc<Model>,
    layer: usize,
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

/// One sequence for the model, of whose output the rows `kept` belong to a text.
struct Window {
    text: usize,
    ids: Vec<u32>,
    kept: Range<usize>,
}

impl Encoder {
    pub(super) fn new(model: Arc<Model>, layer: usize, config: &BertScoreConfig) -> Result<Self> {
        let problem = "has a tokenizer that does not put one marker at each end of a text";
        Ok(Self {
            markers: model.tokenizer.markers()?.ok_or_else(|| Error::option("model", problem))?,
            nfc: config.normalize == Normalization::Always || model.tokenizer.is_word_piece(),
            leading_space: config.leading_space && model.tokenizer.is_byte_level(),
            cuts: config.long_texts == LongTexts::Cut,
            layer,
            model,
        })
    }

    pub(super) fn width(&self) -> usize {
        self.model.architecture.width
    }

    /// All that decides a text's ids.
    pub(super) fn reading(&self) -> String {
        let Self { model, nfc, leading_space, cuts, .. } = self;
        format!("{}, NFC {nfc}, leading space {leading_space}, cut {cuts}", model.identity)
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
        let context = self.model.architecture.context;
        let is_long = ids.len() >= context;
        if self.cuts {
            ids.truncate(context - 1);
        }
        Error::check_limit("the number of tokens in a text", ids.len() - 1, MAX_TOKENS)?;
        ids.push(self.markers[1]);
        Ok(Tokenized { ids, is_long })
    }

    /// For each of `texts`, which are not blank, a row per id.
    pub(super) fn embed(&self, texts: &[&Tokenized], pool: &ThreadPool) -> Result<Vec<Vec<f32>>> {
        let (transformer, width) = (self.model.transformer(self.layer, pool)?, self.width());
        let windows: Vec<_> =
            texts.iter().enumerate().flat_map(|(at, text)| self.windows(at, &text.ids)).collect();
        let mut embeddings: Vec<Vec<f32>> =
            texts.iter().map(|text| Vec::with_capacity(text.ids.len() * width)).collect();
        let mut space = Workspace::default();
        for pack in packs(&windows, |window| window.ids.len()) {
            let sequences: Vec<_> = pack.iter().map(|window| &window.ids[..]).collect();
            let mut rows =
                pool.install(|| transformer.encode(&sequences, &mut space))?.chunks(width);
            for window in pack {
                for (at, row) in rows.by_ref().take(window.ids.len()).enumerate() {
                    let scale = 1.0 / SumSquare::new(row).dispatch().sqrt();
                    if !scale.is_normal() {
                        return Err(self.model.not_finite());
                    }
                    if window.kept.contains(&at) {
                        embeddings[window.text].extend(row.iter().map(|value| value * scale));
                    }
                }
            }
        }
        Ok(embeddings)
    }

    /// Windows are full, and a token's embedding comes from one in which it has an eighth of a
    /// window on either side, unless the text ends there. The first and the last give the markers'.
    fn windows(&self, text: usize, ids: &[u32]) -> Vec<Window> {
        let tokens = &ids[1..ids.len() - 1];
        let size = tokens.len().min(self.model.architecture.context - 2);
        let (margin, mut done, mut windows) = (size / 8, 0_usize, Vec::new());
        while done < tokens.len() {
            let start = done.saturating_sub(margin).min(tokens.len() - size);
            let is_last = start + size == tokens.len();
            let end = if is_last { tokens.len() } else { start + size - margin };
            windows.push(Window {
                text,
                ids: [&self.markers[..1], &tokens[start..start + size], &self.markers[1..]]
                    .concat(),
                kept: done - start + usize::from(done > 0)..end - start + 1 + usize::from(is_last),
            });
            done = end;
        }
        windows
    }
}
