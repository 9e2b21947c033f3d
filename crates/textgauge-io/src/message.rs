//! Users' text inside messages.

pub(crate) use textgauge_core::message::counted;
use textgauge_core::message::first_few;
pub use textgauge_core::message::quoted;

/// The first `most` of `texts`, each quoted.
pub(crate) fn some_of(texts: impl IntoIterator<Item = impl AsRef<str>>, most: usize) -> String {
    first_few(texts, most, |text| quoted(text.as_ref()))
}
