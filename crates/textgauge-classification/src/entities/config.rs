//! The options of entity scores.

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use textgauge_core::{Config, Error, Keep, Preset, Result};

use super::{Side, Types};
use crate::counts::Table;
use crate::label::composed;
use crate::label::{as_seen, some_of};
use crate::view::Settled;
use crate::{Average, Entities, Evaluated, Label, LabelLists, Scheme, ZeroDivision};

/// Precision, recall and F1 of the entities that tag sequences spell.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct EntityConfig {
    /// How tags spell entities. Any scheme but lenient is strict, and drops ill-formed runs.
    pub scheme: Scheme,
    /// How the entity types make one score.
    pub average: EntityAverage,
    /// The entity types to report and average, in order. By default, those on either side, sorted.
    pub types: Option<Vec<String>>,
    /// What 0/0 counts as: 0, 1, or nan to leave it out of averages. By default 0, with a warning.
    pub zero_division: Option<ZeroDivision>,
    /// The letter follows the type, as in PER-B.
    pub suffix: bool,
    #[doc(hidden)]
    #[serde(skip)]
    pub _extensible: textgauge_core::Extensible,
}

/// How the entity types make one score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum EntityAverage {
    /// One score from the counts of all types together.
    #[default]
    Micro,
    /// The mean over types.
    Macro,
    /// The mean over types, weighted by their numbers of gold entities.
    Weighted,
}

impl Config for EntityConfig {
    const NAME: &'static str = "entities";
    const REVISION: u32 = 2;
    const PRESETS: &'static [Preset<Self>] = &[];
}

impl EntityConfig {
    /// Checks the options and builds the metric, with the list of types still open.
    ///
    /// # Errors
    /// If `types` is an empty list.
    pub fn build(&self) -> Result<Entities> {
        if self.types.as_ref().is_some_and(Vec::is_empty) {
            return Err(Error::option("types", "must name at least one entity type"));
        }
        Ok(Entities { config: self.clone(), settled: None })
    }

    /// Counts the entities of some sentences, and settles the list of types on them.
    ///
    /// # Errors
    /// If a pair of sentences differs in length, a tag does not fit the scheme, or the options do
    /// not suit the types that were found.
    pub fn measure(
        &self,
        gold: &LabelLists,
        predicted: &LabelLists,
        keep: Keep,
    ) -> Result<Evaluated<Entities>> {
        let mut metric = self.build()?;
        let measurements = metric.measure(gold, predicted, keep)?;
        metric.settle(&measurements.tally.stats)?;
        Ok(Evaluated { metric, measurements })
    }

    /// The type and the tokens of each entity in one sentence.
    ///
    /// # Errors
    /// If a tag does not fit the scheme.
    pub fn spans(&self, tags: &[impl AsRef<str>]) -> Result<Vec<(Label, Range<usize>)>> {
        let (sentence, mut types) = (LabelLists::from_texts(&[tags]), Types::default());
        let mut side = Side::new(&sentence, "tags", self, &mut types)?;
        side.decode(0, self.scheme);
        let named = side
            .spans
            .iter()
            .map(|span| (types.names[span.kind as usize].clone(), span.start..span.end));
        Ok(named.collect())
    }

    /// Refuses a tag that these options cannot read, so that a reader can name its line.
    ///
    /// # Errors
    /// If a tag does not fit the scheme.
    pub fn check_tag(&self, tag: &Label) -> Result<()> {
        self.scheme.parse(tag, self.suffix).map(drop)
    }

    pub(super) fn settle(&self, table: &Table) -> Result<Settled> {
        let seen = &table.labels;
        let labels = match self.listed_types() {
            Some(listed) => as_seen(&listed, seen)?.into(),
            None => seen.clone(),
        };
        if !seen.is_empty() && labels.iter().all(|label| seen.binary_search(label).is_err()) {
            let problem =
                format!("names no entity type of the input, which has {}", some_of(seen.iter()));
            return Err(Error::option("types", problem));
        }
        let average = match self.average {
            EntityAverage::Micro => Average::Micro,
            EntityAverage::Macro => Average::Macro,
            EntityAverage::Weighted => Average::Weighted,
        };
        Ok(Settled::new(table, self.types.is_some().then_some(labels), average, None))
    }

    pub(super) fn listed_types(&self) -> Option<Vec<Label>> {
        let types = self.types.as_ref()?;
        Some(types.iter().map(|name| composed(&Label::from(name.as_str()))).collect())
    }
}
