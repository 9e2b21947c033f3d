//! A text metric of any type. Types are erased per chunk, so no segment pays for it.

use std::sync::{Arc, Mutex};

use crate::cleaning::Writing;
use crate::{
    Batch, Cleaned, Cleaning, Control, Error, Inputs, Keep, Measured, Measurements, Result,
    ScoreKind, Segment, Signature, TextMetric, measure_batch, measured, select_inputs,
};

/// Buffers that a text this long has grown are not kept for later calls.
const LONG_TEXT_BYTES: usize = 1 << 20;

/// Any [`TextMetric`]. The [`registry`](crate::registry) and [`Settings`](crate::Settings) make them.
pub trait AnyTextMetric: Send + Sync {
    /// The scores that it gives.
    fn kinds(&self) -> &[ScoreKind];

    /// Everything that affects them.
    fn signature(&self) -> Signature;

    /// What is done to the texts before it sees them.
    fn cleaning(&self) -> Cleaning;

    /// What it takes beside the hypothesis.
    fn inputs(&self) -> Inputs;

    /// Whether its statistics add up. If not, it measures all hypotheses at once.
    fn is_additive(&self) -> bool;

    /// Whether it must see all references before it measures.
    fn needs_fit(&self) -> bool;

    /// The metric fitted on the references of `corpus`; `None` if it needs no fitting.
    ///
    /// # Errors
    /// If the references are too few or too long to fit on, or `control` stops the work.
    fn fit(&self, corpus: &Batch, control: Control) -> Result<Option<Arc<dyn AnyTextMetric>>>;

    /// Whether it runs its own threads, and so takes one chunk at a time.
    fn is_heavy(&self) -> bool;

    /// The measurements of no segments.
    fn nothing_yet(&self, keep: Keep) -> Box<dyn Measured>;

    /// Measures some `segments` on this thread, for each system. The metric must need no fitting.
    /// Segments that have had another cleaning than the metric's are cleaned anew.
    ///
    /// # Errors
    /// If a segment lacks an input that the metric needs, or is too long. The error has its index.
    fn measure(&self, segments: &Cleaned, keep: Keep) -> Result<Vec<Box<dyn Measured>>>;

    /// One score of each hypothesis against the same `segment`, which is prepared once. The caller
    /// cleans the texts.
    ///
    /// # Errors
    /// If the metric is not additive, or a text is missing or too long.
    fn score_each(&self, hypotheses: &[&str], segment: Segment, score: usize) -> Result<Vec<f64>>;

    /// See [`TextMetric::score_grid`]. The caller cleans the texts and checks their sizes.
    fn score_grid(
        &self,
        hypotheses: &[&str],
        references: &[&str],
        score: usize,
    ) -> Option<Vec<f64>>;
}

pub(crate) fn erase<M: TextMetric>(metric: M, cleaning: Cleaning) -> Arc<dyn AnyTextMetric> {
    let has_alternatives = metric.transcript_reading().is_some_and(|it| it.has_alternatives);
    let cleaning = cleaning.keeping_alternatives(has_alternatives);
    Arc::new(Typed { metric: Arc::new(metric), cleaning, spare: Mutex::default() })
}

struct Typed<M: TextMetric> {
    metric: Arc<M>,
    cleaning: Cleaning,
    /// Buffers between uses, so that a call for one short pair does not set them up again.
    #[allow(clippy::vec_box, reason = "they are large, and move in and out at every call")]
    spare: Mutex<Vec<Box<M::Prepared>>>,
}

impl<M: TextMetric> Typed<M> {
    fn wrap(&self, measurements: Measurements<M::Stats>) -> Box<dyn Measured> {
        let mut measured = measured(self.metric.clone(), measurements);
        measured.provenance_mut().treatment.cleaning = self.cleaning.clone();
        measured
    }

    fn with_buffers<T>(
        &self,
        keep: bool,
        work: impl FnOnce(&mut M::Prepared) -> Result<T>,
    ) -> Result<T> {
        // Never wait: in a forked child, a lock that another thread held stays locked.
        let mut prepared =
            self.spare.try_lock().ok().and_then(|mut spare| spare.pop()).unwrap_or_default();
        let outcome = work(&mut prepared)?;
        if keep && let Ok(mut spare) = self.spare.try_lock() {
            spare.push(prepared);
        }
        Ok(outcome)
    }
}

fn are_short(texts: &[&str]) -> bool {
    texts.iter().all(|text| text.len() < LONG_TEXT_BYTES)
}

impl<M: TextMetric> AnyTextMetric for Typed<M> {
    fn kinds(&self) -> &[ScoreKind] {
        self.metric.kinds()
    }

    fn signature(&self) -> Signature {
        let mut signature = self.metric.signature();
        self.cleaning.sign(&mut signature);
        signature
    }

    fn cleaning(&self) -> Cleaning {
        self.cleaning.clone()
    }

    fn inputs(&self) -> Inputs {
        M::INPUTS
    }

    fn is_additive(&self) -> bool {
        self.metric.is_additive()
    }

    fn needs_fit(&self) -> bool {
        self.metric.needs_fit()
    }

    fn fit(&self, corpus: &Batch, control: Control) -> Result<Option<Arc<dyn AnyTextMetric>>> {
        let cleaning = if self.needs_fit() { &self.cleaning } else { &Cleaning::None };
        let cleaned = cleaning.apply(corpus, 0..corpus.len());
        let fitted = cleaned.with_texts(|corpus, _| self.metric.fit(corpus, control))?;
        Ok(fitted.map(|metric| erase(metric, self.cleaning.clone())))
    }

    fn is_heavy(&self) -> bool {
        self.metric.is_heavy()
    }

    fn nothing_yet(&self, keep: Keep) -> Box<dyn Measured> {
        self.wrap(Measurements::new(keep))
    }

    fn measure(&self, segments: &Cleaned, keep: Keep) -> Result<Vec<Box<dyn Measured>>> {
        let redone = segments.redone(&self.cleaning);
        let cleaned = redone.as_ref().unwrap_or(segments);
        let restored = M::INPUTS.unclosed_reasoning.then(|| cleaned.with_unclosed_reasoning());
        let cleaned = restored.as_deref().unwrap_or(cleaned);
        let mut writings = Vec::new();
        let systems = cleaned.with_texts(|batch, segments| {
            // A user who turns cleaning off has said that the texts are as they should be.
            if let Some(reading) = self.metric.transcript_reading()
                && self.cleaning != Cleaning::None
            {
                writings =
                    Writing::of_each_system(batch, segments.clone(), &self.cleaning, reading);
            }
            let mut systems = vec![Measurements::new(keep); batch.systems()];
            self.with_buffers(are_short(batch.texts_of(segments.clone())), |prepared| {
                measure_batch(&*self.metric, batch, segments, prepared, &mut systems)
            })?;
            Ok(systems)
        })?;
        let wrap = |(system, measurements)| {
            let mut measured = self.wrap(measurements);
            let traces = &mut measured.provenance_mut().traces;
            traces.residue = cleaned.counts(system, M::INPUTS);
            traces.steps = cleaned.step_counts(system, M::INPUTS);
            traces.writing = writings.get(system).cloned().unwrap_or_default();
            measured
        };
        Ok(systems.into_iter().enumerate().map(wrap).collect())
    }

    fn score_grid(
        &self,
        hypotheses: &[&str],
        references: &[&str],
        score: usize,
    ) -> Option<Vec<f64>> {
        let blank = self.metric.blank_references();
        let select = |text| Some(blank.select(&[text], &mut Vec::new()).ok()?[0]);
        let references: Vec<_> = references.iter().copied().map(select).collect::<Option<_>>()?;
        self.metric.score_grid(hypotheses, &references, score)
    }

    fn score_each(&self, hypotheses: &[&str], segment: Segment, score: usize) -> Result<Vec<f64>> {
        let metric = &*self.metric;
        if !metric.is_additive() {
            let name = metric.signature().metric;
            return Err(Error::usage(format!("{name} scores a set of texts, not pairs")));
        }
        let sides = [hypotheses, segment.source.as_slice(), segment.references];
        sides.iter().try_for_each(|texts| Error::check_sizes(texts))?;
        self.with_buffers(sides.iter().all(|texts| are_short(texts)), |prepared| {
            if metric.is_heavy() {
                let mut batch = Batch::new(hypotheses.len(), 1);
                batch.push(hypotheses.iter().copied(), segment.references.iter().copied());
                if let Some(source) = segment.source {
                    batch = batch.with_sources([source])?;
                }
                metric.preview(&batch, 0..1, prepared)?;
            }
            metric.prepare(select_inputs(metric, segment, &mut Vec::new())?, prepared)?;
            let value = |hypothesis: &&str| {
                Ok(metric.segment_value(&metric.measure(hypothesis, prepared)?, score))
            };
            hypotheses.iter().map(value).collect()
        })
    }
}
