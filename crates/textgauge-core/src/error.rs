//! The error type of every textgauge library, and the limits that all metrics share.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;

use crate::{Mention, Message, message};

/// The highest n-gram order that any metric accepts.
pub const MAX_ORDER: usize = 32;

/// The longest text, in bytes, that counts as one hypothesis or reference.
pub const MAX_SEGMENT_BYTES: usize = 64 << 20;

/// A result with textgauge's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why there is no score. Each message names the cause and, where there is one, the remedy.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// An unknown name, or an option value that makes no sense.
    Option(Message),

    /// Input that cannot be scored.
    Input(Message),

    /// Input or an option past a stated limit.
    Limit {
        /// What was counted.
        what: &'static str,
        /// The count.
        found: u64,
        /// The most that is accepted.
        limit: u64,
    },

    /// A fault in one segment. Front ends turn the index into a file and a line.
    Segment {
        /// The segment's position in the input, from 0.
        index: usize,
        /// The fault.
        cause: Box<Error>,
    },

    /// A fault in a file's content.
    File {
        /// The file, as the user named it.
        file: String,
        /// The line or row, from 1, if the fault lies in one.
        line: Option<u64>,
        /// The fault and its remedy.
        problem: Message,
    },

    /// The operating system could not read or write a file.
    Io {
        /// The file, as the user named it.
        file: String,
        /// What the system said.
        cause: std::io::Error,
    },

    /// The caller asked to stop.
    Interrupted,
}

impl From<&Error> for Message {
    fn from(error: &Error) -> Self {
        match error {
            Error::Option(message) | Error::Input(message) => message.clone(),
            Error::Limit { what, found, limit } => {
                message!("{what} is {found}, past the limit of {limit}")
            }
            Error::Segment { index, cause } => message!("segment at index {index}: {}", &**cause),
            Error::File { file, line: None, problem } => message!("{file}: {}", problem),
            Error::File { file, line: Some(line), problem } => {
                message!("{file}, line {line}: {}", problem)
            }
            Error::Io { file, cause } => message!("{file}: {cause}"),
            Error::Interrupted => "interrupted".into(),
        }
    }
}

impl From<Error> for Message {
    fn from(error: Error) -> Self {
        Self::from(&error)
    }
}

impl From<Box<Error>> for Message {
    fn from(error: Box<Error>) -> Self {
        Self::from(&*error)
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        Message::from(self).fmt(formatter)
    }
}

impl std::error::Error for Error {}

impl Error {
    /// Whether the reader of some output has seen enough, as with `| head`.
    pub fn is_closed_pipe(&self) -> bool {
        matches!(self, Self::Io { cause, .. } if cause.kind() == std::io::ErrorKind::BrokenPipe)
    }

    /// Input that cannot be scored.
    pub fn input(problem: impl Into<Message>) -> Self {
        Self::Input(problem.into())
    }

    /// An unknown name, or options that make no sense.
    pub fn usage(problem: impl Into<Message>) -> Self {
        Self::Option(problem.into())
    }

    /// A bad value of `option`; `problem` continues the sentence, as in "must be positive".
    pub fn option(option: &str, problem: impl Into<Message>) -> Self {
        Self::Option(message!("option {option} {}", problem))
    }

    /// A fault in the content of `file`, at `line` if it lies in one.
    pub fn file(
        file: impl Display,
        line: impl Into<Option<u64>>,
        problem: impl Into<Message>,
    ) -> Self {
        Self::File { file: file.to_string(), line: line.into(), problem: problem.into() }
    }

    /// A failure to read or write `file`.
    pub fn io(file: impl Display, cause: std::io::Error) -> Self {
        Self::Io { file: file.to_string(), cause }
    }

    /// Input without a single segment.
    pub fn no_segments() -> Self {
        Self::input("there are no segments to score")
    }

    /// Refuses a `found` count of `what` above `limit`.
    ///
    /// # Errors
    /// [`Error::Limit`] if it is above.
    #[inline]
    pub fn check_limit(what: &'static str, found: usize, limit: usize) -> Result<()> {
        if found > limit {
            return Err(Self::Limit { what, found: found as u64, limit: limit as u64 });
        }
        Ok(())
    }

    /// Refuses a `value` of `option` that is outside `range`, or NaN.
    ///
    /// # Errors
    /// If it is outside; the message names the option and the range.
    pub fn check_range<T: PartialOrd + Display>(
        option: &str,
        value: T,
        range: RangeInclusive<T>,
    ) -> Result<()> {
        if range.contains(&value) {
            return Ok(());
        }
        let (low, high) = range.into_inner();
        Err(Self::option(option, format!("must be from {low} to {high}, not {value}")))
    }

    /// Refuses any of `texts` that is longer than [`MAX_SEGMENT_BYTES`].
    ///
    /// # Errors
    /// [`Error::Limit`] for the first that is.
    #[inline]
    pub fn check_sizes(texts: &[&str]) -> Result<()> {
        let what = "the size of a text in bytes";
        texts.iter().try_for_each(|text| Self::check_limit(what, text.len(), MAX_SEGMENT_BYTES))
    }

    /// The same error with its options turned into text, as by [`Message::worded`].
    pub fn worded(mut self, spell: impl Fn(&Mention) -> Option<String>) -> Self {
        let mut innermost = &mut self;
        while let Self::Segment { cause, .. } = innermost {
            innermost = cause;
        }
        if let Self::Option(problem) | Self::Input(problem) | Self::File { problem, .. } = innermost
        {
            *problem = problem.worded(spell).into();
        }
        self
    }

    /// Blames the segment at `index`.
    pub fn in_segment(self, index: usize) -> Self {
        Self::Segment { index, cause: Box::new(self) }
    }
}
