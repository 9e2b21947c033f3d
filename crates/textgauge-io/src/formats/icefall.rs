//! icefall's `recogs-*.txt`: a line `id:<tab>ref=['A', 'B']`, and one like it with `hyp=`.

use textgauge_core::{Error, Result};

use super::{Fields, Opened, Rows};
use crate::lines::{bare_line, next_line};
use crate::printed::spelled_list;
use crate::window::Window;
use crate::{Format, quoted};

/// The tags of the two lines, which are the first two fields.
const SIDES: [&str; 2] = ["ref", "hyp"];
const ID_FIELD: usize = 2;

pub(super) fn is_recogs(head: &str) -> bool {
    let first = head.lines().map(bare_line).find(|line| !line.trim().is_empty());
    first.and_then(tagged).is_some_and(|(_, tag, _)| SIDES.contains(&tag))
}

/// A line's id, its tag and what follows `=`.
fn tagged(line: &str) -> Option<(&str, &str, &str)> {
    let (id, rest) = line.split_once(":\t").or_else(|| line.split_once(": "))?;
    let (tag, value) = rest.trim_start().split_once('=')?;
    Some((id, tag, value))
}

pub(super) fn open(window: Window) -> Opened {
    let separator = if lists_characters(window.head()) { "" } else { " " };
    let file = Opened::new(Format::Icefall, [SIDES[0], SIDES[1], "id"]);
    Opened { key: Some(ID_FIELD), ..file }.followed_by(Recogs { window, separator })
}

/// Recipes for Chinese and its neighbours list characters. Single Latin letters or digits may be
/// words that were spoken.
fn lists_characters(head: &str) -> bool {
    const THAI_AND_LATER: char = '\u{e00}';
    let references = head.lines().filter_map(tagged).filter(|(_, tag, _)| *tag == SIDES[0]);
    let tokens: Vec<_> =
        references.filter_map(|(.., value)| spelled_list(value)).flatten().collect();
    tokens.iter().all(|token| token.chars().count() == 1)
        && tokens.iter().any(|token| token.starts_with(|c| c >= THAI_AND_LATER))
}

struct Recogs {
    window: Window,
    /// What stands between the tokens of a text.
    separator: &'static str,
}

/// One side of an utterance.
struct Transcript {
    line: u64,
    id: String,
    field: usize,
    text: String,
}

impl Recogs {
    fn next_transcript(&mut self) -> Result<Option<Transcript>> {
        while let Some(line) = next_line(&mut self.window)? {
            let parts = tagged(line.text);
            let is_times = parts.is_some_and(|(_, tag, _)| tag.starts_with("timestamp"));
            if is_times || line.text.trim().is_empty() {
                continue;
            }
            let transcript = parts.and_then(|(id, tag, value)| {
                let field = SIDES.iter().position(|side| *side == tag)?;
                // Some recipes join the words themselves.
                let is_list = value.starts_with("['") || value.starts_with("[\"") || value == "[]";
                let text =
                    if is_list { spelled_list(value)?.join(self.separator) } else { value.into() };
                Some(Transcript { line: line.number, id: id.into(), field, text })
            });
            if transcript.is_some() {
                return Ok(transcript);
            }
            let number = line.number;
            let problem = format!(
                "a line of icefall has an id, then ref= or hyp= and the words, but this is {}",
                quoted(line.text)
            );
            return Err(Error::file(&self.window.name, number, problem));
        }
        Ok(None)
    }
}

impl Rows for Recogs {
    fn read(&mut self, fields: &mut Fields) -> Result<Option<u64>> {
        let Some(first) = self.next_transcript()? else { return Ok(None) };
        let is_partner = |other: &Transcript| other.id == first.id && other.field != first.field;
        let Some(second) = self.next_transcript()?.filter(is_partner) else {
            let lacking = SIDES[1 - first.field];
            let problem = format!("no line with {lacking}= follows for {}", quoted(&first.id));
            return Err(Error::file(&self.window.name, first.line, problem));
        };
        fields.cells[first.field].set_text(&first.text);
        fields.cells[second.field].set_text(&second.text);
        fields.cells[ID_FIELD].set_text(&first.id);
        Ok(Some(first.line))
    }
}
