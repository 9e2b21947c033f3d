//! Writes one file of the hub to the cache, whole or not at all.

use std::fmt;
use std::fs::{self, File};
use std::io::{Read, Seek, Write};
use std::path::Path;
use std::sync::{PoisonError, RwLock};

use ring::digest::{Context, SHA256};
use textgauge_core::{Error, Result};

use super::client::{Client, Remote};
use super::{at, is_hex};
use crate::model::for_each_block;

/// How far a download has come.
#[derive(Clone, Copy, Debug)]
pub struct Download<'a> {
    /// The model's name on the hub.
    pub model: &'a str,
    /// The file's name.
    pub file: &'a str,
    /// The bytes that have arrived.
    pub done: u64,
    /// The file's size, if the hub gave it.
    pub size: Option<u64>,
    /// Whether this is the last report on this file, be it complete or not.
    pub is_over: bool,
}

/// As in "downloading model.safetensors of openai-community/gpt2 (548.1 MB)".
impl fmt::Display for Download<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "downloading {} of {}", self.file, self.model)?;
        let megabytes = self.size.map(|size| size as f64 / 1e6).filter(|&size| size >= 0.1);
        megabytes.map_or(Ok(()), |megabytes| write!(f, " ({megabytes:.1} MB)"))
    }
}

static WATCHER: RwLock<fn(&Download) -> Result<()>> = RwLock::new(|_| Ok(()));

/// Has `watcher` told about every download of this process, many times a second, on the thread
/// that loads the model. An error from it ends the download. It replaces any earlier watcher.
pub fn watch_downloads(watcher: fn(&Download) -> Result<()>) {
    *WATCHER.write().unwrap_or_else(PoisonError::into_inner) = watcher;
}

fn report(download: &Download) -> Result<()> {
    let watcher = *WATCHER.read().unwrap_or_else(PoisonError::into_inner);
    watcher(download)
}

/// Downloads `remote` to `blob`, going on from what an earlier try left.
pub(super) fn fetch(
    client: &Client,
    remote: &Remote,
    model: &str,
    file: &str,
    blob: &Path,
) -> Result<()> {
    let path = blob.with_added_extension("incomplete");
    let mut options = File::options();
    let mut part = options.read(true).write(true).create(true).open(&path).map_err(at(&path))?;
    let done = part.metadata().map_err(at(&path))?.len();
    let done = if remote.size.is_some_and(|size| done < size) { done } else { 0 };
    let mut download = Download { model, file, done, size: remote.size, is_over: false };
    let outcome = receive(client, remote, &mut part, &path, &mut download);
    outcome.and(report(&Download { is_over: true, ..download }))?;

    let is_sound = remote.size.is_none_or(|size| size == download.done)
        && (!is_hex(&remote.etag, 64) || sha256(&part).map_err(at(&path))? == remote.etag);
    part.sync_all().map_err(at(&path))?;
    drop(part);
    if !is_sound {
        fs::remove_file(&path).map_err(at(&path))?;
        return Err(Error::file(model, None, format!("{file} was damaged on the way; try again")));
    }
    fs::rename(&path, blob).map_err(at(blob))
}

/// Asks again after a broken connection, as long as each try gets further.
fn receive(
    client: &Client,
    remote: &Remote,
    part: &mut File,
    path: &Path,
    download: &mut Download,
) -> Result<()> {
    let mut buffer = vec![0; 256 << 10];
    loop {
        let before = download.done;
        let (mut body, start) = client.read(remote, before)?;
        part.set_len(start).map_err(at(path))?;
        download.done = part.seek(std::io::SeekFrom::End(0)).map_err(at(path))?;
        let cause = loop {
            report(download)?;
            match body.read(&mut buffer) {
                Ok(0) if remote.size.is_none_or(|size| download.done >= size) => return Ok(()),
                Ok(0) => break std::io::ErrorKind::UnexpectedEof.into(),
                Ok(count) => {
                    part.write_all(&buffer[..count]).map_err(at(path))?;
                    download.done += count as u64;
                }
                Err(cause) => break cause,
            }
        };
        if download.done <= before {
            let Download { file, done, .. } = download;
            return Err(
                client.unreachable(format!("{file} was cut off after {done} bytes: {cause}"))
            );
        }
    }
}

fn sha256(file: &File) -> std::io::Result<String> {
    let mut hash = Context::new(&SHA256);
    for_each_block(file, |block| hash.update(block))?;
    Ok(hash.finish().as_ref().iter().map(|byte| format!("{byte:02x}")).collect())
}
