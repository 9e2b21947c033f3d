//! The step `chinese`: `speech`, in simplified characters and with one spelling for each number.

mod numerals;
mod script;

use super::speech;
use super::splice::{Pass, Splice, run_passes};
use crate::CharClass;
pub(crate) use script::is_traditional;

pub(super) const PASSES: &[Pass] = &[
    |text| run_passes(text, speech::PASSES),
    numerals::spell_digits,
    // Word segmentation must not hide a phrase or a number from the later passes.
    drop_spaces_beside_han,
    script::simplify,
    script::simplify_zhe,
    numerals::respell,
];

fn drop_spaces_beside_han(text: &str) -> Option<String> {
    let is_han = |c| CharClass::of(c).contains(CharClass::HAN);
    let mut splice = Splice::new(text);
    for at in memchr::memchr_iter(b' ', text.as_bytes()) {
        if text[..at].ends_with(is_han) || text[at + 1..].starts_with(is_han) {
            splice.cut(at..at + 1);
        }
    }
    splice.finish()
}
