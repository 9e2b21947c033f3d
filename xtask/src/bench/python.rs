//! The jobs that only Python has: one pair a call, a pairwise matrix and the import.

use anyhow::Result;

use super::job::{Memory, races};
use super::{Job, Workshop};

pub(super) fn jobs(shop: &Workshop) -> Result<Vec<Job>> {
    let worker = shop.python_worker()?;
    let race = races(&worker);
    let english = shop.wmt22("zh-en", "Online-G");
    let german = shop.wmt22("en-de", "Online-W");
    let summaries = |set: &str| [shop.corpus(&format!("summarization/{set}.jsonl"))];
    let (cnndm, xsum) = (summaries("cnndm-simcls-3000"), summaries("xsum-simcls"));
    let speech = shop.librispeech();

    // Cleaning may cost clean text 5%.
    let cleaning = |name: &str, metric: &str, files: &[String]| {
        race(&format!("cleaning, {name}"), &format!("cleaning-{metric}"), files, "clean=none", 0.95)
    };

    let matrix = |name: &str, score: &str| {
        race(
            &format!("pairwise {name}, English"),
            &format!("pairwise-{score}"),
            &english,
            "our chrF",
            0.5,
        )
    };

    Ok(vec![
        cleaning("BLEU, German", "bleu", &german),
        cleaning("chrF, Chinese", "chrf", &shop.wmt22("en-zh", "HuaweiTSC")),
        cleaning("ROUGE, XSum", "rouge", &xsum),
        cleaning("WER, LibriSpeech", "wer", &speech),
        race("BLEU, one pair a call, English", "bleu", &english, "sacrebleu", 25.0),
        race("BLEU, one pair a call, German", "bleu", &german, "sacrebleu", 25.0),
        race("ROUGE-1/2/L, one pair a call, CNN/DM", "rouge", &cnndm, "rouge-score-rs", 1.5),
        race("ROUGE-1/2/L, one pair a call, XSum", "rouge", &xsum, "rouge-score-rs", 1.5),
        race(
            "pairwise chrF, 256 × 256, English",
            "pairwise-after-numpy",
            &english,
            "fastchrf",
            10.0,
        ),
        race("pairwise chrF, 256 × 256, German", "pairwise-after-numpy", &german, "fastchrf", 10.0),
        race("the same, with the import of NumPy", "pairwise", &german, "fastchrf", 10.0),
        matrix("BLEU", "bleu"),
        matrix("ROUGE-2", "rouge2"),
        matrix("ROUGE-L", "rougeL"),
        matrix("WER", "wer"),
        matrix("METEOR", "meteor"),
        race("import", "import", &[], "sacrebleu", 5.0),
        Job::new("growth over a million calls")
            .through("Python", worker.args(["textgauge", "growth"]).args(&german))
            .memory(Memory::Megabytes(1.0)),
    ])
}
