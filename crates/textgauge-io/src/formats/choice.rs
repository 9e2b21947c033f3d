//! Which format a text file is read in.

use std::path::Path;

use super::{delimited, fairseq, icefall, json, line_ids, plain, resemblance, timed, wmt};
use crate::fields::count_wanted;
use crate::{Format, ReadOptions, Wanted};

/// The format that the user gave, else that of the file's name, else that of its first lines.
pub(super) fn text_format(
    path: &Path,
    head: &str,
    options: &ReadOptions,
    wanted: &[Wanted],
) -> Format {
    // Some programs export text under a workbook's name.
    let named = Format::of_path(path).filter(|it| !matches!(it, Format::Xlsx | Format::Parquet));
    match options.format {
        // These are given for the files that need them, and the others may be in any format.
        Some(given @ (Format::Kaldi | Format::Trn)) => {
            own_format(head, named, options, wanted).unwrap_or(given)
        }
        given => given.or(named).or_else(|| unmistakable(head)).unwrap_or_else(|| {
            let is_table = delimited::is_table(head, wanted)
                || (options.no_header && plain::may_be_table(head));
            if is_table { Format::Csv } else { Format::Lines }
        }),
    }
}

fn unmistakable(head: &str) -> Option<Format> {
    if json::starts(head) {
        Some(Format::Json)
    } else if wmt::starts(head) {
        Some(Format::Wmt)
    } else if fairseq::is_log(head) {
        Some(Format::Fairseq)
    } else if icefall::is_recogs(head) {
        Some(Format::Icefall)
    } else {
        timed::format_of(head)
    }
}

/// The format that the first lines show, where the user has given that of lines with ids.
fn own_format(
    head: &str,
    named: Option<Format>,
    options: &ReadOptions,
    wanted: &[Wanted],
) -> Option<Format> {
    let first = head.lines().find(|line| !line_ids::is_blank_or_comment(line)).unwrap_or_default();
    let first_word = first.split_whitespace().next().unwrap_or_default();
    let is_kaldi = options.format == Some(Format::Kaldi);
    let ends_with_id = line_ids::split_trn(first).is_some();
    // No id holds a separator, or is the name of a column.
    let starts_row = is_kaldi && first_word.contains([',', ';']);
    let starts_header = starts_row || count_wanted(&[first_word.into()], wanted) > 0;
    match named {
        Some(Format::Json | Format::Jsonl) if first_word.starts_with(['{', '[']) => named,
        Some(format) if format.is_timed() => named,
        Some(Format::Trn) if ends_with_id => named,
        Some(Format::Csv | Format::Tsv)
            if options.no_header || starts_row || delimited::is_table(head, wanted) =>
        {
            named
        }
        _ if starts_header && delimited::is_table(head, wanted) => Some(Format::Csv),
        _ => unmistakable(head).or_else(|| match resemblance::format_of_ids(head)? {
            Format::Trn => (!resemblance::is_id(first_word)).then_some(Format::Trn),
            kaldi => (!ends_with_id).then_some(kaldi),
        }),
    }
}
