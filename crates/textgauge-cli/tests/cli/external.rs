//! Scores from outside, alone and beside metrics of texts.

use serde_json::{Value, json};

use crate::support::{Folder, assert_close};

const OLD: &str = "@compare/judged-old.jsonl";
const NEW: &str = "@compare/judged-new.jsonl";

fn of_each(report: &Value, key: &str) -> Value {
    report["results"].as_array().unwrap().iter().map(|result| result[key].clone()).collect()
}

#[test]
fn a_field_is_scored_alone_or_after_the_metrics() {
    let folder = Folder::with(&[("comet.txt", "0.5\n0,75\n100%\n")]);
    let alone = folder.json(&format!("score {NEW} --external judge --ci --group-by topic"));
    assert_eq!(of_each(&alone, "metric"), json!(["judge"]));
    let judge = &alone["results"][0];
    assert_close(&judge["score"], 4.5);
    assert!(judge["ci"][0].as_f64().unwrap() < 4.5, "{judge}");
    assert_eq!(judge["groups"].as_array().unwrap().len(), 2);

    let beside = folder.json(&format!("score {NEW} -m bleu --external judge,errors:lower"));
    assert_eq!(of_each(&beside, "metric"), json!(["bleu", "judge", "errors"]));
    assert_close(&folder.json("score comet.txt --external comet")["results"][0]["score"], 0.75);
}

#[test]
fn gates_heed_the_direction() {
    let folder = Folder::with(&[]);
    let code =
        |field| folder.run(&format!("compare {OLD} {NEW} --external {field} --fail-if-worse")).code;
    assert_eq!(["judge", "errors:lower", "errors"].map(code), [Some(0), Some(0), Some(1)]);
    assert_eq!(
        folder.run(&format!("score {NEW} --external judge --gate judge.min=4.6")).code,
        Some(1)
    );
}

#[test]
fn files_without_texts_pair_by_id() {
    let folder = Folder::with(&[
        ("a.csv", "id,ok\nx,True\ny,False\nz,\n"),
        ("b.csv", "id,ok\nz,1\ny,1\nx,0\n"),
    ]);
    let report = folder.json("compare a.csv b.csv --external ok --missing skip --per-segment");
    assert_eq!(of_each(&report, "per_segment"), json!([[1.0, 0.0], [0.0, 1.0]]));
}

#[test]
fn shards_merge_and_a_signature_reproduces() {
    let folder = Folder::with(&[]);
    folder.json(&format!("score {OLD} --external errors:lower --save-stats a.json"));
    folder.json(&format!("score {NEW} --external errors:lower --save-stats b.json"));
    let merged = &folder.json("merge a.json b.json")["results"][0];
    assert_close(&merged["score"], 13.0 / 16.0);
    let signature = merged["signature"].as_str().unwrap();
    let again = folder.json(&format!("score {NEW} --signature {signature}"));
    assert_eq!(of_each(&again, "signature"), json!([signature]));
}

#[test]
fn what_is_no_number_is_refused_with_its_line() {
    let folder = Folder::with(&[
        ("null.jsonl", "{\"judge\": 4}\n{\"judge\": null}\n"),
        ("word.csv", "id,judge\na,4\nb,good\n"),
        ("huge.csv", "id,judge\na,4\nb,inf\n"),
        ("total.csv", "id,judge\na,4\nb,2\nAverage,3\n"),
        ("bleu.csv", "output,reference,bleu\na,a,1\n"),
        ("hyp.txt", "a\n"),
    ]);
    folder.refuses("score null.jsonl --external judge", &["line 2", "missing", "--missing skip"]);
    folder.refuses("score null.jsonl --external judge --missing empty", &["line 2", "missing"]);
    folder.refuses("score word.csv --external judge --missing skip", &["line 3", "not a number"]);
    folder.refuses("score huge.csv --external judge", &["line 3", "inf"]);
    folder.refuses("score total.csv --external judge", &["line 4", "total"]);
    folder.refuses("score word.csv --external jduge", &["--external", "jduge", "judge"]);
    folder.refuses("score bleu.csv -m bleu --external bleu", &["second score"]);
    folder.refuses("score hyp.txt -r hyp.txt -m bleu --external judge", &["no fields"]);
}
