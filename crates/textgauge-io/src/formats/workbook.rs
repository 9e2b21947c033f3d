//! Excel and OpenDocument workbooks.

use std::fmt::Display;
use std::io::{BufRead, BufReader, Cursor};

use calamine::{Data, Reader, SheetType, SheetVisible, Sheets};
use foldhash::HashMap;
use memchr::{memchr, memrchr};
use textgauge_core::message::{choice, option};
use textgauge_core::{Error, Message, Result, message};

use super::header::{self, Header, SEARCHED_ROWS};
use super::{Fields, Opened, Rows, guarded};
use crate::fields::normalized;
use crate::input::Input;
use crate::limits::{record_too_large, unpacks_too_large};
use crate::message::some_of;
use crate::{
    Cell, Format, MAX_FIELDS, MAX_RECORD_BYTES, MAX_UNPACKED_BYTES, ReadOptions, Wanted, quoted,
};

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;

/// A cell that is not blank, with its row and column from 0. Only such cells are kept, because a
/// stray one in a far corner would make a full grid huge.
type Placed = (u32, u32, Cell);

struct Sheet {
    name: String,
    cells: Vec<Placed>,
    header: Header,
    header_names: Vec<String>,
    merged: Merged,
}

/// For each cell that is merged with those below it, by row and column, the last row.
type Merged = HashMap<(u32, u32), u32>;

pub(super) fn open(input: Input, options: &ReadOptions, wanted: &[Wanted]) -> Result<Opened> {
    let file = input.name.clone();
    let content = input.read_whole()?;
    check_unpacked_size(&content).map_err(|problem| Error::file(&file, None, problem))?;
    let (sheet, has_others) = guarded(&file, || {
        choose_sheet(&content, options, wanted).map_err(|problem| Error::file(&file, None, problem))
    })?;
    let Sheet { name, mut cells, header, header_names: mut names, merged } = sheet;
    if options.no_header {
        let width = cells.iter().map(|cell| cell.1 as usize + 1).max();
        names = header::numbers(width.unwrap_or_default());
    } else {
        let above_data: usize = rows(&cells).take(header.row + 1).map(<[_]>::len).sum();
        cells.drain(..above_data);
        // Notes to the right of the table make no rows.
        cells.retain(|cell| (cell.1 as usize) < names.len());
    }
    let file = Opened::new(Format::Xlsx, names.iter().map(|name| name.trim()));
    let file = Opened { sheet: has_others.then_some(name), ..file };
    let (filled_to, header) =
        (vec![None; names.len()], if options.no_header { Vec::new() } else { names });
    Ok(file.followed_by(SheetRows { cells: cells.into_iter(), header, merged, filled_to }))
}

fn rows(cells: &[Placed]) -> impl Iterator<Item = &[Placed]> {
    cells.chunk_by(|one, other| one.0 == other.0)
}

/// The sheet that was named, else the one whose header holds the most wanted columns; and whether
/// there are others.
fn choose_sheet(
    content: &[u8],
    options: &ReadOptions,
    wanted: &[Wanted],
) -> Result<(Sheet, bool), Message> {
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(content)).map_err(|_| {
        "this is no workbook, or it is damaged or locked by a password; if it is a zip archive, unpack it"
    })?;
    let all = workbook.sheets_metadata().to_vec();
    let candidates = all.iter().filter(|sheet| match &options.sheet {
        Some(name) => normalized(name) == normalized(&sheet.name),
        None => sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible,
    });
    let mut best = Vec::<Sheet>::new();
    for candidate in candidates {
        let sheet = read_sheet(&mut workbook, &candidate.name, wanted)?;
        let rank = |sheet: &Sheet| (sheet.header.wanted, !sheet.cells.is_empty());
        best.retain(|other| rank(other) >= rank(&sheet) && !other.cells.is_empty());
        if best.iter().all(|other| rank(other) == rank(&sheet)) {
            best.push(sheet);
        }
    }
    if best.len() > 1 {
        let names = some_of(best.iter().map(|sheet| &sheet.name), 20);
        return Err(message!(
            "the data could be on any of the sheets {names}; choose with {}",
            choice("sheet", "NAME")
        ));
    }
    best.pop().map(|sheet| (sheet, all.len() > 1)).ok_or_else(|| {
        let (name, names) =
            (options.sheet.as_deref(), some_of(all.iter().map(|sheet| &sheet.name), 20));
        message!(
            "there is no sheet {}; {} can be {names}",
            name.map_or("in view".into(), quoted),
            option("sheet")
        )
    })
}

fn read_sheet(workbook: &mut Workbook, name: &str, wanted: &[Wanted]) -> Result<Sheet, String> {
    let mut cells = read_cells(workbook, name)?;
    cells.sort_by_key(|&(row, column, _)| (row, column));
    if cells.iter().any(|cell| cell.1 as usize >= MAX_FIELDS) {
        return Err(format!("the sheet is past the limit of {MAX_FIELDS} columns"));
    }
    let texts = |row: &[Placed]| {
        let mut texts = vec![String::new(); row[row.len() - 1].1 as usize + 1];
        for (_, column, cell) in row {
            texts[*column as usize] = cell.text().unwrap_or_default().into();
        }
        texts
    };
    let first_rows: Vec<_> = rows(&cells).take(SEARCHED_ROWS).map(texts).collect();
    let header = header::find(&first_rows, wanted);
    let header_names = first_rows.into_iter().nth(header.row).unwrap_or_default();
    // This reads the sheet again, so only if it could matter.
    let has_gaps = rows(&cells).skip(header.row).any(|row| row.len() < header.width);
    let merged = if has_gaps { read_merged(workbook, name)? } else { Merged::default() };
    Ok(Sheet { name: name.into(), cells, header, header_names, merged })
}

fn read_merged(workbook: &mut Workbook, sheet: &str) -> Result<Merged, String> {
    let regions = match workbook {
        Sheets::Xlsx(workbook) => workbook.merge_cells_by_sheet_name(sheet).map_err(damaged)?,
        Sheets::Xls(workbook) => workbook.merge_cells_by_sheet_name(sheet).map_err(damaged)?,
        _ => Vec::new(),
    };
    Ok(regions.into_iter().map(|region| (region.start, region.end.0)).collect())
}

fn read_cells(workbook: &mut Workbook, sheet: &str) -> Result<Vec<Placed>, String> {
    let (mut cells, mut text_bytes) = (Vec::new(), 0);
    if let Sheets::Xlsx(workbook) = workbook {
        let mut reader = workbook.worksheet_cells_reader(sheet).map_err(damaged)?;
        while let Some(found) = reader.next_cell_with_formula().map_err(damaged)? {
            // A formula that no spreadsheet has computed has no value yet.
            let uncomputed = found.formula.is_some() && found.value == calamine::DataRef::Empty;
            let cell = if uncomputed { Some(Cell::Null) } else { cell(found.value.into()) };
            // The file holds a text once, however many cells have it.
            text_bytes += if let Some(Cell::Text(text)) = &cell { text.len() } else { 0 };
            if text_bytes > MAX_UNPACKED_BYTES {
                return Err(unpacks_too_large());
            }
            cells.extend(cell.map(|cell| (found.pos.0, found.pos.1, cell)));
        }
    } else {
        let range = workbook.worksheet_range(sheet).map_err(damaged)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, data) in range.used_cells() {
            cells.extend(
                cell(data.clone()).map(|cell| (top + row as u32, left + column as u32, cell)),
            );
        }
    }
    Ok(cells)
}

/// The cell as the sheet shows it without a number format, unless it is blank.
fn cell(data: Data) -> Option<Cell> {
    /// Whole numbers up to this are exact.
    const EXACT: f64 = (1u64 << 53) as f64;
    Some(match data {
        Data::Empty => return None,
        Data::String(text) if text.trim().is_empty() => return None,
        Data::String(text) if text.contains("\r\n") => Cell::Text(text.replace("\r\n", "\n")),
        Data::String(text) | Data::DateTimeIso(text) | Data::DurationIso(text) => Cell::Text(text),
        Data::Int(value) => Cell::Integer(value),
        Data::Float(value) if value.fract() == 0.0 && value.abs() <= EXACT => {
            Cell::Integer(value as i64)
        }
        Data::Float(value) => Cell::Decimal { value, spelling: as_shown(value) },
        Data::Bool(value) => Cell::Bool(value),
        Data::DateTime(moment) => {
            let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
            let date = format!("{year}-{month:02}-{day:02}");
            let time = format!("{hour:02}:{minute:02}:{second:02}");
            Cell::Text(match moment.as_f64() {
                ..1.0 => time,
                days if days.fract() == 0.0 => date,
                _ => format!("{date} {time}"),
            })
        }
        // #N/A and its like: whatever text was there is lost.
        Data::Error(_) => Cell::Null,
    })
}

/// A sheet shows 15 digits, so that `=0.1+0.2` is 0.3.
fn as_shown(value: f64) -> String {
    format!("{value:.14e}").parse().unwrap_or(value).to_string()
}

fn damaged(cause: impl Display) -> String {
    format!("the workbook cannot be read: {}", cause.to_string().escape_debug())
}

/// Unpacks a zipped workbook without keeping it, since the sizes that it declares may be false.
fn check_unpacked_size(content: &[u8]) -> Result<(), String> {
    let Ok(mut archive) = zip::ZipArchive::new(Cursor::new(content)) else { return Ok(()) };
    if archive.decompressed_size().is_some_and(|size| size > MAX_UNPACKED_BYTES as u128) {
        return Err(unpacks_too_large());
    }
    let mut total = 0;
    for index in 0..archive.len() {
        let member = archive.by_index(index).map_err(damaged)?;
        let (mut member, mut since_tag) = (BufReader::with_capacity(64 << 10, member), 0);
        while let block @ [_, ..] = member.fill_buf().map_err(damaged)? {
            let length = block.len();
            total += length;
            if since_tag + memchr(b'<', block).unwrap_or(length) > MAX_RECORD_BYTES {
                return Err(record_too_large());
            } else if total > MAX_UNPACKED_BYTES {
                return Err(unpacks_too_large());
            }
            since_tag = memrchr(b'<', block).map_or(since_tag + length, |tag| length - tag);
            member.consume(length);
        }
    }
    Ok(())
}

struct SheetRows {
    cells: std::vec::IntoIter<Placed>,
    header: Vec<String>,
    merged: Merged,
    /// For each column, the last row of the merged cell that it showed last.
    filled_to: Vec<Option<u32>>,
}

impl SheetRows {
    /// Batches that are pasted one under another each bring their header.
    fn is_header(&self, row: &[Placed]) -> bool {
        let is_name = |(_, column, cell): &Placed| matches!(cell, Cell::Text(text) if self.header.get(*column as usize) == Some(text));
        row.len() > 1 && row.iter().all(is_name)
    }
}

impl Rows for SheetRows {
    fn read(&mut self, fields: &mut Fields) -> Result<Option<u64>> {
        let (row, length) = loop {
            let Some(cells) = rows(self.cells.as_slice()).next() else { return Ok(None) };
            let (row, length) = (cells[0].0, cells.len());
            if !self.is_header(cells) {
                break (row, length);
            }
            self.cells.nth(length - 1);
        };
        for (field, cell) in fields.cells.iter_mut().enumerate() {
            if fields.used[field] && self.filled_to[field] < Some(row) {
                cell.clear_text();
            }
        }
        for (_, column, value) in self.cells.by_ref().take(length) {
            if let Some(cell) = fields.cells.get_mut(column as usize) {
                *cell = value;
                self.filled_to[column as usize] = self.merged.get(&(row, column)).copied();
            }
        }
        Ok(Some(u64::from(row) + 1))
    }
}
