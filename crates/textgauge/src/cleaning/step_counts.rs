//! How many texts each step changed.

use serde::{Deserialize, Serialize};

use super::recipe::broken_words_warning;
use super::residue_counts::on_each_side;
use crate::{Cleaning, Counts, Inputs, Message, TextRole, Warning, impl_stats, message};

/// What the steps did to one system's segments. It travels with their statistics.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct StepCounts {
    /// In the order of the stages of the recipe.
    changed: Counts<Changed, 0>,
    /// The texts whose words a step broke.
    broken: u64,
}
impl_stats!(StepCounts { changed, broken });

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Changed {
    hypotheses: u64,
    sources: u64,
    references: u64,
}
impl_stats!(Changed { hypotheses, sources, references });

impl StepCounts {
    pub(super) fn new(stages: usize) -> Self {
        Self { changed: Counts::zeros(stages), broken: 0 }
    }

    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub(super) fn count_change(&mut self, stage: usize, role: TextRole) {
        let changed = &mut self.changed[stage];
        match role {
            TextRole::Hypothesis(_) => changed.hypotheses += 1,
            TextRole::Source => changed.sources += 1,
            TextRole::Reference => changed.references += 1,
        }
    }

    pub(super) fn count_broken(&mut self) {
        self.broken += 1;
    }

    /// Without what a metric with these `inputs` never sees.
    pub(super) fn seen_with(mut self, inputs: Inputs) -> Self {
        if !inputs.takes_source() {
            self.changed.iter_mut().for_each(|changed| changed.sources = 0);
        }
        self
    }

    pub(crate) fn notes(&self, cleaning: &Cleaning) -> Vec<Message> {
        let stages = cleaning.recipe().into_iter().flat_map(|recipe| recipe.stages());
        let note = |(stage, changed): (&str, &Changed)| {
            let texts = on_each_side(changed.hypotheses, changed.sources, changed.references);
            let texts = texts.unwrap_or_else(|| "no text".into());
            message!("{stage} changed {texts}")
        };
        stages.zip(self.changed.iter()).map(note).collect()
    }

    pub(crate) fn warning(&self, cleaning: &Cleaning) -> Option<Warning> {
        let recipe = cleaning.recipe().filter(|_| self.broken > 0)?;
        let step = recipe.steps.iter().find(|step| step.is_whispers())?;
        Some(broken_words_warning(step.name()))
    }
}
