//! Finds a metric's tokens again in the text that they were cut from.

use std::fmt::Write;
use std::ops::Range;

use textgauge_text::ScriptCounts;

/// Where each token lies, in UTF-16 units, as a page's script counts.
#[derive(Clone, Debug)]
pub(super) struct Located {
    spans: Vec<Range<usize>>,
    /// The tokens in a row, which stand in for a text that the metric rewrote beyond its case and
    /// punctuation. The spans then lie in this.
    as_compared: Option<String>,
}

/// Some tokens in a row, which get one mark. Without tokens, it marks the place before `start`.
pub(super) struct Run {
    pub(super) mark: char,
    pub(super) tokens: Range<usize>,
}

impl Located {
    pub(super) fn new(text: &str, tokens: &[impl AsRef<str>]) -> Self {
        if let Some(spans) = find(text, tokens) {
            return Self { spans, as_compared: None };
        }
        let text = joined(tokens);
        Self { spans: find(&text, tokens).unwrap_or_default(), as_compared: Some(text) }
    }

    /// The `runs` as the script reads them, since they would otherwise outweigh the texts:
    /// `4x3 0m2` skips 4 units, marks 3 with x, and marks the next 2 with m. A bar and the text as
    /// compared may follow.
    pub(super) fn encode(&self, runs: impl IntoIterator<Item = Run>) -> String {
        let mut encoded = String::new();
        let mut done = 0;
        for Run { mark, tokens } in runs {
            let end = tokens.end.checked_sub(1).map_or(0, |last| self.spans[last].end);
            let start = if tokens.is_empty() { end } else { self.spans[tokens.start].start };
            let space = if encoded.is_empty() { "" } else { " " };
            let _ = write!(encoded, "{space}{}{mark}{}", start - done, end - start);
            done = end;
        }
        encoded.extend(self.as_compared.iter().flat_map(|text| ["|", text]));
        encoded
    }
}

/// The spans of `tokens`, if `text` is those but for case, spaces and punctuation.
fn find(text: &str, tokens: &[impl AsRef<str>]) -> Option<Vec<Range<usize>>> {
    let mut end = 0;
    let mut rest = text.chars().map(|c| {
        end += c.len_utf16();
        (c, end - c.len_utf16()..end)
    });
    let mut spans = Vec::<Range<usize>>::with_capacity(tokens.len());
    for token in tokens {
        let mut span: Option<Range<usize>> = None;
        for wanted in token.as_ref().chars() {
            let (c, place) = rest.find(|&(c, _)| is_alike(c, wanted) || c.is_alphanumeric())?;
            if !is_alike(c, wanted) {
                return None;
            }
            span = Some(span.map_or(place.start, |span| span.start)..place.end);
        }
        let last_end = spans.last().map_or(0, |last| last.end);
        spans.push(span.unwrap_or(last_end..last_end));
    }
    rest.all(|(c, _)| !c.is_alphanumeric()).then_some(spans)
}

fn is_alike(written: char, compared: char) -> bool {
    written == compared
        || written.to_lowercase().eq(compared.to_lowercase())
        || written.is_whitespace() && compared.is_whitespace()
}

/// `tokens` as a text, without spaces inside a script that has none. Characters, among which the
/// spaces are tokens, get none either.
pub(super) fn joined(tokens: &[impl AsRef<str>]) -> String {
    let tokens = || tokens.iter().map(AsRef::as_ref);
    let has_spaces = tokens().any(|token| token == " ");
    let mut text = String::new();
    let mut follows_unspaced = false;
    for token in tokens() {
        let is_unspaced = ScriptCounts::if_any_unspaced(&[token]).is_some();
        if !(text.is_empty() || has_spaces || follows_unspaced && is_unspaced) {
            text.push(' ');
        }
        text += token;
        follows_unspaced = is_unspaced;
    }
    text
}
