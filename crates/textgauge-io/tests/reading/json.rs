//! JSON in its many shapes.

use proptest::prelude::*;
use serde_json::json;

use crate::support::{file, seeded};

#[test]
fn every_shape_gives_one_result_whatever_the_name() {
    for text in [
        "{\"hyp\":\"a\",\"ref\":\"b\"}\n\n{\"ref\":2.5,\"hyp\":1}",
        "{\n \"hyp\": \"a\",\n \"ref\": \"b\"\n}\n\u{feff}{\"hyp\":1,\"ref\":2.5}\r\n",
        "{\"hyp\":\"a\",\"ref\":\"b\"},\n{\"hyp\":1,\"ref\":2.5},\n",
        r#"[{"hyp":["a"],"ref":["b",null]}, {"hyp":1,"ref":2.5}]"#,
        r#"{"x":{"hyp":"a","ref":"b"},"y":{"hyp":1,"ref":2.5}}"#,
        r#"{"model":"m","data":[{"hyp":"a","ref":"b"},{"hyp":1,"ref":2.5}],"n":2}"#,
        r#"{"predictions":["a",1],"references":[["b"],[2.5]]}"#,
        r#"{"hyp":{"0":"a","1":1},"ref":{"1":2.5,"0":"b"}}"#,
        r#"{"columns":["hyp","ref"],"index":[0,1],"data":[["a","b"],[1,2.5]]}"#,
    ] {
        file("a.json", text).gives(&["a = b", "1 = 2.5"]);
        file("a.txt", text).gives(&["a = b", "1 = 2.5"]);
    }
    file("a.jsonl", r#"[{"hyp":"a","ref":"b"}]"#).gives(&["a = b"]);
    file("a.json", r#"{"hyp":"a","refs":["b","c"]}"#).gives(&["a = b | c"]);
}

#[test]
fn records_may_be_bare_texts() {
    file("hyp.json", r#"["a", "b"]"#)
        .and("ref.jsonl", "[\"c\",\"d\"]\n[\"e\"]\n")
        .gives(&["a = c | d", "b = e"]);
    file("hyp.json", r#"{"y":"b","x":["a"]}"#)
        .and("ref.json", r#"{"x":["c","d"],"y":"e"}"#)
        .gives(&["a = c | d", "b = e"]);
}

#[test]
fn what_python_writes_is_read() {
    let text = r#"{"loss":NaN,"hyp":"NaN \ud83d","ref":["\ud83d\ude00",NaN],"p":-Infinity}"#;
    let read = file("a.jsonl", format!("{text}\n").repeat(2000)).read();
    assert_eq!(read.texts(), ["NaN \u{fffd} = 😀"; 2000]);
}

#[test]
fn broken_json_names_the_line_where_the_record_starts() {
    let good = "{\"hyp\":\"a\",\"ref\":\"b\"}\n";
    for broken in [
        "{\"hyp\":\"a\",\"ref\":\"b\"\n",
        "{\"hyp\":\"a\n",
        "Done\n",
        "\"text\"\n",
        "{'hyp': 'a'}\n",
    ] {
        file("a.jsonl", [&good.repeat(3000), broken, good].concat())
            .fails(&["a.jsonl, line 3001:"]);
    }
    file("a.jsonl", [good, "{\"hyp\":"].concat()).fails(&["line 2:", "cut short"]);
    file("a.json", ["[", good].concat()).fails(&["cut short"]);
    file("a.json", ["[", good, "][", good, "]"].concat()).fails(&["line 2:", "more after the end"]);
    file("a.json", r#"{"hyp":["a","b"],"ref":["c"]}"#).fails(&["differ in length"]);
    file("a.json", "```json\n[]").fails(&["line 1:", "near \"```json\""]);
    file("a.json", "[]").fails(&["no segments"]);
    file("a.json", "{}").fails(&["no segments"]);
}

#[test]
fn a_reference_field_that_first_appears_far_down_is_read() {
    let text = "{\"hyp\":\"a\",\"ref1\":\"b\"}\n".repeat(500);
    let text = format!("{text}{{\"hyp\":\"a\",\"ref1\":\"b\",\"ref2\":\"c\"}}\n{text}");
    assert_eq!(file("a.jsonl", text).read().texts()[499..502], ["a = b", "a = b | c", "a = b"]);
}

#[test]
fn a_field_that_a_record_lacks_does_not_keep_its_last_value() {
    for count in [1, 100, 101] {
        let text = "{\"hyp\":\"a\",\"ref\":\"b\"}\n".repeat(count) + "{\"ref\":\"b\"}\n";
        file("a.jsonl", text).fails(&[&format!("line {}:", count + 1), "--missing"]);
    }
}

#[test]
fn a_repeated_key_takes_its_last_value_at_any_depth() {
    let many: String = (0..40).map(|key| format!(r#""k{key}":0,"#)).collect();
    for others in ["", &many] {
        let record = format!(r#"{{"ref":"x","o":[{{"t":"x",{others}"t":"a"}}],"ref":"b"}}"#);
        file("a.jsonl", format!("{record}\n").repeat(102))
            .with(|o| o.hyp_field = Some("o.0.t".into()))
            .gives(&["a = b"; 102]);
    }
    file("a.json", r#"{"hyp":["x"],"ref":["b"],"hyp":["a"]}"#).gives(&["a = b"]);
    file("a.json", r#"{"data":[{"hyp":"x","ref":"x"}],"data":[{"hyp":"a","ref":"b"}]}"#)
        .gives(&["a = b"]);
}

#[test]
fn ids_that_round_to_one_float_stay_apart() {
    let ids = ["-9223372036854775809", "-9223372036854775810"];
    let record = |id: &str, rest: &str| format!("{{\"id\":{id},{rest}}}\n");
    file("a.jsonl", record(ids[0], r#""hyp":"a""#) + &record(ids[1], r#""hyp":"b""#))
        .and("ref.csv", format!("id,ref\n{},d\n{},c\n", ids[1], ids[0]))
        .gives(&["b = d", "a = c"]);
}

#[test]
fn the_list_with_the_wanted_fields_holds_the_records() {
    let records = r#""rows":[{"id":1,"hyp":"a","ref":"b"}]"#;
    for other in [
        r#""errors":[{"id":2,"why":"late"}]"#,
        r#""id":"run 7","shots":[{"question":"q","answer":"c"}]"#,
        r#""version":2,"totals":[{"value":1}],"steps":[{"name":"x"}]"#,
    ] {
        for text in [format!("{{{other},{records}}}"), format!("{{{records},{other}}}")] {
            let read = file("a.json", text).read();
            assert_eq!(read.texts(), ["a = b"]);
            assert!(read.notes[0].contains("list \"rows\""), "{:?}", read.notes);
        }
    }
    file("a.json", format!(r#"{{"n":1,"dev":[{{"hyp":"c","ref":"d"}}],{records}}}"#))
        .fails(&["\"dev\"", "\"rows\""]);
}

#[test]
fn broken_json_on_one_line_names_the_record() {
    let good = r#"{"hyp":"a","ref":"b"}"#;
    let bad = r#"{"hyp":"a" "ref":"b"}"#;
    for text in [
        format!("[{good},{good},{bad}]"),
        format!(r#"{{"x":{good},"y":{good},"z":{bad}}}"#),
        format!(r#"{{"n":3,"data":[{good},{good},{bad}]}}"#),
    ] {
        file("a.json", text).fails(&["a.json, record 3:", "invalid JSON"]);
    }
}

#[test]
fn records_on_one_line_are_known_by_their_number() {
    for before in [1, 150] {
        let good = r#"{"hyp":"a","ref":"b"},"#.repeat(before);
        let place = format!("a.json, record {}:", before + 1);
        for bad in [r#"{"ref":"b"}"#, r#"{"hyp":{"x":1},"ref":"b"}"#, r#"{"hyp":"a" "ref"}"#] {
            file("a.json", format!("[{good}{bad}]")).fails(&[&place]);
        }
    }
    file("a.json", r#"{"hyp":["a",null],"ref":["b","c"]}"#).fails(&["a.json, record 2:"]);
    file("a.json", r#"[{"id":1,"hyp":"a","ref":"b"},{"id":1,"hyp":"a","ref":"b"}]"#)
        .fails(&["a.json, record 2:"]);
    file("a.json", "[\n{\"hyp\":\"a\",\"ref\":\"b\"},\n{\"ref\":\"b\"}]").fails(&["line 3:"]);
}

proptest! {
    #![proptest_config(seeded(100))]

    /// Records on one line take the fast way once their keys are known, and serde_json is its twin.
    #[test]
    fn escapes_are_read_as_serde_json_reads_them(
        texts in prop::array::uniform3(r#"(a|好| |\\[nrtbf/"\\]|\\u[04aF][0-9a-fA-F]{3}|\\u0000|\\ud83d\\uDE00){0,6}"#),
        fault in prop::sample::select(&["", "", "", "\t", "\\x", "\\u12", "\\u12g4", "\""][..]),
        space in " ?",
    ) {
        let [skipped, hyp, reference] = texts;
        let line = format!(r#"{{"n":{space}"{skipped}",{space}"hyp":"{fault}{hyp}z","ref":["{reference}",{space}"b"]}}"#);
        let files = file("a.jsonl", "{\"n\":0,\"hyp\":\"\",\"ref\":[\"\",\"\",\"\"]}\n".repeat(101) + &line);
        match serde_json::from_str::<serde_json::Value>(&line) {
            Ok(record) => {
                let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
                let expected = (vec![text(&record["hyp"])], vec![text(&record["ref"][0]), "b".into()]);
                prop_assert_eq!(&files.read().segments[101], &expected);
            }
            Err(_) => drop(files.fails(&["line 102:"])),
        }
    }

    /// The first records are read whole. Later ones skip the unused fields, in the fast way unless
    /// a used field is nested.
    #[test]
    fn numbers_keep_their_spelling(
        numbers in prop::array::uniform4(r"-?(0|[1-9][0-9]{0,24})(\.[0-9]{1,20})?([eE][-+]?[0-9]{1,2})?"),
        is_nested: bool,
    ) {
        let [skipped, hyp, first, second] = numbers;
        let references = if is_nested { vec![&*first, "x,1", &second] } else { vec![&*first] };
        let spelled = if is_nested { format!(r#"[{first},"x,1",{second}]"#) } else { first.clone() };
        let record = format!(r#"{{"n":[{skipped},{{"a\"1":2.0}}],"hyp":{hyp},"m":{skipped},"ref":{spelled}}}"#);
        let expected = format!("{hyp} = {}", references.join(" | "));
        prop_assert_eq!(file("a.jsonl", format!("{record}\n").repeat(102)).read().texts(), vec![expected; 102]);
    }

    /// The filler moves the block's end through the records.
    #[test]
    fn what_serde_json_writes_is_read_back(
        rows in prop::collection::vec(("[a好😀\\\\\"\n{\\]]{0,6}", any::<i32>()), 1..6),
        filler in 32_600..32_780usize,
        shape in 0..3,
    ) {
        let rows = [vec![("x".repeat(filler), 0)], rows].concat();
        let records = rows.iter().map(|(hyp, number)| json!({"hyp": hyp, "other": [true, null, 1e-7], "ref": number}));
        let text = match shape {
            0 => records.map(|record| format!("{record}\n")).collect(),
            1 => format!("{:#}", serde_json::Value::from_iter(records)),
            _ => serde_json::Value::from_iter((0..).map(|id| format!("q{id}")).zip(records)).to_string(),
        };
        let expected: Vec<_> = rows.iter().map(|(hyp, number)| format!("{hyp} = {number}")).collect();
        prop_assert_eq!(&file("a.json", text).read().texts()[1..], &expected[1..]);
    }
}
