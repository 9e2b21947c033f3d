//! Several samples of one problem.

use textgauge_io::{Corpus, Missing, ReadOptions};

use crate::support::{Files, file};

fn sampled(name: &str, content: &str) -> Files {
    file(name, content).with(|it| it.with_samples = true)
}

const ROWS: &str = r#"{"id": "b", "response": "1", "gold": "x"}
{"id": "a", "response": "2", "gold": "y"}
{"id": "b", "response": ["3", "4"], "gold": "x"}
{"id": "a", "response": "5"}
"#;

#[test]
fn rows_with_one_id_are_samples_wherever_they_stand() {
    let read = sampled("h.jsonl", ROWS).read();
    assert_eq!(read.texts(), ["1 + 3 + 4 = x", "2 + 5 = y"]);
    assert_eq!(read.ids, ["b", "a"]);
    assert!(read.notes.contains(&"h.jsonl: each segment is a problem with 2 to 3 samples".into()));
}

#[test]
fn a_large_file_streams_unless_an_id_comes_again() {
    let long = "a".repeat(100_000);
    let row = |id| format!("{{\"id\": {id}, \"response\": \"{long}\", \"gold\": \"x\"}}\n");
    let rows: String = (0..50).map(row).collect();
    assert_eq!(sampled("h.jsonl", &(rows.clone() + &row(0))).read().ids.len(), 50);

    // Only a file that streams gives its first segments before its last is found to be faulty.
    let files = sampled("h.jsonl", &(rows + r#"{"id": 50, "response": {"a": 1}, "gold": "x"}"#));
    let options = ReadOptions { with_samples: true, ..ReadOptions::default() };
    let mut corpus = Corpus::open(&[files.path("h.jsonl")], &[], &options).unwrap();
    assert!(corpus.next().unwrap().is_ok());
}

#[test]
fn other_metrics_refuse_lists_and_repeats() {
    file("h.jsonl", r#"{"response": ["1", "2"], "gold": "x"}"#).fails(&["line 1", "holds a list"]);
    file("h.csv", "id,response,gold\n1,a,x\n1,b,x\n").fails(&["line 3", "is repeated"]);
}

#[test]
fn a_record_may_list_samples_in_many_shapes() {
    let reply = |text| format!(r#"{{"role": "assistant", "content": "{text}"}}"#);
    let chat = |text| format!(r#"[{{"role": "user", "content": "?"}}, {}]"#, reply(text));
    let lists = [
        r#""responses": ["1", 2]"#.into(),
        r#""response": [["1", "2"]]"#.into(),
        r#""outputs": [{"index": 0, "text": "1"}, {"index": 1, "text": "2"}]"#.into(),
        r#""choices": [{"text": "1"}, {"text": "2"}]"#.into(),
        format!(r#""choices": [{{"message": {}}}, {{"message": {}}}]"#, reply("1"), reply("2")),
        format!(r#""completions": [{}, {}]"#, chat("1"), chat("2")),
    ];
    for list in lists {
        sampled("h.jsonl", &format!(r#"{{{list}, "gold": "x"}}"#)).gives(&["1 + 2 = x"]);
    }
    sampled("h.csv", "responses,gold\n\"['1', '2']\",x\n").gives(&["1 + 2 = x"]);
    // One conversation is one hypothesis, for any metric.
    let record = format!(r#"{{"completion": {}, "gold": "x"}}"#, chat("1"));
    sampled("h.jsonl", &record).gives(&["1 = x"]);
    file("h.jsonl", &record).gives(&["1 = x"]);
    sampled("h.jsonl", r#"{"responses": [["a", "b"], ["c"]], "gold": "x"}"#).fails(&["line 1"]);
}

#[test]
fn a_list_of_records_may_have_the_name_of_a_list_of_samples() {
    for name in ["samples", "responses"] {
        let rows = r#"[{"pred": "1", "gold": "x"}, {"pred": "2", "gold": "y"}]"#;
        sampled("h.json", &format!(r#"{{"model": "m", "{name}": {rows}}}"#))
            .gives(&["1 = x", "2 = y"]);
    }
}

#[test]
fn systems_and_references_pair_by_problem() {
    sampled("one.csv", "id,response\n1,a\n2,b\n1,c\n2,d\n")
        .and(
            "two.jsonl",
            "{\"id\": 2, \"responses\": [\"e\", \"f\"]}\n{\"id\": 1, \"responses\": \"g\"}",
        )
        .and("ref.csv", "id,gold\n1,x\n2,y\n")
        .gives(&["a + c, g = x", "b + d, e + f = y"]);
    // References may have a line for each problem, or for each sample.
    for references in ["x\ny\n", "x\ny\nx\ny\n"] {
        sampled("h.csv", "id,response\n1,a\n2,b\n1,c\n2,d\n")
            .and("ref.txt", references)
            .gives(&["a + c = x", "b + d = y"]);
    }
}

#[test]
fn the_id_is_the_problems_and_not_a_count_of_samples() {
    for name in ["problem_id", "question_id", "task_id"] {
        let rows = format!("sample_id,{name},response,gold\n0,p,a,x\n1,p,b,x\n0,q,c,y\n");
        sampled("h.csv", &rows).gives(&["a + b = x", "c = y"]);
    }
}

#[test]
fn rows_about_different_things_are_not_samples() {
    let rows = |id| format!("{id},response,gold\n1,a,x\n1,b,y\n");
    sampled("h.csv", &rows("id"))
        .fails(&["h.csv, line 3", "another reference than line 2", "--by-position"])
        .with(|it| it.by_position = true)
        .gives(&["a = x", "b = y"]);
    sampled("h.csv", &rows("doc_id")).gives(&["a = x", "b = y"]);
    sampled("h.csv", &rows("id")).and("ref.csv", rows("id")).fails(&["another reference"]);
    sampled("h.csv", "id,response,gold,heat\n1,a,x,low\n1,b,x,high\n")
        .with(|it| it.group_field = Some("heat".into()))
        .fails(&["line 3", "another group"]);
}

#[test]
fn a_null_sample_is_missing() {
    let listed = "{\"responses\": [\"a\", \"b\"], \"gold\": \"x\"}\n{\"responses\": [null, \"c\"], \"gold\": \"y\"}";
    let repeated = r#"{"id": 1, "response": "a", "gold": "x"}
{"id": 2, "response": null, "gold": "y"}
{"id": 1, "response": "b", "gold": "x"}
{"id": 2, "response": "c", "gold": "y"}"#;
    for content in [listed, repeated] {
        let files = sampled("h.jsonl", content)
            .fails(&["line 2", "a sample is null", "--missing"])
            .with(|it| it.missing = Missing::Empty)
            .gives(&["a + b = x", " + c = y"])
            .with(|it| it.missing = Missing::Skip)
            .gives(&["a + b = x", "c = y"]);
        assert!(files.read().notes.concat().contains("1 null sample left out"));
    }
}

#[test]
fn each_epoch_of_inspect_is_a_sample_and_loses_its_reasoning() {
    let record = |epoch, text| {
        let output = format!(r#"{{"choices": [{{"message": {{"content": "{text}"}}}}]}}"#);
        format!(r#"{{"id": 7, "epoch": {epoch}, "target": "x", "output": {output}}}"#)
    };
    let samples = [record(1, "a"), record(2, "hm</think>b")].join(", ");
    sampled("log.json", &format!(r#"{{"version": 2, "samples": [{samples}]}}"#))
        .with(|it| it.strip_think = true)
        .gives(&["a + b = x"]);
}
