//! The log of fairseq-generate: `S-n`, `T-n`, `H-n`, `D-n` and `P-n` lines among others.

use std::ops::Range;

use textgauge_core::{Error, Result};

use super::{Fields, Opened, Rows};
use crate::lines::next_line;
use crate::window::Window;
use crate::{Cell, Format};

/// `log2probs` holds the text of the `P-n` line.
const FIELDS: [&str; 5] = ["id", "source", "target", "hypothesis", "log2probs"];
const TAGS: &str = "STHDP";

pub(super) fn is_log(head: &str) -> bool {
    head.lines().take(1000).filter_map(tagged).any(|(tag, ..)| matches!(tag, 'H' | 'D'))
}

/// A line's letter, its sentence's number and what follows the tab.
fn tagged(line: &str) -> Option<(char, i64, &str)> {
    let tag = line.chars().next().filter(|&tag| TAGS.contains(tag))?;
    let rest = line[1..].strip_prefix('-')?;
    let (number, rest) = rest.split_once('\t').or((tag == 'T').then_some((rest, "")))?;
    Some((tag, number.parse().ok()?, rest))
}

/// One tagged line.
struct Logged {
    sentence: i64,
    tag: char,
    line: u64,
    /// Where its text lies among all the texts.
    text: Range<usize>,
}

/// Sentences are logged by length, so all are read and put back in their order.
pub(super) fn open(mut window: Window) -> Result<Opened> {
    let (mut texts, mut lines) = (String::new(), Vec::new());
    while let Some(line) = next_line(&mut window)? {
        let Some((tag, sentence, mut text)) = tagged(line.text) else { continue };
        if matches!(tag, 'H' | 'D') {
            // The score comes first, unless someone has cut it out.
            let (score, rest) = text.split_once('\t').unwrap_or((text, ""));
            text = if score.parse::<f64>().is_ok() { rest } else { text };
        }
        let start = texts.len();
        texts.push_str(text);
        lines.push(Logged { sentence, tag, line: line.number, text: start..texts.len() });
    }
    lines.sort_unstable_by_key(|logged| (logged.sentence, logged.line));
    let has = |tag| lines.iter().any(|logged| logged.tag == tag);
    let tags = ['S', 'T', if has('D') { 'D' } else { 'H' }, 'P'];
    let names = FIELDS.map(|name| if name == "target" && !has('T') { "" } else { name });
    let log = Log { name: window.name, texts, lines: lines.into_iter(), tags };
    Ok(Opened { key: Some(0), ..Opened::new(Format::Fairseq, names) }.followed_by(log))
}

struct Log {
    name: String,
    texts: String,
    lines: std::vec::IntoIter<Logged>,
    /// The tag of each field after the id.
    tags: [char; 4],
}

impl Rows for Log {
    fn read(&mut self, fields: &mut Fields) -> Result<Option<u64>> {
        let mut sentences =
            self.lines.as_slice().chunk_by(|one, other| one.sentence == other.sentence);
        let Some(lines @ [Logged { sentence, line, .. }, ..]) = sentences.next() else {
            return Ok(None);
        };
        fields.cells[0] = Cell::Integer(*sentence);
        for (tag, cell) in self.tags.iter().zip(&mut fields.cells[1..]) {
            let mut with_tag = lines.iter().filter(|logged| logged.tag == *tag);
            // The first of an n-best list counts.
            match with_tag.next() {
                Some(logged) => cell.set_text(&self.texts[logged.text.clone()]),
                None => *cell = Cell::Null,
            }
            if let ('S' | 'T', Some(again)) = (tag, with_tag.next()) {
                let problem =
                    format!("{tag}-{sentence} is repeated; give each run a log of its own");
                return Err(Error::file(&self.name, again.line, problem));
            }
        }
        let (line, count) = (*line, lines.len());
        self.lines.nth(count - 1);
        Ok(Some(line))
    }
}
