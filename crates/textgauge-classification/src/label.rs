//! What the metrics do with the names of classes.

use textgauge_core::message::option;
use textgauge_core::{Error, Result, message};
use textgauge_text::Normalizer;

use crate::Label;

/// The label in Unicode normal form C.
pub(crate) fn composed(label: &Label) -> Label {
    let Some(text) = label.as_text() else { return label.clone() };
    let mut buffer = String::new();
    let composed = Normalizer { nfc: true, lowercase: false }.apply(text, &mut buffer);
    if composed == text { label.clone() } else { composed.into() }
}

/// The first few of `labels`, for a message.
pub(crate) fn some_of<'a>(labels: impl IntoIterator<Item = &'a Label>) -> String {
    message::first_few(labels, 5, Label::quoted)
}

/// The labels that options name, as the data spells them.
///
/// A flag cannot tell the text `1` from the number, so either finds the other in `seen`, which is
/// sorted. It is an error to name a label twice.
pub(crate) fn as_seen(named: &[Label], seen: &[Label]) -> Result<Vec<Label>> {
    let all_numbers = seen.last().is_some_and(|last| last.as_text().is_none());
    let find = |label: &Label| seen.binary_search(label).ok().map(|at| seen[at].clone());
    let spell = |label: &Label| {
        find(label)
            .or_else(|| find(&composed(label)))
            .or_else(|| find(&label.reread()))
            .or_else(|| find(&label.to_string().as_str().into()))
            .unwrap_or_else(|| if all_numbers { label.reread() } else { label.clone() })
    };
    let labels: Vec<_> = named.iter().map(spell).collect();
    let mut known = hashbrown::HashSet::new();
    if let Some(label) = labels.iter().find(|label| !known.insert(*label)) {
        return Err(Error::usage(format!("the label {} is listed twice", label.quoted())));
    }
    drop(known);
    Ok(labels)
}

/// The error for a table of scores whose `columns` are not as many as the `labels`.
pub(crate) fn columns_unlike_labels(columns: usize, labels: &[Label]) -> Error {
    Error::input(message!(
        "there are {columns} columns of scores for {} labels ({}); set {} to the class of each column",
        labels.len(),
        some_of(labels),
        option("labels")
    ))
}

/// The positive one of `labels`, if they are 0 and 1, or false and true, or only one of these.
pub(crate) fn usual_positive<'a>(labels: impl IntoIterator<Item = &'a Label>) -> Option<Label> {
    let mut spellings = [None; 2];
    for label in labels {
        if *spellings[usize::from(label.truth()?)].get_or_insert(label) != label {
            return None;
        }
    }
    match spellings {
        [_, Some(positive)] => Some(positive.clone()),
        [Some(Label::Bool(_)), None] => Some(Label::Bool(true)),
        _ => Some(Label::Int(1)),
    }
}
