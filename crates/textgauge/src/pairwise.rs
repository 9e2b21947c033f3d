//! Every hypothesis against every reference, for minimum-Bayes-risk decoding.

use crate::{AnyTextMetric, Batch, Error, Result, Threads, parallel};

/// The most cells of a matrix: 2 GiB of scores.
const MAX_CELLS: usize = 1 << 28;

/// The segment scores of each of `hypotheses` (rows) against the references of each segment of
/// `references` (columns), row by row.
///
/// `score` is a position in the metric's kinds. `check` is called now and then on the calling
/// thread, and stops the work by returning an error.
pub fn pairwise(
    metric: &dyn AnyTextMetric,
    score: usize,
    hypotheses: &[&str],
    references: &Batch,
    threads: Threads,
    mut check: impl FnMut() -> Result<()>,
) -> Result<Vec<f64>> {
    let width = references.len();
    let cells = hypotheses.len().saturating_mul(width);
    Error::check_limit("the number of cells in a matrix", cells, MAX_CELLS)?;
    let fitted = metric.fit(references, threads)?;
    let metric = fitted.as_deref().unwrap_or(metric);

    let column_bytes: usize = hypotheses.iter().map(|text| text.len() + 1).sum();
    let (threads, chunk_bytes) = parallel::plan(threads, metric.is_heavy());
    let columns_per_chunk = chunk_bytes.div_ceil(column_bytes.max(1));
    let starts = (0..width).step_by(columns_per_chunk);
    let score_column = |column| {
        let values = metric.score_each(hypotheses, references.references(column), score);
        Ok((column, values.map_err(|error| error.in_segment(column))?))
    };
    let mut matrix = vec![0.0; cells];
    parallel::run(
        threads,
        starts.map(|start| Ok(start..width.min(start + columns_per_chunk))),
        || (),
        |(), columns| columns.map(score_column).collect(),
        |columns: Vec<(usize, Vec<f64>)>| {
            for (column, values) in columns {
                matrix.chunks_mut(width).zip(values).for_each(|(row, value)| row[column] = value);
            }
            check()
        },
    )?;
    Ok(matrix)
}
