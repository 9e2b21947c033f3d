//! Every hypothesis against every reference, for minimum-Bayes-risk decoding.

use std::ops::Range;

use crate::message::option;
use crate::{
    AnyTextMetric, AsControl, Batch, Cleaning, Control, Error, Result, Warning, message, parallel,
    unknown_name,
};

/// The most cells of a matrix: 2 GiB of scores.
const MAX_CELLS: usize = 1 << 28;

/// The most texts, and about the most bytes, along a side of one unit of work.
const TILE_TEXTS: usize = 256;
const TILE_BYTES: usize = 256 << 10;

/// With fewer texts on a side, indexing them all at once does not pay.
const FEWEST_FOR_GRID: usize = 8;

/// The segment scores of each of `hypotheses` (rows) against each segment of `references`
/// (columns), row by row. A metric that takes a source takes that of the column.
///
/// `score` is a position in the metric's kinds; see [`pairwise_score`].
///
/// # Errors
/// If the metric scores no pairs, a text is too long, the matrix is too large, or `control` stops
/// the work.
pub fn pairwise(
    metric: &dyn AnyTextMetric,
    score: usize,
    hypotheses: &[&str],
    references: &Batch,
    control: impl AsControl,
) -> Result<Vec<f64>> {
    let control = control.as_control();
    let rows = Batch::of_references(hypotheses);
    let cleaned_rows = metric.cleaning().apply(&rows, 0..rows.len());
    let fitted = metric.fit(references, control)?;
    let metric = fitted.as_deref().unwrap_or(metric);
    cleaned_rows
        .with_texts(|rows, all| fill(metric, score, rows.texts_of(all), references, control))
}

/// The position of the score called `name`, or else of the metric's only one.
///
/// # Errors
/// If there is no such score, or there are several and none is named.
pub fn pairwise_score(metric: &dyn AnyTextMetric, name: Option<&str>) -> Result<usize> {
    let names: Vec<&str> = metric.kinds().iter().map(|kind| &*kind.name).collect();
    match name {
        Some(name) => {
            let position = names.iter().position(|known| *known == name);
            position.ok_or_else(|| unknown_name("score", name, names))
        }
        None if names.len() == 1 => Ok(0),
        None => {
            let choices = names.join(", ");
            Err(Error::usage(message!("choose one of {choices} with {}", option("score"))))
        }
    }
}

/// Doubts about the texts of a [`pairwise`] matrix, which has no place for them.
pub fn pairwise_warnings(
    metric: &dyn AnyTextMetric,
    hypotheses: &[&str],
    references: &Batch,
) -> Vec<Warning> {
    let mut rows = Batch::new(1, hypotheses.len());
    hypotheses.iter().for_each(|&text| rows.push([text], []));
    let cleaning = metric.cleaning();
    let mut found = cleaning.apply(&rows, 0..rows.len()).counts(0, metric.inputs());
    // Residue in the references alone is no reason for doubt if it is removed.
    if *cleaning.residue() == Cleaning::WarnOnly || !found.is_empty() {
        let columns = Cleaning::WarnOnly.apply(references, 0..references.len());
        found.add(&columns.counts(0, metric.inputs()));
    }
    let mut warnings = found.warnings(&cleaning);
    warnings.extend(hypotheses.iter().find_map(|text| cleaning.warning_for(text)));
    warnings
}

/// The matrix of `hypotheses` that are clean. The references are cleaned tile by tile.
fn fill(
    metric: &dyn AnyTextMetric,
    score: usize,
    hypotheses: &[&str],
    references: &Batch,
    control: Control,
) -> Result<Vec<f64>> {
    let width = references.len();
    let cells = hypotheses.len().saturating_mul(width);
    Error::check_limit("the number of cells in a matrix", cells, MAX_CELLS)?;
    Error::check_sizes(hypotheses)?;
    for column in 0..width {
        Error::check_sizes(references.references(column)).map_err(|e| e.in_segment(column))?;
    }
    let singles = single_references(references).filter(|singles| {
        !references.has_sources()
            && singles.len().min(hypotheses.len()) >= FEWEST_FOR_GRID
            && singles.iter().chain(hypotheses).all(|text| text.len() <= TILE_BYTES)
            && metric.score_grid(&[], &[], score).is_some()
    });

    let (control, chunk_bytes) = parallel::plan(control, metric.is_heavy());
    // Pair by pair, a reference is prepared once for each run of rows, so those runs are long.
    let most_rows = if singles.is_some() { TILE_TEXTS } else { usize::MAX };
    let tiles = runs(hypotheses, most_rows).flat_map(|rows| {
        let bytes: usize = hypotheses[rows.clone()].iter().map(|text| text.len() + 1).sum();
        let step = chunk_bytes.div_ceil(bytes);
        let columns: Vec<_> = match &singles {
            Some(singles) => runs(singles, TILE_TEXTS).collect(),
            None => (0..width).step_by(step).map(|at| at..width.min(at + step)).collect(),
        };
        columns.into_iter().map(move |columns| Ok((rows.clone(), columns)))
    });
    let score_tile = |rows: &[&str], references: &Batch, columns: Range<usize>| {
        let grid = |_| metric.score_grid(rows, references.texts_of(columns.clone()), score);
        if let Some(values) = singles.as_ref().and_then(grid) {
            return Ok(values);
        }
        columns.into_iter().try_fold(Vec::new(), |mut values, column| {
            let more = metric.score_each(rows, references.segment(column), score);
            values.extend(more.map_err(|error| error.in_segment(column))?);
            Ok(values)
        })
    };
    let mut matrix = vec![0.0; cells];
    parallel::run(
        control,
        tiles,
        || (),
        |(), (rows, columns)| {
            let cleaned = metric.cleaning().apply(references, columns.clone());
            let texts = &hypotheses[rows.clone()];
            let values = cleaned.with_texts(|batch, columns| score_tile(texts, batch, columns))?;
            Ok((values, rows, columns))
        },
        |(values, rows, columns)| {
            for (column, values) in columns.zip(values.chunks(rows.len())) {
                rows.clone()
                    .zip(values)
                    .for_each(|(row, &value)| matrix[row * width + column] = value);
            }
            Ok(())
        },
    )?;
    Ok(matrix)
}

/// Each segment's reference, if that is its only text.
fn single_references<'a>(references: &Batch<'a>) -> Option<Vec<&'a str>> {
    let only = |at| if let &[only] = references.texts(at) { Some(only) } else { None };
    (0..references.len()).map(only).collect()
}

/// Runs of up to `most` texts with about [`TILE_BYTES`].
fn runs(texts: &[&str], most: usize) -> impl Iterator<Item = Range<usize>> + Send {
    let mut end = 0;
    std::iter::from_fn(move || {
        let (start, mut bytes) = (end, 0);
        while end < texts.len() && end - start < most && bytes < TILE_BYTES {
            bytes += texts[end].len();
            end += 1;
        }
        (start < end).then_some(start..end)
    })
}
