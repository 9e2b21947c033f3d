//! Reads a dictionary that has one entry a line, with or without counts.

use std::collections::HashMap;
use std::path::Path;

use textgauge::edit::Dictionary;
use textgauge::io::{Block, Line, Lines, quoted, unquoted};
use textgauge::{CHUNK_BYTES, Error, Result};

use super::word_table::COUNT_NAMES;

/// What may stand between an entry and its count, in order of precedence.
const SEPARATORS: [&[char]; 3] = [&[' ', '\t', '\u{a0}', '\u{3000}'], &[';', '；'], &[',', '，']];

pub(super) const NO_ENTRY: &str = "the dictionary has no entry";

/// Lines have counts if `may_have_counts` and most of them end in a number. Then all must.
/// A warning may come with the dictionary.
pub(super) fn read(
    path: &Path,
    encoding: Option<&str>,
    may_have_counts: bool,
) -> Result<(Dictionary, Option<String>)> {
    let mut file = Lines::open(path, encoding)?;
    let blocks: Vec<Block> =
        std::iter::from_fn(|| file.next_block(CHUNK_BYTES).transpose()).collect::<Result<_>>()?;
    let trimmed =
        blocks.iter().flat_map(Block::lines).map(|line| Line { text: line.text.trim(), ..line });
    let lines: Vec<_> = trimmed.filter(|line| !line.text.is_empty()).collect();
    let Some(first) = lines.first() else { return Err(file.error(None, NO_ENTRY)) };
    if let Some(kind) = other_format(first.text, &lines[1..]) {
        let problem = format!("this is {kind}; save one entry a line, and perhaps its count");
        return Err(file.error(None, problem));
    }

    let is_usual = |test: &dyn Fn(&str) -> bool| {
        2 * lines.iter().filter(|line| test(line.text)).count() > lines.len()
    };
    let table = || {
        file.error(None, "most lines have columns besides an entry and its count. Give --format csv if it is a table, or --no-counts if each whole line is an entry")
    };
    let ends_in_number = |text: &str, separator| {
        split(text, separator).is_some_and(|(_, last)| looks_numeric(last) || is_title(last))
    };
    let separator =
        SEPARATORS.into_iter().find(|&separator| is_usual(&|text| ends_in_number(text, separator)));
    let Some(separator) = separator.filter(|_| may_have_counts) else {
        let has_number_inside = |text: &str| {
            text.contains(char::is_whitespace) && text.split_whitespace().any(is_whole_number)
        };
        if may_have_counts && is_usual(&has_number_inside) {
            return Err(file.error(None, "most lines hold a number that is not at their end. Put each count last, or give --no-counts if the numbers belong to the entries"));
        }
        if may_have_counts && is_usual(&has_columns) {
            return Err(table());
        }
        return Ok((Dictionary::from_words(lines.iter().map(|line| line.text))?, None));
    };
    let is_numbered =
        |text: &str| text.split_once(' ').is_some_and(|(first, _)| is_whole_number(first));
    let has_more =
        |text: &str| has_columns(text) || (separator.contains(&' ') && is_numbered(text));
    if is_usual(&|line| split(line, separator).is_some_and(|(text, _)| has_more(text))) {
        return Err(table());
    }

    let has_header = split(lines[0].text, separator).is_some_and(|(_, last)| is_title(last));
    let entry = |line: &Line<'_>| -> Result<_, Error> {
        let parts =
            split(line.text, separator).and_then(|(text, count)| Some((text, count.parse().ok()?)));
        let (text, count) = parts.ok_or_else(|| {
            file.error(line.number, format!(
                "most lines end in a count, but {} does not end in a whole number. Mend it, or give \
                 --no-counts if the numbers belong to the entries",
                quoted(line.text)
            ))
        })?;
        // A spreadsheet puts quotes around an entry, and never a space before its count.
        let is_cell = !separator.contains(&' ') || line.text.contains('\t');
        Ok((unquoted(text).filter(|_| is_cell).unwrap_or(text.into()).into_owned(), count))
    };
    let entries: Vec<(String, u64)> =
        lines[usize::from(has_header)..].iter().map(entry).collect::<Result<_>>()?;
    let dictionary = Dictionary::new(entries.iter().map(|(text, count)| (text.as_str(), *count)))?;
    let merged = if dictionary.len() < entries.len() { merged(&entries) } else { Vec::new() };
    let Some(&first) = merged.first() else { return Ok((dictionary, None)) };
    let line = &lines[first + usize::from(has_header)];
    let problem = format!(
        "taking its last number for a count merges {} with an earlier entry ({} in all). Give \
         --no-counts if the numbers belong to the entries",
        quoted(line.text),
        merged.len()
    );
    // A list of frequencies repeats an entry now and then; a list of models does so all the time.
    let is_plain = !has_header && separator.contains(&' ') && !line.text.contains('\t');
    if is_plain && 100 * merged.len() >= entries.len() {
        return Err(file.error(line.number, problem + ", or put a tab before each count"));
    }
    Ok((dictionary, Some(file.error(line.number, problem).to_string())))
}

/// What people have word lists in, and whose lines would pass for entries.
fn other_format(first: &str, rest: &[Line]) -> Option<&'static str> {
    let in_brackets = match first.strip_prefix(['{', '[']) {
        Some("") => rest.first().map(|line| line.text),
        inside => inside,
    };
    if in_brackets.is_some_and(|text| text.starts_with(['"', '{'])) {
        return Some("JSON");
    }
    let with_rules = || rest.iter().filter(|line| line.text.contains('/')).count();
    (is_whole_number(first) && 4 * with_rules() > rest.len())
        .then_some("a Hunspell dictionary, whose entries are stems with rules")
}

/// The positions of the entries whose text came earlier with another count.
fn merged(entries: &[(String, u64)]) -> Vec<usize> {
    let mut counts = HashMap::new();
    let differs =
        |&at: &usize| *counts.entry(&entries[at].0).or_insert(entries[at].1) != entries[at].1;
    (0..entries.len()).filter(differs).collect()
}

/// Whether `text` is several cells of a table, and not a phrase such as `Smith, John`.
fn has_columns(text: &str) -> bool {
    const BETWEEN_CELLS: [char; 5] = [',', ';', '|', '，', '；'];
    let mut outside_quotes = text.split('"').step_by(2);
    let divides = |part: &str| {
        let mut places = part.match_indices([',', ';', '|']);
        part.contains('\t') || places.any(|(at, _)| !part[at + 1..].starts_with(' '))
    };
    let is_number = |cell: &str| !cell.is_empty() && is_whole_number(cell);
    outside_quotes.any(divides)
        || (text.contains(BETWEEN_CELLS)
            && !text.starts_with('"')
            && text.split(BETWEEN_CELLS).map(str::trim).any(is_number))
}

fn split<'a>(line: &'a str, separator: &[char]) -> Option<(&'a str, &'a str)> {
    let (text, last) = line.rsplit_once(separator)?;
    let last = last.trim_start();
    Some((
        text.trim_end(),
        last.strip_prefix('"').and_then(|last| last.strip_suffix('"')).unwrap_or(last),
    ))
}

fn is_whole_number(field: &str) -> bool {
    field.bytes().all(|byte| byte.is_ascii_digit())
}

/// Also true of `1,234`, `-3` and `2.5e6`, which are then refused as counts and not kept as text.
fn looks_numeric(field: &str) -> bool {
    field.ends_with(|c: char| c.is_ascii_digit())
        && field.bytes().all(|byte| byte.is_ascii_digit() || b",.+-eE".contains(&byte))
}

fn is_title(field: &str) -> bool {
    COUNT_NAMES.iter().any(|title| title.eq_ignore_ascii_case(field))
}
