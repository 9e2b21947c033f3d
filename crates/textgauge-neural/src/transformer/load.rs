//! Which tensor is which, in each family.

use rayon::prelude::*;
use textgauge_core::Result;

use super::layers::{Linear, Norm, add, matrix, room};
use super::{Block, Spare, Transformer};
use crate::model::{Architecture, Family, Tensor, Tensors};

/// So many logits of a block of rows stay in the processor's cache.
const VOCABULARY_SLICE: usize = 512;

struct Loader<'a> {
    shape: &'a Architecture,
    tensors: &'a Tensors,
    /// Holds weights between the file and the kernel's order.
    spare: Spare,
}

impl Transformer {
    /// Reads the first `layers` blocks, and what surrounds them.
    pub(crate) fn load(shape: &Architecture, tensors: &Tensors, layers: usize) -> Result<Self> {
        let loader = Loader { shape, tensors, spare: Spare::default() };
        let (tokens, positions, outer_norm) = match shape.family {
            Family::Bert => (
                "embeddings.word_embeddings.weight",
                Some("embeddings.position_embeddings.weight"),
                "embeddings.LayerNorm",
            ),
            Family::Gpt2 => ("wte.weight", Some("wpe.weight"), "ln_f"),
            Family::Llama => ("embed_tokens.weight", None, "norm"),
        };
        let per_token = |name| tensors.get(name, &[shape.vocabulary, shape.width]);
        // Of two tied tensors, a file holds either or both. If it holds both and they differ, they
        // were trained apart whatever config.json says, so each is used, as in transformers 5.
        let has_output = tensors.has("lm_head.weight");
        let has_only_output = shape.is_tied && has_output && !tensors.has(tokens);
        let token_embeddings = per_token(if has_only_output { "lm_head.weight" } else { tokens })?;
        let blocks: Vec<_> = (0..layers).into_par_iter().map(|layer| loader.block(layer)).collect();
        Ok(Self {
            shape: shape.clone(),
            token_embeddings: token_embeddings.clone(),
            position_embeddings: positions.map_or(Ok(Vec::new()), |name| loader.positions(name))?,
            outer_norm: loader.norm(outer_norm)?,
            // Collected in order, so that a damaged model always gives the same error.
            blocks: blocks.into_iter().collect::<Result<_>>()?,
            output: match shape.family {
                Family::Bert => Vec::new(),
                _ if shape.is_tied && !has_output => loader.output(token_embeddings)?,
                _ => loader.output(per_token("lm_head.weight")?)?,
            },
        })
    }
}

impl Loader<'_> {
    fn block(&self, layer: usize) -> Result<Block> {
        let Architecture { width, inner_width: inner, .. } = *self.shape;
        let (queries, keys) = (self.shape.query_width(), self.shape.key_width());
        let prefix = match self.shape.family {
            Family::Bert => format!("encoder.layer.{layer}."),
            Family::Gpt2 => format!("h.{layer}."),
            Family::Llama => format!("layers.{layer}."),
        };
        let norm = |name| self.norm(&format!("{prefix}{name}"));
        let prefix = &prefix;
        let [project, merge, dense] = self.shape.biases.map(|has_bias| {
            move |inputs, parts: &[(&str, usize)]| self.linear(prefix, inputs, parts, has_bias)
        });
        Ok(match self.shape.family {
            Family::Bert => Block {
                attention_norm: norm("attention.output.LayerNorm")?,
                project: project(
                    width,
                    &[
                        ("attention.self.query", width),
                        ("attention.self.key", width),
                        ("attention.self.value", width),
                    ],
                )?,
                merge_heads: merge(width, &[("attention.output.dense", width)])?,
                dense_norm: norm("output.LayerNorm")?,
                expand: dense(width, &[("intermediate.dense", inner)])?,
                gated: None,
                contract: dense(inner, &[("output.dense", width)])?,
            },
            Family::Gpt2 => Block {
                attention_norm: norm("ln_1")?,
                project: project(width, &[("attn.c_attn", 3 * width)])?,
                merge_heads: merge(width, &[("attn.c_proj", width)])?,
                dense_norm: norm("ln_2")?,
                expand: dense(width, &[("mlp.c_fc", inner)])?,
                gated: None,
                contract: dense(inner, &[("mlp.c_proj", width)])?,
            },
            Family::Llama => Block {
                attention_norm: norm("input_layernorm")?,
                project: project(
                    width,
                    &[
                        ("self_attn.q_proj", queries),
                        ("self_attn.k_proj", keys),
                        ("self_attn.v_proj", keys),
                    ],
                )?,
                merge_heads: merge(queries, &[("self_attn.o_proj", width)])?,
                dense_norm: norm("post_attention_layernorm")?,
                expand: dense(width, &[("mlp.gate_proj", inner)])?,
                gated: Some(dense(width, &[("mlp.up_proj", inner)])?),
                contract: dense(inner, &[("mlp.down_proj", width)])?,
            },
        })
    }

    /// One layer that gives the outputs of all `parts`, each a name and a number of outputs.
    fn linear(
        &self,
        prefix: &str,
        inputs: usize,
        parts: &[(&str, usize)],
        has_bias: bool,
    ) -> Result<Linear> {
        // GPT-2 alone stores a row per input, and it has no layer of several parts.
        let row_per_input = self.shape.family == Family::Gpt2;
        let (mut stored, mut bias) = (Vec::new(), Vec::new());
        for &(name, outputs) in parts {
            let shape = if row_per_input { [inputs, outputs] } else { [outputs, inputs] };
            stored.push((self.tensors.get(&format!("{prefix}{name}.weight"), &shape)?, shape));
            if has_bias {
                bias.extend(self.tensors.vector(&format!("{prefix}{name}.bias"), outputs)?);
            }
        }
        let outputs = parts.iter().map(|(_, outputs)| outputs).sum();
        self.spare.lend(|[buffer, ..]| {
            let (weights, mut start) = (room(buffer, inputs * outputs), 0);
            for (tensor, [rows, columns]) in stored {
                tensor.read(0..rows, &mut weights[start..][..rows * columns])?;
                start += rows * columns;
            }
            let steps = if row_per_input { [outputs, 1] } else { [1, inputs] };
            Ok(Linear::new(matrix(weights, [inputs, outputs], steps), has_bias.then_some(bias)))
        })
    }

    fn output(&self, weights: &Tensor) -> Result<Vec<Linear>> {
        let Architecture { vocabulary, width, .. } = *self.shape;
        let slice = |first: usize| {
            let ids = first..vocabulary.min(first + VOCABULARY_SLICE);
            self.spare.lend(|[buffer, ..]| {
                let rows = room(buffer, ids.len() * width);
                weights.read(ids.clone(), rows)?;
                Ok(Linear::new(matrix(rows, [width, ids.len()], [1, width]), None))
            })
        };
        (0..vocabulary).into_par_iter().step_by(VOCABULARY_SLICE).map(slice).collect()
    }

    fn norm(&self, name: &str) -> Result<Norm> {
        let vector = |part| self.tensors.vector(&format!("{name}.{part}"), self.shape.width);
        Ok(Norm {
            scale: vector("weight")?,
            shift: (self.shape.family != Family::Llama).then(|| vector("bias")).transpose()?,
            epsilon: self.shape.epsilon,
        })
    }

    fn positions(&self, name: &str) -> Result<Vec<f32>> {
        let (rows, width) = (self.shape.first_position + self.shape.context, self.shape.width);
        let tensor = self.tensors.get(name, &[rows, width])?;
        let mut embeddings = vec![0.0; rows * width];
        tensor.read(0..rows, &mut embeddings)?;
        if self.shape.family == Family::Bert {
            let types = self.tensors.get("embeddings.token_type_embeddings.weight", &[0, width])?;
            let mut first_type = vec![0.0; width];
            types.read(0..1, &mut first_type)?;
            embeddings.chunks_mut(width).for_each(|row| add(row, &first_type));
        }
        Ok(embeddings)
    }
}
