//! A file and the places in it, as messages name them.

use std::fmt::{self, Display};

use textgauge_core::{Error, Message};

/// The file that records come from. It displays as its name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    name: String,
    /// Whether a record is known by its number, because lines do not tell the records apart.
    numbers_records: bool,
}

impl Origin {
    pub(crate) fn new(name: &str, numbers_records: bool) -> Self {
        Self { name: name.into(), numbers_records }
    }

    /// The file's name in messages.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What to call a [`Row::line`](crate::Row::line) of this file: "line 3", or "record 3".
    pub fn place(&self, line: u64) -> String {
        format!("{} {line}", if self.numbers_records { "record" } else { "line" })
    }

    /// A fault in this file, in the record at `line` if it lies in one.
    pub fn error(&self, line: impl Into<Option<u64>>, problem: impl Into<Message>) -> Error {
        match line.into() {
            Some(number) if self.numbers_records => {
                Error::file(format!("{self}, {}", self.place(number)), None, problem)
            }
            line => Error::file(self, line, problem),
        }
    }
}

/// A file whose records are known by their lines.
impl From<&str> for Origin {
    fn from(name: &str) -> Self {
        Self::new(name, false)
    }
}

impl Display for Origin {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.name)
    }
}
