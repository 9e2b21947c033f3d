//! Other formats, by what they start with. IRSTLM's text formats go on like an ARPA file, but
//! their numbers mean something else.

/// Why a file with this `line` before its `\data\` cannot be read, and what to do.
pub(super) fn refusal(line: &str) -> Option<&'static str> {
    if line.starts_with(crate::binary::MAGIC_START) {
        return Some(
            "this is KenLM's binary format, which must be a file on disk and not compressed",
        );
    }
    // Only sizes follow IRSTLM's marks, so free text that mentions one is let through.
    let mark = line.trim_end_matches(|c: char| c.is_ascii_digit() || c.is_ascii_whitespace());
    Some(match mark {
        "iARPA" => {
            "this is IRSTLM's intermediate format, whose numbers are not yet the model's \
             probabilities; make an ARPA file of it with compile-lm --text=yes IN OUT"
        }
        "blmt" | "blmtI" => {
            "this is IRSTLM's binary format; make an ARPA file of it with compile-lm \
             --text=yes IN OUT"
        }
        "qARPA" | "Qblmt" | "QblmtI" => {
            "this is a quantized IRSTLM model, whose numbers are codes; make an ARPA file of the \
             model from before quantize-lm, with compile-lm --text=yes IN OUT"
        }
        _ => return None,
    })
}

/// Why a file with this `start` cannot be read, if it is packed by another tool than gzip.
pub(super) fn refusal_of_packing(start: &[u8]) -> Option<String> {
    let tool = match start {
        [0x28, 0xB5, 0x2F, 0xFD, ..] => "zstd",
        [0xFD, b'7', b'z', b'X', b'Z', ..] => "xz",
        [b'B', b'Z', b'h', b'1'..=b'9', ..] => "bzip2",
        _ => return None,
    };
    Some(format!("a model can be read from gzip, but not from {tool}; unpack it first"))
}
