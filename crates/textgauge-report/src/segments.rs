//! Per-segment scores as CSV, TSV or JSON Lines.

use std::borrow::Cow;
use std::io::{self, BufWriter, Seek, Write};

use tempfile::SpooledTempFile;
use textgauge_core::Figure;

use crate::printable;

/// How a file of per-segment scores is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SegmentFormat {
    /// Separated by commas, under a header.
    Csv,
    /// Separated by tabs, under a header.
    Tsv,
    /// One object a line.
    Jsonl,
}

/// One column's cells, for some segments.
#[derive(Clone, Debug)]
pub enum Cells {
    /// Unscaled, and written at full precision. One that is not finite is an empty cell, or null.
    Scores(Vec<f64>),
    /// Counts and texts beside the scores.
    Figures(Vec<Figure>),
}

impl Cells {
    fn len(&self) -> usize {
        match self {
            Self::Scores(scores) => scores.len(),
            Self::Figures(figures) => figures.len(),
        }
    }

    fn get(&self, at: usize) -> Figure {
        match self {
            Self::Scores(scores) => scores.get(at).copied().into(),
            Self::Figures(figures) => figures.get(at).cloned().into(),
        }
    }
}

/// One row per system and segment, gathered as the segments pass: `id`, `system`, and other cells.
///
/// One system's rows all come before the next one's, and only the last id shows whether the file
/// needs a byte order mark. So they wait, in nameless temporary files if they are many.
pub struct SegmentRows {
    format: SegmentFormat,
    /// The columns' names, once there is a row.
    names: Vec<String>,
    systems: Vec<BufWriter<SpooledTempFile>>,
    is_ascii: bool,
}

impl SegmentRows {
    /// Starts with no row.
    pub fn new(format: SegmentFormat) -> Self {
        Self { format, names: Vec::new(), systems: Vec::new(), is_ascii: true }
    }

    /// Adds the next segments of the `system` at `position`: each column's name and cells. `id`
    /// takes a segment's place among those cells.
    ///
    /// # Errors
    /// If a temporary file cannot be written.
    pub fn add<'a>(
        &mut self,
        position: usize,
        system: &str,
        columns: &[(String, Cells)],
        id: &dyn Fn(usize) -> Cow<'a, str>,
    ) -> io::Result<()> {
        const BYTES_IN_MEMORY: usize = 1 << 20;
        let Some(segments) = columns.iter().map(|(_, cells)| cells.len()).max() else {
            return Ok(());
        };
        if self.names.is_empty() {
            let names = ["id", "system"].into_iter().chain(columns.iter().map(|(name, _)| &**name));
            self.names = names.map(String::from).collect();
        }
        while self.systems.len() <= position {
            self.systems.push(BufWriter::new(SpooledTempFile::new(BYTES_IN_MEMORY)));
        }
        let is_json = self.format == SegmentFormat::Jsonl;
        let (null, end) = if is_json { ("null", "}\n") } else { ("", "\n") };
        let escaped = if is_json { json_text } else { table_text };
        let leads = self.leads();
        self.is_ascii &= system.is_ascii();
        let system = escaped(system);
        let out = &mut self.systems[position];
        for segment in 0..segments {
            let id = id(segment);
            self.is_ascii &= id.is_ascii();
            for text in [&leads[0], &*escaped(&id), &leads[1], &system] {
                out.write_all(text.as_bytes())?;
            }
            for (lead, (_, cells)) in leads[2..].iter().zip(columns) {
                out.write_all(lead.as_bytes())?;
                match cells.get(segment) {
                    Figure::Null => out.write_all(null.as_bytes())?,
                    Figure::String(text) => {
                        self.is_ascii &= text.is_ascii();
                        out.write_all(escaped(&text).as_bytes())?;
                    }
                    list @ (Figure::Array(_) | Figure::Object(_)) if !is_json => {
                        let text = list.to_string();
                        self.is_ascii &= text.is_ascii();
                        out.write_all(table_text(&text).as_bytes())?;
                    }
                    other => serde_json::to_writer(&mut *out, &other)?,
                }
            }
            out.write_all(end.as_bytes())?;
        }
        Ok(())
    }

    /// Writes the header and all rows.
    ///
    /// # Errors
    /// If no score has a value for each segment, or `out` or a temporary file fails.
    pub fn write(self, out: &mut dyn Write) -> io::Result<()> {
        if self.names.is_empty() {
            return Err(io::Error::other("none of these scores has a value for each segment"));
        }
        if self.format != SegmentFormat::Jsonl {
            // Without the mark, Excel takes the text for the system's old encoding.
            let mark = if self.is_ascii { "" } else { "\u{feff}" };
            let header: Vec<_> = self.names.iter().map(|name| table_text(name)).collect();
            writeln!(out, "{mark}{}", header.join(self.separator()))?;
        }
        for rows in self.systems {
            let mut rows = rows.into_inner()?;
            rows.rewind()?;
            io::copy(&mut rows, out)?;
        }
        Ok(())
    }

    fn separator(&self) -> &'static str {
        if self.format == SegmentFormat::Tsv { "\t" } else { "," }
    }

    /// What comes before each value of a row.
    fn leads(&self) -> Vec<String> {
        let lead = |(column, name): (usize, &String)| match (self.format, column) {
            (SegmentFormat::Jsonl, 0) => format!("{{{}:", json_text(name)),
            (SegmentFormat::Jsonl, _) => format!(",{}:", json_text(name)),
            (_, 0) => String::new(),
            _ => self.separator().into(),
        };
        self.names.iter().enumerate().map(lead).collect()
    }
}

/// A cell that no spreadsheet runs as a formula or splits, whichever separator it expects.
pub fn table_text(text: &str) -> Cow<'_, str> {
    let mut text = printable(text);
    let is_number =
        || text.strip_prefix('-').is_some_and(|rest| rest.bytes().all(|b| b.is_ascii_digit()));
    if text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) && !is_number()
    {
        text = format!("'{text}").into();
    }
    if text.contains([',', ';', '"']) {
        text = format!("\"{}\"", text.replace('"', "\"\"")).into();
    }
    text
}

/// A JSON string in which all that a terminal acts on is escaped, not only what JSON requires.
fn json_text(text: &str) -> Cow<'_, str> {
    let json = serde_json::Value::from(text).to_string();
    if printable(&json) == json {
        return json.into();
    }
    let escaped = |c: char| match c.to_string() {
        plain if printable(&plain) == plain => plain,
        _ => format!("\\u{:04x}", u32::from(c)),
    };
    json.chars().map(escaped).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_cell_is_a_formula() {
        for (text, cell) in [
            ("=1+1", "'=1+1"),
            (" @SUM(A1)", "' @SUM(A1)"),
            ("-2+3", "'-2+3"),
            ("-2", "-2"),
            ("\t=1", "\\t=1"),
            ("a;=1", "\"a;=1\""),
            ("=\"a\"", "\"'=\"\"a\"\"\""),
        ] {
            assert_eq!(table_text(text), cell);
        }
    }

    #[test]
    fn json_keeps_the_text_and_escapes_all_controls() {
        let text = "猫\"\u{1b}\u{9b}\u{202e}";
        assert_eq!(json_text(text), r#""猫\"\u001b\u009b\u202e""#);
        assert_eq!(serde_json::from_str::<String>(&json_text(text)).unwrap(), text);
    }
}
