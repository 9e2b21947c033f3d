//! Labels that differ only in case or in what stands around them, which may be one class or two.

use hashbrown::HashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use textgauge_text::remove_residue;

use crate::Label;
use crate::averages::Outcomes;
use crate::counts::Table;

/// What it means that two labels differ only in case, or in the spaces or model's marks around them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Case {
    /// An error, if only the predictions have the other spelling.
    #[default]
    Check,
    /// They are one label, which is shown in lower case.
    Ignore,
    /// They are two labels.
    Keep,
}

/// The label in lower case, without padding and without what a model leaves around its answer.
pub(crate) fn folded(label: &Label) -> Label {
    let Some(text) = label.as_text() else { return label.clone() };
    let (answer, _) = remove_residue(text);
    // A label such as `<pad>` is a class of its own.
    let answer = if answer.is_empty() { text } else { &answer };
    answer.trim().to_lowercase().as_str().into()
}

/// Describes a label that is only predicted and would be a gold one but for its case.
///
/// There is none if the gold labels or the `listed` ones show that case tells classes apart.
pub(crate) fn respelled(table: &Table, listed: &[Label], noun: &str) -> Option<String> {
    let is_stray = |class: &Outcomes| class.gold() == 0.0 && class.fp > 0.0;
    if !table.classes.iter().any(is_stray) {
        return None;
    }
    let (gold, only_predicted) = table.sides();
    let mut known = HashMap::new();
    for label in gold.into_iter().chain(listed) {
        if *known.entry(folded(label)).or_insert(label) != label {
            return None;
        }
    }
    only_predicted.into_iter().find_map(|predicted| {
        let gold = known.get(&folded(predicted)).filter(|gold| **gold != predicted)?;
        Some(difference(predicted, gold, noun))
    })
}

/// Says how two spellings of one label differ.
pub(crate) fn difference(predicted: &Label, gold: &Label, noun: &str) -> String {
    let spellings = [predicted, gold].map(|label| label.to_string().to_lowercase());
    let respect = match spellings {
        [one, other] if one == other => "case",
        [one, other] if one.trim() == other.trim() => "case or spaces",
        _ => "what a model leaves around its answer",
    };
    format!(
        "the predicted {noun} {} differs from the gold {noun} {} only in {respect}",
        predicted.quoted(),
        gold.quoted(),
    )
}
