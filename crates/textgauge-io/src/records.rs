//! Chosen columns of a file in any format.

use std::path::Path;

use textgauge_core::message::{choice, option, switch};
use textgauge_core::{Error, Message, Result, message};

use crate::fields::{normalized, steps};
use crate::formats::{self, Layout, Opened};
use crate::input::{Input, Progress};
use crate::message::some_of;
use crate::slices::Place;
use crate::{Block, Cell, Format, Origin, ReadOptions, Wanted, quoted};

/// Streams the records of a file.
///
/// Choose columns with [`require`](Self::require), [`find`](Self::find) and
/// [`column`](Self::column) before the first [`next_row`](Self::next_row); no others are read. A
/// file of bare values, such as a line file or a JSON list of strings, has one field, `text`.
pub struct Records {
    origin: Origin,
    progress: Progress,
    pub(crate) file: Opened,
}

/// A field of one [`Records`], or a path into one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Column {
    name: String,
    pub(crate) field: usize,
    steps: Vec<String>,
}

/// One record.
#[derive(Clone, Copy, Debug)]
pub struct Row<'a> {
    /// The line on which it starts, or its row in a workbook or Parquet file, from 1. Where JSON
    /// records share a line, it is the record's number. [`Origin`] words either.
    pub line: u64,
    cells: &'a [Cell],
}

impl Column {
    /// The field's name as the file spells it, with any path.
    pub fn name(&self) -> &str {
        &self.name
    }

    #[inline]
    fn within<'a>(&self, cells: &'a [Cell]) -> Option<&'a Cell> {
        self.steps.iter().try_fold(cells.get(self.field)?, |cell, step| cell.get(step))
    }
}

impl<'a> Row<'a> {
    /// The value in `column`, which is null if this record lacks it.
    #[inline]
    pub fn get(&self, column: &Column) -> &'a Cell {
        column.within(self.cells).unwrap_or(&Cell::Null)
    }
}

impl Records {
    /// Opens `path`, or standard input for `-`.
    ///
    /// A table's header is the first row that holds the most of the `wanted` columns. Lines that
    /// seem to hold more than a text, such as an id, are an error unless `options` name a format.
    ///
    /// # Errors
    /// If the file cannot be opened, its format is unclear, or its beginning is malformed.
    pub fn open(path: &Path, options: &ReadOptions, wanted: &[Wanted]) -> Result<Self> {
        Self::of_input(path, Input::open(path)?, options, wanted)
    }

    /// As [`open`](Self::open), given the `input` of `path`.
    pub(crate) fn of_input(
        path: &Path,
        input: Input,
        options: &ReadOptions,
        wanted: &[Wanted],
    ) -> Result<Self> {
        let records = Self::start(path, input, options, wanted, &|_| None)?;
        let Some(doubt) = &records.file.doubt else { return Ok(records) };
        Err(records.error(
            None,
            message!("{}. To take each line whole, add {}", doubt, choice("format", "lines")),
        ))
    }

    /// As [`open`](Self::open), where each line of a line file is a list. None of its items is
    /// then suspected of being an id or a column.
    pub(crate) fn open_lists(
        path: &Path,
        options: &ReadOptions,
        wanted: &[Wanted],
    ) -> Result<Self> {
        Self::open_as(path, options, wanted, &|_| None)
    }

    /// As [`open_lists`](Self::open_lists), unless `layout_of` knows the start of a text file.
    pub(crate) fn open_as(
        path: &Path,
        options: &ReadOptions,
        wanted: &[Wanted],
        layout_of: &dyn Fn(&str) -> Option<Layout>,
    ) -> Result<Self> {
        Self::start(path, Input::open(path)?, options, wanted, layout_of)
    }

    fn start(
        path: &Path,
        input: Input,
        options: &ReadOptions,
        wanted: &[Wanted],
        layout_of: &dyn Fn(&str) -> Option<Layout>,
    ) -> Result<Self> {
        let (name, progress) = (input.name.clone(), input.progress.clone());
        let mut file = formats::open(path, input, options, wanted, layout_of)?;
        if options.no_header && file.format.is_table() && file.fields.names.len() == 1 {
            file.bare = Some(0);
        }
        Ok(Self { origin: Origin::new(&name, file.numbers_records), progress, file })
    }

    /// The file's format.
    pub fn format(&self) -> Format {
        self.file.format
    }

    /// The file's name in messages.
    pub fn name(&self) -> &str {
        self.origin.name()
    }

    /// What names the file and its records in messages, and may outlive the reading.
    pub fn origin(&self) -> &Origin {
        &self.origin
    }

    /// The names of all fields. In JSON, these are the keys that have been met so far.
    pub fn fields(&self) -> &[String] {
        &self.file.fields.names
    }

    /// The values themselves, in a file whose texts have no field name.
    pub(crate) fn bare_column(&mut self) -> Option<Column> {
        self.file.bare.map(|field| self.choose(self.whole_field(field)))
    }

    /// The ids that the format itself gives: those of Kaldi and trn lines, or a JSON object's keys.
    pub(crate) fn key_column(&mut self) -> Option<Column> {
        self.file.key.map(|field| self.choose(self.whole_field(field)))
    }

    /// The column called `name`, whatever its case and padding, or at a path such as
    /// `choices.0.text`.
    pub fn column(&mut self, name: &str) -> Option<Column> {
        self.matches(name).into_iter().next().map(|column| self.choose(column))
    }

    /// The `wanted` column if the file has it. A given name that it lacks is an error, and so is a
    /// choice between usual names.
    ///
    /// # Errors
    /// If the file lacks a name that was given, or has several usual names.
    pub fn find(&mut self, wanted: &Wanted) -> Result<Option<Column>> {
        self.find_except(wanted, &[])
    }

    /// The `wanted` column, which in a file of bare values is those, whatever name was given.
    ///
    /// # Errors
    /// As [`find`](Self::find), and if the file has no such column.
    pub fn require(&mut self, wanted: &Wanted) -> Result<Column> {
        match self.bare_column() {
            Some(column) => Ok(column),
            None => self.find(wanted)?.ok_or_else(|| self.not_found(wanted)),
        }
    }

    /// The next record. A table's empty rows are not records; a line file's empty lines are.
    ///
    /// # Errors
    /// If the file cannot be read, or a record is malformed or past a limit. The error names its
    /// line.
    #[inline]
    pub fn next_row(&mut self) -> Result<Option<Row<'_>>> {
        let line = self.file.advance()?;
        Ok(line.map(|line| Row { line, cells: &self.file.fields.cells }))
    }

    /// The next lines of a line file, as [`Lines::next_block`](crate::Lines::next_block) gives them.
    ///
    /// # Panics
    /// If the format is not [`Format::Lines`].
    ///
    /// # Errors
    /// If the file cannot be read or decoded, or a line is past the limit.
    pub fn next_block(&mut self, bytes: usize) -> Result<Option<Block>> {
        self.file.next_block(bytes)
    }

    /// A fault in this file, at `line` if it lies in one.
    pub fn error(&self, line: impl Into<Option<u64>>, problem: impl Into<Message>) -> Error {
        self.origin.error(line, problem)
    }

    /// The size of the file on disk, unless it is a pipe.
    pub fn size_hint_bytes(&self) -> Option<u64> {
        self.progress.size
    }

    /// How much of that has been read.
    pub fn bytes_read(&self) -> u64 {
        self.progress.bytes_read()
    }

    /// The same file and columns, for its slices.
    pub(crate) fn for_slices(&self) -> Option<Self> {
        let file = self.file.for_slices()?;
        Some(Self { origin: self.origin.clone(), progress: self.progress.clone(), file })
    }

    /// Goes on at `place`, after other threads have read the slices before it.
    pub(crate) fn resume(&mut self, place: Place) -> Result<()> {
        self.file.window().map_or(Ok(()), |window| window.resume(place))
    }

    /// The error for a `wanted` column that is not there. It lists the fields that are.
    pub(crate) fn not_found(&self, wanted: &Wanted) -> Error {
        self.not_found_or(wanted, Message::default())
    }

    /// The same, with another remedy that continues the advice to name the field.
    pub(crate) fn not_found_or(&self, wanted: &Wanted, remedy: Message) -> Error {
        let Wanted { what, given, .. } = wanted;
        let fields = some_of(self.paths(), 30);
        let mut problem = match given {
            _ if fields.is_empty() => return self.error(None, "the file has no records"),
            Some(name) => message!(
                "{} names {}, but the fields are {fields}",
                option(wanted.option),
                quoted(name)
            ),
            None => message!(
                "cannot tell which field holds the {what} among {fields}; add {}{}",
                choice(wanted.option, "NAME"),
                remedy
            ),
        };
        if self.format().is_table() {
            problem.push(message!(
                ". If the table has no header, add {} and name columns by number",
                switch("no_header")
            ));
        }
        if given.is_none() && matches!(self.format(), Format::Jsonl | Format::Csv | Format::Tsv) {
            problem.push(message!(
                ". To read each line as plain text, add {}",
                choice("format", "lines")
            ));
        }
        self.error(None, problem)
    }

    /// The current record again.
    #[inline]
    pub(crate) fn row(&self, line: u64) -> Row<'_> {
        Row { line, cells: &self.file.fields.cells }
    }

    /// As [`find`](Self::find), but no usual name picks a column that is `taken`.
    pub(crate) fn find_except(
        &mut self,
        wanted: &Wanted,
        taken: &[Column],
    ) -> Result<Option<Column>> {
        let given = wanted.given.map(|name| [name]);
        let given = given.as_ref().map(|name| [name.as_slice()]);
        for names in given.as_ref().map_or(wanted.usual, |given| given) {
            let mut found: Vec<_> = names.iter().flat_map(|name| self.matches(name)).collect();
            found.retain(|column| given.is_some() || !taken.contains(column));
            if found.len() > 1 {
                return Err(self.ambiguous(wanted, &found));
            }
            if let Some(column) = found.pop() {
                return Ok(Some(self.choose(column)));
            }
        }
        if given.is_some() { Err(self.not_found(wanted)) } else { Ok(None) }
    }

    pub(crate) fn ambiguous(&self, wanted: &Wanted, found: &[Column]) -> Error {
        let what = wanted.what;
        let (names, fields) =
            (some_of(found.iter().map(Column::name), 10), some_of(self.paths(), 30));
        let remedy = if found.iter().all(|column| column.name == found[0].name) {
            "give the columns different names".into()
        } else {
            message!("choose with {}", choice(wanted.option, "NAME"))
        };
        self.error(
            None,
            message!("the {what} could be any of {names}; {}. The fields are {fields}", remedy),
        )
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        !self.matches(name).is_empty()
    }

    /// Whether the first record, in a format that is read ahead, has a list or an object in `column`.
    pub(crate) fn starts_with_list(&self, column: &Column) -> bool {
        let first = self.file.samples().next().and_then(|cells| column.within(cells));
        matches!(first, Some(Cell::List(_) | Cell::Object(_)))
    }

    pub(crate) fn choose(&mut self, column: Column) -> Column {
        self.file.fields.used[column.field] = true;
        column
    }

    pub(crate) fn whole_field(&self, field: usize) -> Column {
        Column { name: self.fields()[field].clone(), field, steps: Vec::new() }
    }

    /// The fields spelled exactly as `name`, else loosely so, else the path that it spells.
    fn matches(&self, name: &str) -> Vec<Column> {
        let among = |names: &[String], name: &str| -> Vec<Column> {
            let fields = names.iter().enumerate().filter(|(_, other)| *other == name);
            fields.map(|(field, _)| self.whole_field(field)).collect()
        };
        let called = |name: &str| match among(self.fields(), name) {
            exact if exact.is_empty() => among(&self.file.fields.normalized, &normalized(name)),
            exact => exact,
        };
        let mut found = called(name);
        let mut steps = steps(name);
        if let (true, Some(first)) = (found.is_empty(), steps.next()) {
            let steps: Vec<_> = steps.map(String::from).collect();
            let path = |root| Column { name: name.into(), steps: steps.clone(), ..root };
            found.extend(called(first).into_iter().map(path).filter(|column| {
                self.file
                    .samples()
                    .filter_map(|cells| cells.get(column.field))
                    .any(|cell| leads_somewhere(&column.steps, cell))
            }));
        }
        found
    }

    /// Every field, with nested ones spelled out as far as the first record shows.
    fn paths(&self) -> Vec<String> {
        fn walk(path: String, cell: Option<&Cell>, paths: &mut Vec<String>) {
            match cell {
                _ if paths.len() > 1000 => {}
                Some(Cell::Object(members)) if !members.is_empty() => {
                    for (name, member) in members.iter().take(10) {
                        walk(format!("{path}.{name}"), Some(member), paths);
                    }
                }
                Some(Cell::List(items)) if matches!(items.first(), Some(Cell::Object(_))) => {
                    walk(format!("{path}.0"), items.first(), paths);
                }
                _ => paths.push(path),
            }
        }
        let first = self.file.samples().next().unwrap_or_default();
        let mut paths = Vec::new();
        for (field, name) in self.fields().iter().enumerate().filter(|(_, name)| !name.is_empty()) {
            walk(name.clone(), first.get(field), &mut paths);
        }
        paths
    }
}

/// Whether records like `sample` may have something at `steps`. Their lists may be longer.
fn leads_somewhere(steps: &[String], sample: &Cell) -> bool {
    let Some((step, rest)) = steps.split_first() else { return true };
    match sample {
        Cell::List(items) => {
            step.parse::<isize>().is_ok() && items.iter().any(|item| leads_somewhere(rest, item))
        }
        _ => sample.get(step).is_some_and(|member| leads_somewhere(rest, member)),
    }
}
