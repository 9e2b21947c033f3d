//! Any response gets a verdict, against any reference that is not refused.
#![no_main]

#[allow(dead_code, reason = "the target latex runs the other checks")]
#[path = "../../crates/textgauge-answers/tests/answers/twins/mod.rs"]
mod twins;

use textgauge_fuzz::Input;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let texts = Input::new(bytes, 2).texts(20_000);
    twins::check_extraction(&texts[0], &texts[texts.len() - 1]);
});
