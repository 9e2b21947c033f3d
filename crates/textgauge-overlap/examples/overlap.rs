//! Scores two translations with BLEU, chrF and ROUGE, as a corpus and one by one.

use textgauge_overlap::{
    Batch, ChrfConfig, Keep, Result, TextConfig, Threads, bleu, rouge, score_batch,
};

fn main() -> Result<()> {
    let hypotheses = ["a cat is on the table", "渡轮已经离港"];
    let references =
        [vec!["there is a cat on the table", "a cat is on a desk"], vec!["渡轮已经离开港口"]];

    let bleu = bleu(&hypotheses, &references)?;
    println!("bleu {:.4} ({})", bleu.score, bleu.signature);
    for score in rouge(&hypotheses, &references)? {
        println!("{} {:.4}", score.kind.name, score.score);
    }

    let chrf_plus_plus = ChrfConfig { word_order: 2, ..Default::default() }.build()?;
    let batch = Batch::pair(&hypotheses, &references)?;
    let systems = score_batch(&chrf_plus_plus, &batch, Keep::VALUES, Threads::Auto)?;
    println!(
        "chrF++ by segment: {:.4?}",
        systems[0]["chrf"].per_segment.as_deref().unwrap_or_default()
    );
    Ok(())
}
