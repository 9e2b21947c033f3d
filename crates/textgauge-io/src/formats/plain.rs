//! One text a line: bare, after an id (Kaldi) or before one (trn).

use foldhash::HashSet;
use textgauge_core::{Error, Result};

use super::{Fields, Opened, Rows};
use crate::lines::{Line, next_line};
use crate::window::Window;
use crate::{Format, quoted};

type Split = fn(&str) -> Option<(&str, &str)>;

/// `certain` says that the user named the format.
pub(super) fn open(window: Window, format: Format, certain: bool) -> Opened {
    let split: Split = match format {
        Format::Kaldi => split_kaldi,
        Format::Trn => split_trn,
        _ => {
            let first_line = window.rest().lines().next().map(String::from);
            let resembles = if certain { None } else { resemblance(window.head()) };
            let file =
                Opened { bare: Some(0), resembles, first_line, ..Opened::new(format, ["text"]) };
            return file.followed_by(BareLines(window));
        }
    };
    let file = Opened { bare: Some(0), key: Some(1), ..Opened::new(format, ["text", "id"]) };
    file.followed_by(LinesWithIds(window, split))
}

struct BareLines(Window);

impl Rows for BareLines {
    fn lines(&mut self) -> Option<&mut Window> {
        Some(&mut self.0)
    }

    fn read(&mut self, fields: &mut Fields) -> Result<Option<u64>> {
        Ok(next_line(&mut self.0)?.map(|line| {
            fields.cells[0].set_text(line.text);
            line.number
        }))
    }
}

struct LinesWithIds(Window, Split);

impl Rows for LinesWithIds {
    fn read(&mut self, fields: &mut Fields) -> Result<Option<u64>> {
        while let Some(Line { number, text }) = next_line(&mut self.0)? {
            if is_blank_or_comment(text) {
                continue;
            }
            let Some((id, text)) = self.1(text) else {
                let problem = format!("a trn line ends with (an id), but this is {}", quoted(text));
                return Err(Error::file(&self.0.name, number, problem));
            };
            fields.cells[0].set_text(text);
            fields.cells[1].set_text(id);
            return Ok(Some(number));
        }
        Ok(None)
    }
}

/// sclite's comments start with two semicolons.
fn is_blank_or_comment(line: &str) -> bool {
    line.trim_start().is_empty() || line.starts_with(";;")
}

fn split_kaldi(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start_matches('\u{feff}').trim();
    Some(
        line.split_once(char::is_whitespace)
            .map_or((line, ""), |(id, text)| (id, text.trim_start())),
    )
}

fn split_trn(line: &str) -> Option<(&str, &str)> {
    let (text, id) = line.trim_end().strip_suffix(')')?.rsplit_once('(')?;
    Some((id.trim(), text.trim_start_matches('\u{feff}').trim()))
}

/// The format that these lines seem to have, in which case scoring them whole would mislead.
fn resemblance(head: &str) -> Option<Format> {
    let lines: Vec<_> = head.lines().filter(|line| !is_blank_or_comment(line)).take(50).collect();
    let is_record = |line: &str| {
        (line.starts_with("{\"") || line.starts_with("{'")) && line.trim_end().ends_with('}')
    };
    if lines.iter().filter(|line| is_record(line)).count() * 2 > lines.len() {
        Some(Format::Jsonl)
    } else if have_ids(&lines, split_trn) {
        Some(Format::Trn)
    } else if have_ids(&lines, split_kaldi) {
        Some(Format::Kaldi)
    } else {
        None
    }
}

/// Whether the lines have distinct ids, and text beside them.
fn have_ids(lines: &[&str], split: Split) -> bool {
    let is_id = |id: &str| {
        id.contains(|c: char| c.is_ascii_digit() || c == '_')
            && id.ends_with(|c: char| c.is_ascii_alphanumeric())
            && id.chars().all(|c| c.is_ascii_alphanumeric() || "_-./#:+@".contains(c))
    };
    let pairs = lines.iter().map(|line| split(line).filter(|(id, _)| is_id(id)));
    let Some(pairs) = pairs.collect::<Option<Vec<_>>>() else { return false };
    let ids: HashSet<_> = pairs.iter().map(|(id, _)| *id).collect();
    let with_words = pairs.iter().filter(|(_, text)| text.contains(char::is_alphabetic)).count();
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
