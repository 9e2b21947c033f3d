//! Hypotheses and references as people hold them, lined up by position.

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyList, PyString};
use smallvec::{SmallVec, smallvec};
use textgauge::{Batch, BuiltMetrics, Inputs, Keep, Mistake, warning};

use crate::chat::{holds_messages, is_one_conversation, last_reply, text_or_reply};
use crate::hypotheses::{Hypotheses, is_bare};
use crate::texts::{is_missing, items, texts};
use crate::warnings::warn;

/// The references of some segments, and their sources if those were given.
#[derive(Default)]
pub(crate) struct References {
    /// A loop that scores one pair a call allocates nothing here, nor for `ends`.
    texts: SmallVec<[PyBackedStr; 1]>,
    /// Where each segment ends in `texts`.
    ends: SmallVec<[usize; 1]>,
    /// The length of each segment's list, missing ones included, if all have one of equal length.
    width: Option<usize>,
    /// One for each segment.
    pub(crate) sources: Option<Vec<PyBackedStr>>,
}

impl References {
    /// Reads whichever of the arguments `refs` and `reference_sets` is given.
    pub(crate) fn extract(
        refs: Option<&Bound<'_, PyAny>>,
        reference_sets: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Self> {
        match (refs, reference_sets) {
            (Some(refs), None) => Self::by_segment(refs),
            (None, Some(sets)) => Self::by_set(sets),
            (None, None) => Err(PyTypeError::new_err("give refs or reference_sets")),
            _ => Err(PyTypeError::new_err("give refs or reference_sets, not both")),
        }
    }

    /// For each segment a string, a chat or a list of those. A bare one is one segment.
    pub(crate) fn by_segment(refs: &Bound<'_, PyAny>) -> PyResult<Self> {
        let only = |text| Self { texts: [text].into(), ends: [1].into(), ..Self::default() };
        if is_bare(refs) {
            return text_or_reply(refs.clone(), "refs").map(only);
        }
        let segments = items(refs, "refs")?;
        if is_one_conversation(&segments)? {
            return last_reply(&segments, "refs").map(only);
        }
        let mut all = Self::with_capacity(segments.len(), 1);
        for (at, segment) in segments.iter().enumerate() {
            let is_single = is_bare(&segment)
                || !segment.is_instance_of::<PyList>() && !segment.hasattr("__iter__")?;
            let mut width = None;
            if is_single {
                all.push(segment, format_args!("refs[{at}]"))?;
            } else {
                let list = items(&segment, format_args!("refs[{at}]"))?;
                if holds_messages(&list) {
                    all.texts.push(last_reply(&list, format_args!("refs[{at}]"))?);
                } else {
                    width = Some(list.len());
                    for (nth, item) in list.iter().enumerate() {
                        all.push(item, format_args!("refs[{at}][{nth}]"))?;
                    }
                }
            }
            all.width = width.filter(|_| at == 0 || all.width == width);
            all.ends.push(all.texts.len());
        }
        Ok(all)
    }

    /// One list per reference file.
    fn by_set(sets: &Bound<'_, PyAny>) -> PyResult<Self> {
        let sets = items(sets, "reference_sets")?;
        let read = |(nth, set)| items(&set, format_args!("reference_sets[{nth}]"));
        let sets: Vec<_> = sets.iter().enumerate().map(read).collect::<PyResult<_>>()?;
        let count = sets.first().map_or(0, |set| set.len());
        if let Some(nth) = sets.iter().position(|set| set.len() != count) {
            return Err(PyValueError::new_err(format!(
                "reference_sets[{nth}] has {} references but reference_sets[0] has {count}; put \
                 None where a set lacks one",
                sets[nth].len()
            )));
        }
        let mut all = Self { width: Some(sets.len()), ..Self::with_capacity(count, sets.len()) };
        for at in 0..count {
            for (nth, set) in sets.iter().enumerate() {
                all.push(set.get_item(at)?, format_args!("reference_sets[{nth}][{at}]"))?;
            }
            all.ends.push(all.texts.len());
        }
        Ok(all)
    }

    fn with_capacity(segments: usize, each: usize) -> Self {
        Self {
            texts: SmallVec::with_capacity(segments * each),
            ends: SmallVec::with_capacity(segments),
            ..Self::default()
        }
    }

    fn push(&mut self, item: Bound<'_, PyAny>, place: std::fmt::Arguments<'_>) -> PyResult<()> {
        if item.is_instance_of::<PyString>() || !is_missing(&item) {
            self.texts.push(text_or_reply(item, place)?);
        }
        Ok(())
    }

    /// The number of segments.
    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    /// Each segment's references.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &[PyBackedStr]> + Clone {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        starts.zip(&self.ends).map(|(start, &end)| &self.texts[start..end])
    }

    /// A batch with the hypotheses of `systems`, each of which has one for every segment.
    pub(crate) fn batch<'a>(&'a self, systems: &'a [Hypotheses]) -> Batch<'a> {
        let mut batch = Batch::new(systems.len(), self.len());
        let has_samples = systems.iter().any(Hypotheses::has_samples);
        for (at, references) in self.iter().enumerate() {
            let references = references.iter().map(|text| &**text);
            let outputs = systems.iter().map(|system| system.of_segment(at));
            if has_samples {
                batch.push_samples(outputs.map(|all| all.iter().map(|text| &**text)), references);
            } else {
                batch.push(outputs.map(|only| &*only[0]), references);
            }
        }
        match &self.sources {
            Some(sources) => batch.with_sources(sources).expect("their number was checked"),
            None => batch,
        }
    }

    /// Reads the argument `sources`, which must have one text for each segment.
    pub(crate) fn read_sources(&self, sources: &Bound<'_, PyAny>) -> PyResult<Vec<PyBackedStr>> {
        let sources = texts(sources, "sources")?;
        if sources.len() != self.len() {
            return Err(PyValueError::new_err(format!(
                "sources has length {}, not {}; give each segment one source",
                sources.len(),
                self.len()
            )));
        }
        Ok(sources)
    }

    /// Refuses the hypotheses in the argument `name` unless there is one for each segment.
    pub(crate) fn check_count(&self, name: &str, count: usize) -> PyResult<()> {
        if count == self.len() {
            return Ok(());
        }
        let remedy = if self.width == Some(count) {
            "they look transposed: refs[i] holds the references of segment i, and \
             reference_sets takes one list per reference file"
        } else {
            "give each hypothesis one reference or one list of references"
        };
        let (found, first) = (self.len(), count.min(self.len()));
        Err(PyValueError::new_err(format!(
            "{name} has length {count} but the references have length {found}, so index {first} \
             has no partner; {remedy}"
        )))
    }
}

/// The arguments that hold a text metric's input.
#[derive(Clone, Copy)]
pub(crate) struct Arguments<'a, 'py> {
    pub(crate) hyps: &'a Bound<'py, PyAny>,
    pub(crate) refs: Option<&'a Bound<'py, PyAny>>,
    pub(crate) reference_sets: Option<&'a Bound<'py, PyAny>>,
    pub(crate) sources: Option<&'a Bound<'py, PyAny>>,
}

impl Arguments<'_, '_> {
    /// Refuses inputs that none of the `built` metrics takes, and the lack of sources that one does.
    #[inline]
    pub(crate) fn check_taken(&self, built: &BuiltMetrics) -> PyResult<()> {
        let name = built.names[0];
        let problem = if self.sources.is_some() && !built.inputs.takes_source() {
            format!("{name} takes no sources")
        } else if self.refs.or(self.reference_sets).is_some() && !built.inputs.takes_references() {
            format!("{name} takes no references")
        } else if self.sources.is_none() && built.inputs.takes_source() {
            let at = built.metrics.iter().position(|metric| metric.inputs().takes_source());
            let name = built.names[at.unwrap_or_default()];
            format!("{name} needs sources=, the text that each hypothesis was made from")
        } else {
            return Ok(());
        };
        Err(PyTypeError::new_err(problem))
    }
}

/// One system's hypotheses, with their references and any sources.
pub(crate) struct Segments {
    pub(crate) hypotheses: Hypotheses,
    pub(crate) references: References,
    /// Whether `hyps` was a single text, and not a list.
    is_bare: bool,
    /// Whether the references came as `refs`, and not as `reference_sets`.
    is_by_segment: bool,
}

impl Segments {
    /// Reads the arguments `hyps` and `refs` of a metric that takes these `inputs`.
    pub(crate) fn extract(
        hyps: &Bound<'_, PyAny>,
        refs: &Bound<'_, PyAny>,
        inputs: Inputs,
    ) -> PyResult<Self> {
        let given = Arguments { hyps, refs: Some(refs), reference_sets: None, sources: None };
        let segments = Self::named("hyps", given, inputs)?;
        segments.examined_batch(hyps.py(), Keep::NOTHING)?;
        Ok(segments)
    }

    /// Reads the input of the `built` metrics.
    pub(crate) fn read(given: Arguments<'_, '_>, built: &BuiltMetrics) -> PyResult<Self> {
        given.check_taken(built)?;
        Self::named("hyps", given, built.inputs)
    }

    /// Errors call the hypotheses `name`.
    pub(crate) fn named(
        name: &str,
        Arguments { hyps, refs, reference_sets, sources }: Arguments<'_, '_>,
        inputs: Inputs,
    ) -> PyResult<Self> {
        let hypotheses = Hypotheses::read(hyps, name, inputs)?;
        let mut references = match refs.or(reference_sets) {
            None if !inputs.needs_references() => {
                References { ends: smallvec![0; hypotheses.len()], ..References::default() }
            }
            _ => References::extract(refs, reference_sets)?,
        };
        let is_bare = is_bare(hyps);
        if is_bare
            && refs.is_some()
            && references.len() > 1
            && references.iter().all(|texts| texts.len() <= 1)
        {
            references.ends = smallvec![references.texts.len()];
            references.width = None;
        }
        references.check_count(name, hypotheses.len())?;
        references.sources = sources.map(|it| references.read_sources(it)).transpose()?;
        Ok(Self { hypotheses, references, is_bare, is_by_segment: refs.is_some() })
    }

    /// The batch, unless its texts show a mistake. A call that may `keep` each segment's score may
    /// be a reward, so there no content of a hypothesis raises: a likely mistake is a warning.
    pub(crate) fn examined_batch(&self, py: Python<'_>, keep: Keep) -> PyResult<Batch<'_>> {
        let batch = self.batch();
        let (given, other) = if self.is_by_segment {
            ("refs", "reference_sets")
        } else {
            ("reference_sets", "refs")
        };
        let problem = match Mistake::find(&batch) {
            Some(Mistake::FileNames) if self.is_bare => {
                "hyps and refs name files; read them with textgauge.read, or put each in a list to \
                 score the names"
                    .into()
            }
            Some(Mistake::TokenLists(at)) if self.is_by_segment => format!(
                "refs[{at}] looks like a list of tokens, which would each count as a reference; \
                 join them with \" \".join(tokens), or pass true alternatives as reference_sets"
            ),
            Some(Mistake::Transposed) => format!(
                "{given} look transposed, since {given}[0][1] and {given}[1][0] each match the \
                 other's segment; pass the same lists as {other}, or if they are right, \
                 {other}=zip(*{given})"
            ),
            Some(mistake @ (Mistake::PrintedLists(_) | Mistake::Parts(_)))
                if self.is_by_segment =>
            {
                return warn(py, [mistake.warning()]).map(|()| batch);
            }
            _ => return Ok(batch),
        };
        if self.is_by_segment && !keep.values {
            return Err(PyValueError::new_err(problem));
        }
        warn(py, [warning!(Input, "{problem}")]).map(|()| batch)
    }

    pub(crate) fn batch(&self) -> Batch<'_> {
        self.references.batch(std::slice::from_ref(&self.hypotheses))
    }
}
