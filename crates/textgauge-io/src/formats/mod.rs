//! One reader per format, all behind [`Rows`].

mod choice;
mod delimited;
mod fairseq;
mod header;
mod icefall;
mod json;
mod line_ids;
#[cfg(feature = "parquet")]
mod parquet;
mod plain;
mod quotes;
mod resemblance;
mod splitter;
mod timed;
pub(crate) mod wmt;
#[cfg(feature = "xlsx")]
mod workbook;

use std::collections::VecDeque;
use std::path::Path;

use textgauge_core::{Error, Message, Result};

use self::timed::Stretch;
use crate::fields::normalized;
use crate::input::Input;
use crate::slices::{Ending, Slicer};
use crate::window::{BLOCK_BYTES, Window};
use crate::{Block, Cell, Format, ReadOptions, Wanted};

pub use self::quotes::unquoted;
pub(crate) use self::splitter::Dialect;

/// A file's fields, and their values in the current record.
#[derive(Clone, Default)]
pub(crate) struct Fields {
    pub(crate) names: Vec<String>,
    pub(crate) normalized: Vec<String>,
    /// A reader may leave the cells of the other fields as they are.
    pub(crate) used: Vec<bool>,
    pub(crate) cells: Vec<Cell>,
    /// Whether the record is a row of CSV with fewer cells than the header.
    pub(crate) is_short: bool,
}

impl Fields {
    fn add(&mut self, name: &str) -> usize {
        self.names.push(name.into());
        self.normalized.push(normalized(name));
        self.used.push(false);
        self.cells.push(Cell::Null);
        self.names.len() - 1
    }
}

trait Rows: Send {
    /// Reads the next record into `fields`, and returns its line.
    fn read(&mut self, fields: &mut Fields) -> Result<Option<u64>>;

    /// Reads about `bytes` of whole lines.
    fn read_block(&mut self, _bytes: usize) -> Result<Option<Block>> {
        panic!("only a line file has blocks")
    }

    /// Drops the records whose middle lies in one of the `stretches`, and returns their number.
    /// Only a timed format has any.
    fn leave_out(&mut self, _stretches: &[Stretch]) -> usize {
        0
    }

    /// The window, which starts at the next record. Only a format with a record per line, which
    /// can be cut into [slices](crate::slices), shows it.
    fn window(&mut self) -> Option<&mut Window> {
        None
    }

    /// A reader like this one, for such slices.
    fn for_slices(&self) -> Option<Box<dyn Rows>> {
        None
    }
}

/// A file whose format and fields are known.
pub(crate) struct Opened {
    pub(crate) format: Format,
    pub(crate) fields: Fields,
    /// The field of values that have no name in the file.
    pub(crate) bare: Option<usize>,
    /// The field of ids that the format itself gives.
    pub(crate) key: Option<usize>,
    /// The first records with their lines, read whole to see what they hold.
    pub(crate) ahead: VecDeque<(u64, Vec<Cell>)>,
    /// A record with the nesting that all have, where a schema says so.
    pub(crate) outline: Vec<Cell>,
    /// How the cells of CSV or TSV are told apart.
    pub(crate) dialect: Option<Dialect>,
    /// The sheet that was chosen among several.
    pub(crate) sheet: Option<String>,
    /// The list of a JSON object that was chosen among several.
    pub(crate) list: Option<String>,
    /// Whether a record's number stands in for its line, as in JSON that is all on one line.
    pub(crate) numbers_records: bool,
    /// That of a line file, unless it is empty.
    pub(crate) first_line: Option<String>,
    /// Whether the quotes around the texts of a line file are taken for a spreadsheet's.
    pub(crate) unquotes: bool,
    /// What a file that is read as plain lines may really be.
    pub(crate) doubt: Option<Message>,
    /// What the reader has left out.
    pub(crate) notes: Vec<String>,
    /// Where an STM file wants nothing to be scored.
    pub(crate) ignored: Vec<Stretch>,
    rest: Option<Box<dyn Rows>>,
}

impl Opened {
    fn new(format: Format, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut fields = Fields::default();
        for name in names {
            fields.add(name.as_ref());
        }
        let ahead = VecDeque::new();
        Self {
            format,
            fields,
            bare: None,
            key: None,
            ahead,
            outline: Vec::new(),
            dialect: None,
            sheet: None,
            list: None,
            numbers_records: false,
            first_line: None,
            unquotes: false,
            doubt: None,
            notes: Vec::new(),
            ignored: Vec::new(),
            rest: None,
        }
    }

    fn followed_by(self, rows: impl Rows + 'static) -> Self {
        Self { rest: Some(Box::new(rows)), ..self }
    }

    pub(crate) fn next_block(&mut self, bytes: usize) -> Result<Option<Block>> {
        self.rest.as_mut().map_or(Ok(None), |rows| rows.read_block(bytes))
    }

    /// See [`Rows::leave_out`]. No record may have been read.
    pub(crate) fn leave_out(&mut self, stretches: &[Stretch]) -> usize {
        self.rest.as_mut().map_or(0, |rows| rows.leave_out(stretches))
    }

    /// See [`Rows::window`].
    pub(crate) fn window(&mut self) -> Option<&mut Window> {
        self.rest.as_mut()?.window()
    }

    /// What cuts the records from the next on, if they can be cut.
    pub(crate) fn slicer(&mut self) -> Option<Slicer> {
        if !self.ahead.is_empty() {
            return None;
        }
        let ending = if self.dialect.is_some() { Ending::OutsideQuotes } else { Ending::EachLine };
        self.window()?.slicer(ending)
    }

    /// The same format and fields, with a window for slices.
    pub(crate) fn for_slices(&self) -> Option<Self> {
        let rest = Some(self.rest.as_ref()?.for_slices()?);
        Some(Self { fields: self.fields.clone(), rest, ..Self::new(self.format, [""; 0]) })
    }

    /// Records that show which nested paths exist.
    pub(crate) fn samples(&self) -> impl Iterator<Item = &[Cell]> {
        self.ahead
            .iter()
            .take(100)
            .map(|(_, cells)| cells)
            .chain([&self.outline])
            .map(Vec::as_slice)
    }

    /// Moves to the next record, and returns its line.
    #[inline]
    pub(crate) fn advance(&mut self) -> Result<Option<u64>> {
        if let Some((line, cells)) = self.ahead.pop_front() {
            self.fields.cells = cells;
            self.fields.cells.resize(self.fields.names.len(), Cell::Null);
            return Ok(Some(line));
        }
        self.rest.as_mut().map_or(Ok(None), |rows| rows.read(&mut self.fields))
    }
}

/// How a text file holds its values, where only the caller can tell that from its start.
pub(crate) enum Layout {
    /// As lines, whatever the file's name says.
    Lines,
    /// As a JSON object whose members are bare values, even if those are objects too.
    KeyedValues,
}

/// The format comes from a binary file's first bytes, else the options, the name or the text.
pub(crate) fn open(
    path: &Path,
    input: Input,
    options: &ReadOptions,
    wanted: &[Wanted],
    layout_of: &dyn Fn(&str) -> Option<Layout>,
) -> Result<Opened> {
    let binary = |format: &Format| matches!(format, Format::Xlsx | Format::Parquet);
    match Format::of_magic(&input.magic).or(options.format.filter(binary)) {
        #[cfg(feature = "parquet")]
        Some(Format::Parquet) => return parquet::open(path, input),
        #[cfg(feature = "xlsx")]
        Some(Format::Xlsx) => return workbook::open(input, options, wanted),
        Some(format) => {
            let problem = format!("this build lacks the cargo feature `{format}`, which reads it");
            return Err(Error::file(input.name, None, problem));
        }
        None => {}
    }
    if let Some(kind) = unreadable_kind(&input.magic) {
        return Err(Error::file(input.name, None, format!("this is {kind}")));
    }
    let mut window = Window::new(input, options.encoding.as_deref())?;
    window.fill(BLOCK_BYTES)?;
    let format = match layout_of(window.head()) {
        Some(Layout::KeyedValues) => return json::open_keyed_values(window),
        Some(Layout::Lines) => Format::Lines,
        None => choice::text_format(path, window.head(), options, wanted),
    };
    match format {
        Format::Json | Format::Jsonl => json::open(window, format, wanted),
        Format::Csv | Format::Tsv => delimited::open(window, format, options, wanted),
        Format::Fairseq => fairseq::open(window),
        Format::Icefall => Ok(icefall::open(window)),
        Format::Wmt => wmt::open(window),
        Format::Srt | Format::Vtt | Format::Ctm | Format::Stm => timed::open(window, format),
        Format::Kaldi | Format::Trn => plain::open_with_ids(window, format),
        _ => Ok(plain::open_lines(window, options)),
    }
}

/// Files that people may well bring, whose bytes would otherwise be blamed on their encoding.
fn unreadable_kind(magic: &[u8]) -> Option<&'static str> {
    Some(match magic {
        [0x28, 0xb5, 0x2f, 0xfd, ..] => {
            "compressed with Zstandard; unpack it, or pipe it from zstdcat"
        }
        [0xfd, b'7', b'z', b'X', b'Z', ..] => {
            "compressed with xz; unpack it, or pipe it from xzcat"
        }
        [b'B', b'Z', b'h', _, b'1', b'A', b'Y', ..] => {
            "compressed with bzip2; unpack it, or pipe it from bzcat"
        }
        [b'A', b'R', b'R', b'O', b'W', b'1', 0, ..] | [0xff, 0xff, 0xff, 0xff, ..] => {
            "an Arrow file; save it as Parquet"
        }
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => "UTF-32; save it as UTF-8",
        _ => return None,
    })
}

/// Runs a library's reader of a binary format, which may panic on a damaged file.
#[cfg(any(feature = "parquet", feature = "xlsx"))]
fn guarded<T>(name: &str, read: impl FnOnce() -> Result<T>) -> Result<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(read))
        .unwrap_or_else(|_| Err(Error::file(name, None, "the file is damaged")))
}
