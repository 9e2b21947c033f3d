//! Runs sequences through an encoder, each distinct one once.

mod cache;
mod job;
mod mix;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use textgauge_core::Result;

use self::cache::Cache;
pub(crate) use self::cache::{Key, key};
pub(crate) use self::job::Job;
pub(crate) use self::mix::LayerMix;
use crate::math::room;
use crate::model::EncoderModel;
use crate::runner::Runner;
use crate::transformer::{Sequence, Workspace, by_sequence, packs};

/// The threads and the progress of the work at hand.
#[derive(Clone, Copy)]
pub(crate) struct Work<'a> {
    pub(crate) job: &'a Job,
    pub(crate) runner: &'a Runner<'a>,
}

/// What one metric takes from its encoder, and what it has lately got.
pub(crate) struct Vectors {
    layers: usize,
    mix: Option<LayerMix>,
    cache: Cache,
}

impl Vectors {
    /// From the output of block `layer`, where 0 stands for the embeddings.
    pub(crate) fn of_layer(layer: usize) -> Self {
        Self { layers: layer, mix: None, cache: Cache::default() }
    }

    pub(crate) fn of_mix(mix: LayerMix) -> Self {
        let layers = mix.layers();
        Self { mix: Some(mix), ..Self::of_layer(layers) }
    }

    /// What `reduce` makes of the output for each of `sequences`, which has a row per token. Every
    /// call must give the same `model` and `reduce`.
    pub(crate) fn encode(
        &self,
        model: &EncoderModel,
        sequences: &[Sequence],
        work: Work,
        reduce: impl Fn(&Sequence, &mut [f32]) -> Vec<f32> + Sync,
    ) -> Result<Vec<Arc<[f32]>>> {
        let keys: Vec<_> = sequences.iter().map(key).collect();
        let mut found = HashMap::new();
        let mut missing = Vec::new();
        for (&key, sequence) in keys.iter().zip(sequences) {
            if let Entry::Vacant(entry) = found.entry(key)
                && entry.insert(self.cache.get(key)).is_none()
            {
                missing.push(sequence);
            }
        }
        let mut space = Workspace::default();
        let mut mixed = Vec::new();
        for pack in packs(&missing, |sequence| sequence.ids.len()) {
            let output = self.output(model, pack, &mut space, &mut mixed, work)?;
            let outputs = pack.iter().zip(by_sequence(output, pack));
            let vectors: Vec<Arc<[f32]>> = work
                .runner
                .run(|| outputs.map(|(sequence, rows)| reduce(sequence, rows).into()).collect());
            for (sequence, vector) in pack.iter().zip(vectors) {
                model.check_finite(&vector)?;
                self.cache.insert(key(sequence), vector.clone());
                found.insert(key(sequence), Some(vector));
            }
        }
        Ok(keys.iter().filter_map(|key| found[key].clone()).collect())
    }

    fn output<'a>(
        &self,
        model: &EncoderModel,
        pack: &[&Sequence],
        space: &'a mut Workspace,
        mixed: &'a mut Vec<f32>,
        work: Work,
    ) -> Result<&'a mut [f32]> {
        let network = model.network(self.layers, work.runner)?;
        let tokens: usize = pack.iter().map(|sequence| sequence.ids.len()).sum();
        let output = if let Some(mix) = &self.mix {
            let sums = room(mixed, tokens * model.shape.width);
            sums.fill(0.0);
            let mut layer = 0;
            network.encode(pack, space, work.runner, |output| {
                mix.add(layer, output, pack, sums);
                layer += 1;
            })?;
            sums
        } else {
            network.encode(pack, space, work.runner, |_| ())?
        };
        work.job.count_tokens(tokens);
        Ok(output)
    }
}
