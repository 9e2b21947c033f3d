//! The command that every metric of records has. Its flags follow from the kinds of its columns.

use std::path::PathBuf;

use clap::builder::NonEmptyStringValueParser;
use clap::{Arg, ArgAction, ArgMatches, Args};
use textgauge::columns::ColumnKind::{
    self, Labels, ScoredIds, Scores, Tags, TagsOrAnswers, Weights,
};
use textgauge::io::{ColumnFiles, Fields};
use textgauge::registry::{self, Entry};
use textgauge::{Control, RecordEvaluator, Result, Settings, report};

use super::parsed;
use crate::input::FileArgs;
use crate::output::OutputArgs;
use crate::settings::SettingsArgs;
use crate::{Outcome, option_flags, progress};

#[derive(Args)]
struct RecordArgs {
    /// Each system's file. Without -r it holds the gold side too
    #[arg(value_name = "PRED", required = true)]
    predictions: Vec<PathBuf>,
    /// The file of the gold side
    #[arg(short = 'r', long = "ref", aliases = ["reference", "gold"], value_name = "GOLD")]
    gold: Option<PathBuf>,
    #[command(flatten)]
    settings: SettingsArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    files: FileArgs,
}

/// The metrics of the command that `entry` names, `entry` first.
fn metrics_of(entry: &Entry) -> impl Iterator<Item = &'static Entry> {
    registry::record_metrics().filter(|other| other.command == entry.name)
}

/// Each flag for files, with the kinds of column for which a command has it.
fn file_flags() -> [(Arg, &'static [ColumnKind]); 9] {
    let flag = |id, long, help| Arg::new(id).long(long).help(help).help_heading("Input");
    let field = |id, long, help| flag(id, long, help).value_name("FIELD");
    let switch = |id, long, help| flag(id, long, help).action(ArgAction::SetTrue);
    let scores = "A field that holds a score or a list of them; give one, or one for each class, \
                  or a start as in 'p*'";
    let scores = field("score_fields", "score-field", scores).value_delimiter(',');
    let id = "The field by which the rows of two files pair up [default: id, if both have it]";
    let by_position = "Pair files by position, and do not check their ids";
    let separator = "What separates the labels of a set [default: a comma, semicolon or bar; for \
                     numbers, a space]";
    let separator = flag("label_separator", "label-separator", separator).value_name("TEXT");
    let as_text = "Take labels as text, so that 1.5 is one, and 1 differs from 01";
    let curves = flag("curves", "curves", "Write the ROC and precision-recall curves as CSV");
    let curves = curves.value_name("FILE").value_parser(clap::value_parser!(PathBuf));
    [
        (
            field("pred_field", "pred-field", "The field of a system's output"),
            &[Labels, Tags, TagsOrAnswers, ScoredIds],
        ),
        (
            field("gold_field", "gold-field", "The field of the gold side"),
            &[Labels, Tags, TagsOrAnswers, ScoredIds],
        ),
        (scores.action(ArgAction::Append), &[Scores]),
        (field("weight_field", "weight-field", "The field of each gold row's weight"), &[Weights]),
        (field("id_field", "id-field", id), &[Labels, TagsOrAnswers, ScoredIds]),
        (
            switch("by_position", "by-position", by_position).conflicts_with("id_field"),
            &[Labels, TagsOrAnswers],
        ),
        (separator.value_parser(NonEmptyStringValueParser::new()), &[Labels]),
        (switch("text_labels", "text-labels", as_text), &[Labels]),
        (curves.requires("score_fields").help_heading("Output"), &[Scores]),
    ]
}

pub(super) fn define(entry: &Entry) -> clap::Command {
    let kinds: Vec<_> = metrics_of(entry).flat_map(Entry::columns).map(|it| it.kind).collect();
    let flags = file_flags().into_iter().filter(|(_, of)| of.iter().any(|it| kinds.contains(it)));
    let mut command = RecordArgs::augment_args(clap::Command::new(entry.name))
        .args(flags.map(|(flag, _)| flag))
        .mut_arg("by_length", |flag| flag.hide(true))
        .mut_arg("clean", |flag| flag.hide(true))
        .mut_arg("replace", |flag| flag.hide(true));
    let mut own = entry.describe();
    command = option_flags::described(command, &own);
    // One flag sets an option that several of the metrics have.
    for mut other in metrics_of(entry).skip(1).map(Entry::describe) {
        other.options.retain(|option| own.options.iter().all(|known| known.name != option.name));
        let flags = option_flags::define(&other).into_iter();
        let heading = "Options with --score-field";
        command = command.args(flags.map(|it| it.help_heading(heading).requires("score_fields")));
        own.options.extend(other.options);
    }
    command
}

pub(super) fn run(entry: &Entry, matches: &ArgMatches, control: Control) -> Result<Outcome> {
    let args: RecordArgs = parsed(matches)?;
    let text = |id| matches.try_get_one::<String>(id).ok().flatten().cloned();
    let is_on = |id| matches!(matches.try_get_one(id), Ok(Some(&true)));
    let scores = matches.try_get_many::<String>("score_fields").ok().flatten();
    let fields = Fields {
        gold: text("gold_field"),
        pred: text("pred_field"),
        scores: scores.into_iter().flatten().cloned().collect(),
        weight: text("weight_field"),
        id: text("id_field"),
        by_position: is_on("by_position"),
        label_separator: text("label_separator"),
        text_labels: is_on("text_labels"),
        ..Fields::default()
    };
    let scored: Vec<_> = metrics_of(entry).filter(|it| fields.can_give(it.columns())).collect();
    let mut settings = args.settings.resolve(scored.iter().map(|it| it.name.into()).collect())?;
    for metric in scored {
        for (option, value) in option_flags::given(&metric.describe(), matches) {
            settings.set(metric.name, &option, value)?;
        }
    }
    let options = args.output.read_options(args.files.read_options());
    let files = ColumnFiles {
        systems: args.predictions,
        gold: args.gold,
        fields,
        options,
        ..Default::default()
    };
    let curves = matches.try_get_one::<PathBuf>("curves").ok().flatten();
    score(&settings, files, &args.output, curves, control)
}

pub(super) fn score(
    settings: &Settings,
    mut files: ColumnFiles,
    output: &OutputArgs,
    curves: Option<&PathBuf>,
    control: Control,
) -> Result<Outcome> {
    let metrics = settings.build_records()?;
    let mut request = output.request(&files.paths())?;
    files.options = request.read_options(files.options, &settings.presets)?;
    files.are_compared = request.analysis.compare || request.analysis.leaderboard;
    let evaluator = RecordEvaluator { metrics, keep: request.keep(false) };
    let evaluation = evaluator.measure_files(&files, control, &progress::shown())?;
    if let Some(path) = curves {
        report::save_curves(&evaluation.systems, path, &request.inputs)?;
    }
    let sections = report::class_sections(&evaluation.systems)?;
    let mut pending = request.analyse(evaluation, None)?;
    pending.sections = sections;
    output.present(&request, pending, control)
}
