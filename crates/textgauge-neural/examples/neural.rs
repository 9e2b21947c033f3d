//! BERTScore and perplexity of a few sentences. The first run downloads 1.3 GB of models.
//!
//! `cargo run --release -p textgauge-neural --example neural`

use textgauge_neural::{Result, bertscore, log_probabilities, watch_downloads};

fn main() -> Result<()> {
    watch_downloads(|download| {
        if download.is_over {
            eprintln!("finished {download}");
        }
        Ok(())
    });
    let reference = "The ferry departed from the port twenty minutes behind schedule.";
    let hypotheses = ["The ferry left the harbour twenty minutes late.", "Ferry the late left."];
    let tokens = log_probabilities("openai-community/gpt2", &hypotheses)?;
    for (hypothesis, tokens) in hypotheses.iter().zip(tokens) {
        let f1 = bertscore(&[hypothesis], &[reference])?.score;
        let perplexity = (-tokens.iter().sum::<f32>() / tokens.len() as f32).exp();
        println!("BERTScore {f1:.3}  perplexity {perplexity:8.1}  {hypothesis}");
    }
    Ok(())
}
