//! Characters as ids that are small enough to index a table.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use crate::Id;

/// How many bytes of a character can follow its first.
const REST: usize = 3;
const MOST_LANES: usize = 16;

/// Code points below this, which covers most alphabets and their punctuation, are their own ids.
pub const DIRECT_IDS: usize = 0x2200;

/// The ids of the others, given out in the order in which this process meets them. By code point,
/// Chinese would scatter over hundreds of a table's pages, and each costs a fault.
static IDS: [AtomicU32; char::MAX as usize + 1] = [const { AtomicU32::new(0) }; _];
static NEXT_ID: AtomicU32 = AtomicU32::new(DIRECT_IDS as Id);

/// Appends the id of each character to `ids`, leaving out whitespace unless `keep_spaces`. Equal
/// characters, and only they, get the same one.
///
/// ```
/// let mut ids = Vec::new();
/// textgauge_text::append_characters("我a 我", false, &mut ids);
/// assert!(ids.len() == 3 && ids[0] != ids[1] && ids[0] == ids[2]);
/// ```
#[inline]
pub fn append_characters(text: &str, keep_spaces: bool, ids: &mut Vec<Id>) {
    if keep_spaces && text.is_ascii() {
        return ids.extend(text.bytes().map(Id::from));
    }
    let start = ids.len();
    decode(text.as_bytes(), keep_spaces, ids);
    if id_limit(&ids[start..]) > DIRECT_IDS {
        number_code_points(&mut ids[start..]);
    }
}

/// Appends the code points of `text`, for a caller that numbers them in its own way.
#[inline]
pub fn append_code_points(text: &str, points: &mut Vec<u32>) {
    if text.is_ascii() {
        points.extend(text.bytes().map(u32::from))
    } else {
        decode(text.as_bytes(), true, points)
    }
}

/// Replaces each code point with its character's id.
///
/// # Panics
/// If one is beyond Unicode's range.
pub fn number_code_points(points: &mut [u32]) {
    for point in points {
        *point = match IDS[*point as usize].load(Relaxed) {
            0 => give_id(*point),
            id => id,
        };
    }
}

#[cold]
fn give_id(point: u32) -> Id {
    let id = if (point as usize) < DIRECT_IDS { point } else { NEXT_ID.fetch_add(1, Relaxed) };
    // Another thread may have been first.
    IDS[point as usize].compare_exchange(0, id, Relaxed, Relaxed).map_or_else(|first| first, |_| id)
}

/// A number above all `ids`, and at most twice the highest: the length of a table indexed by them.
#[inline]
pub fn id_limit(ids: &[Id]) -> usize {
    (ids.iter().fold(0, |bits, id| bits | id) as usize).saturating_add(1)
}

fn decode(bytes: &[u8], keep_spaces: bool, ids: &mut Vec<Id>) {
    dispatch!(Level::new(), simd => decode_windows(simd, bytes, keep_spaces, ids));
}

/// Decodes as if a character began at every byte, and keeps those that do. A loop over characters
/// would mispredict a branch wherever their length changes, which in Russian is at every space.
#[inline(always)]
fn decode_windows<S: Simd>(simd: S, bytes: &[u8], keep_spaces: bool, ids: &mut Vec<Id>) {
    let (lanes, mut end) = (S::u32s::LEN, ids.len());
    ids.resize(end + bytes.len() + lanes, 0);
    // The last windows come from a copy, padded with a byte that starts no character.
    let body = bytes.len().saturating_sub(REST) / lanes * lanes;
    let mut tail = [0x80; 2 * MOST_LANES + REST];
    tail[..bytes.len() - body].copy_from_slice(&bytes[body..]);
    for at in (0..bytes.len()).step_by(lanes) {
        let window = &(if at < body { &bytes[at..] } else { &tail[at - body..] })[..lanes + REST];
        let first = widen(simd, window);
        let two = first << 6 | widen(simd, &window[1..]) & 0x3F;
        let three = two << 6 | widen(simd, &window[2..]) & 0x3F;
        let four = three << 6 | widen(simd, &window[3..]) & 0x3F;
        let longer = first.simd_lt(0xF0).select(three & 0xFFFF, four & 0x1F_FFFF);
        let beyond_ascii = first.simd_lt(0xE0).select(two & 0x7FF, longer);
        let points = first.simd_lt(0x80).select(first, beyond_ascii);
        let mut kept = !(first & 0xC0).simd_eq(0x80);
        if !keep_spaces {
            kept &= !are_spaces::<S>(points);
        }
        points.compress(kept).store_slice(&mut ids[end..][..lanes]);
        end += kept.to_bitmask().count_ones() as usize;
    }
    ids.truncate(end);
}

#[inline(always)]
fn widen<S: Simd>(simd: S, bytes: &[u8]) -> S::u32s {
    S::u32s::from_fn(
        simd,
        #[inline(always)]
        |lane| bytes[lane].into(),
    )
}

/// [`is_space`](crate::is_space), lane by lane.
#[inline(always)]
fn are_spaces<S: Simd>(points: S::u32s) -> S::mask32s {
    let mut spaces = (points - 0x09).simd_le(4) | (points - 0x1C).simd_le(4);
    spaces |= (points - 0x2000).simd_le(0xA) | (points | 1).simd_eq(0x2029);
    for point in [0x85, 0xA0, 0x1680, 0x202F, 0x205F, 0x3000] {
        spaces |= points.simd_eq(point);
    }
    spaces
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::is_space;

    #[test]
    fn characters_of_every_length_are_decoded_and_all_spaces_known() {
        let text: String =
            ('\0'..='\u{3100}').chain(('\u{3100}'..=char::MAX).step_by(251)).collect();
        for keep_spaces in [false, true] {
            let mut ids = Vec::new();
            decode(text.as_bytes(), keep_spaces, &mut ids);
            let kept = text.chars().filter(|&c| keep_spaces || !is_space(c));
            assert_eq!(ids, kept.map(Id::from).collect::<Vec<_>>());
        }
    }
}
