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
        for entry in registry::entries() {
            if let Some(filled) =
                replace_block(&page, &format!("options: {}", entry.name), &table(entry))
            {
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

fn table(entry: &Entry) -> String {
    let rows: String = entry.describe().options.iter().map(row).collect();
    format!("| option | default | meaning |\n| --- | --- | --- |\n{rows}")
}

fn row(option: &OptionInfo) -> String {
    let default = Some(option.default_text()).filter(|text| !text.is_empty());
    let default = default.map_or("not set".into(), |text| format!("`{text}`"));
    let choices = option.choices().iter().map(|choice| {
        let colon = if choice.help.is_empty() { "" } else { ": " };
        format!("<br>`{}`{colon}{}", choice.name, choice.help)
    });
    let meaning = option.help.clone() + &choices.collect::<String>();
    format!("| `{}` | {default} | {} |\n", option.name, meaning.replace('|', "\\|"))
}
