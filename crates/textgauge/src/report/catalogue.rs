//! The registry as people read it: metrics, options, presets and licences.

use std::io::{self, Write};

use serde_json::{Value, json};
use textgauge_report::{Align, columns};

use crate::registry::{self, Entry};
use crate::text::NOTICES;

/// An entry with its options and presets.
pub fn to_json(entry: &Entry) -> Value {
    let description = entry.describe();
    json!({
        "name": entry.name,
        "summary": description.summary,
        "about": description.about,
        "options": description.options,
        "presets": entry.presets(),
    })
}

/// Writes a line for each metric, and one for each preset.
///
/// # Errors
/// If `out` fails.
pub fn write_list(out: &mut dyn Write) -> io::Result<()> {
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

/// Writes what an entry measures, with its options and presets.
///
/// # Errors
/// If `out` fails.
pub fn write_entry(entry: &Entry, out: &mut dyn Write) -> io::Result<()> {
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

/// The notices of all the data that is built in, by the name of its metric.
pub fn licenses() -> String {
    let mut entries: Vec<_> = registry::entries().collect();
    entries.sort_by_key(|entry| entry.name);
    let notices = entries.iter().filter_map(|entry| entry.notice());
    let notices = notices.map(|it| (it.credit, it.license)).chain(NOTICES.iter().copied());
    let texts: Vec<_> = notices.map(|(credit, license)| format!("{credit}\n\n{license}")).collect();
    texts.join("\n")
}
