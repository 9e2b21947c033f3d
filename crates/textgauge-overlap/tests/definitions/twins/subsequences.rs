//! ROUGE-L, -Lsum, -W, -S and -SU.

use textgauge_overlap::*;

use super::{assert_shares, naive, rouge_of, words};

/// Each side is a list of sentences.
pub(crate) fn check_subsequences(hypothesis: &[String], reference: &[String]) {
    let config = rouge_of(vec![RougeType::L, RougeType::Lsum]);
    let scores = config.score(&[hypothesis.join("\n")], &[reference.join("\n")]).unwrap();
    let [ours, theirs] = [hypothesis, reference]
        .map(|text| text.iter().map(|sentence| words(sentence)).collect::<Vec<_>>());
    let (all_ours, all_theirs) = (ours.concat(), theirs.concat());
    let sizes = [all_ours.len(), all_theirs.len()];
    assert_shares(
        &scores["rougeL"],
        naive::subsequence(&all_ours, &all_theirs).len() as f64,
        sizes,
    );
    assert_shares(&scores["rougeLsum"], naive::union_hits(&ours, &theirs) as f64, sizes);
}

pub(crate) fn check_runs_and_pairs(
    hypothesis: &str,
    reference: &str,
    weight: f64,
    max_skip: Option<usize>,
) {
    let types = vec![RougeType::W, RougeType::S, RougeType::Su];
    let config = RougeConfig { weight, max_skip, ..rouge_of(types) };
    let scores = config.score(&[hypothesis], &[reference]).unwrap();
    let (ours, theirs) = (words(hypothesis), words(reference));
    let sizes = [ours.len(), theirs.len()];
    assert_shares(&scores["rougeW"], naive::equivalent_run(&ours, &theirs, weight), sizes);

    let reach = max_skip.map_or(usize::MAX, |skip| skip + 1);
    let hits = naive::skip_matches(&ours, &theirs, reach);
    let pairs = sizes.map(|len| (0..len).map(|after| after.min(reach)).sum());
    assert_shares(&scores["rougeS"], hits as f64, pairs);
    let singles = naive::matches(&ours, &[theirs], 1)[0];
    assert_shares(
        &scores["rougeSU"],
        (hits + singles) as f64,
        [pairs[0] + sizes[0], pairs[1] + sizes[1]],
    );
}
