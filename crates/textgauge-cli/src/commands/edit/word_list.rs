//! Reads a dictionary file: one entry a line, with or without counts.

use std::borrow::Cow;
use std::path::Path;

use textgauge::edit::Dictionary;
use textgauge::io::{Block, Format, Line, Lines, quoted};
use textgauge::{CHUNK_BYTES, Error, Result};

/// What may stand between an entry and its count, in order of precedence.
const SEPARATORS: [&[char]; 3] = [&[' ', '\t'], &[';'], &[',']];
const COUNT_TITLES: [&str; 4] = ["count", "counts", "freq", "frequency"];

/// Lines have counts if `may_have_counts` and most of them end in a number. Then all must.
pub(super) fn read(
    path: &Path,
    encoding: Option<&str>,
    may_have_counts: bool,
) -> Result<Dictionary> {
    let mut file = Lines::open(path, encoding)?;
    if matches!(
        Format::of_path(path),
        Some(Format::Json | Format::Jsonl | Format::Xlsx | Format::Parquet)
    ) {
        return Err(file.error(
            None,
            "a dictionary is a text file with one entry a line, and perhaps its count",
        ));
    }
    let blocks: Vec<Block> =
        std::iter::from_fn(|| file.next_block(CHUNK_BYTES).transpose()).collect::<Result<_>>()?;
    let trimmed =
        blocks.iter().flat_map(Block::lines).map(|line| Line { text: line.text.trim(), ..line });
    let lines: Vec<_> = trimmed.filter(|line| !line.text.is_empty()).collect();
    if lines.is_empty() {
        return Err(file.error(None, "the dictionary has no entry"));
    }

    let is_usual = |test: &dyn Fn(&str) -> bool| {
        2 * lines.iter().filter(|line| test(line.text)).count() > lines.len()
    };
    let ends_in_number = |text: &str, separator| {
        split(text, separator).is_some_and(|(_, last)| looks_numeric(last) || is_title(last))
    };
    let separator =
        SEPARATORS.into_iter().find(|&separator| is_usual(&|text| ends_in_number(text, separator)));
    let Some(separator) = separator.filter(|_| may_have_counts) else {
        let has_number_inside =
            |text: &str| text.contains([' ', '\t']) && text.split_whitespace().any(is_whole_number);
        if may_have_counts && is_usual(&has_number_inside) {
            return Err(file.error(None, "most lines hold a number that is not at their end. Put each count last, or give --no-counts if the numbers belong to the entries"));
        }
        return Dictionary::from_words(lines.iter().map(|line| line.text));
    };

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
        Ok((unquoted(text, separator).into_owned(), count))
    };
    let entries: Vec<(String, u64)> =
        lines[usize::from(has_header)..].iter().map(entry).collect::<Result<_>>()?;
    Dictionary::new(entries.iter().map(|(text, count)| (text.as_str(), *count)))
}

fn split<'a>(line: &'a str, separator: &[char]) -> Option<(&'a str, &'a str)> {
    let (text, last) = line.rsplit_once(separator)?;
    Some((text.trim_end(), last.trim_start().trim_matches('"')))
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
    COUNT_TITLES.iter().any(|title| title.eq_ignore_ascii_case(field))
}

/// A spreadsheet puts quotes around an entry that holds its separator.
fn unquoted<'a>(text: &'a str, separator: &[char]) -> Cow<'a, str> {
    match text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inner) if !separator.contains(&' ') => inner.replace("\"\"", "\"").into(),
        _ => text.into(),
    }
}
