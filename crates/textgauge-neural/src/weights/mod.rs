//! A model's tensors, read as single precision from safetensors files or from PyTorch's.

mod pickled;
mod safetensors;

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ::safetensors::Dtype;
use textgauge_core::{Error, Result};

pub(crate) use self::pickled::pickled_settings;
use self::safetensors::Place;
use crate::files::at;
use crate::math::from_half;

/// A model with a task's head on it stores the rest under these.
const PREFIXES: [&str; 7] =
    ["encoder.model.", "bert.", "roberta.", "distilbert.", "mpnet.", "transformer.", "model."];

/// All of a model's tensors, by name.
pub(crate) struct Tensors {
    model: String,
    by_name: HashMap<String, Listed>,
}

/// A tensor that is still in its file.
struct Listed {
    /// The error is the name of a type that is not supported.
    kind: Result<Kind, String>,
    shape: Vec<usize>,
    stored: Stored,
}

enum Stored {
    At(Place),
    Pickled(pytorch_reader::Tensor, PathBuf),
}

#[derive(Clone, Copy)]
enum Kind {
    F32,
    F16,
    Bf16,
}

/// A tensor whose rows can be read.
#[derive(Clone)]
pub(crate) struct Tensor {
    kind: Kind,
    shape: Vec<usize>,
    bytes: Bytes,
}

#[derive(Clone)]
enum Bytes {
    At(Place),
    /// A tensor of PyTorch's files can only be read whole.
    InMemory(Arc<Vec<u8>>),
}

impl Tensors {
    /// Reads and checks the list of tensors in each of a model's `shards`.
    pub(crate) fn open(model: &str, shards: &[PathBuf]) -> Result<Self> {
        let mut tensors = Self { model: model.into(), by_name: HashMap::new() };
        for path in shards {
            if path.extension().is_some_and(|extension| extension == "safetensors") {
                tensors.list_safetensors(path)?;
            } else {
                tensors.list_pickled(path)?;
            }
        }
        Ok(tensors)
    }

    fn list_safetensors(&mut self, path: &Path) -> Result<()> {
        safetensors::list(path, |name, dtype, shape, place| {
            let kind = match dtype {
                Dtype::F32 => Ok(Kind::F32),
                Dtype::F16 => Ok(Kind::F16),
                Dtype::BF16 => Ok(Kind::Bf16),
                other => Err(other.to_string()),
            };
            self.insert(name, Listed { kind, shape: shape.into(), stored: Stored::At(place) });
        })
    }

    fn list_pickled(&mut self, path: &Path) -> Result<()> {
        use pytorch_reader::DType;
        for (name, tensor) in pickled::list(path)? {
            let kind = match tensor.dtype() {
                DType::F32 => Ok(Kind::F32),
                DType::F16 => Ok(Kind::F16),
                DType::BF16 => Ok(Kind::Bf16),
                other => Err(format!("{other:?}")),
            };
            let shape = tensor.shape().into();
            self.insert(
                &name,
                Listed { kind, shape, stored: Stored::Pickled(tensor, path.into()) },
            );
        }
        Ok(())
    }

    fn insert(&mut self, name: &str, tensor: Listed) {
        let name =
            PREFIXES.iter().fold(name, |name, prefix| name.strip_prefix(prefix).unwrap_or(name));
        // Checkpoints that came from TensorFlow keep its names.
        let name = name.replace("Norm.gamma", "Norm.weight").replace("Norm.beta", "Norm.bias");
        self.by_name.insert(name, tensor);
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    /// The tensor `name`, which must have this `shape`; 0 stands for any size.
    pub(crate) fn get(&self, name: &str, shape: &[usize]) -> Result<Tensor> {
        let refuse = |problem: String| Error::file(&self.model, None, problem);
        let listed = self.by_name.get(name);
        let listed = listed.ok_or_else(|| refuse(format!("its weights lack the tensor {name}")))?;
        let kind = listed.kind.clone().map_err(|kind| {
            refuse(format!(
                "its tensor {name} holds {kind}, but only F32, F16 and BF16 are supported"
            ))
        })?;
        let found = &listed.shape;
        let fits = |(&is, &should): (&usize, &usize)| is > 0 && (should == 0 || is == should);
        if found.len() != shape.len() || !found.iter().zip(shape).all(fits) {
            let problem = format!(
                "its tensor {name} has the shape {found:?}, but its settings imply {shape:?}"
            );
            return Err(refuse(problem));
        }
        let bytes = match &listed.stored {
            Stored::At(place) => Bytes::At(place.clone()),
            Stored::Pickled(tensor, path) => {
                Bytes::InMemory(tensor.read().map_err(at(path))?.into())
            }
        };
        Ok(Tensor { kind, shape: found.clone(), bytes })
    }

    /// All values of the tensor that [`get`](Self::get) gives.
    pub(crate) fn values(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>> {
        let tensor = self.get(name, shape)?;
        let mut values = vec![0.0; tensor.shape.iter().product()];
        tensor.read(0..tensor.shape[0], &mut values)?;
        Ok(values)
    }
}

impl Tensor {
    /// Fills `values` with some `rows`.
    pub(crate) fn read(&self, rows: Range<usize>, values: &mut [f32]) -> Result<()> {
        let width: usize = self.shape[1..].iter().product();
        assert!(rows.end <= self.shape[0] && values.len() == rows.len() * width);
        let first = rows.start * width;
        if let Kind::F32 = self.kind {
            self.bytes.read(first * size_of::<f32>(), bytemuck::cast_slice_mut(values))?;
            values
                .iter_mut()
                .for_each(|value| *value = f32::from_bits(u32::from_le(value.to_bits())));
            return Ok(());
        }
        const BLOCK: usize = 1 << 15;
        let mut halves = vec![0_u16; values.len().min(BLOCK)];
        for (index, values) in values.chunks_mut(BLOCK).enumerate() {
            let halves = &mut halves[..values.len()];
            self.bytes.read(
                (first + index * BLOCK) * size_of::<u16>(),
                bytemuck::cast_slice_mut(halves),
            )?;
            let pairs = values.iter_mut().zip(halves.iter().map(|&half| u16::from_le(half)));
            if let Kind::Bf16 = self.kind {
                pairs.for_each(|(value, half)| *value = f32::from_bits(u32::from(half) << 16));
            } else {
                pairs.for_each(|(value, half)| *value = from_half(half));
            }
        }
        Ok(())
    }
}

impl Bytes {
    fn read(&self, offset: usize, into: &mut [u8]) -> Result<()> {
        match self {
            Self::At(place) => place.read(offset, into)?,
            Self::InMemory(bytes) => into.copy_from_slice(&bytes[offset..][..into.len()]),
        }
        Ok(())
    }
}
