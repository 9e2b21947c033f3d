//! Alignments, WER, CER, TER, re-segmenting and dictionary search, against exhaustive searches.
#![no_main]

#[expect(dead_code)]
#[path = "../../crates/textgauge-edit/tests/properties/twins/mod.rs"]
mod twins;

use textgauge_fuzz::{Input, far_apart};
use twins::alignments::*;
use twins::{chars, naive};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut input = Input::new(bytes, 3);
    let (mode, most_bytes) = (input.number(0..=255), input.pick(&[20, 80, 80, 300, 300, 1100]));
    let texts = input.related_texts(most_bytes);
    let (a, b) = (&*texts[0], &*texts[texts.len() - 1]);
    let start = |text: &str, len| text.chars().take(len).collect::<String>();
    match mode {
        0..40 => check_cheapest(a, b, input.weights()),
        40..50 => check_table(&start(a, 5), &start(b, 5), input.weights()),
        50..90 => check_splits(&letters(a), &letters(b)),
        90..115 => {
            let branches =
                |choice: &str| choice.split(' ').take(3).map(|words| start(words, 70)).collect();
            let choices: Vec<Vec<_>> = a.split('\n').take(4).map(branches).collect();
            if !a.contains('p') && !b.contains('p') {
                check_alternatives(&choices, &start(b, 100), input.pick(&[0, 0, 10, 250]));
            }
        }
        // The twin fills a table for each shift that it tries.
        115..160 if a.len() * b.len() <= 6000 || textgauge::edit::levenshtein(a, b) <= 10 => {
            twins::ter::check(a, b)
        }
        115..160 => {
            let (ours, theirs) = (start(b, 6), start(&texts[texts.len() / 2], 9));
            twins::ter::check(&format!("{ours}{a}{theirs}"), &format!("{theirs}{a}{ours}"));
        }
        160..205 => {
            let words = |text: &str, most| {
                text.split([' ', '\n']).take(most).map(|word| start(word, 80)).collect::<Vec<_>>()
            };
            let (max_distance, top) =
                (input.pick(&[2, 0, 1, 3, 5, usize::MAX]), input.number(0..=5));
            twins::search::check(
                &words(a, 100),
                &words(b, 4),
                max_distance,
                (top > 0).then_some(top),
            );
        }
        205..210 if a.len().max(b.len()) <= 100 => {
            let weights = input.pick(&[[1, 1, 1], [3, 3, 4], [1, 2, 2], [1, 1, 2]]);
            let cost = |a, b| naive::distance(&chars(a), &chars(b), weights);
            let (source, target) = far_apart(a, b, input.pick(&[1030, 1030, 9000, 66_000]));
            let alignment = weighted(weights).align_tokens(&source, &target).unwrap();
            check_script(&alignment, &source, &target, weights.into());
            assert_eq!(alignment.cost, cost(a, b) + cost(b, a));
        }
        210..220 => twins::resegment::check(
            &letters_and_spaces(b),
            &Vec::from_iter(letters_and_spaces(a).split('\n')),
        ),
        _ => input.check_any(&["wer", "cer", "ter"], &texts),
    }
});

/// The same text in characters that CER neither composes nor takes for spaces.
fn letters(text: &str) -> String {
    let letter = |c: char| match c {
        '!'..='~' => c,
        _ => char::from_u32(0x4E00 + u32::from(c) % 0x5000).unwrap(),
    };
    text.chars().map(letter).collect()
}

/// As [`letters`], with the spaces and line feeds kept.
fn letters_and_spaces(text: &str) -> String {
    let kept = |(old, new)| if matches!(old, ' ' | '\n') { old } else { new };
    text.chars().zip(letters(text).chars()).map(kept).collect()
}
