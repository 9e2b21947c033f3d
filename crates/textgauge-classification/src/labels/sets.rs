//! Counts rows that hold a set of labels on each side.

use textgauge_core::{Error, Fixed, Result, Stats};

use crate::averages::Outcomes;
use crate::counts::Overlap;
use crate::input::{Coded, joint_ids};
use crate::keyed::Keyed;
use crate::label::as_seen;
use crate::{ClassifyConfig, LabelCounts, Labels, Run};

const GOLD: u8 = 1;
const PREDICTED: u8 = 2;

/// The counts of all rows. Each row's own go to `keep`.
pub(super) fn count(
    config: &ClassifyConfig,
    gold: &Labels,
    predicted: &Labels,
    run: &Run,
    mut keep: Option<&mut dyn FnMut(LabelCounts)>,
) -> Result<LabelCounts> {
    let (Labels::Sets(gold_sets), Labels::Sets(predicted_sets)) = (gold, predicted) else {
        unreachable!("the caller checked that both sides hold sets");
    };
    if let (Some(gold), Some(predicted)) = (gold_sets.columns(), predicted_sets.columns())
        && gold != predicted
    {
        let problem = format!("the gold matrix has {gold} columns, and the predicted {predicted}");
        return Err(Error::input(problem));
    }
    let coded =
        [Coded::new(gold, "gold", config.nfc)?, Coded::new(predicted, "prediction", config.nfc)?];
    let (labels, [gold_ids, predicted_ids]) = joint_ids(coded.each_ref());
    let mut scored = vec![config.labels.is_none(); labels.len()];
    for listed in as_seen(config.labels.as_deref().unwrap_or_default(), &labels)? {
        if let Ok(id) = labels.binary_search(&listed) {
            scored[id] = true;
        }
    }

    let mut classes = vec![Outcomes::<Fixed>::default(); labels.len()];
    let mut overlaps = Keyed::default();
    // Which sides of the current row hold each label, and the labels that either holds.
    let (mut sides, mut members) = (vec![0; labels.len()], Vec::new());
    for row in 0..gold.rows() {
        for (sets, ids, side) in
            [(gold_sets, &gold_ids, GOLD), (predicted_sets, &predicted_ids, PREDICTED)]
        {
            for id in sets.codes(row).iter().map(|&code| ids[code as usize] as usize) {
                if sides[id] == 0 {
                    members.push(id);
                }
                sides[id] |= side;
            }
        }
        let weight = Fixed::from(run.weight(row));
        let mut overlap = Overlap { outcomes: Outcomes::default(), exact: true };
        let mut own = Vec::new();
        for id in members.drain(..) {
            let (side, mut class) = (std::mem::take(&mut sides[id]), Outcomes::default());
            let (sum, among_scored) = match side {
                GOLD => (&mut class.fn_, &mut overlap.outcomes.fn_),
                PREDICTED => (&mut class.fp, &mut overlap.outcomes.fp),
                _ => (&mut class.tp, &mut overlap.outcomes.tp),
            };
            *sum = weight;
            *among_scored += u32::from(scored[id]);
            overlap.exact &= side == GOLD | PREDICTED;
            classes[id].add(&class, 1);
            if keep.is_some() {
                own.push((labels[id].clone(), class));
            }
        }
        overlaps.add_one(&overlap, &weight, 1);
        if let Some(keep) = &mut keep {
            keep(LabelCounts::of_classes(own).with_overlaps(Keyed::from_iter([(overlap, weight)])));
        }
    }
    Ok(LabelCounts::of_classes(labels.into_iter().zip(classes)).with_overlaps(overlaps))
}
