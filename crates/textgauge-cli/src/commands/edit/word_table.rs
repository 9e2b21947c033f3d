//! Reads a dictionary from a table.

use std::path::Path;

use textgauge::Result;
use textgauge::edit::Dictionary;
use textgauge::io::{Cell, Column, ReadOptions, Records, Wanted, quoted};

use super::word_list::NO_ENTRY;
use crate::input::says_total;

pub(super) const COUNT_NAMES: &[&str] =
    &["count", "counts", "freq", "frequency", "词频", "频次", "次数"];

#[rustfmt::skip]
const ENTRY_NAMES: &[&[&str]] = &[
    &["word", "words", "term", "terms", "entry", "token", "phrase", "keyword", "词", "词语", "单词", "词条"],
    &["name", "names", "text", "名称"],
];

/// The columns that the user named.
#[derive(Clone, Copy)]
pub(super) struct Named<'a> {
    pub(super) entry: Option<&'a str>,
    pub(super) count: Option<&'a str>,
    pub(super) no_counts: bool,
}

pub(super) fn read(path: &Path, options: &ReadOptions, named: Named) -> Result<Dictionary> {
    let given = named.entry.or(options.no_header.then_some("1"));
    let entry = Wanted { what: "entry", flag: "--entry-field", given, usual: ENTRY_NAMES };
    let count =
        Wanted { what: "count", flag: "--count-field", given: named.count, usual: &[COUNT_NAMES] };
    let mut records = Records::open(path, options, &[entry, count])?;
    let names: Vec<_> = records.fields().iter().filter(|name| !name.is_empty()).cloned().collect();
    let can_reopen = records.size_hint_bytes().is_some();
    if given.is_none()
        && can_reopen
        && matches!(&names[..], [_, last] if whole_number(last).is_some())
    {
        // No header has a number for a name.
        return read(path, &ReadOptions { no_header: true, ..options.clone() }, named);
    }
    let entries = records.require(&entry)?;
    let counts = match records.find(&count)? {
        _ if named.no_counts => None,
        None if options.no_header && names.len() == 2 && entries.name() == "1" => {
            records.column("2")
        }
        None if names
            .iter()
            .any(|name| name != entries.name() && !name.eq_ignore_ascii_case("id")) =>
        {
            let problem =
                "cannot tell which column holds the counts; add --count-field NAME, or --no-counts";
            return Err(records.error(None, problem));
        }
        found => found,
    };
    // In a bare list of words, "name" may well come after others, which would be taken for titles.
    let may_lack_header = given.is_none() && names.len() == 1;
    let rows = read_rows(&mut records, &entries, counts.as_ref(), may_lack_header)?;
    Dictionary::new(rows.iter().map(|(text, count)| (text.as_str(), *count)))
}

fn read_rows(
    records: &mut Records,
    entries: &Column,
    counts: Option<&Column>,
    may_lack_header: bool,
) -> Result<Vec<(String, u64)>> {
    let (mut rows, mut sum, mut ends_in_total) = (Vec::new(), 0u64, false);
    while let Some(row) = records.next_row()? {
        let (line, entry) = (row.line, row.get(entries));
        let count = counts.map_or(Some(1), |column| whole_number(&row.get(column).text()?));
        let text = entry.text().map(|text| text.trim().to_owned()).filter(|text| !text.is_empty());
        ends_in_total =
            says_total(entry) && counts.is_some() && rows.len() > 1 && count == Some(sum);
        let problem = match (text, count) {
            _ if may_lack_header && rows.is_empty() && line > 2 => format!(
                "is {0} a header, with titles above it? Add --entry-field {0} if so, and else --no-header",
                quoted(entries.name())
            ),
            (Some(text), Some(count)) => {
                sum = sum.saturating_add(count);
                rows.push((text, count));
                continue;
            }
            (None, _) => "the entry is missing".into(),
            (_, None) => "the count is no plain whole number; write it in digits alone".into(),
        };
        return Err(records.error(line, problem));
    }
    rows.truncate(rows.len() - usize::from(ends_in_total));
    if rows.is_empty() { Err(records.error(None, NO_ENTRY)) } else { Ok(rows) }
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
