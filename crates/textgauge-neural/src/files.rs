//! Reading a model's files.

use std::fs::File;
use std::io::{Read, Seek};
use std::path::Path;

use serde_json::Value;
use textgauge_core::files::read_text;
use textgauge_core::{Error, Result};

/// Blames `path` for a failure to read or write.
pub(crate) fn at(path: &Path) -> impl Fn(std::io::Error) -> Error {
    move |cause| Error::io(path.display(), cause)
}

pub(crate) fn read_json(path: &Path) -> Result<Value> {
    serde_json::from_str(&read_text(path)?).map_err(|cause| {
        let fault = if cause.is_eof() { "is cut off" } else { "is not JSON" };
        Error::file(path.display(), cause.line() as u64, format!("the file {fault}: {cause}"))
    })
}

/// Shows `visit` all of `file`, a block at a time.
pub(crate) fn for_each_block(mut file: &File, mut visit: impl FnMut(&[u8])) -> std::io::Result<()> {
    let mut block = vec![0; 256 << 10];
    file.rewind()?;
    loop {
        match file.read(&mut block)? {
            0 => return Ok(()),
            count => visit(&block[..count]),
        }
    }
}
