//! Reads the files that options name. A training loop names the same one in every call, so what was
//! made of it is remembered.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::Read;
use std::sync::{Arc, Mutex};

use flate2::read::MultiGzDecoder;
use textgauge_core::{Error, Result};

const MOST_FILES: usize = 4;
const MOST_UNPACKED_BYTES: usize = 2 << 30;

/// The content of the file called `name`, unpacked if it is gzip.
pub(crate) fn unpacked(bytes: &[u8], name: impl Display) -> Result<Cow<'_, [u8]>> {
    if !bytes.starts_with(&[0x1F, 0x8B]) {
        return Ok(bytes.into());
    }
    let (mut reader, mut unpacked) =
        (MultiGzDecoder::new(bytes).take(MOST_UNPACKED_BYTES as u64 + 1), Vec::new());
    reader.read_to_end(&mut unpacked).map_err(|cause| Error::io(name, cause))?;
    Error::check_limit("the unpacked size of a file", unpacked.len(), MOST_UNPACKED_BYTES)?;
    Ok(unpacked.into())
}

/// What stands for a file in signatures.
pub(crate) fn hash_label(hash: u64) -> String {
    format!("xxh3-{hash:016x}")
}

/// What was made of the last few files, each under a fingerprint that changes with its content.
pub(crate) struct Recent<T>(Mutex<Vec<(u128, Arc<T>)>>);

impl<T> Recent<T> {
    pub(crate) const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    /// It never waits for the lock, which in a forked child may have no thread left to release it.
    pub(crate) fn get_or(&self, key: u128, parse: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        if let Ok(known) = self.0.try_lock()
            && let Some((_, value)) = known.iter().find(|(known, _)| *known == key)
        {
            return Ok(value.clone());
        }
        let value = Arc::new(parse()?);
        if let Ok(mut known) = self.0.try_lock() {
            known.truncate(MOST_FILES - 1);
            known.insert(0, (key, value.clone()));
        }
        Ok(value)
    }
}
