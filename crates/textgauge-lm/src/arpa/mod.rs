//! The ARPA text format, which every n-gram toolkit reads and writes.

mod header;
mod lines;
mod other_formats;
mod read;
mod section;
mod write;

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;
use textgauge_core::files::Draft;
use textgauge_core::{Error, Result, Threads};

use crate::{Control, NgramModel};

/// The format has no infinity, so by custom this stands for the logarithm of zero.
const LOG_ZERO: f32 = -99.0;

/// Far beyond any real weight, and small enough for sums to stay finite. Below its negative, a
/// number is the logarithm of zero in any file.
const LARGEST: f32 = 1e6;

impl NgramModel {
    /// Loads an ARPA file, which may be gzipped.
    ///
    /// # Errors
    /// If the file cannot be read, or is no well-formed ARPA file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_with(path.as_ref(), Threads::Auto.into())
    }

    /// As [`load`](Self::load), with a choice of threads.
    ///
    /// # Errors
    /// As [`load`](Self::load), and if `control` stops the work.
    pub fn load_with(path: &Path, control: Control) -> Result<Self> {
        let name = path.display().to_string();
        let mut file = File::open(path).map_err(|cause| Error::io(&name, cause))?;
        Self::read_arpa(&mut file, &name, control)
    }

    /// Reads ARPA text, which may be gzipped. Errors call it `name`.
    ///
    /// # Errors
    /// As [`load`](Self::load), and if `control` stops the work.
    pub fn read_arpa(input: &mut (dyn Read + Send), name: &str, control: Control) -> Result<Self> {
        const GZIP: &[u8] = &[0x1F, 0x8B];
        let mut input = BufReader::new(input);
        let gzipped = input.fill_buf().map_err(|cause| Error::io(name, cause))?.starts_with(GZIP);
        let input: Box<dyn Read + Send> =
            if gzipped { Box::new(MultiGzDecoder::new(input)) } else { Box::new(input) };
        let mut text =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
        read::read(lines::Lines::new(&mut text, name), control)
    }

    /// Saves the model as an ARPA file, gzipped if `path` ends in `.gz`. The file appears whole or
    /// not at all.
    ///
    /// # Errors
    /// If the file cannot be written.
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
        self.write_arpa(&mut file, &name, control)?;
        draft.finish().map_err(failed)
    }

    /// Writes the model as ARPA text, gzipped if the output's `name` ends in `.gz`.
    ///
    /// # Errors
    /// As [`save`](Self::save), and if `control` stops the work.
    pub fn write_arpa(&self, output: &mut dyn Write, name: &str, control: Control) -> Result<()> {
        let gzip = Path::new(name).extension().is_some_and(|end| end.eq_ignore_ascii_case("gz"));
        write::write(self, output, name, gzip, control)
    }
}
