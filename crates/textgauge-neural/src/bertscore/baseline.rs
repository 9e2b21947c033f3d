//! The scores of unrelated sentences, which rescaling moves to 0.

use std::path::Path;

use textgauge_core::files::read_text;
use textgauge_core::{Error, Result};

use super::BertScoreConfig;

/// The baselines of precision, recall and F1 that `config` gives for `layer`.
pub(super) fn of(config: &BertScoreConfig, layer: usize) -> Result<Option<[f64; 3]>> {
    match (&config.baseline, &config.baseline_values) {
        (None, None) => Ok(None),
        (Some(path), None) => read(path, layer).map(Some),
        (None, Some(values)) => match checked(values) {
            None => {
                Err(Error::option("baseline_values", "must be three numbers from -1 to below 1"))
            }
            values => Ok(values),
        },
        (Some(_), Some(_)) => {
            Err(Error::option("baseline", "cannot be given with baseline_values"))
        }
    }
}

fn checked(values: &[f64]) -> Option<[f64; 3]> {
    values.try_into().ok().filter(|_| values.iter().all(|value| (-1.0..1.0).contains(value)))
}

/// bert-score's files end in .tsv and hold commas, so a spreadsheet may well save either.
fn cells(line: &str) -> impl Iterator<Item = &str> {
    line.split([',', '\t', ';']).map(|cell| cell.trim().trim_matches('"')).filter(|c| !c.is_empty())
}

fn read(path: &Path, layer: usize) -> Result<[f64; 3]> {
    let text = read_text(path)?;
    let refuse = |line: Option<u64>, problem: &str| Error::file(path.display(), line, problem);
    let mut lines = (1..).zip(text.lines()).filter(|(_, line)| cells(line).next().is_some());
    let is_header = |line| cells(line).map(str::to_uppercase).eq(["LAYER", "P", "R", "F"]);
    if !lines.next().is_some_and(|(_, line)| is_header(line)) {
        return Err(refuse(Some(1), "a baseline file starts with the line LAYER,P,R,F"));
    }
    let mut found = None;
    for (number, line) in lines {
        let numbers: Vec<f64> =
            cells(line).map(str::parse).collect::<Result<_, _>>().unwrap_or_default();
        let Some(values) = numbers.get(1..).and_then(checked) else {
            let problem = "expected a layer and three baselines below 1, with decimal points";
            return Err(refuse(Some(number), problem));
        };
        if numbers[0] == layer as f64 && found.replace(values).is_some() {
            return Err(refuse(Some(number), &format!("this is a second row for layer {layer}")));
        }
    }
    found.ok_or_else(|| refuse(None, &format!("there is no row for layer {layer}")))
}
