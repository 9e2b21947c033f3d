//! Labels that are small whole numbers, read from an array of any type a block at a time.
//!
//! Only these small loops are compiled once per type, and no pair of types needs a loop of its own.

use fearless_simd::{Level, dispatch};
use textgauge_core::with_values;

use crate::{Label, Numbers};

/// Labels from -1 up that need no look-up: the code of each is its value plus one.
pub(crate) const SMALL_CODES: usize = 1024;

/// Fills `out` with the small codes from `start` on, and returns their union bit by bit. The codes
/// mean nothing unless that is below [`SMALL_CODES`].
pub(crate) fn read_small(numbers: &Numbers, start: usize, out: &mut [u32]) -> u64 {
    with_values!(numbers, values => dispatch!(Level::new(), _ => small_codes(&values[start..], out)))
}

/// The label with a small code.
pub(crate) fn small_label(numbers: &Numbers, code: u32) -> Label {
    match numbers {
        Numbers::Bool(_) => Label::Bool(code == 2),
        _ => Label::Int(i64::from(code) - 1),
    }
}

#[inline(always)]
fn small_codes(values: &[impl SmallCode], out: &mut [u32]) -> u64 {
    let mut union = 0;
    for (out, value) in out.iter_mut().zip(values) {
        let code = value.small_code();
        *out = code as u32;
        union |= code;
    }
    union
}

trait SmallCode: Copy {
    /// The value plus one; [`SMALL_CODES`] or more if it is no small label.
    fn small_code(self) -> u64;
}

macro_rules! integers {
    ($($int:ty),*) => {$(
        impl SmallCode for $int {
            #[inline]
            fn small_code(self) -> u64 {
                // The highest unsigned value must not pass for -1.
                let unsigned_top = if <$int>::MIN == 0 { self as u64 & 1 << 63 } else { 0 };
                (self as u64).wrapping_add(1) | unsigned_top
            }
        }
    )*};
}

integers!(i8, i16, i32, i64, u8, u16, u32, u64, usize);

impl SmallCode for f64 {
    #[inline]
    fn small_code(self) -> u64 {
        // Adding 2^52 rounds to a whole number, which is then the low bits of the sum.
        const SHIFT: f64 = (1u64 << 52) as f64;
        let shifted = self + (SHIFT + 1.0);
        let fraction = shifted - (SHIFT + 1.0) != self;
        (shifted.to_bits() ^ SHIFT.to_bits()) | u64::from(fraction) << 63
    }
}

impl SmallCode for f32 {
    #[inline]
    fn small_code(self) -> u64 {
        f64::from(self).small_code()
    }
}

impl SmallCode for bool {
    #[inline]
    fn small_code(self) -> u64 {
        u64::from(self) + 1
    }
}
