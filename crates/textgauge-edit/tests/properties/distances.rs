use proptest::prelude::*;
use textgauge_edit::*;

use crate::inputs::{cases, pair, texts};
use crate::twins::distances::*;

proptest! {
    #![proptest_config(cases(1500))]

    #[test]
    fn words((a, b) in pair(0..20), weights in [0..5u16, 0..5, 0..9]) {
        check_all(&a, &b);
        check_weighted(&a, &b, weights);
    }
}

proptest! {
    #![proptest_config(cases(60))]

    #[test]
    fn sentences((a, b) in pair(50..280)) {
        check_all(&a, &b);
    }

    #[test]
    fn a_similarity_passes_a_cutoff_equal_to_it((a, b) in pair(0..90)) {
        check_similarity_cutoffs(&a, &b);
    }
}

proptest! {
    #![proptest_config(cases(10))]

    #[test]
    fn pages((a, b) in pair(250..1200), weights in [0..5u16, 1..5, 1..9]) {
        check_all(&a, &b);
        check_weighted(&a, &b, weights);
    }

    #[test]
    fn batches_equal_single_pairs(
        words in texts(0..17, 130..140),
        longer in texts(0..75, 12..20),
        max_distance in prop::option::of(0..9usize),
    ) {
        let queries: Vec<_> = longer[..3].iter().chain(&words[..3]).map(String::as_str).collect();
        let choices: Vec<_> = words[3..].iter().chain(&longer).chain(&words[..3]).map(String::as_str).collect();
        check_batches(&queries, &choices, max_distance);
        check_batches(&queries[4..], &choices[120..], max_distance);
    }

    #[test]
    fn matrices_of_sentences_equal_single_pairs(texts in texts(40..200, 8..9)) {
        let texts: Vec<_> = texts.iter().map(String::as_str).collect();
        check_batches(&texts[..2], &texts[1..], None);
    }
}

#[test]
fn a_swap_across_a_word_or_strip_boundary_is_one_edit() {
    let text: Vec<_> = (0..600).collect();
    for at in [62, 63, 64, 127, 254, 255, 256, 511, 512] {
        let mut other = text.clone();
        other.swap(at, at + 1);
        (other[0], other[599]) = (-1, -1);
        for max_distance in [Some(3), Some(9), None] {
            let config = DistanceConfig {
                measure: DistanceMeasure::Osa,
                max_distance,
                ..Default::default()
            };
            assert_eq!(build(config).token_distance(&text, &other).unwrap(), 3, "{at}");
        }
    }
}

#[test]
fn numbers_beyond_unicode_compare_like_any_others() {
    let texts: [&[u32]; 4] = [&[u32::MAX; 20], &[u32::MAX - 1; 20], &[u32::MAX], &[7; 21]];
    let (comparer, mut row) = (Comparer::default(), [0; 4]);
    comparer.distance_matrix(&texts[..1], &texts, &mut row, Control::default()).unwrap();
    assert_eq!(row, [0, 20, 19, 21]);
    assert_eq!(
        texts.map(|text| comparer.code_point_distance(texts[0], text).unwrap()),
        [0, 20, 19, 21]
    );
}

#[test]
fn batches_of_several_chunks_keep_their_order() {
    let texts: Vec<_> = (0..5000).map(|n| "a".repeat(n % 61)).collect();
    let lengths: Vec<_> = texts.iter().map(|text| text.len() as u32).collect();
    assert_eq!(distance_matrix(&texts, &[""]).unwrap(), lengths);
    let others = vec!["b".repeat(60); texts.len()];
    let shifted: Vec<_> = texts.iter().map(|text| format!("{text}{}", others[0])).collect();
    assert_eq!(distances(&shifted, &others).unwrap(), lengths);
}

#[test]
fn a_row_of_much_work_is_done_in_parts() {
    let query = "a".repeat(5000);
    let choices: Vec<_> = (0..100).map(|extra| "a".repeat(5000 + extra)).collect();
    let choices: Vec<_> = choices.iter().map(String::as_str).collect();
    let (checks, mut rows) = (std::cell::Cell::new(0), vec![9; 200]);
    let check = || {
        checks.set(checks.get() + 1);
        Ok(())
    };
    let run = Control { poll: &check, ..Control::default() };
    Comparer::default().distance_matrix(&[&*query; 2], &choices, &mut rows, run).unwrap();
    assert_eq!(rows, (0..200).map(|cell| cell % 100).collect::<Vec<_>>());
    assert!(checks.get() > 2);
}

#[test]
fn a_long_pair_passes_a_cutoff_equal_to_its_distance() {
    let text = "ab".repeat(40_000);
    check(DistanceConfig::default(), &format!("xx{text}x"), &format!("yy{text}yy"), 4);
}

#[test]
fn graphemes_count_once() {
    let comparer = build(DistanceConfig { graphemes: true, ..Default::default() });
    assert_eq!((levenshtein("é", "e\u{301}"), comparer.distance("é", "e\u{301}").unwrap()), (2, 1));
    let mut matrix = [0; 2];
    comparer.distance_matrix(&["👨‍👩‍👧"], &["", "👨‍👩‍👧a"], &mut matrix, Control::default()).unwrap();
    assert_eq!(matrix, [1, 1]);
}

#[test]
fn senseless_requests_are_refused() {
    let base = DistanceConfig::default();
    for config in [
        DistanceConfig { measure: DistanceMeasure::Osa, weights: [1, 2, 3].into(), ..base },
        DistanceConfig { measure: DistanceMeasure::Jaro, max_distance: Some(1), ..base },
        DistanceConfig { min_similarity: Some(80.0), ..base },
        DistanceConfig { measure: DistanceMeasure::JaroWinkler, prefix_weight: f64::NAN, ..base },
        DistanceConfig { prefix_weight: 0.2, ..base },
    ] {
        assert!(config.build().is_err(), "{config:?}");
    }
    assert!(Comparer::from(DistanceMeasure::Jaro).distance("a", "b").is_err());
    assert!(distances(&["a"], &["a", "b"]).is_err());
    assert!(matrix_cells(1 << 16, 1 << 16).is_err());
    assert!(Comparer::default().table(&"a".repeat(5000), &"b".repeat(5000)).is_err());
}

#[test]
fn very_long_pairs_are_refused_only_if_far_apart() {
    let comparer = Comparer::from(DistanceMeasure::Damerau);
    let text = "ab".repeat(1 << 18);
    assert_eq!(comparer.distance(&text, &format!("{text}c")).unwrap(), 1);
    let error = comparer.distance(&text, &"bc".repeat(1 << 18)).unwrap_err();
    assert!(error.to_string().contains("past the limit of 32768 edits"), "{error}");
}
