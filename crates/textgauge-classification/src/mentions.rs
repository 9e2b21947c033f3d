//! Finds the label that an answer in prose names.

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};
use textgauge_text::CharClass;
use unicode_normalization::UnicodeNormalization;

use crate::Label;

/// Why an answer gives no prediction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Unclear {
    NoLabel,
    SeveralLabels,
}

/// Labels by their words, as a tree whose root is the first node.
pub(crate) struct LabelFinder {
    /// Sorted.
    labels: Vec<Label>,
    nodes: Vec<Node>,
}

#[derive(Default)]
struct Node {
    next: HashMap<String, usize>,
    /// The positions of the labels whose words lead here. `A` and `a` share a node.
    labels: Vec<usize>,
}

impl LabelFinder {
    pub(crate) fn new(mut labels: Vec<Label>) -> Self {
        labels.sort();
        labels.dedup();
        let mut nodes = vec![Node::default()];
        for (position, label) in labels.iter().enumerate() {
            let mut node = 0;
            for word in words(&folded(&label.to_string())) {
                let fresh = nodes.len();
                node = *nodes[node].next.entry(word.into()).or_insert(fresh);
                if node == fresh {
                    nodes.push(Node::default());
                }
            }
            nodes[node].labels.push(position);
        }
        Self { labels, nodes }
    }

    /// The one label that `answer` names. Where one lies inside another, only the longer counts.
    pub(crate) fn find(&self, answer: &str) -> Result<&Label, Unclear> {
        if let Some(label) = self.spelled_by(answer.trim()) {
            return Ok(label);
        }
        let answer = folded(answer);
        let words = words(&answer);
        let mut rest = &words[..];
        let mut found = None;
        while !rest.is_empty() {
            let (length, named) = self.longest_at_start(rest).unwrap_or((1, &[]));
            if named.iter().any(|label| found.get_or_insert(label) != &label) {
                return Err(Unclear::SeveralLabels);
            }
            rest = &rest[length..];
        }
        found.map(|&position| &self.labels[position]).ok_or(Unclear::NoLabel)
    }

    /// The label that is the whole of `answer`, as a text or as a number such as `1.0`.
    fn spelled_by(&self, answer: &str) -> Option<&Label> {
        let text = Label::from(answer);
        let position = self.labels.binary_search(&text);
        let position = position.or_else(|_| self.labels.binary_search(&text.reread()));
        position.ok().map(|position| &self.labels[position])
    }

    /// How many of `words` the longest label at their start takes, and which labels are spelled so.
    fn longest_at_start(&self, words: &[&str]) -> Option<(usize, &[usize])> {
        let mut node = &self.nodes[0];
        let mut longest = None;
        for (length, word) in (1..).zip(words) {
            let Some(&next) = node.next.get(*word) else { break };
            node = &self.nodes[next];
            if !node.labels.is_empty() {
                longest = Some((length, &node.labels[..]));
            }
        }
        longest
    }
}

/// `text` in lower case, and with the plain forms of full-width letters, minus signs and emoji.
fn folded(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    const EMOJI_STYLE: char = '\u{FE0F}';
    let plain = |c| if matches!(c, '\u{2010}' | '\u{2212}') { '-' } else { c };
    let text: String = text.nfkc().filter(|&c| c != EMOJI_STYLE).map(plain).collect();
    text.to_lowercase()
}

/// Cuts `text` into words, numbers and single other characters. `not_hate`, `not-hate` and
/// `**not** hate` give the same two words.
fn words(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let mut open_word = None;
    let mut before = ' ';
    let mut chars = text.char_indices().peekable();
    while let Some((at, c)) = chars.next() {
        let after = chars.peek().map_or(' ', |&(_, next)| next);
        let follows_word = CharClass::of(before).intersects(CharClass::WORD);
        let is_sign = c == '-' && after.is_ascii_digit() && !is_spaced_letter(before);
        let is_point = c == '.' && before.is_ascii_digit() && after.is_ascii_digit();
        let is_hyphen =
            c == '-' && follows_word && CharClass::of(after).intersects(CharClass::WORD);
        before = c;
        if is_spaced_letter(c) || is_sign || is_point {
            open_word.get_or_insert(at);
            continue;
        }
        words.extend(open_word.take().map(|start| &text[start..at]));
        if !(c.is_whitespace() || is_hyphen || matches!(c, '_' | '*')) {
            words.push(&text[at..at + c.len_utf8()]);
        }
    }
    words.extend(open_word.map(|start| &text[start..]));
    words
}

/// Whether `c` is a letter or digit of a script in which spaces show where a word ends. Korean has
/// spaces, but joins its endings to the word.
fn is_spaced_letter(c: char) -> bool {
    let class = CharClass::of(c);
    class.intersects(CharClass::WORD)
        && !class.intersects(CharClass::UNSPACED)
        && !('가'..='힣').contains(&c)
}
