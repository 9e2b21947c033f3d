//! chrF of many hypotheses against many references.

use textgauge_text::{Sequences, Tokens, Vocabulary, append_characters, id_limit};

use super::{Chrf, ngram_counts};
use crate::grid::{Block, Order};

impl Chrf {
    pub(super) fn score_block(&self, block: &Block) -> Vec<f64> {
        let config = &self.config;
        let mut vocabulary = Vocabulary::default();
        let (mut chars, mut words) = (Sequences::default(), Sequences::default());
        let (mut buffer, mut tokens) = (String::new(), Tokens::default());
        for text in &block.texts {
            let text = self.normalizer().apply(text, &mut buffer);
            chars.push(|ids| append_characters(text, config.whitespace, ids));
            if config.word_order > 0 {
                block.tokenizer.split(text, &mut tokens);
                words.push(|ids| vocabulary.intern(&tokens, ids));
            }
        }
        let mut orders = block.match_orders(&chars, id_limit(chars.joined()), config.char_order);
        orders.extend(block.match_orders(&words, vocabulary.id_limit(), config.word_order));

        let mut counts = vec![[0; 3]; orders.len()];
        block.scores(|row, column| {
            for (counts, Order { totals, matches }) in counts.iter_mut().zip(&orders) {
                let matches = matches[column][row].into();
                *counts = ngram_counts(totals[row], totals[block.rows + column], matches);
            }
            self.f_score(&counts)
        })
    }
}
