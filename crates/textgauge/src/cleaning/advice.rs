//! Tells when hypotheses and references are written by different rules, and names the step for it.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::message::{option, set_to};
use crate::text::{Step, WritingCounts};
use crate::{Batch, Cleaning, Message, TranscriptReading, Warning, impl_stats, message, warning};

/// One side has "next to none" if the other has this many times as many, for its length.
const RATIO: f64 = 10.0;

/// A kind of character that one side may lack.
struct Kind {
    name: &'static str,
    count: fn(&WritingCounts) -> u64,
    /// Fewer of them may be chance.
    fewest: f64,
    /// Nor do they matter if there is less than one in so many bytes.
    rarest: f64,
}

const CAPITALS: Kind = Kind { name: "capitals", count: |it| it.capitals, fewest: 5.0, rarest: 1e3 };
const PUNCTUATION: Kind =
    Kind { name: "punctuation", count: |it| it.punctuation, fewest: 5.0, rarest: 1e3 };
/// One number can have many digits, and a text may have few numbers.
const DIGITS: Kind = Kind { name: "digits", count: |it| it.digits, fewest: 10.0, rarest: 5e3 };
const TRADITIONAL: Kind =
    Kind { name: "traditional characters", count: |it| it.traditional, fewest: 5.0, rarest: 1e3 };

impl Kind {
    /// Whether `rich` has this kind, and `poor` next to none.
    fn sets_apart(&self, rich: &WritingCounts, poor: &WritingCounts) -> bool {
        let found = (self.count)(rich) as f64;
        let per_byte = found / rich.bytes.max(1) as f64;
        let expected = per_byte * poor.bytes as f64;
        per_byte * self.rarest >= 1.0
            && found >= self.fewest
            && expected >= self.fewest / 2.0
            && (self.count)(poor) as f64 * RATIO <= expected.min(found)
    }
}

/// How one system's transcripts and their references are written. It travels with their statistics.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Writing {
    hypotheses: WritingCounts,
    references: WritingCounts,
}
impl_stats!(Writing { hypotheses, references });

impl Writing {
    /// For each system, the counts of some `segments` that have had their `cleaning`. What that or
    /// the metric's own `reading` already takes care of is left out.
    pub(crate) fn of_each_system(
        batch: &Batch,
        segments: Range<usize>,
        cleaning: &Cleaning,
        reading: TranscriptReading,
    ) -> Vec<Self> {
        let steps = cleaning.recipe().map_or(&[][..], |recipe| &recipe.steps);
        let open_questions = |mut counts: WritingCounts| {
            if reading.ignores_case {
                counts.capitals = 0;
            }
            if reading.ignores_punctuation || steps.iter().any(|step| step.removes_punctuation()) {
                counts.punctuation = 0;
            }
            if steps.contains(&Step::WhisperEnglish) {
                counts.digits = 0;
            }
            counts
        };
        let references = segments.clone().flat_map(|at| batch.references(at));
        let references = open_questions(WritingCounts::of(references.copied()));
        let of_system = |system| {
            let hypotheses = segments.clone().flat_map(|at| batch.samples(at, system));
            let hypotheses = open_questions(WritingCounts::of(hypotheses.copied()));
            Self { hypotheses, references: references.clone() }
        };
        (0..batch.systems()).map(of_system).collect()
    }

    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub(crate) fn warning(&self) -> Option<Warning> {
        let Self { hypotheses, references } = self;
        let only_in = |rich, poor| {
            let kinds = [CAPITALS, PUNCTUATION, DIGITS, TRADITIONAL].into_iter();
            Vec::from_iter(kinds.filter(|kind| kind.sets_apart(rich, poor)).map(|kind| kind.name))
        };
        let of_hypotheses = only_in(hypotheses, references);
        let of_references = only_in(references, hypotheses);
        let mut findings = Vec::new();
        for (kinds, rich, poor) in [
            (&of_hypotheses, "hypotheses", "references"),
            (&of_references, "references", "hypotheses"),
        ] {
            if let Some(kinds) = listed(kinds) {
                findings.push(format!("the {rich} have {kinds}, and the {poor} next to none"));
            }
        }
        if findings.is_empty() {
            return None;
        }
        let remedy = self.remedy(&[of_hypotheses, of_references].concat());
        Some(warning!(Cleaning, "{}, which counts as errors; {}", findings.join("; "), remedy))
    }

    /// What suits the script, and the `kinds` that differ.
    fn remedy(&self, kinds: &[&str]) -> Message {
        let WritingCounts { bytes, han, other_letters, .. } = self.references;
        // Japanese has kana among its Chinese characters, and English next to no accents.
        let is_chinese = han > bytes / 20 && other_letters < han / 4 + 1;
        let may_be_english = han.saturating_add(other_letters) <= bytes / 500;
        let clean = |step: &str| set_to("clean", step);
        if is_chinese {
            return message!("set {} to write both alike", clean("chinese"));
        }
        match (kinds == [DIGITS.name], may_be_english) {
            (true, true) => message!("for English, set {}", clean("whisper-english")),
            (true, false) => message!("write the numbers alike, as {} can", option("replace")),
            (false, true) => message!(
                "set {} for English as leaderboards score it, or {} for any language",
                clean("whisper-english"),
                clean("speech")
            ),
            (false, false) => message!("set {} to write both alike", clean("speech")),
        }
    }
}

/// As in "capitals, punctuation and digits".
fn listed(names: &[&str]) -> Option<String> {
    Some(match names.split_last()? {
        (only, []) => (*only).into(),
        (last, others) => format!("{} and {last}", others.join(", ")),
    })
}
