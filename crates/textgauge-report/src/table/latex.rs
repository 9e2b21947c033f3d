//! Tables as LaTeX that needs no package.

use std::io::{self, Write};

use textgauge_core::message::counted;

use super::{Aside, Cell, Column, Role, Subject, Table};
use crate::{Report, printable};

/// About how many characters of small type fit one column of a paper, and its whole page.
const COLUMN_WIDTH: usize = 48;
const PAGE_WIDTH: usize = 84;
/// The space between two columns, in characters.
const GAP: usize = 3;
/// A float cannot break across pages, so a longer table continues in another.
const MOST_ROWS: usize = 42;

/// How papers spell the scores whose names are not plain words.
const PAPER_NAMES: [(&str, &str); 18] = [
    ("bertscore", "BERTScore"),
    ("bleu", "BLEU"),
    ("cer", "CER"),
    ("chrf", "chrF"),
    ("cider", "CIDEr"),
    ("comet", "COMET"),
    ("f1", "F1"),
    ("gleu", "GLEU"),
    ("map", "MAP"),
    ("mcc", "MCC"),
    ("meteor", "METEOR"),
    ("mrr", "MRR"),
    ("ndcg", "nDCG"),
    ("nist", "NIST"),
    ("roc_auc", "ROC-AUC"),
    ("sari", "SARI"),
    ("ter", "TER"),
    ("wer", "WER"),
];

/// Writes a float with a caption for each table of systems or groups, or a bare `tabular` of the
/// scores of one system. The footnotes follow as comments.
///
/// # Errors
/// If `out` fails.
pub fn write_latex(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    out.write_all(report.latex(&report.tables()).as_bytes())
}

impl Report {
    pub(crate) fn latex(&self, tables: &[Table]) -> String {
        let mut latex = String::new();
        for table in tables {
            if table.subject == Subject::Scores {
                latex += &table.tabular(&Vec::from_iter(0..table.columns.len()), ["hline"; 3]);
                continue;
            }
            let caption = self.caption(table);
            let table = &table.with_block_headings();
            for (position, rows) in table.rows.chunks(table.rows_per_float()).enumerate() {
                let piece = Table { rows: rows.into(), columns: table.columns.clone(), ..*table };
                latex += &piece.float(if position == 0 { &caption } else { "Continued." });
            }
        }
        if latex.contains(|c: char| c > '\u{24F}') {
            latex += "% Some names are not in Latin script, and need a package such as ctex or fontspec.\n";
        }
        let gates =
            self.gate_verdict().into_iter().chain(self.gate_failures.iter().flatten().cloned());
        for line in gates.chain(self.footnotes(&[], "")) {
            latex += &format!("% {}\n", printable(&line));
        }
        latex
    }

    fn caption(&self, table: &Table) -> String {
        let mut report = self.clone();
        for row in &mut report.results {
            row.score.kind.name = paper_name(&row.score.kind.name).into();
        }
        let subject = table.subject.heading().map_or("".into(), |it| it.to_lowercase() + " ");
        let mut sentences = vec![format!("Results {subject}on {}", report.size_and_scale())];
        sentences.extend(report.legend_of_marks(std::slice::from_ref(table), "Bold"));
        if report.systems().len() > 1 {
            sentences.extend(report.shared_summaries());
        }
        let notes = self.notes.iter().map(ToString::to_string);
        sentences.extend(notes.filter(|note| note.starts_with("Method:")));
        let level = self.significance_level();
        latex_text(&sentences.join(" "))
            .replace(&format!(r"p\textless{{}}{level}"), &format!("$p<{level}$"))
    }
}

impl Table {
    /// Where each group has a row for each system, its name and size head those rows and take no
    /// columns.
    fn with_block_headings(&self) -> Self {
        let mut table = self.clone();
        if self.rows.iter().all(|row| row.part.is_some()) {
            table.columns.drain(..2);
            for (position, row) in table.rows.iter_mut().enumerate() {
                let heading =
                    format!("{} ({})", row.cells[0].text, counted(&row.cells[1].text, "segment"));
                row.heading = (position == 0 || row.starts_block).then_some(heading);
                row.cells.drain(..2);
            }
        }
        table
    }

    /// As many rows as fit a page, without cutting a block of them in two.
    fn rows_per_float(&self) -> usize {
        let most = (MOST_ROWS / self.paper_panels().len()).max(1);
        let first_block = self.rows.iter().position(|row| row.starts_block);
        first_block.filter(|&rows| rows <= most).map_or(most, |rows| most / rows * rows)
    }

    fn paper_widths(&self) -> Vec<usize> {
        // Asides are set smaller.
        let width = |cell: &Cell| cell.text.chars().count() + paper_asides(cell).len() * 3 / 4;
        let column_width = |(at, column): (usize, &Column)| {
            GAP + self.column(at).map(width).fold(column.heading().chars().count(), usize::max)
        };
        self.columns.iter().enumerate().map(column_width).collect()
    }

    fn paper_panels(&self) -> Vec<std::ops::Range<usize>> {
        self.panels(&self.paper_widths(), PAGE_WIDTH)
    }

    /// The rules are those of booktabs, or plain ones if the paper does not load it.
    fn float(&self, caption: &str) -> String {
        const RULES: [&str; 3] = ["toprule", "midrule", "bottomrule"];
        let is_wide = self.paper_widths().iter().sum::<usize>() > COLUMN_WIDTH;
        let float = if is_wide { "table*" } else { "table" };
        let rules = RULES.map(|rule| format!(r"\providecommand{{\{rule}}}{{\hline}}")).concat();
        let panels = self.paper_panels().into_iter().map(|scores| {
            self.tabular(&Vec::from_iter((0..self.leading_columns()).chain(scores)), RULES)
        });
        let tabulars = Vec::from_iter(panels).join("\\par\\medskip\n");
        format!(
            "\\begin{{{float}}}[tp]\n\\centering\\small\\renewcommand{{\\arraystretch}}{{1.1}}\n{rules}\n{tabulars}\\caption{{{caption}}}\n\\end{{{float}}}\n"
        )
    }

    /// The columns at the positions `shown`.
    fn tabular(&self, shown: &[usize], [top, middle, bottom]: [&str; 3]) -> String {
        let has_asides = |at| self.column(at).any(|cell| !paper_asides(cell).is_empty());
        let is_left = |at: usize| self.columns[at].role == Role::Text || has_asides(at);
        let aligns: String = shown.iter().map(|&at| if is_left(at) { 'l' } else { 'r' }).collect();
        let line = |cells: Vec<String>| cells.join(" & ") + " \\\\\n";
        let titles = line(shown.iter().map(|&at| self.paper_title(at)).collect());
        let mut latex = format!("\\begin{{tabular}}{{{aligns}}}\n\\{top}\n{titles}\\{middle}\n");
        let longest = |at| self.column(at).map(|cell| cell.text.len()).max().unwrap_or(0);
        let widths: Vec<_> =
            shown.iter().map(|&at| if has_asides(at) { longest(at) } else { 0 }).collect();
        for (position, row) in self.rows.iter().enumerate() {
            if row.starts_block && position > 0 {
                latex += &format!("\\{middle}\n");
            }
            if let Some(heading) = &row.heading {
                let span = shown.len();
                latex += &line(vec![format!(
                    r"\multicolumn{{{span}}}{{l}}{{\emph{{{}}}}}",
                    latex_text(heading)
                )]);
            }
            let cells =
                shown.iter().zip(&widths).map(|(&at, &width)| match self.columns[at].role {
                    Role::Score => score_cell(&row.cells[at], width),
                    _ => latex_text(&row.cells[at].text),
                });
            latex += &line(cells.collect());
        }
        latex + &format!("\\{bottom}\n\\end{{tabular}}\n")
    }

    fn paper_title(&self, at: usize) -> String {
        let column = &self.columns[at];
        let title = match column.role {
            _ if self.subject == Subject::Scores => column.title.clone(),
            Role::Score => paper_name(&column.title),
            _ => capitalized(&column.title),
        };
        latex_text(&Column { title, ..column.clone() }.heading())
    }
}

/// A paper leaves out the differences, which the reader can work out.
fn paper_asides(cell: &Cell) -> String {
    let asides = [Aside::Interval, Aside::Rank, Aside::PValue].map(|aside| cell.aside(aside));
    Vec::from_iter(asides.into_iter().flatten()).join(" ")
}

/// A score, padded to `width` digits. Its dagger takes no room, so that the digits line up.
fn score_cell(cell: &Cell, width: usize) -> String {
    let number = |text: &str| text.replace('-', "$-$").replace('<', "$<$");
    let mut latex = number(&cell.text);
    if cell.is_best {
        latex = format!(r"\textbf{{{latex}}}");
    }
    if width > cell.text.len() {
        latex = format!(r"\phantom{{{}}}{latex}", "0".repeat(width - cell.text.len()));
    }
    if cell.verdict.is_some() {
        latex += &format!(r"\rlap{{{}}}", latex_text(cell.dagger()));
    }
    match paper_asides(cell) {
        asides if asides.is_empty() => latex,
        asides => format!(r"{latex}\enspace{{\scriptsize {}}}", number(&asides)),
    }
}

fn paper_name(name: &str) -> String {
    if let Some(variant) =
        name.strip_prefix("rouge").filter(|it| it.starts_with(|c: char| !c.is_lowercase()))
    {
        return format!("ROUGE-{variant}");
    }
    let (stem, cutoff) = name.split_at(name.find('@').unwrap_or(name.len()));
    let known = PAPER_NAMES.iter().find(|(own, _)| *own == stem);
    known.map_or_else(|| capitalized(&stem.replace('_', " ")), |(_, spelt)| String::from(*spelt))
        + cutoff
}

fn capitalized(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().map(|first| first.to_ascii_uppercase()).chain(letters).collect()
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
            '×' => latex += r"$\times$",
            '↓' => latex += r"$\downarrow$",
            '†' => latex += r"$^\dagger$",
            '‡' => latex += r"$^\ddagger$",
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
    fn latex_stays_text() {
        assert_eq!(latex_text("[a_1] 5% --b"), r"{[}a\_1] 5\% -{}-b");
        assert_eq!(
            latex_text(r"\input{a}^^5c"),
            r"\textbackslash{}input\{a\}\textasciicircum{}\textasciicircum{}5c"
        );
    }
}
