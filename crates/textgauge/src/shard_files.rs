//! Shards on their way to and from files.

use std::path::{Path, PathBuf};

use crate::io::write_whole;
use crate::{Error, Result, Shard, files};

impl Shard {
    /// Writes it to `path`, unless that is one of `inputs`. A name that ends in `.gz` is compressed.
    ///
    /// # Errors
    /// If `path` is one of `inputs`, or cannot be written.
    pub fn save(&self, path: &Path, inputs: &[PathBuf]) -> Result<()> {
        write_whole(path, inputs, |out| self.write(out))
    }

    /// The sum of the shards that were saved at `paths`.
    ///
    /// # Errors
    /// If a shard cannot be read, is damaged, or does not [`merge`](Self::merge) with those before
    /// it.
    pub fn merge_files(paths: &[PathBuf]) -> Result<Self> {
        Self::merge_saved(paths.iter().map(|path| Ok((path.display(), files::read(path)?))))
    }

    /// The sum of some saved shards, each given as a name for errors and its content.
    ///
    /// # Errors
    /// If a shard cannot be read, is damaged, or does not [`merge`](Self::merge) with those before
    /// it.
    pub fn merge_saved(
        saved: impl IntoIterator<Item = Result<(impl std::fmt::Display, impl AsRef<[u8]>)>>,
    ) -> Result<Self> {
        let mut total: Option<Self> = None;
        for shard in saved {
            let (file, content) = shard?;
            let content = files::unpacked(content.as_ref(), &file)?;
            let shard = Self::parse(&String::from_utf8_lossy(&content), &file)?;
            match &mut total {
                Some(total) => total.merge(&shard).map_err(|e| Error::file(file, None, e))?,
                None => total = Some(shard),
            }
        }
        total.ok_or_else(|| Error::input("there are no statistics to merge"))
    }
}
