//! Two ways to remove English articles from an answer.

use textgauge_text::{CharClass, is_space};

fn is_article(word: &str) -> bool {
    ["a", "an", "the"].iter().any(|article| article.eq_ignore_ascii_case(word))
}

/// Removes an article only before a word. Elsewhere it is a letter or a name: "vitamin A", "A, C".
pub(super) fn remove_before_words(text: &str, into: &mut String) {
    let is_word = |c| CharClass::of(c).intersects(CharClass::WORD);
    let is_unspaced = |c| CharClass::of(c).intersects(CharClass::UNSPACED);
    let mut pieces = text.split_inclusive(is_space);
    while let Some(piece) = pieces.next() {
        let bare = piece.trim_end_matches(is_space);
        let opening = bare.trim_end_matches(|c: char| c.is_ascii_alphabetic());
        let starts_word = || !opening.contains(is_word) || opening.ends_with([',', ';', ':', '—']);
        let stands_before_word = || {
            let next = pieces.clone().find(|next| !next.starts_with(is_space));
            next.is_some_and(|next| next.contains(is_word) && !next.starts_with(is_unspaced))
        };
        if is_article(&bare[opening.len()..]) && starts_word() && stands_before_word() {
            into.push_str(opening);
        } else {
            into.push_str(piece);
        }
    }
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
