//! Puts each segment's scores aside for a file, as the segments pass.

use std::io;

use textgauge_report::segments::SegmentRows;

use crate::io::Chunk;
use crate::{Error, Result, System};

/// Adds the scores that `systems` have on the segments of `chunk`.
///
/// # Errors
/// If there is no room for a temporary file.
pub fn add_segment_rows(rows: &mut SegmentRows, chunk: &Chunk, systems: &[System]) -> Result<()> {
    for (position, system) in systems.iter().enumerate() {
        let scores = system.measured.iter().flat_map(|metric| {
            let kinds = metric.kinds().iter().enumerate();
            kinds.filter_map(|(score, kind)| Some((&*kind.name, metric.per_segment(score)?)))
        });
        rows.add(position, &system.name, &Vec::from_iter(scores), &|at| chunk.id(at))
            .map_err(no_room)?;
    }
    Ok(())
}

/// A failure to put rows aside.
pub(crate) fn no_room(cause: io::Error) -> Error {
    Error::io(format!("a temporary file in {} (TMPDIR)", std::env::temp_dir().display()), cause)
}
