//! Decides which of many tests are significant together.

use crate::analysis::statistics::holm;

/// One test of a candidate against the baseline.
pub(super) struct Trial<T> {
    /// What was tested.
    pub(super) subject: T,
    pub(super) p_value: f64,
    /// The lowest p-value that so few segments could have given.
    pub(super) lowest_p_value: f64,
}

/// The `trials` that could reach `level`, with their p-values adjusted by Holm's method.
///
/// Leaving out the others (Tarone, 1990) keeps the level, and spares large groups from paying for
/// the many that are too small to show anything.
pub(super) fn corrected<T>(mut trials: Vec<Trial<T>>, level: f64) -> Vec<Trial<T>> {
    let needed = needed_p_value(&trials, level);
    trials.retain(|trial| trial.lowest_p_value < needed);
    holm(&mut Vec::from_iter(trials.iter_mut().map(|trial| &mut trial.p_value)));
    trials
}

/// What a trial must be able to go below to count: `level` over the fewest tests that leave no more
/// trials able to.
pub(super) fn needed_p_value<T>(trials: &[Trial<T>], level: f64) -> f64 {
    let mut lowest: Vec<_> = trials.iter().map(|trial| trial.lowest_p_value).collect();
    lowest.sort_by(f64::total_cmp);
    let able_among = |tests: usize| lowest.partition_point(|&p| p * (tests as f64) < level);
    let tests = (1..lowest.len()).find(|&tests| able_among(tests) <= tests).unwrap_or(lowest.len());
    level / tests as f64
}

/// The one-sided sign test of a candidate that is `worse` in so many cases, and `better` in so many.
pub(super) fn sign_test<T>(subject: T, worse: u64, better: u64) -> Trial<T> {
    let cases = (worse + better) as f64;
    // Sums the binomial chances of being better at most so often. Their logarithms do not underflow.
    let mut log_chance = -cases * std::f64::consts::LN_2;
    let mut p_value = 0.0;
    for times in (0..=better).map(|times| times as f64) {
        p_value += log_chance.exp();
        log_chance += ((cases - times) / (times + 1.0)).ln();
    }
    Trial { subject, p_value: p_value.min(1.0), lowest_p_value: (-cases).exp2() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sign_test_sums_a_binomial_tail() {
        let p_value = |worse, better| sign_test((), worse, better).p_value;
        assert!((p_value(8, 2) - 56.0 / 1024.0).abs() < 1e-12);
        assert!((p_value(5000, 4999) - 0.5).abs() < 1e-6);
        assert_eq!(p_value(0, 0), 1.0);
    }

    #[test]
    fn tests_that_could_show_nothing_cost_nothing() {
        let trials =
            [(20, 8), (1, 0), (2, 1), (9, 0)].map(|(worse, better)| sign_test((), worse, better));
        let kept = corrected(trials.into(), 0.05);
        assert_eq!(kept.len(), 2);
        assert!((kept[1].p_value - 2.0 / 512.0).abs() < 1e-12);
    }
}
