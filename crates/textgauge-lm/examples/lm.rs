//! Trains a trigram model, and shows how it scores each token of two sentences.

use textgauge_lm::{PerplexityConfig, Result, Scorer, Scratch, Threads, TrainConfig};

fn main() -> Result<()> {
    let text = ["the cat sat", "the dog sat down", "a cat ran", "the cat sat"];
    let (model, summary) = TrainConfig::default().train(&text, Threads::Auto)?;
    summary.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));

    let test = ["the cat ran", "a bird sat"];
    let scorer = Scorer::new(&model, &PerplexityConfig::default())?;
    scorer.for_each(&test, &mut Scratch::default(), |sentence| {
        println!("{:.4}  {}", sentence.log10_probability(), sentence.text());
        for token in sentence.tokens() {
            let found =
                if token.oov { "unknown".into() } else { format!("{}-gram", token.ngram_length) };
            println!("    {:.4}  {} ({found})", token.log10_probability, token.token);
        }
    })?;
    for score in model.perplexity(&test)? {
        println!("{} {:.4}", score.kind.name, score.score);
    }
    Ok(())
}
