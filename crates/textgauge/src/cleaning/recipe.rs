//! The steps that a user names, and the user's own replacements after them.

use std::borrow::Cow;
use std::sync::Arc;

use super::own_words::OwnWords;
use crate::message::set_to;
use crate::text::Step;
use crate::{Cleaning, Warning, warning};

/// A [`Cleaning`] with steps or replacements.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Recipe {
    /// What is done about residue first. If the user has not said, presets decide.
    pub(super) residue: Option<Cleaning>,
    pub(super) steps: Vec<Step>,
    pub(super) own_words: Option<Arc<OwnWords>>,
    /// Whether `{ a / b }` in a reference is a choice, which must outlive the steps.
    pub(super) keeps_alternatives: bool,
}

impl Recipe {
    /// The name of each stage: the steps, and then any replacements.
    pub(super) fn stages(&self) -> impl Iterator<Item = &'static str> {
        let replace = self.own_words.is_some().then_some(Cleaning::REPLACE);
        self.steps.iter().map(|step| step.name()).chain(replace)
    }

    /// The new text, if it changes. `changed_by` is told the position of each stage that changes it.
    pub(super) fn run(&self, text: &str, changed_by: &mut dyn FnMut(usize)) -> Option<String> {
        let mut changed: Option<String> = None;
        for (position, step) in self.steps.iter().enumerate() {
            if let Cow::Owned(next) = step.apply(changed.as_deref().unwrap_or(text)) {
                changed = Some(next);
                changed_by(position);
            }
        }
        let own_words = self.own_words.as_ref();
        let replaced = own_words.and_then(|it| it.table.apply(changed.as_deref().unwrap_or(text)));
        replaced.inspect(|_| changed_by(self.steps.len())).or(changed)
    }

    /// As [`run`](Self::run), but between the marks of any alternatives that are to be kept.
    pub(super) fn run_on_reference(
        &self,
        text: &str,
        changed_by: &mut dyn FnMut(usize),
    ) -> Option<String> {
        if !self.keeps_alternatives || !text.contains('{') {
            return self.run(text, changed_by);
        }
        let mut stages = Vec::new();
        let mut pieces = Vec::new();
        let mut depth = 0usize;
        let mut rest = text;
        while !rest.is_empty() {
            let marks: &[char] = if depth > 0 { &['{', '/', '}'] } else { &['{'] };
            let (words, after) = rest.split_at(rest.find(marks).unwrap_or(rest.len()));
            let (mark, after) = after.split_at(after.len().min(1));
            let words = words.trim();
            let cleaned = (words != "@").then(|| self.run(words, &mut |at| stages.push(at)));
            pieces.push(match cleaned.flatten() {
                // This is how a branch without words is written.
                Some(nothing) if depth > 0 && nothing.trim().is_empty() => "@".into(),
                cleaned => cleaned.unwrap_or_else(|| words.into()),
            });
            pieces.push(mark.into());
            depth = depth + usize::from(mark == "{") - usize::from(mark == "}");
            rest = after;
        }
        stages.sort_unstable();
        stages.dedup();
        stages.into_iter().for_each(changed_by);
        pieces.retain(|piece| !piece.is_empty());
        Some(pieces.join(" "))
    }

    /// The step that breaks words of `text`, if there is one.
    pub(super) fn breaker_of(&self, text: &str) -> Option<Step> {
        self.steps.iter().copied().find(|step| step.breaks_words_of(text))
    }
}

pub(super) fn broken_words_warning(step: &str) -> Warning {
    warning!(
        Cleaning,
        "{step} removes vowel signs, as Whisper does, so words of this script fall apart and error \
         rates come out too low; set {} to keep them",
        set_to("clean", "speech")
    )
}
