//! The tokens of WeNet's scoring script, when it scores by character.

use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

/// These marks vanish where a token would start, but not inside a run of ASCII.
const SKIPPED_MARKS: &str = "!,?、。！，；？：「」︰『』《》";

const COMMON_HAN: std::ops::RangeInclusive<char> = '\u{4E00}'..='\u{9FFF}';

fn is_gap(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\r' | '\n')
}

/// What a character is where a token may start.
enum Start {
    Skipped,
    /// A letter without case, which is a token by itself.
    Alone,
    /// It takes the ASCII that follows it.
    Run,
}

fn start_of(c: char) -> Start {
    if COMMON_HAN.contains(&c) {
        return Start::Alone;
    }
    if c.is_ascii_alphanumeric() {
        return Start::Run;
    }
    if is_gap(c) || SKIPPED_MARKS.contains(c) {
        return Start::Skipped;
    }
    match c.general_category() {
        GeneralCategory::SpaceSeparator | GeneralCategory::Unassigned => Start::Skipped,
        GeneralCategory::OtherLetter => Start::Alone,
        _ => Start::Run,
    }
}

/// The length of the run that `text` starts with. One that opens a tag ends with that tag.
fn run_length(text: &str, first: char) -> usize {
    for (at, c) in text.char_indices().skip(1) {
        if !c.is_ascii() || is_gap(c) {
            return at;
        }
        if first == '<' && c == '>' {
            return at + 1;
        }
    }
    text.len()
}

/// Appends `run` in capitals and without its tags. An unclosed tag takes the rest of the run.
fn push_run(mut run: &str, tokens: &mut String) {
    while !run.is_empty() {
        let (kept, tag) = run.split_once('<').unwrap_or((run, ""));
        tokens.extend(kept.chars().flat_map(char::to_uppercase));
        run = tag.split_once('>').map_or("", |(_, after)| after);
    }
}

/// Writes the tokens of `text` to `tokens`, with a space after each.
pub(super) fn spell_out(mut text: &str, tokens: &mut String) {
    tokens.clear();
    while let Some(first) = text.chars().next() {
        let mut taken = first.len_utf8();
        match start_of(first) {
            Start::Skipped => {}
            Start::Alone => tokens.extend([first, ' ']),
            Start::Run => {
                taken = run_length(text, first);
                push_run(&text[..taken], tokens);
                tokens.push(' ');
            }
        }
        text = &text[taken..];
    }
}
