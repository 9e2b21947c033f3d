//! The general path for one label a row: any labels, with weights, keeping rows if asked.

use hashbrown::HashMap;
use textgauge_core::{Fixed, Result, Stats};

use crate::averages::Outcomes;
use crate::input::{BLOCK, Coded, joint_ids};
use crate::{LabelCounts, Labels, MAX_MATRIX_LABELS, Run};

/// The counts of all rows. Each row's own go to `keep`.
pub(super) fn count(
    gold: &Labels,
    predicted: &Labels,
    nfc: bool,
    run: &Run,
    mut keep: Option<&mut dyn FnMut(LabelCounts)>,
) -> Result<LabelCounts> {
    let rows = gold.rows();
    let (gold, predicted) =
        (Coded::new(gold, "gold", nfc)?, Coded::new(predicted, "prediction", nfc)?);
    let (labels, [gold_ids, predicted_ids]) = joint_ids([&gold, &predicted]);
    let pair = |(a, b): (u32, u32)| (labels[a as usize].clone(), labels[b as usize].clone());

    let has_matrix = labels.len() <= MAX_MATRIX_LABELS;
    let mut pairs = HashMap::<_, Fixed>::new();
    let mut classes = vec![Outcomes::<Fixed>::default(); if has_matrix { 0 } else { labels.len() }];
    let (mut gold_block, mut predicted_block) = ([0; BLOCK], [0; BLOCK]);
    let one = Fixed::from(1.0);
    for start in (0..rows).step_by(BLOCK) {
        let len = BLOCK.min(rows - start);
        gold.read(start, &gold_ids, &mut gold_block[..len]);
        predicted.read(start, &predicted_ids, &mut predicted_block[..len]);
        for (at, (&gold, &predicted)) in gold_block[..len].iter().zip(&predicted_block).enumerate()
        {
            let weight = run.weights.map_or(one, |weights| weights[start + at].into());
            if has_matrix {
                pairs.entry((gold, predicted)).or_default().add(&weight, 1);
            } else if gold == predicted {
                classes[gold as usize].tp.add(&weight, 1);
            } else {
                classes[gold as usize].fn_.add(&weight, 1);
                classes[predicted as usize].fp.add(&weight, 1);
            }
            if let Some(keep) = &mut keep {
                keep(LabelCounts::of_pairs([(pair((gold, predicted)), weight)]));
            }
        }
    }
    Ok(match has_matrix {
        true => LabelCounts::of_pairs(pairs.into_iter().map(|(ids, sum)| (pair(ids), sum))),
        false => LabelCounts::of_classes(labels.into_iter().zip(classes)),
    })
}
