//! Splits one row of CSV or TSV into cells.
//!
//! The csv crate reads every input somehow: it drops the quotes of `"Hello," she said`, and lets a
//! stray quote swallow the rows below. Models write such text and scripts join it with tabs, so
//! here a cell is quoted only if all of it is.

use memchr::{memchr, memchr_iter, memchr2};

use crate::MAX_FIELDS;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Dialect {
    pub(super) separator: u8,
    pub(super) quoting: Quoting,
    /// The number of columns, once known.
    pub(super) width: usize,
}

/// Which cells a file's writer puts in quotes. Quotes around any other belong to its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Quoting {
    /// At most those with a quote, a tab or a line break, and empty ones.
    Needed,
    /// Also those with a comma or a semicolon, as Excel does even between tabs.
    Lists,
    Any,
}

impl Quoting {
    /// The least that explains quotes around `text`.
    pub(super) fn of(text: &[u8]) -> Self {
        if text.is_empty() || text.iter().any(|byte| b"\"\t\n\r".contains(byte)) {
            Self::Needed
        } else if memchr2(b',', b';', text).is_some() {
            Self::Lists
        } else {
            Self::Any
        }
    }
}

/// Where a cell's text lies, inside any quotes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    start: usize,
    end: usize,
    pub(super) quoted: bool,
}

impl Span {
    #[inline]
    pub(super) fn raw(self, text: &str) -> &str {
        &text[self.start..self.end]
    }

    /// Appends the cell's text, with doubled quotes made single and CRLF made LF.
    #[inline]
    pub(super) fn append(self, text: &str, cell: &mut String) {
        let mut rest = self.raw(text);
        while self.quoted
            && let Some(at) = memchr2(b'"', b'\r', rest.as_bytes())
        {
            let (before, after) = (&rest[..=at], &rest[at + 1..]);
            if before.ends_with('"') {
                cell.push_str(before);
                rest = &after[1..];
            } else {
                cell.push_str(if after.starts_with(['\n', '\r']) { &before[..at] } else { before });
                rest = after;
            }
        }
        cell.push_str(rest);
    }
}

/// Why a row has no cells yet.
#[derive(Debug)]
pub(super) enum Unsplit {
    /// The row may go on past the text.
    Incomplete,
    /// The file ends inside quotes.
    Unclosed,
    TooWide,
}

impl Dialect {
    /// Finds the cells of the row that starts `text`, and returns its length. `ended` says that no
    /// text follows.
    #[inline]
    pub(super) fn split(
        self,
        text: &str,
        ended: bool,
        cells: &mut Vec<Span>,
    ) -> Result<usize, Unsplit> {
        let bytes = text.as_bytes();
        cells.clear();
        let mut start = 0;
        loop {
            let (cell, end) = match self.quoted_cell(bytes, start, ended)? {
                Some(found) => found,
                None => {
                    let end = self.cell_end(bytes, start);
                    let mut cell = Span { start, end, quoted: false };
                    if bytes.get(end) != Some(&self.separator) {
                        cell.end = start + text[start..end].trim_end_matches('\r').len();
                    }
                    (cell, end)
                }
            };
            cells.push(cell);
            match bytes.get(end) {
                Some(b'\n') => return Ok(end + 1),
                Some(_) if cells.len() == MAX_FIELDS => return Err(Unsplit::TooWide),
                Some(_) => start = end + 1,
                None if ended => return Ok(end),
                None => return Err(Unsplit::Incomplete),
            }
        }
    }

    #[inline]
    fn cell_end(self, bytes: &[u8], start: usize) -> usize {
        // Labels and ids end before a vector search has got going.
        let near = bytes[start..].iter().take(4).position(|&b| b == self.separator || b == b'\n');
        near.or_else(|| memchr2(self.separator, b'\n', &bytes[start..]))
            .map_or(bytes.len(), |length| start + length)
    }

    /// The cell at `start` and where it ends, if it is properly quoted.
    #[inline]
    fn quoted_cell(
        self,
        bytes: &[u8],
        start: usize,
        ended: bool,
    ) -> Result<Option<(Span, usize)>, Unsplit> {
        let tabs = self.separator == b'\t';
        let padding = |from: usize| {
            bytes[from..].iter().take_while(|&&b| b == b'\r' || (b == b' ' && !tabs)).count()
        };
        let open = start + padding(start);
        if bytes.get(open) != Some(&b'"') {
            return Ok(None);
        }
        let mut close = open + 1;
        loop {
            match memchr(b'"', &bytes[close..]) {
                Some(length) if bytes.get(close + length + 1) == Some(&b'"') => close += length + 2,
                Some(length) => break close += length,
                None if !ended => return Err(Unsplit::Incomplete),
                None if tabs => return Ok(None),
                None => return Err(Unsplit::Unclosed),
            }
        }
        let end = close + 1 + padding(close + 1);
        let closes_cell =
            bytes.get(end).is_none_or(|&next| next == self.separator || next == b'\n');
        // Between tabs it matters what else the line holds, so all of that must have been read.
        if tabs && !ended && memchr(b'\n', &bytes[close..]).is_none() {
            return Err(Unsplit::Incomplete);
        }
        let is_quoted = closes_cell
            && (self.quoting == Quoting::Any
                || Quoting::of(&bytes[open + 1..close]) <= self.quoting)
            && !(tabs && self.spans_whole_rows(bytes, open, close));
        Ok(is_quoted.then_some((Span { start: open + 1, end: close, quoted: true }, end)))
    }

    /// Whether two quotes lie on different lines, the first of which is a full row by itself and
    /// the next another. They then belong to the text of different rows.
    fn spans_whole_rows(self, bytes: &[u8], open: usize, close: usize) -> bool {
        let is_row = |line: &[u8]| memchr_iter(self.separator, line).count() + 1 == self.width;
        let inside = &bytes[open..close];
        self.width > 1
            && memchr(b'\n', inside).is_some()
            && memchr(self.separator, inside).is_some()
            && bytes.split(|&byte| byte == b'\n').take(2).all(is_row)
    }
}
