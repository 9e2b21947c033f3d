//! The ARPA text format, which every n-gram toolkit reads and writes.

mod lines;
mod other_formats;
mod read;
mod section;
mod write;

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;
use textgauge_core::{Error, Result};

use crate::model::Storage;
use crate::{Control, NgramModel};

impl NgramModel {
    /// Reads ARPA text, which may be gzipped. Errors call it `name`.
    ///
    /// # Errors
    /// As [`load`](Self::load), and if `control` stops the work.
    pub fn read_arpa(input: &mut (dyn Read + Send), name: &str, control: Control) -> Result<Self> {
        const GZIP: &[u8] = &[0x1F, 0x8B];
        let mut input = BufReader::new(input);
        let start = input.fill_buf().map_err(|cause| Error::io(name, cause))?;
        if let Some(problem) = other_formats::refusal_of_packing(start) {
            return Err(Error::file(name, None, problem));
        }
        let gzipped = start.starts_with(GZIP);
        let input: Box<dyn Read + Send> =
            if gzipped { Box::new(MultiGzDecoder::new(input)) } else { Box::new(input) };
        let mut text =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
        control.watch(|| read::read(lines::Lines::new(&mut text, name), control))
    }

    /// Writes the model as ARPA text, gzipped if the output's `name` ends in `.gz`.
    ///
    /// # Errors
    /// If the output cannot be written, the model is mapped from a binary file, or `control` stops
    /// the work.
    pub fn write_arpa(&self, output: &mut dyn Write, name: &str, control: Control) -> Result<()> {
        let Storage::Listed(listed) = &self.storage else {
            return Err(Error::usage(
                "a binary model cannot be turned back into ARPA; use the file that it was built from",
            ));
        };
        let gzip = Path::new(name).extension().is_some_and(|end| end.eq_ignore_ascii_case("gz"));
        control.watch(|| write::write(listed, &self.header, output, name, gzip, control))
    }
}
