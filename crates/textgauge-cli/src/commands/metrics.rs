//! `metrics` and `licenses`: what the registry holds.

use clap::{ArgMatches, Args};
use serde_json::Value;
use textgauge::report::catalogue::{licenses, to_json, write_entry, write_list};
use textgauge::{Control, Result, registry};

use super::{Command, parsed};
use crate::{Outcome, output};

pub(super) const COMMANDS: &[Command] = &[
    Command {
        name: "licenses",
        define: || clap::Command::new("licenses").about("Print the notices of the built-in data"),
        run: |_, _| output::print(|out| write!(out, "{}", licenses())).map(|()| Outcome::Done),
    },
    Command {
        name: "metrics",
        define: || MetricsArgs::augment_args(clap::Command::new("metrics")),
        run,
    },
];

/// List the metrics and presets, or one metric's options
#[derive(Args)]
struct MetricsArgs {
    /// The metric to describe
    name: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

fn run(matches: &ArgMatches, _: Control) -> Result<Outcome> {
    let args: MetricsArgs = parsed(matches)?;
    let entry = args.name.as_deref().map(registry::find).transpose()?;
    output::print(|out| match (entry, args.json) {
        (Some(entry), true) => writeln!(out, "{}", to_json(entry)),
        (None, true) => writeln!(out, "{}", registry::entries().map(to_json).collect::<Value>()),
        (Some(entry), false) => write_entry(entry, out),
        (None, false) => write_list(out),
    })?;
    Ok(Outcome::Done)
}
