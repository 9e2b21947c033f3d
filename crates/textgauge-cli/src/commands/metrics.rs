//! `metrics`: lists the metrics, or one metric's options and presets.

use std::io::{self, Write};

use clap::{ArgMatches, Args};
use serde_json::{Value, json};
use textgauge::registry::{self, Entry};
use textgauge::{Control, Result};
use textgauge_report::{Align, columns};

use super::{Command, parsed};
use crate::{Outcome, output};

pub(super) const COMMANDS: &[Command] = &[Command {
    name: "metrics",
    define: || MetricsArgs::augment_args(clap::Command::new("metrics")),
    run,
}];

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
        (Some(entry), false) => describe(entry, out),
        (None, false) => list(out),
    })?;
    Ok(Outcome::Done)
}

fn to_json(entry: &Entry) -> Value {
    let description = entry.describe();
    json!({
        "name": entry.name,
        "summary": description.summary,
        "about": description.about,
        "options": description.options,
        "presets": entry.presets(),
    })
}

fn list(out: &mut dyn Write) -> io::Result<()> {
    let metrics =
        registry::entries().map(|entry| vec![entry.name.into(), entry.describe().summary]);
    let covered_by = |name: &str| {
        let covered =
            registry::entries().filter(|entry| entry.presets().iter().any(|p| p.name == name));
        vec![name.into(), covered.map(|entry| entry.name).collect::<Vec<_>>().join(", ")]
    };
    let presets = registry::preset_names().into_iter().map(covered_by);
    writeln!(out, "Metrics:\n{}", columns(metrics, &[Align::Left]))?;
    writeln!(
        out,
        "Presets, and the metrics that they cover:\n{}",
        columns(presets, &[Align::Left])
    )?;
    writeln!(out, "`textgauge metrics NAME` gives a metric's options.")
}

fn describe(entry: &Entry, out: &mut dyn Write) -> io::Result<()> {
    let description = entry.describe();
    writeln!(
        out,
        "{}\n{}\n\nOptions, with their defaults:",
        description.summary, description.about
    )?;
    for option in &description.options {
        let default = Some(option.default_text()).filter(|text| !text.is_empty());
        writeln!(
            out,
            "  {} = {}\n      {}",
            option.name,
            default.as_deref().unwrap_or("(not set)"),
            option.help
        )?;
        for choice in option.choices() {
            writeln!(out, "        {}: {}", choice.name, choice.help)?;
        }
    }
    if !entry.presets().is_empty() {
        writeln!(out, "\nPresets:")?;
    }
    entry
        .presets()
        .iter()
        .try_for_each(|preset| writeln!(out, "  {}: equals {}", preset.name, preset.matches))
}
