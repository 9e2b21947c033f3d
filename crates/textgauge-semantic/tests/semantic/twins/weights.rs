//! CIDEr and TF-IDF by their formulas. Texts are lower-case words with spaces between them, no
//! reference is blank, and the segments' references differ.

use std::collections::{BTreeMap, BTreeSet};

use textgauge_semantic::{CiderConfig, CiderVariant, Idf, Tf, TfidfConfig};

use super::{assert_close, score_on};

type Vector = BTreeMap<String, f64>;

fn counts(text: &str, orders: impl IntoIterator<Item = usize>) -> Vector {
    let (words, mut counts) = (text.split_whitespace().collect::<Vec<_>>(), Vector::new());
    for ngram in orders.into_iter().flat_map(|order| words.windows(order)) {
        *counts.entry(ngram.join(" ")).or_default() += 1.0;
    }
    counts
}

fn frequencies<'a>(documents: impl Iterator<Item = &'a [String]>) -> Vector {
    let mut frequencies = Vector::new();
    for texts in documents {
        let ngrams: BTreeSet<_> =
            texts.iter().flat_map(|text| counts(text, 1..=4).into_keys()).collect();
        ngrams.into_iter().for_each(|ngram| *frequencies.entry(ngram).or_default() += 1.0);
    }
    frequencies
}

pub(crate) fn cosine(ours: &Vector, theirs: &Vector, is_clipped: bool) -> f64 {
    let norm = |vector: &Vector| vector.values().map(|weight| weight * weight).sum::<f64>().sqrt();
    let shared = ours.iter().filter_map(|(ngram, &a)| Some((a, *theirs.get(ngram)?)));
    let dot: f64 = shared.map(|(a, b)| if is_clipped { a.min(b) * b } else { a * b }).sum();
    if dot == 0.0 { 0.0 } else { dot / norm(ours) / norm(theirs) }
}

pub(crate) fn check_cider(hypotheses: &[String], references: &[Vec<String>]) {
    let df = frequencies(references.iter().map(Vec::as_slice));
    let vector = |text: &str, order| {
        let idf = |ngram: &String| (references.len() as f64 / df.get(ngram).unwrap_or(&1.0)).ln();
        counts(text, [order])
            .into_iter()
            .map(|(ngram, count)| (ngram.clone(), count * idf(&ngram)))
            .collect()
    };
    for variant in [CiderVariant::D, CiderVariant::Plain] {
        let config = CiderConfig { variant, sigma: 4.0, ..Default::default() };
        let found = score_on(1, &config, hypotheses, references).per_segment.unwrap();
        for ((hypothesis, references), found) in hypotheses.iter().zip(references).zip(found) {
            let mut sum = 0.0;
            for (reference, order) in references.iter().flat_map(|r| (1..=4).map(move |n| (r, n))) {
                let gap = hypothesis
                    .split_whitespace()
                    .count()
                    .abs_diff(reference.split_whitespace().count());
                let is_d = variant == CiderVariant::D;
                let penalty = if is_d { (-(gap.pow(2) as f64) / 32.0).exp() } else { 1.0 };
                sum +=
                    penalty * cosine(&vector(hypothesis, order), &vector(reference, order), is_d);
            }
            assert_close(found, 10.0 * sum / (4 * references.len()) as f64);
        }
    }
}

pub(crate) fn check_tfidf(hypotheses: &[String], references: &[Vec<String>]) {
    let documents = references.iter().map(Vec::len).sum::<usize>() as f64;
    let df = frequencies(references.iter().flat_map(|texts| texts.chunks(1)));
    for (tf, idf, min_df, min_order) in
        [(Tf::Relative, Idf::Plain, 0, 1), (Tf::Log, Idf::Smooth, 3, 2)]
    {
        let is_term = |(ngram, &df): (&String, &f64)| {
            df >= f64::from(min_df) && ngram.split(' ').count() >= min_order
        };
        // A table without any term is refused.
        if !df.iter().any(is_term) {
            continue;
        }
        let vector = |text: &str| {
            let weigh = |(ngram, count): (String, f64)| {
                let df = df.get(&ngram).copied().unwrap_or_default();
                let weight = match idf {
                    Idf::Plain => count * (documents / df.max(1.0)).ln(),
                    _ => (1.0 + count.ln()) * (((documents + 1.0) / (1.0 + df)).ln() + 1.0),
                };
                (df >= f64::from(min_df)).then_some((ngram, weight))
            };
            counts(text, min_order..=3).into_iter().filter_map(weigh).collect()
        };
        let config = TfidfConfig { tf, idf, min_df, min_order, max_order: 3, ..Default::default() };
        let found = score_on(1, &config, hypotheses, references).per_segment.unwrap();
        for ((hypothesis, references), found) in hypotheses.iter().zip(references).zip(found) {
            let cosines =
                references.iter().map(|text| cosine(&vector(hypothesis), &vector(text), false));
            assert_close(found, cosines.fold(0.0, f64::max));
        }
    }
}
