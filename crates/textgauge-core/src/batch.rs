//! Borrowed segments, lined up for scoring.

use std::ops::Range;

use crate::{Error, Result};

/// About how much text makes one unit of parallel work: enough to pay for handing it to a thread.
pub const CHUNK_BYTES: usize = 64 << 10;

/// The references of one segment: a string, or a list of them in which `None` is a missing one.
pub trait References {
    /// Appends each reference that is present.
    fn append_to<'a>(&'a self, texts: &mut Vec<&'a str>);
}

impl References for str {
    fn append_to<'a>(&'a self, texts: &mut Vec<&'a str>) {
        texts.push(self);
    }
}

impl References for String {
    fn append_to<'a>(&'a self, texts: &mut Vec<&'a str>) {
        texts.push(self);
    }
}

impl<T: References + ?Sized> References for &T {
    fn append_to<'a>(&'a self, texts: &mut Vec<&'a str>) {
        T::append_to(self, texts);
    }
}

impl<T: References> References for Option<T> {
    fn append_to<'a>(&'a self, texts: &mut Vec<&'a str>) {
        self.as_slice().append_to(texts);
    }
}

impl<T: References> References for [T] {
    fn append_to<'a>(&'a self, texts: &mut Vec<&'a str>) {
        self.iter().for_each(|reference| reference.append_to(texts));
    }
}

impl<T: References> References for Vec<T> {
    fn append_to<'a>(&'a self, texts: &mut Vec<&'a str>) {
        self.as_slice().append_to(texts);
    }
}

impl<T: References, const N: usize> References for [T; N] {
    fn append_to<'a>(&'a self, texts: &mut Vec<&'a str>) {
        self.as_slice().append_to(texts);
    }
}

/// Segments, each with one hypothesis per system and any number of references.
#[derive(Clone, Debug)]
pub struct Batch<'a> {
    systems: usize,
    /// For each segment its hypotheses, then its references.
    texts: Vec<&'a str>,
    /// Where each segment ends in `texts`.
    ends: Vec<usize>,
}

impl<'a> Batch<'a> {
    /// An empty batch for the output of `systems` systems, with room for `segments` segments.
    pub fn new(systems: usize, segments: usize) -> Self {
        let texts = Vec::with_capacity(segments * (systems + 1));
        Self { systems, texts, ends: Vec::with_capacity(segments) }
    }

    /// One system's hypotheses, where `references[i]` belongs to `hypotheses[i]`.
    pub fn pair(
        hypotheses: &'a [impl AsRef<str>],
        references: &'a [impl References],
    ) -> Result<Self> {
        if hypotheses.len() != references.len() {
            return Err(Error::input(format!(
                "there are {} hypotheses but references for {}; give each hypothesis one \
                 reference or one list of references",
                hypotheses.len(),
                references.len()
            )));
        }
        let mut batch = Self::new(1, hypotheses.len());
        for (hypothesis, references) in hypotheses.iter().zip(references) {
            batch.texts.push(hypothesis.as_ref());
            references.append_to(&mut batch.texts);
            batch.ends.push(batch.texts.len());
        }
        Ok(batch)
    }

    /// References without hypotheses, on which a metric can be fitted.
    pub fn of_references(references: &'a [impl References]) -> Self {
        let mut batch = Self::new(0, references.len());
        for references in references {
            references.append_to(&mut batch.texts);
            batch.ends.push(batch.texts.len());
        }
        batch
    }

    /// Adds a segment.
    ///
    /// # Panics
    /// If there is not exactly one hypothesis per system.
    #[inline]
    pub fn push(
        &mut self,
        hypotheses: impl IntoIterator<Item = &'a str>,
        references: impl IntoIterator<Item = &'a str>,
    ) {
        let start = self.texts.len();
        self.texts.extend(hypotheses);
        assert_eq!(self.texts.len() - start, self.systems, "one hypothesis per system");
        self.texts.extend(references);
        self.ends.push(self.texts.len());
    }

    /// The number of systems.
    pub fn systems(&self) -> usize {
        self.systems
    }

    /// The number of segments.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there is no segment.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// Each system's hypothesis for a segment.
    #[inline]
    pub fn hypotheses(&self, segment: usize) -> &[&'a str] {
        &self.texts(segment)[..self.systems]
    }

    /// A segment's references.
    #[inline]
    pub fn references(&self, segment: usize) -> &[&'a str] {
        &self.texts(segment)[self.systems..]
    }

    /// Runs of segments with about `bytes` of text each; see [`CHUNK_BYTES`].
    pub fn chunks(&self, bytes: usize) -> impl Iterator<Item = Range<usize>> + Send {
        // Even an empty text takes some work.
        const BYTES_PER_TEXT: usize = 16;
        let mut end = 0;
        std::iter::from_fn(move || {
            let (start, mut size) = (end, 0);
            while end < self.len() && size < bytes.max(1) {
                size += self.texts(end).iter().map(|t| t.len() + BYTES_PER_TEXT).sum::<usize>();
                end += 1;
            }
            (start < end).then_some(start..end)
        })
    }

    /// A segment's hypotheses, then its references.
    #[inline]
    pub fn texts(&self, segment: usize) -> &[&'a str] {
        self.texts_of(segment..segment + 1)
    }

    /// The [`texts`](Self::texts) of some segments, one segment after another.
    #[inline]
    pub fn texts_of(&self, segments: Range<usize>) -> &[&'a str] {
        &self.texts[self.start(segments.start)..self.start(segments.end)]
    }

    /// The system whose hypothesis has this `place` among the texts of the segments from `first` on;
    /// `None` for a reference.
    pub fn system_of(&self, first: usize, place: usize) -> Option<usize> {
        let place = self.start(first) + place;
        let segment = self.ends.partition_point(|&end| end <= place);
        Some(place - self.start(segment)).filter(|&system| system < self.systems)
    }

    /// A batch of only some segments.
    pub fn part(&self, segments: Range<usize>) -> Self {
        let start = self.start(segments.start);
        let ends = self.ends[segments.clone()].iter().map(|end| end - start).collect();
        Self { systems: self.systems, texts: self.texts_of(segments).to_vec(), ends }
    }

    /// Puts each of `changes` in its place among the texts of all segments.
    pub fn replace(&mut self, changes: &'a [(usize, String)]) {
        changes.iter().for_each(|(place, text)| self.texts[*place] = text);
    }

    #[inline]
    fn start(&self, segment: usize) -> usize {
        segment.checked_sub(1).map_or(0, |previous| self.ends[previous])
    }
}
