//! Writes one file of the hub to the cache, whole or not at all.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{Read, Seek, Write};
use std::path::Path;

use ring::digest::{Context, SHA256};
use textgauge_core::{Error, Result};

use super::client::{Client, RETRIES, Remote};
use super::is_hex;
use crate::files::{at, for_each_block};
use crate::watch::{Download, report, wait_for};

/// Downloads `remote` to `blob`. If that `is_locked`, it goes on from what an earlier run left. If
/// not, another process may be at work there, so it writes a file of its own.
pub(super) fn fetch(
    client: &Client,
    remote: &Remote,
    model: &str,
    file: &str,
    blob: &Path,
    is_locked: bool,
) -> Result<()> {
    if is_locked {
        return fetch_through(
            client,
            remote,
            model,
            file,
            blob,
            &blob.with_added_extension("incomplete"),
        );
    }
    let random = RandomState::new().hash_one(std::process::id());
    let own = blob.with_added_extension(format!("{random:016x}.incomplete"));
    // No later run would find that file.
    fetch_through(client, remote, model, file, blob, &own)
        .inspect_err(|_| drop(fs::remove_file(&own)))
}

fn fetch_through(
    client: &Client,
    remote: &Remote,
    model: &str,
    file: &str,
    blob: &Path,
    path: &Path,
) -> Result<()> {
    let mut options = File::options();
    let mut part = options.read(true).write(true).create(true).open(path).map_err(at(path))?;
    let done = part.metadata().map_err(at(path))?.len();
    let done = if remote.size.is_some_and(|size| done < size) { done } else { 0 };
    let mut download = Download { model, file, done, size: remote.size, is_over: false };
    let outcome = receive(client, remote, &mut part, path, &mut download);
    outcome.and(report(&Download { is_over: true, ..download }))?;

    let is_sound = remote.size.is_none_or(|size| size == download.done)
        && (!is_hex(&remote.etag, 64) || sha256(&part).map_err(at(path))? == remote.etag);
    part.sync_all().map_err(at(path))?;
    drop(part);
    if !is_sound {
        fs::remove_file(path).map_err(at(path))?;
        return Err(Error::file(model, None, format!("{file} was damaged on the way; try again")));
    }
    fs::rename(path, blob).map_err(at(blob))
}

/// Asks again after a broken connection, until several tries in a row have got no further.
fn receive(
    client: &Client,
    remote: &Remote,
    part: &mut File,
    path: &Path,
    download: &mut Download,
) -> Result<()> {
    let mut buffer = vec![0; 256 << 10];
    let mut furthest = download.done;
    let mut failures = 0;
    loop {
        let (mut body, start) = client.read(remote, download.file, download.done)?;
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
        let Download { model, file, done, .. } = *download;
        if done > furthest {
            furthest = done;
            failures = 0;
        } else if failures < RETRIES {
            wait_for(model, file, client.wait_after(failures))?;
            failures += 1;
        } else {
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
