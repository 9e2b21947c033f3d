//! Fetches a model's files from the Hugging Face Hub, into the cache that Python's clients use.
//!
//! A repository's folder there holds `blobs/ETAG`, a link `snapshots/COMMIT/FILE` to each blob,
//! `refs/BRANCH` with the commit that the branch last pointed to, and an empty
//! `.no_exist/COMMIT/FILE` for each file that a commit is known to lack.

mod client;
mod download;
mod proxies;
#[cfg(test)]
mod tests;
mod transport;

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use textgauge_core::{Error, Result};

use self::client::{Client, RETRIES};
use self::proxies::Proxies;
use crate::files::at;

/// The hub's first models had no owner until these took them over. Such a model is still cached
/// under its bare name by tools that ask for it so, as bert-score does.
const OWNERS_OF_BARE_NAMES: [&str; 4] =
    ["FacebookAI", "distilbert", "google-bert", "openai-community"];

/// Where the hub and the cache are.
pub(crate) struct Hub {
    endpoint: String,
    cache: PathBuf,
    token: Option<String>,
    proxies: Proxies,
    offline: bool,
    /// The wait before a failed request is first repeated.
    first_wait: Duration,
    lookup_timeout: Duration,
    download_timeout: Duration,
}

impl Hub {
    /// Reads the variables that `huggingface_hub` reads.
    pub(crate) fn from_environment() -> Self {
        let variable = |name: &str| env::var(name).ok().filter(|value| !value.is_empty());
        let user = env::home_dir().unwrap_or_default();
        let path = |name| {
            let path = PathBuf::from(env::var_os(name).filter(|value| !value.is_empty())?);
            Some(path.strip_prefix("~").map_or(path.clone(), |rest| user.join(rest)))
        };
        let is_on = |name| {
            variable(name)
                .is_some_and(|on| ["1", "ON", "YES", "TRUE"].contains(&&*on.to_uppercase()))
        };
        let timeout = |name| {
            let seconds = variable(name).and_then(|seconds| seconds.parse::<u32>().ok());
            Duration::from_secs(seconds.filter(|&seconds| seconds > 0).unwrap_or(10).into())
        };
        let caches = path("XDG_CACHE_HOME").unwrap_or_else(|| user.join(".cache"));
        let home = path("HF_HOME").unwrap_or_else(|| caches.join("huggingface"));
        let token_file = path("HF_TOKEN_PATH").unwrap_or_else(|| home.join("token"));
        let token = variable("HF_TOKEN").or_else(|| fs::read_to_string(token_file).ok());
        let endpoint = variable("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".into());
        Self {
            endpoint: endpoint.trim_end_matches('/').into(),
            cache: path("HF_HUB_CACHE")
                .or_else(|| path("HUGGINGFACE_HUB_CACHE"))
                .unwrap_or_else(|| home.join("hub")),
            token: token
                .map(|token| token.trim().to_owned())
                .filter(|token| !token.is_empty() && !is_on("HF_HUB_DISABLE_IMPLICIT_TOKEN")),
            proxies: Proxies::of(variable),
            first_wait: Duration::from_secs(1),
            offline: is_on("HF_HUB_OFFLINE") || is_on("TRANSFORMERS_OFFLINE"),
            lookup_timeout: timeout("HF_HUB_ETAG_TIMEOUT"),
            download_timeout: timeout("HF_HUB_DOWNLOAD_TIMEOUT"),
        }
    }

    /// The repository `name` at a branch, tag or commit. If the hub does not say where a branch
    /// points, the commit that it last pointed to serves. It must have `first_file`.
    pub(crate) fn snapshot(
        &self,
        name: &str,
        revision: &str,
        first_file: &str,
    ) -> Result<Snapshot> {
        if !is_repository_name(name) {
            return Err(Error::option("model", format!("names no folder: {name:?}")));
        }
        if !revision.split('/').all(is_file_name) {
            return Err(Error::option("revision", "must be a branch, a tag or a commit"));
        }
        let folder = self.folder_of(name);
        let mut snapshot = Snapshot {
            name: name.into(),
            commit: revision.into(),
            folder: self.cache.join(&folder),
            locks: self.cache.join(".locks").join(folder),
            client: (!self.offline).then(|| Client::new(self, name)),
            moved_branch: None,
        };
        if is_hex(revision, 40) {
            return Ok(snapshot);
        }
        let branch = snapshot.folder.join("refs").join(revision);
        let known = fs::read_to_string(&branch).ok().map(|commit| commit.trim().to_owned());
        let known = known.filter(|commit| is_hex(commit, 40));
        let current = snapshot.client(first_file).and_then(|client| {
            let missing = format!(
                "is neither a folder nor a model on the hub with a {first_file} at {revision}"
            );
            // With a commit to fall back on, a hub that is down is not worth waiting for.
            let retries = if known.is_some() { 0 } else { RETRIES };
            client
                .look_up(revision, first_file, retries)?
                .ok_or_else(|| Error::file(name, None, missing))
        });
        snapshot.commit = match (current, known) {
            (Ok(current), known) => {
                snapshot.moved_branch = (known.as_ref() != Some(&current.commit)).then_some(branch);
                current.commit
            }
            (Err(_), Some(known)) => known,
            (Err(error), None) => return Err(error),
        };
        Ok(snapshot)
    }

    /// The name of the repository's folder in the cache.
    fn folder_of(&self, name: &str) -> String {
        let folder = |name: &str| format!("models--{}", name.replace('/', "--"));
        let is_cached = |name| self.cache.join(folder(name)).join("refs").is_dir();
        match name.split_once('/') {
            Some((owner, bare))
                if OWNERS_OF_BARE_NAMES.contains(&owner) && !is_cached(name) && is_cached(bare) =>
            {
                folder(bare)
            }
            _ => folder(name),
        }
    }
}

/// One commit of one repository.
pub(crate) struct Snapshot {
    name: String,
    pub(crate) commit: String,
    folder: PathBuf,
    locks: PathBuf,
    client: Option<Client>,
    moved_branch: Option<PathBuf>,
}

impl Snapshot {
    /// The path of the first of `files` that is cached, or else that the repository has.
    pub(crate) fn first_of(&self, files: &[&str]) -> Result<Option<PathBuf>> {
        self.fetch_first_of(files, RETRIES)
    }

    fn fetch_first_of(&self, files: &[&str], retries: u32) -> Result<Option<PathBuf>> {
        let links = self.links();
        if let Some(cached) = files.iter().map(|file| links.join(file)).find(|path| path.is_file())
        {
            return Ok(Some(cached));
        }
        for file in files {
            let client = self.client(file)?;
            let Some(remote) = client.look_up(&self.commit, file, retries)? else { continue };
            let (blobs, link) = (self.folder.join("blobs"), links.join(file));
            for folder in [&blobs, link.parent().unwrap_or(&links), &self.locks] {
                fs::create_dir_all(folder).map_err(at(folder))?;
            }
            // Python takes the same lock, so parallel jobs download a file once.
            let lock = self.locks.join(format!("{}.lock", remote.etag));
            let held = fs::File::create(&lock).map_err(at(&lock))?;
            // Some file systems of clusters have no locks.
            let is_locked = held.lock().is_ok();
            if !link.is_file() {
                let blob = blobs.join(&remote.etag);
                if !blob.is_file() {
                    download::fetch(client, &remote, &self.name, file, &blob, is_locked)?;
                }
                link_blob(&blob, &way_to_blob(file, &remote.etag), &link).map_err(at(&link))?;
            }
            return Ok(Some(link));
        }
        Ok(None)
    }

    /// The path of a `file` that the repository need not have, which is fetched before `companion`.
    /// If that is cached and the hub cannot be asked, the cache is taken to be complete.
    pub(crate) fn optional(&self, file: &str, companion: &str) -> Result<Option<PathBuf>> {
        let absent = self.folder.join(".no_exist").join(&self.commit).join(file);
        if absent.is_file() {
            return Ok(None);
        }
        let is_complete = self.links().join(companion).is_file();
        match self.fetch_first_of(&[file], if is_complete { 0 } else { RETRIES }) {
            Ok(None) => {
                // The mark only saves a question, and the cache may be read-only.
                let _ = absent.parent().map(fs::create_dir_all);
                let _ = fs::write(absent, "");
                Ok(None)
            }
            Err(Error::Interrupted) => Err(Error::Interrupted),
            Err(_) if is_complete => Ok(None),
            outcome => outcome,
        }
    }

    fn links(&self) -> PathBuf {
        self.folder.join("snapshots").join(&self.commit)
    }

    /// Points the branch to this commit. Done before all files are there, that would leave an
    /// interrupted update without a model that works offline.
    pub(crate) fn remember_branch(&self) {
        if let Some(branch) = &self.moved_branch {
            // A cache that is complete may well be read-only.
            let _ = branch.parent().map(fs::create_dir_all);
            let _ = fs::write(branch, &self.commit);
        }
    }

    fn client(&self, file: &str) -> Result<&Client> {
        self.client.as_ref().ok_or_else(|| {
            let problem = format!(
                "is no folder, its {file} is not cached in {}, and HF_HUB_OFFLINE forbids a download",
                self.folder.display()
            );
            Error::file(&self.name, None, problem)
        })
    }
}

/// The relative path from a snapshot's `file`, which may lie in a folder, to a blob.
fn way_to_blob(file: &str, etag: &str) -> String {
    format!("{}../blobs/{etag}", "../".repeat(file.split('/').count()))
}

#[cfg(unix)]
fn link_blob(_blob: &Path, way: &str, link: &Path) -> std::io::Result<()> {
    // A link whose blob was deleted may be in the way.
    let _ = fs::remove_file(link);
    match std::os::unix::fs::symlink(way, link) {
        // Without a lock, another process may have made the same link meanwhile.
        Err(cause) if cause.kind() == std::io::ErrorKind::AlreadyExists => Ok(()),
        outcome => outcome,
    }
}

/// Symbolic links need privileges on Windows.
#[cfg(not(unix))]
fn link_blob(blob: &Path, _way: &str, link: &Path) -> std::io::Result<()> {
    fs::hard_link(blob, link).or_else(|_| fs::rename(blob, link))
}

/// Whether `name` is safe as one step of a path and of an address.
pub(crate) fn is_file_name(name: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    !name.is_empty() && !name.starts_with('.') && name.chars().all(is_plain)
}

fn is_repository_name(name: &str) -> bool {
    name.split('/').count() <= 2 && name.split('/').all(is_file_name) && !name.contains("--")
}

fn is_hex(text: &str, digits: usize) -> bool {
    text.len() == digits && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}
