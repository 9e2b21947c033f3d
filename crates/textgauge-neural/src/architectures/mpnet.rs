//! MPNet: RoBERTa whose attention also learns a bias for the distance between two tokens.

use textgauge_core::Result;

use super::bert::{self, LayerNames};
use super::roberta::Roberta;
use super::{Architecture, Encoder, Parsed, Settings, Source};
use crate::transformer::{Block, Frame, Head, Loader, Shape};

pub(super) struct MpNet;

/// Distances share so many biases, half of them for keys before the query.
const BUCKETS: usize = 32;

const LAYERS: LayerNames = LayerNames {
    project: ["attention.attn.q", "attention.attn.k", "attention.attn.v"],
    merge_heads: "attention.attn.o",
    attention_norm: "attention.LayerNorm",
    ..bert::LAYERS
};

/// Distances under 8 have a bucket each. From there, each doubling has two.
fn bucket(query_to_key: isize) -> usize {
    let distance = query_to_key.unsigned_abs();
    let bucket = if distance < 8 { distance } else { 2 + distance.pow(2).ilog2() as usize };
    bucket.min(BUCKETS / 2 - 1) + if query_to_key > 0 { BUCKETS / 2 } else { 0 }
}

impl Architecture for MpNet {
    fn shape(&self, settings: Settings) -> Parsed<Shape> {
        settings.only("relative_attention_num_buckets", BUCKETS)?;
        bert::SETTINGS.shape(settings, Some(1))
    }

    fn frame(&self, source: &Source) -> Result<Frame> {
        let frame = bert::frame_without_types(source)?;
        let Shape { heads, context, .. } = *source.shape;
        let biases =
            source.tensors().values("encoder.relative_attention_bias.weight", &[BUCKETS, heads])?;
        let of_head = |head: usize| {
            let distances = -(context as isize)..=context as isize;
            distances.map(|distance| biases[bucket(distance) * heads + head]).collect()
        };
        Ok(Frame { distance_biases: (0..heads).map(of_head).collect(), ..frame })
    }

    fn block(&self, source: &Source, layer: usize) -> Result<Block> {
        LAYERS.block(source, layer)
    }
}

impl Encoder for MpNet {
    fn separators(&self) -> usize {
        Roberta.separators()
    }

    fn classifier(&self, loader: &Loader, width: usize, labels: usize) -> Result<Head> {
        Roberta.classifier(loader, width, labels)
    }
}
