use proptest::prelude::*;
use textgauge_edit::*;

use crate::inputs::{cases, pair, texts};
use crate::twins::search::check;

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
        check(&[words, entries].concat(), &queries, max_distance, top);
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
    dictionary.search_each(&words, &config, Control::default(), &mut keep).unwrap();
    assert_eq!(best, words);
}

#[test]
fn a_query_is_spelled_as_the_dictionary_is() {
    let spellings = ["\u{d55c}\u{e9}", "\u{1112}\u{1161}\u{11ab}e\u{301}"];
    for entry in spellings {
        let dictionary = Dictionary::from_words([entry, "plain"]).unwrap();
        for query in spellings {
            let found = dictionary.search(query, &SearchConfig::default()).unwrap();
            assert_eq!(found, [Suggestion { text: entry, distance: 0, count: 1 }]);
        }
    }
}
