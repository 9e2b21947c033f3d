//! A report on a terminal.

use std::io::{self, Write};

use crate::examples::labelled_texts;
use crate::table::Cells;
use crate::{Report, columns, printable, shown};

impl Report {
    /// Writes the sections, any per-segment scores, the table and its footnotes.
    ///
    /// # Errors
    /// If `out` fails.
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
