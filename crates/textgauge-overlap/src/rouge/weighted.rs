//! The weighted common subsequence of ROUGE-W, by Lin's (2004) recurrence.

use textgauge_core::Pace;
use textgauge_text::Id;

/// Weighs subsequences, with buffers that it reuses. One value serves one weight.
#[derive(Default)]
pub(super) struct WeightedLcs {
    /// What a run gains by growing from each length.
    gains: Vec<f64>,
    /// One row of the table: each cell's score, and the length of the run that ends in it.
    row: Vec<(f64, usize)>,
}

impl WeightedLcs {
    /// The length of the one unbroken run that would weigh as much as the subsequence found.
    pub(super) fn equivalent_run(
        &mut self,
        hypothesis: &[Id],
        reference: &[Id],
        weight: f64,
    ) -> f64 {
        let Self { gains, row } = self;
        let gain = |run: usize| (run as f64 + 1.0).powf(weight) - (run as f64).powf(weight);
        gains.extend((gains.len()..hypothesis.len().min(reference.len())).map(gain));
        row.clear();
        row.resize(hypothesis.len(), (0.0, 0));
        let mut pace = Pace::default();
        for wanted in reference {
            pace.advance(hypothesis.len());
            let (mut diagonal, mut left) = ((0.0, 0), 0.0);
            for (cell, id) in row.iter_mut().zip(hypothesis) {
                let ((score, run), (above, _)) = (diagonal, *cell);
                diagonal = *cell;
                *cell = if id == wanted {
                    (score + gains[run], run + 1)
                } else {
                    (if above > left { above } else { left }, 0)
                };
                left = cell.0;
            }
        }
        let run = row.last().map_or(0.0, |(score, _)| score.powf(weight.recip()));
        // Rounding in the powers must not keep an unbroken run from scoring exactly its length.
        if (run - run.round()).abs() < 1e-13 * run { run.round() } else { run }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::naive;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn one_row_equals_the_whole_table(h in crate::ids_around(&[40]), r in crate::ids_around(&[40]), weight in 1.0..3.0) {
            let mut lcs = WeightedLcs::default();
            prop_assert!((lcs.equivalent_run(&h, &r, weight) - naive::equivalent_run(&h, &r, weight)).abs() < 1e-11);
            prop_assert_eq!(lcs.equivalent_run(&h, &h, weight), h.len() as f64);
        }
    }
}
