//! The quotes that a spreadsheet or a CSV writer puts around a text that it saves on a line.

use std::borrow::Cow;

/// The text inside `cell`, if all of that is in quotes and its own quotes are doubled.
#[inline]
pub fn unquoted(cell: &str) -> Option<Cow<'_, str>> {
    let inner = cell.strip_prefix('"')?.strip_suffix('"')?;
    if !inner.contains('"') {
        return Some(inner.into());
    }
    inner.split("\"\"").all(|part| !part.contains('"')).then(|| inner.replace("\"\"", "\"").into())
}

/// What the first texts of a file show about their quotes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Quotes {
    /// Any that there are belong to the texts.
    Text,
    /// A writer added them, and doubled those inside.
    Added,
    /// They stand where a writer would put them, but so may speech or docstrings.
    Doubtful,
}

impl Quotes {
    /// A writer doubles the quotes in a text, and quotes exactly the texts that hold its separator.
    /// Each of `separators` is a set of characters that may have made it do so. Short of doubled
    /// quotes, it takes `enough` quoted texts to show a habit.
    pub(super) fn of(texts: &[&str], separators: &[&[char]], enough: usize) -> Self {
        let with_quotes = texts.iter().filter(|text| text.contains('"'));
        let Some(inner) = with_quotes.map(|text| unquoted(text)).collect::<Option<Vec<_>>>() else {
            return Self::Text;
        };
        let explains = |separator: &&[char]| {
            let is_due = |text: &&str| text.contains("\"\"") || text.contains(*separator);
            texts.iter().all(|text| text.starts_with('"') == is_due(text))
        };
        // One doubled quote may be where two speeches meet, and one at each end a docstring.
        let doubled = |text: &Cow<str>| text.matches('"').count();
        let is_docstring = |text: &Cow<str>| doubled(text) == 2 && unquoted(text).is_some();
        let is_everywhere = inner.len() == texts.iter().filter(|text| !text.is_empty()).count();
        if inner.iter().any(|text| doubled(text) > 1 && !is_docstring(text)) {
            Self::Added
        } else if inner.len() >= enough && (is_everywhere || separators.iter().any(explains)) {
            Self::Doubtful
        } else {
            Self::Text
        }
    }
}
