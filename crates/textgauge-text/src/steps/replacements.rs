//! Words and phrases, and what each becomes.

use foldhash::{HashMap, HashSet};

use super::splice::Splice;
use crate::punctuation::is_inside_word;
use crate::{CharClass, is_space};

/// Replaces whole words and phrases in one pass, the longest first. In a script without spaces, a
/// word may start and end at any letter.
///
/// ```
/// let words = textgauge_text::Replacements::new([("ok", "okay"), ("you know", "")]);
/// assert_eq!(words.apply("ok, you know a book").as_deref(), Some("okay, a book"));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Replacements {
    /// Every run of [`units`] that starts an entry, and its replacement if it is a whole entry.
    beginnings: HashMap<String, Option<String>>,
    /// These rule out most places faster.
    first_characters: HashSet<char>,
}

impl Replacements {
    /// Of two `pairs` for the same words, the later one counts.
    pub fn new<'a>(pairs: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let mut beginnings = HashMap::<String, Option<String>>::default();
        for (words, replacement) in pairs {
            let mut key = String::new();
            for unit in units(words.trim_matches(is_space)) {
                push_unit(unit, &mut key);
                beginnings.entry(key.clone()).or_default();
            }
            if let Some(whole) = beginnings.get_mut(&key) {
                *whole = Some(replacement.into());
            }
        }
        let first_characters = beginnings.keys().filter_map(|key| key.chars().next()).collect();
        Self { beginnings, first_characters }
    }

    /// The new text, if it holds any of the words.
    pub fn apply(&self, text: &str) -> Option<String> {
        let mut splice = Splice::new(text);
        let mut key = String::new();
        let mut at = 0;
        while let Some(unit) = units(&text[at..]).next() {
            let Some((len, replacement)) = self.longest_at(&text[at..], &mut key) else {
                at += unit.len();
                continue;
            };
            let mut end = at + len;
            if replacement.is_empty() && (at == 0 || text[..at].ends_with(' ')) {
                end += usize::from(text[end..].starts_with(' '));
            }
            let edited = splice.cut(at..end);
            edited.push_str(replacement);
            if replacement.is_empty() && end == text.len() {
                edited.truncate(edited.trim_end_matches(' ').len());
            }
            at = end;
        }
        splice.finish()
    }

    /// The length of the longest entry that starts `text`, and its replacement.
    fn longest_at(&self, text: &str, key: &mut String) -> Option<(usize, &str)> {
        self.first_characters.get(&text.chars().next()?)?;
        key.clear();
        let mut len = 0;
        let mut longest = None;
        for unit in units(text) {
            push_unit(unit, key);
            len += unit.len();
            let Some(entry) = self.beginnings.get(key) else { break };
            longest = entry.as_deref().map(|replacement| (len, replacement)).or(longest);
        }
        longest
    }
}

fn push_unit(unit: &str, key: &mut String) {
    key.push_str(if unit.starts_with(is_space) { " " } else { unit });
}

/// The pieces inside which no match starts or ends: a word, a run of whitespace, or any other
/// character with its marks.
fn units(mut text: &str) -> impl Iterator<Item = &str> {
    let is_spaced_letter = |c| {
        let class = CharClass::of(c);
        class.intersects(CharClass::WORD) && !class.intersects(CharClass::UNSPACED)
    };
    std::iter::from_fn(move || {
        let mut chars = text.char_indices();
        let (_, first) = chars.next()?;
        let goes_on = |&(at, c): &(usize, char)| match c {
            _ if is_space(first) => is_space(c),
            _ if !is_spaced_letter(first) => CharClass::of(c).contains(CharClass::MARK),
            '\'' | '’' => is_inside_word(&text[..at], c, &text[at + c.len_utf8()..]),
            _ => is_spaced_letter(c),
        };
        let len = chars.find(|next| !goes_on(next)).map_or(text.len(), |(at, _)| at);
        let (unit, rest) = text.split_at(len);
        text = rest;
        Some(unit)
    })
}
