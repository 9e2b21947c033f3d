//! Random input that repeats from run to run.

use std::ops::Range;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

pub(crate) fn cases(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(5);
    ProptestConfig {
        cases,
        rng_seed,
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Default::default()
    }
}

/// Few symbols make many ties. Some of these share their first or last bytes, or their hashes.
fn alphabet() -> impl Strategy<Value = Vec<char>> {
    select(&["ab", "abc\0", "etaoinshrd ", "aéèɩ", "我成战aA😀\u{260}"][..])
        .prop_map(|text| text.chars().collect())
}

/// Texts in one alphabet.
pub(crate) fn texts(
    lengths: Range<usize>,
    count: Range<usize>,
) -> impl Strategy<Value = Vec<String>> {
    alphabet().prop_flat_map(move |alphabet| {
        vec(vec(select(alphabet), lengths.clone()).prop_map(String::from_iter), count.clone())
    })
}

/// A text, and either another one or a copy with swaps and with runs added, dropped or moved.
pub(crate) fn pair(lengths: Range<usize>) -> impl Strategy<Value = (String, String)> {
    let edits = vec((0..6, any::<Index>(), 1..2 + lengths.end / 8), 0..4 + lengths.end / 20);
    (texts(lengths, 2..3), edits, 0..4).prop_map(|(texts, edits, kind)| {
        let (mut copy, other): (Vec<_>, Vec<_>) =
            (texts[0].chars().collect(), texts[1].chars().collect());
        for (edit, at, run) in edits {
            let at = at.index(copy.len() + 1);
            let run = if kind == 1 { run } else { 1 };
            let end = copy.len().min(at + run);
            match edit {
                0 => drop(copy.drain(at..end)),
                1 => drop(copy.splice(at..at, other.iter().copied().take(run))),
                2 => drop(copy.splice(at..end, other.iter().copied().rev().take(run))),
                3 if at + 2 * run <= copy.len() => copy[at..at + 2 * run].rotate_left(run),
                _ if at + 1 < copy.len() => copy.swap(at, at + 1),
                _ => {}
            }
        }
        (texts[0].clone(), String::from_iter(if kind == 0 { other } else { copy }))
    })
}
