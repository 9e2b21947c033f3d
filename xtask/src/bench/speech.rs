//! The jobs of scoring a speech recogniser.

use anyhow::Result;

use super::{Job, Workshop};
use crate::repository::{WHISPER, python_package};

pub(super) fn jobs(shop: &Workshop) -> Result<Vec<Job>> {
    Ok(vec![normalising(shop)?, resegmenting(shop)?])
}

fn normalising(shop: &Workshop) -> Result<Job> {
    let worker = shop.python_worker()?;
    let files = [
        shop.corpus("speech/librispeech_test_clean.whisper_large_v3.hyp.txt.gz"),
        shop.corpus("edit/librispeech_test_clean.ref.txt"),
    ];
    let whisper = python_package(WHISPER)?.join("whisper");
    let by = |tool: &str| worker.args([tool]).args(&files).args([&whisper]);
    Ok(Job::new("Whisper's English normaliser and WER, LibriSpeech")
        .through("Python", by("textgauge"))
        .against("openai-whisper with jiwer", by("jiwer"), 100.0)
        .against("agwer", by("agwer"), 100.0))
}

fn resegmenting(shop: &Workshop) -> Result<Job> {
    let worker = shop.python_script("resegment.py")?;
    let files = shop.librispeech();
    let by = |tool: &str| worker.args([tool]).args(&files);
    Ok(Job::new("Re-segmenting 300 utterances, LibriSpeech")
        .through("Python", by("textgauge"))
        .against("mweralign", by("mweralign"), 20.0))
}
