//! Prints the per-class report of a small classifier.

use textgauge_classification::{ClassifyConfig, Result, Run};

fn main() -> Result<()> {
    let gold = ["cat", "cat", "cat", "dog", "dog", "owl"];
    let predicted = ["cat", "cat", "dog", "dog", "owl", "owl"];
    let measured = ClassifyConfig::default().measure(
        &gold[..].into(),
        &predicted[..].into(),
        &Run::default(),
    )?;

    for class in measured.report()?.classes {
        let (label, ratios) = (class.label, class.ratios);
        println!("{label}: precision {:.3}, recall {:.3}", ratios.precision, ratios.recall);
    }
    for score in measured.scores()? {
        println!("{} = {:.3}", score.kind.name, score.score);
    }
    Ok(())
}
