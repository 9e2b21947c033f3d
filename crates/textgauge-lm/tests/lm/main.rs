//! The crate as its users see it.

mod arpa;
mod binary;
mod chinese;
mod documents;
mod logprobs;
mod naive;
mod training;
mod twins;

use textgauge_lm::{NgramModel, PerplexityConfig, Threads, TrainConfig};
use twins::{from_arpa, to_arpa, tokens};

fn train(lines: &[impl AsRef<str>], config: &TrainConfig) -> NgramModel {
    config.train(lines, Threads::ONE).unwrap().0
}

fn words(model: &NgramModel, config: &PerplexityConfig, line: &str) -> Vec<String> {
    tokens(model, config, line).into_iter().map(|(word, _)| word).collect()
}

/// Enough text for many chunks, and for the tables to grow several times.
fn long_text() -> Vec<String> {
    let mut state = 1u64;
    let mut word = move || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        let rank = 3000f64.powf((state >> 40) as f64 / f64::from(1 << 24)) as usize;
        format!("{}{rank} ", "字".repeat(rank % 7))
    };
    (0..1500).map(|line| (0..line % 23).map(|_| word()).collect()).collect()
}
