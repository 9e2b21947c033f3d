//! Writes a model as ARPA text. Threads format, and compress, pieces that are written in order.

use std::io::Write;
use std::ops::Range;

use flate2::Compression;
use flate2::write::GzEncoder;
use textgauge_core::{Error, Result, paced, parallel};

use crate::header::{Header, LOG_ZERO};
use crate::index::Id;
use crate::listed::{Listed, words_of};
use crate::{Control, LARGEST_LOG10};

const NGRAMS_PER_PIECE: usize = 8192;

enum Piece {
    Text(String),
    Ngrams { order: usize, ids: Range<usize> },
}

pub(super) fn write(
    model: &Listed,
    header: &Header,
    output: &mut dyn Write,
    name: &str,
    gzip: bool,
    control: Control,
) -> Result<()> {
    let failed = |cause| Error::io(name, cause);
    let zero = spelling_of_zero(model);
    let sections = model.levels.iter().zip(1..).flat_map(|(level, order)| {
        let len = level.ngrams.len();
        let piece = move |at| Piece::Ngrams { order, ids: at..len.min(at + NGRAMS_PER_PIECE) };
        let heading = Piece::Text(format!("\n\\{order}-grams:\n"));
        [heading].into_iter().chain((0..len).step_by(NGRAMS_PER_PIECE).map(piece))
    });
    let header = Header { has_zeros: zero == Some(LOG_ZERO), hash: None, ..header.clone() };
    let first = Piece::Text(preamble(model, &header));
    let last = Piece::Text("\n\\end\\\n".into());
    let pieces = [first].into_iter().chain(sections).chain([last]);
    let format = |(): &mut (), piece| {
        let text = match piece {
            Piece::Text(text) => text.into_bytes(),
            Piece::Ngrams { order, ids } => {
                format_ngrams(model, order, ids, zero.unwrap_or(LOG_ZERO))
            }
        };
        if gzip { compress(&text).map_err(failed) } else { Ok(text) }
    };
    parallel::run(
        control,
        pieces.map(Ok),
        || (),
        format,
        |bytes| output.write_all(&bytes).map_err(failed),
    )?;
    output.flush().map_err(failed)
}

/// Gzip files may be joined end to end, so each piece is one of its own.
fn compress(text: &[u8]) -> std::io::Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::with_capacity(text.len() / 2), Compression::new(3));
    encoder.write_all(text)?;
    encoder.finish()
}

/// What stands for the logarithm of zero, if the model has it. A model from elsewhere may also have
/// [`LOG_ZERO`] as a number like any other.
fn spelling_of_zero(model: &Listed) -> Option<f32> {
    let has = |number| {
        let mut ngrams = paced(model.levels.iter().flat_map(|level| &level.ngrams));
        ngrams.any(|ngram| ngram.log10 == number || ngram.backoff == number)
    };
    has(f32::NEG_INFINITY).then(|| if has(LOG_ZERO) { -2.0 * LARGEST_LOG10 } else { LOG_ZERO })
}

fn preamble(model: &Listed, header: &Header) -> String {
    let counts = model.levels.iter().map(|level| level.ngrams.len()).zip(1..);
    let counts: String = counts.map(|(count, order)| format!("ngram {order}={count}\n")).collect();
    format!("{header}\n\\data\\\n{counts}")
}

fn format_ngrams(model: &Listed, order: usize, ids: Range<usize>, zero: f32) -> Vec<u8> {
    let columns = words_of(&model.levels[..order], (ids.start as Id..ids.end as Id).collect());
    let mut text = Vec::with_capacity(ids.len() * (24 + 8 * order));
    for (row, ngram) in model.levels[order - 1].ngrams[ids].iter().enumerate() {
        push_number(ngram.log10, zero, &mut text);
        let mut separator = b'\t';
        for column in &columns {
            text.push(std::mem::replace(&mut separator, b' '));
            model.vocabulary.spell(column[row], &mut text);
        }
        if order < model.levels.len() {
            text.push(b'\t');
            push_number(ngram.backoff, zero, &mut text);
        }
        text.push(b'\n');
    }
    text
}

/// Appends the fewest digits that read back as the same number.
#[inline(always)]
fn push_number(number: f32, zero: f32, text: &mut Vec<u8>) {
    let number = if number == f32::NEG_INFINITY { zero } else { number };
    let mut buffer = zmij::Buffer::new();
    let digits = buffer.format_finite(number).as_bytes();
    text.extend_from_slice(digits.strip_suffix(b".0").unwrap_or(digits));
}
