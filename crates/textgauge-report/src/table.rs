//! A report as people read it.

use std::io::{self, Write};

use textgauge_core::{Scale, ScoreKind};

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

impl Report {
    /// The result table, without columns that would be empty.
    pub fn cells(&self) -> Cells {
        type Column = (&'static str, Align, fn(&Row) -> String);
        const COLUMNS: &[Column] = &[
            ("system", Align::Left, |row| row.system.clone()),
            ("metric", Align::Left, |row| row.score.kind.name.to_string()),
            ("score", Align::Right, |row| shown(&row.score.kind, row.score.score)),
            ("details", Align::Left, |row| row.score.summary.clone()),
        ];
        let is_used = |(_, _, cell): &&Column| self.results.iter().any(|row| !cell(row).is_empty());
        let used: Vec<_> = COLUMNS.iter().filter(is_used).collect();
        Cells {
            header: used.iter().map(|&&(title, align, _)| (title, align)).collect(),
            rows: self
                .results
                .iter()
                .map(|row| used.iter().map(|(_, _, cell)| cell(row)).collect())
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
        let mut lines =
            vec![format!("{counts} segment{}.{scale}", if counts == "1" { "" } else { "s" })];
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
        let Cells { header, rows } = self.cells();
        let (titles, aligns): (Vec<_>, Vec<_>) =
            header.into_iter().map(|(t, a)| (t.to_owned(), a)).unzip();
        writeln!(out, "{}", columns([titles].into_iter().chain(rows), &aligns))?;
        self.footnotes().iter().try_for_each(|line| writeln!(out, "{}", printable(line)))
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
