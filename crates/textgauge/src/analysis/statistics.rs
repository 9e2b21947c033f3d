//! From the values of resamples to intervals and p-values.

use super::summing::difference;
use crate::ScoreKind;

/// Values closer than this share of the scores are ties, which rounding must not break.
const TIE: f64 = 1e-11;

/// The share that a 95% interval leaves out at each end, as one in so many.
const TAIL: usize = 40;

/// The point of the normal distribution beyond which that share lies.
const NORMAL_QUANTILE: f64 = 1.959_963_984_540_054;

/// A score, or a difference of two, with its values in resamples.
pub(super) struct Estimate {
    pub(super) observed: f64,
    /// Its value in each resample of the bootstrap.
    pub(super) resampled: Vec<f64>,
    /// Its value without each unit in turn, if the units are few. The bootstrap alone would then
    /// understate the spread.
    pub(super) left_out: Vec<f64>,
    /// How many units of equal size the units are worth.
    pub(super) effective_units: f64,
    /// The size of the scores behind it, on which rounding errors depend.
    pub(super) size: f64,
}

impl Estimate {
    /// This score less an`other`, in the same resamples.
    pub(super) fn less(&self, other: &Self) -> Self {
        let each = |own: &[f64], others: &[f64]| {
            own.iter().zip(others).map(|(&own, &other)| difference(own, other)).collect()
        };
        Self {
            observed: difference(self.observed, other.observed),
            resampled: each(&self.resampled, &other.resampled),
            left_out: each(&self.left_out, &other.left_out),
            effective_units: self.effective_units,
            size: self.size + other.size,
        }
    }

    /// The middle 95% of the resampled values that are defined, widened to the jackknife's interval.
    pub(super) fn interval(&self) -> [f64; 2] {
        let mut values: Vec<_> = self.resampled.iter().copied().filter(|it| !it.is_nan()).collect();
        if values.is_empty() {
            return [f64::NAN; 2];
        }
        let tail = values.len() / TAIL;
        let [mut low, mut high] = [tail, values.len() - 1 - tail]
            .map(|rank| *values.select_nth_unstable_by(rank, f64::total_cmp).1);
        if let Some(jackknife) = self.jackknife() {
            low = low.min(self.observed - jackknife.reach(Side::Below));
            high = high.max(self.observed + jackknife.reach(Side::Above));
        }
        let is_tie = |end: f64| (end - self.observed).abs() <= self.rounding();
        [low, high].map(|end| if is_tie(end) { self.observed } else { end })
    }

    /// The interval of a score of this `kind` on so many `units`, which keeps to the score's range.
    pub(super) fn interval_of_score(&self, kind: &ScoreKind, units: u64) -> [f64; 2] {
        let [low, high] = self.interval();
        let (least, most) = kind.range;
        // No resample of perfect scores has an error, yet so large a share of imperfect units would
        // escape a sample of this size one time in 40 (Clopper and Pearson's bound).
        let unseen = (most - least) * (1.0 - (TAIL as f64).recip().powf((units as f64).recip()));
        if low == high && unseen.is_finite() && (low == least || low == most) {
            return if low == least { [least, least + unseen] } else { [most - unseen, most] };
        }
        // The range is only the usual one: an error rate can pass 1.
        let values = || self.resampled.iter().chain([&self.observed]);
        let stops_below = low < least && !values().any(|&value| value < least);
        let stops_above = high > most && !values().any(|&value| value > most + TIE);
        [if stops_below { least } else { low }, if stops_above { most } else { high }]
    }

    /// Starts to count the swaps that give as large a difference as this one.
    pub(super) fn test_by_swaps(&self) -> Extremeness {
        self.test(self.observed.abs(), 0.0)
    }

    /// Starts to count the resamples that stray from this difference by as much as it does from zero.
    ///
    /// With few units the bar is lowered to where the bootstrap has as much of a tail as Student's
    /// distribution has beyond the difference, so that the test agrees with the interval.
    pub(super) fn test_by_bootstrap(&self) -> Extremeness {
        let mut bar = self.observed.abs();
        if let Some(jackknife) = self.jackknife()
            && let Some(resampled) = Moments::of(&self.resampled)
        {
            let toward_zero = if self.observed > 0.0 { Side::Below } else { Side::Above };
            let normal = normal_of_student(bar / jackknife.error, jackknife.freedom(toward_zero));
            bar = bar.min(normal * resampled.variance.sqrt());
        }
        let mut test = self.test(bar, self.observed);
        self.resampled.iter().for_each(|&drawn| test.count(drawn));
        test
    }

    fn test(&self, bar: f64, centre: f64) -> Extremeness {
        Extremeness { bar: bar - self.rounding(), centre, as_large: 0, defined: 0 }
    }

    /// `None` also if the values differ only by rounding.
    fn jackknife(&self) -> Option<Jackknife> {
        let moments = Moments::of(&self.left_out)?;
        let error = (moments.variance * (moments.count - 1.0)).sqrt();
        (error > self.rounding()).then_some(Jackknife {
            error,
            moments,
            effective_units: self.effective_units,
        })
    }

    /// Values that differ by no more than this are ties.
    fn rounding(&self) -> f64 {
        if self.size.is_finite() { TIE * self.size } else { 0.0 }
    }
}

/// How often chance alone gave as large a difference as the observed one.
pub(super) struct Extremeness {
    bar: f64,
    /// Where differences would lie without chance.
    centre: f64,
    as_large: u32,
    defined: u32,
}

impl Extremeness {
    pub(super) fn count(&mut self, drawn: f64) {
        let distance = (drawn - self.centre).abs();
        self.as_large += u32::from(distance >= self.bar);
        self.defined += u32::from(!distance.is_nan());
    }

    fn is_defined(&self) -> bool {
        self.bar.is_finite() && self.centre.is_finite()
    }

    /// The observed difference counts too, and so do ties, which gives identical systems 1.
    pub(super) fn p_value(&self) -> f64 {
        if !self.is_defined() {
            return f64::NAN;
        }
        f64::from(self.as_large + 1) / f64::from(self.defined + 1)
    }

    pub(super) fn is_at_floor(&self) -> bool {
        self.is_defined() && self.defined > 0 && self.as_large == 0
    }

    /// Whether enough resamples were as extreme that more would hardly lower the p-value.
    pub(super) fn is_settled(&self) -> bool {
        !self.is_defined() || self.as_large >= 20
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Below,
    Above,
}

/// A standard error from leaving out each unit, and how far it can be trusted.
struct Jackknife {
    error: f64,
    moments: Moments,
    effective_units: f64,
}

impl Jackknife {
    /// The degrees of freedom of the error. There are fewer than units where a few large or odd
    /// ones decide the score (Satterthwaite's rule), and on the side of a long tail, which a small
    /// sample tends to miss. The weight of that tail was chosen by simulation.
    fn freedom(&self, side: Side) -> f64 {
        const FEWEST: f64 = 3.0;
        let Moments { count, skewness, kurtosis, .. } = self.moments;
        // Leaving out a high unit gives a low value.
        let long_side = if skewness < 0.0 { Side::Above } else { Side::Below };
        let tail = if side == long_side { 2.0 * skewness.powi(2) } else { 0.0 };
        let by_kurtosis = 2.0 * self.effective_units / (kurtosis - 1.0).max(1.0);
        let by_tail = (self.effective_units - 1.0) / (1.0 + tail);
        by_kurtosis.min(by_tail).max(FEWEST).min(count - 1.0)
    }

    /// How far a 95% interval reaches from the score.
    fn reach(&self, side: Side) -> f64 {
        self.error * student_of_normal(NORMAL_QUANTILE, self.freedom(side))
    }
}

#[derive(Clone, Copy)]
struct Moments {
    count: f64,
    variance: f64,
    skewness: f64,
    kurtosis: f64,
}

impl Moments {
    /// Of the finite `values`; `None` if they are all the same.
    fn of(values: &[f64]) -> Option<Self> {
        let finite = values.iter().filter(|value| value.is_finite());
        let count = finite.clone().count() as f64;
        let mean = finite.clone().sum::<f64>() / count;
        let moment = |power| finite.clone().map(|it| (it - mean).powi(power)).sum::<f64>() / count;
        let variance = moment(2);
        (variance > 0.0).then(|| Self {
            count,
            variance,
            skewness: moment(3) / variance.powf(1.5),
            kurtosis: moment(4) / variance.powi(2),
        })
    }
}

/// The point of the normal distribution with as much of a tail as Student's has beyond `student`,
/// by Wallace's approximation (1959).
fn normal_of_student(student: f64, freedom: f64) -> f64 {
    wallace_factor(freedom) * (freedom * (student.powi(2) / freedom).ln_1p()).sqrt()
}

/// The inverse of [`normal_of_student`].
fn student_of_normal(normal: f64, freedom: f64) -> f64 {
    (freedom * ((normal / wallace_factor(freedom)).powi(2) / freedom).exp_m1()).sqrt()
}

fn wallace_factor(freedom: f64) -> f64 {
    (8.0 * freedom + 1.0) / (8.0 * freedom + 3.0)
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
        let resampled = (0..1000).map(f64::from).chain([f64::NAN]).collect();
        let estimate = Estimate {
            observed: 500.0,
            resampled,
            left_out: Vec::new(),
            effective_units: 1000.0,
            size: 500.0,
        };
        assert_eq!(estimate.interval(), [25.0, 974.0]);
    }

    #[test]
    fn students_quantiles_are_close_to_those_of_the_tables() {
        for (freedom, quantile) in [(3.0, 3.182), (9.0, 2.262), (39.0, 2.023)] {
            let found = student_of_normal(NORMAL_QUANTILE, freedom);
            assert!((found / quantile - 1.0).abs() < 0.015, "{found}");
            assert!((normal_of_student(found, freedom) - NORMAL_QUANTILE).abs() < 1e-12);
        }
    }
}
