//! One text a line: bare, after an id (Kaldi) or before one (trn).

use std::borrow::Cow;

use textgauge_core::message::{option, switch};
use textgauge_core::{Error, Result, message};

use super::line_ids::{Split, is_blank_or_comment, split_kaldi, trn_split};
use super::quotes::{Quotes, unquoted};
use super::{Fields, Opened, Rows, resemblance};
use crate::lines::{Line, bare_line, next_block, next_line};
use crate::window::Window;
use crate::{Block, Format, ReadOptions, quoted};

/// What makes a spreadsheet quote a cell of a single column, by its language.
const IN_CELLS: [&[char]; 3] = [&[',', '\t'], &[';', '\t'], &[',', ';', '\t']];

fn quotes_of_lines(head: &str) -> Quotes {
    match head.contains('"') {
        true => Quotes::of(&Vec::from_iter(head.lines().map(bare_line)), &IN_CELLS, 2),
        false => Quotes::Text,
    }
}

/// Whether lines are the rows of a table, given that the user has spoken of one without a header.
pub(super) fn may_be_table(head: &str) -> bool {
    resemblance::has_columns(head) || quotes_of_lines(head) == Quotes::Doubtful
}

/// If the user named the format, each line is a text as it stands.
pub(super) fn open_lines(window: Window, options: &ReadOptions) -> Opened {
    let quoted = || {
        message!("whole lines are in quotes; if those are a table's, add {}", switch("no_header"))
    };
    let head = if options.format.is_some() { "" } else { window.head() };
    let quotes = quotes_of_lines(head);
    let doubt = resemblance::doubt(head).or((quotes == Quotes::Doubtful).then(quoted));
    let unquotes = quotes == Quotes::Added;
    let first_line = window.rest().lines().next().map(String::from);
    let file = Opened::new(Format::Lines, ["text"]);
    let file = Opened { bare: Some(0), first_line, unquotes, doubt, ..file };
    file.followed_by(BareLines { window, unquotes })
}

pub(super) fn open_with_ids(window: Window, format: Format) -> Result<Opened> {
    if resemblance::column_count(&Vec::from_iter(window.head().lines().take(50))) > 2 {
        let problem = message!(
            "the lines have more columns than an id and a text; read them as a table, with {} in \
             place of {}, and name its columns by number",
            switch("no_header"),
            option("format")
        );
        return Err(Error::file(window.name, None, problem));
    }
    let split =
        if format == Format::Kaldi { split_kaldi } else { trn_split(window.head().lines()) };
    // A line that is quoted whole says nothing about the quotes around texts.
    let lines = window.head().lines().filter(|line| unquoted(line.trim()).is_none());
    let texts: Vec<_> = lines.filter_map(split).map(|(_, text)| text).collect();
    let separators = [&IN_CELLS[..], &[&[' ']]].concat();
    // Kaldi itself writes a space after the id, so there it takes more to show a table's habit.
    let enough = if window.head().contains('\t') { 1 } else { 3 };
    let unquotes = Quotes::of(&texts, &separators, enough) != Quotes::Text;
    let file = Opened::new(format, ["text", "id"]);
    let file = Opened { bare: Some(0), key: Some(1), unquotes, ..file };
    Ok(file.followed_by(LinesWithIds { window, split, unquotes }))
}

#[inline]
fn text_of(cell: &str, unquotes: bool) -> Cow<'_, str> {
    unquotes.then(|| unquoted(cell)).flatten().unwrap_or(cell.into())
}

struct BareLines {
    window: Window,
    unquotes: bool,
}

impl Rows for BareLines {
    fn read(&mut self, fields: &mut Fields) -> Result<Option<u64>> {
        Ok(next_line(&mut self.window)?.map(|line| {
            fields.cells[0].set_text(&text_of(line.text, self.unquotes));
            line.number
        }))
    }

    fn read_block(&mut self, bytes: usize) -> Result<Option<Block>> {
        let mut block = next_block(&mut self.window, bytes)?;
        if let Some(block) = block.as_mut().filter(|_| self.unquotes) {
            block.text =
                block.lines().flat_map(|line| [text_of(line.text, true), "\n".into()]).collect();
        }
        Ok(block)
    }

    fn window(&mut self) -> Option<&mut Window> {
        Some(&mut self.window)
    }

    fn for_slices(&self) -> Option<Box<dyn Rows>> {
        Some(Box::new(Self { window: self.window.for_slices(), ..*self }))
    }
}

struct LinesWithIds {
    window: Window,
    split: Split,
    unquotes: bool,
}

impl Rows for LinesWithIds {
    fn read(&mut self, fields: &mut Fields) -> Result<Option<u64>> {
        while let Some(Line { number, text }) = next_line(&mut self.window)? {
            // No id holds a quote, so any around a whole line are a spreadsheet's.
            let line = text_of(text.trim_end(), true);
            if is_blank_or_comment(&line) {
                continue;
            }
            let Some((id, text)) = (self.split)(&line) else {
                let problem = format!("a trn line ends with (an id), but this is {}", quoted(text));
                return Err(Error::file(&self.window.name, number, problem));
            };
            fields.cells[0].set_text(&text_of(text, self.unquotes));
            fields.cells[1].set_text(&text_of(id, true));
            return Ok(Some(number));
        }
        Ok(None)
    }
}
