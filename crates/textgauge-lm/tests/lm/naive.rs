//! Training and scoring against the textbook formulas, worked out by searching the text.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use textgauge_lm::{Discounts, PerplexityConfig, Smoothing, Threads, TrainConfig};

use crate::{from_arpa, to_arpa, tokens};

struct Textbook<'a> {
    config: &'a TrainConfig,
    discounts: &'a [Discounts],
    sentences: Vec<Vec<&'a str>>,
}

fn padded(line: &str) -> Vec<&str> {
    ["<s>"].into_iter().chain(line.split_whitespace()).chain(["</s>"]).collect()
}

impl Textbook<'_> {
    fn ngrams(&self, len: usize) -> impl Iterator<Item = &[&str]> {
        self.sentences.iter().flat_map(move |sentence| sentence.windows(len))
    }

    fn count(&self, ngram: &[&str]) -> usize {
        self.ngrams(ngram.len()).filter(|seen| *seen == ngram).count()
    }

    fn is_pruned(&self, ngram: &[&str]) -> bool {
        let prune = &self.config.prune;
        let threshold = prune.get(ngram.len() - 1).or(prune.last()).map_or(0, |&n| n as usize);
        !matches!(ngram, ["<s>" | "</s>" | "<unk>"]) && self.count(ngram) <= threshold
    }

    fn vocabulary(&self) -> BTreeSet<&str> {
        let words = self.ngrams(1).filter(|word| !self.is_pruned(word)).map(|word| word[0]);
        words.chain(["<unk>"]).filter(|&word| word != "<s>").collect()
    }

    fn smoothed_count(&self, ngram: &[&str]) -> f64 {
        let raw = ngram.len() == self.config.order || ngram[0] == "<s>";
        if raw || self.config.smoothing != Smoothing::KneserNey {
            return self.count(ngram) as f64;
        }
        let longer = self.ngrams(ngram.len() + 1).filter(|seen| seen[1..] == *ngram);
        longer.collect::<BTreeSet<_>>().len() as f64
    }

    fn probability(&self, ngram: &[&str]) -> f64 {
        let words = self.vocabulary().len() as f64;
        let Some((_, context)) = ngram.split_last() else { return 1.0 / words };
        let seen = self.ngrams(ngram.len()).filter(|seen| seen.starts_with(context));
        let seen: BTreeSet<_> = seen.filter(|seen| *seen != ["<s>"]).collect();
        let total: f64 = seen.iter().map(|seen| self.smoothed_count(seen)).sum();
        let count = self.smoothed_count(ngram);
        let kept = |ngram: &[&str], discounts: [f32; 3]| match self.smoothed_count(ngram) {
            count if count == 0.0 || self.is_pruned(ngram) => 0.0,
            count => count - f64::from(discounts[count.min(3.0) as usize - 1]),
        };
        let (discounts, total) = match self.config.smoothing {
            Smoothing::AddK => return (count + self.config.k) / (total + self.config.k * words),
            _ if seen.is_empty() => return self.probability(&ngram[1..]),
            Smoothing::Mle => return count / total,
            Smoothing::WittenBell => ([0.0; 3], total + seen.len() as f64),
            Smoothing::KneserNey => (self.discounts[context.len()].amounts, total),
        };
        let left_over = total - seen.iter().map(|seen| kept(seen, discounts)).sum::<f64>();
        (kept(ngram, discounts) + left_over * self.probability(&ngram[1..])) / total
    }
}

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
        let (model, summary) = config.train(&lines, Threads::ONE).unwrap();
        let sentences = lines.iter().map(|line| padded(line)).collect();
        let textbook = Textbook { config: &config, discounts: &summary.discounts, sentences };
        let loaded = from_arpa(to_arpa(&model)).unwrap();
        prop_assert_eq!(loaded.hash(), model.hash());

        for line in [&test, lines[lines.len() - 1]] {
            let mut words = padded(line);
            let vocabulary = textbook.vocabulary();
            words[1..].iter_mut().filter(|w| !vocabulary.contains(*w)).for_each(|w| *w = "<unk>");
            let scored = tokens(&model, &PerplexityConfig::default(), line);
            prop_assert_eq!(&scored, &tokens(&loaded, &PerplexityConfig::default(), line));
            prop_assert_eq!(scored.len(), words.len() - 1);
            for ((_, found), end) in scored.into_iter().zip(2usize..) {
                let ngram = &words[end.saturating_sub(config.order)..end];
                let expected = textbook.probability(ngram);
                prop_assert!((found - expected).abs() <= 1e-5 * expected, "{ngram:?} {found} {expected}");
            }
        }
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
