//! The edit family's commands.

mod distance;
mod many;
mod search;
mod transcripts;

use clap::ArgMatches;
use serde_json::{Value, json};
use textgauge::{Config, Result, options};
use textgauge_report::edits::Step;

use super::{Command, Explainer};
use crate::option_flags;

pub(super) const COMMANDS: &[Command] = &[
    Command { name: "distance", define: distance::define, run: distance::run },
    Command { name: "search", define: search::define, run: search::run },
];

pub(super) const EXPLAINERS: &[Explainer] = &[Explainer {
    metrics: &["wer", "cer"],
    flag: "align",
    help: "Also print each wrong utterance aligned with its reference, and the most frequent errors",
    start: |_| Box::<transcripts::Transcripts>::default(),
}];

/// The most steps of all the alignments in a listing.
const MOST_STEPS: usize = 300_000;

/// Each step as a list of its op and its two tokens.
fn steps_json<'a>(steps: impl Iterator<Item = Step<'a>>) -> Value {
    steps.map(|step| json!(step)).collect()
}

/// `command` with the summary and the option flags of `C`.
fn with_options<C: Config>(command: clap::Command) -> clap::Command {
    option_flags::described(command, &options::describe::<C>())
}

fn given_options<C: Config>(matches: &ArgMatches) -> Result<C> {
    options::resolve(&[], &option_flags::given(&options::describe::<C>(), matches))
}
