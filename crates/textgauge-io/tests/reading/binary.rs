//! Workbooks and Parquet.

use crate::support::{file, sample};

fn content(name: &str) -> Vec<u8> {
    std::fs::read(sample(name)).unwrap()
}

#[cfg(any(feature = "parquet", feature = "xlsx"))]
fn the_six_segments() -> Vec<String> {
    file("a.csv", content("plain.csv")).read().texts()
}

#[test]
fn a_cut_file_or_a_missing_feature_is_an_error() {
    for (name, readable) in
        [("sheet.xlsx", cfg!(feature = "xlsx")), ("table.parquet", cfg!(feature = "parquet"))]
    {
        file("a", &content(name)[..700])
            .fails(&["a: ", if readable { "" } else { "cargo feature" }]);
    }
}

#[cfg(feature = "xlsx")]
#[test]
fn an_untidy_workbook_is_read_from_the_sheet_with_the_header() {
    let files = file("a.xlsx", content("untidy.xlsx"));
    assert_eq!(files.read().texts(), the_six_segments());
    assert!(files.read().notes[0].contains("sheet \"Run 7\""));
    files
        .with(|o| o.sheet = Some("broken".into()))
        .fails(&["line 3:", "null or absent"])
        .with(|o| o.sheet = Some("Run 8".into()))
        .fails(&["\"Run 8\"", "\"Run 7\""]);
}

#[cfg(feature = "xlsx")]
#[test]
fn a_merged_cell_fills_its_rows_and_a_second_header_is_no_segment() {
    file("a.xlsx", content("merged-cells.xlsx")).gives(&["a = x", "b = x", "c = ", "d = y"]);
}

#[cfg(feature = "xlsx")]
#[test]
fn a_workbook_that_unpacks_to_a_huge_cell_is_refused() {
    use std::io::Write;
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default().compression_level(Some(1));
    archive.start_file("xl/sharedStrings.xml", options).unwrap();
    archive.write_all(&vec![b'a'; textgauge_io::MAX_RECORD_BYTES + 1]).unwrap();
    file("a.xlsx", archive.finish().unwrap().into_inner()).fails(&["size limit of 64 MiB"]);
}

#[cfg(feature = "parquet")]
#[test]
fn parquet_has_paths_nulls_and_row_groups() {
    use crate::support::gzip;
    for bytes in [content("nested.parquet"), gzip(&content("nested.parquet"))] {
        let files =
            file("a", bytes).fails(&["\"out.choices.0.text\"", "\"doc.answers\""]).with(|o| {
                (o.hyp_field, o.ref_fields) =
                    (Some("out.choices.0.text".into()), vec!["doc.answers".into()]);
                o.group_field = Some("score".into());
            });
        let read = files.read();
        assert_eq!(read.texts(), the_six_segments());
        assert_eq!(read.ids, ["0", "1", "2", "3", "4", "5"]);
        assert_eq!(read.groups[..3], [Some("0.5".into()), None, Some("1".into())]);
    }
}

#[cfg(feature = "parquet")]
#[test]
fn a_flipped_bit_fails_the_checksum_of_its_page() {
    let mut bytes = content("checksums.parquet");
    file("a", &bytes).gives(&["the ferry leaves = a ferry leaves"]);
    let letter = bytes.windows(5).position(|word| word == b"ferry").unwrap();
    bytes[letter] ^= 1;
    file("a", &bytes).fails(&["checksum"]);
}
