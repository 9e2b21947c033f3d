//! Predictions that are not yet labels or tags: answers, scores, lists of entities and words.

use serde_json::{Value, json};

use crate::support::{Folder, assert_close};

#[track_caller]
fn result(folder: &Folder, line: &str, name: &str) -> Value {
    let report = folder.json(line);
    report["results"].as_array().unwrap().iter().find(|it| it["metric"] == name).unwrap().clone()
}

#[test]
fn unclear_answers_are_wrong_and_add_no_class() {
    let folder = Folder::with(&[]);
    let line = "classify @classification/chat.jsonl --extract --per-segment";
    let accuracy = result(&folder, line, "accuracy");
    assert_eq!(accuracy["per_segment"], json!([1.0, 1.0, 1.0, 0.0, 0.0, 0.0]));
    let details = &accuracy["details"];
    assert_eq!(details["labels"], json!(["negative", "positive", "very_negative"]));
    assert_eq!([&details["no_label"], &details["several_labels"]], [1, 1]);
    assert!(folder.run(line).err.contains("1 named no label and 1 named several"));
}

#[test]
fn shards_and_groups_know_the_labels_of_the_whole_input() {
    let first = "x,满意,他不满意\nx,满意,很满意\n";
    let second = "y,不满意,不满意。\ny,不满意,满意\n";
    let folder = Folder::with(&[]);
    for (name, rows) in [("a", first), ("b", second), ("all", &(first.to_owned() + second))] {
        folder.write(&format!("{name}.csv"), format!("part,label,response\n{rows}"));
        folder.json(&format!("classify {name}.csv --extract --save-stats {name}.json"));
    }
    let whole = result(&folder, "classify all.csv --extract --ci --group-by part", "accuracy");
    assert_eq!(result(&folder, "merge a.json b.json", "accuracy")["details"], whole["details"]);
    assert_eq!(whole["details"]["confusion_matrix"], json!([[1, 1], [1, 1]]));
    assert_eq!([&whole["groups"][0]["score"], &whole["groups"][1]["score"]], [0.5, 0.5]);
}

#[test]
fn a_blank_line_is_an_empty_answer_unless_it_only_ends_the_file() {
    let folder = Folder::with(&[("gold.txt", "1\n0\n1\n"), ("pred.txt", "Label: 1\n\n\n\n")]);
    let accuracy = result(&folder, "classify pred.txt -r gold.txt --extract", "accuracy");
    assert_eq!([&accuracy["details"]["correct"], &accuracy["details"]["no_label"]], [1, 2]);
    folder.refuses("classify pred.txt -r gold.txt --extract --multilabel", &["neither sets"]);
}

#[test]
fn a_threshold_makes_labels_of_scores() {
    let folder = Folder::with(&[
        ("named.csv", "gold,pred,prob\nspam,ham,0.3\nham,ham,0.4\nham,ham,0.1\n"),
        ("sets.csv", "gold,pred,p_b,p_a\na;b,a,0.9,0.6\na,a,0.7,0.2\n"),
        ("gold.txt", "1\n0\n"),
        ("scores.txt", "0.9\n0.6\n"),
    ]);
    let precision = |line| result(&folder, line, "precision")["score"].clone();
    assert_close(&precision("classify named.csv --threshold 0.3 --positive spam"), 0.5);
    assert_close(&precision("classify scores.txt -r gold.txt --threshold 0.7"), 1.0);
    assert_close(
        &precision("classify sets.csv --multilabel --threshold .5 --score-field p*"),
        0.75,
    );
    folder.refuses("classify named.csv --threshold 0.3", &["--positive"]);
    folder.refuses("classify named.csv --threshold 0.3 --pred-field pred", &["line 2", "number"]);
}

#[test]
fn calibration_has_a_table() {
    let folder = Folder::with(&[("a.csv", "gold,p\n1,0.9\n0,0.7\n1,0.6\n0,0.2\n")]);
    let shown = folder.run("classify a.csv --score-field p --measures ece --bins 2").out;
    let has_row = |row: &str| shown.lines().any(|it| it.split_whitespace().eq(row.split(' ')));
    assert!(has_row("50.00 100.00 3 73.33 66.67"), "{shown}");
    folder.refuses("classify a.csv --score-field p --bins 2", &["calibration_error"]);
}

#[test]
fn lists_of_entities_are_known_by_their_form_and_pair_by_id() {
    let folder = Folder::with(&[
        ("gold.csv", "id,entities\n1,\"[(0, 4, 'PER')]\"\n2,\"[(1, 2, 'LOC')]\"\n"),
        ("pred.jsonl", "{\"id\": 2, \"spans\": []}\n{\"id\": 1, \"spans\": [[0, 4, \"PER\"]]}\n"),
        ("strings.txt", "{\"PER\": [\"Mara\"]}\n{}\n"),
    ]);
    let f1 = |line| result(&folder, line, "f1")["score"].clone();
    assert_close(&f1("entities pred.jsonl -r gold.csv --save-stats a.json"), 2.0 / 3.0);
    assert_close(&f1("entities @classification/listed.jsonl --save-stats b.json"), 2.0 / 3.0);
    assert_close(&f1("merge a.json b.json"), 2.0 / 3.0);
    assert_close(&f1("entities @classification/listed.jsonl --pred-field reply"), 2.0 / 3.0);
    assert_close(&f1("entities strings.txt -r strings.txt --format lines"), 1.0);
    folder.refuses("entities pred.jsonl -r gold.csv --unique --form words", &["would do nothing"]);
}

#[test]
fn segmented_text_must_differ_only_in_its_spaces() {
    let folder = Folder::with(&[("other.txt", "我们 明天 出发 。\n南京市 长江 大道 很 长\n")]);
    let line = "entities @classification/words.pred.txt -r @classification/words.gold.txt";
    assert_close(&result(&folder, line, "recall")["score"], 7.0 / 9.0);
    folder.refuses(
        "entities other.txt -r @classification/words.gold.txt",
        &["other.txt, line 2", "道很长", "words.gold.txt, line 2"],
    );
}
