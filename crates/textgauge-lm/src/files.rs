//! Loads and saves a model in either format.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use textgauge_core::files::Draft;
use textgauge_core::{Error, Result, Threads};

use crate::binary::{self, Mapped};
use crate::model::Storage;
use crate::{Control, NgramModel};

const BEFORE_STAMP: char = '@';

/// How a model is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ModelFormat {
    /// ARPA text, which every n-gram toolkit reads.
    Arpa,
    /// KenLM's probing format, which opens at once and is shared between processes.
    Binary,
}

impl ModelFormat {
    /// Binary for a name that ends in `.bin`, `.binary` or `.klm`, and else ARPA.
    pub fn of_path(path: &Path) -> Self {
        let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
        match ending.to_str() {
            Some("bin" | "binary" | "klm") => Self::Binary,
            _ => Self::Arpa,
        }
    }

    /// Refuses an `order` that the format cannot hold. Writing does this too, but after training.
    ///
    /// # Errors
    /// If the format is binary, and the order is not from 2 to 6.
    pub fn check_order(self, order: usize) -> Result<()> {
        match self {
            Self::Arpa => Ok(()),
            Self::Binary => binary::check_order(order),
        }
    }
}

impl NgramModel {
    /// Loads an ARPA file, which may be gzipped, or maps one of KenLM's binary files into memory.
    ///
    /// A binary file must stay as it is while the model lives. It may be deleted or replaced by
    /// another, as [`save`](Self::save) does, but not written over.
    ///
    /// # Errors
    /// If the file cannot be read, or is no well-formed model.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_with(path.as_ref(), Threads::Auto.into())
    }

    /// As [`load`](Self::load), with a choice of threads.
    ///
    /// # Errors
    /// As [`load`](Self::load), and if `control` stops the work.
    pub fn load_with(path: &Path, control: Control) -> Result<Self> {
        let name = path.display().to_string();
        let failed = |cause| Error::io(&name, cause);
        let mut file = File::open(path).map_err(failed)?;
        if binary::is_binary(&mut file).map_err(failed)? {
            let (mapped, header) = Mapped::open(file, path)?;
            return Ok(Self::new(Storage::Mapped(mapped.into()), header));
        }
        Self::read_arpa(&mut file, &name, control)
    }

    /// Maps the binary file that [`mapped_path`](Self::mapped_path) named, as in another process.
    /// `identity` is the model's [`hash`](Self::hash) or its [`stamped_hash`](Self::stamped_hash).
    ///
    /// # Errors
    /// As [`load`](Self::load), and if the model there has another hash.
    pub fn reopen(path: &Path, identity: &str) -> Result<Self> {
        let model = Self::load(path)?;
        let (hash, stamp) = identity.split_once(BEFORE_STAMP).unwrap_or((identity, ""));
        if model.stamp() == Some(stamp) {
            model.assume_hash(hash);
        }
        match model.hash() {
            found if found == hash => Ok(model),
            found => {
                let problem = format!("the model has changed: its hash was {hash}, and is {found}");
                Err(Error::file(path.display(), None, problem))
            }
        }
    }

    /// The hash, with the size and the time of change of the mapped file. While those stay the same,
    /// [`reopen`](Self::reopen) need not read the file to check it.
    pub fn stamped_hash(&self) -> String {
        match self.stamp() {
            Some(stamp) => format!("{}{BEFORE_STAMP}{stamp}", self.hash()),
            None => self.hash(),
        }
    }

    fn stamp(&self) -> Option<&str> {
        self.storage.mapped()?.stamp.as_deref()
    }

    /// The absolute path of the binary file that the model is mapped from, if it is.
    pub fn mapped_path(&self) -> Option<&Path> {
        Some(&self.storage.mapped()?.path)
    }

    /// Saves the model in the [format that `path` names](ModelFormat::of_path). ARPA is gzipped if
    /// the name ends in `.gz`. The file appears whole or not at all.
    ///
    /// # Errors
    /// If the file cannot be written, or the format cannot hold the model.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.save_with(path.as_ref(), Threads::Auto.into())
    }

    /// As [`save`](Self::save), with a choice of threads.
    ///
    /// # Errors
    /// As [`save`](Self::save), and if `control` stops the work.
    pub fn save_with(&self, path: &Path, control: Control) -> Result<()> {
        let name = path.display().to_string();
        let failed = |cause| Error::io(&name, cause);
        let (mut file, draft) = Draft::start(path).map_err(failed)?;
        self.write(ModelFormat::of_path(path), &mut file, &name, control)?;
        draft.finish().map_err(failed)
    }

    /// Writes the model to the `output` called `name`. A mapped model is copied as it is.
    ///
    /// # Errors
    /// As [`save`](Self::save), and if `control` stops the work.
    pub fn write(
        &self,
        format: ModelFormat,
        output: &mut dyn Write,
        name: &str,
        control: Control,
    ) -> Result<()> {
        control.watch(|| match (format, &self.storage) {
            (ModelFormat::Arpa, _) => self.write_arpa(output, name, control),
            (ModelFormat::Binary, Storage::Mapped(mapped)) => {
                binary::write_bytes(mapped.bytes(), output, name)
            }
            (ModelFormat::Binary, Storage::Listed(listed)) => {
                binary::write(listed, &self.header_with_hash(), output, name, control)
            }
        })
    }
}
