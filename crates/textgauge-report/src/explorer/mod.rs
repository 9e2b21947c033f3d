//! The segments that an HTML page holds, with what each metric made of them.
//!
//! These types serialize to the data that the page's script reads.

mod located;
mod marks;
mod recurring;

use serde::{Serialize, Serializer};
use textgauge_core::Figure;

pub use self::marks::{MarkStyle, Marks, Tokenized};
pub(crate) use self::recurring::{Item, LIST_LENGTH, List, Recurring};

/// The segments of a page.
#[derive(Default)]
pub struct Explorer {
    /// The systems' names, in the order of each segment's outputs.
    pub(crate) systems: Vec<String>,
    pub(crate) metrics: Vec<ExploredMetric>,
    pub(crate) segments: Vec<ExploredSegment>,
    /// For each metric.
    pub(crate) recurring: Vec<Recurring>,
    /// How the segments were chosen, if they are not all.
    pub(crate) selection: Option<String>,
}

/// A metric, in the order in which an output has its scores, figures and marks.
#[derive(Clone, Debug)]
pub struct ExploredMetric {
    /// Its name.
    pub name: String,
    /// The names of its scores.
    pub scores: Vec<String>,
    /// The names of its figures.
    pub figures: &'static [&'static str],
    /// What its marks mean, if it has any.
    pub style: Option<MarkStyle>,
}

/// One row of the explorer.
#[derive(Clone, Debug, Default, Serialize)]
pub struct ExploredSegment {
    /// Its id, or its position from 1.
    pub id: String,
    /// Its group.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// The name of its range of lengths.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub length: Option<String>,
    /// What the systems were given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// Those that are not blank.
    pub references: Vec<String>,
    /// One for each system.
    pub outputs: Vec<Output>,
}

/// What one system made of a segment.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Output {
    /// Its text, or each of its samples.
    pub texts: Vec<String>,
    /// The scores of all metrics.
    #[serde(serialize_with = "cut_short")]
    pub scores: Vec<f64>,
    /// The figures of all metrics.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub figures: Vec<Figure>,
    /// The marks of each metric on the first text.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub marks: Vec<Option<Marks>>,
    /// What is wrong with its health, such as `looping`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub faults: Vec<&'static str>,
    /// For a classifier or a tagger, its labels against the gold ones.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub classes: Option<Classes>,
}

/// The labels of a row, or the types of a sentence's entities.
#[derive(Clone, Debug, Serialize)]
pub struct Classes {
    /// Those on both sides.
    pub right: Vec<String>,
    /// Those on the gold side only.
    pub missed: Vec<String>,
    /// Those that were only predicted.
    pub spurious: Vec<String>,
}

impl Explorer {
    /// An explorer without segments. `selection` says how they are chosen, if they are not all.
    pub fn new(
        systems: Vec<String>,
        metrics: Vec<ExploredMetric>,
        selection: Option<String>,
    ) -> Self {
        let recurring = metrics.iter().map(|_| Recurring::default()).collect();
        Self { systems, metrics, segments: Vec::new(), recurring, selection }
    }

    /// Adds the next segment, and counts its errors and matches.
    pub fn push(&mut self, mut segment: ExploredSegment) {
        for (system, output) in segment.outputs.iter_mut().enumerate() {
            for (marks, recurring) in output.marks.iter_mut().zip(&mut self.recurring) {
                let items = marks.as_mut().map(|marks| std::mem::take(&mut marks.items));
                recurring.add(self.segments.len(), system, items.unwrap_or_default());
            }
        }
        self.segments.push(segment);
    }
}

/// Six decimals are more than a page shows. They are cut off, since rounding could move a score
/// into the next bar of its histogram.
fn cut_short<S: Serializer>(scores: &[f64], serializer: S) -> Result<S::Ok, S::Error> {
    const FLOAT_ERROR: f64 = 1e-4;
    serializer.collect_seq(scores.iter().map(|score| (score * 1e6 + FLOAT_ERROR).floor() / 1e6))
}
