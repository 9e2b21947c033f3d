//! The labels that a threshold makes of scores.

use std::borrow::Cow;

use textgauge_core::message::option;
use textgauge_core::{Error, Result, message};

use super::{ClassifyConfig, unknown_positive};
use crate::input::{BLOCK, Coded, check_finite, joint_ids};
use crate::label::{as_seen, columns_unlike_labels, some_of, usual_positive};
use crate::{Label, LabelColumn, LabelLists, Labels, Numbers, ScoreTable, labels_of_columns};

/// The predictions at `threshold`. `names` are those of the columns of `scores`, if they have any.
pub(super) fn predictions(
    config: &ClassifyConfig,
    threshold: f64,
    gold: &Labels,
    scores: &ScoreTable,
    names: &[String],
) -> Result<Labels<'static>> {
    let reached = reached(scores, threshold)?;
    let (seen, _) = joint_ids([&Coded::new(gold, "gold", config.nfc)?]);
    let listed = config.labels.as_deref().map(|listed| as_seen(listed, &seen)).transpose()?;
    let columns = scores.columns();
    if columns == 1 && !gold.is_multilabel() {
        let mut labels = [seen, listed.unwrap_or_default()].concat();
        labels.sort();
        labels.dedup();
        return Ok(Sides::of(config, &labels)?.predict(reached));
    }
    let classes = listed.or_else(|| labels_of_columns(names, gold)).unwrap_or(seen);
    if classes.len() != columns {
        return Err(columns_unlike_labels(columns, &classes));
    }
    if !gold.is_multilabel() {
        let sides = Sides::of(config, &classes)?;
        let positive = usize::from(classes[1] == sides.positive);
        return Ok(sides.predict(reached.into_iter().skip(positive).step_by(columns)));
    }
    let mut sets = LabelLists::default();
    for row in reached.chunks(columns) {
        for (class, _) in classes.iter().zip(row).filter(|(_, is_reached)| **is_reached) {
            sets.items.push(class);
        }
        sets.end_row();
    }
    Ok(Labels::Sets(Cow::Owned(sets)))
}

/// Whether each score is at least `threshold`.
fn reached(scores: &ScoreTable, threshold: f64) -> Result<Vec<bool>> {
    let values = scores.values();
    // As a 32-bit float, 0.7 is less than it is in 64 bits, and must still reach a threshold of 0.7.
    let threshold = match values {
        Numbers::F32(_) => f64::from(threshold as f32),
        _ => threshold,
    };
    let columns = scores.columns();
    let mut reached = Vec::with_capacity(values.len());
    let mut block = vec![0.0; BLOCK.next_multiple_of(columns)];
    while reached.len() < values.len() {
        block.truncate(values.len() - reached.len());
        values.read(reached.len(), &mut block);
        check_finite(&block, reached.len() / columns, columns)?;
        reached.extend(block.iter().map(|&score| score >= threshold));
    }
    Ok(reached)
}

/// The two labels between which a threshold decides.
struct Sides {
    positive: Label,
    negative: Label,
}

impl Sides {
    fn of(config: &ClassifyConfig, labels: &[Label]) -> Result<Self> {
        if labels.len() > 2 {
            return Err(Error::input(format!(
                "a threshold decides between two labels or on each of a set, but there are {}: {}",
                labels.len(),
                some_of(labels)
            )));
        }
        let mut sorted = labels.to_vec();
        sorted.sort();
        let given = as_seen(config.positive.as_slice(), &sorted)?.pop();
        let of_signs = (sorted == [Label::Int(-1), Label::Int(1)]).then_some(Label::Int(1));
        let positive = given.or_else(|| usual_positive(labels)).or(of_signs).ok_or_else(|| {
            Error::input(message!(
                "the labels are {}; set {} to the one that a high score stands for",
                some_of(labels),
                option("positive")
            ))
        })?;
        if labels.len() == 2 && !labels.contains(&positive) {
            return Err(unknown_positive(&positive, labels));
        }
        let other = labels.iter().find(|label| **label != positive).cloned();
        let negative = other.or_else(|| opposite(&positive)).ok_or_else(|| {
            Error::input(message!(
                "every gold label is {}; set {} to both classes, so that a low score has one",
                positive.quoted(),
                option("labels")
            ))
        })?;
        Ok(Self { positive, negative })
    }

    fn predict(&self, reached: impl IntoIterator<Item = bool>) -> Labels<'static> {
        let mut column = LabelColumn::default();
        let mut codes = [None; 2];
        for is_reached in reached {
            let label = if is_reached { &self.positive } else { &self.negative };
            match &mut codes[usize::from(is_reached)] {
                Some(code) => _ = column.push_again(*code),
                new => *new = Some(column.push(label)),
            }
        }
        Labels::Column(Cow::Owned(column))
    }
}

fn opposite(label: &Label) -> Option<Label> {
    match *label {
        Label::Bool(truth) => Some(Label::Bool(!truth)),
        Label::Int(number @ (0 | 1)) => Some(Label::Int(1 - number)),
        _ => None,
    }
}
