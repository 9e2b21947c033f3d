//! Reads a dictionary from a table.

use std::path::Path;

use textgauge_core::message::{choice, switch};
use textgauge_core::{Result, Warning, WarningKind, message};

use super::{COUNT_NAMES, NO_ENTRY, Size, WordOptions, Words, comments, list};
use crate::{Cell, Column, Line, Records, Wanted, quoted};

#[rustfmt::skip]
const ENTRY_NAMES: &[&[&str]] = &[
    &["word", "words", "term", "terms", "entry", "token", "phrase", "keyword", "词", "词语", "单词", "词条"],
    &["name", "names", "text", "名称"],
];

pub(super) fn read(path: &Path, options: &WordOptions) -> Result<Words> {
    let no_header = options.file.no_header;
    let given = options.entry_field.as_deref().or(no_header.then_some("1"));
    let entry = Wanted { what: "entry", option: "entry_field", given, usual: ENTRY_NAMES };
    let count = Wanted {
        what: "count",
        option: "count_field",
        given: options.count_field.as_deref(),
        usual: &[COUNT_NAMES],
    };
    let mut records = Records::open(path, &options.file, &[entry, count])?;
    let names: Vec<_> = records.fields().iter().filter(|name| !name.is_empty()).cloned().collect();
    let can_reopen = records.size_hint_bytes().is_some();
    if given.is_none()
        && can_reopen
        && matches!(&names[..], [_, last] if whole_number(last).is_some())
    {
        // No header has a number for a name.
        let mut options = options.clone();
        options.file.no_header = true;
        let mut words = read(path, &options)?;
        words.notes.push(format!("{}: the first row is an entry, and no header", records.name()));
        return Ok(words);
    }
    let entries = records.require(&entry)?;
    let counts = match records.find(&count)? {
        _ if options.no_counts => None,
        None if no_header && names.len() == 2 && entries.name() == "1" => records.column("2"),
        None if names
            .iter()
            .any(|name| name != entries.name() && !name.eq_ignore_ascii_case("id")) =>
        {
            let problem = message!(
                "cannot tell which column holds the counts; add {}, or {}",
                choice("count_field", "NAME"),
                switch("no_counts")
            );
            return Err(records.error(None, problem));
        }
        found => found,
    };
    // In a bare list of words, "name" may well come after others, which would be taken for titles.
    let may_lack_header = given.is_none() && names.len() == 1;
    let mut words = read_rows(&mut records, &entries, counts.as_ref(), may_lack_header)?;
    if no_header && names.len() == 1 && !options.no_counts && hold_more(&words) {
        let problem = message!(
            "the table has one column, but most of its cells seem to hold more than an entry. Give \
             {} to read it as a word list, or {} if each whole cell is an entry",
            choice("format", "lines"),
            switch("no_counts")
        );
        return Err(records.error(None, problem));
    }
    if may_lack_header {
        words.notes.push(format!("{}: {} is the header", records.name(), quoted(entries.name())));
    }
    comments::warn_of_kept(&mut words, records.origin());
    Ok(words)
}

/// Whether the entries would have counts or columns if they were the lines of a word list.
fn hold_more(words: &Words) -> bool {
    let lines: Vec<_> = words.iter().map(|(text, _)| Line { number: 0, text }).collect();
    list::usual_separator(&lines).is_some() || list::hidden_counts(&lines).is_some()
}

fn read_rows(
    records: &mut Records,
    entries: &Column,
    counts: Option<&Column>,
    may_lack_header: bool,
) -> Result<Words> {
    let mut rows = Vec::new();
    let mut size = Size::default();
    let mut sum = 0u64;
    // The line of the latest row, if that sums up those above it.
    let mut total_line = None;
    while let Some(row) = records.next_row()? {
        let (line, entry) = (row.line, row.get(entries));
        let count = counts.map_or(Some(1), |column| whole_number(&row.get(column).text()?));
        let text = entry.text().map(|text| text.trim().to_owned()).filter(|text| !text.is_empty());
        let is_total =
            entry.says_total() && counts.is_some() && rows.len() > 1 && count == Some(sum);
        total_line = is_total.then_some(line);
        let problem = match (text, count) {
            _ if may_lack_header && rows.is_empty() && line > 2 => message!(
                "is {} a header, with titles above it? Add {} if so, and else {}",
                quoted(entries.name()),
                choice("entry_field", entries.name()),
                switch("no_header")
            ),
            (Some(text), Some(count)) => {
                size.add(&text).map_err(|error| records.error(line, error))?;
                sum = sum.saturating_add(count);
                rows.push((text, count));
                continue;
            }
            (None, _) => "the entry is missing".into(),
            (_, None) => message!(
                "the count is no plain whole number; write it in digits alone, or give {} if the \
                 table has no counts",
                switch("no_counts")
            ),
        };
        return Err(records.error(line, problem));
    }
    if rows.is_empty() {
        return Err(records.error(None, NO_ENTRY));
    }
    let mut words = Words { entries: rows, ..Words::default() };
    if let Some((text, _)) = words.entries.pop_if(|_| total_line.is_some()) {
        let problem = format!(
            "{} was left out, since its count is the sum of those above it; if it is an entry, \
             move it up",
            quoted(&text)
        );
        words.warnings.push(Warning::new(WarningKind::Input, records.error(total_line, problem)));
    }
    Ok(words)
}

/// Also `500.0` and `5.00E+02`, but not `4,000` or `4.000`, which are 4 in some countries.
fn whole_number(text: &str) -> Option<u64> {
    let text = text.trim();
    let with_exponent = || {
        let number = Cell::Text(text.into()).number().filter(|_| text.contains(['e', 'E']))?;
        (number >= 0.0 && number.fract() == 0.0).then_some(number as u64)
    };
    text.strip_suffix(".0").unwrap_or(text).parse().ok().or_else(with_exponent)
}
