//! The result table and its footnotes, for any layout.

use textgauge_core::message::counted;
use textgauge_core::{Comparison, Inference, PartScore, Scale, ScoreKind};

use crate::numbers::{shown_interval, shown_p, signed};
use crate::shown;
use crate::{Align, Report, SystemScore};

/// The result table before it is laid out. Its cells are not yet escaped.
pub(crate) struct Cells {
    /// Each column's title and side.
    pub(crate) header: Vec<(&'static str, Align)>,
    /// One per result.
    pub(crate) rows: Vec<Vec<String>>,
}

/// One line of the table: a result, or a part of its segments.
struct Line<'a> {
    row: &'a SystemScore,
    part: Option<(&'static str, &'a PartScore)>,
}

impl Line<'_> {
    fn kind(&self) -> &ScoreKind {
        &self.row.score.kind
    }

    fn inference(&self) -> Inference {
        self.part.map_or(self.row.score.findings.inference, |(_, part)| part.inference)
    }

    fn compared(&self, cell: impl FnOnce(Comparison) -> String) -> String {
        self.inference().comparison.map(cell).unwrap_or_default()
    }
}

type Column = (&'static str, Align, fn(&Line) -> String);

const HOLM: &str = "p (Holm)";

const COLUMNS: &[Column] = &[
    ("system", Align::Left, |line| line.row.system.clone()),
    ("metric", Align::Left, |line| line.kind().name.to_string()),
    ("part", Align::Left, |line| {
        line.part.map(|(what, part)| format!("{what}{}", part.name)).unwrap_or_default()
    }),
    ("segments", Align::Right, |line| {
        line.part.map(|(_, part)| part.segments.to_string()).unwrap_or_default()
    }),
    ("score", Align::Right, |line| {
        shown(line.kind(), line.part.map_or(line.row.score.score, |(_, part)| part.score))
    }),
    ("95% interval", Align::Right, |line| {
        line.inference().ci.map(|ci| shown_interval(line.kind(), ci)).unwrap_or_default()
    }),
    ("delta", Align::Right, |line| line.compared(|it| signed(line.kind(), it.delta))),
    ("p", Align::Right, |line| line.compared(|it| shown_p(it.p_value))),
    (HOLM, Align::Right, |line| line.compared(|it| shown_p(it.p_holm))),
    ("details", Align::Left, |line| {
        line.part.map_or(line.row.score.summary.clone(), |_| String::new())
    }),
];

impl Report {
    /// The result table, without columns that would be empty. Groups follow the whole.
    pub(crate) fn cells(&self) -> Cells {
        let mut lines: Vec<_> = self.results.iter().map(|row| Line { row, part: None }).collect();
        for row in &self.results {
            let findings = &row.score.findings;
            let groups = findings.groups.iter().map(|part| ("", part));
            let parts = groups.chain(findings.by_length.iter().map(|part| ("length ", part)));
            lines.extend(parts.map(|part| Line { row, part: Some(part) }));
        }
        let is_adjusted =
            |line: &Line| line.inference().comparison.is_some_and(|it| it.p_holm > it.p_value);
        let is_used = |(title, _, cell): &&Column| match *title {
            HOLM => lines.iter().any(is_adjusted),
            _ => lines.iter().any(|line| !cell(line).is_empty()),
        };
        let used: Vec<_> = COLUMNS.iter().filter(is_used).collect();
        Cells {
            header: used.iter().map(|&&(title, align, _)| (title, align)).collect(),
            rows: lines
                .iter()
                .map(|line| used.iter().map(|(_, _, cell)| cell(line)).collect())
                .collect(),
        }
    }

    /// What belongs under the table: the scale, the number of segments, how the input was read,
    /// and each signature once.
    pub(crate) fn footnotes(&self) -> Vec<String> {
        let names_at = |scale| {
            let rows = self.results.iter().filter(move |row| row.score.kind.scale == scale);
            distinct(rows.map(|row| row.score.kind.name.to_string()))
        };
        let scale = match (&names_at(Scale::Percent)[..], &names_at(Scale::Plain)[..]) {
            ([], _) => String::new(),
            (_, []) => " Scores are ×100.".into(),
            (_, plain) => format!(" Scores are ×100, except {}.", plain.join(", ")),
        };
        let counts =
            distinct(self.results.iter().map(|row| row.score.segments.to_string())).join(" or ");
        let mut lines = vec![format!("{}.{scale}", counted(counts, "segment"))];
        lines.extend(self.notes.iter().map(ToString::to_string));
        lines.extend(distinct(self.results.iter().map(|row| row.score.signature.to_string())));
        lines
    }
}

fn distinct(items: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    items.filter(|item| seen.insert(item.clone())).collect()
}
