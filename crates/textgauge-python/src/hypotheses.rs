//! One system's output: for each segment a string, a chat or a list of samples.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyString;
use smallvec::SmallVec;
use textgauge::Inputs;

use crate::chat::{holds_messages, is_message, is_one_conversation, last_reply, text_or_reply};
use crate::texts::{is_missing, items};

/// The texts of one system.
#[derive(Default)]
pub(crate) struct Hypotheses {
    /// A loop that scores one pair a call allocates nothing here.
    texts: SmallVec<[PyBackedStr; 1]>,
    /// Where each segment ends in `texts`. It is empty unless the metrics take samples.
    ends: Vec<usize>,
}

impl Hypotheses {
    /// Reads the argument `name` for metrics with these `inputs`. A bare string, message or
    /// conversation is one segment.
    pub(crate) fn read(hyps: &Bound<'_, PyAny>, name: &str, inputs: Inputs) -> PyResult<Self> {
        let only = |text| Self { texts: [text].into(), ends: Vec::new() };
        if is_bare(hyps) || is_missing(hyps) {
            return text_or_reply(hyps.clone(), name).map(only);
        }
        let segments = items(hyps, name)?;
        if is_one_conversation(&segments)? {
            return last_reply(&segments, name).map(only);
        }
        let mut all = Self { texts: SmallVec::with_capacity(segments.len()), ends: Vec::new() };
        for (at, segment) in segments.iter().enumerate() {
            let place = format_args!("{name}[{at}]");
            if inputs.samples {
                all.push_samples(segment, place)?;
            } else {
                all.texts.push(text_or_reply(segment, place)?);
            }
        }
        Ok(all)
    }

    fn push_samples(
        &mut self,
        segment: Bound<'_, PyAny>,
        place: std::fmt::Arguments<'_>,
    ) -> PyResult<()> {
        let list = if is_bare(&segment) { None } else { items(&segment, place).ok() };
        match list {
            None => self.texts.push(text_or_reply(segment, place)?),
            Some(chat) if holds_messages(&chat) => self.texts.push(last_reply(&chat, place)?),
            Some(samples) if samples.is_empty() => {
                let problem = format!("{place} lists no sample; add one, or leave the problem out");
                return Err(PyValueError::new_err(problem));
            }
            Some(samples) => {
                for (nth, sample) in samples.iter().enumerate() {
                    self.texts.push(text_or_reply(sample, format_args!("{place}[{nth}]"))?);
                }
            }
        }
        self.ends.push(self.texts.len());
        Ok(())
    }

    /// The number of segments.
    pub(crate) fn len(&self) -> usize {
        if self.ends.is_empty() { self.texts.len() } else { self.ends.len() }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.texts.is_empty()
    }

    /// Whether some segment has several samples.
    pub(crate) fn has_samples(&self) -> bool {
        self.len() < self.texts.len()
    }

    /// The hypothesis of a segment, or its samples.
    #[inline]
    pub(crate) fn of_segment(&self, at: usize) -> &[PyBackedStr] {
        if self.ends.is_empty() {
            return &self.texts[at..=at];
        }
        let start = at.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        &self.texts[start..self.ends[at]]
    }

    /// All texts, one segment after another.
    pub(crate) fn texts(&self) -> impl Iterator<Item = &str> {
        self.texts.iter().map(|text| &**text)
    }
}

/// Whether `value` is a single text, and no list.
#[inline]
pub(crate) fn is_bare(value: &Bound<'_, PyAny>) -> bool {
    value.is_instance_of::<PyString>() || is_message(value)
}
