//! SubRip (SRT) and WebVTT. One reader serves both, since files often mix their habits.
//!
//! A cue is an optional number or name, a line with its times, and its lines of text. Blank lines
//! part the cues. WebVTT also has blocks that are no cues.

use std::ops::Range;

use textgauge_core::{Error, Result};

use super::markup;
use super::timeline::{Timed, Timeline};
use crate::lines::{bare_line, next_line};
use crate::message::counted;
use crate::window::Window;
use crate::{Format, quoted};

const HEADER: &str = "WEBVTT";
const OTHER_BLOCKS: [&str; 4] = [HEADER, "NOTE", "STYLE", "REGION"];

/// The format of subtitles that start with `head`.
pub(in crate::formats) fn format_of(head: &str) -> Option<Format> {
    let mut lines = head.lines().map(bare_line).map(str::trim).filter(|line| !line.is_empty());
    let first = lines.next()?;
    if first.split_whitespace().next() == Some(HEADER) {
        return Some(Format::Vtt);
    }
    (is_number(first) && times(lines.next()?).is_some()).then_some(Format::Srt)
}

struct Cue {
    line: u64,
    seconds: Range<f64>,
    /// With their markup.
    lines: Vec<String>,
}

/// Adds the cues to `timeline`, and returns a note if it left some of their lines out.
pub(super) fn read(window: &mut Window, timeline: &mut Timeline) -> Result<Option<String>> {
    let cues = read_cues(window)?;
    // Live captions, such as YouTube's, time each word and show each line again as it scrolls up.
    let scrolls = cues.iter().flat_map(|cue| &cue.lines).any(|line| markup::has_word_times(line));
    let mut last_shown = None;
    let mut repeats = 0;
    for Cue { line, seconds, lines } in &cues {
        let mut shown: Vec<_> = lines.iter().map(|line| markup::plain(line)).collect();
        shown.retain(|line| !line.is_empty());
        let before = std::mem::replace(&mut last_shown, shown.last().cloned());
        let is_old = lines.first().is_some_and(|first| !markup::has_word_times(first));
        if scrolls && is_old && before.is_some() && shown.first() == before.as_ref() {
            shown.remove(0);
            repeats += 1;
        }
        if !shown.is_empty() {
            timeline.push(&Timed {
                line: *line,
                speaker: lines.iter().find_map(|line| markup::voice(line)).unwrap_or_default(),
                start: seconds.start,
                end: seconds.end,
                text: &shown.join(" "),
                ..Timed::default()
            });
        }
    }
    let note = || format!("{} that scrolling captions repeat left out", counted(repeats, "line"));
    Ok((repeats > 0).then(note))
}

fn read_cues(window: &mut Window) -> Result<Vec<Cue>> {
    let name = window.name.clone();
    let has_other_blocks = format_of(window.head()) != Some(Format::Srt);
    let mut cues: Vec<Cue> = Vec::new();
    // The lines since the last blank one or the last times. The last may be the next cue's name.
    let mut block = Block::default();
    while let Some(line) = next_line(window)? {
        let text = line.text.trim();
        if let Some(seconds) = times(text) {
            block.drop_name_of_cue();
            block.add_to(cues.last_mut(), has_other_blocks, &name)?;
            cues.push(Cue { line: line.number, seconds, lines: Vec::new() });
            block = Block { follows_times: true, ..Block::default() };
        } else if seems_times(text) {
            let problem = format!(
                "a cue's times look like 00:01:02,500 --> 00:01:04,000, but this is {}",
                quoted(text)
            );
            return Err(Error::file(name, line.number, problem));
        } else if !text.is_empty() {
            block.first_line.get_or_insert(line.number);
            block.lines.push(text.into());
        } else {
            std::mem::take(&mut block).add_to(cues.last_mut(), has_other_blocks, &name)?;
        }
    }
    block.add_to(cues.last_mut(), has_other_blocks, &name)?;
    Ok(cues)
}

#[derive(Default)]
struct Block {
    first_line: Option<u64>,
    lines: Vec<String>,
    follows_times: bool,
}

impl Block {
    /// Where the blank line between two cues is missing, only a number is taken for a name.
    fn drop_name_of_cue(&mut self) {
        let is_alone = self.lines.len() == 1 && !self.follows_times;
        self.lines.pop_if(|last| is_alone || is_number(last));
    }

    /// Text after a blank line still belongs to the `cue` before it, as players show it.
    fn add_to(self, cue: Option<&mut Cue>, has_other_blocks: bool, file: &str) -> Result<()> {
        let Some(first) = self.lines.first() else { return Ok(()) };
        let keyword = first.split_whitespace().next().unwrap_or_default();
        if has_other_blocks && !self.follows_times && OTHER_BLOCKS.contains(&keyword) {
            return Ok(());
        }
        let Some(cue) = cue else {
            let problem = format!("{} comes before the times of any cue", quoted(first));
            return Err(Error::file(file, self.first_line, problem));
        };
        cue.lines.extend(self.lines);
        Ok(())
    }
}

fn is_number(line: &str) -> bool {
    !line.is_empty() && line.bytes().all(|byte| byte.is_ascii_digit())
}

/// The times of a line such as `00:01.000 --> 00:04.000 align:start`.
fn times(line: &str) -> Option<Range<f64>> {
    let (start, rest) = line.split_once("-->")?;
    Some(seconds(start.trim())?..seconds(rest.split_whitespace().next()?)?)
}

/// Whether a line that gives no times was meant to.
fn seems_times(line: &str) -> bool {
    let Some((start, _)) = line.split_once("->") else { return false };
    let is_of_time = |c: char| c.is_ascii_digit() || ":,.- ".contains(c);
    start.contains(':') && start.contains([',', '.']) && start.chars().all(is_of_time)
}

/// `01:02:03,500`, where the hours and the fraction may be missing, and the comma a full stop.
fn seconds(time: &str) -> Option<f64> {
    let (clock, fraction) = time.split_once([',', '.']).unwrap_or((time, "0"));
    let parts: Vec<_> = clock.split(':').collect();
    if !matches!(parts.len(), 2 | 3) || !parts.iter().chain([&fraction]).all(|it| is_number(it)) {
        return None;
    }
    let whole = parts.iter().try_fold(0.0, |sum, it| Some(sum * 60.0 + it.parse::<f64>().ok()?))?;
    Some(whole + format!("0.{fraction}").parse::<f64>().ok()?)
}
