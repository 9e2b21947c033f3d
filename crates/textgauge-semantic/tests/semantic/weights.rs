//! CIDEr and TF-IDF on seeded random text and on examples.

use textgauge_semantic::{Batch, CiderConfig, CiderVariant, Config, TfidfConfig, Threads};

use crate::twins::weights::{check_cider, check_tfidf, cosine};
use crate::{assert_close, random_texts, score_on};

const WORDS: &str = "a a a the the cat dog sat on mat red bus x y z";

/// Hypotheses, each with two references that are not blank.
fn corpus(segments: usize) -> (Vec<String>, Vec<Vec<String>>) {
    let references: Vec<_> =
        random_texts(2, 2 * segments, 11, WORDS).iter().map(|t| format!("{t} end")).collect();
    (random_texts(1, segments, 12, WORDS), references.chunks(2).map(<[_]>::to_vec).collect())
}

#[test]
fn cider_equals_its_formula() {
    let (hypotheses, references) = corpus(120);
    check_cider(&hypotheses, &references);
}

#[test]
fn tfidf_equals_its_formula() {
    let (hypotheses, references) = corpus(120);
    check_tfidf(&hypotheses, &references);
}

#[test]
fn threads_change_neither_the_table_nor_the_scores() {
    let words = (0..5000).map(|word| format!("w{word}")).collect::<Vec<_>>().join(" ");
    let (texts, config) = (random_texts(1, 4000, 12, &words), CiderConfig::default());
    let table = |threads| {
        config.fit_table(
            &Batch::of_references(&texts),
            Threads::from(std::num::NonZero::new(threads)),
        )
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
