//! CIDEr and TF-IDF against their formulas, written out.

use std::collections::{BTreeMap, BTreeSet};

use textgauge_semantic::{Batch, CiderConfig, CiderVariant, Config, Idf, Tf, TfidfConfig, Threads};

use crate::{assert_close, random_texts, score_on};

const WORDS: &str = "a a a the the cat dog sat on mat red bus x y z";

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

fn cosine(ours: &Vector, theirs: &Vector, is_clipped: bool) -> f64 {
    let norm = |vector: &Vector| vector.values().map(|weight| weight * weight).sum::<f64>().sqrt();
    let shared = ours.iter().filter_map(|(ngram, &a)| Some((a, *theirs.get(ngram)?)));
    let dot: f64 = shared.map(|(a, b)| if is_clipped { a.min(b) * b } else { a * b }).sum();
    if dot == 0.0 { 0.0 } else { dot / norm(ours) / norm(theirs) }
}

/// Hypotheses, each with two references that are not blank.
fn corpus(segments: usize) -> (Vec<String>, Vec<Vec<String>>) {
    let references: Vec<_> =
        random_texts(2, 2 * segments, 11, WORDS).iter().map(|t| format!("{t} end")).collect();
    (random_texts(1, segments, 12, WORDS), references.chunks(2).map(<[_]>::to_vec).collect())
}

#[test]
fn cider_equals_its_formula() {
    let (hypotheses, references) = corpus(120);
    let df = frequencies(references.iter().map(Vec::as_slice));
    let vector = |text: &str, order| {
        let idf = |ngram: &String| (120.0 / df.get(ngram).unwrap_or(&1.0)).ln();
        counts(text, [order])
            .into_iter()
            .map(|(ngram, count)| (ngram.clone(), count * idf(&ngram)))
            .collect()
    };
    for variant in [CiderVariant::D, CiderVariant::Plain] {
        let config = CiderConfig { variant, sigma: 4.0, ..Default::default() };
        let found = score_on(1, &config, &hypotheses, &references).per_segment.unwrap();
        for ((hypothesis, references), found) in hypotheses.iter().zip(&references).zip(found) {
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
            assert_close(found, 10.0 * sum / 8.0);
        }
    }
}

#[test]
fn tfidf_equals_its_formula() {
    let (hypotheses, references) = corpus(120);
    let df = frequencies(references.iter().flat_map(|texts| texts.chunks(1)));
    for (tf, idf, min_df, min_order) in
        [(Tf::Relative, Idf::Plain, 0, 1), (Tf::Log, Idf::Smooth, 3, 2)]
    {
        let vector = |text: &str| {
            let weigh = |(ngram, count): (String, f64)| {
                let df = df.get(&ngram).copied().unwrap_or_default();
                let weight = match idf {
                    Idf::Plain => count * (240.0 / df.max(1.0)).ln(),
                    _ => (1.0 + count.ln()) * ((241.0 / (1.0 + df)).ln() + 1.0),
                };
                (df >= f64::from(min_df)).then_some((ngram, weight))
            };
            counts(text, min_order..=3).into_iter().filter_map(weigh).collect()
        };
        let config = TfidfConfig { tf, idf, min_df, min_order, max_order: 3, ..Default::default() };
        let found = score_on(1, &config, &hypotheses, &references).per_segment.unwrap();
        for ((hypothesis, references), found) in hypotheses.iter().zip(&references).zip(found) {
            let cosines =
                references.iter().map(|text| cosine(&vector(hypothesis), &vector(text), false));
            assert_close(found, cosines.fold(0.0, f64::max));
        }
    }
}

#[test]
fn threads_change_neither_the_table_nor_the_scores() {
    let words = (0..5000).map(|word| format!("w{word}")).collect::<Vec<_>>().join(" ");
    let (texts, config) = (random_texts(1, 4000, 12, &words), CiderConfig::default());
    let table = |threads| {
        config.fit_table(&Batch::of_references(&texts), std::num::NonZero::new(threads).into())
    };
    assert_eq!(table(1).unwrap(), table(3).unwrap());
    assert_eq!(score_on(1, &config, &texts, &texts), score_on(3, &config, &texts, &texts));
}

const DOCUMENTS: [&str; 3] = [
    "a black cat is sitting on a red sofa",
    "a dog is running on a beach",
    "a man is riding a red bike",
];

#[test]
fn vectors_hold_the_textbook_weights() {
    let model = TfidfConfig::default().fit(&DOCUMENTS).unwrap();
    let vector = model.vector(DOCUMENTS[0]).unwrap();
    let weight = |word| vector.iter().find(|term| term.term == word).unwrap().weight;
    assert_close(weight("cat"), 3f64.ln() / 9.0);
    assert_close(weight("red"), 1.5f64.ln() / 9.0);
    assert_eq!((weight("a"), vector[0].count, vector.len()), (0.0, 2, 8));
    let top = model.top_terms("a red zebra, a zebra", 5).unwrap();
    assert_eq!(top.iter().map(|term| &term.term).collect::<Vec<_>>(), ["zebra", "red"]);
    assert_close(model.similarity("red cat", "cat red cat red").unwrap(), 1.0);
    assert_eq!(model.similarity("", "cat").unwrap(), 0.0);
}

/// The numbers are scikit-learn 1.9.1's.
#[test]
fn sklearn_vectors_have_unit_length_and_no_unknown_terms() {
    let model = TfidfConfig::preset("sklearn").unwrap().fit(&DOCUMENTS).unwrap();
    let vector = model.vector("A red zebra is red").unwrap();
    assert_eq!(vector.iter().map(|term| &term.term).collect::<Vec<_>>(), ["red", "is"]);
    assert_close(vector[0].weight, 0.9321916852554909);
    assert_close(vector[1].weight, 0.3619650009883935);
}

#[test]
fn the_weights_shown_give_the_score() {
    let config = CiderConfig { variant: CiderVariant::Plain, max_order: 1, ..Default::default() };
    let table = config.fit_table(&Batch::of_references(&DOCUMENTS), Threads::ONE).unwrap();
    let shown =
        config.build_with(&table).unwrap().weigh("a red cat, a cat", &DOCUMENTS[..1]).unwrap();
    let [ours, theirs] = [&shown.hypothesis, &shown.references[0]]
        .map(|terms| terms.iter().map(|term| (term.term.clone(), term.weight)).collect());
    assert!(shown.score > 0.0);
    assert_close(shown.score, 10.0 * cosine(&ours, &theirs, false));
}
