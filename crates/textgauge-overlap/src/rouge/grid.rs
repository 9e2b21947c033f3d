//! ROUGE of many hypotheses against many references.

use textgauge_core::{Fixed, Pace};

use super::combine::combine;
use super::encode::{Encoder, Side, Summaries};
use super::{Kernels, Pair, Rouge};
use crate::grid::Block;

impl Rouge {
    /// The scores of the type at the position `score`, unless a text is past a limit.
    pub(super) fn score_block(&self, block: &Block, score: usize) -> Option<Vec<f64>> {
        self.tokenizer.check_available().ok()?;
        let mut encoder = Encoder::default();
        let mut summaries = Summaries::default();
        for text in &block.texts {
            encoder.encode(self, text, Side::Reference, &mut summaries).ok()?;
        }
        let texts: Vec<_> = summaries.iter().collect();
        let kind = self.config.types[score];
        let id_limit = encoder.id_limit();
        let orders = block.match_orders(&summaries.ids, id_limit, kind.ngram_order());

        let mut kernels = Kernels::default();
        let mut matches = vec![0; orders.len()];
        let mut pace = Pace::default();
        Some(block.scores(|row, column| {
            for (count, order) in matches.iter_mut().zip(&orders) {
                *count = order.matches[column][row].into();
            }
            let (hypothesis, reference) = (texts[row], texts[block.rows + column]);
            pace.advance(hypothesis.ids.len() * reference.ids.len());
            let mut pair = Pair::new(hypothesis, reference, 0, id_limit, &matches);
            let figures =
                combine(&self.config, kind, &[self.overlap(kind, &mut pair, &mut kernels)]);
            // Rounded as the statistics of a segment are.
            Fixed::from(figures[self.config.measure as usize]).to_f64()
        }))
    }
}
