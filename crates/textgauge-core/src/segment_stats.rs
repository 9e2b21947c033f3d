//! The statistics of each segment, where those that many segments share are stored once.

use std::borrow::Cow;
use std::ops::Deref;
use std::sync::OnceLock;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::Stats;

/// A list of each segment's statistics.
///
/// A million labels fall into a few cells of a confusion matrix, so a list may be *coded*: it then
/// holds those few statistics, and for each segment the position of its own. It can be used as a
/// slice either way, though a coded list must first be written out for that.
#[derive(Clone, Debug, Default)]
pub struct SegmentStats<S> {
    stored: Vec<S>,
    codes: Option<Vec<u32>>,
    written_out: OnceLock<Vec<S>>,
}

impl<S: Stats> SegmentStats<S> {
    /// The list in which each of the `codes` stands for the `shared` statistics at that position.
    pub fn coded(shared: Vec<S>, codes: Vec<u32>) -> Self {
        Self { stored: shared, codes: Some(codes), ..Self::default() }
    }

    /// The shared statistics and the codes, if the list is coded. Two codes may mean the same.
    pub fn as_coded(&self) -> Option<(&[S], &[u32])> {
        Some((&self.stored, self.codes.as_ref()?))
    }

    /// The statistics of one segment.
    #[inline]
    pub fn of(&self, segment: usize) -> &S {
        &self.stored[self.codes.as_ref().map_or(segment, |codes| codes[segment] as usize)]
    }

    /// Adds those of the next segment.
    #[inline]
    pub fn push(&mut self, stats: S) {
        if let Some(codes) = &mut self.codes {
            codes.push(self.stored.len() as u32);
            self.written_out.take();
        }
        self.stored.push(stats);
    }

    /// Adds those of the segments that follow.
    pub fn append(&mut self, later: &Self) {
        if self.codes.is_some() || later.codes.is_some() {
            let start = self.stored.len() as u32;
            let codes = self.codes.get_or_insert_with(|| (0..start).collect());
            match &later.codes {
                Some(more) => codes.extend(more.iter().map(|code| start + code)),
                None => codes.extend((start..).take(later.stored.len())),
            }
            self.written_out.take();
        }
        self.stored.extend_from_slice(&later.stored);
    }
}

impl<S: Stats> From<Vec<S>> for SegmentStats<S> {
    fn from(stored: Vec<S>) -> Self {
        Self { stored, ..Self::default() }
    }
}

impl<S: Stats> Deref for SegmentStats<S> {
    type Target = [S];

    fn deref(&self) -> &[S] {
        let Some(codes) = &self.codes else { return &self.stored };
        self.written_out.get_or_init(|| (0..codes.len()).map(|at| self.of(at).clone()).collect())
    }
}

impl<'a, S: Stats> IntoIterator for &'a SegmentStats<S> {
    type Item = &'a S;
    type IntoIter = std::slice::Iter<'a, S>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

#[derive(Serialize, Deserialize)]
#[serde(untagged, bound = "S: Stats", expecting = "the statistics of each segment")]
enum Saved<'a, S: Stats> {
    Plain(Cow<'a, [S]>),
    Coded { shared: Cow<'a, [S]>, codes: Cow<'a, [u32]> },
}

impl<S: Stats> Serialize for SegmentStats<S> {
    fn serialize<To: Serializer>(&self, serializer: To) -> Result<To::Ok, To::Error> {
        let stored = Cow::Borrowed(&self.stored[..]);
        match &self.codes {
            None => Saved::Plain(stored),
            Some(codes) => Saved::Coded { shared: stored, codes: codes.into() },
        }
        .serialize(serializer)
    }
}

impl<'de, S: Stats> Deserialize<'de> for SegmentStats<S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Saved::<S>::deserialize(deserializer)? {
            Saved::Plain(stored) => Ok(stored.into_owned().into()),
            Saved::Coded { shared, codes } => {
                if codes.iter().any(|&code| code as usize >= shared.len()) {
                    return Err(de::Error::custom("a segment's code stands for no statistics"));
                }
                Ok(Self::coded(shared.into_owned(), codes.into_owned()))
            }
        }
    }
}
