//! Several samples of one problem.

use textgauge_answers::{AnswerConfig, Result, Scores, TextConfig, pass_at_k};

fn score(k: &[usize], samples: &[&[&str]], references: &[&str]) -> Result<Scores> {
    AnswerConfig { k: k.into(), ..Default::default() }.score_samples(samples, references)
}

#[test]
fn pass_at_k_is_that_of_human_eval() {
    for (samples, right, k, wanted) in
        [(200, 3, 100, 0.8768844221105527), (1000, 1, 500, 0.5), (5, 0, 2, 0.0), (5, 4, 2, 1.0)]
    {
        assert!((pass_at_k(samples, right, k).unwrap() - wanted).abs() < 1e-12);
    }
}

#[test]
fn pass_at_k_is_the_share_of_subsets_with_a_right_sample() {
    const SAMPLES: usize = 7;
    for right in 0..=SAMPLES {
        for k in 1..=SAMPLES {
            let subsets = (0_u32..1 << SAMPLES).filter(|subset| subset.count_ones() as usize == k);
            let passing = subsets.clone().filter(|subset| subset % (1 << right) != 0);
            let share = passing.count() as f64 / subsets.count() as f64;
            assert!((pass_at_k(SAMPLES, right, k).unwrap() - share).abs() < 1e-12);
        }
    }
}

#[test]
fn each_problem_weighs_the_same() {
    let scores = score(&[], &[&["1"], &["1", "0", "0", "0"]], &["1", "1"]).unwrap();
    assert_eq!((scores["answer"].score, scores["answer"].segments), (0.625, 2));
    assert_eq!(scores["answer"].details["responses"], 5);
}

#[test]
fn the_vote_is_on_values_among_the_first_k() {
    let samples = ["3", "1/2", "no idea", "no idea", "0.5", "3 or 4", "3"];
    let scores = score(&[7, 2, 4, 5, 6], &[&samples], &["\\frac12"]).unwrap();
    // The 3 came first, and so wins each tie. Neither a missing answer nor a hedge has a vote.
    assert_eq!(
        [2, 4, 5, 6, 7].map(|k| scores[&*format!("maj@{k}")].score),
        [0.0, 0.0, 1.0, 1.0, 0.0]
    );
    assert_eq!(score(&[3], &[&["?", "?", "2"]], &["2"]).unwrap()["maj@3"].score, 1.0);
}

#[test]
fn a_k_that_cannot_be_met_is_an_error() {
    let error = score(&[3], &[&["1", "1", "1"], &["1", "1"]], &["1", "1"]).unwrap_err().to_string();
    assert!(error.contains("2 samples") && error.contains("pass@3"), "{error}");
    assert!(score(&[0], &[&["1"]], &["1"]).is_err());
    assert!(score(&[1, 1], &[&["1"]], &["1"]).is_err());
    assert!(pass_at_k(3, 0, 5).is_err());
}
