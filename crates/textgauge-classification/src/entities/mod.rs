//! Scores of entities: those that tags spell, those that are listed, and segmented words.

mod config;
mod json_in_text;
mod lists;
mod tags;
mod texts;

use std::borrow::Cow;
use std::collections::BTreeMap;

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};
use textgauge_core::message::counted;
use textgauge_core::{
    Details, Error, Fixed, FlatForm, Keep, Measurements, Metric, Result, ScoreKind, Signature,
    Stats, Tally, Warning, details, impl_stats, message, warning,
};

pub use config::{EntityAverage, EntityConfig, EntityForm};
pub use tags::Scheme;
use tags::{Span, Tag};
use texts::Sides;

use crate::averages::{Outcomes, Ratio};
use crate::counts::{FlatCounts, Table};
use crate::input::same_rows;
use crate::label::composed;
use crate::view::{Settled, View};
use crate::{ClassificationReport, Label, LabelCounts, LabelLists, RowLabels, ZeroDivision};

const RATIOS: [Ratio; 3] = [Ratio::Precision, Ratio::Recall, Ratio::F(1.0)];

static KINDS: [ScoreKind; 4] = [
    ScoreKind::fraction(Cow::Borrowed("precision")),
    ScoreKind::fraction(Cow::Borrowed("recall")),
    ScoreKind::fraction(Cow::Borrowed("f1")),
    ScoreKind::fraction(Cow::Borrowed("accuracy")),
];

/// The metric that an [`EntityConfig`] describes. A segment is a sentence, and `accuracy` is the
/// share of tokens with the right tag, if there are tags.
///
/// Until [`settle`](Self::settle) is called, it takes the types from whichever counts it scores,
/// which suits the sum of all shards. Groups and resamples need it settled.
#[derive(Clone, Debug)]
pub struct Entities {
    config: EntityConfig,
    settled: Option<Settled>,
}

/// Counts of entities by type, and of tokens.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EntityCounts {
    types: LabelCounts,
    tokens: u64,
    right_tokens: u64,
    ill_formed_gold: u64,
    ill_formed_predicted: u64,
    /// Sentences whose entities were compared as strings.
    #[serde(default, skip_serializing_if = "crate::is_zero")]
    by_text: u64,
    /// Sentences whose prediction was no list of entities.
    #[serde(default, skip_serializing_if = "crate::is_zero")]
    unreadable: u64,
}

impl_stats!(EntityCounts {
    types,
    tokens,
    right_tokens,
    ill_formed_gold,
    ill_formed_predicted,
    by_text,
    unreadable
});

impl EntityCounts {
    /// The type of each entity of the one sentence that these counts hold.
    pub fn row_labels(&self) -> RowLabels {
        self.types.listed(|count| count as usize)
    }
}

impl Entities {
    /// Counts the entities of some sentences. The counts of any sentences add up.
    ///
    /// # Errors
    /// If the two sides differ in their sentences' number or length, or a tag does not fit the
    /// scheme.
    pub fn measure(
        &self,
        gold: &LabelLists,
        predicted: &LabelLists,
        keep: Keep,
    ) -> Result<Measurements<EntityCounts>> {
        self.check_form(&[EntityForm::Auto, EntityForm::Tags])?;
        same_rows(gold.rows(), predicted.rows(), "prediction")?;
        let mut types = Types::default();
        let mut gold = Side::new(gold, "gold", &self.config, &mut types)?;
        let mut predicted = Side::new(predicted, "prediction", &self.config, &mut types)?;

        let (mut total, mut kept) = (EntityCounts::default(), Measurements::new(keep));
        let mut classes = vec![Outcomes::<u64>::default(); types.names.len()];
        let mut own = Vec::new();
        for row in 0..gold.lists.rows() {
            let ill_formed_gold = gold.decode(row, self.config.scheme);
            let ill_formed_predicted = predicted.decode(row, self.config.scheme);
            let tokens = gold.tags.len();
            if tokens != predicted.tags.len() {
                let problem =
                    format!("it has {tokens} gold tags but {} predicted", predicted.tags.len());
                return Err(Error::input(problem).in_segment(row));
            }
            let right = gold.tags.iter().zip(&predicted.tags).filter(|(a, b)| a == b).count();
            total.tokens += tokens as u64;
            total.right_tokens += right as u64;
            total.ill_formed_gold += ill_formed_gold;
            total.ill_formed_predicted += ill_formed_predicted;
            compare(&gold.spans, &predicted.spans, |kind, outcome| {
                classes[kind as usize].add(&outcome, 1);
                if keep != Keep::NOTHING {
                    own.push((kind, outcome));
                }
            });
            if keep != Keep::NOTHING {
                let sentence = EntityCounts {
                    types: types.named(own.drain(..)),
                    tokens: tokens as u64,
                    right_tokens: right as u64,
                    ill_formed_gold,
                    ill_formed_predicted,
                    ..EntityCounts::default()
                };
                crate::keep_row(self, &mut kept, sentence);
            }
        }
        total.types = types.named((0..).zip(classes));
        self.check_spelling(&total)?;
        Ok(Measurements { tally: Tally::pooled(total, gold.lists.rows() as u64), ..kept })
    }

    /// The same for sentences whose `form` is lists or words.
    ///
    /// # Errors
    /// If the two sides differ in length, a gold list is faulty, or two segmentations are not of
    /// one text. A faulty predicted list counts as empty, with a warning.
    pub fn measure_texts(
        &self,
        gold: &[impl AsRef<str>],
        predicted: &[impl AsRef<str>],
        keep: Keep,
    ) -> Result<Measurements<EntityCounts>> {
        self.check_form(&[EntityForm::Lists, EntityForm::Words])?;
        same_rows(gold.len(), predicted.len(), "prediction")?;
        let mut types = Types::default();
        let mut measurements = Measurements::new(keep);
        for (row, (gold, predicted)) in gold.iter().zip(predicted).enumerate() {
            let [gold, predicted] = [gold.as_ref(), predicted.as_ref()];
            let sides = match self.config.form {
                EntityForm::Words => Sides::of_words(gold, predicted, types.id("word")),
                _ => Sides::of_lists(gold, predicted, self.config.unique, |name| types.id(name)),
            };
            let sides = sides.map_err(|error| error.in_segment(row))?;
            let mut classes = BTreeMap::<u32, Outcomes<u64>>::new();
            compare(&sides.gold, &sides.predicted, |kind, outcome| {
                classes.entry(kind).or_default().add(&outcome, 1);
            });
            let sentence = EntityCounts {
                types: types.named(classes),
                by_text: sides.is_by_text.into(),
                unreadable: sides.is_unreadable.into(),
                ..EntityCounts::default()
            };
            measurements.push(self, sentence);
        }
        self.check_spelling(&measurements.tally.stats)?;
        Ok(measurements)
    }

    /// Refuses options that are not for input of these `forms`.
    fn check_form(&self, forms: &[EntityForm]) -> Result<()> {
        if !forms.contains(&self.config.form) {
            return Err(Error::option("form", "does not suit the input"));
        }
        if self.config.unique && self.config.form != EntityForm::Lists {
            return Err(Error::option("unique", "would do nothing, as it needs lists of entities"));
        }
        Ok(())
    }

    fn check_spelling(&self, counts: &EntityCounts) -> Result<()> {
        let listed = self.config.listed_types().unwrap_or_default();
        match crate::case::respelled(counts.types.table(), &listed, "entity type") {
            None => Ok(()),
            Some(problem) => Err(Error::input(format!(
                "{problem}; spell them alike, or list both in types if they are two"
            ))),
        }
    }

    /// Fixes the types to those of the `whole` input. To compare systems, give the sum of their
    /// counts.
    ///
    /// # Errors
    /// If the options do not suit the types that were found.
    pub fn settle(&mut self, whole: &EntityCounts) -> Result<()> {
        self.settled = Some(self.config.settle(whole.types.table())?);
        Ok(())
    }

    /// The figures of each type.
    ///
    /// # Errors
    /// If the types are not settled, and the options do not suit those that were counted.
    pub fn report(&self, counts: &EntityCounts) -> Result<ClassificationReport> {
        Ok(ClassificationReport::new(&self.view(counts)?, false))
    }

    fn view<'a>(&'a self, counts: &'a EntityCounts) -> Result<View<'a>> {
        self.view_of(counts.types.table())
    }

    fn view_of<'a>(&'a self, table: &'a Table) -> Result<View<'a>> {
        let settle = |table: &_| self.config.settle(table);
        View::new(table, self.settled.as_ref(), settle, self.config.zero_division)
    }
}

/// The columns of the types, then the right tokens, then all tokens.
struct FlatEntities {
    metric: Entities,
    types: FlatCounts,
}

impl FlatForm<EntityCounts> for FlatEntities {
    fn width(&self) -> usize {
        self.types.width() + 2
    }

    fn spread(&mut self, unit: &Tally<EntityCounts>, put: &mut dyn FnMut(usize, f64)) {
        self.types.spread(&unit.stats.types, put);
        put(self.types.width(), unit.stats.right_tokens as f64);
        put(self.types.width() + 1, unit.stats.tokens as f64);
    }

    fn score(&self, rows: &[f64], scores: &mut Vec<f64>) {
        let mut table = self.types.table();
        for row in rows.chunks_exact(self.width()) {
            let (types, tokens) = row.split_at(self.types.width());
            self.types.fill(&mut table, types);
            let view = self.metric.view_of(&table);
            scores.extend(
                RATIOS.map(|ratio| view.as_ref().map_or(f64::NAN, |it| it.headline(ratio))),
            );
            scores.extend(self.metric.config.form.has_tags().then(|| tokens[0] / tokens[1]));
        }
    }
}

impl Metric for Entities {
    type Stats = EntityCounts;

    fn kinds(&self) -> &[ScoreKind] {
        if self.config.form.has_tags() { &KINDS } else { &KINDS[..RATIOS.len()] }
    }

    fn signature(&self) -> Signature {
        let signature = Signature::of(&self.config).without_unset(&["unique"]);
        match self.config.form.has_tags() {
            true => signature.without("form"),
            false => signature.without("scheme").without("suffix"),
        }
    }

    fn value(&self, counts: &EntityCounts, score: usize) -> f64 {
        match RATIOS.get(score) {
            Some(&ratio) => self.view(counts).map_or(f64::NAN, |view| view.headline(ratio)),
            None => counts.right_tokens as f64 / counts.tokens as f64,
        }
    }

    fn flat_form(&self, whole: &EntityCounts) -> Option<Box<dyn FlatForm<EntityCounts>>> {
        let settled = self.settled.as_ref().and(self.view(whole).ok())?.settled.into_owned();
        let types = FlatCounts::new(whole.types.table(), &settled);
        Some(Box::new(FlatEntities {
            metric: Self { settled: Some(settled), ..self.clone() },
            types,
        }))
    }

    /// A sentence pools its entities, whatever the average.
    fn segment_value(&self, counts: &EntityCounts, score: usize) -> f64 {
        let Some(ratio) = RATIOS.get(score) else { return self.value(counts, score) };
        let listed = self.config.listed_types();
        let scored = |kind: &Label| listed.as_ref().is_none_or(|listed| listed.contains(kind));
        ratio.of(counts.types.pooled(scored), ZeroDivision::value(self.config.zero_division))
    }

    fn details(&self, counts: &EntityCounts, score: usize) -> Details {
        let Some(&ratio) = RATIOS.get(score) else {
            return details! { "correct": counts.right_tokens, "total": counts.tokens };
        };
        let mut details =
            self.view(counts).map(|view| view.details(ratio, false)).unwrap_or_default();
        details.extend(match self.config.form {
            EntityForm::Auto | EntityForm::Tags => details! { "scheme": self.config.scheme.name() },
            EntityForm::Lists => {
                details! { "by_text": counts.by_text, "unreadable": counts.unreadable }
            }
            EntityForm::Words => Details::new(),
        });
        details
    }

    fn summary(&self, counts: &EntityCounts, score: usize) -> String {
        let Some(view) = self.view(counts).ok().filter(|_| score < RATIOS.len()) else {
            return format!("of {}", counted(counts.tokens, "token"));
        };
        let average = view.summary("type");
        match (self.config.form, self.config.scheme) {
            (EntityForm::Words, _) => "of words".into(),
            (EntityForm::Lists, _) if counts.by_text > 0 => average + ", as strings",
            (EntityForm::Lists, _) => average + ", by offsets",
            (_, Scheme::Lenient) => average + ", lenient",
            (_, scheme) => average + ", strict " + scheme.name(),
        }
    }

    fn warnings(&self, counts: &EntityCounts) -> Vec<Warning> {
        let mut warnings = match self.view(counts) {
            Ok(view) => view.warnings("entity type"),
            Err(error) => vec![warning!(Undefined, "the scores are undefined: {}", error)],
        };
        if counts.unreadable > 0 {
            warnings.push(warning!(
                Input,
                "no list of entities could be read in {}, where nothing counts as found",
                counted(counts.unreadable, "prediction")
            ));
        }
        if counts.tokens == 0 && self.config.form.has_tags() {
            warnings.push(warning!(Undefined, "accuracy is undefined, as there are no tokens"));
        }
        let (gold, predicted) = (counts.ill_formed_gold, counts.ill_formed_predicted);
        if gold > 0 || predicted > 0 {
            warnings.push(warning!(Input, "{gold} gold and {predicted} predicted runs of tags are ill-formed under {}, and were \
                 dropped",
                self.config.scheme.name()
            ));
        }
        warnings
    }
}

/// Numbers the entity types of both sides.
#[derive(Default)]
struct Types {
    names: Vec<Label>,
    ids: HashMap<Label, u32>,
}

impl Types {
    fn id(&mut self, name: &str) -> u32 {
        *self.ids.entry(composed(&Label::from(name))).or_insert_with_key(|name| {
            self.names.push(name.clone());
            self.names.len() as u32 - 1
        })
    }

    /// The counts of the types that occur, by their names.
    fn named(&self, by_id: impl IntoIterator<Item = (u32, Outcomes<u64>)>) -> LabelCounts {
        let named = |(kind, class): (u32, Outcomes<u64>)| {
            (self.names[kind as usize].clone(), class.map(|count| Fixed::from(count as f64)))
        };
        let occurring = by_id.into_iter().filter(|(_, class)| *class != Outcomes::default());
        LabelCounts::of_classes(occurring.map(named))
    }
}

/// The gold or the predicted sentences, with buffers for the current one.
struct Side<'a> {
    lists: &'a LabelLists,
    /// The tag of each code, so that each distinct tag is parsed once.
    by_code: Vec<Tag>,
    tags: Vec<Tag>,
    spans: Vec<Span>,
}

impl<'a> Side<'a> {
    fn new(
        lists: &'a LabelLists,
        side: &str,
        config: &EntityConfig,
        types: &mut Types,
    ) -> Result<Self> {
        let parse = |(code, tag)| match config.scheme.parse(tag, config.suffix) {
            Ok(Some((role, kind))) => Ok(Tag { role, kind: types.id(kind) }),
            Ok(None) => Ok(Tag::OUTSIDE),
            Err(error) => {
                let place = |row| Some((row, lists.codes(row).iter().position(|&c| c == code)?));
                let (row, token) = (0..lists.rows()).find_map(place).unwrap_or_default();
                Err(Error::input(message!("{side}, token at index {token}: {}", error))
                    .in_segment(row))
            }
        };
        let by_code = (0..).zip(lists.items.distinct()).map(parse).collect::<Result<_>>()?;
        Ok(Self { lists, by_code, tags: Vec::new(), spans: Vec::new() })
    }

    /// Reads a sentence into the buffers, and counts its ill-formed runs.
    fn decode(&mut self, row: usize, scheme: Scheme) -> u64 {
        self.tags.clear();
        self.tags.extend(self.lists.codes(row).iter().map(|&code| self.by_code[code as usize]));
        scheme.decode(&self.tags, &mut self.spans)
    }
}

/// Visits each entity of two sorted lists with its type and outcome.
fn compare(gold: &[Span], predicted: &[Span], mut visit: impl FnMut(u32, Outcomes<u64>)) {
    let none = Outcomes::default();
    let mut predicted = predicted.iter().peekable();
    for entity in gold {
        while let Some(stray) = predicted.next_if(|span| *span < entity) {
            visit(stray.kind, Outcomes { fp: 1, ..none });
        }
        match predicted.next_if_eq(&entity) {
            Some(_) => visit(entity.kind, Outcomes { tp: 1, ..none }),
            None => visit(entity.kind, Outcomes { fn_: 1, ..none }),
        }
    }
    predicted.for_each(|stray| visit(stray.kind, Outcomes { fp: 1, ..none }));
}
