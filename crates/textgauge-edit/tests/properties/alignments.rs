use std::collections::HashSet;

use proptest::prelude::*;
use textgauge_edit::*;

use crate::inputs::{cases, chars, pair};
use crate::naive;

/// Checks that the steps lead from `a` to `b` at the stated cost.
fn check_script(alignment: &Alignment, a: &[char], b: &[char], weights: Weights) {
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

fn weighted(weights: [u16; 3]) -> Comparer {
    DistanceConfig { weights: weights.into(), ..Default::default() }.build().unwrap()
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn the_table_holds_every_cheapest_script((a, b) in pair(0..6), weights in [0..3u16, 1..3, 1..4]) {
        let (x, y) = (chars(&a), chars(&b));
        let table = weighted(weights).table(&a, &b).unwrap();
        let rows: Vec<Vec<_>> = table.rows().map(|row| row.iter().map(|&c| c as usize).collect()).collect();
        prop_assert_eq!(rows, naive::table(&x, &y, weights));

        let all: Vec<_> = table.clone().into_alignments().collect();
        prop_assert_eq!(all.len(), scripts(&x, &y, weights.into(), table.distance()));
        prop_assert_eq!(table.count_alignments(), all.len().into());
        prop_assert!(all.is_sorted_by(|first, second| first.ops < second.ops));
        all.iter().for_each(|alignment| check_script(alignment, &x, &y, weights.into()));
        prop_assert!(all.contains(&weighted(weights).align(&a, &b).unwrap()));

        let visited = all.iter().flat_map(Alignment::positions).map(|(_, row, column)| (row, column));
        let cells = (0..=x.len()).flat_map(|row| (0..=y.len()).map(move |column| (row, column)));
        let marked: HashSet<_> = cells.filter(|&(row, column)| table.is_on_path(row, column)).collect();
        prop_assert_eq!(marked, visited.chain([(x.len(), y.len())]).collect());
    }
}

proptest! {
    #![proptest_config(cases(16))]

    #[test]
    fn long_alignments_are_cheapest((a, b) in pair(0..1000), weights in [0..4u16, 0..4, 0..6]) {
        let (x, y) = (chars(&a), chars(&b));
        prop_assert_eq!(align(&a, &b).unwrap().ops, naive::align(&x, &y, ErrorSplit::Jiwer));
        let alignment = weighted(weights).align(&a, &b).unwrap();
        check_script(&alignment, &x, &y, weights.into());
        prop_assert_eq!(alignment.cost, naive::distance(&x, &y, weights));
    }
}

#[test]
fn alignments_with_several_levels_of_checkpoints_are_cheapest() {
    // With all tokens distinct and edits far apart, each edit costs its own weight.
    let source: Vec<_> = (0..20_000u32).collect();
    let edited = |token| match token % 900 {
        0 => vec![],
        300 => vec![u32::MAX],
        600 => vec![token, u32::MAX],
        _ => vec![token],
    };
    let target: Vec<_> = source.iter().copied().flat_map(edited).collect();
    for weights in [[1, 1, 1], [3, 3, 4]] {
        let counts = weighted(weights).align_tokens(&source, &target).unwrap().counts();
        assert_eq!(
            counts,
            EditCounts { hits: 19_955, substitutions: 22, deletions: 23, insertions: 22 }
        );
    }
}

#[test]
fn countless_alignments_are_counted_and_listed_lazily() {
    let table = Comparer::default().table(&"a".repeat(100), &"a".repeat(200)).unwrap();
    // 200 choose 100.
    let count = "90548514656103281165404177077484163874504589675413336841320";
    assert_eq!(table.count_alignments().to_string(), count);
    assert_eq!(table.into_alignments().nth(1000).unwrap().cost, 100);
}

#[test]
fn an_indel_alignment_never_substitutes() {
    let alignment = Comparer::from(Measure::Indel).align("kitten", "sitting").unwrap();
    assert_eq!((alignment.cost, alignment.counts().substitutions), (5, 0));
    assert!(Comparer::from(Measure::Osa).align("ab", "ba").is_err());
}
