//! Labels, sets of labels and scores, from the cells of any format.

use std::borrow::Cow;

use super::answers::answer_in;
use crate::printed::{in_brackets, quoted_items};
use crate::{Cell, quoted};
use textgauge_core::columns::{Label, LabelLists};
use textgauge_core::message::{choice, option, switch};
use textgauge_core::{Error, Result, message};

/// What separates the labels of a set unless the user says otherwise.
const SEPARATORS: [char; 6] = [',', ';', '|', '，', '；', '、'];

/// What a column of labels is often named after, but which might also be a class.
#[rustfmt::skip]
const SUBJECTS: [&str; 12] = [
    "sentiment", "polarity", "emotion", "intent", "topic", "stance", "language", "answer",
    "情感", "情绪", "意图", "分类",
];

/// How labels are written.
#[derive(Clone, Copy)]
pub(super) struct Spelling<'a> {
    pub(super) multilabel: bool,
    pub(super) separator: Option<&'a str>,
    /// Take each label as the text that it is.
    pub(super) verbatim: bool,
    /// The cells are not labels but answers, which may be anything.
    pub(super) are_answers: bool,
}

/// Collects a column of labels, or of sets of them.
pub(super) struct LabelReader<'a> {
    spelling: Spelling<'a>,
    is_gold: bool,
    /// With one label a row, only the items are used.
    pub(super) lists: LabelLists,
    /// Whether some set had a list's brackets or a separator in it.
    saw_separator: bool,
    /// The first row whose one label might be several, with spaces between.
    spaced: Option<usize>,
}

impl<'a> LabelReader<'a> {
    pub(super) fn new(spelling: Spelling<'a>, is_gold: bool) -> Self {
        Self { spelling, is_gold, lists: LabelLists::default(), saw_separator: false, spaced: None }
    }

    pub(super) fn push(&mut self, cell: &Cell) -> Result<()> {
        if self.spelling.are_answers {
            self.lists.items.push_text(&answer_in(cell));
            return Ok(());
        }
        match (cell, self.spelling.multilabel) {
            (Cell::List(items), false) if items.len() == 1 => return self.push_one(&items[0]),
            (_, false) => return self.push_one(cell),
            (Cell::List(items), true) => items.iter().try_for_each(|item| self.push_one(item))?,
            (Cell::Text(text), true) => self.push_set(text)?,
            (_, true) => self.push_one(cell)?,
        }
        self.lists.end_row();
        Ok(())
    }

    /// Drops the first row if no other has its text, and it is one of the usual `names` of a column.
    /// Two weaker signs count too, unless the file has just as many rows as the gold one: a word
    /// such as "sentiment" that names what the labels are about, and any text above labels that are
    /// all numbers.
    pub(super) fn drop_header(
        &mut self,
        names: &[&[&str]],
        gold_rows: Option<usize>,
    ) -> Option<String> {
        let first = self.lists.items.distinct().first()?.clone();
        let (items, name) = (&self.lists.items, first.as_text()?.to_lowercase().replace(' ', "_"));
        let rows = if self.spelling.multilabel { self.lists.rows() } else { items.len() };
        let tops_numbers =
            !is_gap(&first) && items.distinct()[1..].iter().all(|label| label.as_text().is_none());
        let may_guess = !self.spelling.verbatim && gold_rows != Some(rows);
        let is_name = names.iter().any(|names| names.contains(&&*name))
            || (may_guess && (tops_numbers || SUBJECTS.contains(&&*name)));
        let is_first_row = !self.spelling.multilabel || self.lists.labels(0).len() == 1;
        if !is_name
            || !is_first_row
            || items.len() < 2
            || (1..items.len()).any(|item| *items.label(item) == first)
        {
            return None;
        }
        match self.spelling.multilabel {
            true => self.lists = self.lists.select(1..self.lists.rows()),
            false => self.lists.items = items.select(1..items.len()),
        }
        self.spaced = self.spaced.and_then(|row| row.checked_sub(1));
        Some(first.to_string())
    }

    /// Drops the blank answers that end a file, but leaves it as many rows as the gold one has.
    /// It gives the number of rows that are left.
    pub(super) fn drop_blank_end(&mut self, gold_rows: Option<usize>) -> usize {
        let items = &self.lists.items;
        let is_blank =
            |row: &usize| items.label(*row).as_text().is_some_and(|it| it.trim().is_empty());
        let spare = (gold_rows.unwrap_or(1)..items.len()).rev().take_while(is_blank).count();
        if spare > 0 {
            self.lists.items = items.select(0..items.len() - spare);
        }
        self.lists.items.len()
    }

    pub(super) fn takes_answers(&self) -> bool {
        self.spelling.are_answers
    }

    /// The first row that only the whole column shows to be wrong, and why.
    pub(super) fn fault(&self) -> Option<(usize, Error)> {
        if let Some(row) = self.spaced.filter(|_| !self.saw_separator) {
            let problem = message!(
                "this could be one label with spaces or several; say which with {} or {}",
                choice("label_separator", " "),
                choice("label_separator", ",")
            );
            return Some((row, Error::input(problem)));
        }
        // Among names, any gap may be a class: `nan` is a language, and `None` an answer.
        let labels = &self.lists.items;
        let count = |keep: &dyn Fn(&Label) -> bool| {
            labels.distinct().iter().filter(|label| keep(label)).count()
        };
        let (gaps, texts) = (count(&is_gap), count(&|label| label.as_text().is_some()));
        if self.spelling.multilabel || gaps == 0 || gaps < texts || texts == labels.distinct().len()
        {
            return None;
        }
        Some(((0..labels.len()).find(|&row| is_gap(labels.label(row)))?, Label::missing()))
    }

    fn push_one(&mut self, cell: &Cell) -> Result<()> {
        match cell {
            Cell::Null => Err(Label::missing()),
            Cell::Integer(number) if !self.spelling.verbatim => {
                self.lists.items.push(&Label::Int(*number));
                Ok(())
            }
            Cell::List(_) if !self.spelling.multilabel => Err(Error::input(message!(
                "this is a list, not one label; for sets, add {}",
                switch("multilabel")
            ))),
            _ => match cell.text() {
                Some(text) => self.push_text(&text),
                None => Err(Error::input(format!("this is {}, not a label", cell.kind()))),
            },
        }
    }

    fn push_text(&mut self, text: &str) -> Result<()> {
        let Spelling { multilabel, verbatim, .. } = self.spelling;
        // A model may well answer with a list by mistake, which is just wrong.
        let must_be_single = self.is_gold && !multilabel;
        let read = || match text.trim_matches(is_padding) {
            "" => Err(Label::missing()),
            text if verbatim => Ok(text.into()),
            text if text.contains('\t') && must_be_single => Err(Error::input(message!(
                "{} looks like several columns; add {}, and {} if they have no names",
                quoted(text),
                choice("format", "tsv"),
                switch("no_header")
            ))),
            text if must_be_single && is_set(text) => Err(Error::input(message!(
                "{} looks like a set of labels; add {}, or {} if it is one label",
                quoted(text),
                switch("multilabel"),
                switch("text_labels")
            ))),
            text => Label::parse(text).map_err(|error| {
                match text.contains(|c: char| c.is_ascii_digit()) {
                    true => Error::input(message!(
                        "{} ({} reads scores, {} sets, and {} classes with such names)",
                        error,
                        option("score_field"),
                        switch("multilabel"),
                        switch("text_labels")
                    )),
                    false => error,
                }
            }),
        };
        self.lists.items.push_spelled(text.as_bytes(), read).map(drop)
    }

    fn push_set(&mut self, text: &str) -> Result<()> {
        let (text, bracketed) = (text.trim(), in_brackets(text.trim()));
        let inner = bracketed.unwrap_or(text);
        let items: Vec<_> = match self.spelling.separator {
            _ if bracketed.is_some() && inner.starts_with(['\'', '"']) => listed(inner)?,
            Some(separator) => inner.split(separator).map(Cow::from).collect(),
            None if inner.contains(SEPARATORS) => inner.split(SEPARATORS).map(Cow::from).collect(),
            None if are_numbers(inner) => inner.split_whitespace().map(Cow::from).collect(),
            None => {
                if inner.contains(char::is_whitespace) {
                    self.spaced.get_or_insert(self.lists.rows());
                }
                vec![inner.into()]
            }
        };
        self.saw_separator |= bracketed.is_some() || text.contains(SEPARATORS);
        items
            .into_iter()
            .filter(|item| !item.trim().is_empty())
            .try_for_each(|item| self.push_text(&item))
    }
}

/// Text that is pasted from a web page often brings a zero-width space.
fn is_padding(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}')
}

fn is_gap(label: &Label) -> bool {
    let gaps = ["nan", "na", "n/a", "null", "none", "-"];
    label.as_text().is_some_and(|text| gaps.iter().any(|gap| gap.eq_ignore_ascii_case(text)))
}

/// Appends the number in a cell, or those of a list.
pub(super) fn push_scores(cell: &Cell, scores: &mut Vec<f64>) -> Result<()> {
    if let Cell::List(items) = cell {
        return items
            .iter()
            .try_for_each(|item| number(item, "score").map(|score| scores.push(score)));
    }
    match cell {
        Cell::Text(text) if let Some(inner) = in_brackets(text.trim()) => {
            for item in inner.split([',', ' ', '\n']).filter(|item| !item.is_empty()) {
                scores.push(number(&Cell::Text(item.into()), "score")?);
            }
        }
        _ => scores.push(number(cell, "score")?),
    }
    Ok(())
}

/// The number in a cell that holds `what`. A percentage is a fraction.
pub(crate) fn number(cell: &Cell, what: &str) -> Result<f64> {
    let percentage =
        || Some(Cell::Text(cell.text()?.trim().strip_suffix('%')?.into()).number()? / 100.0);
    cell.number().or_else(percentage).ok_or_else(|| {
        Error::input(match cell.text() {
            Some(text) if !text.trim().is_empty() => {
                format!("the {what} {} is not a number", quoted(&text))
            }
            None if *cell != Cell::Null => format!("the {what} is {}, not a number", cell.kind()),
            _ => format!("the {what} is missing; fill it in, or leave the row out"),
        })
    })
}

/// The items of a list as Python, NumPy or JSON write it, or else the words of the text.
pub(super) fn words(text: &str) -> Result<Vec<Cow<'_, str>>> {
    match in_brackets(text.trim()) {
        Some(inner) if inner.starts_with(['\'', '"']) => listed(inner),
        inner => Ok(inner.unwrap_or(text).split_whitespace().map(Cow::from).collect()),
    }
}

fn listed(inside: &str) -> Result<Vec<Cow<'_, str>>> {
    let problem = "is no list of quoted labels; save the lists as JSON Lines";
    quoted_items(inside).ok_or_else(|| Error::input(format!("{} {problem}", quoted(inside))))
}

fn are_numbers(text: &str) -> bool {
    text.split_whitespace().all(|word| word.parse::<f64>().is_ok_and(f64::is_finite))
}

fn is_set(text: &str) -> bool {
    let several_numbers =
        |text: &str| text.split_whitespace().nth(1).is_some() && are_numbers(text);
    let listed =
        text.starts_with('[') && in_brackets(text).is_some_and(|inner| inner.contains(','));
    listed
        || several_numbers(
            &in_brackets(text).unwrap_or(text).replace([';', '|'], " ").replace(", ", " "),
        )
}
