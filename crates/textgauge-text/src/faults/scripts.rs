//! Tells whether a text is written in the script of its references.
//!
//! Unicode keeps a script's letters together, so their first two bytes in UTF-8 tell the script,
//! and no character has to be decoded.

use std::ops::RangeInclusive;

use fearless_simd::{Level, dispatch};

use super::window::{Padded, WIDTH};
use crate::any_byte;

/// A shorter text, such as the answer `B`, is in no script.
const FEWEST_BYTES: usize = 3;

/// The characters whose first two bytes lie in these ranges.
struct Letters {
    first: RangeInclusive<u8>,
    second: RangeInclusive<u8>,
}

const fn starting(first: RangeInclusive<u8>) -> Letters {
    Letters { first, second: ANY }
}

const fn within(first: u8, second: RangeInclusive<u8>) -> Letters {
    Letters { first: first..=first, second }
}

const ANY: RangeInclusive<u8> = 0..=u8::MAX;

type Script = &'static [Letters];

const SCRIPTS: &[Script] = &[
    // Latin.
    &[
        starting(b'a'..=b'z'),
        starting(b'A'..=b'Z'),
        starting(0xC3..=0xC9),
        within(0xE1, 0xB8..=0xBB),
    ],
    // Han and kana are one, since a Japanese sentence may lack either.
    &[starting(0xE4..=0xE9), within(0xE3, 0x81..=0x83)],
    &[starting(0xD0..=0xD3)],                            // Cyrillic
    &[starting(0xD8..=0xDB)],                            // Arabic
    &[starting(0xEB..=0xED), within(0xEA, 0xB0..=0xBF)], // Hangul
    &[starting(0xCE..=0xCF), within(0xE1, 0xBC..=0xBF)], // Greek
    &[starting(0xD7..=0xD7)],                            // Hebrew
    &[starting(0xD5..=0xD5), within(0xD6, 0x80..=0x87)], // Armenian
    &[within(0xE0, 0xA4..=0xA5)],                        // Devanagari
    &[within(0xE0, 0xA6..=0xA7)],                        // Bengali
    &[within(0xE0, 0xA8..=0xA9)],                        // Gurmukhi
    &[within(0xE0, 0xAA..=0xAB)],                        // Gujarati
    &[within(0xE0, 0xAC..=0xAD)],                        // Odia
    &[within(0xE0, 0xAE..=0xAF)],                        // Tamil
    &[within(0xE0, 0xB0..=0xB1)],                        // Telugu
    &[within(0xE0, 0xB2..=0xB3)],                        // Kannada
    &[within(0xE0, 0xB4..=0xB5)],                        // Malayalam
    &[within(0xE0, 0xB6..=0xB7)],                        // Sinhala
    &[within(0xE0, 0xB8..=0xB9)],                        // Thai
    &[within(0xE0, 0xBA..=0xBB)],                        // Lao
    &[within(0xE0, 0xBC..=0xBF)],                        // Tibetan
    &[within(0xE1, 0x80..=0x81)],                        // Myanmar
    &[within(0xE1, 0x83..=0x83)],                        // Georgian
    &[within(0xE1, 0x88..=0x8D)],                        // Ethiopic
    &[within(0xE1, 0x9E..=0x9F)],                        // Khmer
];

/// Whether `text` is in another script than its `references`.
///
/// A text is in the script whose letters make up more than half of its bytes. It is in another one
/// only if some reference is in a script too, and none has a quarter of its bytes in the text's. So
/// numbers, formulas and names in a foreign script count for nothing.
///
/// ```
/// use textgauge_text::is_in_another_script;
///
/// assert!(is_in_another_script("The ferry has left.", &["渡轮已经离港。"]));
/// assert!(!is_in_another_script("我买了 iPhone 手机", &["我买了苹果手机"]));
/// assert!(!is_in_another_script("答案是四十二", &["42"]));
/// ```
#[inline]
pub fn is_in_another_script(text: &str, references: &[&str]) -> bool {
    // Dashes, curly quotes and symbols start with 0xE2.
    let may_be_beyond_latin = |text: &str| any_byte(text, |byte| (byte >= 0xCE) & (byte != 0xE2));
    if !may_be_beyond_latin(text) && !references.iter().copied().any(may_be_beyond_latin) {
        return false;
    }
    main_script(text).is_some_and(|script| {
        let uses_it = |text: &&str| !text.is_empty() && 4 * bytes_in(script, text) >= text.len();
        !references.iter().any(uses_it) && references.iter().any(|it| main_script(it).is_some())
    })
}

fn main_script(text: &str) -> Option<Script> {
    let is_main = |script: &Script| 2 * bytes_in(script, text) > text.len();
    if text.len() < FEWEST_BYTES {
        return None;
    }
    // The first letter past the middle nearly always tells, and spares trying each script.
    let guess = text.as_bytes()[text.len() / 2..].windows(2).take(8).find_map(script_of);
    guess.into_iter().chain(SCRIPTS.iter().copied()).find(is_main)
}

/// The script of the character that starts with these two bytes, if one does.
fn script_of(bytes: &[u8]) -> Option<Script> {
    let has_it = |it: &Letters| it.first.contains(&bytes[0]) && it.second.contains(&bytes[1]);
    let is_inside_a_character = (0x80..0xC0).contains(&bytes[0]);
    if is_inside_a_character {
        return None;
    }
    SCRIPTS.iter().copied().find(|script| script.iter().any(has_it))
}

/// How many bytes of `text` belong to letters of `script`.
fn bytes_in(script: Script, text: &str) -> usize {
    let mut zeros = [0; WIDTH];
    let padded = Padded::new(text.as_bytes(), &mut zeros);
    dispatch!(Level::new(), simd => {
        let mut bytes = 0;
        for Letters { first, second } in script {
            let width = first.start().leading_ones().max(1);
            for from in (0..text.len()).step_by(WIDTH) {
                let mut starts = padded.find(simd, from, first.clone());
                if *second != ANY {
                    starts &= padded.find(simd, from + 1, second.clone());
                }
                bytes += (width * starts.count_ones()) as usize;
            }
        }
        bytes
    })
}
