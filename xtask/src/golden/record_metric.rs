//! Runs the fixture of any metric of records.

use std::borrow::Cow;
use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::Value;
use textgauge::columns::{
    ColumnKind, ColumnSpec, Columns, Label, LabelLists, Labels, ScoreTable, ScoredIds, Side, Values,
};
use textgauge::io::{ColumnFiles, Demand, Fields};
use textgauge::registry::Entry;
use textgauge::{Keep, System, Threads, report};

use super::Fixture;
use super::text_metric::by_name;

/// Longer curves give only their length.
const LONGEST_CURVE: usize = 20;

/// The files that hold the columns, or each column inline under its name.
#[derive(Default, Deserialize)]
#[serde(default)]
struct RecordInput {
    file: Option<String>,
    gold_file: Option<String>,
    score_fields: Vec<String>,
    /// Repeated as often as the rows need.
    weights: Vec<f64>,
    /// Multiply the scores by this and round them down, which makes ties.
    score_steps: Option<f64>,
    /// Lower any score to this.
    highest_score: Option<f64>,
    /// The rows that are taken out of a system's ranking.
    removed_keys: Vec<String>,
    /// Also give each score `by_key`.
    by_key: bool,
    #[serde(flatten)]
    inline: BTreeMap<String, toml::Value>,
}

pub(super) fn run(entry: &Entry, fixture: &Fixture) -> Result<Value> {
    let input: RecordInput = fixture.input()?;
    let metric = entry.build_records(fixture.preset.as_slice(), &fixture.options)?;
    let mut system = System::default();
    let keep = Keep { values: input.by_key, stats: false };
    let mut keys = Vec::new();
    let mut measure = |columns: &Columns| {
        let scores = columns.scores("scores").ok().map(|(table, _)| input.changed_scores(table));
        let rows = columns.labels("gold").map_or(0, Labels::rows);
        let weights: Vec<_> = input.weights.iter().copied().cycle().take(rows).collect();
        let mut columns = columns.clone();
        if let Some((values, width)) = &scores {
            let table = ScoreTable::new(values[..].into(), *width)?;
            columns = columns.with("scores", Values::Scores(table, &[]));
        }
        if !weights.is_empty() {
            columns = columns.with("weights", Values::Weights(&weights));
        }
        for column in entry.columns() {
            match (column.side, columns.scored_ids(column.name)) {
                (Side::Gold, Ok(gold)) => keys = gold.keys().to_vec(),
                (Side::System, Ok(ranking)) => {
                    let changed = Cow::Owned(input.changed_ranking(ranking));
                    columns = columns.with(column.name, Values::ScoredIds(changed));
                }
                _ => {}
            }
        }
        system.absorb(metric.measure(columns, keep, Threads::Auto)?)
    };
    if let Some(file) = &input.file {
        let files = ColumnFiles {
            systems: vec![fixture.path(file)],
            gold: input.gold_file.as_ref().map(|file| fixture.path(file)),
            fields: Fields { scores: input.score_fields.clone(), ..Fields::default() },
            ..ColumnFiles::default()
        };
        let demand = Demand {
            columns: metric.columns(),
            has_label_sets: metric.has_label_sets(),
            check_tag: &|tag| metric.check_tag(tag),
            keeps_ids: false,
            progress: &|_, _| Ok(()),
        };
        files.read(&demand, |_, columns| measure(columns))?;
    } else {
        let held = input.inline.iter().map(|(name, value)| {
            let column = metric.columns().iter().find(|column| column.name == name);
            let column = column.with_context(|| format!("{} has no column {name}", entry.name))?;
            Ok((column.name, Inline::of(column, value.clone())?))
        });
        let held: Vec<_> = held.collect::<Result<_>>()?;
        let mut columns = Columns::default();
        for (name, inline) in &held {
            columns = columns.with(name, inline.values()?);
        }
        measure(&columns)?;
    }
    if system.segments() == 0 {
        bail!(textgauge::Error::no_segments());
    }
    describe(&system.concluded()?, &keys)
}

fn describe(system: &System, keys: &[String]) -> Result<Value> {
    let scores = system.scores()?;
    let mut found = by_name(&scores);
    for score in scores.iter() {
        for (key, &value) in keys.iter().zip(score.per_segment.iter().flatten()) {
            found["by_key"][key][&*score.kind.name] = value.into();
        }
    }
    if let Ok([curve]) = report::curves_of(system).as_deref() {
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

impl RecordInput {
    /// The scores as the fixture wants them, and how many a row has.
    fn changed_scores(&self, table: &ScoreTable) -> (Vec<f64>, usize) {
        let mut scores = vec![0.0; table.values().len()];
        table.values().read(0, &mut scores);
        (scores.into_iter().map(|score| self.changed(score)).collect(), table.columns())
    }

    fn changed_ranking(&self, ranking: &ScoredIds) -> ScoredIds {
        let mut changed = ScoredIds::default();
        for (row, key) in ranking.keys().iter().enumerate() {
            if !ranking.is_absent(row) && !self.removed_keys.contains(key) {
                ranking.row(row).for_each(|(id, score)| changed.push(id, self.changed(score)));
                changed.end_row(Some(key));
            }
        }
        changed
    }

    fn changed(&self, score: f64) -> f64 {
        let stepped = self.score_steps.map_or(score, |steps| (score * steps).floor());
        self.highest_score.map_or(stepped, |highest| stepped.min(highest))
    }
}

/// A column that is written out in a fixture.
enum Inline {
    Labels(Labels<'static>),
    /// A sentence is a string of tags with spaces between.
    Tags(LabelLists),
    Scores(Vec<f64>, usize),
    Answers(Vec<String>),
    /// A table of rows by key, each a table of numbers by id.
    ScoredIds(ScoredIds),
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Rows<T> {
    Single(Vec<T>),
    Several(Vec<Vec<T>>),
}

impl Inline {
    fn of(column: &ColumnSpec, value: toml::Value) -> Result<Self> {
        Ok(match column.kind {
            ColumnKind::Labels => Self::Labels(labels(value.try_into()?)),
            ColumnKind::Answers => Self::Answers(value.try_into()?),
            ColumnKind::Tags | ColumnKind::TagsOrAnswers => {
                let sentences: Vec<String> = value.try_into()?;
                let tags = sentences.iter().map(|it| Vec::from_iter(it.split_whitespace()));
                Self::Tags(LabelLists::from_texts(&Vec::from_iter(tags)))
            }
            ColumnKind::Scores => match value.try_into()? {
                Rows::Single(scores) => Self::Scores(scores, 1),
                Rows::Several(rows) => Self::Scores(rows.concat(), rows[0].len()),
            },
            ColumnKind::ScoredIds => {
                let mut rows = ScoredIds::default();
                for (key, row) in value.try_into::<BTreeMap<String, BTreeMap<String, f64>>>()? {
                    row.iter().for_each(|(id, &number)| rows.push(id, number));
                    rows.end_row(Some(&key));
                }
                Self::ScoredIds(rows)
            }
            _ => bail!("give {} in a file", column.name),
        })
    }

    fn values(&self) -> Result<Values<'_>> {
        Ok(match self {
            Self::Labels(labels) => Values::Labels(labels.borrowed()),
            Self::Tags(tags) => Values::Tags(tags),
            Self::Answers(texts) => Values::Texts(texts.iter().map(|it| Some(&**it)).collect()),
            Self::Scores(all, width) => {
                Values::Scores(ScoreTable::new(all[..].into(), *width)?, &[])
            }
            Self::ScoredIds(rows) => Values::ScoredIds(Cow::Borrowed(rows)),
        })
    }
}

fn labels(rows: Rows<Label>) -> Labels<'static> {
    let mut lists = LabelLists::default();
    match rows {
        Rows::Single(labels) => {
            labels.iter().for_each(|label| _ = lists.items.push(label));
            Labels::Column(Cow::Owned(lists.items))
        }
        Rows::Several(sets) => {
            for set in sets {
                set.iter().for_each(|label| _ = lists.items.push(label));
                lists.end_row();
            }
            Labels::Sets(Cow::Owned(lists.into_sets()))
        }
    }
}
