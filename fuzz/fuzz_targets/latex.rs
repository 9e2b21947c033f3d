//! Any formula is right for itself, and arithmetic agrees with that of integers.
#![no_main]

#[allow(dead_code, reason = "the target extraction runs the other check")]
#[path = "../../crates/textgauge-answers/tests/answers/twins/mod.rs"]
mod twins;

use textgauge_fuzz::Input;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let texts = Input::new(bytes, 2).texts(4000);
    twins::check_formula(&texts[0], &texts[texts.len() - 1]);
    twins::Arithmetic::new(&mut bytes.iter().copied(), 4).check();
});
