//! Edits a text from left to right, and copies it only if something changes.

use std::ops::Range;

/// One rewriting of a text. `None` says that it changes nothing.
pub(super) type Pass = fn(&str) -> Option<String>;

/// Several passes as one.
pub(super) fn run_passes(text: &str, passes: &[Pass]) -> Option<String> {
    let mut changed: Option<String> = None;
    for pass in passes {
        if let Some(next) = pass(changed.as_deref().unwrap_or(text)) {
            changed = Some(next);
        }
    }
    changed
}

/// A text of which some ranges are being replaced, in order.
pub(super) struct Splice<'a> {
    text: &'a str,
    /// Where the last replaced range ends.
    end: usize,
    /// The new form of the text up to `end`.
    edited: Option<String>,
}

impl<'a> Splice<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, end: 0, edited: None }
    }

    /// Whether the byte `at` lies before the end of the last replaced range.
    pub(super) fn has_passed(&self, at: usize) -> bool {
        at < self.end
    }

    /// Removes `range`, and gives the new text up to there, to which anything can be appended.
    #[inline]
    pub(super) fn cut(&mut self, range: Range<usize>) -> &mut String {
        const ROOM_TO_GROW: usize = 16;
        let capacity = self.text.len() + ROOM_TO_GROW;
        let edited = self.edited.get_or_insert_with(|| String::with_capacity(capacity));
        edited.push_str(&self.text[self.end..range.start]);
        self.end = range.end;
        edited
    }

    #[inline]
    pub(super) fn replace(&mut self, range: Range<usize>, with: &str) {
        self.cut(range).push_str(with);
    }

    /// The new text, if any range was replaced.
    #[inline]
    pub(super) fn finish(self) -> Option<String> {
        self.edited.map(|edited| edited + &self.text[self.end..])
    }
}
