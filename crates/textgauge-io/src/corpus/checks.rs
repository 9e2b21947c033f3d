//! What every segment must have, however it was paired.

use textgauge_core::message::{choice, switch};
use textgauge_core::{Message, Result, Warning, message, warning};

use super::chunk::Chunk;
use super::coverage::Coverage;
use super::samples::SampleCounts;
use crate::message::counted;
use crate::{Missing, composed, quoted};

pub(super) fn missing_remedy() -> Message {
    message!(
        "add {} to score such segments as empty, or {} to leave them out",
        choice("missing", "empty"),
        choice("missing", "skip")
    )
}

#[derive(Clone, Default)]
pub(super) struct Checks {
    missing: Missing,
    /// Several files have ids, but one without them makes position decide.
    compares_ids: bool,
    /// A segment without a reference is left out, whatever `missing` says.
    pub(super) skips_unreferenced: bool,
    systems: Vec<String>,
    /// For each system, how many hypotheses it lacks.
    absent: Vec<usize>,
    /// How many of those the first system lacks too.
    absent_with_first: Vec<usize>,
    /// For each system, whether any hypothesis has text.
    has_text: Vec<bool>,
    /// For each system.
    samples: Vec<SampleCounts>,
    skipped: usize,
    /// How many of the skipped segments lack only a reference.
    unreferenced: usize,
    /// How many lack only the source.
    sourceless: usize,
    pub(super) segments: usize,
}

impl Checks {
    pub(super) fn new(missing: Missing, systems: &[String], compares_ids: bool) -> Self {
        Self {
            missing,
            compares_ids,
            systems: systems.to_vec(),
            absent: vec![0; systems.len()],
            absent_with_first: vec![0; systems.len()],
            has_text: vec![false; systems.len()],
            samples: vec![SampleCounts::default(); systems.len()],
            ..Self::default()
        }
    }

    /// The same checks, for segments that are counted apart and then [merged](Self::merge).
    pub(super) fn without_counts(&self) -> Self {
        let new = Self::new(self.missing, &self.systems, self.compares_ids);
        Self { skips_unreferenced: self.skips_unreferenced, ..new }
    }

    pub(super) fn merge(&mut self, later: &Self) {
        for system in 0..self.systems.len() {
            self.absent[system] += later.absent[system];
            self.absent_with_first[system] += later.absent_with_first[system];
            self.has_text[system] |= later.has_text[system];
            self.samples[system].merge(&later.samples[system]);
        }
        self.skipped += later.skipped;
        self.unreferenced += later.unreferenced;
        self.sourceless += later.sourceless;
        self.segments += later.segments;
    }

    /// Refuses a faulty segment, and removes those that are to be skipped.
    pub(super) fn admit(&mut self, chunk: &mut Chunk) -> Result<()> {
        let (width, mut kept) = (chunk.parts.len(), 0);
        for segment in 0..chunk.len() {
            if self.compares_ids {
                check_ids(chunk, segment)?;
            }
            if self.skips_unreferenced && lacks_references(chunk, segment) {
                self.unreferenced += 1;
                continue;
            }
            let is_answered =
                self.has_hypotheses(chunk, segment)? || self.missing == Missing::Empty;
            let may_skip = is_answered && self.missing == Missing::Skip;
            if may_skip && lacks_references(chunk, segment) {
                self.unreferenced += 1;
            } else if may_skip && chunk.layout.has_sources && chunk.inputs(segment).next().is_none()
            {
                self.sourceless += 1;
            } else if is_answered {
                check_references(chunk, segment)?;
                if chunk.layout.has_sources {
                    check_source(chunk, segment)?;
                }
                if kept < segment {
                    chunk.entries.copy_within(segment * width..(segment + 1) * width, kept * width);
                }
                kept += 1;
            }
        }
        self.skipped += chunk.len() - kept;
        self.segments += kept;
        chunk.entries.truncate(kept * width);
        Ok(())
    }

    #[inline]
    fn has_hypotheses(&mut self, chunk: &Chunk, segment: usize) -> Result<bool> {
        let mut has_all = true;
        let mut first_has_none = false;
        for (system, absent) in self.absent.iter_mut().enumerate() {
            let entry = chunk.entry(segment, system);
            if let Some((part, entry)) = entry
                && part.get(entry.hypothesis).is_some()
            {
                if !self.has_text[system] {
                    self.has_text[system] =
                        part.hypotheses(entry).flatten().any(|it| !it.is_empty());
                }
                self.samples[system].add(part, entry, self.missing, &chunk.layout.files[system])?;
                continue;
            }
            if self.missing == Missing::Error {
                let file = &chunk.layout.files[system];
                let fault = match &self.systems[system] {
                    name if name == file.name() => {
                        "the hypothesis is null or absent, or an error such as #NAME?".into()
                    }
                    name => format!("{name} has no hypothesis for {}", quoted(&chunk.id(segment))),
                };
                let line = entry.map(|(_, entry)| entry.line);
                return Err(file.error(line, message!("{fault}; {}", missing_remedy())));
            }
            *absent += 1;
            first_has_none |= system == 0;
            self.absent_with_first[system] += usize::from(first_has_none);
            has_all = false;
        }
        Ok(has_all)
    }

    pub(super) fn coverage(&self) -> Vec<Coverage> {
        let coverage = |system: usize| Coverage {
            segments: (self.segments + self.skipped) as u64,
            absent: self.absent[system] as u64,
            absent_with_first: self.absent_with_first[system] as u64,
            absent_shares: self.samples[system].absent_shares,
            skips_absent: self.missing == Missing::Skip,
        };
        (0..self.systems.len()).map(coverage).collect()
    }

    /// `lacked` is what the absent segments of a system have not.
    pub(super) fn notes(&self, lacked: &str) -> Vec<String> {
        let systems = &self.systems;
        let fate = if self.missing == Missing::Empty { "scored as empty" } else { "left out" };
        let lacking = systems.iter().zip(&self.absent).filter(|(_, absent)| **absent > 0);
        let mut notes: Vec<_> = lacking
            .map(|(system, &absent)| {
                format!("{system}: {} without {lacked} {fate}", counted(absent, "segment"))
            })
            .collect();
        let sampled = systems.iter().zip(&self.samples);
        notes.extend(sampled.filter_map(|(system, counts)| counts.note(system, fate)));
        for (count, lacking) in [(self.unreferenced, "reference"), (self.sourceless, "source")] {
            if count > 0 {
                notes.push(format!("{} without a {lacking} left out", counted(count, "segment")));
            }
        }
        if self.skipped > 0 && systems.len() > 1 {
            notes.push(format!("{} left out for every system", counted(self.skipped, "segment")));
        }
        notes
    }

    pub(super) fn warnings(&self) -> Vec<Warning> {
        let silent = self
            .systems
            .iter()
            .zip(&self.has_text)
            .filter(|(_, has_text)| !**has_text && self.segments > 1);
        silent.map(|(system, _)| warning!(Input, "every hypothesis of {system} is empty")).collect()
    }
}

fn check_ids(chunk: &Chunk, segment: usize) -> Result<()> {
    let mut ids = chunk.present(segment).filter_map(|(part, entry)| part.get(entry.id));
    let Some(first) = ids.next() else { return Ok(()) };
    let Some(other) = ids.find(|id| !composed(id).eq_ignore_ascii_case(&composed(first))) else {
        return Ok(());
    };
    let problem = message!(
        "the ids {} and {} stand at one position, and position decides because a file has no ids; \
         give every file ids, or put all in one order; if they are, add {}",
        quoted(first),
        quoted(other),
        switch("by_position")
    );
    Err(chunk.error(segment, problem))
}

fn check_source(chunk: &Chunk, segment: usize) -> Result<()> {
    let mut sources = chunk.inputs(segment);
    let problem = match sources.next() {
        Some(first) if sources.all(|other| other == first) => return Ok(()),
        Some(_) => {
            message!(
                "the files have different sources here; systems are compared on the same sources, \
                 so give the files ids if their orders differ, or name one file with {}",
                choice("source", "FILE")
            )
        }
        None => message!(
            "the source is null or absent; add {} to leave such segments out",
            choice("missing", "skip")
        ),
    };
    Err(chunk.error(segment, problem))
}

#[inline]
fn lacks_references(chunk: &Chunk, segment: usize) -> bool {
    !chunk.layout.references.is_empty() && chunk.references(segment).next().is_none()
}

#[inline]
fn check_references(chunk: &Chunk, segment: usize) -> Result<()> {
    let layout = &chunk.layout;
    if lacks_references(chunk, segment) {
        let line = |part| Some((&layout.files[part], chunk.entry(segment, part)?.1.line));
        let problem = message!(
            "the segment has no reference: all are null or absent, or errors such as #NAME?; add \
             {} to leave such segments out",
            choice("missing", "skip")
        );
        return Err(match layout.references.clone().find_map(line) {
            Some((file, line)) => file.error(line, problem),
            None => chunk.error(segment, problem),
        });
    }
    for system in layout.references.start + 1..layout.systems {
        if let Some((part, entry)) = chunk.entry(segment, system)
            && !part.references(entry).eq(chunk.references(segment))
        {
            let problem = format!(
                "the references of segment {} differ from those in {}; systems are compared on the \
                 same references, so give the files ids if their orders differ, or else score them \
                 one by one",
                quoted(&chunk.id(segment)),
                layout.files[0]
            );
            return Err(layout.files[system].error(entry.line, problem));
        }
    }
    Ok(())
}
