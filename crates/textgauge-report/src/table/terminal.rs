//! A table on a terminal of 80 columns.

use unicode_width::UnicodeWidthStr;

use super::Aside::{self, Difference, Interval, PValue, Rank};
use super::{Cell, Role, Table};
use crate::{Align, columns, printable};

const SCREEN_WIDTH: usize = 80;
/// The space between two columns.
const GAP: usize = 2;
/// A table of up to so many rows keeps its differences, even if they need lines of their own.
const FEW_ROWS: usize = 3;

/// The asides on each line of a cell. The first line starts with the score.
type Layout = &'static [&'static [Aside]];

const ONE_LINE: Layout = &[&Aside::ALL];
const WITH_DIFFERENCES: [Layout; 3] = [
    &[&[Rank, Interval], &[Difference, PValue]],
    &[&[Rank], &[Interval], &[Difference, PValue]],
    &[&[Rank], &[Interval], &[Difference], &[PValue]],
];
const WITHOUT_DIFFERENCES: [Layout; 3] = [
    &[&[Rank, Interval, PValue]],
    &[&[Rank, PValue], &[Interval]],
    &[&[Rank], &[Interval], &[PValue]],
];

impl Table {
    /// The layout that splits the table least and then takes the fewest lines.
    pub(crate) fn terminal(&self) -> String {
        let others =
            if self.rows.len() <= FEW_ROWS { WITH_DIFFERENCES } else { WITHOUT_DIFFERENCES };
        let layouts = [ONE_LINE].into_iter().chain(others).map(|layout| self.laid_out(layout));
        let best = layouts.min_by_key(|panels| (panels.len(), panels[0].lines().count()));
        best.unwrap_or_default().join("\n")
    }

    /// One text for each run of score columns that fits the screen.
    fn laid_out(&self, layout: Layout) -> Vec<String> {
        let by_column: Vec<_> =
            (0..self.columns.len()).map(|at| self.column_lines(at, layout)).collect();
        let width = |lines: &Vec<String>| lines.iter().map(|it| printable(it).width()).max();
        let widths: Vec<_> =
            by_column.iter().map(|lines| width(lines).unwrap_or(0) + GAP).collect();
        let align = |&at: &usize| match self.columns[at].role {
            Role::Number => Align::Right,
            Role::Text | Role::Score => Align::Left,
        };
        let panel = |scores| {
            let shown: Vec<_> = (0..self.leading_columns()).chain(scores).collect();
            let line =
                |line: usize| Vec::from_iter(shown.iter().map(|&at| by_column[at][line].clone()));
            let lines = (0..by_column[0].len()).map(line);
            let lines = lines.filter(|cells| cells.iter().any(|cell| !cell.trim().is_empty()));
            columns(lines, &Vec::from_iter(shown.iter().map(align)))
        };
        self.panels(&widths, SCREEN_WIDTH + GAP).into_iter().map(panel).collect()
    }

    /// The title of a column, then as many lines for each cell as the layout has.
    fn column_lines(&self, at: usize, layout: Layout) -> Vec<String> {
        let column = &self.columns[at];
        if column.role != Role::Score {
            let lines = self.column(at).flat_map(|cell| {
                (0..layout.len())
                    .map(|line| if line == 0 { cell.text.clone() } else { String::new() })
            });
            return [column.heading()].into_iter().chain(lines).collect();
        }
        let widest = |text: &dyn Fn(&Cell) -> String| {
            self.column(at).map(|cell| text(cell).chars().count()).max().unwrap_or(0)
        };
        let starred = |cell: &Cell| format!("{}{}", if cell.is_best { "*" } else { "" }, cell.text);
        let score_width = widest(&starred).max(column.heading().width());
        let dagger_width = widest(&|cell| cell.dagger().into());
        let aside_width = Aside::ALL.map(|aside| widest(&|it| it.aside(aside).unwrap_or_default()));

        let mut lines = vec![format!("{:>score_width$}", column.heading())];
        for cell in self.column(at) {
            for (line, asides) in layout.iter().enumerate() {
                let score =
                    format!("{:>score_width$}{:dagger_width$}", starred(cell), cell.dagger());
                let mut pieces = Vec::from_iter((line == 0).then_some(score));
                for &aside in asides.iter().filter(|&&aside| aside_width[aside as usize] > 0) {
                    let text = cell.aside(aside).unwrap_or_default();
                    let width = aside_width[aside as usize];
                    pieces.push(match aside {
                        // At the start of a line, a difference stands under its score.
                        Difference if line > 0 => format!("{text:>0$}", width.max(score_width)),
                        Difference => format!("{text:>width$}"),
                        _ => format!("{text:width$}"),
                    });
                }
                lines.push(pieces.join(" ").trim_end().into());
            }
        }
        lines
    }
}
