//! The options of entity scores.

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use textgauge_core::{Config, Dependency, Error, Keep, Preset, Result};

use super::{Side, Types};
use crate::counts::Table;
use crate::label::composed;
use crate::label::{as_seen, some_of};
use crate::view::Settled;
use crate::{Average, Entities, Evaluated, Label, LabelLists, Scheme, ZeroDivision};

/// Precision, recall and F1 of entities, given as tags, spans or strings, or of segmented words.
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
    /// How the entities are given.
    pub form: EntityForm,
    /// Where entities are compared as strings, count each once in a sentence, however often it is
    /// listed.
    pub unique: bool,
    #[doc(hidden)]
    #[serde(skip)]
    pub _extensible: textgauge_core::Extensible,
}

/// How the entities are given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum EntityForm {
    /// As the first gold rows show. Words are known only in a script without spaces, such as Chinese.
    #[default]
    Auto,
    /// A tag for each token.
    Tags,
    /// JSON: spans with offsets, or strings by type.
    Lists,
    /// One text with spaces between its words, each of which is an entity.
    Words,
}

impl EntityForm {
    /// Whether there are tags, as there are unless the input was found to be of another form.
    pub(super) fn has_tags(self) -> bool {
        matches!(self, Self::Auto | Self::Tags)
    }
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
    const DEPENDENCIES: &'static [Dependency<Self>] = &[
        Dependency::new("scheme", "form to be tags", |config| config.form.has_tags()),
        Dependency::new("suffix", "form to be tags", |config| config.form.has_tags()),
    ];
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

    /// As [`measure`](Self::measure), for sentences whose entities are listed as JSON, or are words
    /// with spaces between.
    ///
    /// ```
    /// use textgauge_classification::{EntityConfig, Keep};
    ///
    /// let words = EntityConfig::default().measure_texts(&["我们 明天 出发"], &["我们 明 天 出发"], Keep::NOTHING)?;
    /// assert_eq!(words.scores()?["precision"].score, 0.5);
    /// # Ok::<(), textgauge_classification::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Entities::measure_texts`], and if the options do not suit the types that were found.
    pub fn measure_texts(
        &self,
        gold: &[impl AsRef<str>],
        predicted: &[impl AsRef<str>],
        keep: Keep,
    ) -> Result<Evaluated<Entities>> {
        let mut metric = self.for_texts(gold).build()?;
        let measurements = metric.measure_texts(gold, predicted, keep)?;
        metric.settle(&measurements.tally.stats)?;
        Ok(Evaluated { metric, measurements })
    }

    /// These options with the form of the `gold` texts, unless they name one.
    pub(crate) fn for_texts(&self, gold: &[impl AsRef<str>]) -> Self {
        let texts = gold.iter().map(|text| text.as_ref().trim()).filter(|text| !text.is_empty());
        let lists = texts.clone().filter(|text| text.starts_with(['{', '[', '`'])).count();
        let form = match self.form {
            EntityForm::Auto if 2 * lists < texts.count() => EntityForm::Words,
            EntityForm::Auto => EntityForm::Lists,
            named => named,
        };
        Self { form, ..self.clone() }
    }

    pub(crate) fn has_options_of_tags(&self) -> bool {
        self.scheme != Scheme::Lenient || self.suffix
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
