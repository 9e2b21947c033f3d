//! The metrics that match n-grams.

use std::collections::HashMap;

use textgauge_overlap::*;

use super::{assert_shares, naive, rouge_of, words};

/// A config that takes the words as they are.
macro_rules! verbatim {
    ($config:ident { $($field:ident $(: $value:expr)?),* }) => {
        $config { tokenize: OverlapTokenizer::Whitespace, nfc: false, $($field $(: $value)?,)* ..Default::default() }
    };
}

/// How often each n-gram occurs in all the `texts` together.
fn counts<'a>(texts: &'a [Vec<&'a str>], order: usize) -> HashMap<&'a [&'a str], f64> {
    let mut counts = HashMap::new();
    for (gram, count) in texts.iter().flat_map(|text| naive::counts(text, order)) {
        *counts.entry(gram).or_default() += count as f64;
    }
    counts
}

fn words_of_each(texts: &[String]) -> Vec<Vec<&str>> {
    texts.iter().map(|text| words(text)).collect()
}

/// Each hypothesis's scores against the same `references`, which are prepared once.
fn scores(config: impl TextConfig, hypotheses: &[String], references: &[String]) -> Vec<Scores> {
    let mut batch = Batch::new(hypotheses.len(), 1);
    batch.push(hypotheses.iter().map(|text| &**text), references.iter().map(|text| &**text));
    score_batch(&config.build().unwrap(), &batch, Keep::NOTHING, Threads::ONE).unwrap()
}

/// BLEU against all the references, and chrF, GLEU and ROUGE-N against the first.
pub(crate) fn check_matches(hypotheses: &[String], references: &[String], orders: usize) {
    let (blank_references, first) = (BlankReferences::Empty, &references[..1]);
    let bleu = scores(
        verbatim!(BleuConfig { max_order: orders, blank_references }),
        hypotheses,
        references,
    );
    let gleu =
        scores(verbatim!(GleuConfig { max_order: orders, blank_references }), hypotheses, first);
    let rouge = scores(rouge_of((1..=orders).map(RougeType::N).collect()), hypotheses, first);
    let chrf =
        ChrfConfig { char_order: orders, nfc: false, blank_references, ..Default::default() };
    let chrf = scores(chrf, hypotheses, first);

    let theirs = words_of_each(references);
    let chars = |words: &[&str]| words.concat().chars().collect::<Vec<_>>();
    let counts_of = |scores: &Scores| -> Vec<u64> {
        let counts = scores.0[0].details["counts"].as_array().unwrap();
        counts.iter().map(|count| count.as_u64().unwrap()).collect()
    };
    for (at, ours) in words_of_each(hypotheses).iter().enumerate() {
        assert_eq!(counts_of(&bleu[at]), naive::matches(ours, &theirs, orders));
        assert_eq!(
            counts_of(&chrf[at]),
            naive::matches(&chars(ours), &[chars(&theirs[0])], orders)
        );
        let matches = naive::matches(ours, &theirs[..1], orders);
        assert_eq!(gleu[at]["gleu"].details["matches"], matches.iter().sum::<u64>());
        for (shorter, (score, hits)) in rouge[at].iter().zip(matches).enumerate() {
            assert_shares(
                score,
                hits as f64,
                [ours, &theirs[0]].map(|text| text.len().saturating_sub(shorter)),
            );
        }
    }
}

/// A metric's grid holds the scores of single pairs. These texts may be any.
pub(crate) fn check_grid(config: &impl TextConfig, hypotheses: &[String], references: &[String]) {
    let metric = config.build().unwrap();
    let [hypotheses, references] =
        [hypotheses, references].map(|texts| texts.iter().map(|text| &**text).collect::<Vec<_>>());
    let (mut prepared, mut all_stats) = (Default::default(), Vec::new());
    for reference in &references {
        metric.prepare(Segment::of_references(&[reference]), &mut prepared).unwrap();
        all_stats
            .extend(hypotheses.iter().map(|text| metric.measure(text, &mut prepared).unwrap()));
    }
    for score in 0..metric.kinds().len() {
        let expected = all_stats.iter().map(|stats| metric.segment_value(stats, score));
        assert_eq!(metric.score_grid(&hypotheses, &references, score), Some(expected.collect()));
    }
}

/// Self-BLEU is BLEU against the other texts, of which there must be one.
pub(crate) fn check_self_bleu(hypotheses: &[String]) {
    let others = |at: usize| [&hypotheses[..at], &hypotheses[at + 1..]].concat();
    let references: Vec<_> = (0..hypotheses.len()).map(others).collect();
    let batch = Batch::pair(hypotheses, &references).unwrap();
    let among = score_batch(
        &verbatim!(SelfBleuConfig {}).build().unwrap(),
        &batch,
        Keep::VALUES,
        Threads::ONE,
    )
    .unwrap();
    let each =
        score_batch(&verbatim!(BleuConfig {}).build().unwrap(), &batch, Keep::VALUES, Threads::ONE)
            .unwrap();
    assert_eq!(&among[0]["self_bleu"].per_segment, &each[0]["bleu"].per_segment);
}

pub(crate) fn check_distinct(hypotheses: &[String]) {
    let scores = verbatim!(DistinctConfig { max_order: 4, lowercase: false })
        .score_alone(hypotheses)
        .unwrap();
    let texts = words_of_each(hypotheses);
    for (score, order) in scores.iter().zip(1..) {
        let counts = counts(&texts, order);
        assert_eq!(score.score, counts.len() as f64 / counts.values().sum::<f64>().max(1.0));
    }
}

pub(crate) fn check_rouge_sets(hypothesis: &str, reference: &str, order: usize) {
    let config = RougeConfig { count_once: true, ..rouge_of(vec![RougeType::N(order)]) };
    let score = config.score(&[hypothesis], &[reference]).unwrap().into_first();
    let texts = [hypothesis, reference].map(words);
    let [ours, theirs] = texts.each_ref().map(|text| naive::counts(text, order));
    let shared = ours.keys().filter(|gram| theirs.contains_key(*gram)).count();
    assert_shares(&score, shared as f64, [ours.len(), theirs.len()]);
}

/// Every hypothesis has the same `references`.
pub(crate) fn check_nist(hypotheses: &[String], references: &[String]) {
    let config = verbatim!(NistConfig {});
    let table = config.fit_table(&Batch::of_references(references)).unwrap();
    let each = vec![references; hypotheses.len()];
    let batch = Batch::pair(hypotheses, &each).unwrap();
    let metric = config.build_with(&table).unwrap();
    let scores = score_batch(&metric, &batch, Keep::NOTHING, Threads::ONE).unwrap();
    let (ours, theirs) = (words_of_each(hypotheses), words_of_each(references));
    for order in 1..=5 {
        let found = scores[0]["nist"].details["by_order"][order - 1].as_f64().unwrap();
        assert!((found - bits_per_ngram(&ours, &theirs, order)).abs() < 1e-12);
    }
}

fn bits_per_ngram(hypotheses: &[Vec<&str>], references: &[Vec<&str>], order: usize) -> f64 {
    let (grams, prefixes) = (counts(references, order), counts(references, 1.max(order - 1)));
    let each: Vec<_> = references.chunks(1).map(|text| counts(text, order)).collect();
    let words: f64 = prefixes.values().sum();
    let mut bits = 0.0;
    for (gram, count) in hypotheses.chunks(1).flat_map(|text| counts(text, order)) {
        if let Some(most) =
            each.iter().filter_map(|counts| counts.get(gram).copied()).reduce(f64::max)
        {
            let before = if order == 1 { words } else { prefixes[&gram[..order - 1]] };
            bits += count.min(most) * (before / grams[gram]).log2();
        }
    }
    bits / counts(hypotheses, order).values().sum::<f64>().max(1.0)
}
