//! The result table as Markdown or LaTeX.

use std::io::{self, Write};

use crate::table::Cells;
use crate::{Align, Report, printable};

/// Writes `text` as a code block of Markdown.
pub(crate) fn write_code_block(text: &str, out: &mut dyn Write) -> io::Result<()> {
    let fence = fence(text, 3);
    writeln!(out, "{fence}text\n{}\n{fence}\n", text.trim_end())
}

/// Writes any sections as code blocks, a GitHub-style table, and its footnotes as a list.
///
/// # Errors
/// If `out` fails.
pub fn write_markdown(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    for section in report.sections.iter().filter(|section| !section.text.is_empty()) {
        write_code_block(&section.text, out)?;
    }
    let Cells { header, rows } = report.cells();
    // Parsers disagree on a bar after a backslash, but not if the backslashes come in pairs.
    let cell = |text: &str| match markdown_text(text) {
        text if text.contains("\\|") => text.replace('\\', "\\\\").replace('|', "\\|"),
        text => text.replace('|', "\\|"),
    };
    let titles = header.iter().map(|(title, _)| cell(title)).collect();
    let rules =
        header.iter().map(|(_, align)| if *align == Align::Right { "---:" } else { "---" }.into());
    let rows = rows.iter().map(|row| row.iter().map(|text| cell(text)).collect());
    for row in [titles, rules.collect::<Vec<String>>()].into_iter().chain(rows) {
        writeln!(out, "| {} |", row.join(" | "))?;
    }
    writeln!(out)?;
    report.footnotes().iter().try_for_each(|line| writeln!(out, "- {}", markdown_text(line)))
}

/// Writes a `tabular` that needs no package, with its footnotes as comments.
///
/// # Errors
/// If `out` fails.
pub fn write_latex(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let Cells { header, rows } = report.cells();
    let aligns: String =
        header.iter().map(|(_, align)| if *align == Align::Right { 'r' } else { 'l' }).collect();
    let titles: Vec<_> = header.iter().map(|(title, _)| latex_text(title)).collect();
    writeln!(out, "\\begin{{tabular}}{{{aligns}}}\n\\hline\n{} \\\\\n\\hline", titles.join(" & "))?;
    for row in rows {
        let cells: Vec<_> = row.iter().map(|text| latex_text(text)).collect();
        writeln!(out, "{} \\\\", cells.join(" & "))?;
    }
    writeln!(out, "\\hline\n\\end{{tabular}}")?;
    report.footnotes().iter().try_for_each(|line| writeln!(out, "% {}", printable(line)))
}

/// `text` as it is, or as code if any of it could be markup. Escapes would not do: an address or a
/// mention becomes a link even so.
fn markdown_text(text: &str) -> String {
    let text = printable(text);
    let is_inert = |c: char| !c.is_ascii_punctuation() || ".,;:=/()+-%\"'_".contains(c);
    let is_word = |part: &str| {
        part.starts_with(char::is_alphanumeric) && part.ends_with(char::is_alphanumeric)
    };
    let is_plain = text.chars().all(is_inert)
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

fn latex_text(text: &str) -> String {
    let mut latex = String::new();
    for c in printable(text).chars() {
        match c {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => latex.extend(['\\', c]),
            '\\' => latex += "\\textbackslash{}",
            '^' => latex += "\\textasciicircum{}",
            '~' => latex += "\\textasciitilde{}",
            '<' => latex += "\\textless{}",
            '>' => latex += "\\textgreater{}",
            '|' => latex += "\\textbar{}",
            '"' => latex += "\\texttt{\\char34}",
            '`' => latex += "\\textasciigrave{}",
            // The `\\` that ends the row above would take these as its own.
            '[' | '*' if latex.trim().is_empty() => latex.extend(['{', c, '}']),
            '-' if latex.ends_with('-') => latex += "{}-",
            _ => latex.push(c),
        }
    }
    latex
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
        assert_eq!(markdown_text("`a`\n"), "`` `a`\\n ``");
    }

    #[test]
    fn latex_stays_text() {
        assert_eq!(latex_text("[a_1] 5% --b"), r"{[}a\_1] 5\% -{}-b");
        assert_eq!(
            latex_text(r"\input{a}^^5c"),
            r"\textbackslash{}input\{a\}\textasciicircum{}\textasciicircum{}5c"
        );
    }
}
