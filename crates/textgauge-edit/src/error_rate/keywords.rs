//! Which steps of an alignment concern the user's keywords.

use std::ops::Range;

use foldhash::HashMap;
use textgauge_text::{CharClass, Tokenizer, Tokens};

use super::reading::{Buffers, Reading, Unit};
use crate::symbols::symbols;
use crate::{EditCounts, Op};

/// The keywords, ready to be found in texts that one [`Reading`] has cleaned.
#[derive(Clone, Debug, Default)]
pub(super) struct Keywords {
    /// The first words of each keyword, as [`push_word`] joins them, and whether they are a whole one.
    beginnings: HashMap<String, bool>,
}

/// What a token is to the keywords of its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Outside,
    Starts,
    Continues,
}

/// Appends `word` in the form in which it is looked up, so that "Paris," is the keyword "paris".
fn push_word(word: &str, key: &mut String) {
    // These marks are part of names, such as C# and @home.
    let is_edge = |c| CharClass::of(c).contains(CharClass::PUNCTUATION) && !"#%@".contains(c);
    let bare = word.trim_matches(is_edge);
    key.extend(if bare.is_empty() { word } else { bare }.chars().flat_map(char::to_lowercase));
    key.push(' ');
}

impl Keywords {
    pub(super) fn new(keywords: impl Iterator<Item = String>, reading: &Reading) -> Self {
        let mut beginnings = HashMap::default();
        let mut buffers = Buffers::default();
        let mut words = Tokens::default();
        for keyword in keywords {
            Tokenizer::Mixed.split(reading.clean(&keyword, &mut buffers), &mut words);
            let mut key = String::new();
            for (at, word) in words.iter().enumerate() {
                push_word(word, &mut key);
                *beginnings.entry(key.clone()).or_default() |= at + 1 == words.len();
            }
        }
        Self { beginnings }
    }

    /// The bytes of the longest keyword that starts at each word of `text`.
    fn find(&self, text: &str) -> Vec<Range<usize>> {
        let mut words = Tokens::default();
        Tokenizer::Mixed.split(text, &mut words);
        let spans: Vec<_> = words.spans().collect();
        let mut key = String::new();
        let mut longest_at = |first: usize| {
            key.clear();
            let mut found = None;
            for span in &spans[first..] {
                push_word(&text[span.clone()], &mut key);
                match self.beginnings.get(&key) {
                    Some(true) => found = Some(spans[first].start..span.end),
                    Some(false) => {}
                    None => break,
                }
            }
            found
        };
        (0..spans.len()).filter_map(&mut longest_at).collect()
    }

    /// The role of each word or character that is aligned.
    fn roles(&self, tokens: &Tokens, unit: Unit) -> Vec<Role> {
        let mut characters = Tokens::default();
        let aligned = match unit {
            Unit::Words(_) => tokens,
            Unit::Characters { graphemes, .. } => {
                characters.reset(tokens.text());
                let mut start = 0;
                for character in symbols(tokens.text(), graphemes) {
                    characters.push(start..start + character.len());
                    start += character.len();
                }
                &characters
            }
        };
        let mut roles = vec![Role::Outside; aligned.len()];
        for bytes in self.find(tokens.text()) {
            for (place, role) in roles[aligned.overlapping(bytes)].iter_mut().enumerate() {
                *role = (*role).max(if place == 0 { Role::Starts } else { Role::Continues });
            }
        }
        roles
    }

    /// Counts the steps on a keyword of the reference, and the insertions that break one up or are
    /// part of a keyword themselves.
    pub(super) fn count(
        &self,
        ops: &[Op],
        reference: &Tokens,
        hypothesis: &Tokens,
        unit: Unit,
    ) -> EditCounts {
        let reference = self.roles(reference, unit);
        let hypothesis = self.roles(hypothesis, unit);
        let concerns_keyword = |&(op, from, to): &(Op, usize, usize)| match op {
            Op::Insert => {
                hypothesis[to] != Role::Outside || reference.get(from) == Some(&Role::Continues)
            }
            _ => reference[from] != Role::Outside,
        };
        let steps = crate::alignment::positions(ops).filter(concerns_keyword);
        EditCounts::of(&Vec::from_iter(steps.map(|(op, ..)| op)))
    }
}
