//! A report as Markdown, fit for a comment on a pull request.

use std::io::{self, Write};

use super::{Cell, Role, Table};
use crate::{Report, printable};

/// Writes `text` as a code block of Markdown.
pub(crate) fn write_code_block(text: &str, out: &mut dyn Write) -> io::Result<()> {
    let fence = fence(text, 3);
    writeln!(out, "{fence}text\n{}\n{fence}\n", text.trim_end())
}

/// Writes the verdict of any gates, GitHub-style tables, the warnings and footnotes as a list, and
/// any sections and examples as code blocks.
///
/// # Errors
/// If `out` fails.
pub fn write_markdown(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    if let Some(verdict) = report.gate_verdict() {
        writeln!(out, "**{verdict}**\n")?;
    }
    write_list(report.gate_failures.iter().flatten().cloned(), out)?;
    let tables = report.tables();
    for (position, table) in tables.iter().enumerate() {
        if let Some(heading) = table.subject.heading().filter(|_| position > 0) {
            writeln!(out, "{heading}:\n")?;
        }
        writeln!(out, "{}", table.markdown())?;
    }
    let warnings = report.warnings.iter().map(|warning| format!("Warning: {warning}"));
    write_list(warnings.chain(report.footnotes(&tables, "Bold")), out)?;
    let sections = report.sections.iter().map(|section| section.text.clone());
    let mut blocks = sections.chain([report.examples_text()]).filter(|text| !text.is_empty());
    blocks.try_for_each(|text| write_code_block(&text, out))
}

fn write_list(items: impl Iterator<Item = String>, out: &mut dyn Write) -> io::Result<()> {
    let list: String = items.map(|item| format!("- {}\n", markdown_line(&item))).collect();
    if list.is_empty() { Ok(()) } else { writeln!(out, "{list}") }
}

impl Table {
    fn markdown(&self) -> String {
        let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
        let titles = self.columns.iter().map(|column| cell_text(&column.heading()));
        let rules = self.columns.iter().enumerate().map(|(at, column)| {
            let has_asides = self.column(at).any(|cell| !cell.asides().is_empty());
            if column.role == Role::Text || has_asides { "---" } else { "---:" }.into()
        });
        let rows = self.rows.iter().map(|row| line(row.cells.iter().map(cell).collect()));
        line(titles.collect()) + &line(rules.collect()) + &String::from_iter(rows)
    }
}

fn cell(cell: &Cell) -> String {
    let bold = if cell.is_best { "**" } else { "" };
    let score = format!("{bold}{}{bold}{}", cell_text(&cell.text), cell.dagger());
    match cell.asides() {
        asides if asides.is_empty() => score,
        asides => format!("{score} {asides}"),
    }
}

/// Parsers disagree on a bar after a backslash, but not if the backslashes come in pairs.
fn cell_text(text: &str) -> String {
    match markdown_text(text) {
        text if text.contains("\\|") => text.replace('\\', "\\\\").replace('|', "\\|"),
        text => text.replace('|', "\\|"),
    }
}

/// A sentence in which only the words that could be markup are code.
fn markdown_line(line: &str) -> String {
    let word = |(position, word): (usize, &str)| {
        let is_numbering = word.trim_start_matches(|c: char| c.is_ascii_digit()).len() == 1;
        let starts_list = position == 0 && is_numbering && word.ends_with(['.', ')', '-', '+']);
        if starts_list { format!("`{word}`") } else { markdown_text(word) }
    };
    Vec::from_iter(line.trim_start().split(' ').enumerate().map(word)).join(" ")
}

/// `text` as it is, or as code if any of it could be markup. Escapes would not do: an address or a
/// mention becomes a link even so.
fn markdown_text(text: &str) -> String {
    let text = printable(text);
    // No tag starts with a digit, so a bound such as p<0.05 is inert.
    let probe = text.replace("<0", "");
    let is_inert = |c: char| !c.is_ascii_punctuation() || ".,;:=/()+-%\"'_".contains(c);
    let is_word = |part: &str| {
        part.starts_with(char::is_alphanumeric) && part.ends_with(char::is_alphanumeric)
    };
    let is_plain = probe.chars().all(is_inert)
        && !text.contains("://")
        && !text.to_ascii_lowercase().contains("www.")
        && (!text.contains('_') || text.split('_').all(is_word));
    if is_plain {
        return text.into();
    }
    let (fence, space) = (fence(&text, 1), if text.contains('`') { " " } else { "" });
    format!("{fence}{space}{text}{space}{fence}")
}

/// At least `fewest` backticks, and more than `text` has in a row.
fn fence(text: &str, fewest: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    "`".repeat(fewest.max(longest + 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markdown_stays_text() {
        for plain in ["runs/my_model-2.txt", "模型 (甲)", "-0.25", ""] {
            assert_eq!(markdown_text(plain), plain);
        }
        for active in
            ["<b>", "[a](b)", "_a_", "*a*", "$a$", "@name", "&lt;", "http://a.b", "www.a.b"]
        {
            assert_eq!(markdown_text(active), format!("`{active}`"));
        }
        assert_eq!(markdown_line("1. <b> fell (p<0.05)"), "`1.` `<b>` fell (p<0.05)");
        assert_eq!(markdown_text("`a`\n"), "`` `a`\\n ``");
    }
}
