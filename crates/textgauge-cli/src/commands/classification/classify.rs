//! `classify`: scores of predicted labels, and of a classifier's scores.

use std::path::PathBuf;
use std::sync::Arc;

use clap::{ArgMatches, Args};
use textgauge::classification::{
    ClassScores, ClassScoresConfig, Classification, ClassifyConfig, Evaluated, Labels, Run,
    ScoreTable, labels_of_columns,
};
use textgauge::io::{quoted, write_whole};
use textgauge::options::{Description, describe};
use textgauge::{Config, Error, Evaluation, Keep, Result, System, measured};

use super::fields::{FieldArgs, Holds};
use super::table::{Reading, Table};
use super::{
    check_inputs, class_sections, config, curves, groups, ids, pairing, settled_systems, sharing,
};
use crate::commands::parsed;
use crate::duties::despite_closed_pipe;
use crate::input::FileArgs;
use crate::output::OutputArgs;
use crate::settings::SettingsArgs;
use crate::{Outcome, option_flags};

#[derive(Args)]
struct ClassifyArgs {
    /// Each system's predictions: one label a line, or a table that may hold the gold labels too
    #[arg(value_name = "PRED", required = true)]
    predictions: Vec<PathBuf>,
    /// The file of gold labels, unless the table holds them
    #[arg(short = 'r', long = "ref", aliases = ["reference", "gold"], value_name = "GOLD")]
    gold: Option<PathBuf>,
    #[command(flatten)]
    settings: SettingsArgs,
    /// Write the ROC and precision-recall curves of the scores as CSV
    #[arg(long, value_name = "FILE", requires = "score_fields", help_heading = "Output")]
    curves: Option<PathBuf>,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    fields: FieldArgs,
    #[command(flatten)]
    file: FileArgs,
}

/// The options of class scores that labels lack. One flag sets an option that both have.
fn options_of_scores_alone() -> Description {
    let (labels, mut scores) =
        (describe::<ClassifyConfig>().options, describe::<ClassScoresConfig>());
    scores.options.retain(|option| labels.iter().all(|shared| shared.name != option.name));
    scores
}

pub(super) fn define() -> clap::Command {
    let of_scores = option_flags::define(&options_of_scores_alone()).into_iter();
    ClassifyArgs::augment_args(clap::Command::new("classify"))
        .about("Accuracy, precision, recall, F1 and the confusion matrix of labels; ROC-AUC and more of scores")
        .after_help(
            "Examples:\n  textgauge classify pred.txt -r gold.txt\n  \
             textgauge classify table.csv --pred-field pred --gold-field gold --score-field prob",
        )
        .mut_arg("by_length", |flag| flag.hide(true))
        .mut_arg("presets", |flag| flag.help("Reproduce an outside tool: sklearn"))
        .args(option_flags::define(&describe::<ClassifyConfig>()))
        .args(of_scores.map(|flag| flag.help_heading("Options of scores").requires("score_fields")))
}

pub(super) fn run(matches: &ArgMatches) -> Result<Outcome> {
    let args: ClassifyArgs = parsed(matches)?;
    let settings =
        args.settings.resolve(vec![ClassifyConfig::NAME.into(), ClassScoresConfig::NAME.into()])?;
    let shared: &[_] = if args.fields.has_scores() { &["positive"] } else { &[] };
    let of_labels: ClassifyConfig = config(&settings, matches, shared)?;
    let of_scores: ClassScoresConfig = config(&settings, matches, &["average"])?;
    let (metric, multilabel) = (of_labels.build()?, of_labels.multilabel || of_scores.multilabel);

    let inputs = check_inputs(&args.predictions, args.gold.as_ref())?;
    let (gold, tables) = read(&args, multilabel)?;
    let gold = gold.as_ref().unwrap_or(&tables[0]);
    let run = Run {
        weights: (!gold.weights.is_empty()).then_some(&gold.weights),
        keep: args.output.keep(),
        threads: args.output.threads(),
    };
    let mut notes: Vec<_> = args.gold.iter().flat_map(|_| &gold.notes).cloned().collect();
    notes.extend(tables.iter().flat_map(|table| &table.notes).cloned());
    let doubts = tables.iter().filter_map(|table| table.header_doubt(gold).transpose());
    let warnings = doubts.collect::<Result<_>>()?;
    let mut systems = measure_labels(metric.clone(), gold, &tables, &run)?;
    sharing::check(&metric, &systems)?;
    let sections = class_sections(&systems, "label")?;

    let mut all_curves = Vec::new();
    for (system, table) in
        systems.iter_mut().zip(&tables).filter(|(_, table)| !table.scores.is_empty())
    {
        let evaluated = measure_scores(of_scores.clone(), gold, table, &run, &mut notes)?;
        if args.curves.is_some() {
            all_curves.push((table.name.name(), evaluated.curves()?));
        }
        system.measured.push(measured(Arc::new(evaluated.metric), evaluated.measurements));
    }
    if let Some(path) = &args.curves {
        despite_closed_pipe(write_whole(path, &inputs, |out| curves::write(out, &all_curves)))?;
    }
    let ids = ids(&gold.ids, gold.lines.len(), run.keep);
    let groups =
        groups(&args.output, [gold].into_iter().chain(&tables).map(|table| &table.groups))?;
    let evaluation = Evaluation { systems, ids, groups, notes, warnings };
    args.output.present(evaluation, sections, &inputs)
}

/// The gold file, if there is one, and each system's table with its rows in the gold order.
fn read(args: &ClassifyArgs, multilabel: bool) -> Result<(Option<Table>, Vec<Table>)> {
    let reading = Reading {
        fields: &args.fields,
        options: args.file.read_options(),
        multilabel,
        wants_ids: args.output.keep() != Keep::NOTHING,
        group_field: args.output.group_field(),
    };
    let Some(gold) =
        args.gold.as_ref().map(|path| reading.read(path, Holds::Gold, None)).transpose()?
    else {
        return Ok((None, vec![reading.read(&args.predictions[0], Holds::Both, None)?]));
    };
    let paired = |path: &PathBuf| {
        let mut table = reading.read(path, Holds::Predictions, Some(gold.lines.len()))?;
        pairing::pair(&mut table, &gold).map(|()| table)
    };
    let tables = args.predictions.iter().map(paired).collect::<Result<_>>()?;
    Ok((Some(gold), tables))
}

/// One system for each table, which has label scores if all tables have predicted labels.
fn measure_labels(
    metric: Classification,
    gold: &Table,
    tables: &[Table],
    run: &Run,
) -> Result<Vec<System>> {
    if tables.iter().any(|table| table.predicted.is_none()) {
        let system = |table: &Table| System { name: table.name.to_string(), measured: Vec::new() };
        return Ok(tables.iter().map(system).collect());
    }
    let mut systems = Vec::new();
    for (table, predicted) in
        tables.iter().filter_map(|table| Some((table, table.predicted.as_ref()?)))
    {
        // The labels were checked as they were read, so a bad row has a bad weight.
        let measurements = metric
            .measure(gold_labels(gold), predicted, run)
            .map_err(|error| blame(error, gold))?;
        systems.push((table.name.to_string(), measurements));
    }
    settled_systems(metric, Classification::settle, systems)
}

fn measure_scores(
    mut config: ClassScoresConfig,
    gold: &Table,
    table: &Table,
    run: &Run,
    notes: &mut Vec<String>,
) -> Result<Evaluated<ClassScores>> {
    let (labels, columns) = (gold_labels(gold), table.scores.len() / table.lines.len());
    if columns > 1 && config.labels.is_none() {
        config.labels =
            labels_of_columns(&table.score_names, labels).filter(|all| all.len() == columns);
        notes.push(match config.labels.as_ref().and_then(|labels| labels.first()) {
            Some(first) => format!(
                "{}: the names of the score columns give their labels; {} is for {first}.",
                table.name,
                quoted(&table.score_names[0])
            ),
            None => format!(
                "{}: the scores are taken in sorted label order; --labels sets another.",
                table.name
            ),
        });
    }
    let scores = ScoreTable::new(table.scores[..].into(), columns)?;
    config.measure(labels, &scores, run).map_err(|error| blame(error, table))
}

fn gold_labels(table: &Table) -> &Labels<'static> {
    table.gold.as_ref().expect("the table was read for its gold labels")
}

/// Turns the index of a row into its line.
fn blame(error: Error, table: &Table) -> Error {
    match error {
        Error::Segment { index, cause } => table.name.error(table.lines.get(index).copied(), cause),
        other => other,
    }
}
