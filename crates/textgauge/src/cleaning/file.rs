//! Cleans the texts of a file, and scores nothing.

use std::io::Write;

use serde_json::json;

use crate::io::{Format, TextFile};
use crate::{Cleaning, Control, Error, Result, Warning};

impl Cleaning {
    /// Writes each text of `file` on a line of its own. Kaldi's and trn lines keep their ids, and
    /// with `as_json` each line is an object of `id` and `text`.
    ///
    /// # Errors
    /// If the file is faulty, `out` fails, or `control` stops the work.
    pub fn write_file(
        &self,
        file: TextFile,
        as_json: bool,
        control: Control,
        out: &mut dyn Write,
    ) -> Result<Option<Warning>> {
        let format = file.records().format();
        let cleaning = self.clone().keeping_alternatives(format == Format::Trn);
        let mut warning = None;
        for chunk in file {
            control.check()?;
            let chunk = chunk?;
            for (at, text) in chunk.texts().enumerate() {
                warning = warning.or_else(|| cleaning.warning_for(text));
                let text = cleaning.text(text);
                let written = match format {
                    _ if as_json => {
                        writeln!(out, "{}", json!({ "id": chunk.id(at), "text": text }))
                    }
                    Format::Kaldi => writeln!(out, "{} {text}", chunk.id(at)),
                    Format::Trn => writeln!(out, "{text} ({})", chunk.id(at)),
                    _ => writeln!(out, "{}", text.replace(['\n', '\r'], " ")),
                };
                written.map_err(|cause| Error::io("the output", cause))?;
            }
        }
        Ok(warning)
    }
}
