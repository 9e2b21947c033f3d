//! What sort of answer a problem asks for.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What sort of answer a problem asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum AnswerKind {
    /// Whichever of the others each reference is.
    #[default]
    Auto,
    /// A number, compared exactly by value.
    Number,
    /// A formula, tuple, set, interval or matrix, in LaTeX or plain text.
    Math,
    /// One or several letters of options.
    Choice,
    /// Words, compared without case, punctuation and articles.
    Text,
}
