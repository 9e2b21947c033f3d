//! ROUGE-W as the Perl script ROUGE-1.5.5 works it out, which is not as its paper does.

use textgauge_text::Id;

use crate::numbering::zero;
use crate::rouge::lcs::Summary;

/// Weighs runs of reference words, with buffers that it reuses. One value serves one weight.
#[derive(Default)]
pub(in crate::rouge) struct RunWeights {
    /// By length, what a run weighs.
    weights: Vec<f64>,
    /// One row of the table: each cell's score, and the length of the run that ends in it.
    row: Vec<(f64, usize)>,
    /// For each cell, whether the walk back drops the reference word.
    goes_up: Vec<bool>,
    /// The positions of a reference sentence that some subsequence holds.
    marked: Vec<bool>,
    /// By id, how often the hypothesis can still match it. All zeros between calls.
    budget: Vec<u32>,
}

impl RunWeights {
    /// The weight of the runs that match, and of all the reference's sentences.
    pub(in crate::rouge) fn weigh(
        &mut self,
        hypothesis: Summary,
        reference: Summary,
        id_limit: usize,
        weight: f64,
    ) -> (f64, f64) {
        let lengths = self.weights.len()..=reference.ids.len();
        self.weights.extend(lengths.map(|len| (len as f64).powf(weight)));
        self.budget.resize(self.budget.len().max(id_limit), 0);
        hypothesis.ids.iter().for_each(|&id| self.budget[id as usize] += 1);
        let (mut hits, mut whole) = (0.0, 0.0);
        for sentence in reference.sentences {
            let sentence = &reference.ids[sentence.clone()];
            whole += self.weights[sentence.len()];
            zero(&mut self.marked, sentence.len() + 1);
            for other in hypothesis.sentences {
                self.mark(&hypothesis.ids[other.clone()], sentence);
            }
            // A word that is used up neither counts nor ends its run, which may then be lost.
            let mut run = 0;
            for (position, &id) in sentence.iter().enumerate() {
                let left = &mut self.budget[id as usize];
                if self.marked[position] && *left > 0 {
                    *left -= 1;
                    run += 1;
                    if !self.marked[position + 1] {
                        hits += self.weights[std::mem::take(&mut run)];
                    }
                }
            }
        }
        hypothesis.ids.iter().for_each(|&id| self.budget[id as usize] = 0);
        (hits, whole)
    }

    /// Marks the positions of `reference` on its weighted subsequence with `hypothesis`.
    fn mark(&mut self, hypothesis: &[Id], reference: &[Id]) {
        let Self { weights, row, goes_up, marked, .. } = self;
        let width = hypothesis.len();
        zero(row, width);
        goes_up.resize(goes_up.len().max(width * reference.len()), false);
        for (wanted, goes_up) in reference.iter().zip(goes_up.chunks_mut(width.max(1))) {
            let (mut diagonal, mut left) = ((0.0, 0), 0.0);
            for ((cell, id), goes_up) in row.iter_mut().zip(hypothesis).zip(goes_up) {
                let ((score, run), (above, _)) = (diagonal, *cell);
                diagonal = *cell;
                *goes_up = above >= left;
                *cell = if id == wanted {
                    (score + weights[run + 1] - weights[run], run + 1)
                } else {
                    (if above > left { above } else { left }, 0)
                };
                left = cell.0;
            }
        }
        let (mut down, mut across) = (reference.len(), width);
        while down > 0 && across > 0 {
            let is_pair = reference[down - 1] == hypothesis[across - 1];
            let up = goes_up[(down - 1) * width + across - 1];
            marked[down - 1] |= is_pair;
            down -= usize::from(is_pair || up);
            across -= usize::from(is_pair || !up);
        }
    }
}
