//! The files of labels and tags that other tools and spreadsheets write.

use serde_json::{Value, json};

use crate::classification::assert_score;
use crate::support::Folder;

/// A record of lm-evaluation-harness in which the second of the `choices` is the likeliest.
fn choice_record(target: &str, choices: &[&str]) -> Value {
    let likelihood = |at: usize| json!([if at == 1 { "-0.5" } else { "-2.5" }, "False"]);
    let request = |(at, choice)| {
        (format!("gen_args_{at}"), json!({"arg_0": "Q:", "arg_1": format!(" {choice}")}))
    };
    json!({
        "target": target,
        "arguments": choices.iter().enumerate().map(request).collect::<serde_json::Map<_, _>>(),
        "filtered_resps": (0..choices.len()).map(likelihood).collect::<Vec<_>>(),
    })
}

fn with(mut record: Value, field: &str, value: Value) -> Value {
    record[field] = value;
    record
}

fn log(records: impl IntoIterator<Item = Value>) -> Folder {
    let line = |(id, record)| format!("{}\n", with(record, "doc_id", json!(id)));
    Folder::with(&[("log.jsonl", &records.into_iter().enumerate().map(line).collect::<String>())])
}

#[test]
fn a_target_names_its_choice_in_any_way() {
    let towns = ["Oslo", "Rome", "Bern"];
    let accuracy =
        |record, wanted| assert_score(&log([record]), "classify log.jsonl", "accuracy", wanted);
    for (right, wrong) in
        [("1", "2"), (" Rome", "Oslo"), ("B", "C"), ("(B)", "(A)"), ("[0, 1]", "[0, 2]")]
    {
        accuracy(choice_record(right, &towns), 1.0);
        accuracy(choice_record(wrong, &towns), 0.0);
    }
    // A text wins over a letter.
    accuracy(choice_record("A", &["B", "A"]), 1.0);
    // Only the log's verdict tells a number from a text, and Winogrande's choices from each other.
    for record in
        [choice_record("2", &["1", "2", "3"]), choice_record("left.", &["left.", "left."])]
    {
        accuracy(with(record.clone(), "acc", json!(1.0)), 1.0);
        accuracy(with(record.clone(), "acc", json!(0.0)), 0.0);
        log([record]).refuses("classify log.jsonl", &["line 1", "several choices"]);
    }
    let older = json!({
        "target": 1,
        "arguments": [["Q:", " a"], ["Q:", " b"], ["", " a"], ["", " b"]],
        "filtered_resps": [[-3.0, false], [-2.0, false], [-1.0, true], [-4.0, false]],
    });
    accuracy(older, 1.0);
}

#[test]
fn a_log_that_gives_no_labels_is_refused() {
    let refuses = |record, words| log([record]).refuses("classify log.jsonl", &[words]);
    refuses(choice_record("Paris", &["Oslo", "Rome"]), "of a choice");
    refuses(choice_record("word", &["word"]), "two or more choices");
    refuses(with(choice_record("0", &["a", "b"]), "acc", json!(0.4)), "own acc");
    let line = r#"{"doc_id": 0, "target": "A", "filtered_resps": ["A"]}"#;
    Folder::with(&[("log.jsonl", &format!("{line}\n{line}\n"))])
        .refuses("classify log.jsonl --pred-field filtered_resps", &["repeated"]);
}

#[test]
fn another_header_is_never_scored() {
    let rows = "pos,pos\nneg,pos\n";
    let folder = Folder::with(&[
        ("names.csv", &format!("gold,pred\n真实标签,模型输出\n{rows}")),
        ("numbers.csv", "gold,pred\nhuman,machine\n1,1\n0,1\n"),
        ("long.csv", &format!("gold,pred\nhuman,machine\n{}", rows.repeat(10))),
        ("joined.csv", &format!("gold,pred\n{rows}gold,pred\n{rows}")),
        ("lines", &format!("mood\n{}", "pos\nneg\n".repeat(10))),
        ("numbered.csv", "gold,pred\nLABEL_0,LABEL_0\nLABEL_1,LABEL_1\n"),
        ("rare.csv", &format!("gold,pred\nmixed,unsure\n{rows}{rows}")),
        ("trials.csv", "gold,pred\ntarget,target\nother,other\ntarget,other\nother,other\n"),
    ]);
    for file in ["names.csv", "numbers.csv", "long.csv"] {
        folder.refuses(&format!("classify {file}"), &["line 2", "header"]);
    }
    assert_score(&folder, "classify joined.csv", "accuracy", 0.5);
    folder.refuses("classify lines -r lines", &["header"]);
    assert_score(&folder, "classify names.csv --text-labels", "accuracy", 1.0 / 3.0);
    assert_score(&folder, "classify lines -r lines --text-labels", "accuracy", 1.0);
    assert_score(&folder, "classify numbered.csv", "accuracy", 1.0);
    assert_score(&folder, "classify rare.csv", "accuracy", 0.4);
    assert_score(&folder, "classify trials.csv", "accuracy", 0.75);
}

#[test]
fn a_total_without_labels_is_left_out() {
    let folder =
        Folder::with(&[("t.csv", "file,gold,pred,ok\na,x,x,1\nb,y,x,0\nAverages,,,0.5\n")]);
    assert_score(&folder, "classify t.csv", "accuracy", 0.5);
    assert_score(&folder, "classify t.csv --multilabel", "accuracy", 0.5);
    assert!(folder.run("classify t.csv").out.contains("left out line 4"));
}

#[test]
fn confidences_after_the_tags_are_passed_over() {
    let folder = Folder::with(&[
        ("both.tsv", "word\tgold\tpred\tconf\n1990\tB-DATE\tB-DATE\t1\nin\tB-LOC\tO\t5e-1\n"),
        ("gold", "1990 B-DATE\nin B-LOC\n"),
        ("pred", "# 0.49\n1990 B-DATE 98% -0.02\nin O 50% -0.69\n"),
        ("ids", "1990 B-NP 3\nin B-PP 0\n"),
        ("zero", "a B-NP O O\nb B-NP O 0\n"),
    ]);
    assert_score(&folder, "entities both.tsv", "recall", 0.5);
    assert_score(&folder, "entities pred -r gold", "recall", 0.5);
    folder.refuses("entities ids -r gold", &["line 1", "ids of tags"]);
    folder.refuses("entities zero", &["line 2", "ends in 1 number"]);
}

#[test]
fn a_masked_word_is_no_other_sentence() {
    let rest = "\n\nAda B-PER\nleft O\n\nin O\nRome B-LOC\n";
    let folder = Folder::with(&[
        ("gold", &format!("@ann O\n\nt.co/a O\nt.co/b O{rest}")),
        ("masked", &format!("SOMEONE O\n\nLINK O\nLINK O{rest}")),
        ("words", &format!("Oslo B-LOC\n\nyes O{rest}")),
        ("swapped", &format!("yes O\n\nOslo B-LOC{rest}")),
        ("one", "Oslo B-LOC\n"),
        ("other", "Rome B-LOC\n"),
    ]);
    assert_score(&folder, "entities masked -r gold", "f1", 1.0);
    assert_score(&folder, "entities gold -r masked", "f1", 1.0);
    folder.refuses("entities swapped -r words", &["line 1", "same order"]);
    folder.refuses("entities other -r one", &["same order"]);
}

#[test]
fn a_fault_in_one_line_of_json_names_its_record() {
    let folder = Folder::with(&[
        ("labels.json", r#"[{"gold": 1, "pred": 1}, {"gold": 0, "pred": null}]"#),
        ("tags.json", r#"[{"gold": ["O"], "pred": ["O"]}, {"gold": ["O"], "pred": ["O", "O"]}]"#),
    ]);
    folder.refuses("classify labels.json", &["labels.json, record 2", "missing"]);
    folder.refuses("entities tags.json", &["tags.json, record 2", "2 predicted tags"]);
}
