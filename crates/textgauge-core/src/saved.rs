//! The wrapping of what users save: JSON that names its format and its version.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use crate::{Error, Message, Result, checkpoint, message};

/// A kind of saved file.
#[derive(Clone, Copy, Debug)]
pub struct SavedFormat {
    /// What the file says that it is, and what messages call it: "table of NIST weights".
    pub name: &'static str,
    /// Raised whenever the content changes its shape or meaning.
    pub version: u32,
    /// How to get a good file: "make one with textgauge fit".
    pub remedy: fn() -> Message,
}

#[derive(Serialize, Deserialize)]
struct Envelope<T> {
    format: String,
    version: u32,
    content: T,
}

/// Passes a [`checkpoint`] at each write, since a large table takes seconds.
struct Stoppable<W>(W);

impl<W: Write> Write for Stoppable<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        checkpoint();
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl SavedFormat {
    /// Writes `content` as one line.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn write(&self, content: &impl Serialize, out: impl Write) -> io::Result<()> {
        let envelope = Envelope { format: self.label(), version: self.version, content };
        let mut out = BufWriter::new(Stoppable(out));
        serde_json::to_writer(&mut out, &envelope)?;
        out.write_all(b"\n")?;
        out.into_inner()?;
        Ok(())
    }

    /// The content of `text`, which was read from `file`, if its format and version are these.
    ///
    /// # Errors
    /// If `text` is damaged, or is of another format or version.
    pub fn parse<T: DeserializeOwned>(&self, text: &str, file: impl Display) -> Result<T> {
        let Self { name, version, .. } = *self;
        let cause = match serde_json::from_str::<Envelope<T>>(text) {
            Ok(saved) if saved.format == self.label() && saved.version == version => {
                return Ok(saved.content);
            }
            other => other.err().map_or("its name is altered".into(), |cause| cause.to_string()),
        };
        Err(match serde_json::from_str::<Envelope<IgnoredAny>>(text) {
            Ok(saved) if saved.format == self.label() && saved.version != version => {
                let found = saved.version;
                let problem = format!(
                    "the {name} has format version {found}, but this program reads {version}"
                );
                self.error(file, problem)
            }
            _ if text.contains(&self.label()) => self.damaged(file, cause),
            _ => self.error(file, format!("this is no {name}")),
        })
    }

    /// The error for a `file` of this format whose content makes no sense.
    pub fn damaged(&self, file: impl Display, cause: impl Display) -> Error {
        self.error(file, format!("the {} is damaged ({cause})", self.name))
    }

    fn error(&self, file: impl Display, problem: String) -> Error {
        Error::file(file, None, message!("{problem}; {}", (self.remedy)()))
    }

    fn label(&self) -> String {
        format!("textgauge {}", self.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_same_format_and_version_loads() {
        let format = SavedFormat { name: "list", version: 2, remedy: || "make another".into() };
        let mut bytes = Vec::new();
        format.write(&[1, 2], &mut bytes).unwrap();
        let text = String::from_utf8(bytes).unwrap();
        assert_eq!(format.parse::<Vec<u8>>(&text, "f").unwrap(), [1, 2]);

        let error = |format: SavedFormat, text| format.parse::<Vec<u8>>(text, "f").unwrap_err();
        for (error, words) in [
            (error(SavedFormat { version: 3, ..format }, &text), "format version 2"),
            (error(SavedFormat { name: "map", ..format }, &text), "this is no map"),
            (error(format, &text[..text.len() - 4]), "damaged"),
        ] {
            assert!(error.to_string().contains(words), "{error}");
        }
    }
}
