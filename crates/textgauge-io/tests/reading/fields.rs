//! Choosing fields.

use textgauge_io::{Cell, ReadOptions, Records, Wanted};

use crate::support::file;

#[test]
fn an_unclear_choice_lists_the_fields_and_the_flag() {
    file("a.jsonl", r#"{"a":"x","b":{"c":"y"}}"#).fails(&[
        r#""a", "b.c""#,
        "--hyp-field",
        "--format lines",
    ]);
    file("a.csv", "prediction,output,gold\na,b,c\n")
        .fails(&[r#""prediction", "output""#, "--hyp-field"])
        .with(|o| o.ref_fields = vec!["Output".into()])
        .gives(&["a = b"]);
    file("a.csv", "hyp,gold,label\na,b,c\n").fails(&[r#""gold", "label""#, "--ref-field"]);
    file("a.csv", "hyp,hyp,gold\na,b,c\n").fails(&["different names"]);
    file("a.csv", "hyp,source\na,b\n").fails(&["--ref-field", "name their file"]);
    file("a.txt", "a\n")
        .fails(&["name their file"])
        .with(|o| o.without_references = true)
        .gives(&["a = "]);
}

#[test]
fn a_data_set_alone_is_not_scored_against_its_own_input() {
    file("a.jsonl", r#"{"text":"article","label":"b"}"#).fails(&["--hyp-field"]);
    file("hyp", "a\n").and("ref.jsonl", r#"{"text":"article","summary":"b"}"#).gives(&["a = b"]);
}

#[test]
fn a_name_that_no_file_has_is_an_error() {
    let table = || file("a.csv", "hyp,ref\na,b\n");
    table().with(|o| o.hyp_field = Some("out".into())).fails(&[
        "--hyp-field",
        "\"out\"",
        "\"hyp\"",
    ]);
    table().with(|o| o.id_field = Some("key".into())).fails(&["--id-field", "\"key\""]);
    table().with(|o| o.group_field = Some("domain".into())).fails(&["--group-by", "\"domain\""]);
    table().with(|o| o.ref_fields = vec!["hyp".into()]).fails(&["--hyp-field"]);
    file("hyp", "a\n")
        .and("ref", "b\n")
        .with(|o| o.hyp_field = Some("out".into()))
        .fails(&["no fields"]);
}

#[test]
fn a_path_may_count_from_the_end() {
    let text = r#"{"messages":[{"content":"q"},{"content":"a"}],"x.y":"b"}"#;
    for path in ["messages.-1.content", "messages[1].content"] {
        file("a.jsonl", text)
            .with(|o| (o.hyp_field, o.ref_fields) = (Some(path.into()), vec!["x.y".into()]))
            .gives(&["a = b"]);
    }
}

#[test]
fn a_list_or_an_object_is_no_text() {
    file("a.jsonl", r#"{"hyp":["a","b"],"ref":"c"}"#).fails(&[
        "line 1:",
        "a list",
        "--hyp-field \"hyp.0\"",
    ]);
    file("a.jsonl", r#"{"hyp":"a","refs":[["b","c"]]}"#).fails(&["a list", "join tokens"]);
    file("a.jsonl", r#"{"hyp":"a","answers":{"start":1,"text":["b"]}}"#)
        .fails(&["--ref-field \"answers.text\""]);
}

#[test]
fn groups_come_from_either_side() {
    let grouped = |options: &mut ReadOptions| options.group_field = Some("Domain".into());
    let expected = [Some("news".to_owned()), None];
    assert_eq!(
        file("a.csv", "hyp,domain\na,news\nb,\n").and("ref", "c\nd\n").with(grouped).read().groups,
        expected
    );
    assert_eq!(
        file("hyp", "a\nb\n")
            .and("ref.csv", "ref,domain\nc,news\nd,\n")
            .with(grouped)
            .read()
            .groups,
        expected
    );
}

#[test]
fn reasoning_is_removed_if_asked() {
    let files =
        file("hyp", "<think>hm</think> a\nhm</think>b\n<think>cut\nc\n").and("ref", "a\nb\nc\nd\n");
    let read =
        files.with(|o| o.strip_think = true).gives(&["a = a", "b = b", " = c", "c = d"]).read();
    assert_eq!(read.notes, ["hyp: reasoning removed from 3 segments"]);
}

#[test]
fn messages_carry_no_terminal_escapes() {
    file("a.csv", "\u{1b}[2J,b\n1,2\n").fails(&[r#""\u{1b}[2J""#]);
}

#[test]
fn records_give_any_column_with_its_type() {
    let files = file("a.csv", "Run\nGold;score\ncat;0,25\n")
        .and("b.jsonl", r#"{"label":"cat","score":0.25}"#);
    let gold =
        Wanted { what: "label", option: "gold_field", given: None, usual: &[&["gold", "label"]] };
    for (name, line) in [("a.csv", 3), ("b.jsonl", 1)] {
        let mut records =
            Records::open(&files.path(name), &ReadOptions::default(), &[gold]).unwrap();
        let (gold, score) = (records.require(&gold).unwrap(), records.column("score").unwrap());
        let row = records.next_row().unwrap().unwrap();
        assert_eq!(
            (row.line, row.get(&gold), row.get(&score).number()),
            (line, &Cell::Text("cat".into()), Some(0.25))
        );
        assert!(records.next_row().unwrap().is_none());
    }
}
