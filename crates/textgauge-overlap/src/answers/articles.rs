//! Two ways to remove English articles from an answer.

use textgauge_text::articles::{for_each_article, is_article};
use textgauge_text::{CharClass, is_space};

/// Removes an article only before a word. Elsewhere it is a letter or a name: "vitamin A", "A, C".
pub(super) fn remove_before_words(text: &str, into: &mut String) {
    let mut copied = 0;
    for_each_article(text, |article| {
        if let Some(rest) = text[article.end..].strip_prefix(is_space)
            && is_before_word(&text[..article.start], rest)
        {
            into.push_str(&text[copied..article.start]);
            copied = text.len() - rest.len();
        }
    });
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
            // Texts are searched 64 bytes at a time.
            let mut text = "x".repeat(56 + number % 8) + " ";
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
