//! Counts of labels as a row of numbers, from which a resample's table is filled without any look-up.

use textgauge_core::Fixed;

use super::{LabelCounts, Table};
use crate::Label;
use crate::averages::Outcomes;
use crate::view::Settled;

/// The numbers that each class has where there is no confusion matrix.
const OUTCOMES: usize = 3;

/// The columns for parts of some input: the cells of its confusion matrix that are in use or, if
/// it has none, the outcomes of each class and then the overlaps of sets. If any answers are
/// unclear, a column for those of each class follows.
pub(crate) struct FlatCounts {
    whole: Table,
}

impl FlatCounts {
    pub(crate) fn new(whole: &Table, settled: &Settled) -> Self {
        let mut whole = whole.clone();
        // A view that finds the very same list of labels need not compare them.
        if whole.labels == settled.seen {
            whole.labels = settled.seen.clone();
        }
        Self { whole }
    }

    pub(crate) fn width(&self) -> usize {
        let with_unclear = if self.whole.unclear() > 0.0 { self.whole.classes.len() } else { 0 };
        self.start_of_unclear() + with_unclear
    }

    fn start_of_unclear(&self) -> usize {
        let Table { cells, classes, overlaps, .. } = &self.whole;
        cells.as_ref().map_or(OUTCOMES * classes.len() + overlaps.len(), Vec::len)
    }

    /// See [`FlatForm::spread`](textgauge_core::FlatForm::spread).
    pub(crate) fn spread(&self, counts: &LabelCounts, put: &mut dyn FnMut(usize, f64)) {
        let Table { labels, cells, overlaps, .. } = &self.whole;
        let position = |label: &Label| labels.partition_point(|other| other < label);
        counts.answers.for_each(|(gold, _), weight| {
            put(self.start_of_unclear() + position(gold), weight.to_f64());
        });
        if let Some(cells) = cells {
            return counts.pairs.for_each(|(gold, predicted), weight| {
                let cell = (position(gold) as u32, position(predicted) as u32);
                put(
                    cells.partition_point(|&(row, column, _)| (row, column) < cell),
                    weight.to_f64(),
                );
            });
        }
        let mut put_class = |label: &Label, &Outcomes { tp, fp, fn_ }: &Outcomes<Fixed>| {
            for (column, weight) in (OUTCOMES * position(label)..).zip([tp, fp, fn_]) {
                put(column, weight.to_f64());
            }
        };
        counts.classes.for_each(&mut put_class);
        counts
            .pairs
            .for_each(|pair, &weight| super::for_each_outcome(pair, weight, &mut put_class));
        counts.overlaps.for_each(|overlap, weight| {
            let at = overlaps.partition_point(|(other, _)| other < overlap);
            put(OUTCOMES * labels.len() + at, weight.to_f64());
        });
    }

    /// A table to [`fill`](Self::fill).
    pub(crate) fn table(&self) -> Table {
        self.whole.clone()
    }

    /// Gives `table` the sums at the start of `row`.
    pub(crate) fn fill(&self, table: &mut Table, row: &[f64]) {
        let Table { classes, cells, overlaps, .. } = table;
        if let Some(cells) = cells {
            classes.fill(Outcomes::default());
            for ((gold, predicted, count), &sum) in cells.iter_mut().zip(row) {
                *count = sum;
                if gold == predicted {
                    classes[*gold as usize].tp = sum;
                } else {
                    classes[*gold as usize].fn_ += sum;
                    classes[*predicted as usize].fp += sum;
                }
            }
        } else {
            let (of_classes, of_overlaps) = row.split_at(OUTCOMES * classes.len());
            for (class, &[tp, fp, fn_]) in classes.iter_mut().zip(of_classes.as_chunks().0) {
                *class = Outcomes { tp, fp, fn_ };
            }
            overlaps.iter_mut().zip(of_overlaps).for_each(|((_, count), &sum)| *count = sum);
        }
        let unclear = &row[self.start_of_unclear()..self.width()];
        classes.iter_mut().zip(unclear).for_each(|(class, sum)| class.fn_ += sum);
        // No score depends on why an answer is unclear.
        table.no_label = unclear.iter().sum();
        table.several_labels = 0.0;
        if overlaps.is_empty() {
            table.total = classes.iter().map(Outcomes::gold).sum();
            table.correct = classes.iter().map(|class| class.tp).sum();
        } else {
            table.total = overlaps.iter().map(|(_, count)| count).sum();
            table.correct = overlaps.iter().filter(|it| it.0.exact).map(|(_, count)| count).sum();
        }
    }
}
