//! Long work polls its control on the way, and ends when that fails.

use std::cell::Cell;

use textgauge_semantic::{
    Batch, CiderConfig, Control, Error, MeteorConfig, Result, TextConfig, TextMetric, TfidfConfig,
    Threads,
};

use crate::random_texts;

/// Asserts that `work` is still polling after so many `polls`, and ends there.
#[track_caller]
fn assert_stops<T>(polls: usize, work: impl FnOnce() -> Result<T>) {
    let passed = Cell::new(0);
    let poll = || {
        passed.set(passed.get() + 1);
        if passed.get() > polls { Err(Error::Interrupted) } else { Ok(()) }
    };
    let outcome = Control { threads: Threads::ONE, poll: &poll }.watch(work);
    assert!(matches!(outcome, Err(Error::Interrupted)), "it ended after {} polls", passed.get());
    assert_eq!(passed.get(), polls + 1);
}

/// The references are one chunk, so reading them accounts for no more than one poll.
#[test]
fn a_fit_stops_while_it_counts() {
    let texts = random_texts(1, 4000, 12, "a b c d e f g h i j k l m n o p");
    let batch = Batch::of_references(&texts);
    let cider = CiderConfig::default();
    let tfidf = TfidfConfig { max_order: 3, ..Default::default() };
    assert_stops(10, || cider.build()?.fit(&batch, Threads::ONE.into()));
    assert_stops(10, || tfidf.build()?.fit(&batch, Threads::ONE.into()));
    assert_stops(10, || cider.fit_table(&batch, Threads::ONE));

    let table = cider.fit_table(&batch, Threads::ONE).unwrap();
    assert_stops(10, || Ok(table.write(std::io::sink())));
}

#[test]
fn one_huge_pair_of_meteor_stops() {
    let meteor = MeteorConfig::default().build().unwrap();
    assert_stops(3, || meteor.align(&"word ".repeat(5000), &[&"word ".repeat(2500)]));
    let distinct: String = (0..90_000).map(|number| format!("w{number} ")).collect();
    assert_stops(1, || meteor.align(&distinct, &["word"]));
}

#[test]
fn loading_synonyms_stops() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("synonyms.txt");
    let lines: String = (0..20_000).map(|number| format!("a{number} b{number}\n")).collect();
    std::fs::write(&path, lines).unwrap();
    assert_stops(1, || MeteorConfig { synonyms: Some(path), ..Default::default() }.build());
}
