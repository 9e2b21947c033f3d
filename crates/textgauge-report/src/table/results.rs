//! Fills in the tables from a report's results.

use textgauge_core::{
    Comparison, Direction, Figure, Findings, Inference, PartScore, Score, ScoreKind,
};

use super::names::short_names;
use super::{Cell, Column, Role, Row, Subject, Table, Verdict};
use crate::numbers::{shown_interval, shown_p, signed};
use crate::{Report, shown};

/// The headings that speech recognition gives the counts of an error rate.
const SHORT_TITLES: [(&str, &str); 4] =
    [("reference_length", "N"), ("substitutions", "S"), ("deletions", "D"), ("insertions", "I")];

/// The results of one system.
pub(crate) struct SystemResults<'a> {
    pub(crate) full_name: &'a str,
    /// Short, and unlike that of any other system.
    pub(crate) name: String,
    pub(crate) scores: Vec<&'a Score>,
}

/// A score on all segments, or on some.
#[derive(Clone, Copy)]
struct Value {
    score: f64,
    inference: Inference,
}

impl Value {
    fn of_whole(score: &Score) -> Self {
        Self { score: score.score, inference: score.findings.inference }
    }

    fn of_part(part: &PartScore) -> Self {
        Self { score: part.score, inference: part.inference }
    }
}

fn parts(findings: &Findings, subject: Subject) -> &[PartScore] {
    if subject == Subject::Groups { &findings.groups } else { &findings.by_length }
}

impl Report {
    /// The results by system. One file may be given twice, so a system also ends where its first
    /// score comes again.
    pub(crate) fn systems(&self) -> Vec<SystemResults<'_>> {
        let runs = self.results.chunk_by(|before, row| {
            before.system == row.system && row.score.kind.name != self.results[0].score.kind.name
        });
        let runs: Vec<_> = runs.collect();
        let full_names: Vec<_> = runs.iter().map(|run| &*run[0].system).collect();
        let named = runs.into_iter().zip(short_names(&full_names));
        named
            .map(|(run, name)| SystemResults {
                full_name: &run[0].system,
                name,
                scores: run.iter().map(|row| &row.score).collect(),
            })
            .collect()
    }

    /// The main table, then those by group and by length.
    pub(crate) fn tables(&self) -> Vec<Table> {
        let systems = self.systems();
        let breakdowns = [Subject::Groups, Subject::Lengths].into_iter();
        let mut tables: Vec<_> =
            breakdowns.filter_map(|subject| self.parts_table(&systems, subject)).collect();
        match &systems[..] {
            [] => {}
            [only] if tables.is_empty() => tables.push(scores_table(only)),
            // Its breakdowns end in a row for all segments.
            [_] => {}
            _ => tables.insert(0, self.systems_table(&systems)),
        }
        tables
    }

    /// Whether the `comparison` of a `score` is significant, and which way.
    pub(crate) fn verdict(
        &self,
        kind: &ScoreKind,
        score: f64,
        comparison: &Comparison,
    ) -> Option<Verdict> {
        let gain = match kind.direction {
            Direction::NearOne => kind.direction.gain(score, score - comparison.delta),
            direction => direction.gain(comparison.delta, 0.0),
        };
        let verdict = if gain > 0.0 { Verdict::Better } else { Verdict::Worse };
        (comparison.p_holm < self.significance_level() && gain != 0.0).then_some(verdict)
    }

    /// A row for each system.
    pub(crate) fn systems_table(&self, systems: &[SystemResults]) -> Table {
        let kinds = kinds(systems);
        let mut columns = vec![Column::new("system", Role::Text)];
        let mut rows: Vec<_> = systems.iter().map(|it| vec![Cell::plain(&it.name)]).collect();
        for kind in &kinds {
            let values = systems.iter().map(|system| system.score(kind).map(Value::of_whole));
            self.add_column(&mut rows, kind, &Vec::from_iter(values));
        }
        // The rank by the first score, which orders the rows, gets a column of its own.
        if rows.iter().any(|cells| cells[1].rank.is_some()) {
            columns.insert(0, Column::new("rank", Role::Number));
            for cells in &mut rows {
                let rank = cells[1].rank.take().map(Cell::plain);
                cells.insert(0, rank.unwrap_or_default());
            }
        }
        columns.extend(kinds.into_iter().map(score_column));
        let rows = rows.into_iter().map(|cells| Row { cells, ..Row::default() });
        Table { subject: Subject::Systems, columns, rows: rows.collect() }
    }

    /// For each group or range of lengths, a row for each system.
    pub(crate) fn parts_table(&self, systems: &[SystemResults], subject: Subject) -> Option<Table> {
        let first = systems.first()?;
        let all_parts = first.scores.iter().map(|score| parts(&score.findings, subject));
        let named_parts = all_parts.into_iter().find(|parts| !parts.is_empty())?;
        let is_alone = systems.len() == 1;
        let figures = if is_alone { figure_columns(first, subject) } else { Vec::new() };
        let kinds = kinds(systems);

        let mut columns = part_columns(subject);
        columns.extend((!is_alone).then(|| Column::new("system", Role::Text)));
        columns.extend(figures.iter().map(|it| Column::new(&it.title, Role::Number)));
        columns.extend(kinds.iter().copied().map(score_column));

        let mut rows = Vec::new();
        for (at, part) in named_parts.iter().enumerate() {
            let own_part = |score| parts(score, subject).get(at);
            let start = |system: &SystemResults| {
                let mut cells = part_cells(part);
                cells.extend((!is_alone).then(|| Cell::plain(&system.name)));
                cells.extend(figures.iter().map(|column| {
                    figure_cell(
                        own_part(&column.score.findings).and_then(|it| it.details.get(column.key)),
                    )
                }));
                cells
            };
            let mut block: Vec<_> = systems.iter().map(start).collect();
            for kind in &kinds {
                let scores = systems.iter().map(|system| system.score(kind));
                let values = scores.map(|score| own_part(&score?.findings).map(Value::of_part));
                self.add_column(&mut block, kind, &Vec::from_iter(values));
            }
            rows.extend(block.into_iter().enumerate().map(|(system, cells)| Row {
                cells,
                part: Some(part.name.clone()),
                starts_block: !is_alone && at > 0 && system == 0,
                heading: None,
            }));
        }
        if is_alone {
            let mut cells = vec![Cell::plain("all"), Cell::plain(first.scores[0].segments)];
            cells.extend(figures.iter().map(|it| figure_cell(it.score.details.get(it.key))));
            cells.extend(first.scores.iter().map(|it| self.cell(&it.kind, Value::of_whole(it))));
            rows.push(Row { cells, starts_block: true, ..Row::default() });
        }
        Some(Table { subject, columns, rows })
    }

    /// For the score `kind`: each group or range of lengths, with a cell for each system.
    pub(crate) fn cells_by_part<'a>(
        &self,
        systems: &[SystemResults<'a>],
        subject: Subject,
        kind: &ScoreKind,
    ) -> Vec<(&'a PartScore, Vec<Cell>)> {
        let cells = |at: usize| {
            let own_part = |system: &SystemResults| {
                parts(&system.score(kind)?.findings, subject).get(at).map(Value::of_part)
            };
            let mut by_system = vec![Vec::new(); systems.len()];
            self.add_column(&mut by_system, kind, &Vec::from_iter(systems.iter().map(own_part)));
            by_system.concat()
        };
        let first = systems.first().and_then(|system| system.score(kind));
        let named_parts = first.map_or(&[][..], |score| parts(&score.findings, subject));
        named_parts.iter().enumerate().map(|(at, part)| (part, cells(at))).collect()
    }

    /// Adds one of `values` to each row, and marks the best. Where all are equal, none is.
    fn add_column(&self, rows: &mut [Vec<Cell>], kind: &ScoreKind, values: &[Option<Value>]) {
        let scores = values.iter().flatten().map(|value| value.score).filter(|it| !it.is_nan());
        let best = scores.max_by(|a, b| kind.direction.gain(*a, *b).total_cmp(&0.0));
        let is_best = |value: &Value| Some(value.score) == best;
        let is_tie = values.iter().flatten().all(is_best);
        for (cells, value) in rows.iter_mut().zip(values) {
            let cell =
                |value| Cell { is_best: is_best(&value) && !is_tie, ..self.cell(kind, value) };
            cells.push(value.map(cell).unwrap_or_default());
        }
    }

    fn cell(&self, kind: &ScoreKind, value: Value) -> Cell {
        let Inference { ci, comparison, rank, .. } = value.inference;
        Cell {
            text: shown(kind, value.score),
            is_best: false,
            verdict: comparison.and_then(|it| self.verdict(kind, value.score, &it)),
            interval: ci.filter(|[low, _]| !low.is_nan()).map(|ci| ci.map(|end| shown(kind, end))),
            difference: comparison.map(|it| signed(kind, it.delta)),
            p_value: comparison.as_ref().map(shown_p),
            rank,
        }
    }
}

impl<'a> SystemResults<'a> {
    pub(crate) fn score(&self, kind: &ScoreKind) -> Option<&'a Score> {
        self.scores.iter().copied().find(|score| score.kind.name == kind.name)
    }
}

pub(crate) fn part_columns(subject: Subject) -> Vec<Column> {
    let title = if subject == Subject::Groups { "group" } else { "length" };
    vec![Column::new(title, Role::Text), Column::new("segments", Role::Number)]
}

pub(crate) fn part_cells(part: &PartScore) -> Vec<Cell> {
    let name = if part.name.is_empty() { "(none)" } else { &part.name };
    vec![Cell::plain(name), Cell::plain(part.segments)]
}

/// Every score that some system has.
pub(crate) fn kinds<'a>(systems: &[SystemResults<'a>]) -> Vec<&'a ScoreKind> {
    let mut kinds = Vec::<&ScoreKind>::new();
    for score in systems.iter().flat_map(|system| &system.scores) {
        if kinds.iter().all(|known| known.name != score.kind.name) {
            kinds.push(&score.kind);
        }
    }
    kinds
}

fn score_column(kind: &ScoreKind) -> Column {
    let is_lower_better = kind.direction == Direction::LowerIsBetter;
    Column { is_lower_better, ..Column::new(&*kind.name, Role::Score) }
}

/// A row for each score of the only system, without the columns that would be empty.
pub(crate) fn scores_table(system: &SystemResults) -> Table {
    let interval = |score: &Score| {
        score.findings.inference.ci.map(|ci| shown_interval(&score.kind, ci)).unwrap_or_default()
    };
    let texts = |text_of: &dyn Fn(&Score) -> String| -> Vec<String> {
        system.scores.iter().map(|score| text_of(score)).collect()
    };
    let all_columns = [
        ("system", Role::Text, texts(&|_| system.full_name.into())),
        ("metric", Role::Text, texts(&|score| score.kind.name.to_string())),
        ("score", Role::Number, texts(&|score| shown(&score.kind, score.score))),
        ("95% interval", Role::Number, texts(&interval)),
        ("details", Role::Text, texts(&|score| score.summary.clone())),
    ];
    let mut table = Table { rows: vec![Row::default(); system.scores.len()], ..Table::default() };
    for (title, role, texts) in all_columns {
        if texts.iter().any(|text| !text.is_empty()) {
            table.columns.push(Column::new(title, role));
            table
                .rows
                .iter_mut()
                .zip(texts)
                .for_each(|(row, text)| row.cells.push(Cell::plain(text)));
        }
    }
    table
}

/// A column of counts that a metric gives for each group.
struct FigureColumn<'a> {
    title: String,
    score: &'a Score,
    key: &'a str,
}

/// The counts of each metric that has any. If several have, the titles name the metric.
fn figure_columns<'a>(system: &SystemResults<'a>, subject: Subject) -> Vec<FigureColumn<'a>> {
    let mut metrics = system.scores.clone();
    metrics.dedup_by_key(|score| &score.signature.metric);
    let mut columns = Vec::new();
    for score in metrics {
        let figures = parts(&score.findings, subject).iter().take(1).flat_map(|it| &it.details);
        for (key, _) in figures.filter(|(_, figure)| figure.is_u64()) {
            let short = SHORT_TITLES.iter().find(|(long, _)| long == key);
            let title = short.map_or(&**key, |(_, short)| short).into();
            columns.push(FigureColumn { title, score, key });
        }
    }
    if columns.iter().any(|column| !std::ptr::eq(column.score, columns[0].score)) {
        for column in &mut columns {
            column.title = format!("{} {}", column.score.signature.metric, column.title);
        }
    }
    columns
}

fn figure_cell(figure: Option<&Figure>) -> Cell {
    figure.map(Cell::plain).unwrap_or_default()
}
