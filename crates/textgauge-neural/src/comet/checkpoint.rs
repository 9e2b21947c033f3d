//! A COMET model's files: its settings, a Lightning checkpoint, and elsewhere its encoder's
//! `config.json` and tokenizer.

use std::path::Path;
use std::sync::Arc;

use textgauge_core::{Error, Result};

use super::hyperparameters::{self, Hyperparameters, Kind, Pool};
use crate::bertscore::known_models::full_name;
use crate::encoding::LayerMix;
use crate::math::softmax;
use crate::model::{self, CONFIG, Design, EncoderModel, Opened, Repository, Tokenizer};
use crate::transformer::{Head, Loader};
use crate::weights::{Tensors, pickled_settings};

pub(super) struct Checkpoint {
    pub(super) model: EncoderModel,
    pub(super) kind: Kind,
    pub(super) mix: LayerMix,
    pub(super) pool: Pool,
    pub(super) head: Head,
    pub(super) markers: [u32; 2],
    pub(super) padding: Option<u32>,
    /// The most ids in a sequence.
    pub(super) max_ids: usize,
}

impl Checkpoint {
    pub(super) fn open(name: &str, revision: Option<&str>) -> Result<Arc<Opened<Self>>> {
        model::open(name, revision, || {
            let (folder, file) = folder_and_file(name);
            let mut repository = Repository::open(&folder, revision, hyperparameters::FILE)?;
            Ok((Self::read(&mut repository, &file)?, repository))
        })
    }

    fn read(repository: &mut Repository, file: &str) -> Result<Self> {
        let published = hyperparameters::read(&repository.need(&[hyperparameters::FILE], "")?)?;
        // So that a model that is not supported is refused before its download.
        Hyperparameters::parse(&published.clone().into())
            .map_err(|problem| repository.refuse(problem))?;
        let path = repository.need(&[file], "")?;
        let tensors = Tensors::open(&repository.name, std::slice::from_ref(&path))?;
        // The authors mended some models' published settings, and left their checkpoints as they were.
        let mut values = pickled_settings(&path);
        values.extend(published);
        let settings =
            Hyperparameters::parse(&values.into()).map_err(|problem| repository.refuse(problem))?;

        let mut encoder = Repository::open(full_name(&settings.encoder), None, CONFIG)?;
        let design = Design::read(&mut encoder)?;
        if let Some(other) = settings.tokenizer {
            let other = Repository::open(full_name(other), None, CONFIG)?;
            repository.include(std::mem::replace(&mut encoder, other));
        }
        let tokenizer = Tokenizer::read(&mut encoder, design.settings(), design.shape.vocabulary)?;
        repository.include(encoder);
        let model: EncoderModel = design.with(&repository.name, tokenizer, tensors);
        Ok(Self {
            kind: settings.kind,
            mix: layer_mix(&model, &settings)?,
            pool: settings.pool,
            head: head(&model, &settings)?,
            markers: model.tokenizer.markers()?,
            padding: model.tokenizer.id("<pad>").or_else(|| model.tokenizer.id("[PAD]")),
            max_ids: (model.shape.first_position() + model.shape.context - 2)
                .min(model.shape.context),
            model,
        })
    }
}

/// The model's folder or name, and its checkpoint within that. COMET itself is given the checkpoint,
/// and finds the settings one folder up.
fn folder_and_file(name: &str) -> (String, String) {
    let path = Path::new(name);
    let of_checkpoint = || {
        let path = std::path::absolute(path).ok().filter(|path| path.is_file())?;
        let folder = path.parent()?.parent()?;
        Some((folder.to_str()?.into(), path.strip_prefix(folder).ok()?.to_str()?.into()))
    };
    of_checkpoint().unwrap_or_else(|| (name.into(), "checkpoints/model.ckpt".into()))
}

fn layer_mix(model: &EncoderModel, settings: &Hyperparameters) -> Result<LayerMix> {
    let layers = model.shape.layers;
    if let Some(only) = settings.layer {
        if only > layers {
            return Err(Error::file(
                &model.name,
                None,
                format!("it takes layer {only} of only {layers}"),
            ));
        }
        let weights = (0..=only).map(|layer| f32::from(layer == only)).collect();
        return Ok(LayerMix { weights, standardizes: false });
    }
    let scalar =
        |name: &str| Ok(model.tensors.values(&format!("layerwise_attention.{name}"), &[1])?[0]);
    let weights = (0..=layers).map(|layer| scalar(&format!("scalar_parameters.{layer}")));
    let mut weights = weights.collect::<Result<Vec<_>>>()?;
    model.check_finite(&weights)?;
    if settings.is_sparse_mix {
        sparsemax(&mut weights)
    } else {
        softmax(&mut weights)
    }
    let gamma = scalar("gamma")?;
    weights.iter_mut().for_each(|weight| *weight *= gamma);
    Ok(LayerMix { weights, standardizes: settings.standardizes_layers })
}

/// Lowers all `values` alike, but none below 0, until they sum to 1.
fn sparsemax(values: &mut [f32]) {
    let mut sorted = values.to_vec();
    sorted.sort_by(|a, b| b.total_cmp(a));
    let mut sum = 0.0;
    let mut lowering = 0.0;
    for (value, count) in sorted.into_iter().zip(1_u16..) {
        sum += value;
        if 1.0 + f32::from(count) * value > sum {
            lowering = (sum - 1.0) / f32::from(count);
        }
    }
    values.iter_mut().for_each(|value| *value = (*value - lowering).max(0.0));
}

fn head(model: &EncoderModel, settings: &Hyperparameters) -> Result<Head> {
    let loader = Loader::new(&model.tensors);
    let hidden = settings.hidden_sizes.iter().map(|&size| (size, settings.activation));
    let mut inputs = settings.kind.features() * model.shape.width;
    let mut layers = Vec::new();
    for (outputs, activation) in hidden.chain([(1, settings.final_activation)]) {
        // An activation and a dropout are numbered between two layers.
        let name = format!("estimator.ff.{}", 3 * layers.len());
        layers.push((loader.dense(&name, inputs, outputs)?, activation));
        inputs = outputs;
    }
    Ok(Head(layers))
}
