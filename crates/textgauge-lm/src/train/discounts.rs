//! The discounts of modified Kneser-Ney smoothing (Chen and Goodman 1998).

use std::collections::HashSet;

use serde::Serialize;

use textgauge_core::{Warning, paced, warning};

use crate::index::Id;

/// What Kneser-Ney smoothing takes from the counts of one order.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Discounts {
    /// What it takes from a count of 1, of 2, and of 3 or more.
    pub amounts: [f32; 3],
    /// Whether these are fixed amounts, as the counts gave none.
    pub fallback: bool,
}

impl Discounts {
    pub(super) const FALLBACK: Self = Self { amounts: [0.5, 1.0, 1.5], fallback: true };

    /// The discounts that suit `counts`, or why there are none.
    pub(super) fn estimate(counts: impl Iterator<Item = u32>) -> Result<Self, String> {
        let mut with_count = [0u64; 6];
        counts.for_each(|count| with_count[count.min(5) as usize] += 1);
        if let Some(count) = (1..=3).find(|&count| with_count[count] == 0) {
            return Err(format!("no n-gram has an adjusted count of {count}"));
        }
        // Single precision, as lmplz's rounding decides whether a discount of 0 passes.
        let with_count = with_count.map(|ngrams| ngrams as f32);
        let y = with_count[1] / (with_count[1] + 2.0 * with_count[2]);
        let amounts = [1, 2, 3].map(|count| {
            count as f32 - (count + 1) as f32 * y * with_count[count + 1] / with_count[count]
        });
        match amounts.iter().position(|&amount| amount < 0.0) {
            Some(at) => Err(format!("the discount for a count of {} is negative", at + 1)),
            None => Ok(Self { amounts, fallback: false }),
        }
    }

    /// Refuses a discount of 0 if some context would then set nothing aside for unseen words.
    /// `ngrams` gives each n-gram's context and count.
    pub(super) fn check_zeros(
        self,
        ngrams: impl Iterator<Item = (Id, u32)> + Clone,
    ) -> Result<Self, String> {
        if !self.amounts.contains(&0.0) {
            return Ok(self);
        }
        let seen = ngrams.filter(|&(_, count)| count > 0);
        let discounted = |&(_, count): &(Id, u32)| self.amounts[count.min(3) as usize - 1] > 0.0;
        let safe: HashSet<_> =
            paced(seen.clone()).filter(discounted).map(|(context, _)| context).collect();
        let all_safe = paced(seen).all(|(context, _)| safe.contains(&context));
        all_safe.then_some(self).ok_or_else(|| "a discount of 0 would rule out unseen words".into())
    }
}

pub(super) fn fallback_warning(discounts: &[Discounts]) -> Option<Warning> {
    let failed = discounts.iter().zip(1..).filter(|(discounts, _)| discounts.fallback);
    let orders: Vec<_> = failed.map(|(_, order): (_, u32)| format!("{order}-grams")).collect();
    (!orders.is_empty()).then(|| {
        warning!(
            SmallSample,
            "the text is too small or too repetitive to estimate Kneser-Ney discounts for the {}, \
             which fall back to the fixed discounts 0.5, 1 and 1.5",
            orders.join(", ")
        )
    })
}
