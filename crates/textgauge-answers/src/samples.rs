//! What several samples of one problem add up to.

use textgauge_core::{Error, Result};

/// The chance that at least one of `k` samples is right, when they are drawn without replacement
/// from `samples` of which `right` are. This is the unbiased estimator of Chen et al. (2021).
///
/// ```
/// assert_eq!(textgauge_answers::pass_at_k(4, 1, 2)?, 0.5);
/// # Ok::<(), textgauge_answers::Error>(())
/// ```
///
/// # Errors
/// If `k` is 0, or `k` or `right` is above `samples`.
pub fn pass_at_k(samples: usize, right: usize, k: usize) -> Result<f64> {
    Error::check_range("k", k, 1..=samples)?;
    Error::check_limit("the number of right samples", right, samples)?;
    let wrong = samples - right;
    if wrong < k {
        return Ok(1.0);
    }
    let draws_wrong = |drawn: usize| (wrong - drawn) as f64 / (samples - drawn) as f64;
    Ok(1.0 - (0..k).map(draws_wrong).product::<f64>())
}

/// A vote among answers, in which those that are equal count together.
pub(crate) struct Vote<T> {
    /// In the order in which they were first given.
    candidates: Vec<Candidate<T>>,
}

struct Candidate<T> {
    answer: T,
    votes: usize,
}

impl<T> Vote<T> {
    pub(crate) fn new() -> Self {
        Self { candidates: Vec::new() }
    }

    pub(crate) fn cast(&mut self, answer: T, are_equal: impl Fn(&T, &T) -> bool) {
        match self.candidates.iter_mut().find(|known| are_equal(&known.answer, &answer)) {
            Some(known) => known.votes += 1,
            None => self.candidates.push(Candidate { answer, votes: 1 }),
        }
    }

    /// The answer with the most votes so far. A tie goes to the one that was given first.
    pub(crate) fn winner(&self) -> Option<&T> {
        // Of several maxima, `max_by_key` gives the last.
        let winner = self.candidates.iter().rev().max_by_key(|candidate| candidate.votes);
        winner.map(|candidate| &candidate.answer)
    }
}
