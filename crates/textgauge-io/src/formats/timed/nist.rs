//! CTM and STM, as the page "infmts" of NIST's SCTK defines them.

use textgauge_core::{Error, Result};

use super::timeline::{Timed, Timeline};
use crate::formats::line_ids::is_blank_or_comment;
use crate::lines::{Line, next_line};
use crate::quoted;
use crate::window::Window;

/// In place of a transcript. TED-LIUM has it in lower case.
const IGNORED: &str = "IGNORE_TIME_SEGMENT_IN_SCORING";

pub(super) fn read_ctm(window: &mut Window, timeline: &mut Timeline) -> Result<()> {
    for_each_record(window, |line| {
        if line.text.contains("<ALT_BEGIN>") {
            return Err("alternatives are not read from CTM; write { a / b } in an STM file".into());
        }
        let shape = "a CTM line has a recording, a channel, a start and a duration in seconds, one \
                     word and perhaps a confidence";
        timeline.push(&word(line).ok_or_else(|| unlike(shape, line))?);
        Ok(())
    })
}

pub(super) fn read_stm(window: &mut Window, timeline: &mut Timeline) -> Result<()> {
    for_each_record(window, |line| {
        let shape = "an STM line has a recording, a channel, a speaker, a start and an end in \
                     seconds, and the words";
        match segment(line).ok_or_else(|| unlike(shape, line))? {
            timed if timed.text.eq_ignore_ascii_case(IGNORED) => timeline.push_ignored(&timed),
            timed => {
                // Alternatives are known only between plain spaces.
                let words = Vec::from_iter(timed.text.split_whitespace()).join(" ");
                timeline.push(&Timed { text: &words, ..timed });
            }
        }
        Ok(())
    })
}

fn unlike(shape: &str, line: Line) -> String {
    format!("{shape}, but this is {}", quoted(line.text))
}

fn for_each_record(
    window: &mut Window,
    mut take: impl FnMut(Line) -> Result<(), String>,
) -> Result<()> {
    let name = window.name.clone();
    while let Some(line) = next_line(window)? {
        if !is_blank_or_comment(line.text.trim_start()) {
            take(line).map_err(|problem| Error::file(&name, line.number, problem))?;
        }
    }
    Ok(())
}

fn word(line: Line<'_>) -> Option<Timed<'_>> {
    let ([file, channel, start, duration, text], rest) = first_fields(line.text)?;
    // Anything else there is likely a second word, which would be lost.
    let is_confidence = |field: &str| field.parse::<f64>().is_ok() || field.contains("NA");
    if !rest.split_whitespace().next().is_none_or(is_confidence) {
        return None;
    }
    let start = seconds(start)?;
    let end = start + seconds(duration)?;
    Some(Timed { line: line.number, file, channel, start, end, text, ..Timed::default() })
}

fn segment(line: Line<'_>) -> Option<Timed<'_>> {
    let ([file, channel, speaker, start, end], rest) = first_fields(line.text)?;
    let (label, text) = split_label(rest).unwrap_or(("", rest));
    let start = seconds(start)?;
    let end = seconds(end)?;
    Some(Timed { line: line.number, file, channel, speaker, label, start, end, text })
}

/// A label such as `<o,f0,male>`, without its brackets, and the words after it.
fn split_label(transcript: &str) -> Option<(&str, &str)> {
    let ([first], words) = first_fields(transcript)?;
    let label = first.strip_prefix('<')?.strip_suffix('>')?;
    (!label.eq_ignore_ascii_case("unk")).then_some((label, words))
}

/// The first `N` fields of a line, and the rest of it.
fn first_fields<const N: usize>(line: &str) -> Option<([&str; N], &str)> {
    let mut rest = line.trim();
    let mut fields = [""; N];
    for field in &mut fields {
        (*field, rest) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
        rest = rest.trim_start();
    }
    (!fields.contains(&"")).then_some((fields, rest))
}

fn seconds(field: &str) -> Option<f64> {
    field.parse().ok().filter(|seconds: &f64| seconds.is_finite())
}
