//! Output that is handed on piece by piece, as it may be far larger than its input.

use std::fmt::{Display, Write};

use serde_json::{Value, json};
use textgauge_core::{CHUNK_BYTES, Result, Signature};
use textgauge_edit::Suggestion;

use crate::printable;

/// Takes each next piece of output. An error from it ends the work.
pub type Print<'a> = &'a dyn Fn(&str) -> Result<()>;

/// A list of rows: lines with tabs between their cells, or the first member of a JSON object.
pub struct Streamed<'a> {
    print: Print<'a>,
    is_json: bool,
    /// In JSON, what the first row follows. It waits, so that an early error leaves no output.
    opening: Option<String>,
    pending: String,
}

impl<'a> Streamed<'a> {
    /// Starts a matrix of values that have this `signature`.
    pub fn matrix(signature: &Signature, is_json: bool, print: Print<'a>) -> Self {
        let opening = format!(r#"{{"signature":{},"matrix":["#, json!(signature.to_string()));
        Self { print, is_json, opening: Some(opening), pending: String::new() }
    }

    /// Starts the answers to some queries.
    pub fn answers(is_json: bool, print: Print<'a>) -> Self {
        Self { print, is_json, opening: Some(r#"{"results":["#.into()), pending: String::new() }
    }

    /// Adds a row of a matrix.
    ///
    /// # Errors
    /// If printing fails.
    pub fn add_cells(&mut self, cells: &[impl Display]) -> Result<()> {
        self.start_row();
        let [start, between, end] = if self.is_json { ["[", ",", "]"] } else { ["", "\t", "\n"] };
        for (at, cell) in cells.iter().enumerate() {
            self.pending += if at == 0 { start } else { between };
            self.push(cell);
        }
        self.pending += end;
        self.end_row()
    }

    /// Adds what was `found` for a `query`. One that nothing is near still gets a line.
    ///
    /// # Errors
    /// If printing fails.
    pub fn add_answer(&mut self, query: &str, found: &[Suggestion]) -> Result<()> {
        self.start_row();
        let shown = printable(query);
        if self.is_json {
            self.push(json!({ "query": query, "suggestions": found }));
        } else if found.is_empty() {
            self.push(format_args!("{shown}\t\t\t\n"));
        } else {
            for Suggestion { text, distance, count } in found {
                self.push(format_args!("{shown}\t{}\t{distance}\t{count}\n", printable(text)));
            }
        }
        self.end_row()
    }

    /// Prints the rows that are waiting.
    ///
    /// # Errors
    /// If printing fails.
    pub fn flush(&mut self) -> Result<()> {
        (self.print)(&self.pending)?;
        self.pending.clear();
        Ok(())
    }

    /// Prints the rest. In JSON, these `members` follow the list.
    ///
    /// # Errors
    /// If printing fails.
    pub fn finish(mut self, members: &[(&str, Value)]) -> Result<()> {
        if self.is_json {
            self.pending.extend(self.opening.take());
            self.push(']');
            for (key, value) in members {
                self.push(format_args!(r#","{key}":{value}"#));
            }
            self.push("}\n");
        }
        self.flush()
    }

    fn start_row(&mut self) {
        if self.is_json {
            self.pending += self.opening.take().as_deref().unwrap_or(",");
        }
    }

    fn push(&mut self, text: impl Display) {
        write!(self.pending, "{text}").expect("a string takes any text");
    }

    fn end_row(&mut self) -> Result<()> {
        if self.pending.len() > CHUNK_BYTES { self.flush() } else { Ok(()) }
    }
}
