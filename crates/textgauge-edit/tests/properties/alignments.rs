use proptest::prelude::*;
use textgauge_edit::*;

use crate::inputs::{cases, pair};
use crate::twins::alignments::{check_cheapest, check_table, weighted};

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn the_table_holds_every_cheapest_script((a, b) in pair(0..6), weights in [0..3u16, 1..3, 1..4]) {
        check_table(&a, &b, weights);
    }
}

proptest! {
    #![proptest_config(cases(16))]

    #[test]
    fn long_alignments_are_cheapest((a, b) in pair(0..1000), weights in [0..4u16, 0..4, 0..6]) {
        check_cheapest(&a, &b, weights);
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
    let alignment = Comparer::from(DistanceMeasure::Indel).align("kitten", "sitting").unwrap();
    assert_eq!((alignment.cost, alignment.counts().substitutions), (5, 0));
    assert!(Comparer::from(DistanceMeasure::Osa).align("ab", "ba").is_err());
}
