//! Dictionary search, against measuring every entry with strsim.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use textgauge_edit::*;
use unicode_normalization::UnicodeNormalization;

fn in_form_of(words: &[String], query: &str) -> String {
    if words.iter().all(|word| word.nfc().eq(word.chars())) {
        query.nfc().collect()
    } else if words.iter().all(|word| word.nfd().eq(word.chars())) {
        query.nfd().collect()
    } else {
        query.into()
    }
}

pub(crate) fn check(words: &[String], queries: &[String], max_distance: usize, top: Option<usize>) {
    let entries = || words.iter().zip(0..).map(|(word, at)| (word.as_str(), at % 3));
    let dictionary = Dictionary::new(entries()).unwrap();
    let mut counts = BTreeMap::new();
    entries().for_each(|(word, count)| *counts.entry(word).or_insert(0) += count);

    for (measure, oracle) in [
        (SearchMeasure::Levenshtein, strsim::levenshtein as fn(&str, &str) -> usize),
        (SearchMeasure::Osa, strsim::osa_distance),
        (SearchMeasure::Damerau, strsim::damerau_levenshtein),
    ] {
        for query in queries {
            let spelled = in_form_of(words, query);
            let all = counts.iter().map(|(&text, &count)| Suggestion {
                text,
                distance: oracle(&spelled, text),
                count,
            });
            let mut expected: Vec<_> = all.filter(|near| near.distance <= max_distance).collect();
            expected.sort_by_key(|near| (near.distance, Reverse(near.count), near.text));
            expected.truncate(top.unwrap_or(usize::MAX));
            assert_eq!(
                dictionary
                    .search(
                        query,
                        &SearchConfig { max_distance, top, measure, ..Default::default() }
                    )
                    .unwrap(),
                expected
            );
        }
    }
}
