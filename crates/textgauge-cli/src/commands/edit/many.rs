//! `distance --lines` and `distance --matrix`.

use std::fmt::Display;
use std::io::{self, Write};

use textgauge::edit::{Comparer, matrix_cells};
use textgauge::io::{BlankLines, Lines};
use textgauge::message::counted;
use textgauge::{Control, Error, Result, details};

use super::distance::DistanceArgs;
use crate::output::print;

/// About how many cells of a matrix are held at a time.
const BLOCK_CELLS: usize = 1 << 23;

/// About how much of two files is held at a time.
const BLOCK_BYTES: usize = 16 << 20;

fn borrow(lines: &[String]) -> Vec<&str> {
    lines.iter().map(String::as_str).collect()
}

/// Whether `file` has only the blank lines left that an editor leaves at the end.
fn rest_is_blank(file: &mut Lines) -> Result<bool> {
    let name = file.name().to_owned();
    let mut blanks = BlankLines::default();
    while let Some(line) = file.next_line()? {
        if !blanks.passes(line.text, &name)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Reads two files in step, so that the end of one stops the other, however long that is.
struct LinePairs {
    files: [Lines; 2],
    pairs: u64,
}

impl LinePairs {
    /// The next lines of each file, of which there are none at the end.
    fn next_block(&mut self) -> Result<[Vec<String>; 2]> {
        let mut block = [Vec::new(), Vec::new()];
        let mut bytes = 0;
        while bytes < BLOCK_BYTES
            && let Some(pair) = self.next_pair()?
        {
            for (lines, line) in block.iter_mut().zip(pair) {
                bytes += line.len() + size_of::<String>();
                lines.push(line);
            }
        }
        Ok(block)
    }

    fn next_pair(&mut self) -> Result<Option<[String; 2]>> {
        let [source, target] = &mut self.files;
        let (spare, longer, shorter) = match (next_text(source)?, next_text(target)?) {
            (Some(from), Some(to)) => {
                self.pairs += 1;
                return Ok(Some([from, to]));
            }
            (None, None) => return Ok(None),
            (Some(spare), None) => (spare, source, target),
            (None, Some(spare)) => (spare, target, source),
        };
        if spare.trim().is_empty() && rest_is_blank(longer)? {
            return Ok(None);
        }
        let lines = counted(self.pairs, "line");
        Err(Error::input(format!("{} has {lines}, but {} has more", shorter.name(), longer.name())))
    }
}

fn next_text(file: &mut Lines) -> Result<Option<String>> {
    Ok(file.next_line()?.map(|line| line.text.into()))
}

/// The lines of `file`, without the blank ones at its end.
fn all_lines(mut file: Lines) -> Result<Vec<String>> {
    let mut blanks = BlankLines::default();
    let mut lines = Vec::new();
    let mut used = 0;
    while let Some(line) = next_text(&mut file)? {
        if !blanks.passes(&line, file.name())? {
            used = lines.len() + 1;
        }
        lines.push(line);
    }
    lines.truncate(used);
    Ok(lines)
}

/// The distance or the similarity of each pair.
fn compare(
    args: &DistanceArgs,
    comparer: &Comparer,
    sources: &[&str],
    targets: &[&str],
    control: Control,
) -> Result<Vec<f64>> {
    if args.wants_similarity(comparer) {
        let mut similarities = vec![0.0; sources.len()];
        comparer.similarities(sources, targets, &mut similarities, control)?;
        return Ok(similarities);
    }
    let mut distances = vec![0; sources.len()];
    comparer.distances(sources, targets, &mut distances, control)?;
    Ok(distances.into_iter().map(f64::from).collect())
}

pub(super) fn line_by_line(
    args: &DistanceArgs,
    comparer: &Comparer,
    control: Control,
) -> Result<()> {
    let mut pairs = LinePairs { files: args.open()?, pairs: 0 };
    // Nothing is printed until the files are known to be equally long.
    let mut values = Vec::new();
    while let [sources, targets] = pairs.next_block()?
        && !sources.is_empty()
    {
        let first_line = values.len() + 1;
        let found = compare(args, comparer, &borrow(&sources), &borrow(&targets), control);
        values.extend(found.map_err(|error| match error {
            Error::Segment { index, cause } => {
                Error::file(&args.source, (first_line + index) as u64, cause)
            }
            other => other,
        })?);
    }
    if values.is_empty() {
        return Err(Error::no_segments());
    }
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

pub(super) fn matrix(args: &DistanceArgs, comparer: &Comparer, control: Control) -> Result<()> {
    let [queries, choices] = args.open()?;
    let files = [all_lines(queries)?, all_lines(choices)?];
    let [queries, choices] = files.each_ref().map(|lines| borrow(lines));
    if matrix_cells(queries.len(), choices.len())? == 0 {
        return Err(Error::no_segments());
    }
    if args.wants_similarity(comparer) {
        write_matrix(args, comparer, &queries, &choices, Comparer::similarity_matrix, control)
    } else {
        write_matrix(args, comparer, &queries, &choices, Comparer::distance_matrix, control)
    }
}

type Fill<'c, T> = fn(&Comparer, &[&str], &[&str], &mut [T], Control<'c>) -> Result<()>;

fn write_matrix<'c, T: Clone + Default + Display>(
    args: &DistanceArgs,
    comparer: &Comparer,
    queries: &[&str],
    choices: &[&str],
    fill: Fill<'c, T>,
    control: Control<'c>,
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
        fill(comparer, queries, choices, &mut cells, control)?;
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
