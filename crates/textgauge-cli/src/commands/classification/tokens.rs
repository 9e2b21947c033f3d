//! The tokens beside the tags, which show whether two files hold the same sentences.

use textgauge::io::quoted;
use textgauge::text::Normalizer;
use textgauge::{Error, Result};

use super::conll::Tagged;

/// One column of a file, with a tab after each token and a line feed after each sentence.
#[derive(Default)]
pub(super) struct TokenColumn(String);

impl TokenColumn {
    pub(super) fn push(&mut self, token: &str) {
        self.0.extend(token.split(['\t', '\n']));
        self.0.push('\t');
    }

    pub(super) fn end_sentence(&mut self) {
        self.0.push('\n');
    }

    /// Whether it holds words, and not just numbering, placeholders or tags.
    pub(super) fn has_words(&self, is_tag: impl Fn(&str) -> bool) -> bool {
        let is_word = |token: &str| token.contains(char::is_alphabetic) && !is_placeholder(token);
        self.0.split(['\t', '\n']).any(|token| is_word(token) && !is_tag(token))
    }
}

fn is_placeholder(token: &str) -> bool {
    ["", "_", "<unk>", "[unk]", "unk"].iter().any(|known| known.eq_ignore_ascii_case(token))
}

/// Refuses the first sentence most of whose tokens differ, if both files have tokens.
pub(super) fn same_tokens(system: &Tagged, gold: &Tagged) -> Result<()> {
    let (Some(ours), Some(theirs)) = (&system.tokens, &gold.tokens) else { return Ok(()) };
    let (folding, mut buffers) =
        (Normalizer { nfc: true, lowercase: true }, [String::new(), String::new()]);
    let sentences = ours.0.split('\n').zip(theirs.0.split('\n')).enumerate();
    for (row, (ours, theirs)) in sentences.filter(|(_, (ours, theirs))| ours != theirs) {
        let [ours, theirs] =
            [ours, theirs].map(|text| text.split_terminator('\t').collect::<Vec<_>>());
        // The tags are as many, so one side's tokens are not those that were tagged.
        if ours.len() != theirs.len() {
            continue;
        }
        let [left, right] = &mut buffers;
        let differing = ours.iter().zip(&theirs).filter(|(a, b)| {
            !is_placeholder(a)
                && !is_placeholder(b)
                && folding.apply(a, left) != folding.apply(b, right)
        });
        if 2 * differing.count() > ours.len() {
            let problem = format!(
                "this sentence is {}, but the gold one is {} ({}, line {}); put both files in the \
                 same order, or remove the tokens from one to pair them as they are",
                quoted(&ours.join(" ")),
                quoted(&theirs.join(" ")),
                gold.name,
                gold.lines[row]
            );
            return Err(Error::file(&system.name, system.lines[row], problem));
        }
    }
    Ok(())
}
