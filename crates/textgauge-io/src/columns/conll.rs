//! Sentences of tags: from a CoNLL file, or from records that hold a sentence each.

use std::path::Path;

use crate::memberships::{Memberships, Selectors};
use crate::{Cell, Lines, Origin, ReadOptions, Records, Wanted, quoted};
use textgauge_core::columns::{Label, LabelLists};
use textgauge_core::message::{choice, counted, option};
use textgauge_core::{Error, Result, message};

use super::Demand;
use super::cells::words;
use super::confidences::Confidences;
use super::fields::is_column_name;
use super::tokens::TokenColumn;

/// One or two columns of tags.
pub(super) struct Tagged {
    pub(super) origin: Origin,
    pub(super) columns: Vec<LabelLists>,
    /// The line on which each sentence starts.
    pub(super) lines: Vec<u64>,
    /// Each sentence's group and cluster, if records have such fields.
    pub(super) memberships: Memberships,
    /// The tokens, if the file has them and only one side's tags.
    pub(super) tokens: Option<TokenColumn>,
    /// How the file was read, for a footnote.
    pub(super) note: Option<String>,
    /// While reading, the columns that may turn out to be the tokens.
    leading: [TokenColumn; 2],
}

impl Tagged {
    fn new(origin: Origin, columns: usize) -> Self {
        let columns = vec![LabelLists::default(); columns];
        Self {
            origin,
            columns,
            lines: Vec::new(),
            memberships: Memberships::default(),
            tokens: None,
            note: None,
            leading: Default::default(),
        }
    }

    fn end_sentence(&mut self, line: u64) {
        self.columns.iter_mut().for_each(LabelLists::end_row);
        self.leading.iter_mut().for_each(TokenColumn::end_sentence);
        self.lines.push(line);
    }

    fn finish(mut self, demand: &Demand) -> Result<Self> {
        let is_tag = |text: &str| (demand.check_tag)(&text.into()).is_ok();
        self.tokens =
            std::mem::take(&mut self.leading).into_iter().find(|column| column.has_words(is_tag));
        match self.lines.is_empty() {
            true => Err(self.origin.error(None, "the file has no sentences to score")),
            false => Ok(self),
        }
    }
}

fn push(tags: &mut LabelLists, tag: &str, demand: &Demand) -> Result<()> {
    let read = || Ok(Label::from(tag)).and_then(|tag| (demand.check_tag)(&tag).map(|()| tag));
    tags.items.push_spelled(tag.as_bytes(), read).map(drop)
}

/// Reads the last `columns` columns of a file with one token a line, and a blank line after each
/// sentence. Columns are separated by tabs, or else by spaces. Confidences after the tags are passed
/// over.
pub(super) fn read_conll(
    path: &Path,
    options: &ReadOptions,
    columns: usize,
    demand: &Demand,
) -> Result<Tagged> {
    let mut lines = Lines::open(path, options.encoding.as_deref())?;
    let mut tagged = Tagged::new(lines.name().into(), columns);
    let layout = match columns {
        1 => "the last column is the tag".into(),
        _ => message!(
            "the last two columns are the gold and the predicted tag, unless {} names a gold file",
            option("references")
        ),
    };
    // The first line of the open sentence, and the number of columns on the first line of all.
    let (mut start, mut width) = (None, None);
    // How many numbers end the first line, and which line that is.
    let mut numbers = None;
    let mut has_fractions = false;
    while let Some(line) = lines.next_line()? {
        let text = line.text.trim_ascii_end();
        if text.trim_start().is_empty() || text.starts_with("-DOCSTART-") {
            start.take().into_iter().for_each(|start| tagged.end_sentence(start));
            continue;
        }
        let separator = if text.contains('\t') { b'\t' } else { b' ' };
        let confidences = Confidences::cut(text, separator.into());
        let text = confidences.rest;
        let (mut last, mut found) = ([""; 2], 0);
        for cell in cells(text, separator) {
            (last, found) = ([last[1], cell], found + 1);
        }
        let last = last
            .map(|tag| tag.strip_prefix('"').and_then(|tag| tag.strip_suffix('"')).unwrap_or(tag));
        let tags = &last[2 - columns..];
        let is_tag = |tag: &&str| has_shape_of_tag(tag);
        let is_header = || {
            let names_a_column = cells(text, separator).skip(1).any(is_column_name);
            tags.iter().all(|tag| is_column_name(tag))
                || (names_a_column && !tags.iter().any(is_tag))
        };
        if width.is_none() && is_header() {
            continue;
        }
        // A comment, unless it is a token such as a hashtag.
        let usual_width = width.is_none_or(|width| width == found);
        if text.starts_with('#') && start.is_none() && !(usual_width && tags.iter().any(is_tag)) {
            continue;
        }
        let (usual_numbers, _) = *numbers.get_or_insert((confidences.count, line.number));
        if confidences.count != usual_numbers {
            let problem = format!(
                "this line ends in {}, but the first in {usual_numbers}; tags must be names, and a confidence must follow all or none",
                counted(confidences.count, "number")
            );
            return Err(tagged.origin.error(line.number, problem));
        }
        has_fractions |= confidences.has_fraction;
        // A token that is itself a space leaves its column blank.
        let expected = *width.get_or_insert(found);
        if found != expected && !(found + 1 == expected && text.starts_with([' ', '\t'])) {
            let remedy = match columns == 1 && cells(text, separator).all(|cell| is_tag(&cell)) {
                true => message!(
                    "if each line is a sentence of tags, add {}",
                    choice("format", "lines")
                ),
                false => {
                    "give all lines the same columns, with tabs between if a token has a space"
                        .into()
                }
            };
            let problem =
                message!("this line has {found} columns, but the first has {expected}; {}", remedy);
            return Err(tagged.origin.error(line.number, problem));
        }
        let aside = if usual_numbers > 0 { "; the numbers at the end are no tags" } else { "" };
        for (column, tag) in tagged.columns.iter_mut().zip(tags) {
            let blame = |error| {
                tagged.origin.error(line.number, message!("{} (here {}{aside})", error, &layout))
            };
            push(column, tag, demand).map_err(blame)?;
        }
        if columns == 1 {
            let mut before_tag =
                cells(text, separator).take(if found == expected { found - 1 } else { 0 });
            for column in tagged.leading.iter_mut().take(expected - 1) {
                column.push(before_tag.next().unwrap_or_default());
            }
        }
        start.get_or_insert(line.number);
    }
    start.into_iter().for_each(|start| tagged.end_sentence(start));
    if let Some((1.., line)) = numbers {
        if !has_fractions {
            let problem = "every line ends in whole numbers; if they are the ids of tags, write their names, and else remove them";
            return Err(tagged.origin.error(line, problem));
        }
        tagged.note = Some(format!("{}: passed over the numbers after the tags.", tagged.origin));
    }
    tagged.finish(demand)
}

/// Whether `text` is a tag in any scheme: `O`, or a letter such as `B` before or after a type.
pub(super) fn has_shape_of_tag(text: &str) -> bool {
    let is_role = |letter: &str| letter.len() == 1 && "BIESLUM".contains(letter);
    let mut parts = text.split(['-', '_']);
    text == "O" || parts.next().is_some_and(is_role) || parts.next_back().is_some_and(is_role)
}

fn cells(mut rest: &str, separator: u8) -> impl Iterator<Item = &str> {
    let next = move || {
        let end = rest.bytes().position(|byte| byte == separator).unwrap_or(rest.len());
        let cell = (!rest.is_empty()).then(|| rest[..end].trim_ascii());
        rest = rest.get(end + 1..).unwrap_or_default();
        cell
    };
    std::iter::from_fn(next).filter(|cell| !cell.is_empty())
}

/// Reads the `wanted` fields of records, each a list of tags or a text with spaces between them.
pub(super) fn read_records(
    path: &Path,
    options: &ReadOptions,
    wanted: &[Wanted],
    demand: &Demand,
) -> Result<Tagged> {
    let mut records = Records::open_lists(path, options, wanted)?;
    let fields: Vec<_> =
        wanted.iter().map(|wanted| records.require(wanted)).collect::<Result<_>>()?;
    if matches!(&fields[..], [gold, predicted] if gold == predicted) {
        let problem = message!(
            "one field cannot be both sides; name two with {} and {}, or a gold file with {}",
            option("gold_field"),
            option("pred_field"),
            option("references")
        );
        return Err(records.error(None, problem));
    }
    let mut tagged = Tagged::new(records.origin().clone(), fields.len());
    let memberships = Selectors::of(options)?.find(&mut records, None, &[]);
    let tokens = (fields.len() == 1).then(|| records.column("tokens")).flatten();
    let mut has_lists = false;
    while let Some(row) = records.next_row()? {
        for (tags, field) in tagged.columns.iter_mut().zip(&fields) {
            let mut push = |tag: &str| push(tags, tag, demand);
            let pushed = match row.get(field) {
                Cell::List(items) => {
                    has_lists = true;
                    items
                        .iter()
                        .try_for_each(|item| push(&item.text().unwrap_or(item.kind().into())))
                }
                Cell::Text(text) => {
                    words(text).and_then(|words| words.iter().try_for_each(|word| push(word)))
                }
                other => Err(Error::input(format!("this is {}, not a list of tags", other.kind()))),
            };
            let blame = |error| message!("field {}: {}", quoted(field.name()), error);
            pushed.map_err(|error| tagged.origin.error(row.line, blame(error)))?;
        }
        let column = &mut tagged.leading[0];
        match tokens.as_ref().map(|field| row.get(field)) {
            Some(Cell::List(items)) => {
                items.iter().for_each(|item| column.push(&item.text().unwrap_or_default()))
            }
            Some(Cell::Text(text)) => {
                words(text).unwrap_or_default().iter().for_each(|word| column.push(word))
            }
            _ => {}
        }
        memberships.push(row, &tagged.origin, &mut tagged.memberships)?;
        tagged.end_sentence(row.line);
    }
    let first = &tagged.columns[0];
    if !has_lists && first.rows() > 1 && (0..first.rows()).all(|row| first.labels(row).len() < 2) {
        let problem = "each row holds one tag, but must hold a whole sentence; save one token a line as CoNLL, with a blank line between sentences";
        return Err(records.error(None, problem));
    }
    tagged.finish(demand)
}
