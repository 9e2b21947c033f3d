//! A metric with what it measured, of any type.

use std::any::Any;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::analysis::pool::{self, Pool};
use crate::origin::{Origin, Traces};
use crate::reproduce::INPUT_FIELD;
use crate::{
    Cleaning, Details, Error, Keep, Measurements, Metric, Result, ScoreKind, Scores, Signature,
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

    /// Everything that affects the scores.
    fn signature(&self) -> Signature;

    /// Reasons to doubt them.
    fn warnings(&self) -> Vec<String>;

    /// What was done to the input.
    fn notes(&self) -> Vec<String>;

    /// All of the above at once. It is an error if no segment was measured.
    fn scores(&self) -> Result<Scores>;

    /// Adds the segments of `later`. The signatures must agree, but for the number of references.
    fn merge(&mut self, later: &dyn Measured) -> Result<()>;

    /// The measurements, without the metric.
    fn save(&self) -> Value;

    /// Replaces the measurements with what [`save`](Self::save) gave for the same signature.
    fn load(&mut self, saved: &Value) -> Result<()>;

    /// Drops what was kept of each segment beyond `keep`.
    fn retain(&mut self, keep: Keep);

    /// What is known of the input.
    #[doc(hidden)]
    fn origin(&self) -> &Origin;

    #[doc(hidden)]
    fn origin_mut(&mut self) -> &mut Origin;

    /// See [`Metric::is_additive`].
    fn is_additive(&self) -> bool;

    /// An empty pool for this metric, from which [`Analysis`](crate::Analysis) resamples.
    #[doc(hidden)]
    fn pool(&self, most_units: usize) -> Box<dyn Pool>;

    /// A copy.
    fn duplicate(&self) -> Box<dyn Measured>;
}

impl dyn Measured {
    /// Adds to the signature something that was done to the input before the metric saw it.
    pub fn record_input(&mut self, name: &str, value: Value) {
        self.origin_mut().treatment.input.push((format!("{INPUT_FIELD}{name}"), value));
    }

    /// Refuses a metric that is not additive, for which there are no `what`.
    pub(crate) fn check_additive(&self, what: &str) -> Result<()> {
        if self.is_additive() {
            return Ok(());
        }
        let name = self.signature().metric;
        Err(Error::Option(format!(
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
    Box::new(Typed { metric, measurements, origin: Origin::of(Cleaning::None) })
}

/// A `metric`, if it could be built, that has measured nothing: what [`Restore`](crate::registry::Restore) gives.
pub fn unmeasured(metric: Result<impl Metric>) -> Result<Box<dyn Measured>> {
    Ok(measured(Arc::new(metric?), Measurements::default()))
}

struct Typed<M: Metric> {
    metric: Arc<M>,
    measurements: Measurements<M::Stats>,
    origin: Origin,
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

    fn signature(&self) -> Signature {
        self.origin.treatment.sign(self.measurements.tally.signature(&*self.metric))
    }

    fn warnings(&self) -> Vec<String> {
        let mut warnings = self.measurements.tally.warnings(&*self.metric);
        warnings.extend(self.origin.traces.residue.warnings(self.origin.treatment.cleaning));
        warnings
    }

    fn notes(&self) -> Vec<String> {
        self.origin.traces.residue.notes(self.origin.treatment.cleaning)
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
            let signature = |it: &Self| it.origin.treatment.sign(it.metric.signature());
            Arc::ptr_eq(&other.metric, &self.metric)
                && other.origin.treatment == self.origin.treatment
                || signature(other) == signature(self)
        };
        let Some(Self { measurements, origin, .. }) =
            (later as &dyn Any).downcast_ref().filter(is_alike)
        else {
            return Err(Error::Input(format!(
                "statistics with different signatures cannot be merged:\n  {}\n  {}",
                self.signature(),
                later.signature()
            )));
        };
        self.measurements.append(measurements);
        self.origin.traces.add(&origin.traces);
        Ok(())
    }

    fn save(&self) -> Value {
        #[derive(Serialize)]
        struct Saved<'a, S> {
            #[serde(flatten)]
            measurements: &'a Measurements<S>,
            #[serde(flatten)]
            traces: &'a Traces,
        }
        let saved = Saved { measurements: &self.measurements, traces: &self.origin.traces };
        serde_json::to_value(saved).expect("statistics are plain data")
    }

    fn load(&mut self, saved: &Value) -> Result<()> {
        let damaged = |cause| Error::Input(format!("the saved statistics are damaged: {cause}"));
        self.measurements = Measurements::deserialize(saved).map_err(damaged)?;
        self.origin.traces = Traces::deserialize(saved).map_err(damaged)?;
        Ok(())
    }

    fn retain(&mut self, keep: Keep) {
        self.measurements.segment_values.take_if(|_| !keep.values);
        self.measurements.segment_stats.take_if(|_| !keep.stats);
        self.origin.traces.reference_hashes.retain(|_| keep.stats);
    }

    fn origin(&self) -> &Origin {
        &self.origin
    }

    fn origin_mut(&mut self) -> &mut Origin {
        &mut self.origin
    }

    fn is_additive(&self) -> bool {
        self.metric.is_additive()
    }

    fn pool(&self, most_units: usize) -> Box<dyn Pool> {
        pool::new(self.metric.clone(), most_units)
    }

    fn duplicate(&self) -> Box<dyn Measured> {
        let Self { metric, measurements, origin } = self;
        Box::new(Self {
            metric: metric.clone(),
            measurements: measurements.clone(),
            origin: origin.clone(),
        })
    }
}
