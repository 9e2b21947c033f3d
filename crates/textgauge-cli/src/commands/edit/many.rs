//! `distance --lines` and `distance --matrix`.

use std::fmt::Display;
use std::io::{self, Write};

use textgauge::edit::{Comparer, Run, matrix_cells};
use textgauge::{Error, Result, details};

use super::distance::DistanceArgs;
use crate::output::print;

/// About how many cells of a matrix are held at a time.
const BLOCK_CELLS: usize = 1 << 23;

fn borrow(lines: &[String]) -> Vec<&str> {
    lines.iter().map(String::as_str).collect()
}

/// Drops the blank lines that an editor leaves at the end of a file, but keeps `least` lines.
fn without_blank_tail(lines: &[String], least: usize) -> &[String] {
    let used = lines.iter().rposition(|line| !line.trim().is_empty()).map_or(0, |last| last + 1);
    &lines[..used.max(least).min(lines.len())]
}

pub(super) fn line_by_line(args: &DistanceArgs, comparer: &Comparer) -> Result<()> {
    let [sources, targets] = args.read()?;
    let (common, run) = (sources.len().min(targets.len()), args.run.threads().into());
    let [sources, targets] =
        [&sources, &targets].map(|lines| borrow(without_blank_tail(lines, common)));
    if sources.len() != targets.len() {
        let (source, target) = (&args.source, &args.target);
        return Err(Error::Input(format!(
            "{source} has {} lines, but {target} has {}",
            sources.len(),
            targets.len()
        )));
    }
    if sources.is_empty() {
        return Err(Error::no_segments());
    }
    let mut values = vec![0.0; sources.len()];
    let outcome = if args.wants_similarity(comparer) {
        comparer.similarities(&sources, &targets, &mut values, run)
    } else {
        let mut distances = vec![0; sources.len()];
        let outcome = comparer.distances(&sources, &targets, &mut distances, run);
        values = distances.into_iter().map(f64::from).collect();
        outcome
    };
    outcome.map_err(|error| match error {
        Error::Segment { index, cause } => Error::file(&args.source, index as u64 + 1, cause),
        other => other,
    })?;
    if !args.run.json {
        return print(|out| values.iter().try_for_each(|value| writeln!(out, "{value}")));
    }
    let total: f64 = values.iter().sum();
    let report = args.report(
        comparer,
        total / values.len() as f64,
        details! { "total": total },
        Some(values),
    );
    print(|out| report.write_json(out))
}

pub(super) fn matrix(args: &DistanceArgs, comparer: &Comparer) -> Result<()> {
    let [queries, choices] = args.read()?;
    let [queries, choices] = [&queries, &choices].map(|lines| borrow(without_blank_tail(lines, 0)));
    if matrix_cells(queries.len(), choices.len())? == 0 {
        return Err(Error::no_segments());
    }
    if args.wants_similarity(comparer) {
        write_matrix(args, comparer, &queries, &choices, Comparer::similarity_matrix)
    } else {
        write_matrix(args, comparer, &queries, &choices, Comparer::distance_matrix)
    }
}

type Fill<T> = fn(&Comparer, &[&str], &[&str], &mut [T], Run) -> Result<()>;

fn write_matrix<T: Clone + Default + Display>(
    args: &DistanceArgs,
    comparer: &Comparer,
    queries: &[&str],
    choices: &[&str],
    fill: Fill<T>,
) -> Result<()> {
    let json = args.run.json;
    let signature = serde_json::Value::from(comparer.signature().to_string());
    let (mut before, between_rows, between_cells, end) = match json {
        true => (format!(r#"{{"signature":{signature},"matrix":[["#), "],[", ",", "]]}\n"),
        false => (String::new(), "\n", "\t", "\n"),
    };
    let mut cells = Vec::new();
    for queries in queries.chunks((BLOCK_CELLS / choices.len()).max(1)) {
        cells.resize(queries.len() * choices.len(), T::default());
        fill(comparer, queries, choices, &mut cells, args.run.threads().into())?;
        print(|out| {
            cells.chunks(choices.len()).try_for_each(|row| {
                let start = std::mem::replace(&mut before, between_rows.into());
                write_row(out, start, row, between_cells)
            })
        })?;
    }
    print(|out| out.write_all(end.as_bytes()))
}

fn write_row(
    out: &mut dyn Write,
    mut line: String,
    row: &[impl Display],
    between: &str,
) -> io::Result<()> {
    use std::fmt::Write;
    for (at, cell) in row.iter().enumerate() {
        line.push_str(if at == 0 { "" } else { between });
        write!(line, "{cell}").expect("a string takes any text");
    }
    out.write_all(line.as_bytes())
}
