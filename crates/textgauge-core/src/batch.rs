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
/// In place of one hypothesis, a system may have several [samples](Self::push_samples).
#[derive(Clone, Debug)]
pub struct Batch<'a> {
    systems: usize,
    has_sources: bool,
    /// For each segment its hypotheses, any source, and then its references.
    texts: Vec<&'a str>,
    /// Where each segment ends in `texts`.
    ends: Vec<usize>,
    /// For each segment and then each system, where its samples end among the segment's texts.
    /// It stays empty until some system has several.
    sample_ends: Vec<usize>,
}

impl<'a> Batch<'a> {
    /// An empty batch for the output of `systems` systems, with room for `segments` segments.
    pub fn new(systems: usize, segments: usize) -> Self {
        let texts = Vec::with_capacity(segments * (systems + 1));
        let ends = Vec::with_capacity(segments);
        Self { systems, has_sources: false, texts, ends, sample_ends: Vec::new() }
    }

    /// One system's hypotheses, where `references[i]` belongs to `hypotheses[i]`.
    ///
    /// # Errors
    /// If the two lists differ in length.
    pub fn pair(
        hypotheses: &'a [impl AsRef<str>],
        references: &'a [impl References],
    ) -> Result<Self> {
        check_lengths(hypotheses.len(), references.len())?;
        let mut batch = Self::new(1, hypotheses.len());
        for (hypothesis, references) in hypotheses.iter().zip(references) {
            batch.texts.push(hypothesis.as_ref());
            references.append_to(&mut batch.texts);
            batch.ends.push(batch.texts.len());
        }
        Ok(batch)
    }

    /// One system's samples, where `samples[i]` and `references[i]` belong to problem `i`.
    ///
    /// # Errors
    /// If the two lists differ in length, or a problem has no sample.
    pub fn of_samples<S: AsRef<str> + 'a>(
        samples: &'a [impl AsRef<[S]>],
        references: &'a [impl References],
    ) -> Result<Self> {
        check_lengths(samples.len(), references.len())?;
        let mut batch = Self::new(1, samples.len());
        for (at, (samples, references)) in samples.iter().zip(references).enumerate() {
            if samples.as_ref().is_empty() {
                let problem = "there is no sample; add one, or leave the segment out";
                return Err(Error::input(problem).in_segment(at));
            }
            let mut texts = Vec::new();
            references.append_to(&mut texts);
            batch.push_samples([samples.as_ref().iter().map(S::as_ref)], texts);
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
        batch.sample_ends.clone_from(&self.sample_ends);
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
        if self.has_samples() {
            self.sample_ends.extend(1..=self.systems);
        }
    }

    /// Adds a segment, with all that each system sampled for it.
    ///
    /// # Panics
    /// If there is not exactly one list per system, a list is empty, or the batch already has
    /// sources.
    pub fn push_samples(
        &mut self,
        systems: impl IntoIterator<Item: IntoIterator<Item = &'a str>>,
        references: impl IntoIterator<Item = &'a str>,
    ) {
        assert!(!self.has_sources, "sources are added after all segments");
        let start = self.texts.len();
        let mut ends = Vec::with_capacity(self.systems);
        for samples in systems {
            let before = self.texts.len();
            self.texts.extend(samples);
            assert!(self.texts.len() > before, "at least one sample per system");
            ends.push(self.texts.len() - start);
        }
        assert_eq!(ends.len(), self.systems, "one list of samples per system");
        if self.has_samples() || self.texts.len() - start > self.systems {
            self.spell_out_sample_ends();
            self.sample_ends.extend(ends);
        }
        self.texts.extend(references);
        self.ends.push(self.texts.len());
    }

    /// Fills in `sample_ends` for the segments that were added while nobody had several samples.
    fn spell_out_sample_ends(&mut self) {
        let missing = self.len() * self.systems - self.sample_ends.len();
        self.sample_ends.extend((1..=self.systems).cycle().take(missing));
    }

    /// Adds the segments of `later`.
    ///
    /// # Panics
    /// If the batches differ in their systems, or only one has sources.
    pub fn append(&mut self, later: &Self) {
        assert_eq!((self.systems, self.has_sources), (later.systems, later.has_sources));
        if later.has_samples() {
            self.spell_out_sample_ends();
            self.sample_ends.extend(&later.sample_ends);
        }
        self.ends.extend(later.ends.iter().map(|end| end + self.texts.len()));
        self.texts.extend(&later.texts);
        if self.has_samples() {
            self.spell_out_sample_ends();
        }
    }

    /// Whether a system may have several samples for some segment.
    #[inline]
    pub fn has_samples(&self) -> bool {
        !self.sample_ends.is_empty()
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

    /// Each system's hypothesis for a segment. In a batch that [has samples](Self::has_samples),
    /// these are all those of the first system, then those of the second.
    #[inline]
    pub fn hypotheses(&self, segment: usize) -> &[&'a str] {
        &self.texts(segment)[..self.hypotheses_before(segment, self.systems)]
    }

    /// What one system gave for a segment: its hypothesis, or its several samples.
    #[inline]
    pub fn samples(&self, segment: usize, system: usize) -> &[&'a str] {
        let start = self.hypotheses_before(segment, system);
        &self.texts(segment)[start..self.hypotheses_before(segment, system + 1)]
    }

    /// How many of a segment's texts belong to the systems before `system`.
    #[inline]
    fn hypotheses_before(&self, segment: usize, system: usize) -> usize {
        if self.has_samples() && system > 0 {
            self.sample_ends[segment * self.systems + system - 1]
        } else {
            system
        }
    }

    /// A segment's references.
    #[inline]
    pub fn references(&self, segment: usize) -> &[&'a str] {
        let hypotheses = self.hypotheses_before(segment, self.systems);
        &self.texts(segment)[hypotheses + usize::from(self.has_sources)..]
    }

    /// A segment's source and references.
    #[inline]
    pub fn segment(&self, segment: usize) -> Segment<'_> {
        let source = || self.texts(segment)[self.hypotheses(segment).len()];
        let source = self.has_sources.then(source);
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

    /// The [`texts`](Self::texts) of `segment`, each with what it is.
    pub fn texts_with_roles(&self, segment: usize) -> impl Iterator<Item = (&'a str, TextRole)> {
        let texts = self.texts(segment).iter().enumerate();
        texts.map(move |(place, &text)| (text, self.role_in(segment, place)))
    }

    /// What the text is that has this `place` among the texts of the segments from `first` on.
    pub fn role_of(&self, first: usize, place: usize) -> TextRole {
        let place = self.start(first) + place;
        let segment = self.ends.partition_point(|&end| end <= place);
        self.role_in(segment, place - self.start(segment))
    }

    fn role_in(&self, segment: usize, place: usize) -> TextRole {
        let is_past = |system: usize| place >= self.hypotheses_before(segment, system + 1);
        match (0..self.systems).find(|&system| !is_past(system)) {
            Some(system) => TextRole::Hypothesis(system),
            None if self.has_sources && place == self.hypotheses(segment).len() => TextRole::Source,
            None => TextRole::Reference,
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
            if self.has_samples() {
                part.sample_ends
                    .extend(&self.sample_ends[segment * self.systems..][..self.systems]);
            }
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

fn check_lengths(hypotheses: usize, references: usize) -> Result<()> {
    if hypotheses == references {
        return Ok(());
    }
    Err(Error::input(format!(
        "there are {hypotheses} hypotheses but references for {references}; give each hypothesis \
         one reference or one list of references"
    )))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn samples_stay_with_their_systems_however_a_batch_is_put_together() {
        let mut single = Batch::new(2, 1);
        single.push(["a", "b"], ["r"]);
        let mut sampled = single.clone();
        sampled.push_samples([vec!["c", "d"], vec!["e", "f", "g"]], ["s", "t"]);
        sampled.push(["h", "i"], ["u"]);
        let mut all = single.clone();
        all.append(&sampled);
        all.append(&single);
        let batch = all.part([4, 3, 2, 0]).with_sources(["1", "2", "3", "4"]).unwrap();

        let spell = |at| {
            let Segment { source, references } = batch.segment(at);
            let sides = [batch.samples(at, 0), batch.samples(at, 1), source.as_slice(), references];
            sides.map(|texts| texts.concat()).join(" ")
        };
        assert_eq!([0, 1, 2, 3].map(spell), ["a b 1 r", "h i 2 u", "cd efg 3 st", "a b 4 r"]);
        let roles = [1, 2, 4, 5, 6].map(|place| batch.role_of(2, place));
        let [first, second] = [0, 1].map(TextRole::Hypothesis);
        assert_eq!(roles, [first, second, second, TextRole::Source, TextRole::Reference]);
    }
}
