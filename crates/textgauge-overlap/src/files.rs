//! Options that name a file, for which a signature holds the hash of its content.

use std::path::Path;

use textgauge_core::{Config, Error, Result, Signature};

/// A file's text, in UTF-8 or as its byte order mark says.
pub(crate) fn read_text(path: &Path) -> Result<String> {
    let bytes = std::fs::read(path).map_err(|cause| Error::io(path.display(), cause))?;
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) if !text.contains('\0') => Ok(text.into_owned()),
        _ => Err(Error::file(path.display(), None, "this is not UTF-8 text; save it as UTF-8")),
    }
}

pub(crate) fn content_hash(content: &[u8]) -> String {
    format!("xxh3-{:016x}", xxhash_rust::xxh3::xxh3_64(content))
}

/// The config of a `signature` without its `file_option`, and the hash that stood for that.
pub(crate) fn restore<C: Config>(
    signature: &Signature,
    file_option: &str,
) -> Result<(C, Option<String>)> {
    let mut options = signature.options.clone();
    let hash = options.remove(file_option).and_then(|hash| hash.as_str().map(str::to_owned));
    let config = serde_json::from_value(options.into())
        .map_err(|cause| Error::Input(format!("the signature {signature} is damaged: {cause}")))?;
    Ok((config, hash))
}
