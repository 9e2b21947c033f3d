//! Scores a recogniser's output, shows its errors, and corrects a misspelt word.

use textgauge_edit::{Dictionary, Op, Result, SearchConfig, TextConfig, WerConfig};

fn main() -> Result<()> {
    let references = ["the ferry leaves at noon", "我用 python 写代码"];
    let hypotheses = ["the fery leaves noon", "我用 pytorch 写代码"];

    let config = WerConfig::default();
    println!("WER {:.3}", config.score(&hypotheses, &references)?["wer"].score);

    let metric = config.build()?;
    for (hypothesis, reference) in hypotheses.into_iter().zip(references) {
        let aligned = metric.align(hypothesis, &[reference])?;
        for (op, said, heard) in aligned.steps().filter(|&(op, ..)| op != Op::Match) {
            println!("{}: {} -> {}", op.name(), said.unwrap_or("*"), heard.unwrap_or("*"));
        }
    }

    let dictionary = Dictionary::new([("ferry", 30), ("very", 900), ("fern", 8)])?;
    for near in dictionary.search("fery", &SearchConfig::default())? {
        println!("{} is {} from fery, with count {}", near.text, near.distance, near.count);
    }
    Ok(())
}
