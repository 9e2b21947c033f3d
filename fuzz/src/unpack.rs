//! Instructions by which a few bytes of input stand for a long text.

/// With two more bytes: how far back to copy from, and how much.
const REPEAT: u8 = 1;
/// With three more bytes: a seed, a number of distinct symbols and their style, and how many.
const NOISE: u8 = 2;

/// What the bytes that are no UTF-8 stand for, so that one mutation gives any kind of character.
#[rustfmt::skip]
const PIECES: [&str; 64] = [
    "é", "e\u{301}", "\u{301}", "ß", "İ", "Σ", "ς", "ǅ", "ﬁ", "K", "Å", "ж", "Ж", "ع", "\u{64e}", "क",
    "\u{93f}", "\u{94d}", "ก", "\u{e31}", "中", "文", "的", "𠀀", "豈", "あ", "カ", "ｶ", "한", "\u{1112}\u{1161}", "。", "，",
    "“", "’", "—", "…", "€", "½", "٣", "３", "Ａ", "😀", "\u{200d}", "\u{fe0f}", "🇩", "\u{a0}", "\u{85}", "\u{2028}",
    "\u{3000}", "\u{200b}", "\u{feff}", "\u{1c}", "\u{1}", "\u{10ffff}", "&amp;", "&quot;", "&lt;", "<skipped>", "n't", "ing ", "s ", ". ", "<unk>", "</s>",
];

/// Carries out the instructions in `bytes`, for as long as the result stays within `most` bytes.
pub(crate) fn unpack(mut bytes: &[u8], most: usize) -> Vec<u8> {
    let mut out = Vec::new();
    loop {
        bytes = match *bytes {
            [REPEAT, back, len, ref rest @ ..] if !out.is_empty() => {
                let back = size(back).clamp(1, out.len());
                let len = size(len).min(most.saturating_sub(out.len()));
                (0..len).for_each(|_| out.push(out[out.len() - back]));
                rest
            }
            [NOISE, seed, style, len, ref rest @ ..] => {
                push_noise(seed, style, size(len), most, &mut out);
                rest
            }
            [byte, ref rest @ ..] => {
                out.push(byte);
                rest
            }
            [] => return out,
        };
    }
}

/// Every size up to 135, and from there on those at and around 192, 256, 384, 512 and so on.
fn size(code: u8) -> usize {
    match usize::from(code) {
        small @ ..136 => small,
        large => {
            let (step, offset) = ((large - 136) / 6, (large - 136) % 6);
            ([192, 256][step % 2] << (step / 2)) + offset - 3
        }
    }
}

/// The same seed and style give the same symbols, so two texts can share long stretches.
fn push_noise(seed: u8, style: u8, len: usize, most: usize, out: &mut Vec<u8>) {
    let distinct = [2, 3, 5, 12, 26, 70, 300, 5000][usize::from(style % 8)];
    let mut state = u64::from(seed);
    for _ in 0..len {
        if out.len() >= most {
            return;
        }
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(0x9E37_79B9_7F4A_7C15);
        let symbol = (state >> 33) as u32 % distinct;
        let first = if style & 8 == 0 && distinct <= 26 { 'a' } else { '一' };
        match char::from_u32(u32::from(first) + symbol) {
            Some(letter) if style & 16 == 0 => out.extend(letter.encode_utf8(&mut [0; 4]).bytes()),
            _ => out.extend(format!("w{symbol}").bytes()),
        }
        if style & 32 != 0 {
            out.push(if style & 64 != 0 && state >> 61 == 0 { b'\n' } else { b' ' });
        }
    }
}

pub(crate) fn to_text(bytes: &[u8]) -> String {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|&byte| PIECES[usize::from(byte) % PIECES.len()]));
    }
    text
}

/// A copy of `text` with one edit, or one at regular steps, for each three bytes of `instructions`.
pub(crate) fn edited(text: &str, instructions: &[u8]) -> String {
    let mut copy: Vec<_> = text.chars().collect();
    for &[low, high, how] in instructions.as_chunks().0.iter().take(12) {
        let mut at = usize::from(u16::from_le_bytes([low, high])) % copy.len().max(1);
        let (step, run) = (usize::from(how / 8), if how & 4 == 0 { 1 } else { 1 + at % 70 });
        while at + 2 * run <= copy.len() {
            match how % 4 {
                0 => copy[at..at + 2 * run].rotate_left(run),
                1 => drop(copy.drain(at..at + run)),
                2 => drop(copy.splice(at..at, vec!['+'; run.min(3)])),
                _ => copy[at..at + run].fill('a'),
            }
            at += if step < 16 { copy.len() } else { 7 * (step - 14) + run };
        }
    }
    copy.into_iter().collect()
}
