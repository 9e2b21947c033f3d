//! The texts of one file's records, or of a run of them.

use std::ops::Range;

/// Where a text lies in its part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Span {
    start: usize,
    end: usize,
}

impl Span {
    /// No text at all. `Option` would make an entry half as large again.
    pub(super) const NONE: Self = Self { start: usize::MAX, end: 0 };
}

/// One of several hypotheses for the same problem.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sample {
    pub(super) line: u64,
    pub(super) text: Span,
}

impl Sample {
    /// The text of the first of `samples` that has one.
    pub(super) fn first_text(samples: &[Self]) -> Span {
        samples.iter().map(|it| it.text).find(|&text| text != Span::NONE).unwrap_or(Span::NONE)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub(super) line: u64,
    pub(super) id: Span,
    pub(super) group: Span,
    pub(super) cluster: Span,
    /// The value of the field by which records are joined.
    pub(super) recording: Span,
    /// Among samples, the first that is not null.
    pub(super) hypothesis: Span,
    /// Indices into the part's `samples`; none if there is just the `hypothesis`.
    pub(super) samples: Range<usize>,
    /// What the model was given: the source, or the prompt in a corpus without sources.
    pub(super) input: Span,
    /// Indices into the part's `references`.
    pub(super) references: Range<usize>,
    /// Indices into the part's `numbers`: the scores from outside.
    pub(super) numbers: Range<usize>,
}

#[derive(Debug, Default)]
pub(super) struct Part {
    pub(super) text: String,
    pub(super) entries: Vec<Entry>,
    pub(super) references: Vec<Span>,
    pub(super) samples: Vec<Sample>,
    pub(super) numbers: Vec<f64>,
}

impl Part {
    /// An empty part with room for what `like` holds, and some more.
    pub(super) fn sized_like(like: &Self) -> Self {
        let roomy = |length: usize| length.min(1 << 20) * 5 / 4;
        Self {
            text: String::with_capacity(roomy(like.text.len())),
            entries: Vec::with_capacity(roomy(like.entries.len())),
            references: Vec::with_capacity(roomy(like.references.len())),
            samples: Vec::new(),
            numbers: Vec::with_capacity(roomy(like.numbers.len())),
        }
    }

    #[inline]
    pub(super) fn store(&mut self, text: &str) -> Span {
        let start = self.text.len();
        self.text.push_str(text);
        Span { start, end: self.text.len() }
    }

    #[inline]
    pub(super) fn add_reference(&mut self, text: &str) {
        let span = self.store(text);
        self.references.push(span);
    }

    #[inline]
    pub(super) fn get(&self, span: Span) -> Option<&str> {
        self.text.get(span.start..span.end)
    }

    #[inline]
    pub(super) fn id(&self, entry: &Entry) -> &str {
        self.get(entry.id).unwrap_or_default()
    }

    /// The id and the line of each entry that has an id.
    pub(super) fn ids(&self) -> impl Iterator<Item = (&str, u64)> {
        self.entries.iter().filter_map(|entry| Some((self.get(entry.id)?, entry.line)))
    }

    #[inline]
    pub(super) fn references(&self, entry: &Entry) -> impl Iterator<Item = &str> {
        self.references[entry.references.clone()].iter().filter_map(|&span| self.get(span))
    }

    #[inline]
    pub(super) fn samples(&self, entry: &Entry) -> &[Sample] {
        &self.samples[entry.samples.clone()]
    }

    /// The hypothesis of `entry`, or all its samples. A null is `None`.
    #[inline]
    pub(super) fn hypotheses(&self, entry: &Entry) -> impl Iterator<Item = Option<&str>> {
        let only = entry.samples.is_empty().then_some(entry.hypothesis);
        let samples = self.samples(entry).iter().map(|sample| sample.text);
        only.into_iter().chain(samples).map(|span| self.get(span))
    }

    /// All the texts of `entry`, without its id, group and cluster.
    #[inline]
    pub(super) fn texts(&self, entry: &Entry) -> impl Iterator<Item = &str> {
        self.hypotheses(entry).flatten().chain(self.get(entry.input)).chain(self.references(entry))
    }

    /// The mean of each score from outside over the entries at `rows`, but for those that lack one.
    pub(super) fn mean_numbers(&self, rows: &[usize]) -> impl Iterator<Item = f64> {
        let each = rows.iter().map(|&row| &self.numbers[self.entries[row].numbers.clone()]);
        let fields = each.clone().next().map_or(0, <[f64]>::len);
        let complete = each.filter(|numbers| !numbers.iter().any(|number| number.is_nan()));
        (0..fields).map(move |field| {
            let sum: f64 = complete.clone().map(|numbers| numbers[field]).sum();
            sum / complete.clone().count() as f64
        })
    }

    /// Adds a copy of an entry of `other`.
    pub(super) fn copy(&mut self, other: &Self, entry: &Entry) {
        let [id, group, cluster, recording, hypothesis, input] =
            [entry.id, entry.group, entry.cluster, entry.recording, entry.hypothesis, entry.input]
                .map(|span| other.get(span).map_or(Span::NONE, |text| self.store(text)));
        let first = self.references.len();
        other.references(entry).for_each(|reference| self.add_reference(reference));
        let references = first..self.references.len();
        let first = self.numbers.len();
        self.numbers.extend_from_slice(&other.numbers[entry.numbers.clone()]);
        let numbers = first..self.numbers.len();
        let first = self.samples.len();
        for sample in other.samples(entry) {
            let text = other.get(sample.text).map_or(Span::NONE, |text| self.store(text));
            self.samples.push(Sample { text, ..*sample });
        }
        self.entries.push(Entry {
            line: entry.line,
            id,
            group,
            cluster,
            recording,
            hypothesis,
            samples: first..self.samples.len(),
            input,
            references,
            numbers,
        });
    }
}

/// Entries that have been read, and wait to be handed out one by one.
#[derive(Default)]
pub(super) struct Queue {
    pub(super) part: Part,
    released: usize,
}

impl Queue {
    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.part.entries.is_empty()
    }

    /// Adds the next entry to `part`, and returns its line.
    #[inline]
    pub(super) fn release(&mut self, part: &mut Part) -> Option<u64> {
        let entry = self.part.entries.get(self.released)?;
        let line = entry.line;
        part.copy(&self.part, entry);
        self.released += 1;
        if self.released == self.part.entries.len() {
            *self = Self::default();
        }
        Some(line)
    }
}
