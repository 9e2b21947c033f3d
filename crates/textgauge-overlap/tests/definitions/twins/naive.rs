//! What the kernels compute, written out with hash maps and whole tables.

use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;

pub(crate) fn counts<T: Eq + Hash>(tokens: &[T], order: usize) -> HashMap<&[T], u64> {
    let mut counts = HashMap::new();
    tokens.windows(order).for_each(|gram| *counts.entry(gram).or_default() += 1);
    counts
}

/// For each order, the n-grams that match, each at most as often as any one reference has it.
pub(crate) fn matches<T: Eq + Hash>(
    hypothesis: &[T],
    references: &[Vec<T>],
    orders: usize,
) -> Vec<u64> {
    let clipped = |order| {
        let references: Vec<_> = references.iter().map(|tokens| counts(tokens, order)).collect();
        let most = |gram| references.iter().filter_map(|r| r.get(gram).copied()).max().unwrap_or(0);
        counts(hypothesis, order).iter().map(|(gram, &count)| most(gram).min(count)).sum()
    };
    (1..=orders).map(clipped).collect()
}

/// The reference positions of one longest common subsequence, from the whole table.
pub(crate) fn subsequence<T: Eq>(hypothesis: &[T], reference: &[T]) -> Vec<usize> {
    let mut table = vec![vec![0; hypothesis.len() + 1]; reference.len() + 1];
    for (i, r) in reference.iter().enumerate() {
        for (j, h) in hypothesis.iter().enumerate() {
            table[i + 1][j + 1] =
                if r == h { table[i][j] + 1 } else { table[i][j + 1].max(table[i + 1][j]) };
        }
    }
    let (mut i, mut j, mut positions) = (reference.len(), hypothesis.len(), Vec::new());
    while i > 0 && j > 0 {
        if reference[i - 1] == hypothesis[j - 1] {
            (i, j) = (i - 1, j - 1);
            positions.push(i);
        } else if table[i][j - 1] > table[i - 1][j] {
            j -= 1;
        } else {
            i -= 1;
        }
    }
    positions
}

pub(crate) fn union_hits<T: Copy + Eq>(hypothesis: &[Vec<T>], reference: &[Vec<T>]) -> u64 {
    let mut unused = hypothesis.concat();
    let mut hits = 0;
    for sentence in reference {
        let union: BTreeSet<_> = hypothesis.iter().flat_map(|h| subsequence(h, sentence)).collect();
        for position in union {
            if let Some(at) = unused.iter().position(|&id| id == sentence[position]) {
                unused.swap_remove(at);
                hits += 1;
            }
        }
    }
    hits
}

/// The paper's two whole tables.
pub(crate) fn equivalent_run<T: Eq>(hypothesis: &[T], reference: &[T], weight: f64) -> f64 {
    let mut score = vec![vec![0.0f64; hypothesis.len() + 1]; reference.len() + 1];
    let mut run = score.clone();
    for (i, r) in reference.iter().enumerate() {
        for (j, h) in hypothesis.iter().enumerate() {
            if r == h {
                let k = run[i][j];
                score[i + 1][j + 1] = score[i][j] + (k + 1.0).powf(weight) - k.powf(weight);
                run[i + 1][j + 1] = k + 1.0;
            } else {
                score[i + 1][j + 1] = score[i][j + 1].max(score[i + 1][j]);
            }
        }
    }
    score[reference.len()][hypothesis.len()].powf(1.0 / weight)
}

pub(crate) fn skip_bigrams<T: Copy + Eq + Hash>(
    tokens: &[T],
    reach: usize,
) -> HashMap<(T, T), u64> {
    let mut pairs = HashMap::new();
    for (at, &first) in tokens.iter().enumerate() {
        for &second in tokens[at + 1..].iter().take(reach) {
            *pairs.entry((first, second)).or_default() += 1;
        }
    }
    pairs
}

pub(crate) fn skip_matches<T: Copy + Eq + Hash>(
    hypothesis: &[T],
    reference: &[T],
    reach: usize,
) -> u64 {
    let theirs = skip_bigrams(reference, reach);
    let shared = |(pair, count): (_, u64)| count.min(theirs.get(&pair).copied().unwrap_or(0));
    skip_bigrams(hypothesis, reach).into_iter().map(shared).sum()
}
