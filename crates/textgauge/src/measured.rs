//! A metric with what it measured, of any type.

use std::any::Any;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::analysis::pool::{self, Pool};
use crate::provenance::{Provenance, Traces};
use crate::reproduce::INPUT_FIELD;
use crate::{
    Cleaning, ComparedToken, Details, Error, Figure, Keep, MeasuredRows, Measurements, Message,
    Metric, Mistake, Result, ScoreKind, Scores, Signature, Warning,
};

/// Any [`Metric`] together with its [`Measurements`] of one system. [`measured`] makes one.
///
/// Methods take the position of a score in [`kinds`](Self::kinds). They work out only what is
/// asked for, which matters when a loop scores one pair at a time.
pub trait Measured: Any + Send + Sync {
    /// The scores that the metric gives.
    fn kinds(&self) -> &[ScoreKind];

    /// How many segments were measured.
    fn segments(&self) -> u64;

    /// The corpus value of a score. It means nothing before any segment is measured.
    fn value(&self, score: usize) -> f64;

    /// The figures behind it.
    fn details(&self, score: usize) -> Details;

    /// Each segment's value, if those were kept.
    fn per_segment(&self, score: usize) -> Option<Vec<f64>>;

    /// See [`Metric::figure_names`].
    fn figure_names(&self) -> &'static [&'static str];

    /// Each segment's [figures](Metric::figures), if their statistics were kept.
    fn segment_figures(&self) -> Option<Vec<Vec<Figure>>>;

    /// See [`Metric::compared_tokens`].
    fn compared_tokens(&self, text: &str, references: &[&str]) -> Option<Vec<ComparedToken>>;

    /// Everything that affects the scores.
    fn signature(&self) -> Signature;

    /// Reasons to doubt them.
    fn warnings(&self) -> Vec<Warning>;

    /// What was done to the input.
    fn notes(&self) -> Vec<Message>;

    /// All of the above at once.
    ///
    /// # Errors
    /// If no segment was measured.
    fn scores(&self) -> Result<Scores>;

    /// Adds the segments of `later`. The signatures must agree, but for the number of references.
    ///
    /// # Errors
    /// If the signatures differ, or the metric is not additive.
    fn merge(&mut self, later: &dyn Measured) -> Result<()>;

    /// The measurements, without the metric.
    fn save(&self) -> Value;

    /// Replaces the measurements with what [`save`](Self::save) gave for the same signature.
    ///
    /// # Errors
    /// If `saved` is not of this metric's shape.
    fn load(&mut self, saved: &Value) -> Result<()>;

    /// Drops what was kept of each segment beyond `keep`.
    fn retain(&mut self, keep: Keep);

    /// Moves the scores of each segment `i` to the position `origins[i]`.
    #[doc(hidden)]
    fn reorder_values(&mut self, origins: &[usize]);

    /// What is known of the input.
    #[doc(hidden)]
    fn provenance(&self) -> &Provenance;

    #[doc(hidden)]
    fn provenance_mut(&mut self) -> &mut Provenance;

    /// See [`Metric::skipped`].
    fn skipped(&self) -> Option<u64>;

    /// See [`Metric::is_additive`].
    fn is_additive(&self) -> bool;

    /// See [`Metric::finds_faults`].
    fn finds_faults(&self) -> bool;

    /// An empty pool for this metric, from which [`Analysis`](crate::Analysis) resamples.
    #[doc(hidden)]
    fn pool(&self) -> Pool;

    /// A copy.
    fn duplicate(&self) -> Box<dyn Measured>;
}

impl dyn Measured {
    /// Adds to the signature something that was done to the input before the metric saw it.
    pub fn record_input(&mut self, name: &str, value: Value) {
        self.provenance_mut().treatment.input.push((format!("{INPUT_FIELD}{name}"), value));
    }

    /// Refuses a metric that is not additive, for which there are no `what`.
    pub(crate) fn check_additive(&self, what: &str) -> Result<()> {
        if self.is_additive() {
            return Ok(());
        }
        let name = self.signature().metric;
        Err(Error::usage(format!(
            "{name} describes the whole input and is no sum over segments, so it has no {what}"
        )))
    }

    /// The metric and its measurements, if it is an `M`.
    pub fn downcast<M: Metric>(&self) -> Option<(&Arc<M>, &Measurements<M::Stats>)> {
        let typed: &Typed<M> = (self as &dyn Any).downcast_ref()?;
        Some((&typed.metric, &typed.measurements))
    }
}

impl Clone for Box<dyn Measured> {
    fn clone(&self) -> Self {
        self.duplicate()
    }
}

/// Erases the type of `metric`.
pub fn measured<M: Metric>(
    metric: Arc<M>,
    measurements: Measurements<M::Stats>,
) -> Box<dyn Measured> {
    Box::new(Typed { metric, measurements, provenance: Provenance::of(Cleaning::None) })
}

/// A `metric`, if it could be built, that has measured nothing: what [`Restore`](crate::registry::Restore) gives.
///
/// # Errors
/// That of `metric`.
pub fn unmeasured(metric: Result<impl Metric>) -> Result<Box<dyn Measured>> {
    Ok(measured(Arc::new(metric?), Measurements::default()))
}

/// What [`measured`] was given, and what has been learnt of the input since.
pub(crate) fn into_parts<M: Metric + Clone>(
    erased: Box<dyn Measured>,
) -> Result<(MeasuredRows<M>, Provenance)> {
    let other_metric = |_| Error::input("the statistics are of another metric");
    let typed = (erased as Box<dyn Any>).downcast::<Typed<M>>().map_err(other_metric)?;
    let metric = Arc::unwrap_or_clone(typed.metric);
    Ok((MeasuredRows { metric, measurements: typed.measurements }, typed.provenance))
}

struct Typed<M: Metric> {
    metric: Arc<M>,
    measurements: Measurements<M::Stats>,
    provenance: Provenance,
}

impl<M: Metric> Measured for Typed<M> {
    fn kinds(&self) -> &[ScoreKind] {
        self.metric.kinds()
    }

    fn segments(&self) -> u64 {
        self.measurements.tally.segments
    }

    fn value(&self, score: usize) -> f64 {
        self.measurements.tally.value(&*self.metric, score)
    }

    fn details(&self, score: usize) -> Details {
        self.metric.details(&self.measurements.tally.stats, score)
    }

    fn per_segment(&self, score: usize) -> Option<Vec<f64>> {
        self.measurements.per_segment(&*self.metric, score)
    }

    fn figure_names(&self) -> &'static [&'static str] {
        self.metric.figure_names()
    }

    fn segment_figures(&self) -> Option<Vec<Vec<Figure>>> {
        let kept = self.measurements.segment_stats.as_ref()?;
        Some((0..self.segments() as usize).map(|at| self.metric.figures(kept.of(at))).collect())
    }

    fn compared_tokens(&self, text: &str, references: &[&str]) -> Option<Vec<ComparedToken>> {
        self.metric.compared_tokens(text, references)
    }

    fn signature(&self) -> Signature {
        self.provenance.treatment.sign(self.measurements.tally.signature(&*self.metric))
    }

    fn warnings(&self) -> Vec<Warning> {
        let mut warnings = self.measurements.tally.warnings(&*self.metric);
        let Provenance { traces, treatment } = &self.provenance;
        warnings.extend(traces.residue.warnings(&treatment.cleaning));
        warnings.extend(traces.steps.warning(&treatment.cleaning));
        warnings.extend(traces.writing.warning());
        warnings.extend(traces.mistake.map(Mistake::warning));
        warnings
    }

    fn notes(&self) -> Vec<Message> {
        let Provenance { traces, treatment } = &self.provenance;
        let mut notes = traces.residue.notes(&treatment.cleaning);
        notes.extend(traces.steps.notes(&treatment.cleaning));
        notes.extend(traces.notes.iter().map(Message::from));
        notes.extend(self.metric.notes(&self.measurements.tally.stats));
        notes
    }

    fn scores(&self) -> Result<Scores> {
        let mut scores = self.measurements.scores(&*self.metric)?;
        for score in &mut scores.0 {
            score.signature = self.signature();
            score.warnings = self.warnings();
            score.notes = self.notes();
        }
        Ok(scores)
    }

    fn merge(&mut self, later: &dyn Measured) -> Result<()> {
        later.check_additive("merged statistics")?;
        let is_alike = |other: &&Self| {
            let signature = |it: &Self| it.provenance.treatment.sign(it.metric.signature());
            Arc::ptr_eq(&other.metric, &self.metric)
                && other.provenance.treatment == self.provenance.treatment
                || signature(other) == signature(self)
        };
        let Some(Self { measurements, provenance, .. }) =
            (later as &dyn Any).downcast_ref().filter(is_alike)
        else {
            return Err(Error::input(format!(
                "statistics with different signatures cannot be merged:\n  {}\n  {}",
                self.signature(),
                later.signature()
            )));
        };
        self.measurements.append(measurements);
        self.provenance.traces.add(&provenance.traces);
        Ok(())
    }

    fn save(&self) -> Value {
        #[derive(Serialize)]
        #[serde(bound = "S: crate::Stats")]
        struct Saved<'a, S> {
            #[serde(flatten)]
            measurements: &'a Measurements<S>,
            #[serde(flatten)]
            traces: &'a Traces,
        }
        let saved = Saved { measurements: &self.measurements, traces: &self.provenance.traces };
        serde_json::to_value(saved).expect("statistics are plain data")
    }

    fn load(&mut self, saved: &Value) -> Result<()> {
        let damaged = |cause| Error::input(format!("the saved statistics are damaged: {cause}"));
        self.measurements = Measurements::deserialize(saved).map_err(damaged)?;
        self.provenance.traces = Traces::deserialize(saved).map_err(damaged)?;
        Ok(())
    }

    fn retain(&mut self, keep: Keep) {
        self.measurements.segment_values.take_if(|_| !keep.values);
        self.measurements.segment_stats.take_if(|_| !keep.stats);
        self.provenance.traces.reference_hashes.retain(|_| keep.stats);
        self.provenance.traces.faults.each.retain(|_| keep.stats);
    }

    fn reorder_values(&mut self, origins: &[usize]) {
        let width = self.metric.kinds().len();
        let Some(values) = &mut self.measurements.segment_values else { return };
        for (scores, origin) in values.clone().chunks(width).zip(origins) {
            values[origin * width..][..width].copy_from_slice(scores);
        }
    }

    fn provenance(&self) -> &Provenance {
        &self.provenance
    }

    fn provenance_mut(&mut self) -> &mut Provenance {
        &mut self.provenance
    }

    fn skipped(&self) -> Option<u64> {
        self.metric.skipped(&self.measurements.tally.stats)
    }

    fn is_additive(&self) -> bool {
        self.metric.is_additive()
    }

    fn finds_faults(&self) -> bool {
        self.metric.finds_faults()
    }

    fn pool(&self) -> Pool {
        pool::new::<M>()
    }

    fn duplicate(&self) -> Box<dyn Measured> {
        let Self { metric, measurements, provenance } = self;
        Box::new(Self {
            metric: metric.clone(),
            measurements: measurements.clone(),
            provenance: provenance.clone(),
        })
    }
}
