//! ROUGE-L, -Lsum, -W, -S and -SU, against whole tables and hash maps.
#![no_main]

#[expect(dead_code)]
#[path = "../../crates/textgauge-overlap/tests/definitions/twins/mod.rs"]
mod twins;

use textgauge::TextConfig;
use textgauge::overlap::{RougeConfig, RougeType};
use textgauge_fuzz::{Input, with_plain_spaces};
use twins::subsequences::{check_runs_and_pairs, check_subsequences};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut input = Input::new(bytes, 3);
    let (mode, most_bytes) = (input.number(0..=2), input.pick(&[150, 150, 600, 2200]));
    let texts = input.texts(if mode == 0 { most_bytes } else { most_bytes.min(600) });
    let [hypothesis, reference] = [0, texts.len() - 1].map(|at| with_plain_spaces(&texts[at]));
    match mode {
        0 => {
            let sentences = |text: &str| text.split('\n').map(String::from).collect::<Vec<_>>();
            check_subsequences(&sentences(&hypothesis), &sentences(&reference));
        }
        1 => {
            let (weight, max_skip) = (input.pick(&[1.2, 1.0, 2.0, 3.0]), input.number(0..=70));
            check_runs_and_pairs(&hypothesis, &reference, weight, max_skip.checked_sub(1));
        }
        _ => {
            use RougeType::*;
            let types = vec![N(1), N(3), L, W, S, Su, input.pick(&[Lsum, N(2)])];
            let Some(config) = input.config::<RougeConfig>() else { return };
            let scores = RougeConfig { types, ..config }.score(&texts[..1], &[&texts[1..]]);
            assert!(scores.unwrap_or_default().iter().all(|score| score.score.is_finite()));
        }
    }
});
