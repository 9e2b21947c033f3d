//! Puts each segment's scores aside for a file, as the segments pass.

use std::borrow::Cow;
use std::io;

use textgauge_report::segments::{Cells, SegmentRows};

use crate::{Error, Measured, Result, System};

/// Adds the scores and figures that `systems` have on each segment, whose position `id` takes.
///
/// # Errors
/// If there is no room for a temporary file.
pub fn add_segment_rows<'a>(
    rows: &mut SegmentRows,
    systems: &[System],
    id: &dyn Fn(usize) -> Cow<'a, str>,
) -> Result<()> {
    for (position, system) in systems.iter().enumerate() {
        let scores = system.measured.iter().flat_map(|metric| score_columns(&**metric));
        let figures = system.measured.iter().flat_map(|metric| figure_columns(&**metric));
        let columns: Vec<_> = scores.chain(figures).collect();
        rows.add(position, &system.name, &columns, id).map_err(no_room)?;
    }
    Ok(())
}

fn score_columns(metric: &dyn Measured) -> impl Iterator<Item = (String, Cells)> {
    metric.kinds().iter().enumerate().filter_map(|(score, kind)| {
        Some((kind.name.to_string(), Cells::Scores(metric.per_segment(score)?)))
    })
}

/// The columns are named after the metric too, since WER and CER have the same figures.
fn figure_columns(metric: &dyn Measured) -> Vec<(String, Cells)> {
    let names = metric.figure_names();
    let Some(mut segments) = names.first().and_then(|_| metric.segment_figures()) else {
        return Vec::new();
    };
    let metric = metric.signature().metric;
    let column = |(at, name): (usize, &&str)| {
        let cells = segments.iter_mut().map(|figures| figures[at].take()).collect();
        (format!("{metric}_{name}"), Cells::Figures(cells))
    };
    names.iter().enumerate().map(column).collect()
}

/// A failure to put rows aside.
pub(crate) fn no_room(cause: io::Error) -> Error {
    Error::io(format!("a temporary file in {} (TMPDIR)", std::env::temp_dir().display()), cause)
}
