//! The values of one top-level field in one row group.

use std::sync::Arc;

use parquet::basic::ConvertedType as Converted;
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::{ByteArray, DataType};
use parquet::errors::ParquetError;
use parquet::file::reader::RowGroupReader;
use parquet::record::Field;
use parquet::record::reader::{ReaderIter, TreeBuilder};
use parquet::schema::types::{SchemaDescriptor, Type};

use super::Fault;
use crate::{Cell, MAX_RECORD_BYTES};

const BATCH_ROWS: usize = 1024;

pub(super) struct Column(Box<dyn Values>);

trait Values: Send {
    fn read(&mut self, cell: &mut Cell) -> Result<(), Fault>;
}

impl Column {
    /// The field whose first leaf is `leaf`. The library's record reader takes any type, but
    /// allocates for every value, so plain texts and numbers go around it.
    pub(super) fn new(group: &dyn RowGroupReader, leaf: usize) -> Result<Self, ParquetError> {
        let schema = group.metadata().schema_descr();
        let (root, column) = (schema.get_column_root_ptr(leaf), schema.column(leaf));
        let is_plain = matches!(
            column.converted_type(),
            Converted::NONE
                | Converted::UTF8
                | Converted::INT_8
                | Converted::INT_16
                | Converted::INT_32
                | Converted::INT_64
        );
        if is_plain && root.is_primitive() && column.max_rep_level() == 0 {
            match group.get_column_reader(leaf)? {
                ColumnReader::ByteArrayColumnReader(reader) => {
                    return Ok(Flat::column(reader, set_text));
                }
                ColumnReader::Int32ColumnReader(reader) => {
                    return Ok(Flat::column(reader, set_integer));
                }
                ColumnReader::Int64ColumnReader(reader) => {
                    return Ok(Flat::column(reader, set_integer));
                }
                ColumnReader::FloatColumnReader(reader) => {
                    return Ok(Flat::column(reader, set_float));
                }
                ColumnReader::DoubleColumnReader(reader) => {
                    return Ok(Flat::column(reader, set_float));
                }
                _ => {}
            }
        }
        let only = Type::group_type_builder(schema.name()).with_fields(vec![root]).build()?;
        let only = Arc::new(SchemaDescriptor::new(Arc::new(only)));
        Ok(Self(Box::new(TreeBuilder::new().with_batch_size(BATCH_ROWS).as_iter(only, group)?)))
    }

    #[inline]
    pub(super) fn read(&mut self, cell: &mut Cell) -> Result<(), Fault> {
        self.0.read(cell)
    }
}

fn too_few_values() -> Fault {
    ParquetError::EOF("a column has fewer values than rows".into()).into()
}

struct Flat<T: DataType> {
    reader: ColumnReaderImpl<T>,
    set: fn(&mut Cell, &T::T) -> Result<(), Fault>,
    /// For each row of the batch, 0 if it is null. Empty for a column that has no nulls.
    levels: Vec<i16>,
    values: Vec<T::T>,
    rows: std::ops::Range<usize>,
    next_value: usize,
}

impl<T: DataType> Flat<T> {
    fn column(
        reader: ColumnReaderImpl<T>,
        set: fn(&mut Cell, &T::T) -> Result<(), Fault>,
    ) -> Column {
        let (levels, values) = (Vec::new(), Vec::new());
        Column(Box::new(Self { reader, set, levels, values, rows: 0..0, next_value: 0 }))
    }
}

impl<T: DataType> Values for Flat<T> {
    fn read(&mut self, cell: &mut Cell) -> Result<(), Fault> {
        if self.rows.is_empty() {
            self.levels.clear();
            self.values.clear();
            let (rows, ..) = self.reader.read_records(
                BATCH_ROWS,
                Some(&mut self.levels),
                None,
                &mut self.values,
            )?;
            (self.rows, self.next_value) = (0..rows, 0);
        }
        if self.levels.get(self.rows.next().ok_or_else(too_few_values)?) == Some(&0) {
            *cell = Cell::Null;
            return Ok(());
        }
        self.next_value += 1;
        (self.set)(cell, self.values.get(self.next_value - 1).ok_or_else(too_few_values)?)
    }
}

fn set_text(cell: &mut Cell, value: &ByteArray) -> Result<(), Fault> {
    if value.len() > MAX_RECORD_BYTES {
        return Err(Fault::TooLarge);
    }
    cell.set_text(simdutf8::basic::from_utf8(value.data()).map_err(|_| Fault::NotText)?);
    Ok(())
}

fn set_integer(cell: &mut Cell, value: &(impl Into<i64> + Copy)) -> Result<(), Fault> {
    *cell = Cell::Integer((*value).into());
    Ok(())
}

fn set_float(cell: &mut Cell, value: &(impl Into<f64> + Copy)) -> Result<(), Fault> {
    *cell = Cell::Float((*value).into());
    Ok(())
}

impl Values for ReaderIter {
    fn read(&mut self, cell: &mut Cell) -> Result<(), Fault> {
        let row = self.next().ok_or_else(too_few_values)??;
        row.get_column_iter().try_for_each(|(_, field)| set_field(cell, field))
    }
}

fn set_field(cell: &mut Cell, field: &Field) -> Result<(), Fault> {
    let converted = |field| {
        let mut cell = Cell::Null;
        set_field(&mut cell, field).map(|()| cell)
    };
    *cell = match field {
        Field::Null => Cell::Null,
        Field::Bool(value) => Cell::Bool(*value),
        Field::Byte(value) => return set_integer(cell, value),
        Field::Short(value) => return set_integer(cell, value),
        Field::Int(value) => return set_integer(cell, value),
        Field::Long(value) => return set_integer(cell, value),
        Field::UByte(value) => return set_integer(cell, value),
        Field::UShort(value) => return set_integer(cell, value),
        Field::UInt(value) => return set_integer(cell, value),
        Field::Float16(value) => return set_float(cell, value),
        Field::Float(value) => return set_float(cell, value),
        Field::Double(value) => return set_float(cell, value),
        Field::Str(text) if text.len() > MAX_RECORD_BYTES => return Err(Fault::TooLarge),
        Field::Str(text) => Cell::Text(text.clone()),
        // An image or a sound beside the texts of a struct is no fault.
        Field::Bytes(bytes) => bytes.as_utf8().map_or(Cell::Null, |text| Cell::Text(text.into())),
        Field::ListInternal(list) => {
            Cell::List(list.elements().iter().map(converted).collect::<Result<_, _>>()?)
        }
        Field::Group(members) => {
            let members = members
                .get_column_iter()
                .map(|(name, value)| Ok((name.clone(), converted(value)?)));
            Cell::Object(members.collect::<Result<_, Fault>>()?)
        }
        Field::MapInternal(map) => {
            let members = map.entries().iter().map(|(key, value)| {
                Ok((converted(key)?.text().unwrap_or_default().into(), converted(value)?))
            });
            Cell::Object(members.collect::<Result<_, Fault>>()?)
        }
        // Decimals, dates, times and the largest integers, as the library prints them.
        other => Cell::Text(other.to_string()),
    };
    Ok(())
}
