//! RoBERTa and XLM-R: BERT with other positions, and with one token type for both texts of a pair.

use textgauge_core::Result;

use super::bert::{self, Bert};
use super::{Architecture, Encoder, Parsed, Settings, Source};
use crate::math::Activation;
use crate::transformer::{Block, Frame, Head, Loader, Shape};

pub(super) struct Roberta;

impl Architecture for Roberta {
    fn shape(&self, settings: Settings) -> Parsed<Shape> {
        bert::SETTINGS.shape(settings, settings.token("pad_token_id").or(Some(1)))
    }

    fn frame(&self, source: &Source) -> Result<Frame> {
        Ok(Frame { second_type: Vec::new(), ..Bert.frame(source)? })
    }

    fn block(&self, source: &Source, layer: usize) -> Result<Block> {
        Bert.block(source, layer)
    }
}

impl Encoder for Roberta {
    fn separators(&self) -> usize {
        2
    }

    fn classifier(&self, loader: &Loader, width: usize, labels: usize) -> Result<Head> {
        Ok(Head(vec![
            (loader.dense("classifier.dense", width, width)?, Activation::Tanh),
            (loader.dense("classifier.out_proj", width, labels)?, Activation::Identity),
        ]))
    }
}
