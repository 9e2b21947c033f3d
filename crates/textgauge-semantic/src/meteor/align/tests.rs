//! The searches against trying every alignment.

use proptest::prelude::*;

use super::*;

#[path = "../../../tests/semantic/twins/alignments.rs"]
mod naive;
use naive::{Pair, best_rank, greedy, most_links, rank};

/// All the pairs of positions whose words `fit`.
fn open_pairs(texts: [&[Id]; 2], fit: impl Fn(Id, Id) -> bool) -> Vec<Pair> {
    let all = (0..texts[0].len()).flat_map(|i| (0..texts[1].len()).map(move |j| (i, j)));
    all.filter(|&(i, j)| fit(texts[0][i], texts[1][j])).collect()
}

const ID_LIMIT: Id = 12;

/// One stage: of equal words, or of the `synonyms`.
fn run(
    aligner: &mut Aligner,
    texts: [&[Id]; 2],
    synonyms: Option<&[(Id, Id)]>,
    search: MeteorSearch,
) {
    for side in Side::BOTH {
        let index = side as usize;
        aligner.free[index].fill(texts[index], aligner.links.of(side), ID_LIMIT as usize, |id| id);
    }
    let before = aligner.links().count();
    let added = match synonyms {
        None => aligner.link_equals(search),
        Some(synonyms) => {
            let [ours, theirs] = &aligner.free;
            let are_free = |pair: &(Id, Id)| ours.count(pair.0) > 0 && theirs.count(pair.1) > 0;
            aligner.pairs = synonyms.iter().copied().filter(are_free).collect();
            aligner.link_pairs(search).unwrap()
        }
    };
    assert_eq!(aligner.links().count(), before + added);
}

/// Two texts, and which of their words are synonyms.
fn cases(longest: usize) -> impl Strategy<Value = (Vec<Id>, Vec<Id>, Vec<(Id, Id)>)> {
    (3..7 as Id, 0..6 as Id).prop_flat_map(move |(distinct, shift)| {
        let (ours, theirs) = (1..1 + distinct, 1 + shift..1 + shift + distinct);
        let text = |ids| prop::collection::vec(ids, 0..longest);
        (text(ours.clone()), text(theirs.clone()), prop::collection::vec((ours, theirs), 0..9))
    })
}

/// Runs both kinds of stage, and has `check` see the links before each, the open pairs and the result.
fn each_stage(
    (ours, theirs, synonyms): &(Vec<Id>, Vec<Id>, Vec<(Id, Id)>),
    search: MeteorSearch,
    check: impl Fn(Vec<Pair>, &[Pair], &mut Aligner),
) {
    let (texts, mut aligner) = ([&ours[..], theirs], Aligner::default());
    aligner.start(texts);
    for synonyms in [None, Some(&synonyms[..])] {
        let before: Vec<_> = aligner.links().collect();
        let open = open_pairs(texts, |a, b| synonyms.map_or(a == b, |all| all.contains(&(a, b))));
        run(&mut aligner, texts, synonyms, search);
        let after: Vec<_> = aligner.links().collect();
        assert!(after.iter().all(|link| before.contains(link) || open.contains(link)));
        assert!(after.iter().all(|a| after.iter().filter(|b| a.1 == b.1).count() == 1));
        assert!(before.iter().all(|link| after.contains(link)));
        assert_eq!(aligner.chunks(), rank(&after).2);
        check(before, &open, &mut aligner);
    }
}

proptest! {
    #![proptest_config(crate::seeded(1500))]

    #[test]
    fn the_best_search_equals_brute_force(case in cases(10)) {
        each_stage(&case, MeteorSearch::Best, |mut before, open, aligner| {
            assert!(!aligner.is_approximate);
            assert_eq!(rank(&aligner.links().collect::<Vec<_>>()), best_rank(&mut before, open));
        });
    }

    #[test]
    fn the_greedy_search_takes_the_last_free_word(case in cases(14)) {
        each_stage(&case, MeteorSearch::Greedy, |links, open, aligner| {
            assert_eq!(aligner.links().collect::<Vec<_>>(), greedy(links, open));
        });
    }
}

#[test]
fn past_the_work_bound_the_alignment_is_still_a_largest_one() {
    let approximate = std::cell::Cell::new(0);
    proptest!(crate::seeded(12), |(case in cases(150))| {
        each_stage(&case, MeteorSearch::Best, |before, open, aligner| {
            let is_free = |pair: &Pair| !before.iter().any(|link| link.0 == pair.0 || link.1 == pair.1);
            let open: Vec<_> = open.iter().copied().filter(is_free).collect();
            assert_eq!(aligner.links().count(), before.len() + most_links(&open));
            approximate.set(approximate.get() + usize::from(aligner.is_approximate));
        });
    });
    assert!(approximate.get() > 0);
}
