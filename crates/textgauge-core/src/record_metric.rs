//! Metrics whose input is columns of labels, numbers or lists, and not pairs of texts.

use crate::columns::{ColumnSpec, Columns, Label};
use crate::{Config, Keep, Measurements, Metric, Result, Scores, Threads};

/// The options of a metric of records. From [`COLUMNS`](Self::COLUMNS) follow its command, its
/// readers, its Python function and scorer, and the form of its fixtures.
///
/// The trait is the config's and not the metric's, since the input may decide what the metric is:
/// which class each column of scores stands for, say.
pub trait RecordConfig: Config {
    /// The metric that these options describe.
    type Metric: Metric + Clone;

    /// Its input, in the order of the Python function's parameters.
    const COLUMNS: &'static [ColumnSpec];

    /// Its input under these options, which may change the kind of a column and nothing else.
    fn columns(&self) -> &'static [ColumnSpec] {
        Self::COLUMNS
    }

    /// Refuses options that suit no input, before any is read.
    ///
    /// # Errors
    /// If an option's value makes no sense.
    fn check(&self) -> Result<()> {
        Ok(())
    }

    /// Measures some rows, which may be only a part of the input. The measurements of parts add up.
    ///
    /// # Errors
    /// If the columns do not fit each other or the options. A faulty row is an
    /// [`Error::Segment`](crate::Error::Segment).
    fn measure_columns(
        &self,
        columns: &Columns,
        keep: Keep,
        threads: Threads,
    ) -> Result<MeasuredRows<Self::Metric>>;

    /// Fixes what depends on the whole input, such as the list of labels, once all rows of the named
    /// `systems` are measured. Their scores, groups and resamples then compare.
    ///
    /// # Errors
    /// If the options do not suit the whole input.
    fn conclude(_systems: &mut [(&str, MeasuredRows<Self::Metric>)]) -> Result<()> {
        Ok(())
    }

    /// Whether a cell of labels is to be read as a set of them.
    fn has_label_sets(&self) -> bool {
        false
    }

    /// Refuses a tag that these options cannot read, so that a reader can name its line.
    ///
    /// # Errors
    /// If `tag` is none.
    fn check_tag(&self, _tag: &Label) -> Result<()> {
        Ok(())
    }

    /// Scores the whole input of one system.
    ///
    /// # Errors
    /// As [`measure_columns`](Self::measure_columns), and if there is no row.
    fn score_columns(&self, columns: &Columns) -> Result<Scores> {
        let measured = self.measure_columns(columns, Keep::NOTHING, Threads::Auto)?;
        let mut systems = [("the system", measured)];
        Self::conclude(&mut systems)?;
        let [(_, MeasuredRows { metric, measurements })] = systems;
        measurements.scores(&metric)
    }
}

/// A metric, and what it measured on some rows.
#[derive(Clone, Debug)]
pub struct MeasuredRows<M: Metric> {
    /// The metric.
    pub metric: M,
    /// The sum of the rows, and what was kept of each.
    pub measurements: Measurements<M::Stats>,
}
