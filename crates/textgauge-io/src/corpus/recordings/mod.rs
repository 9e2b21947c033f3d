//! Long recordings, which files divide each in its own way, or not at all.
//!
//! Each file's records are sorted into recordings. Then either a recording is one segment, or its
//! hypothesis is cut into the segments of its reference.

mod assign;
mod cut;
mod residue;
mod whole;

use textgauge_core::{Error, Result, Warning, warning};

use self::assign::Recordings;
use super::chunk::Layout;
use super::join::{Joined, Loaded};
use super::source::Source;
use crate::message::counted;
use crate::{Format, ReadOptions, Selector};

pub use self::cut::Cutter;
pub use self::residue::Cleaner;

/// How the files of a corpus are joined.
pub(super) struct Joining<'a> {
    selector: Option<Selector>,
    cleaner: &'a Cleaner<'a>,
    cutter: Option<&'a Cutter<'a>>,
    warnings: Vec<Warning>,
}

impl<'a> Joining<'a> {
    /// Readies `sources` for being joined, if the options or their formats call for that.
    pub(super) fn prepare(
        sources: &mut [Source],
        options: &ReadOptions,
        cleaner: &'a Cleaner<'a>,
        cutter: &'a Cutter<'a>,
    ) -> Result<Option<Self>> {
        let is_timed = sources.iter().any(|source| source.records.format().is_timed());
        if options.join_field.is_none() && !options.resegment && !is_timed {
            return Ok(None);
        }
        if !options.external.is_empty() {
            let problem = "scores segments as they are, so they cannot be joined or cut anew";
            return Err(Error::option("external", problem));
        }
        let selector = options.join_field.as_deref().map(|text| Selector::new("join_by", text));
        let selector = selector.transpose()?;
        if let Some(field) = selector.as_ref().and_then(Selector::field) {
            for Source { columns, records, .. } in &mut *sources {
                columns.recording = records.column(field);
            }
        }
        let warnings = leave_out_ignored(sources);
        Ok(Some(Self { selector, cleaner, cutter: options.resegment.then_some(cutter), warnings }))
    }

    pub(super) fn pair(
        self,
        mut files: Vec<Loaded>,
        layout: &Layout,
        options: &ReadOptions,
    ) -> Result<Joined> {
        if options.resegment && layout.references.is_empty() {
            return Err(Error::option("resegment", "needs references to cut the hypotheses by"));
        }
        files.iter().try_for_each(refuse_samples)?;
        let recordings = Recordings::find(&files, layout, self.selector.as_ref(), options)?;
        let mut notes = whole::notes_on_nulls(&files, options.missing);
        for file in &mut files {
            let stays_whole =
                self.cutter.is_none() && file.part.entries.len() <= recordings.names.len();
            if !stays_whole {
                notes.extend(residue::remove(file, self.cleaner));
            }
        }
        let rows = match self.cutter {
            Some(cutter) => cut::rows(&mut files, &recordings, layout, options, cutter)?,
            None => whole::rows(&mut files, &recordings, options)?,
        };

        let count = counted(recordings.names.len(), "recording");
        let note = match self.cutter {
            Some(_) => format!(
                "the hypotheses of {count} were cut into {} along a cheapest alignment",
                counted(rows.len() / files.len(), "reference segment")
            ),
            None => format!("the texts were joined into {count}, each scored as one segment"),
        };
        let mut joined = Joined::of_rows(files, rows, layout, options.missing)?;
        joined.notes.extend(notes.into_iter().chain([note]));
        joined.warnings = [self.warnings, recordings.warnings].concat();
        Ok(joined)
    }
}

fn refuse_samples(Loaded { part, source, .. }: &Loaded) -> Result<()> {
    let Some(entry) = part.entries.iter().find(|entry| entry.samples.len() > 1) else {
        return Ok(());
    };
    Err(source.records.error(entry.line, "several samples cannot be joined into one recording"))
}

/// Drops the words that fall where an STM reference wants nothing scored, as sclite does. A system
/// whose words have no times gets a warning.
fn leave_out_ignored(sources: &mut [Source]) -> Vec<Warning> {
    let references = sources.iter().filter(|source| source.columns.holds_only_references());
    let ignored: Vec<_> = references.flat_map(|it| it.records.file.ignored.clone()).collect();
    let mut warnings = Vec::new();
    let is_affected = |it: &&mut Source| it.columns.hypothesis.is_some() && !ignored.is_empty();
    for Source { records, .. } in sources.iter_mut().filter(is_affected) {
        if records.format() == Format::Ctm {
            let words = counted(records.file.leave_out(&ignored), "word");
            records
                .file
                .notes
                .push(format!("{words} in the reference's ignored segments left out"));
        } else {
            warnings.push(warning!(
                Input,
                "the reference has {} to ignore, but any words that {} has there count as \
                 insertions; only CTM gives each word a time",
                counted(ignored.len(), "segment"),
                records.name()
            ));
        }
    }
    warnings
}
