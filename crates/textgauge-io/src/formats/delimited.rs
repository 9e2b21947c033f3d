//! CSV and TSV.

use memchr::memchr;
use textgauge_core::{Error, Result};

use super::header::{self, Header, SEARCHED_ROWS};
use super::splitter::{Dialect, Quoting, Span, Unsplit};
use super::{Fields, Opened, Rows};
use crate::fields::count_wanted;
use crate::window::Window;
use crate::{Cell, Format, MAX_FIELDS, ReadOptions, Wanted};

/// From the rarest in text to the commonest, which is the order of preference in a tie.
const SEPARATORS: [u8; 4] = *b"\t;|,";

/// The first rows of a file that are not empty, as split at one separator.
struct Sample {
    dialect: Dialect,
    rows: Vec<Vec<String>>,
    /// Where each row ends.
    ends: Vec<usize>,
    header: Header,
}

impl Sample {
    fn new(head: &str, separator: u8, wanted: &[Wanted]) -> Self {
        let dialect = Dialect { separator, quoting: Quoting::Any, width: 0 };
        let (mut rows, mut ends, mut spans, mut start) = (Vec::new(), Vec::new(), Vec::new(), 0);
        while rows.len() < SEARCHED_ROWS
            && let Ok(length @ 1..) = dialect.split(&head[start..], true, &mut spans)
        {
            let text = &head[start..];
            start += length;
            if !is_empty_row(text, &spans) {
                rows.push(spans.iter().map(|span| cell_text(text, *span)).collect());
                ends.push(start);
            }
        }
        Self { dialect, header: header::find(&rows, wanted), rows, ends }
    }

    /// The split at the separator that finds the best header, or without one the evenest rows.
    fn best(head: &str, usual: u8, wanted: &[Wanted]) -> Self {
        let present =
            SEPARATORS.into_iter().filter(|&s| s == usual || head.as_bytes().contains(&s));
        let samples = present.rev().map(|separator| Self::new(head, separator, wanted));
        let best = samples.max_by_key(|sample| {
            let splits = sample.header.width > 1;
            let is_usual = sample.dialect.separator == usual;
            (sample.header.wanted, splits && sample.is_even(), splits, is_usual && !splits)
        });
        best.expect("the usual separator is always tried")
    }

    /// Whether the rows below the header are as wide as it is.
    fn is_even(&self) -> bool {
        let rows = &self.rows[self.header.row..];
        rows.iter().all(|row| row.len() == rows[0].len())
    }
}

/// Whether a file whose name says nothing is a table.
pub(super) fn is_table(head: &str, wanted: &[Wanted]) -> bool {
    // Every line file comes this way, and few pass this quick look.
    let may_be_header = |line: &str| {
        let cells = line.split(SEPARATORS.map(char::from));
        let short = cells.filter(|cell| cell.len() <= 40).map(|cell| cell.replace('"', ""));
        line.contains(SEPARATORS.map(char::from))
            && count_wanted(&short.collect::<Vec<_>>(), wanted) > 0
    };
    if !head.lines().take(SEARCHED_ROWS).any(may_be_header) {
        return false;
    }
    let sample = Sample::best(head, b'\t', wanted);
    let Header { wanted, width, row } = sample.header;
    let is_even = width > 1 && sample.rows.len() > row + 1 && sample.is_even();
    match sample.dialect.separator {
        b'\t' => wanted > 1 || (wanted > 0 && is_even),
        // Prose has commas too.
        _ => {
            (wanted > 1 && (is_even || width == wanted))
                || (wanted > 0 && is_even && row == 0 && sample.rows.len() > 3)
        }
    }
}

pub(super) fn open(
    mut window: Window,
    format: Format,
    options: &ReadOptions,
    wanted: &[Wanted],
) -> Result<Opened> {
    while !window.rest().contains('\n') && window.more()? {}
    let usual = if format == Format::Tsv { b'\t' } else { b',' };
    let wanted = if options.no_header { &[] } else { wanted };
    let Sample { mut dialect, mut rows, ends, header } = Sample::best(window.head(), usual, wanted);
    let (mut names, mut has_quoted_header) = (Vec::new(), false);
    if options.no_header {
        names = header::numbers(rows.iter().map(Vec::len).max().unwrap_or_default());
    } else if !rows.is_empty() {
        names = rows.swap_remove(header.row);
        has_quoted_header = window.take(ends[header.row]).trim_end().ends_with('"');
    }
    dialect.width = names.len();
    if dialect.separator == b'\t' && !has_quoted_header {
        dialect.quoting = quoting_between_tabs(window.head(), dialect);
    }
    let padded = names.len() > 1
        && names[1].starts_with(' ')
        && names[2..].iter().all(|name| name.is_empty() || name.starts_with(' '));
    let format = if dialect.separator == b'\t' { Format::Tsv } else { Format::Csv };
    let names: Vec<_> = names.iter().map(|name| name.trim().to_owned()).collect();
    let header = if options.no_header { Vec::new() } else { names.clone() };
    let table = Table { window, dialect, header, padded, spans: Vec::new() };
    Ok(Opened { dialect: Some(dialect), ..Opened::new(format, names).followed_by(table) })
}

impl Dialect {
    /// Where to insert what, so that the last of some `rows` that is not empty gains `cell` in a
    /// column after the others.
    pub(crate) fn added_cell(self, rows: &str, cell: &str) -> Option<(usize, String)> {
        let (mut spans, mut start, mut last) = (Vec::new(), 0, None);
        while let Ok(length @ 1..) = self.split(&rows[start..], true, &mut spans) {
            if !is_empty_row(&rows[start..], &spans) {
                let end = rows[..start + length].trim_end_matches('\n').len();
                last = Some((end, self.width.saturating_sub(spans.len())));
            }
            start += length;
        }
        let (end, missing_cells) = last?;
        let separator = char::from(self.separator);
        let separators = String::from(separator).repeat(missing_cells + 1);
        Some(match cell.contains([separator, '"', '\n', '\r']) {
            true => (end, format!("{separators}\"{}\"", cell.replace('"', "\"\""))),
            false => (end, separators + cell),
        })
    }
}

/// Many scripts join texts with tabs and quote nothing, so the first rows must show the habit.
fn quoting_between_tabs(mut text: &str, dialect: Dialect) -> Quoting {
    let (mut spans, mut rows, mut freely_quoted_rows) = (Vec::new(), 0, 0);
    // The last row may be cut inside its quotes, so it is left incomplete.
    while let Ok(length) = dialect.split(text, false, &mut spans) {
        if spans.iter().any(|span| !span.quoted && span.raw(text).contains('"')) {
            return Quoting::Needed;
        }
        let is_free =
            |span: &Span| span.quoted && Quoting::of(span.raw(text).as_bytes()) == Quoting::Any;
        rows += 1;
        freely_quoted_rows += usize::from(spans.iter().any(is_free));
        text = &text[length..];
    }
    if freely_quoted_rows > 1 && freely_quoted_rows * 2 > rows {
        Quoting::Any
    } else {
        Quoting::Lists
    }
}

fn cell_text(text: &str, span: Span) -> String {
    let mut cell = String::new();
    span.append(text, &mut cell);
    cell
}

#[inline]
fn is_empty_row(text: &str, spans: &[Span]) -> bool {
    // Writers quote an empty text that is alone in its row, to tell it from no row.
    !matches!(spans, [only] if only.quoted) && spans.iter().all(|span| is_blank(span.raw(text)))
}

#[inline]
fn is_blank(cell: &str) -> bool {
    // Ctrl-Z ends files from DOS programs.
    cell.chars().all(|c| c.is_whitespace() || c == '\u{1a}')
}

/// What a spreadsheet saves in place of a text that it took for a formula, such as `-a list item`.
#[inline]
fn is_formula_error(cell: &str) -> bool {
    const ERRORS: [&str; 7] = ["NAME?", "N/A", "VALUE!", "REF!", "DIV/0!", "NUM!", "ERROR!"];
    cell.strip_prefix('#').is_some_and(|name| ERRORS.contains(&name))
}

struct Table {
    window: Window,
    dialect: Dialect,
    header: Vec<String>,
    /// A space follows each separator.
    padded: bool,
    spans: Vec<Span>,
}

impl Table {
    /// Splits the next row and returns its length, which is 0 at the end of the file.
    #[inline]
    fn split(&mut self) -> Result<usize> {
        loop {
            let rest = self.window.rest();
            // A quote that is open at the end of a slice may close after it.
            let ended = self.window.ended() && (rest.is_empty() || !self.window.is_slice());
            match self.dialect.split(rest, ended, &mut self.spans) {
                Ok(length) => return Ok(length),
                Err(Unsplit::Incomplete) if !self.window.ended() => _ = self.window.more()?,
                Err(Unsplit::Incomplete | Unsplit::Unclosed) => {
                    return Err(self.window.error("a quote opens in this row and never closes"));
                }
                Err(Unsplit::TooWide) => {
                    let problem = format!("the row is past the limit of {MAX_FIELDS} columns");
                    return Err(self.window.error(problem));
                }
            }
        }
    }

    fn too_many_cells(&self, line: u64) -> Error {
        let problem = format!(
            "the row has {} cells but the header has {}; a text that holds {:?} or a line break \
             must be in quotes, with its own quotes doubled",
            self.spans.len(),
            self.dialect.width,
            char::from(self.dialect.separator),
        );
        Error::file(&self.window.name, line, problem)
    }
}

impl Rows for Table {
    fn read(&mut self, fields: &mut Fields) -> Result<Option<u64>> {
        loop {
            let (length @ 1.., line) = (self.split()?, self.window.line()) else { return Ok(None) };
            let spans = self.spans.as_slice();
            let text = if spans.iter().any(|span| span.quoted) {
                self.window.take(length)
            } else {
                self.window.take_lines(length, 1)
            };
            // Files joined with `cat` repeat their header.
            let is_name = |(span, name): (&Span, &String)| {
                span.raw(text).trim_start_matches('\u{feff}').trim_ascii() == name
            };
            let is_header = spans.len() > 1
                && spans.len() == self.header.len()
                && spans.iter().zip(&self.header).all(is_name);
            // Markdown draws a line under it.
            let is_rule = self.dialect.separator == b'|'
                && text.contains("--")
                && text.bytes().all(|byte| b"|-: \r\n".contains(&byte));
            if is_header || is_rule || is_empty_row(text, spans) {
                continue;
            }
            let is_escaped = |span: &Span| {
                let cell = span.raw(text);
                !span.quoted && memchr(b'"', cell.as_bytes()).is_some() && cell.contains("\\\"")
            };
            if self.dialect.separator != b'\t' && spans.iter().any(is_escaped) {
                let problem = "a quote is escaped with a backslash, but CSV doubles its quotes; save the \
                               table with that setting, or as JSON Lines";
                return Err(Error::file(&self.window.name, line, problem));
            }
            if spans.iter().skip(self.dialect.width).any(|span| !is_blank(span.raw(text))) {
                return Err(self.too_many_cells(line));
            }
            fields.is_short = spans.len() < self.dialect.width;
            for (field, cell) in fields.cells.iter_mut().enumerate() {
                match spans.get(field) {
                    _ if !fields.used[field] => {}
                    Some(span) if is_formula_error(span.raw(text)) => *cell = Cell::Null,
                    Some(span) if self.padded && !span.quoted => {
                        cell.set_text(span.raw(text).trim())
                    }
                    Some(span) => span.append(text, cell.clear_text()),
                    None => *cell = Cell::Null,
                }
            }
            return Ok(Some(line));
        }
    }

    fn window(&mut self) -> Option<&mut Window> {
        Some(&mut self.window)
    }

    fn for_slices(&self) -> Option<Box<dyn Rows>> {
        Some(Box::new(Self {
            window: self.window.for_slices(),
            header: self.header.clone(),
            spans: Vec::new(),
            ..*self
        }))
    }
}
