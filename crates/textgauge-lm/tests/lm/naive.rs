//! Training and scoring on seeded random text.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use textgauge_lm::{PerplexityConfig, Smoothing, TrainConfig};

use crate::twins::{check_probabilities, tokens};

fn configs() -> impl Strategy<Value = TrainConfig> {
    let smoothings = [Smoothing::KneserNey, Smoothing::WittenBell, Smoothing::Mle, Smoothing::AddK];
    let thresholds = proptest::collection::vec(0..3u32, 0..3);
    (1..6usize, 0..4usize, thresholds).prop_map(move |(order, smoothing, mut prune)| {
        prune.sort_unstable();
        prune.truncate(if smoothing < 2 { order } else { 0 });
        let k = if smoothing == 3 { 0.25 } else { 1.0 };
        TrainConfig { order, smoothing: smoothings[smoothing], k, prune, ..TrainConfig::default() }
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), ..ProptestConfig::with_cases(200) })]

    #[test]
    fn each_token_has_the_textbook_probability(
        config in configs(),
        text in "a\n(((a|b|[a-j]|<unk>) ){0,6}\n){0,14}",
        test in "((a|b|[a-k]) ){0,7}",
    ) {
        let lines: Vec<_> = text.lines().collect();
        check_probabilities(&config, &lines, &[&test, lines[lines.len() - 1]]);
    }

    #[test]
    fn the_words_after_any_context_share_all_probability(
        config in configs(),
        interpolate_unigrams: bool,
        text in "a\n(([a-f] ){0,6}\n){0,30}",
        context in "([a-g] ){0,4}",
    ) {
        let config = TrainConfig { interpolate_unigrams, ..config };
        let model = crate::train(&text.lines().collect::<Vec<_>>(), &config);
        let known = ["a", "b", "c", "d", "e", "f"].into_iter().filter(|word| model.contains(word));
        let probability = |word| {
            let line = format!("{context}{word}");
            tokens(&model, &PerplexityConfig::default(), &line)[context.len() / 2].1
        };
        let sum: f64 = known.chain(["unseen", ""]).map(probability).sum();
        prop_assert!((sum - 1.0).abs() < 1e-5, "{sum}");
    }
}
