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
    let mut numbers = vec![0u32; gold_ids.len() * predicted_ids.len()];
    let mut codes = Vec::with_capacity(rows);
    let mut gold_block = [0; BLOCK];
    let mut block = [0; BLOCK];
    for start in (0..rows).step_by(BLOCK) {
        let block = &mut block[..BLOCK.min(rows - start)];
        gold.read_codes(start, &mut gold_block[..block.len()]);
        predicted.read_codes(start, block);
        for (code, &gold) in block.iter_mut().zip(&gold_block) {
            let (gold, predicted) = (gold as usize, *code as usize);
            let number = &mut numbers[gold * predicted_ids.len() + predicted];
            if *number == 0 {
                cells.push(Cell {
                    gold: gold_ids[gold],
                    predicted: predicted_ids[predicted],
                    rows: 0,
                });
                *number = cells.len() as u32;
            }
            *code = *number - 1;
            cells[*code as usize].rows += 1;
        }
        codes.extend_from_slice(block);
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
