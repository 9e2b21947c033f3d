//! Reads a dictionary that has one entry a line, with or without counts.

use std::path::Path;

use foldhash::HashMap;
use textgauge_core::message::{choice, switch};
use textgauge_core::{CHUNK_BYTES, Message, Result, Warning, WarningKind, message};

use super::comments::{self, Comments};
use super::{COUNT_NAMES, NO_ENTRY, Size, WordOptions, Words};
use crate::{BlankLines, Block, Line, Lines, Origin, quoted, unquoted};

/// Marks of which any one may stand between an entry and its count.
type Separator = &'static [char];

const SPACES: Separator = &[' ', '\t', '\u{a0}', '\u{3000}'];

/// In order of precedence. SymSpell's lists of phrases have `$`.
const SEPARATORS: [Separator; 5] = [SPACES, &['$'], &['|'], &[';', '；'], &[',', '，']];

/// Marks that may stand before a count, but also inside an entry such as `John 3:16` or `A/4`.
const DOUBTFUL_SEPARATORS: Separator =
    &[':', '：', '=', '/', '\\', '#', '@', '^', '~', '*', '&', '%', '>'];

fn more_columns() -> Message {
    message!(
        "most lines have columns besides an entry and its count. Remove those; or give {} if tabs, \
         commas or semicolons stand between them, or {} if each whole line is an entry",
        choice("format", "csv"),
        switch("no_counts")
    )
}

pub(super) fn read(path: &Path, options: &WordOptions) -> Result<Words> {
    let mut file = Lines::open(path, options.file.encoding.as_deref())?;
    let mut blocks = Vec::new();
    let mut blanks = BlankLines::default();
    let mut size = Size::default();
    while let Some(block) = file.next_block(CHUNK_BYTES)? {
        for line in block.lines() {
            if !blanks.passes(line.text, file.name())? {
                size.add(line.text).map_err(|error| file.error(line.number, error))?;
            }
        }
        blocks.push(block);
    }
    parse(&file.name().into(), blocks.iter().flat_map(Block::lines), !options.no_counts)
}

/// Lines have counts if `may_have_counts` and most of them end in a number. Then all must.
pub(super) fn parse<'a>(
    file: &Origin,
    lines: impl Iterator<Item = Line<'a>>,
    may_have_counts: bool,
) -> Result<Words> {
    let trimmed = lines.map(|line| Line { text: line.text.trim(), ..line });
    let mut lines: Vec<_> = trimmed.filter(|line| !line.text.is_empty()).collect();
    let mut comments = Comments::take_sure(&mut lines);
    if let Some(kind) = lines.split_first().and_then(|(first, rest)| other_format(first.text, rest))
    {
        let problem = format!("this is {kind}; save one entry a line, and perhaps its count");
        return Err(file.error(None, problem));
    }
    let mut words = match usual_separator(&lines).filter(|_| may_have_counts) {
        Some(separator) => {
            comments.take_uncounted(&mut lines, |text| ends_in_count(text, separator));
            with_counts(file, &lines, separator)?
        }
        None => {
            comments.take_remarks(&mut lines);
            if let Some(problem) = hidden_counts(&lines).filter(|_| may_have_counts) {
                return Err(file.error(None, problem));
            }
            let entries = lines.iter().map(|line| (line.text.into(), 1)).collect();
            Words { entries, ..Words::default() }
        }
    };
    if words.entries.is_empty() {
        return Err(file.error(None, NO_ENTRY));
    }
    words.notes.extend(comments.note(file));
    comments::warn_of_kept(&mut words, file);
    Ok(words)
}

fn is_usual(lines: &[Line], test: impl Fn(&str) -> bool) -> bool {
    2 * lines.iter().filter(|line| test(line.text)).count() > lines.len()
}

fn ends_in_count(text: &str, separator: Separator) -> bool {
    split(text, separator).is_some_and(|(_, last)| looks_numeric(last) || is_title(last))
}

/// What stands before the number that most lines end in.
pub(super) fn usual_separator(lines: &[Line]) -> Option<Separator> {
    // In `the, 500` it is the comma, and the space is only padding.
    let is_padding = |text: &str| {
        let marks = &SEPARATORS[1..];
        split(text, SPACES).is_some_and(|(text, _)| marks.iter().any(|mark| text.ends_with(*mark)))
    };
    SEPARATORS.into_iter().find(|&separator| {
        is_usual(lines, |text| {
            ends_in_count(text, separator) && !(separator == SPACES && is_padding(text))
        })
    })
}

/// Why lines without the usual counts may yet hold more than an entry.
pub(super) fn hidden_counts(lines: &[Line]) -> Option<Message> {
    let has_number_inside = |text: &str| {
        text.contains(char::is_whitespace) && text.split_whitespace().any(is_whole_number)
    };
    let unbracketed = |text: &str| {
        text.strip_suffix([')', ']']).is_some_and(|text| ends_in_count(text, &['(', '[']))
    };
    if is_usual(lines, has_number_inside) {
        Some(message!(
            "most lines hold a number that is not at their end. Put each count last, or give {} if \
             the numbers belong to the entries",
            switch("no_counts")
        ))
    } else if is_usual(lines, has_columns) {
        Some(more_columns())
    } else if is_usual(lines, |text| ends_in_count(text, DOUBTFUL_SEPARATORS) || unbracketed(text))
    {
        Some(unusual_mark())
    } else {
        None
    }
}

fn unusual_mark() -> Message {
    message!(
        "most lines end in a mark and a number. Put a tab alone before each count, or give {} if \
         the numbers belong to the entries",
        switch("no_counts")
    )
}

fn with_counts(file: &Origin, lines: &[Line], separator: Separator) -> Result<Words> {
    let usual_entry = |test: &dyn Fn(&str) -> bool| {
        is_usual(lines, |line| split(line, separator).is_some_and(|(text, _)| test(text)))
    };
    let is_numbered =
        |text: &str| text.split_once(' ').is_some_and(|(first, _)| is_whole_number(first));
    // In `the: 500`, the mark would stay on the entry.
    if usual_entry(&|text| text.ends_with([':', '：', '=', '-', '>'])) {
        return Err(file.error(None, unusual_mark()));
    }
    if usual_entry(&|text| has_columns(text) || (separator == SPACES && is_numbered(text))) {
        return Err(file.error(None, more_columns()));
    }

    let mut words = Words::default();
    let has_header = split(lines[0].text, separator).is_some_and(|(_, last)| is_title(last));
    if has_header {
        words.notes.push(format!("{file}: {} is the header", quoted(lines[0].text)));
    }
    let lines = &lines[usize::from(has_header)..];
    for line in lines {
        let problem = || {
            message!(
                "most lines end in a count, but {} does not end in a whole number. Mend it, or \
                 give {} if the numbers belong to the entries",
                quoted(line.text),
                switch("no_counts")
            )
        };
        words
            .entries
            .push(entry(line.text, separator).ok_or_else(|| file.error(line.number, problem()))?);
    }
    if let Some((text, count)) = words.entries.first() {
        let line = quoted(lines[0].text);
        words.notes.push(format!(
            "{file}: lines end in a count, so {line} is {} with {count}",
            quoted(text)
        ));
    }

    let merged = merged(&words.entries);
    let Some(line) = merged.first().map(|&first| &lines[first]) else { return Ok(words) };
    let problem = message!(
        "taking its last number for a count merges {} with an earlier entry ({} in all). Give {} \
         if the numbers belong to the entries",
        quoted(line.text),
        merged.len(),
        switch("no_counts")
    );
    // A list of frequencies repeats an entry now and then; a list of models does so all the time.
    let is_plain = !has_header && separator == SPACES && !line.text.contains('\t');
    if is_plain && 100 * merged.len() >= words.entries.len() {
        return Err(
            file.error(line.number, message!("{}, or put a tab before each count", problem))
        );
    }
    words.warnings.push(Warning::new(WarningKind::Input, file.error(line.number, problem)));
    Ok(words)
}

fn entry(line: &str, separator: Separator) -> Option<(String, u64)> {
    let (text, count) = split(line, separator)?;
    // A spreadsheet puts quotes around an entry, and never a space before its count.
    let is_cell = separator != SPACES || line.contains('\t');
    let text = unquoted(text).filter(|_| is_cell).unwrap_or(text.into());
    Some((text.into_owned(), count.parse().ok()?))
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
    let mut counts = HashMap::default();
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
