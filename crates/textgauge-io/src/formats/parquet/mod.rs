//! Apache Parquet, read a few rows and only the chosen columns at a time.

mod column;

use std::fs::File;
use std::path::Path;

use parquet::basic::{ConvertedType, Repetition};
use parquet::errors::ParquetError;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::schema::types::Type;
use textgauge_core::{Error, Result};

use self::column::Column;
use super::{Fields, Opened, Rows, guarded};
use crate::input::{Input, Progress};
use crate::limits::record_too_large;
use crate::{Cell, Format, MAX_NESTING, MAX_RECORD_BYTES};

pub(super) fn open(path: &Path, input: Input) -> Result<Opened> {
    let (name, progress) = (input.name.clone(), input.progress.clone());
    let file: Box<dyn FileReader> = guarded(&name, || {
        let opened = if input.is_seekable {
            let file = File::open(path).map_err(|cause| Error::io(&name, cause))?;
            SerializedFileReader::new(file).map(|file| Box::new(file) as _)
        } else {
            SerializedFileReader::new(bytes::Bytes::from(input.read_whole()?))
                .map(|file| Box::new(file) as _)
        };
        opened.map_err(|cause| unreadable(&name, &cause))
    })?;
    let fields = file.metadata().file_metadata().schema().get_fields();
    let outline =
        fields.iter().map(|field| outline(field, 0)).collect::<Option<_>>().ok_or_else(|| {
            Error::file(
                &name,
                None,
                format!("the schema is past the nesting limit of {MAX_NESTING} levels"),
            )
        })?;
    let opened =
        Opened { outline, ..Opened::new(Format::Parquet, fields.iter().map(|field| field.name())) };
    let rows = ParquetRows { file, progress, columns: Vec::new(), group: 0, left: 0, row: 0 };
    Ok(opened.followed_by(Guarded { name, rows }))
}

/// A value with the nesting of `field`, and null for every leaf.
fn outline(field: &Type, depth: usize) -> Option<Cell> {
    if depth > MAX_NESTING {
        return None;
    }
    if field.is_primitive() {
        return Some(Cell::Null);
    }
    let members = field
        .get_fields()
        .iter()
        .map(|member| Some((member.name().to_owned(), outline(member, depth + 1)?)));
    let mut members: Vec<_> = members.collect::<Option<_>>()?;
    let info = field.get_basic_info();
    let is_list = info.converted_type() == ConvertedType::LIST;
    // A list is a group around a repeated group around the item.
    let is_repeated = info.has_repetition() && info.repetition() == Repetition::REPEATED;
    Some(match members.len() {
        1 if is_list => Cell::List(vec![members.remove(0).1]),
        1 if is_repeated => members.remove(0).1,
        _ => Cell::Object(members),
    })
}

fn unreadable(name: &str, cause: &ParquetError) -> Error {
    let cause: String = cause.to_string().chars().take(200).flat_map(char::escape_debug).collect();
    Error::file(name, None, format!("the Parquet data cannot be read ({cause})"))
}

struct Guarded {
    name: String,
    rows: ParquetRows,
}

impl Rows for Guarded {
    fn read(&mut self, fields: &mut Fields) -> Result<Option<u64>> {
        guarded(&self.name, || {
            self.rows.read(fields).map_err(|fault| match fault {
                Fault::Library(cause) => unreadable(&self.name, &cause),
                Fault::TooLarge => {
                    Error::file(&self.name, self.rows.row.max(1), record_too_large())
                }
                Fault::NotText => {
                    Error::file(&self.name, self.rows.row, "the text is not valid UTF-8")
                }
            })
        })
    }
}

enum Fault {
    Library(ParquetError),
    TooLarge,
    NotText,
}

impl From<ParquetError> for Fault {
    fn from(cause: ParquetError) -> Self {
        Self::Library(cause)
    }
}

struct ParquetRows {
    file: Box<dyn FileReader>,
    progress: Progress,
    /// The used fields in the current row group.
    columns: Vec<(usize, Column)>,
    /// The next row group.
    group: usize,
    /// How many rows the current one still has.
    left: i64,
    row: u64,
}

impl ParquetRows {
    fn read(&mut self, fields: &mut Fields) -> Result<Option<u64>, Fault> {
        while self.left <= 0 {
            if self.group == self.file.num_row_groups() {
                self.progress.set_share(1, 1);
                return Ok(None);
            }
            self.open_group(&fields.used)?;
        }
        self.left -= 1;
        self.row += 1;
        if self.row.is_multiple_of(1024) {
            self.progress
                .set_share(self.row, self.file.metadata().file_metadata().num_rows() as u64);
        }
        for (field, column) in &mut self.columns {
            column.read(&mut fields.cells[*field])?;
        }
        Ok(Some(self.row))
    }

    fn open_group(&mut self, used: &[bool]) -> Result<(), Fault> {
        let group = self.file.get_row_group(self.group)?;
        let (metadata, schema) = (group.metadata(), group.metadata().schema_descr());
        (self.group, self.left) = (self.group + 1, metadata.num_rows());
        self.columns.clear();
        for leaf in (0..schema.num_columns()).filter(|_| self.left > 0) {
            let field = schema.get_column_root_idx(leaf);
            if !used[field] {
                continue;
            }
            // This refuses a huge text before its page is unpacked.
            if metadata.column(leaf).uncompressed_size() / self.left > MAX_RECORD_BYTES as i64 {
                return Err(Fault::TooLarge);
            }
            if self.columns.last().is_none_or(|(last, _)| *last != field) {
                self.columns.push((field, Column::new(&*group, leaf)?));
            }
        }
        Ok(())
    }
}
