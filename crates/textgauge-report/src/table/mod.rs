//! The one model of a result table. The modules here fill it in, and lay it out for each medium.

mod csv;
mod latex;
pub(crate) mod markdown;
pub(crate) mod names;
mod notes;
mod results;
mod terminal;

use std::ops::Range;

use serde::Serialize;

pub use self::latex::write_latex;
pub(crate) use self::results::{SystemResults, kinds, part_cells, part_columns, scores_table};

/// A table before it is laid out. No text in it is escaped.
#[derive(Clone, Debug, Default)]
pub(crate) struct Table {
    pub(crate) subject: Subject,
    pub(crate) columns: Vec<Column>,
    pub(crate) rows: Vec<Row>,
}

/// What the rows of a table stand for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Subject {
    /// The scores of a single system.
    #[default]
    Scores,
    Systems,
    Groups,
    Lengths,
}

#[derive(Clone, Debug)]
pub(crate) struct Column {
    pub(crate) title: String,
    pub(crate) role: Role,
    pub(crate) is_lower_better: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Role {
    Text,
    Number,
    /// A score, whose cells may have marks and asides. Such columns come last.
    Score,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Row {
    pub(crate) cells: Vec<Cell>,
    /// The name of its group or range of lengths.
    pub(crate) part: Option<String>,
    /// Whether a rule parts it from the row above.
    pub(crate) starts_block: bool,
    /// A line above it, for the whole block.
    pub(crate) heading: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Cell {
    pub(crate) text: String,
    pub(crate) is_best: bool,
    pub(crate) verdict: Option<Verdict>,
    pub(crate) interval: Option<[String; 2]>,
    pub(crate) difference: Option<String>,
    /// A number, or a bound that starts with `<`.
    pub(crate) p_value: Option<String>,
    pub(crate) rank: Option<usize>,
}

/// A significant difference from the baseline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Verdict {
    Better,
    Worse,
}

/// What a cell may say beside its score.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Aside {
    Rank,
    Interval,
    Difference,
    PValue,
}

impl Aside {
    const ALL: [Self; 4] = [Self::Rank, Self::Interval, Self::Difference, Self::PValue];
}

impl Subject {
    /// The heading of a table that follows the main one.
    pub(crate) fn heading(self) -> Option<&'static str> {
        match self {
            Self::Scores | Self::Systems => None,
            Self::Groups => Some("By group"),
            Self::Lengths => Some("By reference length"),
        }
    }
}

impl Column {
    pub(crate) fn new(title: impl Into<String>, role: Role) -> Self {
        Self { title: title.into(), role, is_lower_better: false }
    }

    /// The title, with an arrow if less is better.
    pub(crate) fn heading(&self) -> String {
        format!("{}{}", self.title, if self.is_lower_better { " ↓" } else { "" })
    }
}

impl Cell {
    pub(crate) fn plain(text: impl ToString) -> Self {
        Self { text: text.to_string(), ..Self::default() }
    }

    pub(crate) fn dagger(&self) -> &'static str {
        match self.verdict {
            Some(Verdict::Better) => "†",
            Some(Verdict::Worse) => "‡",
            None => "",
        }
    }

    fn aside(&self, aside: Aside) -> Option<String> {
        match aside {
            Aside::Rank => self.rank.map(|rank| format!("({rank})")),
            Aside::Interval => self.interval.as_ref().map(|[low, high]| format!("[{low}, {high}]")),
            Aside::Difference => self.difference.clone(),
            Aside::PValue => self
                .p_value
                .as_ref()
                .map(|p| format!("p{}{p}", if p.starts_with('<') { "" } else { "=" })),
        }
    }

    pub(crate) fn each_aside(&self) -> impl Iterator<Item = String> {
        Aside::ALL.into_iter().filter_map(|aside| self.aside(aside))
    }

    /// All its asides, on one line.
    pub(crate) fn asides(&self) -> String {
        Vec::from_iter(self.each_aside()).join(" ")
    }
}

impl Table {
    fn cells(&self) -> impl Iterator<Item = &Cell> {
        self.rows.iter().flat_map(|row| &row.cells)
    }

    fn column(&self, at: usize) -> impl Iterator<Item = &Cell> {
        self.rows.iter().map(move |row| &row.cells[at])
    }

    /// How many columns come before the scores.
    fn leading_columns(&self) -> usize {
        self.columns.iter().take_while(|column| column.role != Role::Score).count()
    }

    /// Cuts the score columns into runs that each fit in `room`, beside the leading columns.
    fn panels(&self, widths: &[usize], room: usize) -> Vec<Range<usize>> {
        let first = self.leading_columns();
        // Long names must not leave each score a panel of its own.
        let room = room.saturating_sub(widths[..first].iter().sum()).max(room / 2);
        let mut panels = Vec::new();
        let mut start = first;
        for end in first + 1..widths.len() {
            if widths[start..=end].iter().sum::<usize>() > room {
                panels.push(start..end);
                start = end;
            }
        }
        panels.push(start..widths.len());
        panels
    }
}
