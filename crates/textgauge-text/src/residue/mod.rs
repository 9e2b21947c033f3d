//! Removes what a model or its tools leave around an answer: reasoning, control tokens, subword
//! marks and invisible marks. Each rule looks at one text alone, so shards agree.

mod control;
mod reasoning;
mod sieve;
mod subwords;

use std::borrow::Cow;

pub use sieve::first_with_possible_residue;

bitflags::bitflags! {
    /// The kinds of residue that a text holds.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Residue: u8 {
        /// A block of reasoning, such as `<think>…</think>`.
        const REASONING = 1;
        /// Reasoning that never ends, as when a model runs out of tokens. It leaves no answer.
        const UNCLOSED_REASONING = 1 << 1;
        /// A token such as `<|im_end|>`, `</s>` or one of Whisper's time stamps, but not `<unk>`.
        const CONTROL_TOKENS = 1 << 2;
        /// The `@@` of byte-pair encoding, or SentencePiece's `▁`.
        const SUBWORD_MARKS = 1 << 3;
        /// A zero-width space, a soft hyphen, a direction mark or a byte order mark.
        const INVISIBLE_MARKS = 1 << 4;
        /// `</think>` inside a line. It stays, since the text may only mention it.
        const UNCLEAR_REASONING = 1 << 5;
    }
}

/// `text` without its residue, and what was found. A text that only mentions a mark keeps it.
///
/// ```
/// use textgauge_text::{Residue, remove_residue};
///
/// let (answer, found) = remove_residue("<think>Be brief.</think>\n\nBring a coat.<|im_end|>");
/// assert_eq!(answer, "Bring a coat.");
/// assert_eq!(found, Residue::REASONING | Residue::CONTROL_TOKENS);
/// assert_eq!(remove_residue("it prints <|im_end|> last").0, "it prints <|im_end|> last");
/// ```
pub fn remove_residue(text: &str) -> (Cow<'_, str>, Residue) {
    // Invisible marks go first, as they may hide the others. Reasoning goes before control tokens,
    // since some of its marks look like those.
    const RULES: [Rule; 4] =
        [without_invisible_marks, reasoning::remove, control::remove, subwords::join];
    let mut text = Cow::Borrowed(text);
    let mut found = Residue::empty();
    for rule in RULES {
        if let Some((changed, residue)) = rule(&text) {
            text = changed.into();
            found |= residue;
        }
    }
    found.set(Residue::UNCLEAR_REASONING, text.contains("</think>"));
    (text, found)
}

/// Gives the changed text and the reason, or `None` if it changes nothing.
type Rule = fn(&str) -> Option<(String, Residue)>;

/// The joiners U+200C and U+200D are not among them: in Persian and in Indic scripts they are
/// spelling, and they hold emoji together.
fn is_invisible(c: char) -> bool {
    matches!(
        c,
        '\u{AD}'
            | '\u{61C}'
            | '\u{200B}'
            | '\u{200E}'..='\u{200F}'
            | '\u{202A}'..='\u{202E}'
            | '\u{2060}'..='\u{2064}'
            | '\u{2066}'..='\u{2069}'
            | '\u{FEFF}'
    )
}

fn without_invisible_marks(text: &str) -> Option<(String, Residue)> {
    if text.is_ascii() || !text.contains(is_invisible) {
        return None;
    }
    let mut visible = String::with_capacity(text.len());
    for piece in text.split(is_invisible) {
        // A mark that stood between two spaces must not leave both.
        let doubles_a_space = visible.ends_with(' ') && piece.starts_with(' ');
        visible.push_str(&piece[usize::from(doubles_a_space)..]);
    }
    Some((visible, Residue::INVISIBLE_MARKS))
}

/// Whether nothing but spaces and tabs stands between the end of `before` and its line's start.
fn starts_line(before: &str) -> bool {
    matches!(before.trim_end_matches([' ', '\t']).chars().next_back(), None | Some('\n' | '\r'))
}

/// The same between the start of `after` and its line's end.
fn ends_line(after: &str) -> bool {
    matches!(after.trim_start_matches([' ', '\t']).chars().next(), None | Some('\n' | '\r'))
}
