//! How many samples each system has for its problems, and how many of them are missing.

use textgauge_core::message::choice;
use textgauge_core::{Result, message};

use super::part::{Entry, Part};
use crate::message::counted;
use crate::{Missing, Origin};

/// The samples of one system, so far.
#[derive(Clone)]
pub(super) struct SampleCounts {
    fewest: usize,
    most: usize,
    /// Null samples of problems that have others.
    absent: usize,
    /// The sum of each problem's share of null samples.
    pub(super) absent_shares: f64,
}

impl Default for SampleCounts {
    fn default() -> Self {
        Self { fewest: usize::MAX, most: 0, absent: 0, absent_shares: 0.0 }
    }
}

impl SampleCounts {
    /// Counts the samples of an `entry` that has a hypothesis, and refuses a null among them unless
    /// `missing` allows it.
    #[inline]
    pub(super) fn add(
        &mut self,
        part: &Part,
        entry: &Entry,
        missing: Missing,
        file: &Origin,
    ) -> Result<()> {
        let samples = part.samples(entry);
        let absent_before = self.absent;
        for sample in samples.iter().filter(|sample| part.get(sample.text).is_none()) {
            if missing == Missing::Error {
                let problem = message!(
                    "a sample is null or absent; add {} to score such samples as empty, or {} to \
                     leave them out",
                    choice("missing", "empty"),
                    choice("missing", "skip")
                );
                return Err(file.error(sample.line, problem));
            }
            self.absent += 1;
        }
        if self.absent > absent_before {
            self.absent_shares += (self.absent - absent_before) as f64 / samples.len() as f64;
        }
        self.fewest = self.fewest.min(samples.len().max(1));
        self.most = self.most.max(samples.len());
        Ok(())
    }

    pub(super) fn merge(&mut self, later: &Self) {
        self.fewest = self.fewest.min(later.fewest);
        self.most = self.most.max(later.most);
        self.absent += later.absent;
        self.absent_shares += later.absent_shares;
    }

    /// The note for a `system` with samples. `fate` is what became of the null ones.
    pub(super) fn note(&self, system: &str, fate: &str) -> Option<String> {
        let Self { fewest, most, absent, .. } = *self;
        if most < 2 {
            return None;
        }
        let count = if fewest == most { most.to_string() } else { format!("{fewest} to {most}") };
        let mut note = format!("{system}: each segment is a problem with {count} samples");
        if absent > 0 {
            note += &format!("; {} {fate}", counted(absent, "null sample"));
        }
        Some(note)
    }
}
