//! What the tool's `-norm` does to English text, oddities included.

use foldhash::HashMap;

/// The words that keep a full stop, and whether each does so only before a number.
#[derive(Debug)]
pub(super) struct Abbreviations(HashMap<String, bool>);

impl Abbreviations {
    pub(super) fn new(list: &str) -> Self {
        let lines = list.lines().filter(|line| !line.starts_with('#'));
        let entries = lines.filter_map(|line| {
            Some((line.split_whitespace().next()?.into(), line.contains("#NUMERIC_ONLY#")))
        });
        Self(entries.collect())
    }
}

/// The tool knows Latin and Cyrillic letters. Any other character is a token by itself.
fn is_letter(c: char) -> bool {
    matches!(
        c as u32,
        0x41..=0x5A | 0x61..=0x7A | 0xC0..=0xD6 | 0xD8..=0xF6 | 0xF8..=0x17E | 0x400..=0x527
            | 0x1D00..=0x1D7F | 0xA640..=0xA66E | 0xA67E..=0xA697
    )
}

fn is_digit(c: char) -> bool {
    c.is_ascii_digit()
}

fn is_alphanumeric(c: char) -> bool {
    is_letter(c) || is_digit(c)
}

/// The tokens of `text`, with one space between each two.
pub(super) fn retokenize(text: &str, abbreviations: &Abbreviations) -> String {
    let mut text = detach_symbols(text);
    replace(&mut text, ',', " , ", |a, b| !is_digit(a) && !is_digit(b));
    replace(&mut text, ',', " , ", |a, b| is_digit(a) && !is_digit(b));
    replace(&mut text, ',', " , ", |a, b| !is_digit(a) && is_digit(b));
    let mut text = text.replace("''", " \" ").replace("--", "-");
    replace(&mut text, '-', " ", |a, b| (is_alphanumeric(a) || a == '.') && is_alphanumeric(b));
    replace(&mut text, '\'', " ' ", |a, b| !is_letter(a) && !is_letter(b));
    replace(&mut text, '\'', " ' ", |a, b| !is_alphanumeric(a) && is_letter(b));
    replace(&mut text, '\'', " ' ", |a, b| is_letter(a) && !is_letter(b));
    replace(&mut text, '\'', " '", |a, b| is_letter(a) && is_letter(b));
    replace(&mut text, '\'', " '", |a, b| is_digit(a) && b == 's');

    let words: Vec<_> = text.split_whitespace().collect();
    let with_next = words.iter().zip(words.iter().skip(1).chain(&[""]));
    with_next
        .map(|(word, next)| settle_full_stop(word, next, abbreviations))
        .collect::<Vec<_>>()
        .join(" ")
}

/// Sets symbols and runs of full stops apart, and makes quotes and dashes plain.
fn detach_symbols(text: &str) -> String {
    let mut spaced = String::from(" ");
    for (at, c) in text.char_indices() {
        let (follows_dot, precedes_dot) =
            (text[..at].ends_with('.'), text[at + c.len_utf8()..].starts_with('.'));
        match c {
            '.' if precedes_dot && !follows_dot => spaced.push_str(" ."),
            '.' if follows_dot && !precedes_dot => spaced.push_str(". "),
            '`' | '‘' | '’' => spaced.push('\''),
            '“' | '”' => spaced.push_str(" \" "),
            '–' => spaced.push_str(" - "),
            _ if is_alphanumeric(c) || "\t .',-".contains(c) => spaced.push(c),
            _ => spaced.extend([' ', c, ' ']),
        }
    }
    spaced + " "
}

/// Replaces each `mark` whose neighbours `fit`. As in the tool, the one after is then used up, and
/// is no neighbour of the next mark: "a-b-c" becomes "a b-c".
fn replace(text: &mut String, mark: char, with: &str, fit: impl Fn(char, char) -> bool) {
    let (mut replaced, mut copied, mut used) = (String::new(), 0, 0);
    for (at, _) in text.match_indices(mark) {
        let before = text.get(used..at).and_then(|free| free.chars().next_back());
        if let Some((before, after)) = before.zip(text[at + 1..].chars().next())
            && fit(before, after)
        {
            replaced.extend([&text[copied..at], with]);
            (copied, used) = (at + 1, at + 1 + after.len_utf8());
        }
    }
    if copied > 0 {
        *text = replaced + &text[copied..];
    }
}

/// An acronym loses its full stops, and one that ends a sentence comes off.
fn settle_full_stop(word: &str, next: &str, abbreviations: &Abbreviations) -> String {
    let Some(stem) = word.strip_suffix('.').filter(|stem| !stem.is_empty() && !stem.ends_with('.'))
    else {
        return word.into();
    };
    if stem.contains('.') && stem.contains(is_letter) {
        return stem.replace('.', "");
    }
    let is_listed = abbreviations
        .0
        .get(stem)
        .is_some_and(|&needs_number| !needs_number || next.starts_with(is_digit));
    if is_listed || next.starts_with(|c: char| c.is_ascii_lowercase()) {
        word.into()
    } else {
        format!("{stem} .")
    }
}
