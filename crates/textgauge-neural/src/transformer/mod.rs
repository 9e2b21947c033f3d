//! One transformer for all families.
//!
//! Sequences are laid end to end in a pack, without padding. Dense layers see blocks of the pack's
//! rows, and attention sees one sequence at a time. No row's value depends on its neighbours in the
//! pack or on the number of threads, to the last bit.

mod attention;
mod layers;
mod load;
mod output;

use std::sync::Mutex;

use rayon::prelude::*;
use textgauge_core::Result;

use self::attention::{Rotations, attend};
use self::layers::{Linear, Norm, add};
pub(crate) use self::layers::{even_blocks, matrix, multiply, room};
use crate::model::{Architecture, Family, Tensor};

/// Enough tokens to keep many threads busy, in some tens of megabytes.
const PACK_TOKENS: usize = 2048;

/// Enough rows to pay for streaming a layer's weights from memory.
const BLOCK_ROWS: usize = 264;

/// A network in memory. Its methods must be called inside a thread pool.
pub(crate) struct Transformer {
    shape: Architecture,
    /// Read a row at a time, as a text needs few of them and they can be half of the model.
    token_embeddings: Tensor,
    /// With the embedding of the token type added; empty if positions are rotary.
    position_embeddings: Vec<f32>,
    /// An encoder applies it before the blocks, and a decoder after them.
    outer_norm: Norm,
    blocks: Vec<Block>,
    /// A decoder's output layer, in slices of the vocabulary.
    output: Vec<Linear>,
}

struct Block {
    attention_norm: Norm,
    /// Gives queries, keys and values, side by side.
    project: Linear,
    merge_heads: Linear,
    dense_norm: Norm,
    expand: Linear,
    /// Llama multiplies the activations by the output of this layer.
    gated: Option<Linear>,
    contract: Linear,
}

/// Buffers that one pack after another reuses.
#[derive(Default)]
pub(crate) struct Workspace {
    hidden: Vec<f32>,
    projected: Vec<f32>,
    by_head: Vec<f32>,
    attended: Vec<f32>,
    spare: Spare,
}

/// Scratch for the blocks of rows that are being worked on.
#[derive(Default)]
struct Spare(Mutex<Vec<[Vec<f32>; 3]>>);

impl Spare {
    fn lend<T>(&self, work: impl FnOnce(&mut [Vec<f32>; 3]) -> T) -> T {
        let list = || self.0.lock().expect("nothing panics under this lock");
        let mut scratch = list().pop().unwrap_or_default();
        let outcome = work(&mut scratch);
        list().push(scratch);
        outcome
    }
}

/// Cuts `sequences` into runs that each make a good pack.
pub(crate) fn packs<T>(
    mut sequences: &[T],
    tokens: impl Fn(&T) -> usize,
) -> impl Iterator<Item = &[T]> {
    std::iter::from_fn(move || {
        let mut total = tokens(sequences.first()?);
        let fits = |sequence: &&T| {
            total += tokens(sequence);
            total <= PACK_TOKENS
        };
        sequences.split_off(..1 + sequences[1..].iter().take_while(fits).count())
    })
}

/// The rows in a block, such that each thread gets as many blocks.
fn block_rows(rows: usize) -> usize {
    /// The kernels work on so many rows at once.
    const TILE: usize = 6;
    let blocks = rows.div_ceil(BLOCK_ROWS).next_multiple_of(rayon::current_num_threads());
    rows.div_ceil(blocks.max(1)).max(BLOCK_ROWS / 4).next_multiple_of(TILE)
}

impl Transformer {
    pub(crate) fn layers(&self) -> usize {
        self.blocks.len()
    }

    /// The last block's output for each token of `sequences`, none of which is empty.
    pub(crate) fn encode<'a>(
        &self,
        sequences: &[&[u32]],
        space: &'a mut Workspace,
    ) -> Result<&'a mut [f32]> {
        let shape = &self.shape;
        let tokens: Vec<_> = sequences.iter().flat_map(|ids| self.with_positions(ids)).collect();
        let longest = sequences.iter().map(|ids| ids.len()).max().unwrap_or(0);
        let rotations = Rotations::new(&shape.rotary, longest);
        let widths = [shape.width, shape.projected_width(), shape.query_width()];
        let hidden = room(&mut space.hidden, tokens.len() * widths[0]);
        let projected = room(&mut space.projected, tokens.len() * widths[1]);
        let by_head = room(&mut space.by_head, tokens.len() * widths[2]);
        let attended = room(&mut space.attended, tokens.len() * widths[2]);
        let rows = block_rows(tokens.len());
        let [hidden_block, projected_block, attended_block] = widths.map(|width| rows * width);

        let blocks = hidden.par_chunks_mut(hidden_block).zip(tokens.par_chunks(rows));
        blocks.try_for_each(|(hidden, tokens)| self.embed(tokens, hidden))?;
        for block in &self.blocks {
            let outputs = projected.par_chunks_mut(projected_block);
            (hidden.par_chunks(hidden_block), outputs, tokens.par_chunks(rows))
                .into_par_iter()
                .for_each(|(hidden, projected, tokens)| {
                    space.spare.lend(|[normed, ..]| {
                        let input = self.input(&block.attention_norm, hidden, normed);
                        block.project.apply(input, projected);
                    });
                    for (row, (_, position)) in projected.chunks_mut(widths[1]).zip(tokens) {
                        rotations.apply(*position, &mut row[..widths[2] + shape.key_width()]);
                    }
                });
            (
                by_sequence(projected, sequences),
                by_sequence(by_head, sequences),
                by_sequence(attended, sequences),
            )
                .into_par_iter()
                .for_each(|(projected, by_head, attended)| {
                    attend(shape, projected, by_head, attended)
                });
            let blocks =
                hidden.par_chunks_mut(hidden_block).zip(attended.par_chunks(attended_block));
            blocks.for_each(|(hidden, attended)| {
                space.spare.lend(|scratch| self.finish_block(block, attended, hidden, scratch));
            });
        }
        Ok(hidden)
    }

    fn with_positions(&self, ids: &[u32]) -> impl Iterator<Item = (u32, usize)> {
        let mut next = self.shape.first_position;
        ids.iter().map(move |&id| {
            if Some(id) == self.shape.padding {
                return (id, id as usize);
            }
            next += 1;
            (id, next - 1)
        })
    }

    fn embed(&self, tokens: &[(u32, usize)], hidden: &mut [f32]) -> Result<()> {
        let width = self.shape.width;
        for (row, &(id, position)) in hidden.chunks_mut(width).zip(tokens) {
            self.token_embeddings.read(id as usize..id as usize + 1, row)?;
            if self.shape.rotary.is_empty() {
                add(row, &self.position_embeddings[position * width..]);
            }
        }
        self.normalize_output(&self.outer_norm, hidden);
        Ok(())
    }

    /// All that follows attention.
    fn finish_block(
        &self,
        block: &Block,
        attended: &[f32],
        hidden: &mut [f32],
        [normed, inner, gated]: &mut [Vec<f32>; 3],
    ) {
        block.merge_heads.add_to(attended, hidden);
        self.normalize_output(&block.attention_norm, hidden);
        let inner = room(inner, hidden.len() / self.shape.width * self.shape.inner_width);
        let input = self.input(&block.dense_norm, hidden, normed);
        block.expand.apply(input, inner);
        self.shape.activation.apply(inner);
        if let Some(layer) = &block.gated {
            let gated = room(gated, inner.len());
            layer.apply(input, gated);
            inner.iter_mut().zip(gated).for_each(|(gate, value)| *gate *= *value);
        }
        block.contract.add_to(inner, hidden);
        self.normalize_output(&block.dense_norm, hidden);
    }

    /// Decoders normalise what goes into a step.
    fn input<'a>(&self, norm: &Norm, hidden: &'a [f32], normed: &'a mut Vec<f32>) -> &'a [f32] {
        if self.shape.family == Family::Bert {
            return hidden;
        }
        let normed = room(normed, hidden.len());
        normed.copy_from_slice(hidden);
        norm.apply(normed);
        normed
    }

    /// Encoders normalise what comes out of it.
    fn normalize_output(&self, norm: &Norm, hidden: &mut [f32]) {
        if self.shape.family == Family::Bert {
            norm.apply(hidden);
        }
    }
}

/// Cuts a pack's `rows` where its sequences end.
fn by_sequence<'a>(mut rows: &'a mut [f32], sequences: &[&[u32]]) -> Vec<&'a mut [f32]> {
    let width = rows.len() / sequences.iter().map(|ids| ids.len()).sum::<usize>();
    sequences.iter().filter_map(|ids| rows.split_off_mut(..ids.len() * width)).collect()
}
