//! Sentences whose entities come as a text: listed as JSON, or as words with spaces between.

use hashbrown::HashMap;
use textgauge_core::message::quoted;
use textgauge_core::{Error, Result, message};
use textgauge_text::{plain_nfc, remove_residue};

use super::lists::{self, Listed};
use super::tags::Span;

/// The entities of one sentence on both sides, each side sorted.
#[derive(Default)]
pub(super) struct Sides {
    pub(super) gold: Vec<Span>,
    pub(super) predicted: Vec<Span>,
    /// Whether the entities are told apart by their strings, for want of offsets.
    pub(super) is_by_text: bool,
    /// Whether the prediction is no list of entities, and so counts as an empty one.
    pub(super) is_unreadable: bool,
}

impl Sides {
    /// Reads two lists. `type_id` numbers the types, and under `unique` a string counts once.
    pub(super) fn of_lists(
        gold: &str,
        predicted: &str,
        unique: bool,
        mut type_id: impl FnMut(&str) -> u32,
    ) -> Result<Self> {
        let gold = lists::parse(gold).map_err(|error| Error::input(message!("gold: {}", error)))?;
        let predicted = lists::parse(&remove_residue(predicted).0);
        let is_unreadable = predicted.is_err();
        let predicted = predicted.unwrap_or_default();

        let all = || gold.iter().chain(&predicted);
        let is_by_text = all().any(|entity| entity.offsets.is_none());
        if is_by_text && all().any(|entity| entity.text.is_none()) {
            return Err(Error::input(
                "some entities have only offsets and others only a text, so they cannot be \
                 compared; give each span its text",
            ));
        }
        // A string is numbered, and then compared as a span at that number is.
        let mut numbers = HashMap::new();
        let mut spans = |entities: &[Listed]| {
            let mut spans = Vec::new();
            for Listed { kind, offsets, text } in entities {
                let [start, end] = offsets.filter(|_| !is_by_text).unwrap_or_else(|| {
                    let next = numbers.len();
                    [*numbers.entry(text.clone()).or_insert(next); 2]
                });
                spans.push(Span { start, end, kind: type_id(kind) });
            }
            spans.sort_unstable();
            if unique || !is_by_text {
                spans.dedup();
            }
            spans
        };
        Ok(Self { gold: spans(&gold), predicted: spans(&predicted), is_by_text, is_unreadable })
    }

    /// Reads two segmentations of one text, whose words are all of the type `kind`.
    pub(super) fn of_words(gold: &str, predicted: &str, kind: u32) -> Result<Self> {
        let (gold_text, gold) = words(gold, kind);
        let (predicted_text, predicted) = words(predicted, kind);
        if gold_text != predicted_text {
            let same = gold_text.chars().zip(predicted_text.chars()).take_while(|(a, b)| a == b);
            let start: usize = same.map(|(c, _)| c.len_utf8()).sum();
            return Err(Error::input(format!(
                "the two sides must differ only in their spaces, but the prediction goes on with {} \
                 where the gold text has {}",
                quoted(&predicted_text[start..]),
                quoted(&gold_text[start..])
            )));
        }
        Ok(Self { gold, predicted, ..Self::default() })
    }
}

/// `spaced` without its spaces, and where each word lies in that.
fn words(spaced: &str, kind: u32) -> (String, Vec<Span>) {
    let mut text = String::with_capacity(spaced.len());
    let mut spans = Vec::new();
    for word in plain_nfc(&remove_residue(spaced).0).split_whitespace() {
        let start = text.len();
        text.push_str(word);
        spans.push(Span { start, end: text.len(), kind });
    }
    (text, spans)
}
