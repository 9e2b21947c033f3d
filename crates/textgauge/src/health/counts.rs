//! The faults that an output can have, and how many outputs have each.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::text::{has_loop, has_unclosed_reasoning, is_in_another_script};
use crate::{Direction, Scale, ScoreKind, impl_stats};

/// A way in which an output can be broken, whatever the task.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// It is blank, and its references are not.
    Empty,
    /// It says the same thing over and over, and its references do not.
    Looping,
    /// It is in another script than its references.
    WrongScript,
    /// It opens its reasoning and never closes it.
    Unclosed,
}

impl Fault {
    /// In the order of their scores.
    pub(crate) const ALL: [Self; 4] =
        [Self::Empty, Self::Looping, Self::WrongScript, Self::Unclosed];

    /// The name of its score.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Empty => "empty",
            Self::Looping => "looping",
            Self::WrongScript => "wrong_script",
            Self::Unclosed => "unclosed",
        }
    }

    /// Its share of the outputs, as a score.
    pub(crate) const fn kind(self) -> ScoreKind {
        ScoreKind {
            name: Cow::Borrowed(self.name()),
            direction: Direction::LowerIsBetter,
            range: (0.0, 1.0),
            scale: Scale::Percent,
        }
    }

    /// What several outputs with this fault do, as in "3 outputs are empty".
    pub(crate) fn predicate(self) -> &'static str {
        match self {
            Self::Empty => "are empty",
            Self::Looping => "repeat themselves in a loop",
            Self::WrongScript => "are in another script than their references",
            Self::Unclosed => "never close their reasoning, and so give no answer",
        }
    }
}

/// How many of some outputs have each [`Fault`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FaultCounts {
    outputs: u64,
    empty: u64,
    looping: u64,
    wrong_script: u64,
    unclosed: u64,
}
impl_stats!(FaultCounts { outputs, empty, looping, wrong_script, unclosed });

impl FaultCounts {
    /// Examines one `output`, as it is. There may be no `references`.
    ///
    /// ```
    /// use textgauge::health::{Fault, FaultCounts};
    ///
    /// let counts = FaultCounts::of("<think>Let me see", &["Bring a coat."]);
    /// assert_eq!(Vec::from_iter(counts.found()), [Fault::Unclosed]);
    /// ```
    #[inline]
    pub fn of(output: &str, references: &[&str]) -> Self {
        let is_blank = |text: &str| text.trim_start().is_empty();
        let mut counts = Self { outputs: 1, ..Self::default() };
        if is_blank(output) {
            // Silence is the right transcript of silence.
            let is_right = !references.is_empty() && references.iter().all(|it| is_blank(it));
            counts.empty = u64::from(!is_right);
        } else if has_unclosed_reasoning(output) {
            counts.unclosed = 1;
        } else {
            // A chorus repeats in the reference too, and is then about as long.
            let excuses = |text: &&str| output.len() <= 2 * text.len() && has_loop(text);
            counts.looping = u64::from(has_loop(output) && !references.iter().any(excuses));
            counts.wrong_script = u64::from(is_in_another_script(output, references));
        }
        counts
    }

    /// How many outputs were examined.
    pub fn outputs(&self) -> u64 {
        self.outputs
    }

    /// How many of them have `fault`.
    pub fn with(&self, fault: Fault) -> u64 {
        match fault {
            Fault::Empty => self.empty,
            Fault::Looping => self.looping,
            Fault::WrongScript => self.wrong_script,
            Fault::Unclosed => self.unclosed,
        }
    }

    /// The share of them that have `fault`.
    pub fn share(&self, fault: Fault) -> f64 {
        self.with(fault) as f64 / self.outputs as f64
    }

    /// The faults that any of them has.
    pub fn found(self) -> impl Iterator<Item = Fault> {
        Fault::ALL.into_iter().filter(move |&fault| self.with(fault) > 0)
    }
}
