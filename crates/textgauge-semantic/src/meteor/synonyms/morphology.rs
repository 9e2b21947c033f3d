//! From an inflected English word to the senses of its base forms, by WordNet's rules.

use smallvec::SmallVec;

use super::wordnet::{Cursor, PARTS_OF_SPEECH};

const NOUN: u8 = 1;
const VERB: u8 = 1 << 1;
const ADJECTIVE: u8 = 1 << 2;

/// An ending, what replaces it, and in which parts of speech.
const RULES: [(&str, &str, u8); 18] = [
    ("s", "", NOUN | VERB),
    ("ses", "s", NOUN),
    ("ves", "f", NOUN),
    ("xes", "x", NOUN),
    ("zes", "z", NOUN),
    ("ches", "ch", NOUN),
    ("shes", "sh", NOUN),
    ("men", "man", NOUN),
    ("ies", "y", NOUN | VERB),
    ("es", "", VERB),
    ("ed", "e", VERB),
    ("ed", "", VERB),
    ("ing", "e", VERB),
    ("ing", "", VERB),
    ("er", "", ADJECTIVE),
    ("est", "", ADJECTIVE),
    ("er", "e", ADJECTIVE),
    ("est", "e", ADJECTIVE),
];

/// Appends the senses of `word` and of its base forms. If `is_careful`, it takes "as" and "boss" for
/// no plurals, as WordNet's own program does and NLTK does not.
pub(super) fn senses(word: &str, is_careful: bool, into: &mut Vec<u32>) {
    let mut word = SmallVec::<[u8; 32]>::from_slice(word.as_bytes());
    word.make_ascii_lowercase();
    let mut entry = Cursor::seek(&word);
    if entry.key() == &*word {
        (0..PARTS_OF_SPEECH).for_each(|part| entry.senses(part, false, into));
        entry.advance();
    }

    let is_singular = is_careful && (word.len() <= 2 || word.ends_with(b"ss"));
    let mut regular = if is_singular { !NOUN } else { u8::MAX };
    while let Some([b' ', base @ ..]) = entry.key().strip_prefix(&*word) {
        let parts =
            (0..PARTS_OF_SPEECH).map(|part| u8::from(entry.listing(part) > 0) << part).sum();
        add_base(base, parts, into);
        regular &= !parts;
        entry.advance();
    }
    for (ending, replacement, parts) in RULES {
        if parts & regular != 0
            && let Some(stem) = word.strip_suffix(ending.as_bytes())
        {
            let mut base = SmallVec::<[u8; 32]>::from_slice(stem);
            base.extend_from_slice(replacement.as_bytes());
            add_base(&base, parts & regular, into);
        }
    }
}

/// What `word` may be a regular form of, in the order of WordNet's own rules, which lack "ves".
pub(in crate::meteor) fn regular_bases(word: &str) -> impl Iterator<Item = String> {
    let rules = RULES.iter().filter(|(ending, ..)| *ending != "ves");
    rules.filter_map(move |(ending, with, _)| Some(format!("{}{with}", word.strip_suffix(ending)?)))
}

fn add_base(base: &[u8], parts: u8, into: &mut Vec<u32>) {
    let entry = Cursor::seek(base);
    if entry.key() == base {
        let parts = (0..PARTS_OF_SPEECH).filter(|part| parts >> part & 1 == 1);
        parts.for_each(|part| entry.senses(part, false, into));
    }
}
