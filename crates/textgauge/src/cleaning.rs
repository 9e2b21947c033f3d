//! The stage between reading and measuring, which removes what models leave around their answers.

use std::borrow::Cow;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::io::Chunk;
use crate::message::{counted, set_to, switch};
use crate::text::{Residue, first_with_possible_residue, has_unclosed_reasoning, remove_residue};
use crate::{
    Batch, Error, Inputs, Message, Result, Signature, TextRole, Warning, message, unknown_name,
    warning,
};

/// What is done to each hypothesis, source and reference before a metric sees it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cleaning {
    /// Reasoning, control tokens, subword marks and invisible marks are removed, and counted.
    #[default]
    Auto,
    /// Text is taken as it is.
    None,
    /// Text is taken as it is, with a warning if `Auto` would change it. Presets choose this.
    WarnOnly,
}

impl Cleaning {
    /// The name of its option, and of its field in a signature.
    pub const OPTION: &str = "clean";

    /// The names that [`named`](Self::named) takes.
    pub const NAMES: [&str; 2] = ["auto", "none"];

    /// The cleaning that a user names; `None` if `steps` is empty.
    ///
    /// # Errors
    /// If a name is unknown, or the names contradict each other.
    pub fn named(steps: &[impl AsRef<str>]) -> Result<Option<Self>> {
        let mut chosen = None;
        for step in steps {
            let cleaning = match step.as_ref() {
                "auto" => Self::Auto,
                "none" => Self::None,
                other => return Err(unknown_name("cleaning step", other, Self::NAMES)),
            };
            if chosen.replace(cleaning).is_some_and(|earlier| earlier != cleaning) {
                return Err(Error::option(Self::OPTION, "takes auto or none, not both"));
            }
        }
        Ok(chosen)
    }

    /// The default: [`Auto`](Self::Auto), unless `presets` ask for the numbers of another tool.
    pub fn usual(presets: &[String]) -> Self {
        if presets.is_empty() { Self::Auto } else { Self::WarnOnly }
    }

    /// The cleaning that `signature` records. One that names no step means none.
    ///
    /// # Errors
    /// If it names an unknown step.
    pub fn of_signature(signature: &Signature) -> Result<Self> {
        let step = signature.options.get(Self::OPTION).map(|it| it.as_str().unwrap_or_default());
        Ok(Self::named(step.as_slice())?.unwrap_or(Self::None))
    }

    /// The name that [`named`](Self::named) takes for it.
    pub fn name(self) -> &'static str {
        if self == Self::Auto { "auto" } else { "none" }
    }

    /// Adds the steps to `signature`.
    pub(crate) fn sign(self, signature: &mut Signature) {
        if self == Self::Auto {
            signature.options.insert(Self::OPTION.into(), self.name().into());
        }
    }

    /// Cleans some `segments` of `batch`. Clean text is not copied.
    pub fn apply<'a>(self, batch: &'a Batch<'a>, segments: Range<usize>) -> Cleaned<'a> {
        let texts = if self == Self::None { &[] } else { batch.texts_of(segments.clone()) };
        let mut cleaned =
            Cleaned { cleaning: self, batch, segments, changes: Vec::new(), counts: Vec::new() };
        let mut next = 0;
        while let Some(passed) = first_with_possible_residue(&texts[next..]) {
            let place = next + passed;
            let (text, found) = remove_residue(texts[place]);
            if !found.is_empty() {
                cleaned.count(place, found);
            }
            if let (Self::Auto, Cow::Owned(text)) = (self, text) {
                cleaned.changes.push((place, text));
            }
            next = place + 1;
        }
        cleaned
    }

    /// Cleans the texts that `chunk` gives from now on.
    pub fn rewrite(self, chunk: &mut Chunk) {
        let changes = self.apply(&chunk.batch(), 0..chunk.len()).into_changes();
        chunk.rewrite(changes);
    }
}

/// Some segments after [`Cleaning::apply`], which is the form in which a metric takes them.
#[derive(Clone)]
pub struct Cleaned<'a> {
    cleaning: Cleaning,
    batch: &'a Batch<'a>,
    segments: Range<usize>,
    /// Each text that changed, with its place among all the texts of `segments`.
    changes: Vec<(usize, String)>,
    /// For each system. It stays empty while nothing is found.
    counts: Vec<ResidueCounts>,
}

impl<'a> Cleaned<'a> {
    fn count(&mut self, place: usize, found: Residue) {
        let systems = self.batch.systems();
        self.counts.resize(systems.max(1), ResidueCounts::default());
        match self.batch.role_of(self.segments.start, place) {
            TextRole::Hypothesis(system) => self.counts[system].hypotheses.count(found),
            TextRole::Source => self.counts.iter_mut().for_each(|it| it.sources.count(found)),
            TextRole::Reference => self.counts.iter_mut().for_each(|it| it.references.count(found)),
        }
    }

    /// The same segments under `cleaning`, if that is not what they have had.
    pub(crate) fn redone(&self, cleaning: Cleaning) -> Option<Self> {
        (cleaning != self.cleaning).then(|| cleaning.apply(self.batch, self.segments.clone()))
    }

    /// The same, but each text whose reasoning never closes is as it was, and not empty.
    pub(crate) fn with_unclosed_reasoning(&self) -> Cow<'_, Self> {
        let texts = self.batch.texts_of(self.segments.clone());
        let was_unclosed = |(place, text): &(usize, String)| {
            text.is_empty() && has_unclosed_reasoning(texts[*place])
        };
        let mut cleaned = Cow::Borrowed(self);
        if self.changes.iter().any(was_unclosed) {
            cleaned.to_mut().changes.retain(|change| !was_unclosed(change));
        }
        cleaned
    }

    /// Does `work` on a batch that holds the cleaned texts, and their range in it.
    ///
    /// # Errors
    /// Those of `work`, where a segment that it blames has its index in the original batch.
    pub fn with_texts<T>(&self, work: impl FnOnce(&Batch, Range<usize>) -> Result<T>) -> Result<T> {
        if self.changes.is_empty() {
            return work(self.batch, self.segments.clone());
        }
        let mut batch = self.batch.part(self.segments.clone());
        batch.replace(&self.changes);
        work(&batch, 0..batch.len()).map_err(|error| match error {
            Error::Segment { index, cause } => cause.in_segment(self.segments.start + index),
            other => other,
        })
    }

    pub(crate) fn into_changes(self) -> Vec<(usize, String)> {
        self.changes
    }

    /// What was found in the texts of one `system`, for a metric with these `inputs`.
    pub(crate) fn counts(&self, system: usize, inputs: Inputs) -> ResidueCounts {
        let mut counts = self.counts.get(system).cloned().unwrap_or_default();
        if !inputs.takes_source() {
            counts.sources = SideCounts::default();
        }
        counts
    }
}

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

    pub(crate) fn add(&mut self, other: &Self) {
        self.hypotheses.add(&other.hypotheses);
        self.sources.add(&other.sources);
        self.references.add(&other.references);
    }

    pub(crate) fn notes(&self, cleaning: Cleaning) -> Vec<Message> {
        let found = self.describe().filter(|_| cleaning == Cleaning::Auto);
        found.map(|found| message!("cleaning removed {found}")).into_iter().collect()
    }

    pub(crate) fn warnings(&self, cleaning: Cleaning) -> Vec<Warning> {
        let mut warnings = Vec::new();
        if let Some(found) = self.describe().filter(|_| cleaning != Cleaning::Auto) {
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
            let sides = [
                (self.hypotheses.removed[at], hypotheses as fn(u64) -> String),
                (self.sources.removed[at], |count| counted(count, "source")),
                (self.references.removed[at], |count| counted(count, "reference")),
            ];
            let found = sides.into_iter().filter(|(count, _)| *count > 0);
            let texts: Vec<_> = found.map(|(count, worded)| worded(count)).collect();
            if !texts.is_empty() {
                kinds.push(format!("{kind} in {}", texts.join(" and ")));
            }
        }
        (!kinds.is_empty()).then(|| kinds.join("; "))
    }
}

fn hypotheses(count: u64) -> String {
    format!("{count} {}", if count == 1 { "hypothesis" } else { "hypotheses" })
}
