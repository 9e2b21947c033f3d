//! Reads the user's list of words and what they become.

use std::path::Path;

use serde_json::{Map, Value};
use textgauge_core::{Error, Result};

use crate::{Lines, quoted, unquoted};

/// What may part the two columns, the surest first. One of them serves the whole file.
const SEPARATORS: [&str; 6] = ["\t", "=>", "->", ",", "，", ";"];

#[rustfmt::skip]
const HEADERS: [(&str, &str); 9] = [
    ("from", "to"), ("old", "new"), ("source", "target"), ("find", "replace"), ("before", "after"),
    ("word", "replacement"), ("original", "replacement"), ("wrong", "right"), ("原词", "替换"),
];

const MAX_BYTES: usize = 16 << 20;

/// One entry of such a list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Replacement {
    /// A word or a phrase.
    pub words: String,
    /// What it becomes, which may be nothing.
    pub becomes: String,
    /// Its line, if it has one of its own.
    pub line: Option<u64>,
}

impl Replacement {
    /// The entries of a file of two columns, or of a JSON object.
    ///
    /// # Errors
    /// If the file cannot be read, is too large, or has a line that is no pair.
    pub fn read_all(path: &Path) -> Result<Vec<Self>> {
        let mut file = Lines::open(path, None)?;
        let name = file.name().to_owned();
        let mut text = String::new();
        while let Some(line) = file.next_line()? {
            text.extend([line.text, "\n"]);
            Error::check_limit("the size of a file of replacements", text.len(), MAX_BYTES)?;
        }
        if text.trim_start().starts_with('{') {
            let fault = |line, problem: String| Error::file(&name, line, problem);
            let object = serde_json::from_str(&text)
                .map_err(|cause| fault(Some(cause.line() as u64), cause.to_string()))?;
            return Self::of_object(&object).map_err(|error| fault(None, error.to_string()));
        }
        let is_entry = |(_, line): &(u64, &str)| !line.trim().is_empty() && !line.starts_with("# ");
        let lines: Vec<_> = (1..).zip(text.lines()).filter(is_entry).collect();
        let is_used = |separator: &&str| lines.iter().any(|(_, line)| line.contains(separator));
        let separator = SEPARATORS.into_iter().find(is_used);
        let mut entries = Vec::new();
        for (number, line) in lines {
            let entry = Self::of_line(number, line, separator);
            entries.extend(entry.map_err(|problem| Error::file(&name, Some(number), problem))?);
        }
        if entries.first().is_some_and(Self::is_header) {
            entries.remove(0);
        }
        Ok(entries)
    }

    /// The entries of a table from words to texts.
    ///
    /// # Errors
    /// If a value is no text.
    pub fn of_object(object: &Map<String, Value>) -> Result<Vec<Self>> {
        let entry = |(words, becomes): (&String, &Value)| match becomes {
            Value::String(text) => {
                Ok(Self { words: words.clone(), becomes: text.clone(), line: None })
            }
            _ => Err(Error::input(format!(
                "the replacement of {} is no text; an empty one removes the word",
                quoted(words)
            ))),
        };
        object.iter().map(entry).collect()
    }

    /// `None` for the empty row of a table.
    fn of_line(
        number: u64,
        line: &str,
        separator: Option<&str>,
    ) -> Result<Option<Self>, &'static str> {
        let mut cells = match separator {
            Some(separator) => cells_of(line, separator),
            None => line.split_whitespace().map(String::from).collect(),
        };
        let is_parted = cells.len() > 1;
        while cells.last().is_some_and(String::is_empty) {
            cells.pop();
        }
        let (words, becomes) = match &cells[..] {
            [] => return Ok(None),
            [words] if is_parted || !words.contains(char::is_whitespace) => {
                (words.clone(), String::new())
            }
            [words, becomes] if !words.is_empty() => (words.clone(), becomes.clone()),
            _ => return Err("this is no pair; write the words, a tab, and what they become"),
        };
        Ok(Some(Self { words, becomes, line: Some(number) }))
    }

    fn is_header(&self) -> bool {
        HEADERS.contains(&(&self.words.to_lowercase(), &self.becomes.to_lowercase()))
    }
}

/// The trimmed cells of `line`. One in double quotes may hold the `separator`.
fn cells_of(line: &str, separator: &str) -> Vec<String> {
    let mut cells = Vec::new();
    let mut start = 0;
    let mut quotes = 0;
    let mut counted = 0;
    for (at, _) in line.match_indices(separator) {
        quotes += line[counted..at].matches('"').count();
        counted = at;
        if quotes % 2 == 0 {
            cells.push(&line[start..at]);
            start = at + separator.len();
        }
    }
    cells.push(&line[start..]);
    let plain = |cell: &str| unquoted(cell).unwrap_or(cell.into()).into_owned();
    cells.into_iter().map(str::trim).map(plain).collect()
}
