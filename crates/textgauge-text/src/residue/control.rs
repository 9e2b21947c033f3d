//! A tokenizer's special tokens, which a decoder prints unless it is told not to.

use super::{Residue, ends_line, starts_line};
use crate::CharClass;

/// These count only at either end of a text, as markup and code use such words too. Those that
/// hold the name of the speaker come first.
pub(super) const AT_ENDS: &[&str] = &[
    "<|im_start|>assistant",
    "<|start|>assistant",
    "<|start_header_id|>assistant<|end_header_id|>",
    "<|channel|>final",
    "<start_of_turn>model",
    "<|turn>model",
    "<end_of_turn>",
    "<turn|>",
    "<end_of_utterance>",
    "[|endofturn|]",
    "[e~[",
    "</longcat_s>",
    "<s>",
    "</s>",
    "<pad>",
    "<bos>",
    "<eos>",
    "<sos>",
    "<sos/eos>",
    "<PAD>",
    "<BOS>",
    "<EOS>",
    "<SOS>",
    "<eoa>",
    "<eot>",
    "<cls>",
    "<sep>",
    "<sop>",
    "<eop>",
    "<seed:bos>",
    "<seed:eos>",
    "[gMASK]",
    "[CLS]",
    "[SEP]",
    "[PAD]",
    "[BOS]",
    "[EOS]",
];

/// Most chat and speech models put a name between bars, which DeepSeek writes in full width.
const BARS: [(&str, &str); 2] = [("<|", "|>"), ("<｜", "｜>")];
const LONGEST_BARRED_BYTES: usize = 64;

/// A summary may have `<s>` and `</s>` around each of its sentences.
const BETWEEN_SENTENCES: &str = " </s> <s> ";

pub(super) fn remove(text: &str) -> Option<(String, Residue)> {
    let inner = without_ends(text);
    let cleaned = without_inner_tokens(inner).or((inner.len() < text.len()).then(|| inner.into()));
    Some((cleaned?.replace(BETWEEN_SENTENCES, " "), Residue::CONTROL_TOKENS))
}

/// The length of the token with which `text` starts.
pub(super) fn leading_token(text: &str) -> Option<usize> {
    let listed = AT_ENDS.iter().find(|token| text.starts_with(**token));
    listed.map(|token| token.len()).or_else(|| barred(text).map(|(length, _)| length))
}

fn trailing_token(text: &str) -> Option<usize> {
    let listed = AT_ENDS.iter().find(|token| text.ends_with(**token));
    listed.map(|token| token.len()).or_else(|| {
        let last = text.bytes().rev().take(LONGEST_BARRED_BYTES).position(|byte| byte == b'<')?;
        let (length, _) = barred(&text[text.len() - 1 - last..])?;
        (length == last + 1).then_some(length)
    })
}

/// The length and the name of the token between bars with which `text` starts. An unknown word is
/// an error of the model, and so no residue.
fn barred(text: &str) -> Option<(usize, &str)> {
    let text = &text[..text.floor_char_boundary(LONGEST_BARRED_BYTES)];
    BARS.iter().find_map(|(open, close)| {
        let (name, _) = text.strip_prefix(open)?.split_once(close)?;
        let is_name = name.chars().all(|c| c.is_ascii_alphanumeric() || "_-./:▁".contains(c))
            && name.contains(|c: char| c.is_ascii_alphanumeric())
            && !name.eq_ignore_ascii_case("unk");
        is_name.then_some((open.len() + name.len() + close.len(), name))
    })
}

fn without_ends(text: &str) -> &str {
    let strip = |kept: &str| {
        let mut inner = text;
        while let Some(length) = leading_token(inner.trim_start())
            && inner.trim_start()[..length] != *kept
        {
            inner = inner.trim_start()[length..].trim_start();
        }
        while let Some(length) = trailing_token(inner.trim_end())
            && !(inner.trim_end().ends_with(kept) && length == kept.len())
        {
            inner = inner[..inner.trim_end().len() - length].trim_end();
        }
        inner
    };
    // Where only one of `<s>` and `</s>` is at an end, they are HTML that strikes out some words.
    let inner = strip("");
    match (inner.contains("<s>"), inner.contains("</s>")) {
        (true, false) => strip("</s>"),
        (false, true) if text.contains("<s>") => strip("<s>"),
        _ => inner,
    }
}

fn without_inner_tokens(text: &str) -> Option<String> {
    let mut kept = String::new();
    let mut copied = 0;
    for (start, _) in text.match_indices('<') {
        let Some((length, name)) = barred(&text[start..]).filter(|_| start >= copied) else {
            continue;
        };
        let mut end = start + length;
        while let Some((more, _)) = barred(&text[end..]) {
            end += more;
        }
        let is_time_stamp = name.contains('.') && name.parse::<f64>().is_ok();
        if end == start + length && !is_time_stamp && is_mention(&text[..start], &text[end..]) {
            continue;
        }
        append_apart(&mut kept, &text[copied..start]);
        copied = end;
    }
    (copied > 0).then(|| {
        append_apart(&mut kept, &text[copied..]);
        kept
    })
}

/// Whether a token stands in a sentence as a word does: after a space or an opening quote, or
/// between the letters of a script without spaces. A decoder joins it to the last word, or puts it
/// at the edge of a line.
fn is_mention(before: &str, after: &str) -> bool {
    let is_unspaced = |c: char| CharClass::of(c).intersects(CharClass::UNSPACED);
    before.ends_with(|c| "\"'`([“‘«「（".contains(c))
        || before.ends_with(' ') && !starts_line(before) && !ends_line(after)
        || before.ends_with(is_unspaced) && after.starts_with(|c: char| !c.is_ascii())
}

/// Appends what followed a token, with one space where the token alone parted two words.
fn append_apart(kept: &mut String, piece: &str) {
    let is_spaced =
        |c: char| !c.is_whitespace() && !CharClass::of(c).intersects(CharClass::UNSPACED);
    if kept.ends_with(is_spaced) && piece.starts_with(is_spaced) {
        kept.push(' ');
    }
    kept.push_str(if kept.ends_with(' ') { piece.trim_start_matches(' ') } else { piece });
}
