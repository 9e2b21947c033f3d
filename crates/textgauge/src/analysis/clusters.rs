//! Whether the segments of one document, speaker or problem are resampled together.

use super::options::Clustering;
use super::sample::Sample;
use crate::message::{choice, counted, quoted};
use crate::{Message, message};

/// A field with a usual name is used unasked if it gives this many clusters. Fewer say too little.
pub(super) const FEWEST_CLUSTERS: u64 = 20;

/// The key of the cluster with this `name`. Unicode's spellings of a name are one cluster, and a
/// segment with an empty name has none.
pub(super) fn key(name: &str) -> Option<u64> {
    (!name.is_empty()).then(|| xxhash_rust::xxh3::xxh3_64(crate::io::composed(name).as_bytes()))
}

/// The clusters of all segments.
pub(super) struct Clusters<'a> {
    pub(super) sample: &'a Sample,
    /// What gave them, unless they were given as a list.
    pub(super) field: Option<&'a str>,
    pub(super) clustering: Clustering,
}

impl Clusters<'_> {
    /// Whether any cluster has more than one segment.
    fn join_any(&self) -> bool {
        self.sample.units() < self.sample.segments
    }

    fn are_enough(&self) -> bool {
        self.sample.units() >= FEWEST_CLUSTERS
    }

    pub(super) fn are_used(&self) -> bool {
        self.join_any()
            && match self.clustering {
                Clustering::Always => true,
                Clustering::IfEnough => self.are_enough(),
                Clustering::Suggest | Clustering::Never => false,
            }
    }

    /// What the line about the method calls them.
    pub(super) fn name(&self) -> String {
        let over = if self.sample.is_folded() { "over " } else { "" };
        let by_field = self.field.map(|field| format!(" by {}", quoted(field))).unwrap_or_default();
        format!("{over}{}{by_field}", counted(self.sample.units(), "whole cluster"))
    }

    /// Tells of clusters that went unused.
    pub(super) fn advice(&self) -> Option<Message> {
        let field = self.field.filter(|_| self.join_any() && !self.are_used())?;
        let reason = match self.clustering {
            Clustering::Suggest => "as the preset's tool does".into(),
            _ if self.sample.units() < 2 => return None,
            _ => format!("as there are fewer than {FEWEST_CLUSTERS} clusters"),
        };
        Some(message!(
            "segments were resampled singly, {reason}; to resample {}, add {}",
            self.name(),
            choice("cluster_by", field)
        ))
    }
}
