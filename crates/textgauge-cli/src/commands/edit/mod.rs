//! The edit family's commands.

mod distance;
mod many;
mod search;
mod transcripts;
mod word_list;
mod word_table;

use clap::ArgMatches;
use serde_json::{Value, json};
use textgauge::io::Format;
use textgauge::{Config, Result, Settings, options, registry};
use textgauge_report::edits::Step;

use super::{Command, Explainer};
use crate::input::InputArgs;
use crate::option_flags;

pub(super) const COMMANDS: &[Command] = &[
    Command { name: "distance", define: distance::define, run: distance::run },
    Command { name: "search", define: search::define, run: search::run },
];

const ERROR_RATES: &[&str] = &["wer", "cer"];

pub(super) const EXPLAINERS: &[Explainer] = &[Explainer {
    metrics: ERROR_RATES,
    flag: "align",
    help: "Also print each wrong utterance aligned with its reference, and the most frequent errors",
    start: || Box::<transcripts::Transcripts>::default(),
}];

/// In a trn file `{ a / b }` is a choice and not text, unless a preset or an option says otherwise.
pub(super) fn read_trn_alternatives(settings: &mut Settings, input: &InputArgs) -> Result<()> {
    let given = input.read_options().format;
    let is_trn = |path: &std::path::PathBuf| Format::of_path(path).or(given) == Some(Format::Trn);
    if input.references.iter().any(is_trn) && settings.presets.is_empty() {
        for metric in ERROR_RATES {
            let options = settings.options.entry(registry::find(metric)?.name).or_default();
            options.entry("alternatives").or_insert(true.into());
        }
    }
    Ok(())
}

/// The most steps of all the alignments in a listing.
const MOST_STEPS: usize = 300_000;

/// Each step as a list of its op and its two tokens.
fn steps_json<'a>(steps: impl Iterator<Item = Step<'a>>) -> Value {
    steps.map(|step| json!(step)).collect()
}

/// `command` with the summary and the option flags of `C`.
fn with_options<C: Config>(command: clap::Command) -> clap::Command {
    let description = options::describe::<C>();
    command
        .about(description.summary.trim_end_matches('.').to_owned())
        .long_about(format!("{}\n\n{}", description.summary, description.about))
        .args(option_flags::define(&description))
}

fn given_options<C: Config>(matches: &ArgMatches) -> Result<C> {
    options::resolve(&[], &option_flags::given(&options::describe::<C>(), matches))
}
