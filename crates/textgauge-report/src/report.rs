//! Everything that a scoring command has to say.

use std::io::{self, Write};

use serde::Serialize;
use serde::ser::{SerializeMap, Serializer};
use textgauge_core::message::counted;
use textgauge_core::{Mention, Message, Score, Scores, Warning, message};

/// The outcome of a scoring command. It serializes to the shape of `--json`.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// One per system and named score.
    pub results: Vec<SystemScore>,
    /// Reasons to doubt the results.
    pub warnings: Vec<Warning>,
    /// How the input was read.
    pub notes: Vec<Message>,
    /// Each segment's id, if the results hold per-segment scores.
    pub ids: Vec<String>,
    /// Why gates failed: nothing if all passed, and `None` if there are none.
    pub gate_failures: Option<Vec<String>>,
    /// The level below which a p-value is marked as significant, if not 0.05.
    pub significance: Option<f64>,
    /// Whether the tables are followed by the examples that the results hold.
    pub prints_examples: bool,
    /// What a command shows besides scores.
    pub sections: Vec<Section>,
    /// Whether a [`Listing`](crate::Listing) has begun the JSON object, and left its own list open.
    pub follows_json_listing: bool,
}

/// One named score of one system.
#[derive(Clone, Debug, Serialize)]
pub struct SystemScore {
    /// The system's name.
    pub system: String,
    /// The score.
    #[serde(flatten)]
    pub score: Score,
}

/// A part of a report that is not a score, such as alignments or a confusion matrix.
#[derive(Clone, Debug, Default)]
pub struct Section {
    /// Its key in JSON.
    pub key: &'static str,
    /// Its value there. If null, JSON leaves the section out.
    pub json: serde_json::Value,
    /// Its lines on a terminal, with users' text made [`printable`](crate::printable).
    pub text: String,
}

impl Report {
    /// Adds a system's scores, and those of their warnings and notes that are new.
    pub fn add(&mut self, system: &str, scores: Scores) {
        for score in scores {
            for note in score.notes.iter().map(|note| message!("{system}: {}", note)) {
                if !self.notes.contains(&note) {
                    self.notes.push(note);
                }
            }
            for warning in &score.warnings {
                if !self.warnings.contains(warning) {
                    self.warnings.push(warning.clone());
                }
            }
            self.results.push(SystemScore { system: system.into(), score });
        }
    }

    pub(crate) fn significance_level(&self) -> f64 {
        self.significance.unwrap_or(0.05)
    }

    /// Whether the gates passed, in a sentence.
    pub(crate) fn gate_verdict(&self) -> Option<String> {
        Some(match self.gate_failures.as_ref()?.len() {
            0 => "Passed: every gate holds.".into(),
            failures => format!("Failed: the gates found {}.", counted(failures, "problem")),
        })
    }

    /// Turns the options in all warnings and notes into text, as [`Message::worded`] does.
    pub fn word(&mut self, spell: impl Fn(&Mention) -> Option<String>) {
        let word = |warnings: &mut [Warning], notes: &mut [Message]| {
            for message in warnings.iter_mut().map(|warning| &mut warning.message).chain(notes) {
                *message = message.worded(&spell).into();
            }
        };
        word(&mut self.warnings, &mut self.notes);
        for SystemScore { score, .. } in &mut self.results {
            word(&mut score.warnings, &mut score.notes);
        }
    }

    /// Writes one line of JSON, at full precision.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let opening = if self.follows_json_listing { "]," } else { "{" };
        self.serialize(&mut serde_json::Serializer::with_formatter(&mut *out, Opening(opening)))?;
        writeln!(out)
    }
}

/// Compact JSON in which the next object starts with this text.
struct Opening<'a>(&'a str);

impl serde_json::ser::Formatter for Opening<'_> {
    fn begin_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(std::mem::replace(&mut self.0, "{").as_bytes())
    }
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("results", &self.results)?;
        map.serialize_entry("warnings", &self.warnings)?;
        if !self.notes.is_empty() {
            map.serialize_entry("notes", &self.notes)?;
        }
        if self.results.iter().any(|row| row.score.per_segment.is_some()) && !self.ids.is_empty() {
            map.serialize_entry("ids", &self.ids)?;
        }
        if let Some(failures) = &self.gate_failures {
            map.serialize_entry("gate_failures", failures)?;
        }
        for section in self.sections.iter().filter(|section| !section.json.is_null()) {
            map.serialize_entry(section.key, &section.json)?;
        }
        map.end()
    }
}
