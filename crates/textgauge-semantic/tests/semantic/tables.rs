use std::path::PathBuf;

use textgauge_semantic::{
    Batch, CiderConfig, Config, FrequencyTable, TextConfig, TextMetric, TfidfConfig, Threads,
    cider, tfidf,
};

use crate::{assert_refused, random_texts, score_on};

fn fit(references: &[impl textgauge_semantic::References]) -> FrequencyTable {
    CiderConfig::default().fit_table(&Batch::of_references(references), Threads::Auto).unwrap()
}

fn with(path: PathBuf) -> CiderConfig {
    CiderConfig { table: Some(path), ..Default::default() }
}

#[test]
fn a_saved_table_gives_shards_the_scores_of_the_whole() {
    let words = "a b c d e f g h";
    let (hypotheses, mut references) =
        (random_texts(1, 40, 9, words), random_texts(2, 40, 9, words));
    let (folder, table) = (tempfile::tempdir().unwrap(), fit(&references));
    let path = folder.path().join("table.json");
    table.save(&path).unwrap();
    assert_eq!(FrequencyTable::load(&path).unwrap(), table);
    assert!(!with(path.clone()).build().unwrap().needs_fit());

    let whole = score_on(1, &CiderConfig::default(), &hypotheses, &references).per_segment.unwrap();
    let shard = score_on(1, &with(path), &hypotheses[7..8], &references[7..8]);
    assert!(whole[7] > 0.0 && shard.score == whole[7]);
    assert!(shard.signature.to_string().contains(&format!("|table:{}|", table.hash())));

    references.reverse();
    assert_eq!(fit(&references).hash(), table.hash());
    assert_ne!(fit(&references[1..]).hash(), table.hash());
}

#[test]
fn a_table_saved_anew_is_read_anew() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table.json");
    let scores = [["a b", "a c"], ["b a", "b c"]].map(|references| {
        fit(&references).save(&path).unwrap();
        score_on(1, &with(path.clone()), &["a"], &["a"]).score
    });
    assert_eq!(scores, [0.0, 2.5]);
}

#[test]
fn a_wrong_or_damaged_table_is_refused() {
    let table = fit(&["a red bus", "a blue bus"]);
    let mut saved = Vec::new();
    table.write(&mut saved).unwrap();
    let saved = String::from_utf8(saved).unwrap();
    let refused = |text: &str, reason| {
        assert_refused(FrequencyTable::from_bytes(text.as_bytes(), "t"), reason)
    };
    refused(&saved.replace("\"version\":1", "\"version\":2"), "format version 2");
    refused(
        &saved.replace("\"version\":1", "\"version\":2").replace("[[", "[7,["),
        "format version 2",
    );
    refused(&saved.replace("red", "rod"), "damaged");
    refused(&saved.replace("\"documents\":2", "\"documents\":3"), "damaged");
    refused(&saved.replace("[[1,2,1]", "[[99,0,1]"), "damaged");
    refused(&saved[..saved.len() / 2], "damaged");
    refused("a red bus", "no table");

    let usual = CiderConfig::default;
    assert_refused(TfidfConfig::default().build_with(&table), "fitted for cider");
    assert_refused(CiderConfig::preset("coco").unwrap().build_with(&table), "tokenize");
    assert_refused(CiderConfig { lowercase: false, ..usual() }.build_with(&table), "lowercase");
    assert_refused(CiderConfig { max_order: 5, ..usual() }.build_with(&table), "max_order");
    assert!(CiderConfig { max_order: 2, ..usual() }.build_with(&table).is_ok());
}

#[test]
fn references_that_are_all_alike_need_a_table() {
    let reason = "at least two segments with different references";
    assert_refused(cider(&["a cat"], &[["a cat", "the cat"]]), reason);
    assert_refused(cider(&["a", "b"], &[["a cat", "the cat"], ["The cat.", "a cat"]]), reason);
    assert_refused(tfidf(&["a cat"], &["a cat"]), reason);
    assert_refused(cider(&["a", "b"], &["", " "]), "no words");
    assert_refused(cider(&["a", "b"], &[Some("a"), None]), "index 1: there is no reference");
    assert_refused(CiderConfig::default().build().unwrap().weigh("a", &["a"]), "fit it");
    assert!(
        cider(&["a", "a"], &["a", "a b"]).unwrap().warnings[0]
            .to_string()
            .contains("for 1 of the segments")
    );
}

#[test]
fn blank_references_are_no_documents() {
    assert_eq!(fit(&["a red bus", " ", "a blue bus", ""]), fit(&["a red bus", "a blue bus"]));
}
