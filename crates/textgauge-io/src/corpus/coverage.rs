//! How many of the segments a system has a hypothesis for.

/// What one system's file holds of the segments of all files.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Coverage {
    /// How many segments there are, those that were skipped included.
    pub segments: u64,
    /// For how many of them the system has no hypothesis.
    pub absent: u64,
    /// For how many of those the first system has none either.
    pub absent_with_first: u64,
    /// Over the other segments, the sum of the shares of their samples that are null.
    pub absent_shares: f64,
    /// Whether what is absent was left out, and not scored as empty.
    pub skips_absent: bool,
}

impl Coverage {
    /// That of a system for which so many `absent` of all `segments` were skipped. Which ones is
    /// not known, so none is taken to be absent from the first system too.
    pub fn skipping(absent: u64, segments: u64) -> Self {
        Self { segments, absent, skips_absent: true, ..Self::default() }
    }

    /// How many segments the system lacks, where one with null samples counts in part.
    pub fn lacking(&self) -> f64 {
        self.absent as f64 + self.absent_shares
    }

    /// The share of the segments that the system has a hypothesis for.
    pub fn share(&self) -> f64 {
        (self.segments as f64 - self.lacking()) / self.segments as f64
    }
}
