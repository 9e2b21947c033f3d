//! `entities`: precision, recall and F1 of the entities that tags spell.

use std::path::{Path, PathBuf};

use clap::{ArgMatches, Args};
use textgauge::classification::{Entities, EntityConfig};
use textgauge::io::{Format, ReadOptions, Wanted, quoted};
use textgauge::options::describe;
use textgauge::{Config, Evaluation, Result};

use super::conll::{Tagged, read_conll, read_records};
use super::fields::{EITHER, GOLD, PREDICTED};
use super::pairing::same_length;
use super::{check_inputs, class_sections, config, groups, ids, settled_systems};
use crate::commands::parsed;
use crate::input::FileArgs;
use crate::output::OutputArgs;
use crate::settings::SettingsArgs;
use crate::{Outcome, option_flags};

#[derive(Args)]
struct EntitiesArgs {
    /// A CoNLL file whose last two columns are the gold and the predicted tag, or records of sentences
    #[arg(value_name = "FILE", required = true)]
    predictions: Vec<PathBuf>,
    /// The file of gold tags; each FILE then holds one system's tags alone
    #[arg(short = 'r', long = "ref", aliases = ["reference", "gold"], value_name = "GOLD")]
    gold: Option<PathBuf>,
    /// The field that holds a sentence's predicted tags
    #[arg(long, value_name = "FIELD", help_heading = "Input")]
    pred_field: Option<String>,
    /// The field that holds a sentence's gold tags
    #[arg(long, value_name = "FIELD", help_heading = "Input")]
    gold_field: Option<String>,
    #[command(flatten)]
    settings: SettingsArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    file: FileArgs,
}

pub(super) fn define() -> clap::Command {
    EntitiesArgs::augment_args(clap::Command::new("entities"))
        .about("Precision, recall and F1 of named entities, from tags such as B-PER")
        .after_help("Examples:\n  textgauge entities tagged.conll\n  textgauge entities pred.conll -r gold.conll --scheme iob2")
        .mut_arg("by_length", |flag| flag.hide(true))
        .mut_arg("presets", |flag| flag.hide(true))
        .args(option_flags::define(&describe::<EntityConfig>()))
}

pub(super) fn run(matches: &ArgMatches) -> Result<Outcome> {
    let args: EntitiesArgs = parsed(matches)?;
    let config: EntityConfig =
        config(&args.settings.resolve(vec![EntityConfig::NAME.into()])?, matches, &[])?;
    let metric = config.build()?;
    let inputs = check_inputs(&args.predictions, args.gold.as_ref())?;

    let given = args.gold_field.as_deref();
    let gold = Wanted { what: "gold tags", flag: "--gold-field", given, usual: &[GOLD, EITHER] };
    let given = args.pred_field.as_deref();
    let predicted =
        Wanted { what: "predicted tags", flag: "--pred-field", given, usual: &[PREDICTED, EITHER] };
    let gold_file = args.gold.as_ref().map(|path| args.read(path, &[gold], &config)).transpose()?;
    let (mut systems, mut files) = (Vec::new(), Vec::new());
    for path in &args.predictions {
        let both = [gold, predicted];
        let file = args.read(path, &both[usize::from(gold_file.is_some())..], &config)?;
        let gold = gold_file.as_ref().unwrap_or(&file);
        let (gold_tags, tags) = (&gold.columns[0], &file.columns[file.columns.len() - 1]);
        // The first sentence that differs says more than the number of sentences does.
        let differs = |&row: &usize| gold_tags.labels(row).len() != tags.labels(row).len();
        if let Some(row) = (0..tags.rows().min(gold_tags.rows())).find(differs) {
            let (found, expected) = (tags.labels(row).len(), gold_tags.labels(row).len());
            let place = format!("{}, {}", gold.name, gold.name.place(gold.lines[row]));
            let problem = format!(
                "this sentence has {found} predicted tags, but {expected} gold tags ({place})"
            );
            return Err(file.name.error(file.lines[row], problem));
        }
        same_length([(&file.name, &file.lines), (&gold.name, &gold.lines)], "sentence")?;
        same_tokens(&file, gold)?;
        systems.push((file.name.to_string(), metric.measure(gold_tags, tags, args.output.keep())?));
        files.push(file);
    }
    let systems = settled_systems(metric, Entities::settle, systems)?;
    let sections = class_sections(&systems, "type")?;
    let ids = ids(&[], files[0].lines.len(), args.output.keep());
    let groups = groups(&args.output, gold_file.iter().chain(&files).map(|file| &file.groups))?;
    let notes = gold_file.iter().chain(&files).filter_map(|file| file.note.clone()).collect();
    args.output.present(
        Evaluation { systems, ids, groups, notes, ..Evaluation::default() },
        sections,
        &inputs,
    )
}

/// Refuses a sentence that is not the gold one, if both files have tokens.
fn same_tokens(system: &Tagged, gold: &Tagged) -> Result<()> {
    let (Some(ours), Some(theirs)) = (&system.tokens, &gold.tokens) else { return Ok(()) };
    let Some(sentence) = ours.first_misplaced(theirs) else { return Ok(()) };
    let problem = format!(
        "this sentence is {}, but the gold one is {} ({}, {}); put both files in the same \
         order, or remove the tokens from one to pair them as they are",
        quoted(&sentence.found),
        quoted(&sentence.gold),
        gold.name,
        gold.name.place(gold.lines[sentence.row])
    );
    Err(system.name.error(system.lines[sentence.row], problem))
}

impl EntitiesArgs {
    fn read(&self, path: &Path, wanted: &[Wanted], config: &EntityConfig) -> Result<Tagged> {
        let options =
            ReadOptions { group_field: self.output.group_field(), ..self.file.read_options() };
        // CoNLL files are often called .tsv.
        let named = Format::of_path(path).filter(|&format| format != Format::Tsv);
        match options.format.or(named).is_some() || wanted.iter().any(|field| field.given.is_some())
        {
            true => read_records(path, &options, wanted, config),
            false => read_conll(path, &options, wanted.len(), config),
        }
    }
}
