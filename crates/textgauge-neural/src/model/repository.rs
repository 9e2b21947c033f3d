//! Where a model's files are: in a folder, or on the hub.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde_json::Value;
use textgauge_core::files::hash_label;
use textgauge_core::{Error, Result};
use xxhash_rust::xxh3::Xxh3;

use crate::files::{at, for_each_block, read_json};
use crate::hub::{Hub, Snapshot, is_file_name};

/// A folder, or one commit of a model on the hub.
pub(crate) struct Repository {
    /// The folder, or the name on the hub.
    pub(crate) name: String,
    snapshot: Option<Snapshot>,
    /// The files that its hash is of.
    signed: Vec<PathBuf>,
    /// The files of folders that were looked for, as they were then.
    pub(super) stamps: Vec<Stamp>,
}

/// What a signature says of a model.
#[derive(Clone)]
pub(crate) struct Identity {
    /// The name on the hub, or a hash of the folder's files.
    pub(crate) name: String,
    /// The commit on the hub.
    pub(crate) revision: Option<String>,
}

/// A path, with the size and the time of change of any file there.
#[derive(PartialEq)]
pub(super) struct Stamp(PathBuf, Option<(u64, Option<SystemTime>)>);

impl Stamp {
    fn of(path: &Path) -> Self {
        let about = path.metadata().ok().map(|about| (about.len(), about.modified().ok()));
        Self(path.into(), about)
    }

    pub(super) fn is_current(&self) -> bool {
        *self == Self::of(&self.0)
    }
}

impl Repository {
    /// The folder `name`, or else the hub's model of that name, which has `first_file`.
    pub(crate) fn open(name: &str, revision: Option<&str>, first_file: &str) -> Result<Self> {
        let path = Path::new(name);
        if path.is_file() {
            let problem =
                format!("is a file; give the folder that holds {first_file} and the weights");
            return Err(Error::file(name, None, problem));
        }
        if path.is_dir() && revision.is_some() {
            return Err(Error::option(
                "revision",
                format!("is for the hub, but {name} is a folder"),
            ));
        }
        let on_hub =
            || Hub::from_environment().snapshot(name, revision.unwrap_or("main"), first_file);
        let snapshot = (!path.is_dir()).then(on_hub).transpose()?;
        Ok(Self { name: name.into(), snapshot, signed: Vec::new(), stamps: Vec::new() })
    }

    /// An error about this model, from a `problem` that continues a sentence about it.
    pub(crate) fn refuse(&self, problem: String) -> Error {
        Error::file(&self.name, None, problem)
    }

    /// The first of `files` that it has. If it has none, the error ends with `remedy`.
    pub(crate) fn find(&mut self, files: &[&str], remedy: &str) -> Result<PathBuf> {
        let found = match &self.snapshot {
            Some(snapshot) => snapshot.first_of(files)?,
            None => files.iter().find_map(|file| self.in_folder(file)),
        };
        found.ok_or_else(|| self.refuse(format!("has no {}{remedy}", files[0])))
    }

    /// As [`find`](Self::find), for a file that the hash is of.
    pub(crate) fn need(&mut self, files: &[&str], remedy: &str) -> Result<PathBuf> {
        let path = self.find(files, remedy)?;
        self.signed.push(path.clone());
        Ok(path)
    }

    /// A JSON file that it need not have, and that is fetched before `companion`; else null.
    pub(crate) fn optional_json(&mut self, file: &str, companion: &str) -> Result<Value> {
        let path = match &self.snapshot {
            Some(snapshot) => snapshot.optional(file, companion)?,
            None => self.in_folder(file),
        };
        path.as_deref().map_or(Ok(Value::Null), read_json)
    }

    /// As [`optional_json`](Self::optional_json), for a file that the hash is of.
    pub(crate) fn signed_json(&mut self, file: &str, companion: &str) -> Result<Value> {
        let json = self.optional_json(file, companion)?;
        if !json.is_null() {
            self.need(&[file], "")?;
        }
        Ok(json)
    }

    /// The files of the weights in `folder`, which is empty or ends with a slash.
    pub(crate) fn weights(&mut self, folder: &str) -> Result<Vec<PathBuf>> {
        let files = [
            "model.safetensors",
            "model.safetensors.index.json",
            "pytorch_model.bin",
            "pytorch_model.bin.index.json",
        ];
        let files = files.map(|file| format!("{folder}{file}"));
        let found =
            self.find(&files.each_ref().map(String::as_str), ", nor a pytorch_model.bin")?;
        if found.extension().is_none_or(|extension| extension != "json") {
            self.signed.push(found.clone());
            return Ok(vec![found]);
        }
        let shard =
            |name: String| self.need(&[&format!("{folder}{name}")], ", which its index lists");
        shard_names(&found)?.into_iter().map(shard).collect()
    }

    /// Counts the files that were read from `other` among its own.
    pub(crate) fn include(&mut self, other: Self) {
        other.snapshot.iter().for_each(Snapshot::remember_branch);
        self.signed.extend(other.signed);
        self.stamps.extend(other.stamps);
    }

    /// Call it when all files are there.
    pub(super) fn identity(&self) -> Result<Identity> {
        if let Some(snapshot) = &self.snapshot {
            snapshot.remember_branch();
            return Ok(Identity {
                name: self.name.clone(),
                revision: Some(snapshot.commit.clone()),
            });
        }
        let mut hash = Xxh3::new();
        for path in &self.signed {
            let read =
                File::open(path).and_then(|file| for_each_block(&file, |block| hash.update(block)));
            read.map_err(at(path))?;
        }
        Ok(Identity { name: hash_label(hash.digest()), revision: None })
    }

    fn in_folder(&mut self, file: &str) -> Option<PathBuf> {
        let path = Path::new(&self.name).join(file);
        self.stamps.push(Stamp::of(&path));
        path.is_file().then_some(path)
    }
}

fn shard_names(index: &Path) -> Result<Vec<String>> {
    let json = read_json(index)?;
    let name = |shard: &Value| shard.as_str().filter(|name| is_file_name(name)).map(String::from);
    let names = json["weight_map"].as_object().and_then(|map| map.values().map(name).collect());
    let mut names: Vec<_> = names.ok_or_else(|| {
        Error::file(index.display(), None, "its weight_map must name files in the same folder")
    })?;
    names.sort_unstable();
    names.dedup();
    Ok(names)
}
