//! The metrics' definitions, and the comparisons with them. A fuzz target includes this too.

mod alignments;
pub(crate) mod meteor;
pub(crate) mod weights;

use textgauge_semantic::{Batch, Keep, References, Score, TextConfig, Threads, score_batch};

pub(crate) fn score_on(
    threads: usize,
    config: &impl TextConfig,
    hypotheses: &[impl AsRef<str>],
    references: &[impl References],
) -> Score {
    let batch = Batch::pair(hypotheses, references).unwrap();
    let threads = Threads::from(std::num::NonZero::new(threads));
    score_batch(&config.build().unwrap(), &batch, Keep::VALUES, threads)
        .unwrap()
        .remove(0)
        .into_first()
}

#[track_caller]
pub(crate) fn assert_close(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-12, "{found} is not {expected}");
}
