//! Lines that have more in them than their text, so that scoring them whole would mislead.

use foldhash::HashSet;

use super::plain::{Split, is_blank_or_comment, split_kaldi, split_trn};
use super::quotes::unquoted;
use crate::lines::bare_line;

const TABLE: &str = "the lines seem to be the rows of a table; if so, end the file's name in .csv or \
                     give --format csv, and add --no-header";

/// What the lines of `head` seem to be, and the flags that say so.
pub(super) fn doubt(head: &str) -> Option<&'static str> {
    let lines = head.lines().map(bare_line).filter(|line| !is_blank_or_comment(line)).take(50);
    let lines: Vec<_> = lines.map(|line| unquoted(line).unwrap_or(line.into())).collect();
    let lines: Vec<_> = lines.iter().map(|line| &**line).collect();
    let is_record = |line: &str| {
        (line.starts_with("{\"") || line.starts_with("{'")) && line.trim_end().ends_with('}')
    };
    let after_colon: Split = |line| line.split_once(": ");
    // A comma before a digit groups a number, as in 1,000.
    let after_separator: Split = |line| {
        let is_in_number = |(id, rest): &(&str, &str)| {
            line[id.len()..].starts_with(',') && rest.starts_with(|c: char| c.is_ascii_digit())
        };
        line.split_once([',', ';', '|']).filter(|pair| !is_in_number(pair))
    };
    if lines.iter().filter(|line| is_record(line)).count() * 2 > lines.len() {
        Some("the lines seem to be JSON records; add --format jsonl if so")
    } else if is_markup(&lines) {
        Some("this seems to be XML, RTF or subtitles; save the texts alone, one a line")
    } else if column_count(&lines) > 2 {
        Some(TABLE)
    } else if have_ids(&lines, split_trn) {
        Some("each line seems to end with an id; add --format trn if so")
    } else if have_ids(&lines, split_kaldi) || have_ids(&lines, after_colon) {
        Some("each line seems to start with an id; add --format kaldi if so")
    } else if column_count(&lines) > 1 || have_ids(&lines, after_separator) {
        Some(TABLE)
    } else {
        None
    }
}

fn is_markup(lines: &[&str]) -> bool {
    const STARTS: [&str; 6] = ["<?xml", "<tstset", "<refset", "<srcset", "{\\rtf", "WEBVTT"];
    match lines {
        ["1", times, ..] if times.starts_with("00:") && times.contains(" --> ") => true,
        [first, ..] => STARTS.iter().any(|start| first.starts_with(start)),
        [] => false,
    }
}

/// How many columns tabs divide all the lines into alike, unless they hold only numbers.
pub(super) fn column_count(lines: &[&str]) -> usize {
    let tabs = |line: &str| line.matches('\t').count();
    let Some(most @ 1..) = lines.iter().map(|line| tabs(line.trim())).max() else { return 1 };
    let is_table = lines.len() > 1
        && lines.iter().all(|line| tabs(line) == tabs(lines[0]))
        && lines.iter().filter(|line| tabs(line.trim()) == most).count() * 2 > lines.len()
        && lines.iter().any(|line| has_words(line));
    if is_table { most + 1 } else { 1 }
}

fn has_words(text: &str) -> bool {
    let is_word =
        |piece: &str| piece.contains(char::is_alphabetic) && piece.parse::<f64>().is_err();
    text.split_whitespace().any(is_word)
}

/// Whether the lines have distinct ids, and text beside them.
fn have_ids(lines: &[&str], split: Split) -> bool {
    let is_id = |id: &str| {
        id.contains(|c: char| c.is_ascii_digit() || c == '_')
            && !id.starts_with('-')
            && id.ends_with(|c: char| c.is_ascii_alphanumeric())
            && id.chars().all(|c| c.is_ascii_alphanumeric() || "_-./#:+@".contains(c))
    };
    let pairs = lines.iter().map(|line| split(line).filter(|(id, _)| is_id(id)));
    let Some(pairs) = pairs.collect::<Option<Vec<_>>>() else { return false };
    let ids: HashSet<_> = pairs.iter().map(|(id, _)| *id).collect();
    let with_words = pairs.iter().filter(|(_, text)| has_words(text)).count();
    if with_words == 0 || ids.len() * 2 <= pairs.len() {
        return false;
    }
    // A few sentences may well start with "3", "2019" or "COVID-19", so few lines need more proof.
    let numbers: Option<Vec<u64>> = pairs.iter().map(|(id, _)| id.parse().ok()).collect();
    let stem = |id: &str| id.replace(|c: char| c.is_ascii_digit(), "");
    match (pairs.as_slice(), numbers) {
        ([(id, _)], _) => {
            id.starts_with("utt") || (id.len() >= 8 && id.len() - stem(id).len() >= 4)
        }
        (_, Some(numbers)) => {
            numbers.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1]))
                || pairs.iter().all(|(id, _)| id.len() > 4 || (id.len() > 1 && id.starts_with('0')))
                || (pairs.len() >= 20 && ids.len() == pairs.len())
        }
        ([(one, _), (other, _)], None) => {
            stem(one) == stem(other) || one.len().min(other.len()) >= 6
        }
        _ => true,
    }
}
