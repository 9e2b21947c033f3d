//! Tensors in safetensors files, whose rows are read as they are needed.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use safetensors::Dtype;
use safetensors::tensor::Metadata;
use textgauge_core::{Error, Result};

use crate::files::at;

/// The format's own limit.
const MAX_HEADER_BYTES: u64 = 100_000_000;

/// Where a tensor's bytes lie.
#[derive(Clone)]
pub(super) struct Place {
    file: Arc<(File, PathBuf)>,
    start: u64,
}

impl Place {
    /// Fills `bytes` with those from `offset` on.
    pub(super) fn read(&self, offset: usize, bytes: &mut [u8]) -> Result<()> {
        let (file, path) = &*self.file;
        read_at(file, bytes, self.start + offset as u64).map_err(at(path))
    }
}

/// Shows `visit` the name, type, shape and place of each tensor in the file at `path`.
pub(super) fn list(path: &Path, mut visit: impl FnMut(&str, Dtype, &[usize], Place)) -> Result<()> {
    let file = File::open(path).map_err(at(path))?;
    let (header, data_start) = read_header(&file, path)?;
    let file = Arc::new((file, path.into()));
    for (name, info) in header.tensors() {
        let start = data_start + info.data_offsets.0 as u64;
        visit(&name, info.dtype, &info.shape, Place { file: Arc::clone(&file), start });
    }
    Ok(())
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
