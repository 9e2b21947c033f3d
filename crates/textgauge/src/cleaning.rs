//! The stage between reading and measuring. It removes what models leave around their answers, and
//! runs the steps that the user names.

mod advice;
mod file;
mod own_words;
mod recipe;
mod residue_counts;
mod step_counts;

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use crate::io::Chunk;
use crate::text::{
    Residue, Step, first_with_possible_residue, has_unclosed_reasoning, remove_residue,
};
use crate::{Batch, Error, Inputs, Pace, Result, Signature, TextRole, Warning, unknown_name};
pub(crate) use advice::Writing;
use own_words::OwnWords;
pub use recipe::Recipe;
pub(crate) use residue_counts::ResidueCounts;
pub(crate) use step_counts::StepCounts;

/// What is done to each hypothesis, source and reference before a metric sees it.
///
/// ```
/// let cleaning = textgauge::Cleaning::named(&["speech"])?.unwrap_or_default();
/// assert_eq!(cleaning.text("<think>Hm.</think> Well-known, OK?"), "well known ok");
/// # Ok::<(), textgauge::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cleaning {
    /// Reasoning, control tokens, subword marks and invisible marks are removed, and counted.
    #[default]
    Auto,
    /// Text is taken as it is.
    None,
    /// Text is taken as it is, with a warning if `Auto` would change it. Presets choose this.
    WarnOnly,
    /// One of those, and then steps or replacements. [`named`](Self::named) makes it.
    Custom(Arc<Recipe>),
}

impl Cleaning {
    /// The name of its option, and of its field in a signature.
    pub const OPTION: &str = "clean";

    /// The same for the user's own replacements.
    pub const REPLACE: &str = "replace";

    /// The names that [`named`](Self::named) takes beside those of [`Step::ALL`].
    pub const NAMES: [&str; 2] = ["auto", "none"];

    /// Whether `name` is [`OPTION`](Self::OPTION) or [`REPLACE`](Self::REPLACE).
    pub(crate) fn is_option(name: &str) -> bool {
        [Self::OPTION, Self::REPLACE].contains(&name)
    }

    /// The cleaning that a user names; `None` if there are no `names`. Steps run in their order,
    /// after `auto` unless `none` is among them or the [`Settings`](crate::Settings) have a preset.
    ///
    /// # Errors
    /// If a name is unknown, or the names contradict each other.
    pub fn named(names: &[impl AsRef<str>]) -> Result<Option<Self>> {
        let mut recipe = Recipe::default();
        for name in names {
            let residue = match name.as_ref().trim() {
                "auto" => Self::Auto,
                "none" => Self::None,
                other => {
                    recipe.steps.push(step_named(other)?);
                    continue;
                }
            };
            if recipe.residue.replace(residue.clone()).is_some_and(|earlier| earlier != residue) {
                return Err(Error::option(Self::OPTION, "takes auto or none, not both"));
            }
        }
        Ok(if recipe.steps.is_empty() { recipe.residue } else { Some(Self::Custom(recipe.into())) })
    }

    /// The `chosen` cleaning, and then the replacements that are `given` as a path or a table.
    pub(crate) fn replacing(chosen: Option<Self>, given: &Value) -> Result<Self> {
        let mut recipe = Self::recipe_of(chosen);
        let clean = |text: &str| recipe.run(text, &mut |_| ()).unwrap_or_else(|| text.into());
        recipe.own_words = Some(OwnWords::new(given, clean)?.into());
        Ok(Self::Custom(recipe.into()))
    }

    fn recipe_of(chosen: Option<Self>) -> Recipe {
        match chosen {
            Some(Self::Custom(recipe)) => Arc::unwrap_or_clone(recipe),
            residue => Recipe { residue, ..Recipe::default() },
        }
    }

    fn recipe(&self) -> Option<&Recipe> {
        if let Self::Custom(recipe) = self { Some(recipe) } else { None }
    }

    fn with_recipe(mut self, change: impl FnOnce(&mut Recipe)) -> Self {
        if let Self::Custom(recipe) = &mut self {
            change(Arc::make_mut(recipe));
        }
        self
    }

    /// The same, where `presets` decide about residue unless the user has.
    pub(crate) fn under(self, presets: &[String]) -> Self {
        self.with_recipe(|recipe| {
            recipe.residue.get_or_insert(Self::usual(presets));
        })
    }

    pub(crate) fn keeping_alternatives(self, are_kept: bool) -> Self {
        self.with_recipe(|recipe| recipe.keeps_alternatives = are_kept)
    }

    /// What is done before any steps: `Auto`, `None` or `WarnOnly`.
    pub(crate) fn residue(&self) -> &Self {
        self.recipe().map_or(self, |recipe| recipe.residue.as_ref().unwrap_or(&Self::Auto))
    }

    pub(crate) fn removes_residue(&self) -> bool {
        matches!(self.residue(), Self::Auto)
    }

    fn own_words(&self) -> Option<&OwnWords> {
        self.recipe()?.own_words.as_deref()
    }

    /// The option by which a user asked for it.
    pub(crate) fn option(&self) -> &'static str {
        if self.own_words().is_some() { Self::REPLACE } else { Self::OPTION }
    }

    /// The file that holds the user's replacements.
    pub(crate) fn file(&self) -> Option<&Path> {
        self.own_words()?.file.as_deref()
    }

    /// The default: [`Auto`](Self::Auto), unless `presets` ask for the numbers of another tool.
    pub fn usual(presets: &[String]) -> Self {
        if presets.is_empty() { Self::Auto } else { Self::WarnOnly }
    }

    /// The cleaning that `signature` records. One that names no step means none. Replacements are
    /// left out, as it has only their hash.
    ///
    /// # Errors
    /// If it names an unknown step.
    pub fn of_signature(signature: &Signature) -> Result<Self> {
        let field = signature.options.get(Self::OPTION).map(|it| it.as_str().unwrap_or_default());
        let mut names: Vec<_> = field.into_iter().flat_map(|it| it.split('+')).collect();
        if !names.contains(&"auto") {
            names.push("none");
        }
        Ok(Self::named(&names)?.unwrap_or(Self::None))
    }

    /// The same with the hash of any replacements, to sign saved statistics and not to clean texts.
    pub(crate) fn recorded_in(signature: &Signature) -> Result<Self> {
        let cleaning = Self::of_signature(signature)?;
        let Some(Value::String(hash)) = signature.options.get(Self::REPLACE) else {
            return Ok(cleaning);
        };
        let own_words = Some(OwnWords { hash: hash.clone(), ..OwnWords::default() }.into());
        Ok(Self::Custom(Recipe { own_words, ..Self::recipe_of(Some(cleaning)) }.into()))
    }

    /// The names that [`named`](Self::named) takes for it: `auto` or `none`, and then any steps.
    pub fn names(&self) -> Vec<&'static str> {
        let first = if self.removes_residue() { "auto" } else { "none" };
        let steps = self.recipe().into_iter().flat_map(|recipe| &recipe.steps);
        [first].into_iter().chain(steps.map(|step| step.name())).collect()
    }

    /// Adds the steps to `signature`, and the hash of any replacements.
    pub(crate) fn sign(&self, signature: &mut Signature) {
        let mut names = self.names();
        names.retain(|name| *name != "none");
        if !names.is_empty() {
            signature.options.insert(Self::OPTION.into(), names.join("+").into());
        }
        if let Some(own_words) = self.own_words() {
            signature.options.insert(Self::REPLACE.into(), own_words.hash.clone().into());
        }
    }

    /// `text` as it is before any steps.
    pub(crate) fn without_residue<'a>(&self, text: &'a str) -> Cow<'a, str> {
        if self.removes_residue() { remove_residue(text).0 } else { text.into() }
    }

    /// One text as a metric would see it.
    pub fn text<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let text = self.without_residue(text);
        let changed = self.recipe().and_then(|it| it.run_on_reference(&text, &mut |_| ()));
        changed.map_or(text, Cow::Owned)
    }

    /// The warning that a step does not suit the script of `text`.
    pub fn warning_for(&self, text: &str) -> Option<Warning> {
        Some(recipe::broken_words_warning(self.recipe()?.breaker_of(text)?.name()))
    }

    /// Cleans some `segments` of `batch`. Clean text is not copied.
    pub fn apply<'a>(&self, batch: &'a Batch<'a>, segments: Range<usize>) -> Cleaned<'a> {
        let mut cleaned = Cleaned {
            cleaning: self.clone(),
            batch,
            segments,
            changes: Vec::new(),
            counts: Vec::new(),
            step_counts: Vec::new(),
        };
        if !matches!(self.residue(), Self::None) {
            cleaned.find_residue();
        }
        if let Some(recipe) = self.recipe() {
            cleaned.follow(recipe);
        }
        cleaned
    }

    /// Cleans the texts that `chunk` gives from now on.
    pub fn rewrite(&self, chunk: &mut Chunk) {
        let changes = self.apply(&chunk.batch(), 0..chunk.len()).into_changes();
        chunk.rewrite(changes);
    }
}

fn step_named(name: &str) -> Result<Step> {
    let known = Cleaning::NAMES.into_iter().chain(Step::ALL.iter().map(|step| step.name()));
    let step = Step::ALL.iter().find(|step| step.name() == name);
    step.copied().ok_or_else(|| match name {
        "chinese" => Error::usage("the cleaning step chinese needs the cargo feature chinese"),
        _ => unknown_name("cleaning step", name, known),
    })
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
    /// For each system, if there are steps.
    step_counts: Vec<StepCounts>,
}

impl<'a> Cleaned<'a> {
    fn find_residue(&mut self) {
        let texts = self.batch.texts_of(self.segments.clone());
        let mut next = 0;
        let mut pace = Pace::default();
        while let Some(passed) = first_with_possible_residue(&texts[next..]) {
            let place = next + passed;
            pace.advance(texts[place].len());
            let (text, found) = remove_residue(texts[place]);
            if !found.is_empty() {
                self.count(place, found);
            }
            if let (true, Cow::Owned(text)) = (self.cleaning.removes_residue(), text) {
                self.changes.push((place, text));
            }
            next = place + 1;
        }
    }

    fn count(&mut self, place: usize, found: Residue) {
        self.counts.resize(self.batch.systems().max(1), ResidueCounts::default());
        let role = self.batch.role_of(self.segments.start, place);
        concerned(&mut self.counts, role).iter_mut().for_each(|it| it.count(role, found));
    }

    /// Runs `recipe` on each text, or on what is left of it without its residue.
    fn follow(&mut self, recipe: &Recipe) {
        let nothing = StepCounts::new(recipe.stages().count());
        self.step_counts = vec![nothing; self.batch.systems().max(1)];
        let mut earlier = std::mem::take(&mut self.changes).into_iter().peekable();
        let texts = self.segments.clone().flat_map(|at| self.batch.texts_with_roles(at));
        let mut pace = Pace::default();
        for (place, (given, role)) in texts.enumerate() {
            pace.advance(given.len());
            let without_residue = earlier.next_if(|(at, _)| *at == place).map(|(_, text)| text);
            let text = without_residue.as_deref().unwrap_or(given);
            let counts = concerned(&mut self.step_counts, role);
            if recipe.breaker_of(text).is_some() {
                counts.iter_mut().for_each(StepCounts::count_broken);
            }
            let mut count = |stage| counts.iter_mut().for_each(|it| it.count_change(stage, role));
            let changed = match role {
                TextRole::Reference => recipe.run_on_reference(text, &mut count),
                _ => recipe.run(text, &mut count),
            };
            self.changes.extend(changed.or(without_residue).map(|text| (place, text)));
        }
    }

    /// The same segments under `cleaning`, if that is not what they have had.
    pub(crate) fn redone(&self, cleaning: &Cleaning) -> Option<Self> {
        (*cleaning != self.cleaning).then(|| cleaning.apply(self.batch, self.segments.clone()))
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
        self.counts.get(system).cloned().unwrap_or_default().seen_with(inputs)
    }

    /// The same for what the steps did.
    pub(crate) fn step_counts(&self, system: usize, inputs: Inputs) -> StepCounts {
        self.step_counts.get(system).cloned().unwrap_or_default().seen_with(inputs)
    }
}

/// Of something `per_system`, the part that a text with this `role` belongs to.
fn concerned<T>(per_system: &mut [T], role: TextRole) -> &mut [T] {
    match role {
        TextRole::Hypothesis(system) => &mut per_system[system..=system],
        TextRole::Source | TextRole::Reference => per_system,
    }
}
