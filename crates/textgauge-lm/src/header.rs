//! The line in which our files record what neither ARPA nor KenLM's binary format has a place for.

use std::fmt;

use crate::words::quote;
use crate::{Padding, Tokenize};

/// ARPA has no infinity, so by custom this stands for the logarithm of zero.
pub(crate) const LOG_ZERO: f32 = -99.0;

const PREFIX: &str = "# textgauge format=";
const FORMAT: &str = "1";

/// The default is what holds for a file from another toolkit.
#[derive(Clone, Default)]
pub(crate) struct Header {
    pub(crate) tokenize: Option<Tokenize>,
    /// The hash of the tokenizer's dictionary or model.
    pub(crate) tokenizer_model: Option<String>,
    pub(crate) padding: Padding,
    /// Whether [`LOG_ZERO`] means zero. KenLM takes it for a very small probability.
    pub(crate) has_zeros: bool,
    /// In a binary file, the hash of the model that was compiled.
    pub(crate) hash: Option<u64>,
}

impl Header {
    /// Reads a line, which says nothing unless it is ours.
    pub(crate) fn parse(line: &str) -> Result<Option<Self>, String> {
        let Some(fields) = line.strip_prefix(PREFIX) else { return Ok(None) };
        let mut fields = fields.split_ascii_whitespace();
        let format = fields.next().unwrap_or_default();
        if format != FORMAT {
            return Err(format!(
                "the model has format {}, and this version reads {FORMAT}",
                quote(format)
            ));
        }
        let mut header = Self::default();
        for field in fields {
            let unknown = || format!("the setting {} is not known", quote(field));
            match field.split_once('=').ok_or_else(unknown)? {
                ("tokenize", name) => {
                    let chosen = Tokenize::RECORDED.into_iter().find(|it| it.name() == name);
                    header.tokenize = Some(chosen.ok_or_else(unknown)?);
                }
                ("tokenizer_model", hash) => header.tokenizer_model = Some(hash.into()),
                ("padding", "full") => header.padding = Padding::Full,
                ("padding", "none") => header.padding = Padding::None,
                ("hash", digits) => {
                    header.hash = Some(u64::from_str_radix(digits, 16).map_err(|_| unknown())?);
                }
                ("zero", value) if value.parse() == Ok(LOG_ZERO) => header.has_zeros = true,
                _ => return Err(unknown()),
            }
        }
        Ok(Some(header))
    }
}

impl fmt::Display for Header {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{PREFIX}{FORMAT}")?;
        if let Some(tokenize) = self.tokenize {
            write!(f, " tokenize={}", tokenize.name())?;
        }
        if let Some(hash) = &self.tokenizer_model {
            write!(f, " tokenizer_model={hash}")?;
        }
        match self.padding {
            Padding::Single => {}
            Padding::Full => write!(f, " padding=full")?,
            Padding::None => write!(f, " padding=none")?,
        }
        if let Some(hash) = self.hash {
            write!(f, " hash={hash:016x}")?;
        }
        if self.has_zeros {
            write!(f, " zero={LOG_ZERO}")?;
        }
        Ok(())
    }
}
