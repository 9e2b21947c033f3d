//! Per-segment scores as CSV, TSV or JSON Lines.

use std::borrow::Cow;
use std::io::{self, Write};

use crate::{Report, Row, printable};

/// How a file of per-segment scores is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SegmentFormat {
    /// Separated by commas, under a header.
    Csv,
    /// Separated by tabs, under a header.
    Tsv,
    /// One object a line.
    Jsonl,
}

/// Writes one row per system and segment: `id`, `system`, and each score unscaled and at full
/// precision. A score that is undefined or infinite is an empty cell, or null.
pub fn write(report: &Report, format: SegmentFormat, out: &mut dyn Write) -> io::Result<()> {
    let kept: Vec<_> =
        report.results.iter().filter(|row| row.score.per_segment.is_some()).collect();
    let systems = by_system(&kept);
    let Some(first) = systems.first() else {
        return Err(io::Error::other("none of these scores has a value for each segment"));
    };
    let names = ["id", "system"].into_iter().chain(first.iter().map(|row| &*row.score.kind.name));
    let (names, mut line): (Vec<_>, _) = (names.collect(), Vec::new());
    let (separator, null, end) = match format {
        SegmentFormat::Csv => (",", "", "\n"),
        SegmentFormat::Tsv => ("\t", "", "\n"),
        SegmentFormat::Jsonl => (",", "null", "}\n"),
    };
    let escaped = if format == SegmentFormat::Jsonl { json_text } else { table_text };
    // What comes before each value of a row.
    let leads = names.iter().enumerate().map(|(column, name)| match (format, column) {
        (SegmentFormat::Jsonl, 0) => format!("{{{}:", json_text(name)),
        (SegmentFormat::Jsonl, _) => format!(",{}:", json_text(name)),
        (_, 0) => String::new(),
        _ => separator.into(),
    });
    let leads: Vec<_> = leads.collect();
    if format != SegmentFormat::Jsonl {
        // Without the mark, Excel takes the text for the system's old encoding.
        let is_ascii =
            report.ids.iter().chain(kept.iter().map(|row| &row.system)).all(|text| text.is_ascii());
        let header: Vec<_> = names.iter().map(|name| table_text(name)).collect();
        writeln!(out, "{}{}", if is_ascii { "" } else { "\u{feff}" }, header.join(separator))?;
    }
    for rows in systems {
        let system = escaped(&rows[0].system);
        let columns: Vec<_> =
            rows.iter().filter_map(|row| row.score.per_segment.as_ref()).collect();
        for segment in 0..columns.iter().map(|values| values.len()).max().unwrap_or_default() {
            let id =
                report.ids.get(segment).map_or_else(|| (segment + 1).to_string().into(), Cow::from);
            line.clear();
            for text in [&leads[0], &*escaped(&id), &leads[1], &system] {
                line.extend(text.bytes());
            }
            for (lead, values) in leads[2..].iter().zip(&columns) {
                line.extend(lead.bytes());
                match values.get(segment).filter(|value| value.is_finite()) {
                    Some(value) => serde_json::to_writer(&mut line, value)?,
                    None => line.extend(null.bytes()),
                }
            }
            line.extend(end.bytes());
            out.write_all(&line)?;
        }
    }
    Ok(())
}

/// Every system has the same scores, so the next starts where the first score comes again. Names
/// would not tell, as one file may be given twice.
fn by_system<'a>(rows: &'a [&'a Row]) -> Vec<&'a [&'a Row]> {
    rows.chunk_by(|before, row| {
        before.system == row.system && row.score.kind.name != rows[0].score.kind.name
    })
    .collect()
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
