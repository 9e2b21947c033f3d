//! Makes the rows of a page's explorer from the segments that were kept for it.

use std::sync::Arc;

use textgauge_report::explorer::{Classes, ExploredMetric, ExploredSegment, Explorer, Output};

use super::marking::Marking;
use crate::analysis::selection::{KeptSegment, Selection};
use crate::classification::{Classification, Entities, Label, RowLabels};
use crate::{Control, Measured, Result, System, parallel};

const SEGMENTS_PER_CHUNK: usize = 128;

/// Marks the segments of `selection`, which `systems` have measured.
pub(super) fn explorer(
    selection: Selection,
    systems: &[System],
    control: Control,
) -> Result<Explorer> {
    let (kept, how_chosen) = selection.finish(systems);
    let Some(System { measured: metrics, .. }) = systems.first() else {
        return Ok(Explorer::default());
    };
    let markings = Marking::of_each(metrics);
    let described = metrics.iter().zip(&markings).map(|(metric, marking)| ExploredMetric {
        name: metric.signature().metric.to_string(),
        scores: metric.kinds().iter().map(|kind| kind.name.to_string()).collect(),
        figures: metric.figure_names(),
        style: marking.as_ref().map(Marking::style),
    });
    let names = systems.iter().map(|system| system.name.clone());
    let mut explorer = Explorer::new(names.collect(), described.collect(), how_chosen);
    parallel::run(
        control,
        kept.chunks(SEGMENTS_PER_CHUNK).map(Ok),
        || (),
        |(), chunk: &[Arc<KeptSegment>]| {
            Ok(Vec::from_iter(chunk.iter().map(|segment| row(segment, systems, &markings))))
        },
        |rows| {
            rows.into_iter().for_each(|row| explorer.push(row));
            Ok(())
        },
    )?;
    Ok(explorer)
}

fn row(segment: &KeptSegment, systems: &[System], markings: &[Option<Marking>]) -> ExploredSegment {
    let outputs = segment.outputs.iter().zip(systems).map(|(kept, system)| Output {
        texts: kept.texts.clone(),
        scores: kept.scores.clone(),
        figures: kept.figures.clone(),
        marks: Vec::new(),
        faults: kept.faults.clone(),
        classes: system.measured.iter().find_map(|metric| classes(&**metric, segment.position)),
    });
    let mut outputs: Vec<_> = outputs.collect();
    if markings.iter().any(Option::is_some) {
        for marking in markings {
            let mut marks = marking.iter().flat_map(|marking| marking.mark(segment));
            outputs.iter_mut().for_each(|output| output.marks.push(marks.next().flatten()));
        }
    }
    ExploredSegment {
        id: segment.id.clone(),
        group: segment.group.clone(),
        length: segment.length.clone(),
        source: segment.source.clone(),
        references: segment.references.clone(),
        outputs,
    }
}

/// The labels of the row at `position` as they were counted, if `metric` is of labels or entities.
fn classes(metric: &dyn Measured, position: usize) -> Option<Classes> {
    let RowLabels { right, missed, spurious } = match metric.downcast::<Classification>() {
        Some((_, rows)) => rows.segment_stats.as_ref()?.get(position)?.row_labels(),
        None => {
            metric.downcast::<Entities>()?.1.segment_stats.as_ref()?.get(position)?.row_labels()
        }
    };
    let texts = |labels: Vec<Label>| labels.iter().map(Label::to_string).collect();
    Some(Classes { right: texts(right), missed: texts(missed), spurious: texts(spurious) })
}
