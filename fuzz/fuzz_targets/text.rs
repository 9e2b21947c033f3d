//! Tokenizers, normalisers and token ids, against their naive twins.
#![no_main]

#[path = "../../crates/textgauge-text/tests/naive_twins/twins.rs"]
mod twins;

#[path = "../../crates/textgauge-text/tests/naive_twins/fault_twins.rs"]
mod fault_twins;

use textgauge::text::{ScriptCounts, Tokenizer, classic_porter_stem, is_space};
use textgauge_fuzz::Input;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut input = Input::new(bytes, 3);
    let mode = input.number(0..=6);
    let mut texts = input.texts(if mode == 2 { 6000 } else { 400 });
    texts.resize(3, String::new());
    let [text, other, earlier] = [0, 1, 2].map(|at| &*texts[at]);
    match mode {
        0 => twins::check_tokenizers(text),
        1 => twins::check_normalizer(text, !input.flag(), input.flag()),
        2 => twins::check_vocabulary(earlier, text, other),
        3 => twins::check_characters(text, other, input.flag()),
        4 => twins::check_stems(text, other),
        6 => {
            fault_twins::check_loops(text);
            fault_twins::check_scripts(text, &[other, earlier]);
        }
        // These have no fast path, and so no twin.
        _ => {
            let tokens = Tokenizer::Ptb.to_strings(text);
            assert!(tokens.iter().all(|token| !token.is_empty() && !token.contains(is_space)));
            Tokenizer::PtbJoined.to_strings(text).iter_mut().for_each(classic_porter_stem);
            ScriptCounts::if_mostly_unspaced(&[text, other]);
        }
    }
});
