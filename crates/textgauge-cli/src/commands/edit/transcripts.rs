//! `--align` of `wer` and `cer`.

use serde_json::{Value, json};
use textgauge::edit::{AlignedSegment, ErrorRate, ErrorTally, Op, PreparedTranscripts};
use textgauge::io::Chunk;
use textgauge::{Result, System};
use textgauge_report::edits::{self, visible};
use textgauge_report::{Align, Section, columns, printable};

use super::{MOST_STEPS, steps_json};
use crate::commands::score::Explain;
use crate::listing::Gathered;

/// How many errors of each kind are named.
const FREQUENT: usize = 10;
const KINDS: [(Op, &str); 3] =
    [(Op::Substitute, "substitutions"), (Op::Delete, "deletions"), (Op::Insert, "insertions")];

#[derive(Default)]
pub(super) struct Transcripts {
    systems: Vec<Listing>,
    buffers: PreparedTranscripts,
}

/// What is shown of one system.
#[derive(Default)]
struct Listing {
    name: String,
    text: String,
    segments: Vec<Value>,
    steps: usize,
    /// Wrong utterances that were cut short or left out.
    cut: u64,
    errors: ErrorTally,
}

impl Explain for Transcripts {
    fn observe(&mut self, chunk: &Chunk, systems: &[System]) -> Result<()> {
        self.systems.resize_with(systems.len(), Listing::default);
        let batch = chunk.batch();
        for (index, (system, listing)) in systems.iter().zip(&mut self.systems).enumerate() {
            let (metric, _) = system.measured[0]
                .downcast::<ErrorRate>()
                .expect("only WER and CER have this flag");
            listing.name.clone_from(&system.name);
            for at in 0..batch.len() {
                let aligned = metric.align_with(
                    batch.hypotheses(at)[index],
                    batch.references(at),
                    &mut self.buffers,
                );
                let aligned = aligned.map_err(|error| chunk.locate(error.in_segment(at)))?;
                listing.add(&chunk.id(at), &aligned, MOST_STEPS / systems.len());
            }
        }
        Ok(())
    }

    fn finish(self: Box<Self>, gathered: &mut Gathered) {
        let (mut text, mut json, is_alone) = (String::new(), Vec::new(), self.systems.len() == 1);
        for listing in self.systems {
            if !is_alone {
                text += &format!("== {} ==\n\n", printable(&listing.name));
            }
            json.push(listing.finish(&mut text));
        }
        gathered.sections.push(Section { key: "alignments", json: json.into(), text });
    }
}

impl Listing {
    fn add(&mut self, id: &str, aligned: &AlignedSegment, most_steps: usize) {
        let counts = aligned.alignment.counts();
        if counts.errors() == 0 {
            return;
        }
        self.errors.add(aligned);
        let shown = aligned.alignment.ops.len().min(most_steps - self.steps);
        self.steps += shown;
        self.cut += u64::from(shown < aligned.alignment.ops.len());
        if shown == 0 {
            return;
        }
        let (substituted, deleted, inserted) =
            (counts.substitutions, counts.deletions, counts.insertions);
        self.text += &format!(
            "{}: {substituted} substituted, {deleted} deleted, {inserted} inserted\n",
            printable(id)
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
    fn finish(self, text: &mut String) -> Value {
        let mut json = json!({ "system": self.name, "segments_cut": self.cut });
        json["segments"] = self.segments.into();
        *text += if self.text.is_empty() { "No utterance has an error.\n\n" } else { &self.text };
        if self.cut > 0 {
            *text += &format!(
                "The listing is cut after {} steps: {} wrong utterances are not shown in full. The \
                 counts below cover them all.\n\n",
                self.steps, self.cut
            );
        }
        for (op, title) in KINDS {
            let mut errors = self.errors.most_frequent(op);
            errors.truncate(FREQUENT);
            json[title] = json!(errors);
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
