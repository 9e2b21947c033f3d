//! Reasons to doubt a result.

use std::fmt::{self, Display};

use serde::{Serialize, Serializer};

use crate::{Mention, Message};

/// A reason to doubt a result. It displays and serializes as its message, in plain words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    /// What it is about. Programs decide by this, since the words may change.
    pub kind: WarningKind,
    /// The cause and, where there is one, the remedy.
    pub message: Message,
}

/// What a [`Warning`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WarningKind {
    /// A score is NaN.
    Undefined,
    /// A score is infinite.
    Infinite,
    /// A convention, such as that 0/0 counts as 0, decided a score, and not the output's quality.
    Degenerate,
    /// The tokenizer does not suit the text.
    Tokenization,
    /// The texts need cleaning, or another step of it: as when reasoning was scored as text.
    Cleaning,
    /// The input may be faulty, or not read or paired as it was meant.
    Input,
    /// Many outputs are empty, loop, are in the wrong script or never close their reasoning.
    Health,
    /// There is too little data for an estimate.
    SmallSample,
    /// A text or a listing was cut at a limit.
    Truncation,
    /// An option, a preset or a signature may not do what was meant.
    Option,
    /// Unknown, as the warning was saved as text.
    Other,
}

/// Builds a [`Warning`] from the name of its [`WarningKind`] and what [`message!`](crate::message!) takes.
///
/// ```
/// use textgauge_core::{WarningKind, warning};
///
/// let name = "kappa";
/// let warning = warning!(Undefined, "{name} is undefined");
/// assert_eq!(warning.kind, WarningKind::Undefined);
/// assert_eq!(warning.to_string(), "kappa is undefined");
/// ```
#[macro_export]
macro_rules! warning {
    ($kind:ident, $($message:tt)+) => {
        $crate::Warning::new($crate::WarningKind::$kind, $crate::message!($($message)+))
    };
}

impl Warning {
    /// A warning of this `kind`.
    pub fn new(kind: WarningKind, message: impl Into<Message>) -> Self {
        Self { kind, message: message.into() }
    }

    /// The same warning with its options turned into text, as by [`Message::worded`].
    pub fn worded(&self, spell: impl Fn(&Mention) -> Option<String>) -> Self {
        Self::new(self.kind, self.message.worded(spell))
    }

    /// Whether it says why a score is `value`, which is NaN or infinite.
    pub fn explains(&self, value: f64) -> bool {
        match self.kind {
            WarningKind::Undefined => value.is_nan(),
            WarningKind::Infinite => value.is_infinite(),
            _ => false,
        }
    }
}

impl Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.message.fmt(formatter)
    }
}

impl Serialize for Warning {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.message.serialize(serializer)
    }
}
