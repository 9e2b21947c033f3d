//! How many of the segments a system has a hypothesis for.

/// What one system's file holds of the segments of all files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Coverage {
    /// How many segments there are, those that were skipped included.
    pub segments: u64,
    /// For how many of them the system has no hypothesis.
    pub absent: u64,
    /// For how many of those the first system has none either.
    pub absent_with_first: u64,
    /// Whether such segments were left out for all systems, and not scored as empty.
    pub skips_absent: bool,
    /// How many samples it has in the other segments, where a single hypothesis counts as one.
    pub samples: u64,
    /// How many of those are null.
    pub null_samples: u64,
}

impl Coverage {
    /// For how many segments the system has a hypothesis.
    pub fn present(&self) -> u64 {
        self.segments - self.absent
    }

    /// The same as a share of all segments, less what null samples take from it.
    pub fn share(&self) -> f64 {
        self.present() as f64 / self.segments as f64 * (1.0 - self.null_share())
    }

    /// The share of its samples that are null.
    pub fn null_share(&self) -> f64 {
        self.null_samples as f64 / self.samples.max(1) as f64
    }
}
