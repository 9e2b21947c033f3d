//! A metric with what it measured, of any type.

use std::any::Any;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use crate::{Details, Error, Measurements, Metric, Result, ScoreKind, Scores, Signature};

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

    /// All of the above at once. It is an error if no segment was measured.
    fn scores(&self) -> Result<Scores>;

    /// Adds the segments of `later`. The signatures must agree, but for the number of references.
    fn merge(&mut self, later: &dyn Measured) -> Result<()>;

    /// The measurements, without the metric.
    fn save(&self) -> Value;

    /// Replaces the measurements with what [`save`](Self::save) gave for the same signature.
    fn load(&mut self, saved: &Value) -> Result<()>;

    /// A copy.
    fn duplicate(&self) -> Box<dyn Measured>;
}

impl dyn Measured {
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
    Box::new(Typed { metric, measurements })
}

struct Typed<M: Metric> {
    metric: Arc<M>,
    measurements: Measurements<M::Stats>,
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
        self.measurements.tally.signature(&*self.metric)
    }

    fn warnings(&self) -> Vec<String> {
        self.measurements.tally.warnings(&*self.metric)
    }

    fn scores(&self) -> Result<Scores> {
        self.measurements.scores(&*self.metric)
    }

    fn merge(&mut self, later: &dyn Measured) -> Result<()> {
        let is_alike = |other: &Arc<M>| {
            Arc::ptr_eq(other, &self.metric) || other.signature() == self.metric.signature()
        };
        let Some((_, measurements)) = later.downcast::<M>().filter(|(other, _)| is_alike(other))
        else {
            return Err(Error::Input(format!(
                "statistics with different signatures cannot be merged:\n  {}\n  {}",
                self.signature(),
                later.signature()
            )));
        };
        self.measurements.append(measurements);
        Ok(())
    }

    fn save(&self) -> Value {
        serde_json::to_value(&self.measurements).expect("statistics are plain data")
    }

    fn load(&mut self, saved: &Value) -> Result<()> {
        self.measurements = Measurements::deserialize(saved)
            .map_err(|cause| Error::Input(format!("the saved statistics are damaged: {cause}")))?;
        Ok(())
    }

    fn duplicate(&self) -> Box<dyn Measured> {
        measured(self.metric.clone(), self.measurements.clone())
    }
}
