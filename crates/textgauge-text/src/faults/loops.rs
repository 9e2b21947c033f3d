//! Finds text that says the same thing over and over.
//!
//! A loop is a long stretch that stands again one *period* later. It is long enough to hold one of
//! a few evenly spaced probes, so only the places where a probe recurs need a closer look.

use fearless_simd::{Level, Simd, dispatch};

use super::window::{Padded, WIDTH};
use crate::blocks::set_bits;

/// The repetitions must take up this many bytes, and this part of the text.
const FEWEST_BYTES: usize = 32;
const PART_OF_TEXT: usize = 5;
/// Without a letter they must be longer, since rules, indents and numbers repeat for good reason.
const FEWEST_BYTES_WITHOUT_LETTERS: usize = 256;
/// The last repetition may lack this much, such as the comma or the line break between the others.
const SEPARATOR_BYTES: usize = 4;

const LONGEST_PROBE: usize = 32;
/// Only so many recurrences of a probe are followed up, which keeps the time linear.
const MOST_RECURRENCES: usize = 64;

/// Whether something stands at least three times in a row in `text`, and its repetitions take up
/// 32 bytes and a fifth of the text. It compares bytes, and so needs no words in any script.
///
/// ```
/// use textgauge_text::has_loop;
///
/// assert!(has_loop("他说渡轮已经离港，渡轮已经离港，渡轮已经离港"));
/// assert!(!has_loop("It was very, very, very cold on the ferry."));
/// ```
pub fn has_loop(text: &str) -> bool {
    let bytes = text.as_bytes();
    if bytes.len() <= FEWEST_BYTES {
        return false;
    }
    let mut zeros = [0; WIDTH];
    let search = Search::new(bytes, &mut zeros);
    // Any stretch of the fewest bytes holds a whole probe.
    let stride = search.fewest_bytes - search.probe_bytes + 1;
    dispatch!(Level::new(), simd => {
        let mut probe = stride - 1;
        while probe + search.probe_bytes < bytes.len() {
            if search.is_in_loop(simd, probe) {
                return true;
            }
            probe += stride;
        }
        false
    })
}

struct Search<'a> {
    bytes: &'a [u8],
    padded: Padded<'a>,
    /// How many the repetitions must take up in this text.
    fewest_bytes: usize,
    probe_bytes: usize,
    longest_period: usize,
}

impl<'a> Search<'a> {
    #[inline(always)]
    fn new(bytes: &'a [u8], zeros: &'a mut [u8; WIDTH]) -> Self {
        let fewest_bytes = FEWEST_BYTES.max(bytes.len() / PART_OF_TEXT);
        Self {
            bytes,
            padded: Padded::new(bytes, zeros),
            fewest_bytes,
            probe_bytes: LONGEST_PROBE.min(fewest_bytes / 4),
            longest_period: (bytes.len() + SEPARATOR_BYTES) / 3,
        }
    }

    /// Whether the bytes at `probe` are part of a loop.
    #[inline(always)]
    fn is_in_loop<S: Simd>(&self, simd: S, probe: usize) -> bool {
        let wanted = &self.bytes[probe..probe + self.probe_bytes];
        let last = (probe + self.longest_period).min(self.bytes.len() - wanted.len());
        let mut recurrences = 0;
        let mut from = probe + 1;
        while from <= last && recurrences < MOST_RECURRENCES {
            // Between them, these offsets meet each of the three bytes of a Chinese character.
            let mut likely = u64::MAX;
            for offset in [0, 2, 7] {
                likely &= self.padded.find(simd, from + offset, wanted[offset]..=wanted[offset]);
            }
            for again in set_bits(likely).map(|bit| from + bit) {
                if again <= last && self.bytes[again..].starts_with(wanted) {
                    if self.repeats_enough(probe, again) {
                        return true;
                    }
                    recurrences += 1;
                }
            }
            from += WIDTH;
        }
        false
    }

    /// Whether the text around `again` agrees with that around `probe` for long enough.
    #[cold]
    fn repeats_enough(&self, probe: usize, again: usize) -> bool {
        let (head, tail) = self.bytes.split_at(probe);
        let (later_head, later_tail) = self.bytes.split_at(again);
        let before = count_equal(head.iter().rev().zip(later_head.iter().rev()));
        let after = count_equal(tail.iter().zip(later_tail));
        let repeated = &self.bytes[again - before..again + after];
        let period = again - probe;
        let has_letter = || String::from_utf8_lossy(repeated).contains(char::is_alphabetic);
        repeated.len() >= self.fewest_bytes
            && repeated.len() + SEPARATOR_BYTES >= 2 * period
            && (repeated.len() >= FEWEST_BYTES_WITHOUT_LETTERS || has_letter())
    }
}

fn count_equal<'a>(pairs: impl Iterator<Item = (&'a u8, &'a u8)>) -> usize {
    pairs.take_while(|(one, other)| one == other).count()
}
