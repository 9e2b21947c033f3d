//! Each wrong utterance aligned with its reference, and the most frequent errors.

use serde_json::{Value, json};
use textgauge_edit::{AlignedSegment, ErrorTally, Op};

use crate::edits::{self, MOST_STEPS, steps_json, visible};
use crate::{Align, Section, columns, printable};

/// How many errors of each kind are named, unless the user says.
const USUAL_RANKED: usize = 10;
const KINDS: [(Op, &str); 3] =
    [(Op::Substitute, "substitutions"), (Op::Delete, "deletions"), (Op::Insert, "insertions")];

/// How much of the explanations a user has asked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Extent {
    /// Each segment's own.
    pub segments: bool,
    /// The length of the lists of what recurs most, if it was given.
    pub ranked: Option<usize>,
}

/// Gathers the section on the errors of some systems' transcripts.
pub struct WrongUtterances {
    systems: Vec<OfSystem>,
    extent: Extent,
}

#[derive(Default)]
struct OfSystem {
    name: String,
    text: String,
    segments: Vec<Value>,
    steps: usize,
    /// Wrong utterances that were cut short or left out.
    cut: u64,
    errors: ErrorTally,
}

impl WrongUtterances {
    /// Starts the section for the systems of these `names`.
    pub fn new<'a>(names: impl Iterator<Item = &'a str>, extent: Extent) -> Self {
        let start = |name: &str| OfSystem { name: name.into(), ..OfSystem::default() };
        Self { systems: names.map(start).collect(), extent }
    }

    /// Adds the utterance `id` of the system at a position, unless it has no error.
    pub fn add(&mut self, system: usize, id: &str, aligned: &AlignedSegment) {
        let most_steps = MOST_STEPS / self.systems.len();
        self.systems[system].errors.add(aligned);
        if self.extent.segments {
            self.systems[system].list(id, aligned, most_steps);
        }
    }

    /// The finished section.
    pub fn into_section(self) -> Section {
        let is_alone = self.systems.len() == 1;
        let mut text = String::new();
        let mut json = Vec::new();
        for system in self.systems {
            if !is_alone {
                text += &format!("== {} ==\n\n", printable(&system.name));
            }
            json.push(system.finish(self.extent, &mut text));
        }
        Section { key: "alignments", json: json.into(), text }
    }
}

impl OfSystem {
    fn list(&mut self, id: &str, aligned: &AlignedSegment, most_steps: usize) {
        let counts = aligned.alignment.counts();
        if counts.errors() == 0 {
            return;
        }
        let shown = aligned.alignment.ops.len().min(most_steps - self.steps);
        self.steps += shown;
        self.cut += u64::from(shown < aligned.alignment.ops.len());
        if shown == 0 {
            return;
        }
        self.text += &format!(
            "{}: {} substituted, {} deleted, {} inserted\n",
            printable(id),
            counts.substitutions,
            counts.deletions,
            counts.insertions
        );
        let steps = || aligned.steps().take(shown).map(|(op, from, to)| (op.name(), from, to));
        self.text += &edits::alignment(["REF", "HYP"], steps());
        self.text += "\n";
        // The macro would copy the steps.
        let mut segment = json!({ "id": id });
        segment["steps"] = steps_json(steps());
        self.segments.push(segment);
    }

    /// Appends the listing to `text`, and gives its JSON.
    fn finish(self, extent: Extent, text: &mut String) -> Value {
        let mut json = json!({ "system": self.name, "segments_cut": self.cut });
        json["segments"] = self.segments.into();
        *text += if self.errors.is_empty() { "No utterance has an error.\n\n" } else { &self.text };
        if self.cut > 0 {
            *text += &format!(
                "The listing is cut after {} steps: {} wrong utterances are not shown in full. The \
                 counts below cover them all.\n\n",
                self.steps, self.cut
            );
        }
        for (op, title) in KINDS {
            let mut errors = self.errors.most_frequent(op);
            json[title] = json!(errors);
            errors.truncate(extent.ranked.unwrap_or(USUAL_RANKED));
            let rows = errors.iter().map(|error| {
                let tokens: Vec<_> =
                    error.reference.into_iter().chain(error.hypothesis).map(visible).collect();
                vec![error.count.to_string(), tokens.join(" → ")]
            });
            if !errors.is_empty() {
                *text += &format!(
                    "Most frequent {title}\n{}\n",
                    columns(rows, &[Align::Right, Align::Left])
                );
            }
        }
        json
    }
}
