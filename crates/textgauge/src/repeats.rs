//! Brings together the segments that share their inputs, which are then prepared once.

use foldhash::HashMap;

use crate::{Batch, Error};

/// A batch in another order.
pub(crate) struct Regrouped<'a> {
    pub(crate) batch: Batch<'a>,
    /// Where each of its segments came from.
    pub(crate) origins: Vec<usize>,
}

impl<'a> Regrouped<'a> {
    /// `None` unless that saves at least half of the preparations.
    pub(crate) fn of(batch: &Batch<'a>) -> Option<Self> {
        if batch.len() < 4 {
            return None;
        }
        let mut first_with = HashMap::default();
        let mut groups = Vec::with_capacity(batch.len());
        for at in 0..batch.len() {
            groups.push(*first_with.entry(batch.segment(at)).or_insert(at));
            if 2 * first_with.len() > batch.len() {
                return None;
            }
        }
        if groups.chunk_by(PartialEq::eq).count() < 2 * first_with.len() {
            return None;
        }
        let mut origins: Vec<_> = (0..batch.len()).collect();
        origins.sort_by_key(|&at| groups[at]);
        Some(Self { batch: batch.part(origins.iter().copied()), origins })
    }

    /// The error, with the index that its segment had in the original batch.
    pub(crate) fn blame(&self, error: Error) -> Error {
        match error {
            Error::Segment { index, cause } => cause.in_segment(self.origins[index]),
            other => other,
        }
    }
}
