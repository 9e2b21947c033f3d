//! Other encodings, turned into UTF-8.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8};
use textgauge_core::{Error, Result};

use crate::input::{Bytes, Input};
use crate::quoted;

/// The content of `input` as UTF-8 that is yet to be validated, and the encoding that it had.
pub(crate) fn decode(input: Input, label: Option<&str>) -> Result<(Bytes, &'static Encoding)> {
    let given = label.map_or(Ok(UTF_8), encoding_called)?;
    let (encoding, mark) = Encoding::for_bom(&input.magic).unwrap_or((given, 0));
    let bytes = input.into_bytes(mark);
    if encoding == UTF_8 {
        return Ok((bytes, encoding));
    }
    let decoder = Some(encoding.new_decoder_without_bom_handling());
    Ok((Box::new(Decoding { bytes: BufReader::with_capacity(32 << 10, bytes), decoder }), encoding))
}

fn encoding_called(label: &str) -> Result<&'static Encoding> {
    // Python's names, which users know best, where the Encoding Standard has others.
    let standard = match label.to_ascii_lowercase().replace('_', "-").as_str() {
        "utf-8-sig" => "utf-8".into(),
        "utf-16-le" | "utf16" => "utf-16le".into(),
        "utf-16-be" => "utf-16be".into(),
        "latin-1" => "latin1".into(),
        "mac-roman" | "macroman" => "macintosh".into(),
        "cp932" => "shift_jis".into(),
        "cp936" => "gbk".into(),
        "cp949" => "euc-kr".into(),
        "cp950" => "big5".into(),
        other => other.to_owned(),
    };
    Encoding::for_label_no_replacement(standard.as_bytes()).ok_or_else(|| {
        let examples = "such as utf-8, utf-16le, gbk, big5, shift_jis or windows-1252";
        Error::option(
            "encoding",
            format!("must name an encoding, {examples}, not {}", quoted(label)),
        )
    })
}

/// Unlike encoding_rs_io, this does not hide undecodable bytes behind U+FFFD, which is also a
/// character that models write. It ends on a byte that no UTF-8 holds, so that validation finds
/// the line.
struct Decoding {
    bytes: BufReader<Bytes>,
    /// Gone after the last byte.
    decoder: Option<Decoder>,
}

impl Read for Decoding {
    /// `buffer` must have room for a few characters.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let room = buffer.len() - 1;
        while let Some(decoder) = &mut self.decoder {
            let bytes = self.bytes.fill_buf()?;
            let last = bytes.is_empty();
            let (outcome, read, mut written) =
                decoder.decode_to_utf8_without_replacement(bytes, &mut buffer[..room], last);
            self.bytes.consume(read);
            match outcome {
                DecoderResult::Malformed(..) => {
                    buffer[written] = 0xff;
                    written += 1;
                    self.decoder = None;
                }
                DecoderResult::InputEmpty if last => self.decoder = None,
                _ => {}
            }
            if written > 0 {
                return Ok(written);
            }
        }
        Ok(0)
    }
}
