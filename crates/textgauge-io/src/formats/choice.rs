//! Which format a text file is read in.

use std::path::Path;

use super::{delimited, fairseq, icefall, json, plain};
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
            let confirmed = named.filter(|&named| confirms(head, named, options, wanted));
            confirmed.or_else(|| unmistakable(head)).unwrap_or(given)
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
    } else if fairseq::is_log(head) {
        Some(Format::Fairseq)
    } else {
        icefall::is_recogs(head).then_some(Format::Icefall)
    }
}

/// Whether the first lines are in the format that the file's name promises, and not ids with texts.
fn confirms(head: &str, named: Format, options: &ReadOptions, wanted: &[Wanted]) -> bool {
    let first = head.lines().find(|line| !plain::is_blank_or_comment(line)).unwrap_or_default();
    let first_word = first.split_whitespace().next().unwrap_or_default();
    match named {
        Format::Json | Format::Jsonl => first_word.starts_with(['{', '[']),
        Format::Trn => plain::split_trn(first).is_some(),
        _ => {
            let has_separator =
                options.format == Some(Format::Kaldi) && first_word.contains([',', ';']);
            options.no_header || has_separator || delimited::is_table(head, wanted)
        }
    }
}
