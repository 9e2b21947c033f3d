//! Reads rows of tensors from safetensors files, as single precision.

use std::collections::HashMap;
use std::fs::File;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use safetensors::Dtype;
use safetensors::tensor::Metadata;
use textgauge_core::{Error, Result};

use crate::hub::at;

/// The format's own limit.
const MAX_HEADER_BYTES: u64 = 100_000_000;

/// A model with a task's head on it stores the rest under one of these.
const PREFIXES: [&str; 4] = ["bert.", "roberta.", "transformer.", "model."];

/// All of a model's tensors, by name.
pub(crate) struct Tensors {
    model: String,
    by_name: HashMap<String, Tensor>,
}

/// A tensor that is still in its file.
#[derive(Clone)]
pub(crate) struct Tensor {
    file: Arc<(File, PathBuf)>,
    start: u64,
    dtype: Dtype,
    shape: Vec<usize>,
}

impl Tensors {
    /// Reads and checks the header of each of a model's `shards`.
    pub(crate) fn open(model: &str, shards: &[PathBuf]) -> Result<Self> {
        let mut by_name = HashMap::new();
        for path in shards {
            let file = File::open(path).map_err(at(path))?;
            let (header, data_start) = read_header(&file, path)?;
            let file = Arc::new((file, path.clone()));
            for (name, info) in header.tensors() {
                let name = PREFIXES.iter().find_map(|p| name.strip_prefix(p)).unwrap_or(&name);
                // Checkpoints that came from TensorFlow keep its names.
                let name =
                    name.replace("Norm.gamma", "Norm.weight").replace("Norm.beta", "Norm.bias");
                let (start, shape) = (data_start + info.data_offsets.0 as u64, info.shape.clone());
                by_name
                    .insert(name, Tensor { file: file.clone(), start, dtype: info.dtype, shape });
            }
        }
        Ok(Self { model: model.into(), by_name })
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    /// The tensor `name`, which must have this `shape`; 0 stands for any size.
    pub(crate) fn get(&self, name: &str, shape: &[usize]) -> Result<&Tensor> {
        let fits = |found: &[usize]| {
            found.len() == shape.len()
                && found
                    .iter()
                    .zip(shape)
                    .all(|(&is, &should)| is > 0 && (should == 0 || is == should))
        };
        let problem = match self.by_name.get(name) {
            None => format!("its weights lack the tensor {name}"),
            Some(Tensor { dtype, .. })
                if !matches!(dtype, Dtype::F32 | Dtype::F16 | Dtype::BF16) =>
            {
                format!("its tensor {name} holds {dtype}, but only F32, F16 and BF16 are supported")
            }
            Some(Tensor { shape: found, .. }) if !fits(found) => {
                format!(
                    "its tensor {name} has the shape {found:?}, but config.json implies {shape:?}"
                )
            }
            Some(tensor) => return Ok(tensor),
        };
        Err(Error::file(&self.model, None, problem))
    }

    /// The values of the tensor `name`, of one dimension.
    pub(crate) fn vector(&self, name: &str, len: usize) -> Result<Vec<f32>> {
        let tensor = self.get(name, &[len])?;
        let mut values = vec![0.0; len];
        tensor.read(0..len, &mut values)?;
        Ok(values)
    }
}

impl Tensor {
    /// Fills `values` with some `rows`.
    pub(crate) fn read(&self, rows: Range<usize>, values: &mut [f32]) -> Result<()> {
        let width: usize = self.shape[1..].iter().product();
        assert!(rows.end <= self.shape[0] && values.len() == rows.len() * width);
        let (file, path) = &*self.file;
        let size = self.dtype.bitsize() / 8;
        let start = self.start + (rows.start * width * size) as u64;
        if self.dtype == Dtype::F32 {
            read_at(file, bytemuck::cast_slice_mut(values), start).map_err(at(path))?;
            values
                .iter_mut()
                .for_each(|value| *value = f32::from_bits(u32::from_le(value.to_bits())));
            return Ok(());
        }
        const BLOCK: usize = 1 << 15;
        let mut halves = vec![0_u16; values.len().min(BLOCK)];
        for (index, values) in values.chunks_mut(BLOCK).enumerate() {
            let (halves, start) =
                (&mut halves[..values.len()], start + (index * BLOCK * size) as u64);
            read_at(file, bytemuck::cast_slice_mut(halves), start).map_err(at(path))?;
            let pairs = values.iter_mut().zip(halves.iter().map(|&half| u16::from_le(half)));
            if self.dtype == Dtype::BF16 {
                pairs.for_each(|(value, half)| *value = f32::from_bits(u32::from(half) << 16));
            } else {
                pairs.for_each(|(value, half)| *value = rten_simd::f16::from_bits(half).to_f32());
            }
        }
        Ok(())
    }
}

/// The header, and where the data starts.
fn read_header(file: &File, path: &Path) -> Result<(Metadata, u64)> {
    let refuse = |problem: String| Error::file(path.display(), None, problem);
    let size = file.metadata().map_err(at(path))?.len();
    let need = |bytes: u64| {
        let cut = || {
            format!("the file is cut off after {size} of at least {bytes} bytes; fetch it again")
        };
        if size < bytes { Err(refuse(cut())) } else { Ok(()) }
    };
    let mut length = [0; 8];
    need(8)?;
    read_at(file, &mut length, 0).map_err(at(path))?;
    if &length == b"version " {
        return Err(refuse("this is a Git LFS pointer, not the weights; run git lfs pull".into()));
    }
    let length = u64::from_le_bytes(length);
    if length > MAX_HEADER_BYTES {
        return Err(refuse("this is not a safetensors file".into()));
    }
    need(8 + length)?;
    let mut json = vec![0; length as usize];
    read_at(file, &mut json, 8).map_err(at(path))?;
    let header: Metadata = serde_json::from_slice(&json)
        .map_err(|cause| refuse(format!("its safetensors header is damaged: {cause}")))?;
    need((8 + length).saturating_add(header.data_len() as u64))?;
    Ok((header, 8 + length))
}

/// Leaves the file's cursor out of it, which threads and forked processes share.
#[cfg(unix)]
fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> std::io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, bytes, offset)
}

#[cfg(windows)]
fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> std::io::Result<()> {
    let mut done = 0;
    while done < bytes.len() {
        let at = offset + done as u64;
        match std::os::windows::fs::FileExt::seek_read(file, &mut bytes[done..], at)? {
            0 => return Err(std::io::ErrorKind::UnexpectedEof.into()),
            count => done += count,
        }
    }
    Ok(())
}
