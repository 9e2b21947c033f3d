//! BLEU, chrF and its grid, GLEU, ROUGE-N, NIST, SARI, distinct and self-BLEU, against hash maps.
#![no_main]

#[expect(dead_code)]
#[path = "../../crates/textgauge-overlap/tests/definitions/twins/mod.rs"]
mod twins;

use textgauge::TextConfig;
use textgauge::overlap::ChrfConfig;
use textgauge_fuzz::{Input, with_plain_spaces};
use twins::ngrams::*;
use twins::rewrites::check_sari;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut input = Input::new(bytes, 14);
    let (mode, most_bytes) = (input.number(0..=7), input.pick(&[150, 150, 700, 2500]));
    let texts = input.texts(most_bytes);
    let plain: Vec<_> = texts.iter().map(|text| with_plain_spaces(text)).collect();
    if texts.len() < 2 {
        return;
    }
    let (hypotheses, references) = plain.split_at(input.number(1..=2).min(texts.len() - 1));
    match mode {
        0 | 1 => check_matches(hypotheses, references, input.pick(&[4, 1, 2, 3, 6, 9, 32])),
        2 => {
            check_nist(hypotheses, references);
            check_sari(&plain[plain.len() - 1..], hypotheses, &plain[1..plain.len().max(3) - 1]);
        }
        3 => check_self_bleu(&plain),
        4 => {
            check_distinct(&plain);
            check_rouge_sets(&plain[0], &plain[1], input.number(1..=5));
        }
        5 => {
            // Each line is a hypothesis, so that there can be more than a vector holds.
            let hypotheses: Vec<_> = texts[0].split('\n').take(300).map(String::from).collect();
            let config = input.config::<ChrfConfig>().filter(|config| config.build().is_ok());
            check_grid(&config.unwrap_or_default(), &hypotheses, &texts[1..texts.len().min(4)]);
        }
        _ => input.check_any(
            &["bleu", "chrf", "gleu", "nist", "distinct", "self_bleu", "exact_match", "token_f1"],
            &texts,
        ),
    }
});
