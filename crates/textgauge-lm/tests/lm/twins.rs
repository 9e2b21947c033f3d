//! Training and scoring against the textbook formulas, worked out by searching the text. A fuzz
//! target includes this too.

use std::collections::BTreeSet;

use textgauge_lm::{
    Discounts, NgramModel, PerplexityConfig, Result, Scorer, Smoothing, Threads, TrainConfig,
};

pub(crate) fn to_arpa(model: &NgramModel) -> String {
    let mut text = Vec::new();
    model.write_arpa(&mut text, "model", Threads::ONE.into()).unwrap();
    String::from_utf8(text).unwrap()
}

pub(crate) fn from_arpa(text: impl AsRef<[u8]>) -> Result<NgramModel> {
    NgramModel::read_arpa(&mut text.as_ref(), "model", Threads::Auto.into())
}

/// Each token of `line` and its probability.
pub(crate) fn tokens(
    model: &NgramModel,
    config: &PerplexityConfig,
    line: &str,
) -> Vec<(String, f64)> {
    let scorer = Scorer::new(model, config).unwrap();
    let lines = scorer.map(&[line], Threads::ONE, |sentence| {
        let tokens = sentence.tokens();
        tokens.map(|t| (t.token.to_owned(), 10f64.powf(t.log10_probability.into()))).collect()
    });
    lines.unwrap().remove(0)
}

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
            other => unreachable!("{other:?} has no twin"),
        };
        let left_over = total - seen.iter().map(|seen| kept(seen, discounts)).sum::<f64>();
        (kept(ngram, discounts) + left_over * self.probability(&ngram[1..])) / total
    }
}

/// Trains on `lines`, and scores `tests` with the model and with a copy that was saved and loaded.
pub(crate) fn check_probabilities(config: &TrainConfig, lines: &[&str], tests: &[&str]) {
    let (model, summary) = config.train(lines, Threads::ONE).unwrap();
    let sentences = lines.iter().map(|line| padded(line)).collect();
    let textbook = Textbook { config, discounts: &summary.discounts, sentences };
    let loaded = from_arpa(to_arpa(&model)).unwrap();
    assert_eq!(loaded.hash(), model.hash());

    for line in tests {
        let mut words = padded(line);
        let vocabulary = textbook.vocabulary();
        words[1..].iter_mut().filter(|w| !vocabulary.contains(*w)).for_each(|w| *w = "<unk>");
        let scored = tokens(&model, &PerplexityConfig::default(), line);
        assert_eq!(&scored, &tokens(&loaded, &PerplexityConfig::default(), line));
        assert_eq!(scored.len(), words.len() - 1);
        for ((_, found), end) in scored.into_iter().zip(2usize..) {
            let ngram = &words[end.saturating_sub(config.order)..end];
            let expected = textbook.probability(ngram);
            assert!((found - expected).abs() <= 1e-5 * expected, "{ngram:?} {found} {expected}");
        }
    }
}
