//! The cleaning steps, the counts behind the advice on them, and files of replacements.
#![no_main]

#[path = "../../crates/textgauge-text/tests/naive_twins/step_twins.rs"]
mod twins;

use std::io::Write;

use textgauge::Settings;
use textgauge_fuzz::Input;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut input = Input::new(bytes, 2);
    let shift = input.number(0..=63);
    let has_replacements = input.flag();
    let mut texts = input.texts(2000);
    texts.resize(2, String::new());
    twins::check_steps(&texts[0], shift);
    twins::check_counts(&texts[0]);
    if has_replacements {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(texts[1].as_bytes()).unwrap();
        let mut settings = Settings::default();
        if settings.set_cleaning(&["lowercase"], Some(&file.path().to_str().into())).is_ok() {
            settings.cleaning().text(&texts[0]);
        }
    }
});
