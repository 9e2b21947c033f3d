//! The table of options on each metric's page, between `<!-- options: NAME -->` and `<!-- end -->`.

use anyhow::{Result, ensure};
use textgauge::options::OptionInfo;
use textgauge::registry::{self, Entry};

use super::Generated;
use crate::repository::{self, replace_block};

pub(super) fn files() -> Result<Vec<Generated>> {
    let mut undocumented: Vec<_> = registry::entries().map(|entry| entry.name).collect();
    let mut pages = Vec::new();
    for path in repository::files(&repository::root().join("docs"), ".md")? {
        let mut page = repository::read(&path)?;
        let block = |entry: &Entry| format!("options: {}", entry.name);
        let place = |entry| Some((page.find(&format!("<!-- {} -->", block(entry)))?, entry));
        let mut entries: Vec<_> = registry::entries().filter_map(place).collect();
        entries.sort_by_key(|(place, _)| *place);
        let mut shown = Vec::new();
        for (_, entry) in entries {
            if let Some(filled) = replace_block(&page, &block(entry), &table(entry, &mut shown)) {
                page = filled;
                undocumented.retain(|name| *name != entry.name);
            }
        }
        pages.push(Generated { path, content: page.into() });
    }
    ensure!(
        undocumented.is_empty(),
        "no page in docs/ has an `<!-- options: NAME -->` block for {undocumented:?}"
    );
    Ok(pages)
}

/// An option that is for presets, or whose row the page has `shown` already, is only named.
fn table(entry: &Entry, shown: &mut Vec<String>) -> String {
    let options = entry.describe().options;
    let (for_presets, usual): (Vec<_>, Vec<_>) =
        options.iter().partition(|option| option.for_presets);
    let (repeated, own): (Vec<_>, Vec<_>) =
        usual.into_iter().partition(|option| shown.contains(&row(option)));
    let rows: Vec<_> = own.into_iter().map(row).collect();
    let mut parts = Vec::new();
    if !rows.is_empty() {
        parts.push(format!(
            "| option | default | meaning |\n| --- | --- | --- |\n{}",
            rows.concat()
        ));
    }
    if !repeated.is_empty() {
        let names = listed(repeated.iter().map(|option| &option.name));
        parts.push(format!("As above: {names}.\n"));
    }
    if !for_presets.is_empty() {
        let names = listed(for_presets.iter().map(|option| &option.name));
        parts.push(format!("[For presets](presets.md#options-for-presets): {names}.\n"));
    }
    shown.extend(rows);
    parts.join("\n")
}

fn row(option: &OptionInfo) -> String {
    /// Only the metrics that share the tokenizers have this many.
    const MANY_TOKENIZERS: usize = 8;
    let default = Some(option.default_text()).filter(|text| !text.is_empty());
    let default = default.map_or("not set".into(), |text| format!("`{text}`"));
    let choices = option.choices();
    let names = || listed(choices.iter().map(|choice| &choice.name));
    let explained: String = if option.name == "tokenize" && choices.len() >= MANY_TOKENIZERS {
        format!("<br>One of the [tokenizers](tokenizers.md) {}.", names())
    } else if choices.iter().any(|choice| choice.help.is_empty()) {
        format!("<br>{}", names())
    } else {
        choices.iter().map(|choice| format!("<br>`{}`: {}", choice.name, choice.help)).collect()
    };
    let meaning = option.help.clone() + &explained;
    format!("| `{}` | {default} | {} |\n", option.name, meaning.replace('|', "\\|"))
}

fn listed<'a>(names: impl Iterator<Item = &'a String>) -> String {
    names.map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}
