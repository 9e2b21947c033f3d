//! What training found, as a table.

use super::Summary;
use crate::message::counted;
use crate::report::{Align, columns};

/// The counts and discounts of each order, and a line on the text.
pub fn summary_table(summary: &Summary) -> String {
    let Summary { sentences, words, tokenize, ngram_counts, discounts, .. } = summary;
    let titles = ["order", "n-grams", "discounts"].map(String::from);
    let row = |(at, count): (usize, &usize)| {
        let amounts = discounts
            .get(at)
            .map(|found| found.amounts.map(|amount| format!("{amount:.4}")).join(" "));
        [(at + 1).to_string(), count.to_string()].into_iter().chain(amounts).collect()
    };
    let titles = titles[..2 + usize::from(!discounts.is_empty())].to_vec();
    let rows = [titles].into_iter().chain(ngram_counts.iter().enumerate().map(row));
    let table = columns(rows, &[Align::Right, Align::Right, Align::Left]);
    let sentences = counted(sentences, "sentence");
    let words = counted(words, "word");
    format!("{table}\n{sentences} and {words}, with tokenize:{}.", tokenize.name())
}
