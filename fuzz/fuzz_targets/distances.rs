//! Edit distances and similarities with their cutoffs, against strsim and the full cost table.
#![no_main]

#[expect(dead_code)]
#[path = "../../crates/textgauge-edit/tests/properties/twins/mod.rs"]
mod twins;

use textgauge::edit::{DistanceConfig, DistanceMeasure};
use textgauge_fuzz::{Input, far_apart};
use twins::distances::*;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut input = Input::new(bytes, 3);
    let (mode, most_bytes) = (input.number(0..=255), input.pick(&[20, 80, 80, 300, 300, 1100]));
    // Matrices need no table, and take lanes for texts of up to 2,048 symbols.
    let texts =
        input.related_texts(if (200..220).contains(&mode) { 2 * most_bytes } else { most_bytes });
    let (a, b) = (&*texts[0], &*texts[texts.len() - 1]);
    match mode {
        0..90 => check_all(a, b),
        90..140 => check_weighted(a, b, input.weights()),
        140..170 => check_similarity_cutoffs(a, b),
        // Few pairs of long texts, which are ends of the two.
        200..220 => {
            let mut ends = |text: &str| {
                let step = input.number(0..=40);
                (0..4).map(|at| text.chars().skip(at * step).collect()).collect::<Vec<String>>()
            };
            let (queries, choices) = (ends(a), ends(b));
            let [queries, choices] =
                [&queries, &choices].map(|ends| ends.iter().map(|end| &**end).collect::<Vec<_>>());
            check_batches(&queries, &choices, input.number(0..=20).checked_sub(1));
        }
        170..200 => {
            let queries: Vec<_> = a.split('\n').take(5).collect();
            let choices: Vec<_> = b.split([' ', '\n']).take(300).collect();
            check_batches(&queries, &choices, input.number(0..=20).checked_sub(1));
        }
        220..228 if a.len().max(b.len()) <= 100 => {
            let measures = [
                DistanceMeasure::Levenshtein,
                DistanceMeasure::Osa,
                DistanceMeasure::Damerau,
                DistanceMeasure::Indel,
            ];
            let config = DistanceConfig { measure: input.pick(&measures), ..Default::default() };
            let expected =
                build(config).distance(a, b).unwrap() + build(config).distance(b, a).unwrap();
            let (source, target) = far_apart(a, b, input.pick(&[500, 1030, 4100, 66_000]));
            for max_distance in [None, Some(expected), expected.checked_sub(1)] {
                let comparer = build(DistanceConfig { max_distance, ..config });
                assert_eq!(comparer.token_distance(&source, &target).unwrap(), expected);
            }
        }
        _ => {
            let Some(Ok(comparer)) = input.config().map(|config: DistanceConfig| config.build())
            else {
                return;
            };
            let _ = comparer.distance(a, b);
            assert!(
                comparer.similarity(a, b).ok().is_none_or(|share| (0.0..=1.0).contains(&share))
            );
        }
    }
});
