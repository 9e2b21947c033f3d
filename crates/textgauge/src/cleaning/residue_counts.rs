//! How many texts held reasoning, control tokens and the like.

use serde::{Deserialize, Serialize};

use crate::message::{counted, set_to, switch};
use crate::text::Residue;
use crate::{Cleaning, Inputs, Message, TextRole, Warning, message, warning};

/// The kinds that cleaning removes, with their names in notes.
const REMOVED: [(Residue, &str); 5] = [
    (Residue::REASONING, "reasoning"),
    (Residue::UNCLOSED_REASONING, "reasoning that never closes, and so leaves no answer,"),
    (Residue::CONTROL_TOKENS, "control tokens"),
    (Residue::SUBWORD_MARKS, "subword marks"),
    (Residue::INVISIBLE_MARKS, "invisible marks"),
];

/// How many texts of one side hold each kind of residue.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct SideCounts {
    /// In the order of [`REMOVED`].
    removed: [u64; REMOVED.len()],
    unclear_reasoning: u64,
}

impl SideCounts {
    fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    fn count(&mut self, found: Residue) {
        for (count, (kind, _)) in self.removed.iter_mut().zip(REMOVED) {
            *count += u64::from(found.contains(kind));
        }
        self.unclear_reasoning += u64::from(found.contains(Residue::UNCLEAR_REASONING));
    }

    fn add(&mut self, other: &Self) {
        for (count, more) in self.removed.iter_mut().zip(other.removed) {
            *count = count.saturating_add(more);
        }
        self.unclear_reasoning = self.unclear_reasoning.saturating_add(other.unclear_reasoning);
    }
}

/// What cleaning found in one system's segments. It travels with their statistics.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct ResidueCounts {
    hypotheses: SideCounts,
    #[serde(default, skip_serializing_if = "SideCounts::is_empty")]
    sources: SideCounts,
    references: SideCounts,
}

impl ResidueCounts {
    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub(super) fn count(&mut self, role: TextRole, found: Residue) {
        match role {
            TextRole::Hypothesis(_) => self.hypotheses.count(found),
            TextRole::Source => self.sources.count(found),
            TextRole::Reference => self.references.count(found),
        }
    }

    /// Without what a metric with these `inputs` never sees.
    pub(super) fn seen_with(mut self, inputs: Inputs) -> Self {
        if !inputs.takes_source() {
            self.sources = SideCounts::default();
        }
        self
    }

    pub(crate) fn add(&mut self, other: &Self) {
        self.hypotheses.add(&other.hypotheses);
        self.sources.add(&other.sources);
        self.references.add(&other.references);
    }

    pub(crate) fn notes(&self, cleaning: &Cleaning) -> Vec<Message> {
        let found = self.describe().filter(|_| cleaning.removes_residue());
        found.map(|found| message!("cleaning removed {found}")).into_iter().collect()
    }

    pub(crate) fn warnings(&self, cleaning: &Cleaning) -> Vec<Warning> {
        let mut warnings = Vec::new();
        if let Some(found) = self.describe().filter(|_| !cleaning.removes_residue()) {
            warnings.push(warning!(
                Cleaning,
                "the preset takes text as it is, and so scores {found}; set {} to remove that, or \
                 {} to say that it belongs there",
                set_to("clean", "auto"),
                set_to("clean", "none")
            ));
        }
        if self.hypotheses.unclear_reasoning > 0
            && self.references.unclear_reasoning == 0
            && warnings.is_empty()
        {
            warnings.push(warning!(
                Cleaning,
                "</think> stands inside a line of {}, and was scored as text; if it ends reasoning \
                 there, read the file with {}",
                hypotheses(self.hypotheses.unclear_reasoning),
                switch("strip_think")
            ));
        }
        warnings
    }

    /// As in "reasoning in 3 hypotheses and 1 reference; control tokens in 2 hypotheses".
    fn describe(&self) -> Option<String> {
        if self.is_empty() {
            return None;
        }
        let mut kinds = Vec::new();
        for (at, (_, kind)) in REMOVED.iter().enumerate() {
            let [hypotheses, sources, references] =
                [&self.hypotheses, &self.sources, &self.references].map(|side| side.removed[at]);
            let texts = on_each_side(hypotheses, sources, references);
            kinds.extend(texts.map(|texts| format!("{kind} in {texts}")));
        }
        (!kinds.is_empty()).then(|| kinds.join("; "))
    }
}

/// As in "3 hypotheses and 1 reference"; `None` if all counts are 0.
pub(super) fn on_each_side(of_hypotheses: u64, sources: u64, references: u64) -> Option<String> {
    let sides = [
        (of_hypotheses, hypotheses(of_hypotheses)),
        (sources, counted(sources, "source")),
        (references, counted(references, "reference")),
    ];
    let found = sides.into_iter().filter(|(count, _)| *count > 0);
    let texts: Vec<_> = found.map(|(_, worded)| worded).collect();
    (!texts.is_empty()).then(|| texts.join(" and "))
}

fn hypotheses(count: u64) -> String {
    format!("{count} {}", if count == 1 { "hypothesis" } else { "hypotheses" })
}
