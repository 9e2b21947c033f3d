//! Distances and similarities, against strsim and the full cost table.

use textgauge_edit::*;

use super::{chars, naive};

pub(crate) fn build(config: DistanceConfig) -> Comparer {
    config.build().unwrap()
}

fn code_points(text: &str) -> Vec<u32> {
    text.chars().map(u32::from).collect()
}

/// Checks a distance without a cutoff, and with those just below and at it.
pub(crate) fn check(config: DistanceConfig, a: &str, b: &str, expected: usize) {
    let (x, y) = (code_points(a), code_points(b));
    for max_distance in [None, Some(expected / 2), expected.checked_sub(1), Some(expected), Some(5)]
    {
        let comparer = build(DistanceConfig { max_distance, ..config });
        let expected = max_distance.map_or(expected, |limit| expected.min(limit + 1));
        assert_eq!(comparer.distance(a, b).unwrap(), expected, "{comparer:?}");
        assert_eq!(comparer.code_point_distance(&x, &y).unwrap(), expected, "{comparer:?}");
    }
    assert_eq!(build(config).token_distance(&chars(a), &chars(b)).unwrap(), expected);
}

pub(crate) fn check_all(a: &str, b: &str) {
    let (x, y) = (chars(a), chars(b));
    let indels = naive::distance(&x, &y, [1, 1, 2]);
    let common = (x.len() + y.len() - indels) / 2;
    for (measure, plain, expected) in [
        (DistanceMeasure::Levenshtein, levenshtein(a, b), strsim::levenshtein(a, b)),
        (DistanceMeasure::Osa, osa(a, b), strsim::osa_distance(a, b)),
        (DistanceMeasure::Damerau, damerau(a, b), strsim::damerau_levenshtein(a, b)),
        (DistanceMeasure::Indel, indel(a, b), indels),
        (
            DistanceMeasure::Lcs,
            x.len().max(y.len()) - lcs_length(a, b),
            x.len().max(y.len()) - common,
        ),
    ] {
        assert_eq!(plain, expected, "{measure:?}");
        check(DistanceConfig { measure, ..Default::default() }, a, b, expected);
    }
    assert_eq!(hamming(a, b).ok(), strsim::hamming(a, b).ok());
    assert!((jaro(a, b) - strsim::jaro(a, b)).abs() < 1e-15);
    assert!((jaro_winkler(a, b) - strsim::jaro_winkler(a, b)).abs() < 1e-15);
    let similarity = Comparer::default().similarity(a, b).unwrap();
    assert!((similarity - strsim::normalized_levenshtein(a, b)).abs() < 1e-15);
}

pub(crate) fn check_weighted(a: &str, b: &str, weights: [u16; 3]) {
    let expected = naive::distance(&chars(a), &chars(b), weights);
    check(DistanceConfig { weights: weights.into(), ..Default::default() }, a, b, expected);
}

/// A similarity passes a cutoff that is equal to it, and no higher one.
pub(crate) fn check_similarity_cutoffs(a: &str, b: &str) {
    for measure in [
        DistanceMeasure::Levenshtein,
        DistanceMeasure::Indel,
        DistanceMeasure::Lcs,
        DistanceMeasure::JaroWinkler,
    ] {
        let similarity = |min_similarity| {
            let config = DistanceConfig { measure, min_similarity, ..Default::default() };
            build(config).similarity(a, b).unwrap()
        };
        let whole = similarity(None);
        let of_points =
            Comparer::from(measure).code_point_similarity(&code_points(a), &code_points(b));
        assert_eq!(of_points.unwrap(), whole);
        assert_eq!(similarity(Some(whole)), whole);
        assert!(whole == 1.0 || similarity(Some(whole.next_up())) == 0.0);
    }
}

/// Matrices and lists hold what single pairs give.
pub(crate) fn check_batches(queries: &[&str], choices: &[&str], max_distance: Option<usize>) {
    let (sources, targets): (Vec<&str>, Vec<&str>) =
        queries.iter().flat_map(|query| choices.iter().map(move |choice| (query, choice))).unzip();
    let pairs = || sources.iter().zip(&targets);
    use DistanceMeasure::*;
    for measure in [Levenshtein, Osa, Damerau, Indel, Lcs, Jaro, JaroWinkler] {
        let counts_edits = !matches!(measure, Jaro | JaroWinkler);
        let max_distance = max_distance.filter(|_| counts_edits);
        let comparer = build(DistanceConfig { measure, max_distance, ..Default::default() });
        let (mut counts, mut shares) = (vec![9; sources.len()], vec![9.0; sources.len()]);
        let expected: Vec<_> = pairs().map(|(a, b)| comparer.similarity(a, b).unwrap()).collect();
        comparer.similarity_matrix(queries, choices, &mut shares, Control::default()).unwrap();
        assert_eq!(shares, expected, "{measure:?}");
        let owned =
            [queries, choices].map(|all| Vec::from_iter(all.iter().map(|t| code_points(t))));
        let [rows, columns] =
            owned.each_ref().map(|all| Vec::from_iter(all.iter().map(Vec::as_slice)));
        shares.fill(9.0);
        comparer.similarity_matrix(&rows, &columns, &mut shares, Control::default()).unwrap();
        assert_eq!(shares, expected, "{measure:?}");
        if counts_edits {
            let expected: Vec<_> =
                pairs().map(|(a, b)| comparer.distance(a, b).unwrap() as u32).collect();
            comparer.distance_matrix(queries, choices, &mut counts, Control::default()).unwrap();
            assert_eq!(counts, expected, "{measure:?}");
            counts.fill(9);
            comparer.distances(&sources, &targets, &mut counts, Control::default()).unwrap();
            assert_eq!(counts, expected, "{measure:?}");
        }
    }
}
