//! The per-class report, the confusion matrix and the table of calibration, from scores' details.

use std::cmp::Reverse;

use serde_json::Value;
use textgauge_core::message::shortened;
use textgauge_core::{Details, Score, Scores};

use crate::{Align, columns, shown};

/// Past this many classes, a terminal shows only the most frequent.
const MOST_CLASSES: usize = 200;
/// Past this many, it shows the most frequent mistakes in place of the matrix.
const WIDEST_MATRIX: usize = 24;
const MOST_MISTAKES: usize = 15;
/// A longer label is cut.
const LONGEST_LABEL: usize = 40;
/// If any label is longer, the matrix numbers its columns.
const LONGEST_HEADING: usize = 10;

/// The table of classes, before it is laid out.
pub(crate) struct ClassTable {
    /// The titles, a row for each class, and a shorter one for each average.
    pub(crate) rows: Vec<Vec<String>>,
    /// The whole label of each class that has a row.
    pub(crate) labels: Vec<String>,
    /// Says which classes those are, if they are not all.
    pub(crate) notice: Option<String>,
}

/// Precision, recall, F1 and the counts of each class, and their averages. It is `None` for scores
/// that have no classes. `heading` names the first column.
pub fn per_class(scores: &Scores, heading: &str) -> Option<String> {
    let ClassTable { rows, notice, .. } = class_table(scores, heading)?;
    let notice = notice.map(|notice| notice + "\n").unwrap_or_default();
    Some(columns(rows, &[Align::Left, Align::Right]) + &notice)
}

pub(crate) fn class_table(scores: &Scores, heading: &str) -> Option<ClassTable> {
    const COUNTS: [(&str, &str); 5] = [
        ("support", "support"),
        ("TP", "true_positives"),
        ("FP", "false_positives"),
        ("FN", "false_negatives"),
        ("TN", "true_negatives"),
    ];
    let f1 = scores.get("f1")?;
    let ratios = [scores.get("precision")?, scores.get("recall")?, f1];
    let ratios: Vec<_> = ratios.into_iter().chain(scores.get("fbeta")).collect();
    let (labels, support) = (list(&f1.details, "labels")?, list(&f1.details, "support")?);
    let counts = COUNTS.iter().filter_map(|&(title, key)| Some((title, list(&f1.details, key)?)));
    let counts: Vec<_> = counts.collect();
    let ratio = |score: &Score, value: Option<&Value>| {
        shown(&score.kind, value.and_then(Value::as_f64).unwrap_or(f64::NAN))
    };

    let titles =
        ratios.iter().map(|score| &*score.kind.name).chain(counts.iter().map(|count| count.0));
    let mut rows = vec![[heading].into_iter().chain(titles).map(String::from).collect::<Vec<_>>()];
    let mut classes: Vec<_> = (0..labels.len().min(support.len())).collect();
    classes.sort_by_key(|&class| Reverse(size(&support[class])));
    classes.truncate(MOST_CLASSES);
    classes.sort_unstable();
    for &class in &classes {
        let mut row = vec![label(&labels[class])];
        row.extend(ratios.iter().map(|score| {
            ratio(score, list(&score.details, "per_class").and_then(|values| values.get(class)))
        }));
        row.extend(counts.iter().filter_map(|(_, values)| values.get(class).map(count)));
        rows.push(row);
    }
    for average in ["macro", "micro", "weighted", "samples"] {
        if f1.details.contains_key(average) {
            let values = ratios.iter().map(|score| ratio(score, score.details.get(average)));
            rows.push([format!("{average} average")].into_iter().chain(values).collect());
        }
    }
    let notice = (classes.len() < labels.len()).then(|| {
        let all = labels.len();
        format!("These are the {MOST_CLASSES} most frequent of {all} classes; the JSON output gives all.")
    });
    let labels = classes.iter().map(|&class| label_text(&labels[class])).collect();
    Some(ClassTable { rows, labels, notice })
}

/// The confusion matrix or, if that is too wide to read, its largest mistakes. It is `None` for
/// scores that have no matrix.
pub fn confusion_matrix(scores: &Scores) -> Option<String> {
    let details = &scores.get("accuracy")?.details;
    let labels: Vec<_> = list(details, "labels")?.iter().map(label).collect();
    let matrix = list(details, "confusion_matrix")?.iter().filter_map(Value::as_array);
    let matrix = labels.iter().zip(matrix);
    if labels.len() > WIDEST_MATRIX {
        let cells = matrix.enumerate().flat_map(|(row, (gold, cells))| {
            let others =
                labels.iter().zip(cells).enumerate().filter(move |(column, _)| *column != row);
            others.map(move |(_, (predicted, cell))| (gold, predicted, cell))
        });
        let mut mistakes: Vec<_> = cells.filter(|(.., cell)| size(cell) > 0).collect();
        mistakes.sort_by_key(|(.., cell)| Reverse(size(cell)));
        let rows = mistakes.iter().take(MOST_MISTAKES);
        let rows =
            rows.map(|&(gold, predicted, cell)| vec![gold.clone(), predicted.clone(), count(cell)]);
        let titles = ["gold", "predicted", "count"].map(String::from).into();
        let table =
            columns([titles].into_iter().chain(rows), &[Align::Left, Align::Left, Align::Right]);
        let title = "The most frequent mistakes; the JSON output gives the whole confusion matrix.";
        return (!mistakes.is_empty()).then(|| format!("{title}\n{table}"));
    }
    let numbered = labels.iter().any(|label| label.chars().count() > LONGEST_HEADING);
    let heading = |(at, label): (usize, &String)| {
        if numbered { format!("({})", at + 1) } else { label.clone() }
    };
    let titles =
        ["gold \\ predicted".into()].into_iter().chain(labels.iter().enumerate().map(heading));
    let rows = matrix.enumerate().map(|(at, (label, cells))| {
        let name = if numbered { format!("({}) {label}", at + 1) } else { label.clone() };
        [name].into_iter().chain(cells.iter().map(count)).collect()
    });
    Some(columns([titles.collect()].into_iter().chain(rows), &[Align::Left, Align::Right]))
}

/// The bins behind the calibration error, if that is among the scores.
pub fn calibration(scores: &Scores) -> Option<String> {
    let score = scores.get("calibration_error")?;
    let row = |bin: &Value| {
        let share = |key: &str| shown(&score.kind, bin[key].as_f64().unwrap_or(f64::NAN));
        vec![
            share("from"),
            share("to"),
            count(&bin["rows"]),
            share("confidence"),
            share("accuracy"),
        ]
    };
    let titles = ["from", "to", "rows", "mean confidence", "came true"].map(String::from).into();
    let rows = list(&score.details, "bins")?.iter().map(row);
    let table = columns([titles].into_iter().chain(rows), &[Align::Right]);
    Some(format!("Calibration, in percent: {}\n{table}", score.summary))
}

pub(crate) fn list<'a>(details: &'a Details, key: &str) -> Option<&'a [Value]> {
    details.get(key)?.as_array().map(Vec::as_slice)
}

/// A label in a score's details, as text.
pub(crate) fn label_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

fn label(value: &Value) -> String {
    shortened(&label_text(value), LONGEST_LABEL)
}

/// Sample weights make a count a fraction.
fn count(value: &Value) -> String {
    match (value.as_u64(), value.as_f64().unwrap_or(f64::NAN)) {
        (Some(whole), _) => whole.to_string(),
        (None, sum) if sum < 0.1 => format!("{sum:.1e}"),
        (None, sum) => format!("{sum:.2}"),
    }
}

/// A key that sorts counts, since the bits of a float that is not negative sort as it does.
fn size(count: &Value) -> u64 {
    count.as_f64().unwrap_or(0.0).to_bits()
}
