//! Unweighted rows that are kept for resampling, each as the number of its cell in the matrix.

use textgauge_core::{Fixed, Keep, Measurements, Metric, Result, SegmentStats, Tally};

use super::Classification;
use crate::input::{BLOCK, Coded, joint_ids};
use crate::{LabelCounts, Labels, MAX_MATRIX_LABELS};

/// A cell of the confusion matrix that is in use.
struct Cell {
    gold: u32,
    predicted: u32,
    rows: u64,
}

/// `None` if there are too many labels for a matrix.
pub(super) fn measure(
    metric: &Classification,
    gold: &Labels,
    predicted: &Labels,
    keep: Keep,
) -> Result<Option<Measurements<LabelCounts>>> {
    let rows = gold.rows();
    let gold = Coded::new(gold, "gold", metric.config.nfc)?;
    let predicted = Coded::new(predicted, "prediction", metric.config.nfc)?;
    let (labels, [gold_ids, predicted_ids]) = joint_ids([&gold, &predicted]);
    if labels.len() > MAX_MATRIX_LABELS {
        return Ok(None);
    }

    let mut cells = Vec::new();
    // One more than each cell's code, so that a cell that is not in use yet has a zero.
    let mut numbers = vec![0u32; labels.len().pow(2)];
    let mut codes = Vec::with_capacity(rows);
    let mut gold_block = [0; BLOCK];
    let mut predicted_block = [0; BLOCK];
    for start in (0..rows).step_by(BLOCK) {
        let len = BLOCK.min(rows - start);
        gold.read(start, &gold_ids, &mut gold_block[..len]);
        predicted.read(start, &predicted_ids, &mut predicted_block[..len]);
        codes.extend(gold_block[..len].iter().zip(&predicted_block).map(|(&gold, &predicted)| {
            let number = &mut numbers[gold as usize * labels.len() + predicted as usize];
            if *number == 0 {
                cells.push(Cell { gold, predicted, rows: 0 });
                *number = cells.len() as u32;
            }
            cells[*number as usize - 1].rows += 1;
            *number - 1
        }));
    }

    let entry = |cell: &Cell, rows: u64| {
        let pair = (labels[cell.gold as usize].clone(), labels[cell.predicted as usize].clone());
        (pair, Fixed::from(rows as f64))
    };
    let total = LabelCounts::of_pairs(cells.iter().map(|cell| entry(cell, cell.rows)));
    let shared: Vec<_> = cells.iter().map(|cell| LabelCounts::of_pairs([entry(cell, 1)])).collect();
    let values = |&code: &u32| {
        let row = &shared[code as usize];
        (0..metric.kinds().len()).map(move |score| metric.segment_value(row, score))
    };
    Ok(Some(Measurements {
        tally: Tally::pooled(total, rows as u64),
        segment_values: keep.values.then(|| codes.iter().flat_map(values).collect()),
        segment_stats: Some(SegmentStats::coded(shared, codes)),
    }))
}
