//! Two ways to remove English articles from an answer.

use std::hint::select_unpredictable;

use textgauge_text::{CharClass, is_space};

fn is_article(word: &str) -> bool {
    ["a", "an", "the"].iter().any(|article| article.eq_ignore_ascii_case(word))
}

/// The length of the article with which some bytes end, or 0. `last` holds four of them in lower
/// case, the latest lowest, with 0 for any that is no ASCII letter. It takes no branch.
#[inline(always)]
fn length_of_article(last: u32) -> usize {
    let is =
        |article: &[u8; 4], mask: u32| usize::from(last & mask == u32::from_be_bytes(*article));
    is(b"\0\0\0a", 0xFFFF) + 2 * is(b"\0\0an", 0xFF_FFFF) + 3 * is(b"\0the", u32::MAX)
}

/// Removes an article only before a word. Elsewhere it is a letter or a name: "vitamin A", "A, C".
pub(super) fn remove_before_words(text: &str, into: &mut String) {
    let (mut last, mut copied) = (0, 0);
    for (end, byte) in text.bytes().enumerate() {
        let letter = select_unpredictable(byte.is_ascii_alphabetic(), byte | 0x20, 0);
        let length = length_of_article(last) * usize::from(letter == 0);
        last = last << 8 | u32::from(letter);
        if length > 0
            && let Some(rest) = text[end..].strip_prefix(is_space)
            && is_before_word(&text[..end - length], rest)
        {
            into.push_str(&text[copied..end - length]);
            copied = text.len() - rest.len();
        }
    }
    into.push_str(&text[copied..]);
}

/// Whether an article between these texts is a word by itself, and another word follows it.
fn is_before_word(before: &str, after: &str) -> bool {
    let is_word = |c| CharClass::of(c).intersects(CharClass::WORD);
    let is_unspaced = |c| CharClass::of(c).intersects(CharClass::UNSPACED);
    let mut opening = before.chars().rev().take_while(|&c| !is_space(c));
    let starts_word = before.ends_with([',', ';', ':', '—']) || !opening.any(is_word);
    let next = after.trim_start_matches(is_space);
    starts_word
        && !next.starts_with(is_unspaced)
        && next.chars().take_while(|&c| !is_space(c)).any(is_word)
}

/// Removes every article between the word boundaries of Python's regular expressions, as SQuAD does.
pub(super) fn remove_all(text: &str, into: &mut String) {
    let mut word_start = 0;
    for c in text.chars().chain([' ']) {
        if CharClass::of(c).intersects(CharClass::LETTER | CharClass::NUMBER) || c == '_' {
            into.push(c);
            continue;
        }
        if is_article(&into[word_start..]) {
            into.truncate(word_start);
            into.push(' ');
        }
        into.push(c);
        word_start = into.len();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The same rule, piece by piece.
    fn naively(text: &str) -> String {
        let pieces: Vec<_> = text.split_inclusive(is_space).collect();
        let without_article = |(at, piece): (usize, &&str)| {
            let bare = piece.trim_end_matches(is_space);
            let opening = bare.trim_end_matches(|c: char| c.is_ascii_alphabetic());
            let goes = is_article(&bare[opening.len()..])
                && is_before_word(opening, &pieces[at + 1..].concat());
            if goes { opening.to_owned() } else { piece.to_string() }
        };
        pieces.iter().enumerate().map(without_article).collect()
    }

    #[test]
    fn every_short_text_loses_the_articles_that_a_naive_search_finds() {
        let parts = ["a", "N", "The", " ", "\u{A0}", ",", "é", "猫", "("];
        for mut number in 0..parts.len().pow(5) {
            let mut text = String::new();
            for _ in 0..5 {
                text += parts[number % parts.len()];
                number /= parts.len();
            }
            let mut found = String::new();
            remove_before_words(&text, &mut found);
            assert_eq!(found, naively(&text), "{text:?}");
        }
    }
}
