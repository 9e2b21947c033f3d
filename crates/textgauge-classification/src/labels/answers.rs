//! Rows whose prediction is an answer in prose.

use textgauge_core::{Fixed, Keep, Measurements, Metric, Result, SegmentStats, Warning, warning};
use textgauge_text::remove_residue;

use super::Classification;
use crate::counts::{Answer, Table};
use crate::input::Coded;
use crate::label::as_seen;
use crate::mentions::LabelFinder;
use crate::view::count;
use crate::{LabelCounts, Labels, Run};

impl Classification {
    /// Counts the rows by gold label and cleaned answer. The answers are read only once all gold
    /// labels are known, so a row that is kept at all is kept whole.
    pub(super) fn count_answers(
        &self,
        gold: &Labels,
        answers: &Labels,
        run: &Run,
    ) -> Result<Measurements<LabelCounts>> {
        let rows = gold.rows();
        let gold = Coded::new(gold, "gold", self.config.nfc)?.labels_of_rows(rows);
        let answers = Coded::new(answers, "prediction", false)?.labels_of_rows(rows);
        let keep = Keep { stats: run.keep != Keep::NOTHING, ..run.keep };
        let mut measurements = Measurements::new(keep);
        for (row, (gold, answer)) in gold.into_iter().zip(answers).enumerate() {
            let answer = Answer::Unread(remove_residue(&answer.to_string()).0.into());
            let weight = Fixed::from(run.weight(row));
            measurements.push(self, LabelCounts::of_answers([((gold, answer), weight)]));
        }
        Ok(measurements)
    }

    /// Under `extract`, finds the label in the answer of each row that was kept of the `whole` input.
    /// Until then the rows have no scores of their own, and cannot be grouped or resampled.
    pub fn read_answers(&self, whole: &mut Measurements<LabelCounts>) {
        let Some(rows) = whole.segment_stats.as_mut().filter(|_| self.config.extract) else {
            return;
        };
        let finder = self.finder(&whole.tally.stats);
        let mut read = SegmentStats::default();
        rows.iter().for_each(|row| read.push(row.with_answers_read(&finder)));
        *rows = read;
        if let Some(values) = &mut whole.segment_values {
            let scores = |row| (0..self.kinds.len()).map(move |at| self.segment_value(row, at));
            *values = rows.iter().flat_map(scores).collect();
        }
    }

    /// Looks for the gold labels of `counts`, and for any that are listed.
    pub(super) fn finder(&self, counts: &LabelCounts) -> LabelFinder {
        let mut labels = counts.labels_with_answers();
        let listed = self.config.labels.as_deref().unwrap_or_default();
        // A label that is listed twice is refused when the labels are settled.
        labels.extend(as_seen(listed, &labels).unwrap_or_default());
        LabelFinder::new(labels)
    }
}

/// Says how many answers gave no prediction, if any did.
pub(super) fn unclear_answers(table: &Table) -> Option<Warning> {
    let [none, several, all] = [table.no_label, table.several_labels, table.total].map(count);
    (table.unclear() > 0.0).then(|| {
        warning!(
            Input,
            "of {all} answers, {none} named no label and {several} named several; those count as \
             wrong, and are not in the confusion matrix"
        )
    })
}
