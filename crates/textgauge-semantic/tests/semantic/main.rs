//! The crate as its users call it. The golden fixtures hold the numbers of the reference tools.

mod meteor;
mod stopping;
mod synonym_files;
mod tables;
mod twins;
mod weights;

use twins::{assert_close, score_on};

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(outcome: textgauge_semantic::Result<T>, reason: &str) {
    let message = outcome.unwrap_err().to_string();
    assert!(message.contains(reason), "{message}");
}

/// `count` texts of up to `longest` of the `words`, the same in every run.
fn random_texts(seed: u64, count: usize, longest: usize, words: &str) -> Vec<String> {
    let (words, mut state) = (words.split(' ').collect::<Vec<_>>(), seed);
    let mut below = |limit: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % limit
    };
    let mut text = || {
        let len = below(longest + 1);
        (0..len).map(|_| words[below(words.len())]).collect::<Vec<_>>().join(" ")
    };
    (0..count).map(|_| text()).collect()
}

#[test]
fn texts_without_words_are_compared_by_their_symbols() {
    use textgauge_semantic::{cider, meteor, tfidf};
    let texts = ["👍🎉👏🙏", "?!.."];
    let swapped = [texts[1], texts[0]];
    let scores = |hypotheses: &[&str]| {
        let results =
            [cider(hypotheses, &texts), meteor(hypotheses, &texts), tfidf(hypotheses, &texts)];
        results.map(|result| result.unwrap().score)
    };
    // METEOR has two chunks in eight links.
    for (score, expected) in scores(&texts).into_iter().zip([10.0, 1.0 - 0.5 / 64.0, 1.0]) {
        assert_close(score, expected);
    }
    assert_eq!(scores(&swapped), [0.0; 3]);
}
