//! Perplexity from given log probabilities.

use textgauge_core::{Measurements, Metric};
use textgauge_lm::{
    EntropyUnit, Keep, Likelihood, LogBase, LogprobConfig, Perplexity, Score, perplexity,
};

fn names(scores: &[Score]) -> Vec<&str> {
    scores.iter().map(|score| &*score.kind.name).collect()
}

#[test]
fn sums_are_pooled_before_the_exponent_in_any_base() {
    let config =
        LogprobConfig { log_base: LogBase::TWO, unit: EntropyUnit::Bits, ..Default::default() };
    let scores =
        config.score(&[vec![-1.0, -2.0, -3.0], vec![-10.0]], Some(&[" a b\n", "字"])).unwrap();
    let expected = [16.0, 4.0, 2f64.powf(16.0 / 5.0), 4.0, 2.0];
    assert_eq!(scores.len(), expected.len());
    for (score, expected) in scores.iter().zip(expected) {
        assert!((score.score - expected).abs() < 1e-12, "{score:?}");
    }
}

#[test]
fn what_is_no_log_probability_is_an_error_that_names_its_place() {
    for (value, why) in [
        (1e-9, "above 0"),
        (f64::INFINITY, "above 0"),
        (f64::NAN, "not a number"),
        (-9999.0, "placeholder"),
        (f32::MIN.into(), "placeholder"),
    ] {
        let error = perplexity(&[vec![-1.0], vec![0.0, -1.0, value]]).unwrap_err().to_string();
        assert!(error.starts_with("segment at index 1: token 3") && error.contains(why), "{error}");
    }
    assert!(LogBase::try_from(1.0).is_err());
    assert!(LogprobConfig::default().score(&[[-1.0]], Some(&["a", "b"])).is_err());
}

#[test]
fn a_score_that_is_not_finite_says_why() {
    let zero = perplexity(&[vec![-1.0], vec![-1.0, f64::NEG_INFINITY]]).unwrap().into_first();
    assert_eq!(zero.score, f64::INFINITY);
    assert!(
        zero.warnings[0].to_string().ends_with("token 2 of the segment at index 1"),
        "{zero:?}"
    );
    let huge = perplexity(&[[-5000.0]]).unwrap().into_first();
    assert!(huge.warnings[0].to_string().contains("too large"), "{huge:?}");
    let empty = perplexity(&[[]]).unwrap().into_first();
    assert!(
        empty.score.is_nan() && empty.warnings[0].to_string().contains("undefined"),
        "{empty:?}"
    );
}

#[test]
fn one_missing_text_leaves_only_the_scores_per_token() {
    let (metric, mut measured) =
        (LogprobConfig::default().metric(), Measurements::new(Keep::VALUES));
    for (logprob, text) in [(-1.0, Some("a")), (-2.0, None)] {
        let stats = Likelihood::of_logprobs([None, Some(logprob)], LogBase::E, text, String::new);
        measured.push(&metric, stats.unwrap());
    }
    let metric = metric.narrow(&mut measured);
    let scores = measured.scores(&metric).unwrap();
    assert_eq!(names(&scores), ["perplexity", "cross_entropy"]);
    assert_eq!(scores["perplexity"].per_segment, Some(vec![1f64.exp(), 2f64.exp()]));
    assert!(
        scores["perplexity"].warnings[0].to_string().contains("the text of 1 segments"),
        "{scores:?}"
    );
}

#[test]
fn saved_statistics_and_their_signature_give_the_same_scores() {
    let config =
        LogprobConfig { log_base: LogBase::TEN, unit: EntropyUnit::Nats, ..Default::default() };
    let rows = [[Some(-0.1), Some(-0.7)]].into_iter();
    let measured = config.measure(rows, Some(&["a b"]), Keep::NOTHING).unwrap();
    let metric = config.metric();
    let saved = serde_json::to_string(&measured).unwrap();
    let loaded: Measurements<Likelihood> = serde_json::from_str(&saved).unwrap();
    let mut signature = metric.signature();
    let rebuilt = Perplexity::from_signature(&signature).unwrap();
    assert_eq!(loaded.scores(&rebuilt).unwrap(), measured.scores(&metric).unwrap());
    signature.revision += 1;
    assert!(Perplexity::from_signature(&signature).is_err());
}

#[test]
fn a_sum_past_all_bounds_is_infinite_and_not_undefined() {
    let one = Likelihood::of_logprobs([Some(-9000.0)], LogBase::E, None, String::new).unwrap();
    let mut sum = Likelihood::default();
    textgauge_core::Stats::add(&mut sum, &one, 1 << 50);
    let metric = LogprobConfig::default().metric();
    assert_eq!(metric.value(&sum, 0), f64::INFINITY);
    assert!(metric.warnings(&sum)[0].to_string().contains("too large"));
}

#[test]
fn a_text_that_its_tokens_cannot_cover_is_missing() {
    let bits_per_byte = |text: &str, logprobs: &[f64]| {
        let config = LogprobConfig { log_base: LogBase::TWO, ..Default::default() };
        let scores = config.score(&[&[-6.0], logprobs], Some(&["abc", text])).unwrap();
        scores
            .iter()
            .find(|score| score.kind.name == "bits_per_byte")
            .map(|score| score.score.round())
    };
    assert_eq!(bits_per_byte("", &[-2.0]), None);
    assert_eq!(bits_per_byte(" ", &[-2.0, -2.0]), None);
    assert_eq!(bits_per_byte("def", &[]), None);
    assert_eq!(bits_per_byte("", &[]), Some(2.0));
    assert_eq!(bits_per_byte("\n", &[-6.0]), Some(3.0));
}

#[test]
fn totals_in_place_of_tokens_get_a_warning() {
    let warnings = |text| {
        LogprobConfig::default().score(&[[-30.0]], Some(&[text])).unwrap().into_first().warnings
    };
    assert!(warnings("the ferry left at noon")[0].to_string().contains("a whole text's total"));
    assert!(warnings(" ferry\n").is_empty());
}
