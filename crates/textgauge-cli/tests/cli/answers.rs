//! `answer`: its counts, and the ways to see what it took from each text.

use serde_json::{Value, json};

use crate::support::Folder;

#[test]
fn the_details_count_each_verdict() {
    let report = Folder::with(&[]).json("answer @answers/base.jsonl");
    let counts = json!({"responses": 6, "right": 3, "no_answer": 1, "hedged": 1, "unparsed": 0});
    assert_eq!(report["results"][0]["details"], counts);
}

#[test]
fn saved_segments_have_the_answer_of_each_side() {
    let folder = Folder::with(&[]);
    let first_row = |file: &str| {
        folder.json(&format!("answer @answers/{file} --save-segments rows.jsonl"));
        let rows = std::fs::read_to_string(folder.path("rows.jsonl")).unwrap();
        serde_json::from_str::<Value>(rows.lines().next().unwrap()).unwrap()
    };
    let row = first_row("base.jsonl");
    assert_eq!([&row["answer_extracted"], &row["answer_expected"]], ["$18.00", "18"]);
    let row = first_row("samples.jsonl");
    assert_eq!(row["answer_verdict"], json!(["wrong", "right", "right", "right"]));
}

#[test]
fn mistakes_are_listed_for_each_system_and_sample() {
    let other = r#"{"id": "coin", "responses": ["0.5", "2"], "reference": "1/2"}
{"id": "dice", "responses": ["7"], "reference": "7"}"#;
    let folder = Folder::with(&[("other.jsonl", other)]);
    let report = folder.json("answer @answers/samples.jsonl other.jsonl --mistakes");
    let mistakes = report["mistakes"].as_array().unwrap();
    let extracted = Value::from_iter(mistakes.iter().map(|it| it["extracted"].clone()));
    assert_eq!(extracted, json!(["1/4", "2", "6", "6", null]));
    assert_eq!([&mistakes[1]["system"], &mistakes[1]["id"]], ["other.jsonl", "coin"]);
}

#[test]
fn faulty_options_and_references_are_refused() {
    let folder = Folder::with(&[]);
    folder.refuses("answer @answers/base.jsonl --pattern (", &["pattern", "regular expression"]);
    folder.refuses("answer @answers/samples.jsonl --k 5", &["4 samples", "--k"]);
    folder.refuses("answer @answers/base.jsonl --kind choice", &["base.jsonl", "line 1", "--kind"]);
}
