//! From the values of resamples to intervals and p-values.

/// Differences closer than this share are ties, which rounding must not break.
const TIE: f64 = 1e-12;

/// The middle 95% of the `values` that are defined.
pub(super) fn interval(values: impl Iterator<Item = f64>) -> [f64; 2] {
    let mut values: Vec<_> = values.filter(|value| !value.is_nan()).collect();
    values.sort_unstable_by(f64::total_cmp);
    let tail = values.len() / 40;
    [values.get(tail), values.iter().nth_back(tail)].map(|end| end.copied().unwrap_or(f64::NAN))
}

/// How often a difference drawn under the null hypothesis is at least as large as `observed`,
/// counting the observed one too. Ties count, so that identical systems get 1.
pub(super) fn p_value(observed: f64, under_null: impl Iterator<Item = f64>) -> f64 {
    let (mut as_large, mut defined) = (1u32, 1u32);
    for difference in under_null.filter(|difference| !difference.is_nan()) {
        as_large += u32::from(difference.abs() >= observed.abs() * (1.0 - TIE) - TIE);
        defined += 1;
    }
    if observed.is_finite() { f64::from(as_large) / f64::from(defined) } else { f64::NAN }
}

/// Holm's step-down adjustment, in place. Undefined values stay so.
pub(crate) fn holm(p_values: &mut [&mut f64]) {
    p_values.sort_by(|a, b| a.abs().total_cmp(&b.abs()));
    let (count, mut highest) = (p_values.len(), 0.0f64);
    for (rank, p_value) in p_values.iter_mut().enumerate().filter(|(_, p)| !p.is_nan()) {
        highest = highest.max(**p_value * (count - rank) as f64);
        **p_value = highest.min(1.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn holm_multiplies_by_the_tests_left_and_keeps_the_order() {
        let mut values = [0.04, 0.01, 0.03, 0.9];
        holm(&mut values.each_mut());
        assert_eq!(values, [0.09, 0.04, 0.09, 0.9]);
    }

    #[test]
    fn an_interval_drops_a_fortieth_at_each_end() {
        assert_eq!(interval((0..1000).map(f64::from).chain([f64::NAN])), [25.0, 974.0]);
    }
}
