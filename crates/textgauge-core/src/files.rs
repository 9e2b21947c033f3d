//! The files that metrics read and save by themselves: tables, word lists and models.

use std::borrow::Cow;
use std::fmt::Display;
use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufWriter, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use flate2::read::MultiGzDecoder;

use crate::{Error, Result};

/// Starts a file's hash, which a signature holds in place of its path.
pub const HASH_PREFIX: &str = "xxh3-";

const MAX_BYTES: usize = 2 << 30;

/// What stands in signatures for a file whose content has this XXH3 `hash`.
pub fn hash_label(hash: u64) -> String {
    format!("{HASH_PREFIX}{hash:016x}")
}

/// All bytes of a file.
///
/// # Errors
/// If the file cannot be read.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).map_err(|cause| Error::io(path.display(), cause))
}

/// The content of the file called `name`, unpacked if it is gzip.
///
/// # Errors
/// If the gzip data is damaged, or unpacks to more than the limit.
pub fn unpacked(bytes: &[u8], name: impl Display) -> Result<Cow<'_, [u8]>> {
    if !bytes.starts_with(&[0x1F, 0x8B]) {
        return Ok(bytes.into());
    }
    let (mut reader, mut unpacked) =
        (MultiGzDecoder::new(bytes).take(MAX_BYTES as u64 + 1), Vec::new());
    reader.read_to_end(&mut unpacked).map_err(|cause| Error::io(name, cause))?;
    Error::check_limit("the unpacked size of a file", unpacked.len(), MAX_BYTES)?;
    Ok(unpacked.into())
}

/// The text of a file that may be gzipped, in UTF-8 or as its byte order mark says.
///
/// # Errors
/// If the file cannot be read or unpacked, or is not text.
pub fn read_text(path: &Path) -> Result<String> {
    match encoding_rs::UTF_8.decode(&unpacked(&read(path)?, path.display())?) {
        (text, _, false) if !text.contains('\0') => Ok(text.into_owned()),
        _ => Err(Error::file(path.display(), None, "this is not UTF-8 text; save it as UTF-8")),
    }
}

/// Writes the file at `path` as a [`Draft`].
///
/// # Errors
/// If the file cannot be written, or `write` fails.
pub fn save(path: &Path, write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) -> Result<()> {
    let save = || {
        let (file, draft) = Draft::start(path)?;
        let mut file = BufWriter::new(file);
        write(&mut file)?;
        file.into_inner()?;
        draft.finish()
    };
    save().map_err(|cause| Error::io(path.display(), cause))
}

/// A file that takes its name only when [finished](Self::finish). Dropping it instead leaves
/// whatever was there.
///
/// A symbolic link is followed. A device or a pipe is written to as it is, and never replaced.
#[derive(Debug, Default)]
pub struct Draft {
    /// The file being written, and the one that it will become.
    rename: Option<(PathBuf, PathBuf)>,
}

/// The file of every draft begun since [`Draft::track_all`]. Only a program asks for that: a lock
/// that a library took could be held at the moment when its caller forks.
static TRACKED: OnceLock<Mutex<Vec<PathBuf>>> = OnceLock::new();

fn tracked() -> Option<MutexGuard<'static, Vec<PathBuf>>> {
    TRACKED.get().map(|paths| paths.lock().unwrap_or_else(PoisonError::into_inner))
}

impl Draft {
    /// From now on, remembers each draft for [`discard_all`](Self::discard_all).
    pub fn track_all() {
        TRACKED.get_or_init(Mutex::default);
    }

    /// Removes the unfinished drafts, and calls `end_process` before another can start or finish.
    pub fn discard_all(end_process: impl FnOnce()) {
        let tracked = tracked();
        for written in tracked.iter().flat_map(|paths| paths.iter()) {
            // A draft that was finished or dropped is no longer there.
            let _ = fs::remove_file(written);
        }
        end_process();
    }

    /// Opens the file to write to.
    ///
    /// # Errors
    /// If the file is read-only, or none can be made in its folder.
    pub fn start(path: &Path) -> io::Result<(File, Self)> {
        let existing = fs::metadata(path).ok();
        if let Some(existing) = &existing {
            // This also refuses a file that is read-only, which a rename would not.
            let file = File::options().write(true).open(path)?;
            if !existing.is_file() {
                return Ok((file, Self::default()));
            }
        }
        let path =
            if existing.is_some() { fs::canonicalize(path)? } else { std::path::absolute(path)? };
        let random = RandomState::new().hash_one(std::process::id());
        let written = path.with_file_name(format!(".textgauge-{random:016x}"));
        let mut tracked = tracked();
        let file = File::create_new(&written)?;
        if let Some(paths) = &mut tracked {
            paths.push(written.clone());
        }
        let draft = Self { rename: Some((written, path)) };
        if let Some(existing) = existing {
            file.set_permissions(existing.permissions())?;
        }
        Ok((file, draft))
    }

    /// Puts the file in place, once all is written to it.
    ///
    /// # Errors
    /// If the draft cannot be renamed.
    pub fn finish(mut self) -> io::Result<()> {
        let _no_discarding = tracked();
        self.rename.iter().try_for_each(|(written, path)| fs::rename(written, path))?;
        self.rename = None;
        Ok(())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        if let Some((written, _)) = &self.rename {
            // The failure that led here is the one to report.
            let _ = fs::remove_file(written);
        }
    }
}
