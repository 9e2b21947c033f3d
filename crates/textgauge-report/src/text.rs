//! A report on a terminal.

use std::io::{self, Write};

use crate::table::Subject;
use crate::{Report, printable, shown};

impl Report {
    /// Writes the tables with their footnotes, the sections, any per-segment scores and any
    /// examples. Tables of systems or groups come first. The few lines of a single system come
    /// last, where a long listing leaves them on the screen.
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
        let examples = self.examples_text();
        let blocks = sections.chain([examples.trim_end()]).filter(|text| !text.is_empty());
        if tables.iter().all(|table| table.subject == Subject::Scores) {
            blocks.into_iter().try_for_each(|block| writeln!(out, "{block}\n"))?;
            self.write_segments(["", "\n"], out)?;
            write!(out, "{summary}")
        } else {
            write!(out, "{summary}")?;
            blocks.into_iter().try_for_each(|block| writeln!(out, "\n{block}"))?;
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
