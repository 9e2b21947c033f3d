//! A report on a terminal.

use std::io::{self, Write};

use crate::table::Subject;
use crate::{Report, printable, shown};

impl Report {
    /// Writes the tables with their footnotes, the sections, any per-segment scores and any
    /// examples. Tables of systems or groups come first. The few lines of a single system follow
    /// its listings, which may be long, so that they stay on the screen. Examples come after either.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let tables = self.tables();
        let mut summary = String::new();
        for table in &tables {
            summary += &(table.terminal() + "\n");
        }
        for line in self.footnotes(&tables, "*") {
            summary += &format!("{}\n", printable(&line));
        }
        let sections = self.sections.iter().map(|section| section.text.trim_end());
        let mut sections = sections.filter(|text| !text.is_empty());
        let examples = match self.examples_text().trim_end() {
            "" => String::new(),
            lists => format!("\n{lists}\n"),
        };
        if tables.iter().all(|table| table.subject == Subject::Scores) {
            sections.try_for_each(|section| writeln!(out, "{section}\n"))?;
            self.write_segments(["", "\n"], out)?;
            write!(out, "{summary}{examples}")
        } else {
            write!(out, "{summary}")?;
            sections.try_for_each(|section| writeln!(out, "\n{section}"))?;
            write!(out, "{examples}")?;
            self.write_segments(["\n", ""], out)
        }
    }

    /// One line per segment, with tabs: there may be millions, to be cut and sorted.
    fn write_segments(&self, [before, after]: [&str; 2], out: &mut dyn Write) -> io::Result<()> {
        let kept: Vec<_> = self
            .results
            .iter()
            .filter_map(|row| Some((row, row.score.per_segment.as_ref()?)))
            .collect();
        let Some(segments) = kept.iter().map(|(_, values)| values.len()).min() else {
            return Ok(());
        };
        let several_systems = kept.iter().any(|(row, _)| row.system != kept[0].0.system);
        write!(out, "{before}segment")?;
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
        writeln!(out, "{after}")
    }
}
