//! What Python's `json.dumps` writes and JSON does not allow.

/// The text that stands for NaN until it is in a cell.
pub(super) const NAN: &str = "\0NaN";

/// `text` with `NaN` as [`NAN`], the infinities as text, and each half of a surrogate pair that
/// stands alone as U+FFFD; or nothing if it has none of them. It must not start inside a string.
pub(super) fn mend(text: &str) -> Option<String> {
    const WORDS: [(&str, &str); 3] =
        [("NaN", "\"\\u0000NaN\""), ("-Infinity", "\"-Infinity\""), ("Infinity", "\"Infinity\"")];
    let bytes = text.as_bytes();
    let (mut mended, mut copied, mut at, mut in_string) = (String::new(), 0, 0, false);
    while at < bytes.len() {
        let (length, replacement) = match bytes[at] {
            b'"' => {
                in_string = !in_string;
                (1, None)
            }
            b'\\' if in_string => match (escaped_unit(text, at), escaped_unit(text, at + 6)) {
                (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => (12, None),
                // The other half may be in the next block.
                (Some(0xd800..0xdc00), _)
                    if at + 12 > text.len() && !bytes[at..].contains(&b'"') =>
                {
                    break;
                }
                (Some(0xd800..0xe000), _) => (6, Some("\\ufffd")),
                _ => (2, None),
            },
            b'N' | b'-' | b'I' if !in_string => WORDS
                .iter()
                .find(|(word, _)| text[at..].starts_with(word))
                .map_or((1, None), |(word, replacement)| (word.len(), Some(*replacement))),
            _ => (1, None),
        };
        if let Some(replacement) = replacement {
            mended.extend([&text[copied..at], replacement]);
            copied = at + length;
        }
        at += length;
    }
    (copied > 0).then(|| mended + &text[copied..])
}

/// The UTF-16 unit of the `\uXXXX` at `at`.
fn escaped_unit(text: &str, at: usize) -> Option<u16> {
    u16::from_str_radix(text.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok()
}
