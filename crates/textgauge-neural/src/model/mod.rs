//! A model's files, opened and checked. Nothing in them is ever run.

mod markers;
mod recent;
mod repository;
mod tokenizer;
mod word_list;

use std::sync::Arc;

use rayon::prelude::*;
use serde_json::Value;
use textgauge_core::{Error, Result};

pub(crate) use self::markers::Markers;
pub use self::recent::release_models;
pub(crate) use self::recent::{Kept, Opened, open};
pub(crate) use self::repository::Repository;
pub(crate) use self::tokenizer::Tokenizer;
use crate::architectures::{self, Encoder, Role, Settings, Source};
use crate::files::read_json;
use crate::runner::Runner;
use crate::transformer::{Loader, Shape, Transformer};
use crate::weights::Tensors;

pub(crate) const CONFIG: &str = "config.json";

/// A checked model, whose weights are read when they are first needed.
pub(crate) struct Model<A: ?Sized + 'static> {
    /// The folder, or the name on the hub.
    pub(crate) name: String,
    pub(crate) architecture: &'static A,
    pub(crate) shape: Shape,
    pub(crate) tokenizer: Tokenizer,
    pub(crate) tensors: Tensors,
    config: Value,
    network: Kept<usize, Transformer>,
}

pub(crate) type EncoderModel = Model<dyn Encoder>;

/// What `config.json` says. It is read first, so that a model is refused before its download.
pub(crate) struct Design<A: ?Sized + 'static> {
    architecture: &'static A,
    pub(crate) shape: Shape,
    config: Value,
}

impl<A: Role + ?Sized> Design<A> {
    pub(crate) fn read(repository: &mut Repository) -> Result<Self> {
        let config = read_json(&repository.need(&[CONFIG], "")?)?;
        let recognized = architectures::recognize(Settings { file: CONFIG, values: &config });
        let (architecture, shape) = recognized.map_err(|problem| repository.refuse(problem))?;
        Ok(Self { architecture, shape, config })
    }

    pub(crate) fn settings(&self) -> Settings<'_> {
        Settings { file: CONFIG, values: &self.config }
    }

    /// The model, with the tokenizer and the weights of the same `repository`.
    pub(crate) fn complete(self, repository: &mut Repository) -> Result<Model<A>> {
        let tokenizer = Tokenizer::read(repository, self.settings(), self.shape.vocabulary)?;
        let shards = repository.weights("")?;
        Ok(self.with(&repository.name, tokenizer, Tensors::open(&repository.name, &shards)?))
    }

    pub(crate) fn with(self, name: &str, tokenizer: Tokenizer, tensors: Tensors) -> Model<A> {
        let Self { architecture, shape, config } = self;
        Model {
            name: name.into(),
            architecture,
            shape,
            tokenizer,
            tensors,
            config,
            network: Kept::default(),
        }
    }
}

impl<A: Role + ?Sized> Model<A> {
    pub(crate) fn settings(&self) -> Settings<'_> {
        Settings { file: CONFIG, values: &self.config }
    }

    pub(crate) fn source(&self) -> Source<'_> {
        let loader = Loader::of_network(&self.tensors, self.shape.epsilon);
        Source { settings: &self.config, shape: &self.shape, loader }
    }

    /// The network up to and including block `layers`.
    pub(crate) fn network(&self, layers: usize, runner: &Runner) -> Result<Arc<Transformer>> {
        self.network.get(layers, || {
            let source = self.source();
            let frame = self.architecture.frame(&source)?;
            let mut blocks = Vec::new();
            runner.steps((0..layers).step_by(runner.threads()), |first| {
                let each_thread_one =
                    (first..layers).into_par_iter().take(rayon::current_num_threads());
                let loaded: Vec<_> =
                    each_thread_one.map(|layer| self.architecture.block(&source, layer)).collect();
                // Taken in order, so that a damaged model always gives the same error.
                loaded.into_iter().try_for_each(|block| block.map(|block| blocks.push(block)))
            })?;
            Ok(Transformer { shape: self.shape.clone(), frame, blocks })
        })
    }

    /// Refuses `output` that is NaN or infinite.
    pub(crate) fn check_finite(&self, output: &[f32]) -> Result<()> {
        if output.iter().fold(true, |all, value| all & value.is_finite()) {
            return Ok(());
        }
        Err(Error::file(
            &self.name,
            None,
            "its output is not finite, so its weights must be damaged",
        ))
    }
}
