//! Alignments and cost tables as text whose columns line up in any script.

use std::borrow::Cow;
use std::iter::repeat_n;

use serde_json::{Value, json};
use textgauge_core::{Error, Result};
use textgauge_edit::CostTable;
use unicode_width::UnicodeWidthStr;

use crate::printable;

/// The most steps of all the alignments in a listing.
pub(crate) const MOST_STEPS: usize = 300_000;

const LINE_WIDTH: usize = 100;
/// The most tokens a side of a table that is drawn.
const LONGEST_SIDE: usize = 200;

/// `match`, `substitute`, `delete` or `insert`, with the source's and the target's token.
pub type Step<'a> = (&'a str, Option<&'a str>, Option<&'a str>);

/// Each step as a list of its op and its two tokens.
pub(crate) fn steps_json<'a>(steps: impl Iterator<Item = Step<'a>>) -> Value {
    steps.map(|step| json!(step)).collect()
}

/// A token that is safe to print, and cannot be overlooked.
pub fn visible(token: &str) -> Cow<'_, str> {
    match printable(token) {
        text if text == " " => "␣".into(),
        text if text.trim().is_empty() => text.escape_unicode().to_string().into(),
        // A lone accent would sit on its neighbour.
        text if text.width() == 0 => format!("◌{text}").into(),
        text => text,
    }
}

fn push_padded(line: &mut String, text: &str, width: usize) {
    line.push_str(text);
    line.extend(repeat_n(' ', width.saturating_sub(text.width())));
}

/// The two sides above a line of S, D and I, in as many blocks as their length needs.
pub fn alignment<'a>(labels: [&str; 2], steps: impl Iterator<Item = Step<'a>>) -> String {
    let margin = labels[0].width().max(labels[1].width()) + 2;
    let (mut text, mut steps) = (String::new(), steps.peekable());
    loop {
        let (mut lines, mut used) = ([const { String::new() }; 3], margin);
        for (line, label) in lines.iter_mut().zip([labels[0], labels[1], ""]) {
            push_padded(line, label, margin);
        }
        while let Some(&(op, from, to)) = steps.peek() {
            let sides = [from, to].map(|token| token.map(visible));
            let width = sides.iter().flatten().map(|token| token.width()).fold(1, usize::max);
            if used > margin && used + width > LINE_WIDTH {
                break;
            }
            let [from, to] = sides.map(|token| token.unwrap_or_else(|| "*".repeat(width).into()));
            for (line, cell) in lines.iter_mut().zip([&*from, &*to, mark(op)]) {
                push_padded(line, cell, width + 1);
            }
            used += width + 1;
            steps.next();
        }
        text.extend(lines.iter().flat_map(|line| [line.trim_end(), "\n"]));
        if steps.peek().is_none() {
            return text;
        }
    }
}

fn mark(op: &str) -> &'static str {
    match op {
        "substitute" => "S",
        "delete" => "D",
        "insert" => "I",
        _ => "",
    }
}

/// Refuses a table that is too large to draw, before it is made.
///
/// # Errors
/// If a side has more than 200 tokens.
pub fn check_table_size(source_len: usize, target_len: usize) -> Result<()> {
    let what = "the length of a side of a table to draw";
    Error::check_limit(what, source_len.max(target_len), LONGEST_SIDE)
}

/// The headings of a table's rows or columns, of which the first stands for the empty prefix.
fn labels(tokens: &[impl AsRef<str>]) -> Vec<Cow<'_, str>> {
    ["".into()].into_iter().chain(tokens.iter().map(|token| visible(token.as_ref()))).collect()
}

/// A table of costs, with brackets around the cells of the cheapest paths.
pub fn table(table: &CostTable, source: &[impl AsRef<str>], target: &[impl AsRef<str>]) -> String {
    let sides = labels(source);
    let tops = labels(target);
    let digits = table.rows().flatten().max().map_or(1, |highest| highest.to_string().len());
    let margin = sides.iter().map(|side| side.width()).max().unwrap_or(0) + 1;

    let mut lines = vec![" ".repeat(margin)];
    for top in &tops {
        let padding = " ".repeat(digits.saturating_sub(top.width()));
        lines[0] += &format!(" {padding}{top} ");
    }
    for (row, (cells, side)) in table.rows().zip(&sides).enumerate() {
        let mut line = String::new();
        push_padded(&mut line, side, margin);
        for (column, (cell, top)) in cells.iter().zip(&tops).enumerate() {
            let cell = if table.is_on_path(row, column) {
                format!("[{cell}]")
            } else {
                format!("{cell} ")
            };
            line.extend(repeat_n(' ', digits.max(top.width()) + 2 - cell.len()));
            line += &cell;
        }
        lines.push(line);
    }
    lines.iter().flat_map(|line| [line.trim_end(), "\n"]).collect()
}
