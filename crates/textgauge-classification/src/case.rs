//! Labels that differ only in case or padding, which may be one class or two.

use hashbrown::HashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Label;
use crate::averages::Outcomes;
use crate::counts::Table;

/// What it means that two labels differ only in case, or in spaces at their ends.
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

/// The label in lower case and without padding.
pub(crate) fn folded(label: &Label) -> Label {
    label.as_text().map_or_else(|| label.clone(), |text| text.trim().to_lowercase().as_str().into())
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
    let spaces = predicted.to_string().to_lowercase() != gold.to_string().to_lowercase();
    format!(
        "the predicted {noun} {} differs from the gold {noun} {} only in case{}",
        predicted.quoted(),
        gold.quoted(),
        if spaces { " or spaces" } else { "" },
    )
}
