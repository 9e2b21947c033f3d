//! Borrowed segments, lined up for scoring.

use std::ops::Range;

use crate::message::counted;
use crate::{Error, Result, Segment};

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

/// What one text of a [`Batch`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextRole {
    /// The output of the system at this position.
    Hypothesis(usize),
    /// What the hypotheses were made from.
    Source,
    /// A right answer.
    Reference,
}

/// Segments, each with one hypothesis per system, perhaps a source, and any number of references.
#[derive(Clone, Debug)]
pub struct Batch<'a> {
    systems: usize,
    has_sources: bool,
    /// For each segment its hypotheses, any source, and then its references.
    texts: Vec<&'a str>,
    /// Where each segment ends in `texts`.
    ends: Vec<usize>,
}

impl<'a> Batch<'a> {
    /// An empty batch for the output of `systems` systems, with room for `segments` segments.
    pub fn new(systems: usize, segments: usize) -> Self {
        let texts = Vec::with_capacity(segments * (systems + 1));
        Self { systems, has_sources: false, texts, ends: Vec::with_capacity(segments) }
    }

    /// One system's hypotheses, where `references[i]` belongs to `hypotheses[i]`.
    ///
    /// # Errors
    /// If the two lists differ in length.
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

    /// The same segments, where `sources[i]` is the text that segment `i` was made from.
    ///
    /// # Errors
    /// If there is not exactly one source per segment.
    pub fn with_sources<S: AsRef<str> + ?Sized + 'a>(
        &self,
        sources: impl IntoIterator<Item = &'a S, IntoIter: ExactSizeIterator>,
    ) -> Result<Self> {
        let sources = sources.into_iter();
        if sources.len() != self.len() {
            return Err(Error::input(format!(
                "there are {} but {}; give each segment one source",
                counted(self.len(), "segment"),
                counted(sources.len(), "source")
            )));
        }
        let mut batch = Self { has_sources: true, ..Self::new(self.systems, self.len()) };
        batch.texts.reserve(self.texts.len() + self.len());
        for (at, source) in sources.enumerate() {
            batch.texts.extend(self.hypotheses(at));
            batch.texts.push(source.as_ref());
            batch.texts.extend(self.references(at));
            batch.ends.push(batch.texts.len());
        }
        Ok(batch)
    }

    /// Adds a segment.
    ///
    /// # Panics
    /// If there is not exactly one hypothesis per system, or the batch already has sources.
    #[inline]
    pub fn push(
        &mut self,
        hypotheses: impl IntoIterator<Item = &'a str>,
        references: impl IntoIterator<Item = &'a str>,
    ) {
        assert!(!self.has_sources, "sources are added after all segments");
        let start = self.texts.len();
        self.texts.extend(hypotheses);
        assert_eq!(self.texts.len() - start, self.systems, "one hypothesis per system");
        self.texts.extend(references);
        self.ends.push(self.texts.len());
    }

    /// Adds the segments of `later`.
    ///
    /// # Panics
    /// If the batches differ in their systems, or only one has sources.
    pub fn append(&mut self, later: &Self) {
        assert_eq!((self.systems, self.has_sources), (later.systems, later.has_sources));
        self.ends.extend(later.ends.iter().map(|end| end + self.texts.len()));
        self.texts.extend(&later.texts);
    }

    /// Whether the segments have sources. Either all do, or none.
    pub fn has_sources(&self) -> bool {
        self.has_sources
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
        &self.texts(segment)[self.systems + usize::from(self.has_sources)..]
    }

    /// A segment's source and references.
    #[inline]
    pub fn segment(&self, segment: usize) -> Segment<'_> {
        let source = self.has_sources.then(|| self.texts(segment)[self.systems]);
        Segment { source, references: self.references(segment) }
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

    /// A segment's hypotheses, any source, and then its references.
    #[inline]
    pub fn texts(&self, segment: usize) -> &[&'a str] {
        self.texts_of(segment..segment + 1)
    }

    /// The [`texts`](Self::texts) of some segments, one segment after another.
    #[inline]
    pub fn texts_of(&self, segments: Range<usize>) -> &[&'a str] {
        &self.texts[self.start(segments.start)..self.start(segments.end)]
    }

    /// What the text is that has this `place` among the texts of the segments from `first` on.
    pub fn role_of(&self, first: usize, place: usize) -> TextRole {
        let place = self.start(first) + place;
        let segment = self.ends.partition_point(|&end| end <= place);
        match place - self.start(segment) {
            system if system < self.systems => TextRole::Hypothesis(system),
            next if next == self.systems && self.has_sources => TextRole::Source,
            _ => TextRole::Reference,
        }
    }

    /// A batch of only some segments, in the order given.
    pub fn part(&self, segments: impl IntoIterator<Item = usize>) -> Self {
        let segments = segments.into_iter();
        let empty = Self::new(self.systems, segments.size_hint().0);
        let mut part = Self { has_sources: self.has_sources, ..empty };
        for segment in segments {
            part.texts.extend(self.texts(segment));
            part.ends.push(part.texts.len());
        }
        part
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
