//! Fixtures of labels, class scores and entities.

use std::borrow::Cow;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::{Value, json};
use textgauge::Keep;
use textgauge::classification::{
    ClassScoresConfig, ClassifyConfig, EntityConfig, Label, LabelLists, Labels, Run, Scheme,
    ScoreTable,
};
use textgauge::options::resolve;

use super::text_metric::by_name;
use super::{Fixture, Runner};
use crate::repository;

pub(super) const RUNNERS: &[(&str, Runner)] = &[
    ("classify", classify),
    ("class_scores", class_scores),
    ("entities", entities),
    ("entity_spans", entity_spans),
];

/// Rows, given inline or by a CSV `file` whose columns are the gold label, the predicted label and
/// any scores.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Rows {
    file: Option<String>,
    gold: Vec<OneOrMany<Label>>,
    predicted: Vec<OneOrMany<Label>>,
    scores: Vec<OneOrMany<f64>>,
    /// Repeated as often as the rows need.
    weights: Vec<f64>,
    /// Multiply the scores by this and round them down, which makes ties.
    score_steps: Option<f64>,
    /// Lower any score to this.
    highest_score: Option<f64>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum OneOrMany<T> {
    One(T),
    Many(Vec<T>),
}

impl<T> OneOrMany<T> {
    fn all(&self) -> &[T] {
        match self {
            Self::One(one) => std::slice::from_ref(one),
            Self::Many(many) => many,
        }
    }
}

impl Rows {
    fn of(fixture: &Fixture) -> Result<Self> {
        let mut rows: Self = fixture.input()?;
        let text =
            rows.file.as_ref().map(|file| repository::read(&fixture.path(file))).transpose()?;
        let labels = |cell: &str| -> Result<_> {
            Ok(match fixture.options.contains_key("multilabel") {
                true => OneOrMany::Many(
                    cell.split_whitespace().map(Label::parse).collect::<Result<_, _>>()?,
                ),
                false => OneOrMany::One(Label::parse(cell)?),
            })
        };
        for line in text.iter().flat_map(|text| text.lines().skip(1)) {
            let [gold, predicted, scores @ ..] = &line.split(',').collect::<Vec<_>>()[..] else {
                bail!("a row has two labels");
            };
            rows.gold.push(labels(gold)?);
            rows.predicted.push(labels(predicted)?);
            rows.scores
                .push(OneOrMany::Many(scores.iter().map(|s| s.parse()).collect::<Result<_, _>>()?));
        }
        rows.weights = rows.weights.iter().copied().cycle().take(rows.gold.len()).collect();
        Ok(rows)
    }

    fn run(&self) -> Run<'_> {
        Run { weights: (!self.weights.is_empty()).then_some(&self.weights), ..Run::default() }
    }
}

fn labels(rows: &[OneOrMany<Label>]) -> Labels<'static> {
    let mut lists = LabelLists::default();
    for row in rows {
        for label in row.all() {
            lists.items.push(label);
        }
        lists.end_row();
    }
    match rows.first() {
        Some(OneOrMany::Many(_)) => Labels::Sets(Cow::Owned(lists.into_sets())),
        _ => Labels::Column(Cow::Owned(lists.items)),
    }
}

fn classify(fixture: &Fixture) -> Result<Value> {
    let rows = Rows::of(fixture)?;
    let config: ClassifyConfig = resolve(fixture.preset.as_slice(), &fixture.options)?;
    Ok(by_name(
        &config.measure(&labels(&rows.gold), &labels(&rows.predicted), &rows.run())?.scores()?,
    ))
}

fn class_scores(fixture: &Fixture) -> Result<Value> {
    /// Longer curves give only their length.
    const LONGEST_CURVE: usize = 20;
    let rows = Rows::of(fixture)?;
    let config: ClassScoresConfig = resolve(fixture.preset.as_slice(), &fixture.options)?;
    let change = |&score: &f64| {
        let score = rows.score_steps.map_or(score, |steps| (score * steps).floor());
        rows.highest_score.map_or(score, |highest| score.min(highest))
    };
    let scores: Vec<_> = rows.scores.iter().flat_map(OneOrMany::all).map(change).collect();
    let table =
        ScoreTable::new(scores[..].into(), rows.scores.first().context("no scores")?.all().len())?;
    let evaluated = config.measure(&labels(&rows.gold), &table, &rows.run())?;

    let mut found = by_name(&evaluated.scores()?);
    if let Ok([curve]) = evaluated.curves().as_deref() {
        found["curve"]["points"] = curve.thresholds.len().into();
        if curve.thresholds.len() <= LONGEST_CURVE {
            found["curve"]["precision"] = curve.precision().into();
            found["curve"]["recall"] = curve.recall().into();
            found["curve"]["fpr"] = curve.false_positive_rate().into();
            found["curve"]["thresholds"] = curve.thresholds.clone().into();
        }
    }
    Ok(found)
}

/// Sentences of tags with spaces between, given inline or by a CoNLL `file`.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Sentences {
    file: Option<String>,
    gold: Vec<String>,
    predicted: Vec<String>,
}

fn tags(sentences: &[String]) -> Vec<Vec<&str>> {
    sentences.iter().map(|sentence| sentence.split_whitespace().collect()).collect()
}

fn entities(fixture: &Fixture) -> Result<Value> {
    let Sentences { file, mut gold, mut predicted } = fixture.input()?;
    let text = file.map(|file| repository::read(&fixture.path(&file))).transpose()?;
    for sentence in text.iter().flat_map(|text| text.split_terminator("\n\n")) {
        let column = |from_end| {
            let tags = sentence.lines().filter_map(|line| line.rsplit(' ').nth(from_end));
            tags.collect::<Vec<_>>().join(" ")
        };
        gold.push(column(1));
        predicted.push(column(0));
    }
    let config: EntityConfig = resolve(fixture.preset.as_slice(), &fixture.options)?;
    let [gold, predicted] = [&gold, &predicted].map(|side| LabelLists::from_texts(&tags(side)));
    Ok(by_name(&config.measure(&gold, &predicted, Keep::NOTHING)?.scores()?))
}

/// By sentence and scheme: each entity's type, first token and last token, or "error".
fn entity_spans(fixture: &Fixture) -> Result<Value> {
    use Scheme::*;
    let sentences = fixture.input::<Sentences>()?.gold;
    let mut found = Value::Null;
    for (sentence, tags) in sentences.iter().zip(tags(&sentences)) {
        for scheme in [Lenient, Iob1, Iob2, Ioe1, Ioe2, Iobes, Bilou] {
            found[sentence][scheme.name()] =
                match (EntityConfig { scheme, ..Default::default() }).spans(&tags) {
                    Ok(spans) => spans
                        .iter()
                        .map(|(kind, span)| json!([kind, span.start, span.end - 1]))
                        .collect(),
                    Err(_) => "error".into(),
                };
        }
    }
    Ok(found)
}
