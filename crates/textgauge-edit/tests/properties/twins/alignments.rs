//! Alignments and error counts, against walks through the full cost table.

use std::collections::HashSet;

use textgauge_edit::*;

use super::{as_words, chars, naive};

/// Checks that the steps lead from `a` to `b` at the stated cost.
pub(crate) fn check_script<T: Eq>(alignment: &Alignment, a: &[T], b: &[T], weights: Weights) {
    let steps = || alignment.steps(a, b);
    assert!(
        steps().filter_map(|(_, from, _)| from).eq(a) && steps().filter_map(|(.., to)| to).eq(b)
    );
    assert!(steps().all(|(op, from, to)| (op == Op::Match) == (from == to)));
    assert_eq!(steps().map(|(op, ..)| weights.of(op)).sum::<usize>(), alignment.cost);
}

/// How many scripts of any kind cost exactly `budget`.
fn scripts(a: &[char], b: &[char], weights: Weights, budget: usize) -> usize {
    let rest = |op, i, j| {
        budget
            .checked_sub(weights.of(op))
            .map_or(0, |left| scripts(&a[i..], &b[j..], weights, left))
    };
    match (a.first(), b.first()) {
        (None, None) => usize::from(budget == 0),
        (Some(_), None) => rest(Op::Delete, 1, 0),
        (None, Some(_)) => rest(Op::Insert, 0, 1),
        (Some(x), Some(y)) => {
            rest(if x == y { Op::Match } else { Op::Substitute }, 1, 1)
                + rest(Op::Delete, 1, 0)
                + rest(Op::Insert, 0, 1)
        }
    }
}

pub(crate) fn weighted(weights: [u16; 3]) -> Comparer {
    DistanceConfig { weights: weights.into(), ..Default::default() }.build().unwrap()
}

/// The table holds every cheapest script. Trying them all suits only the shortest texts.
pub(crate) fn check_table(a: &str, b: &str, weights: [u16; 3]) {
    let (x, y) = (chars(a), chars(b));
    let table = weighted(weights).table(a, b).unwrap();
    let rows: Vec<Vec<_>> =
        table.rows().map(|row| row.iter().map(|&c| c as usize).collect()).collect();
    assert_eq!(rows, naive::table(&x, &y, weights));

    let all: Vec<_> = table.clone().into_alignments().collect();
    assert_eq!(all.len(), scripts(&x, &y, weights.into(), table.distance()));
    assert_eq!(table.count_alignments(), all.len().into());
    assert!(all.is_sorted_by(|first, second| first.ops < second.ops));
    all.iter().for_each(|alignment| check_script(alignment, &x, &y, weights.into()));
    assert!(all.contains(&weighted(weights).align(a, b).unwrap()));

    let visited = all.iter().flat_map(Alignment::positions).map(|(_, row, column)| (row, column));
    let cells = (0..=x.len()).flat_map(|row| (0..=y.len()).map(move |column| (row, column)));
    let marked: HashSet<_> = cells.filter(|&(row, column)| table.is_on_path(row, column)).collect();
    assert_eq!(marked, visited.chain([(x.len(), y.len())]).collect());
}

pub(crate) fn check_cheapest(a: &str, b: &str, weights: [u16; 3]) {
    let (x, y) = (chars(a), chars(b));
    assert_eq!(align(a, b).unwrap().ops, naive::align(&x, &y, ErrorSplit::Jiwer));
    let alignment = weighted(weights).align(a, b).unwrap();
    check_script(&alignment, &x, &y, weights.into());
    assert_eq!(alignment.cost, naive::distance(&x, &y, weights));
}

const SPLITS: [ErrorSplit; 4] =
    [ErrorSplit::Jiwer, ErrorSplit::Kaldi, ErrorSplit::Wenet, ErrorSplit::Sclite];

pub(crate) fn counts(config: &impl TextConfig, hypothesis: &str, references: &[&str]) -> [u64; 4] {
    let score = config.score(&[hypothesis], &[references]).unwrap().into_first();
    ["hits", "substitutions", "deletions", "insertions"]
        .map(|name| score.details[name].as_u64().unwrap())
}

pub(crate) fn check_splits(reference: &str, hypothesis: &str) {
    for split in SPLITS {
        let ops = naive::align(&chars(reference), &chars(hypothesis), split);
        let kinds = [Op::Match, Op::Substitute, Op::Delete, Op::Insert];
        let expected = kinds.map(|kind| ops.iter().filter(|&&op| op == kind).count() as u64);
        let config = WerConfig { split, ..Default::default() };
        let words = (as_words(reference), as_words(hypothesis));
        assert_eq!(
            config.build().unwrap().align(&words.1, &[&words.0]).unwrap().alignment.ops,
            ops
        );
        assert_eq!(counts(&config, &words.1, &[&words.0]), expected);
        let config = CerConfig { split, ..Default::default() };
        assert_eq!(
            counts(&config, &hypothesis.replace(' ', "_"), &[&reference.replace(' ', "_")]),
            expected
        );
    }
}

/// The reference offers `choices`, and both sides start with `padding` equal words.
pub(crate) fn check_alternatives(choices: &[Vec<String>], hypothesis: &str, padding: usize) {
    let (mut readings, mut reference) = (vec!["p".repeat(padding)], as_words(&"p".repeat(padding)));
    let hypothesis = "p".repeat(padding) + hypothesis;
    for branches in choices {
        let written: Vec<_> =
            branches.iter().map(|b| if b.is_empty() { "@ ".into() } else { as_words(b) }).collect();
        reference += &format!("{{ {}}} ", written.join("/ "));
        readings = readings
            .iter()
            .flat_map(|start| branches.iter().map(move |b| format!("{start}{b}")))
            .collect();
    }
    let cost = |reading: &String| {
        naive::distance(&chars(&reading[padding..]), &chars(&hypothesis[padding..]), [3, 3, 4])
    };
    let aligned = WerConfig::preset("sclite")
        .unwrap()
        .build()
        .unwrap()
        .align(&as_words(&hypothesis), &[&reference])
        .unwrap();
    assert_eq!(Some(aligned.alignment.cost), readings.iter().map(cost).min());
    assert!(
        readings.iter().any(|reading| as_words(reading).split_whitespace().eq(&aligned.reference))
    );
}
