//! A report as people read it.

use std::io::{self, Write};

use textgauge_core::message::counted;
use textgauge_core::{Comparison, Inference, PartScore, Scale, ScoreKind};

use crate::examples::labelled_texts;
use crate::{Align, Report, Row, columns, printable};

/// A value of the score `kind`, scaled and rounded as tables show it.
pub fn shown(kind: &ScoreKind, value: f64) -> String {
    match kind.scale {
        _ if value.is_nan() => "undefined".into(),
        _ if value.is_infinite() => "infinite".into(),
        Scale::Percent => format!("{:.2}", 100.0 * value),
        Scale::Plain if value.fract() == 0.0 && value.abs() < 1e15 => format!("{value}"),
        Scale::Plain if value.abs() >= 1e9 => format!("{value:.4e}"),
        Scale::Plain => format!("{value:.4}"),
    }
}

/// The result table before it is laid out. Its cells are not yet escaped.
#[derive(Clone, Debug, Default)]
pub struct Cells {
    /// Each column's title and side.
    pub header: Vec<(&'static str, Align)>,
    /// One per result.
    pub rows: Vec<Vec<String>>,
}

/// A difference of two such values, with its sign.
pub(crate) fn signed(kind: &ScoreKind, difference: f64) -> String {
    format!(
        "{}{}",
        if difference > 0.0 && difference.is_finite() { "+" } else { "" },
        shown(kind, difference)
    )
}

pub(crate) fn shown_interval(kind: &ScoreKind, [low, high]: [f64; 2]) -> String {
    if low.is_nan() {
        "none".into()
    } else {
        format!("{} to {}", shown(kind, low), shown(kind, high))
    }
}

pub(crate) fn shown_p(p_value: f64) -> String {
    match p_value {
        _ if p_value.is_nan() => "undefined".into(),
        ..0.0001 => "<0.0001".into(),
        _ => format!("{p_value:.4}"),
    }
}

/// One line of the table: a result, or a part of its segments.
struct Line<'a> {
    row: &'a Row,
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
    pub fn cells(&self) -> Cells {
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
    pub fn footnotes(&self) -> Vec<String> {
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
        lines.extend(self.notes.iter().cloned());
        lines.extend(distinct(self.results.iter().map(|row| row.score.signature.to_string())));
        lines
    }

    /// Writes the sections, any per-segment scores, the table and its footnotes.
    pub fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        for section in self.sections.iter().filter(|section| !section.text.is_empty()) {
            writeln!(out, "{}\n", section.text.trim_end())?;
        }
        self.write_segments(out)?;
        self.write_examples(out)?;
        let Cells { header, rows } = self.cells();
        let (titles, aligns): (Vec<_>, Vec<_>) =
            header.into_iter().map(|(t, a)| (t.to_owned(), a)).unzip();
        writeln!(out, "{}", columns([titles].into_iter().chain(rows), &aligns))?;
        self.footnotes().iter().try_for_each(|line| writeln!(out, "{}", printable(line)))
    }

    fn write_examples(&self, out: &mut dyn Write) -> io::Result<()> {
        for list in self.example_lists() {
            writeln!(out, "{}:", printable(&list.title))?;
            for example in list.examples {
                writeln!(out, "  segment {}: {}", printable(&example.id), list.change(example))?;
                for (label, text) in labelled_texts(example) {
                    writeln!(out, "    {label:10} {}", printable(text))?;
                }
            }
            writeln!(out)?;
        }
        Ok(())
    }

    /// One line per segment, with tabs: there may be millions, to be cut and sorted.
    fn write_segments(&self, out: &mut dyn Write) -> io::Result<()> {
        let kept: Vec<_> = self
            .results
            .iter()
            .filter_map(|row| Some((row, row.score.per_segment.as_ref()?)))
            .collect();
        let Some(segments) = kept.iter().map(|(_, values)| values.len()).min() else {
            return Ok(());
        };
        let several_systems = kept.iter().any(|(row, _)| row.system != kept[0].0.system);
        write!(out, "segment")?;
        for (row, _) in &kept {
            let system = if several_systems { printable(&row.system) + ":" } else { "".into() };
            write!(out, "\t{system}{}", row.score.kind.name)?;
        }
        for segment in 0..segments {
            match self.ids.get(segment) {
                Some(id) => write!(out, "\n{}", printable(id))?,
                None => write!(out, "\n{}", segment + 1)?,
            }
            for (row, values) in &kept {
                write!(out, "\t{}", shown(&row.score.kind, values[segment]))?;
            }
        }
        writeln!(out, "\n")
    }
}

fn distinct(items: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    items.filter(|item| seen.insert(item.clone())).collect()
}
