//! The line beside a score that says how to reproduce it.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Config, Details, Error, Result};

/// A metric, its revision, the number of references and every option that affects the score.
///
/// It prints as `bleu|rev:1|nrefs:2|tokenize:auto|…`. A value is JSON, except that a plain word
/// has no quotes. Options that are not set are left out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Signature {
    /// The metric's name.
    pub metric: String,
    /// See [`Config::REVISION`].
    pub revision: u32,
    /// How many references each segment had, if the metric takes any.
    pub references: Option<ReferenceCount>,
    /// The options, in the order in which the config declares them.
    pub options: Details,
}

impl Signature {
    /// The signature of all the options in `config`.
    pub fn of<C: Config>(config: &C) -> Self {
        let Ok(Value::Object(mut options)) = serde_json::to_value(config) else {
            unreachable!("a config is a flat struct");
        };
        options.retain(|_, value| !value.is_null());
        Self { metric: C::NAME.into(), revision: C::REVISION, references: None, options }
    }

    /// Sets one more field, or replaces one: a file's hash in place of its path, say.
    pub fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.options.insert(name.into(), value.into());
        self
    }

    /// Drops those of the rarely used `switches` that are off.
    pub fn without_unset(mut self, switches: &[&str]) -> Self {
        self.options.retain(|name, value| *value != false || !switches.contains(&name.as_str()));
        self
    }

    /// Drops an option that cannot affect this score.
    pub fn without(mut self, name: &str) -> Self {
        self.options.shift_remove(name);
        self
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}|rev:{}", self.metric, self.revision)?;
        match self.references {
            Some(count) if count.fewest == count.most => write!(f, "|nrefs:{}", count.most)?,
            Some(_) => write!(f, "|nrefs:var")?,
            None => {}
        }
        for (name, value) in &self.options {
            match value {
                Value::String(text) if is_plain_word(text) => write!(f, "|{name}:{text}")?,
                // The escape keeps a bar inside a string from ending the field.
                _ => write!(f, "|{name}:{}", value.to_string().replace('|', "\\u007c"))?,
            }
        }
        Ok(())
    }
}

/// Reads what [`Display`](fmt::Display) wrote. `nrefs:var` says only that the count varied.
impl FromStr for Signature {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let malformed = |problem: &str| {
            Error::usage(format!(
                "this is no textgauge signature, as {problem}; one starts like bleu|rev:1|, and needs quotes in a shell"
            ))
        };
        let mut fields = text.trim().split('|');
        let metric = fields.next().unwrap_or_default().to_owned();
        let revision = fields.next().and_then(|field| field.strip_prefix("rev:")?.parse().ok());
        let revision = revision.ok_or_else(|| malformed("its second field is no revision"))?;
        let mut signature = Self { metric, revision, references: None, options: Details::new() };
        for field in fields {
            match field.split_once(':').ok_or_else(|| malformed("a field has no colon"))? {
                ("nrefs", "var") => {
                    signature.references = Some(ReferenceCount { fewest: 1, most: usize::MAX })
                }
                ("nrefs", count) => {
                    let count = count.parse().map_err(|_| malformed("nrefs is no number"))?;
                    signature.references = Some(ReferenceCount { fewest: count, most: count });
                }
                (name, value) => {
                    let value = serde_json::from_str(value).unwrap_or_else(|_| value.into());
                    if signature.options.insert(name.into(), value).is_some() {
                        return Err(malformed("it has a field twice"));
                    }
                }
            }
        }
        Ok(signature)
    }
}

/// Whether `text` reads back as the same string without quotes.
fn is_plain_word(text: &str) -> bool {
    !text.is_empty()
        && text.chars().all(|c| c.is_alphanumeric() || "-_./+@".contains(c))
        && serde_json::from_str::<Value>(text).is_err()
}

/// The fewest and the most references that any segment had.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReferenceCount {
    /// The fewest.
    pub fewest: usize,
    /// The most.
    pub most: usize,
}

impl ReferenceCount {
    pub(crate) fn union(self, other: Self) -> Self {
        Self { fewest: self.fewest.min(other.fewest), most: self.most.max(other.most) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_plain_words_lose_their_quotes_and_all_reads_back() {
        let options =
            crate::details! { "tokenize": "13a", "label": "1", "odd": "a|b", "orders": [1, 2] };
        let references = Some(ReferenceCount { fewest: 1, most: 2 });
        let signature = Signature { metric: "m".into(), revision: 3, references, options };
        let read: Signature = signature.to_string().parse().unwrap();
        assert_eq!((&read.options, read.to_string()), (&signature.options, signature.to_string()));
        assert_eq!(
            signature.to_string(),
            r#"m|rev:3|nrefs:var|tokenize:13a|label:"1"|odd:"a\u007cb"|orders:[1,2]"#
        );
    }
}
