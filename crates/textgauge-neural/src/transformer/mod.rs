//! One transformer for all architectures.
//!
//! Sequences are laid end to end in a pack, without padding. Dense layers see blocks of the pack's
//! rows, and attention sees one sequence at a time. No row's value depends on its neighbours in the
//! pack or on the number of threads, to the last bit.

mod attention;
mod load;
mod output;
mod parts;
mod shape;
mod spare;

use rayon::prelude::*;
use textgauge_core::Result;

use self::attention::{Rotations, attend};
pub(crate) use self::load::Loader;
pub(crate) use self::output::OutputLayer;
pub(crate) use self::parts::{Block, Frame, Head};
pub(crate) use self::shape::Shape;
use self::spare::Spare;
use crate::math::{Norm, add, room};
use crate::runner::Runner;

/// Enough tokens to keep many threads busy, in some tens of megabytes.
const PACK_TOKENS: usize = 2048;

/// Enough rows to pay for streaming a layer's weights from memory.
const BLOCK_ROWS: usize = 264;

/// A network in memory.
pub(crate) struct Transformer {
    pub(crate) shape: Shape,
    pub(crate) frame: Frame,
    pub(crate) blocks: Vec<Block>,
}

/// The ids of a text, or of a pair of texts, with their markers. There is at least one.
#[derive(Clone, Debug, Hash)]
pub(crate) struct Sequence {
    pub(crate) ids: Vec<u32>,
    /// Where the second text of a pair starts; else the number of ids.
    pub(crate) second_text: usize,
}

impl Sequence {
    /// One text's `ids`, between the opening and the closing marker.
    pub(crate) fn between([start, end]: [u32; 2], ids: &[u32]) -> Self {
        [&[start], ids, &[end]].concat().into()
    }

    /// Shortens `ids` to at most `most`, and tells whether any were lost.
    pub(crate) fn cut(ids: &mut Vec<u32>, most: usize) -> bool {
        let is_long = ids.len() > most;
        ids.truncate(most);
        is_long
    }
}

impl From<Vec<u32>> for Sequence {
    fn from(ids: Vec<u32>) -> Self {
        Self { second_text: ids.len(), ids }
    }
}

/// All that decides a token's embedding.
struct Token {
    id: u32,
    position: usize,
    is_of_second_text: bool,
}

/// A piece of work on a pack, short enough to ask between two whether to go on.
enum Step<'a> {
    Embed,
    Attend(&'a Block),
    Finish(&'a Block),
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
fn block_rows(rows: usize, threads: usize) -> usize {
    /// The kernels work on so many rows at once.
    const TILE: usize = 6;
    let blocks = rows.div_ceil(BLOCK_ROWS).next_multiple_of(threads);
    rows.div_ceil(blocks.max(1)).max(BLOCK_ROWS / 4).next_multiple_of(TILE)
}

impl Transformer {
    /// The last block's output for each token of `sequences`. `visit` sees the embeddings, and then
    /// each block's output.
    pub(crate) fn encode<'a>(
        &self,
        sequences: &[&Sequence],
        space: &'a mut Workspace,
        runner: &Runner,
        mut visit: impl FnMut(&[f32]) + Send,
    ) -> Result<&'a mut [f32]> {
        let shape = &self.shape;
        let tokens: Vec<_> = sequences.iter().flat_map(|sequence| self.tokens(sequence)).collect();
        let longest = sequences.iter().map(|sequence| sequence.ids.len()).max().unwrap_or(0);
        let rotations = Rotations::new(&shape.rotary, longest);
        let widths = [shape.width, shape.projected_width(), shape.query_width()];
        let hidden = room(&mut space.hidden, tokens.len() * widths[0]);
        let projected = room(&mut space.projected, tokens.len() * widths[1]);
        let by_head = room(&mut space.by_head, tokens.len() * widths[2]);
        let attended = room(&mut space.attended, tokens.len() * widths[2]);
        let rows = block_rows(tokens.len(), runner.threads());
        let [hidden_block, projected_block, attended_block] = widths.map(|width| rows * width);
        let spare = &space.spare;

        let halves =
            self.blocks.iter().flat_map(|block| [Step::Attend(block), Step::Finish(block)]);
        let steps: Vec<_> = [Step::Embed].into_iter().chain(halves).collect();
        runner.steps(steps.into_iter(), |step| {
            match step {
                Step::Embed => {
                    let blocks = hidden.par_chunks_mut(hidden_block).zip(tokens.par_chunks(rows));
                    blocks.try_for_each(|(hidden, tokens)| self.embed(tokens, hidden))?;
                    visit(hidden);
                }
                Step::Attend(block) => {
                    let outputs = projected.par_chunks_mut(projected_block);
                    let blocks =
                        (hidden.par_chunks(hidden_block), outputs, tokens.par_chunks(rows));
                    blocks.into_par_iter().for_each(|(hidden, projected, tokens)| {
                        spare.lend(|[normed, ..]| {
                            let input = self.input(&block.attention_norm, hidden, normed);
                            block.project.apply(input, projected);
                        });
                        self.place_heads(block, &rotations, tokens, projected);
                    });
                    let parts = [&mut *projected, by_head, attended]
                        .map(|rows| by_sequence(rows, sequences));
                    <(_, _, _)>::from(parts).into_par_iter().for_each(
                        |(projected, by_head, attended)| {
                            attend(
                                shape,
                                &self.frame.distance_biases,
                                projected,
                                by_head,
                                attended,
                            );
                        },
                    );
                }
                Step::Finish(block) => {
                    let blocks = hidden
                        .par_chunks_mut(hidden_block)
                        .zip(attended.par_chunks(attended_block));
                    blocks.for_each(|(hidden, attended)| {
                        spare.lend(|scratch| self.finish_block(block, attended, hidden, scratch));
                    });
                    visit(hidden);
                }
            }
            Ok(())
        })?;
        Ok(hidden)
    }

    fn tokens(&self, sequence: &Sequence) -> impl Iterator<Item = Token> {
        let mut next = self.shape.first_position();
        sequence.ids.iter().enumerate().map(move |(at, &id)| {
            let is_padding = Some(id) == self.shape.padding;
            let position = if is_padding { id as usize } else { next };
            next += usize::from(!is_padding);
            Token { id, position, is_of_second_text: at >= sequence.second_text }
        })
    }

    fn embed(&self, tokens: &[Token], hidden: &mut [f32]) -> Result<()> {
        let width = self.shape.width;
        for (row, token) in hidden.chunks_mut(width).zip(tokens) {
            let id = token.id as usize;
            self.frame.tokens.read(id..id + 1, row)?;
            if self.shape.rotary.is_empty() {
                add(row, &self.frame.positions[token.position * width..]);
            }
            if token.is_of_second_text {
                add(row, &self.frame.second_type);
            }
        }
        self.normalize_output(&self.frame.norm, hidden);
        Ok(())
    }

    /// Normalises the queries and keys of `tokens` if the block does that, and turns them by their
    /// positions.
    fn place_heads(
        &self,
        block: &Block,
        rotations: &Rotations,
        tokens: &[Token],
        projected: &mut [f32],
    ) {
        let queries = self.shape.query_width();
        for (row, token) in projected.chunks_mut(self.shape.projected_width()).zip(tokens) {
            let heads = &mut row[..queries + self.shape.key_width()];
            if let Some([query_norm, key_norm]) = &block.head_norms {
                query_norm.apply(&mut heads[..queries]);
                key_norm.apply(&mut heads[queries..]);
            }
            rotations.apply(token.position, heads);
        }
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
        if !self.shape.is_causal {
            return hidden;
        }
        let normed = room(normed, hidden.len());
        normed.copy_from_slice(hidden);
        norm.apply(normed);
        normed
    }

    /// Encoders normalise what comes out of it.
    fn normalize_output(&self, norm: &Norm, hidden: &mut [f32]) {
        if !self.shape.is_causal {
            norm.apply(hidden);
        }
    }
}

/// Cuts a pack's `rows` where its sequences end.
pub(crate) fn by_sequence<'a>(
    mut rows: &'a mut [f32],
    sequences: &[&Sequence],
) -> Vec<&'a mut [f32]> {
    let lengths = sequences.iter().map(|sequence| sequence.ids.len());
    let width = rows.len() / lengths.clone().sum::<usize>();
    lengths.filter_map(|len| rows.split_off_mut(..len * width)).collect()
}
