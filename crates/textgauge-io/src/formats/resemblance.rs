//! Lines that have more in them than their text, so that scoring them whole would mislead.

use std::borrow::Cow;

use foldhash::HashSet;

use textgauge_core::message::{choice, option, switch};
use textgauge_core::{Message, message};

use super::line_ids::{Split, is_blank_or_comment, split_kaldi, trn_split};
use super::quotes::unquoted;
use crate::Format;
use crate::lines::bare_line;

fn seem_a_table() -> Message {
    message!(
        "the lines seem to be the rows of a table; if so, add {}, and name its columns by number, \
         any ids with {}",
        switch("no_header"),
        option("id_field")
    )
}

/// What the lines of `head` seem to be, and what to do about it.
pub(super) fn doubt(head: &str) -> Option<Message> {
    let lines = first_lines(head);
    let lines: Vec<_> = lines.iter().map(|line| &**line).collect();
    let is_record = |line: &str| {
        (line.starts_with("{\"") || line.starts_with("{'")) && line.trim_end().ends_with('}')
    };
    if lines.iter().filter(|line| is_record(line)).count() * 2 > lines.len() {
        Some(
            "the lines seem to be records, but among other lines or as Python prints them; if so, \
             save the records alone, as JSON Lines"
                .into(),
        )
    } else if is_markup(&lines) {
        Some("this seems to be XML or RTF; save the texts alone, one a line".into())
    } else if column_count(&lines) > 2 {
        Some(seem_a_table())
    } else if let Some(format) = format_of_ids(head) {
        Some(match format {
            Format::Trn => {
                message!("each line seems to end with an id; add {} if so", choice("format", "trn"))
            }
            _ => message!(
                "each line seems to start with an id; add {} if so",
                choice("format", "kaldi")
            ),
        })
    } else {
        are_rows(&lines).then(seem_a_table)
    }
}

/// trn or Kaldi's format, if the lines of `head` end or start with ids.
pub(super) fn format_of_ids(head: &str) -> Option<Format> {
    let lines = first_lines(head);
    let lines: Vec<_> = lines.iter().map(|line| &**line).collect();
    if have_ids(&lines, trn_split(lines.iter().copied())) {
        Some(Format::Trn)
    } else {
        have_ids(&lines, split_kaldi).then_some(Format::Kaldi)
    }
}

/// Whether tabs divide the lines of `head`, or another separator follows an id on each.
pub(super) fn has_columns(head: &str) -> bool {
    are_rows(&Vec::from_iter(first_lines(head).iter().map(|line| &**line)))
}

fn first_lines(head: &str) -> Vec<Cow<'_, str>> {
    let lines = head.lines().map(bare_line).filter(|line| !is_blank_or_comment(line)).take(50);
    lines.map(|line| unquoted(line).unwrap_or(line.into())).collect()
}

fn are_rows(lines: &[&str]) -> bool {
    // A comma before a digit groups a number, as in 1,000.
    let after_separator: Split = |line| {
        let is_in_number = |(id, rest): &(&str, &str)| {
            line[id.len()..].starts_with(',') && rest.starts_with(|c: char| c.is_ascii_digit())
        };
        line.split_once([',', ';', '|']).filter(|pair| !is_in_number(pair))
    };
    column_count(lines) > 1 || have_ids(lines, after_separator)
}

fn is_markup(lines: &[&str]) -> bool {
    const STARTS: [&str; 5] = ["<?xml", "<tstset", "<refset", "<srcset", "{\\rtf"];
    lines.first().is_some_and(|first| STARTS.iter().any(|start| first.starts_with(start)))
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

/// Whether `word` is written as ids are, in any script. Those of YouTube may start with a hyphen,
/// while `@user7` is how a post starts.
pub(super) fn is_id(word: &str) -> bool {
    let has_underscore = word.contains('_');
    // The accents and signs of many scripts are no letters.
    let belongs = |c: char| {
        c.is_alphanumeric()
            || "_-./#:+@".contains(c)
            || (has_underscore && !c.is_ascii() && !c.is_whitespace())
    };
    // Neither "1." nor "2019年" is an id.
    let ends_well =
        word.ends_with(|c: char| c.is_ascii_alphanumeric() || (c == '-' && word.len() > 8));
    let is_negative = word.starts_with('-') && !word.contains(char::is_alphabetic);
    let is_recording = [".wav", ".flac", ".mp3"].iter().any(|ending| word.ends_with(ending));
    (has_underscore || is_recording || word.contains(|c: char| c.is_ascii_digit()))
        && !is_negative
        && !word.starts_with('@')
        && (has_underscore || ends_well)
        && word.chars().all(belongs)
}

fn without_digits(id: &str) -> String {
    id.replace(|c: char| c.is_ascii_digit(), "")
}

/// Whether at least half of the lines have distinct ids, and text beside them.
fn have_ids(lines: &[&str], split: Split) -> bool {
    let pairs = lines.iter().filter_map(|line| split(line)).filter(|(id, _)| is_id(id));
    let (ids, texts): (Vec<_>, Vec<_>) = pairs.unzip();
    let distinct = HashSet::from_iter(&ids).len();
    if ids.len() * 2 < lines.len()
        || distinct * 2 <= ids.len()
        || !texts.iter().any(|text| has_words(text))
    {
        return false;
    }
    // A few sentences may well start with "3", "2019" or "COVID-19", so few lines need more proof,
    // and so do lines of which only some start like that.
    let is_on_all = ids.len() == lines.len();
    let numbers: Option<Vec<u64>> = ids.iter().map(|id| id.parse().ok()).collect();
    let are_alike = || ids.iter().all(|id| without_digits(id) == without_digits(ids[0]));
    let are_long = || ids.iter().all(|id| id.len() >= 6);
    let is_on_nearly_all = ids.len() >= 5 && ids.len() * 5 >= lines.len() * 4;
    match (ids.as_slice(), numbers) {
        ([id], _) => {
            let digits = id.len() - without_digits(id).len();
            id.starts_with("utt") || (is_on_all && id.len() >= 8 && digits >= 4)
        }
        (_, Some(numbers)) => {
            let is_padded = |id: &&str| id.len() > 4 || (id.len() > 1 && id.starts_with('0'));
            let count_up = numbers.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1]));
            let are_many = ids.len() >= 20 && distinct == ids.len();
            ids.iter().all(is_padded) || ((is_on_all || is_on_nearly_all) && (count_up || are_many))
        }
        _ => (is_on_all && ids.len() > 2) || is_on_nearly_all || are_alike() || are_long(),
    }
}
