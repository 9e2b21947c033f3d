use std::cmp::Reverse;
use std::collections::BTreeMap;

use proptest::prelude::*;
use textgauge_edit::*;

use crate::inputs::{cases, pair, texts};

proptest! {
    #![proptest_config(cases(120))]

    #[test]
    fn search_equals_exhaustive_search(
        mut words in texts(0..10, 0..60),
        near in prop::collection::vec(pair(0..14), 8),
        max_distance in prop::sample::select(&[0, 1, 2, 2, 2, 3, 5, usize::MAX][..]),
        top in prop::option::of(1..6usize),
    ) {
        let (entries, mut queries): (Vec<_>, Vec<_>) = near.into_iter().unzip();
        queries.extend(words.drain(..words.len().min(4)));
        let entries = || words.iter().chain(&entries).zip(0..).map(|(word, at)| (word.as_str(), at % 3));
        let dictionary = Dictionary::new(entries()).unwrap();
        let mut counts = BTreeMap::new();
        entries().for_each(|(word, count)| *counts.entry(word).or_insert(0) += count);

        for (measure, oracle) in [
            (SearchMeasure::Levenshtein, strsim::levenshtein as fn(&str, &str) -> usize),
            (SearchMeasure::Osa, strsim::osa_distance),
            (SearchMeasure::Damerau, strsim::damerau_levenshtein),
        ] {
            for query in &queries {
                let all = counts.iter().map(|(&text, &count)| Suggestion { text, distance: oracle(query, text), count });
                let mut expected: Vec<_> = all.filter(|near| near.distance <= max_distance).collect();
                expected.sort_by_key(|near| (near.distance, Reverse(near.count), near.text));
                expected.truncate(top.unwrap_or(usize::MAX));
                prop_assert_eq!(dictionary.search(query, &SearchConfig { max_distance, top, measure }).unwrap(), expected);
            }
        }
    }
}

#[test]
fn entries_and_queries_may_be_very_long() {
    let long = "渡轮".repeat(50_000);
    let dictionary = Dictionary::from_words([long.as_str(), "", "渡"]).unwrap();
    let found = dictionary.search(&format!("a{long}b"), &SearchConfig::default()).unwrap();
    assert_eq!(found, [Suggestion { text: &long, distance: 2, count: 1 }]);
}

#[test]
fn many_queries_are_answered_in_order() {
    let words: Vec<_> = (0..1000).map(|n| (n * 7919).to_string()).collect();
    let words: Vec<_> = words.iter().map(String::as_str).collect();
    let dictionary = Dictionary::from_words(words.iter().copied()).unwrap();
    let (config, mut best) = (SearchConfig { top: Some(1), ..Default::default() }, Vec::new());
    let mut keep = |found: Vec<Suggestion>| {
        best.push(found[0].text.to_owned());
        Ok(())
    };
    dictionary.search_each(&words, &config, Run::default(), &mut keep).unwrap();
    assert_eq!(best, words);
}
