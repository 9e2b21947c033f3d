//! Pairing by id and by position.

use textgauge_core::{CHUNK_BYTES, Error};
use textgauge_io::{Corpus, Format, Missing, ReadOptions};

use crate::support::{file, flag};

const REFERENCES: &str = "id,ref\n1,x\n2,y\n3,z\n";

#[test]
fn ids_pair_in_the_order_of_the_references() {
    let files = file("a.csv", "id,hyp\n3.0,c\n 1 ,a\n2,b\n").and("ref.csv", REFERENCES);
    assert_eq!(files.read().ids, ["1", "2", "3"]);
    files
        .gives(&["a = x", "b = y", "c = z"])
        .with(|o| o.by_position = true)
        .gives(&["c = x", "a = y", "b = z"]);
}

#[test]
fn the_id_that_both_sides_have_is_preferred() {
    file("a.csv", "qid,hyp\n1,a\n2,b\n")
        .and("ref.csv", "id,qid,ref\n1,2,y\n2,1,x\n")
        .gives(&["b = y", "a = x"]);
}

#[test]
fn unmatched_and_repeated_ids_are_errors_that_show_them() {
    let with_references = |text| file("a.csv", text).and("ref.csv", REFERENCES);
    with_references("id,hyp\n2,b\n").fails(&["a.csv:", r#"2 ids: "1", "3""#, "--missing"]);
    with_references("id,hyp\n1,a\n9,b\n")
        .with(|o| o.missing = Missing::Skip)
        .fails(&["a.csv, line 3:", "\"9\""]);
    with_references("id,hyp\n1,a\n2,b\n3,c\n1,d\n").fails(&["a.csv, line 5:", "repeated: \"1\""]);
    with_references("id,hyp\n1,a\n,b\n").fails(&["a.csv, line 3:", "no id"]);
    with_references("id,hyp\n1,a\n2,b\n3,c\n")
        .and("ref2.csv", "id,ref\n1,x\n")
        .fails(&["ref2.csv:", "\"2\", \"3\""]);
    file("a.trn", "a (1)\n").and("ref.trn", "x (1)\ny (1)\n").fails(&["line 2:", "repeated"]);
}

#[test]
fn ignoring_ids_is_offered_only_where_it_can_give_the_right_pairs() {
    let offers = |hypotheses, references| {
        let files = file("a.csv", hypotheses).and("ref.csv", references);
        let paths = ["a.csv", "ref.csv"].map(|name| [files.path(name)]);
        let error = Corpus::open(&paths[0], &paths[1], &ReadOptions::default()).err().unwrap();
        error.worded(flag).to_string().contains("--by-position")
    };
    assert!(offers("id,hyp\n1,a\n1,b\n2,c\n", "id,ref\n1,x\n1,y\n2,z\n"));
    assert!(!offers("id,hyp\n2,c\n1,a\n1,b\n", "id,ref\n1,x\n1,y\n2,z\n"));
    assert!(offers("id,hyp\n0,a\n1,b\n2,c\n", REFERENCES));
    assert!(!offers("id,hyp\n1,a\n9,b\n", REFERENCES));
    file("hyp", "we sail\nat noon\n")
        .and("ref", "u1 we sail\nu2 at noon\n")
        .with(|o| o.format = Some(Format::Kaldi))
        .fails(&["first word"]);
}

#[test]
fn rows_of_references_with_one_id_are_those_of_one_segment() {
    let references =
        "{\"id\":2,\"ref\":\"y\"}\n{\"id\":1,\"ref\":\"w\"}\n{\"id\":2,\"ref\":\"z\"}\n";
    let files = file("a.csv", "id,hyp\n1,a\n2,b\n").and("ref.jsonl", references);
    let files = files.gives(&["b = y | z", "a = w"]);
    assert!(files.read().notes[2].contains("rows with one id"));
    files.and("ref2.csv", "id,ref\n1,u\n1,v\n2,x\n").gives(&["b = y | z | x", "a = w | u | v"]);
    file("a", "a\nb\n").and("ref.jsonl", references).fails(&["only if all files are paired by id"]);
}

#[test]
fn both_spellings_of_an_accent_are_one_id() {
    file("a.csv", "id,hyp\nthe\u{301},b\ncafe\u{301},a\n")
        .and("ref.csv", "id,ref\ncafé,x\nthé,y\n")
        .gives(&["a = x", "b = y"]);
    file("a.csv", "id,hyp,ref\ncafé,a,x\ncafe\u{301},b,y\n").fails(&["line 3:", "repeated"]);
}

#[test]
fn a_list_of_the_parts_of_one_reference_is_refused() {
    for (hypothesis, parts) in [
        ("We sail at noon. Bring a boat.", r#""We sail at noon.", "Bring a coat.""#),
        ("we sail at noon today", r#""we", "sail", "at", "dawn", "today""#),
        ("渡轮已经离港，请带上外套", r#""渡轮已经离港", "请戴上外套""#),
    ] {
        file("a.jsonl", format!(r#"{{"hyp": "{hypothesis}", "refs": [{parts}]}}"#))
            .fails(&["line 1:", "parts of one text"])
            .with(|o| o.ref_fields = vec!["refs.0".into(), "refs.1".into()])
            .read();
    }
    file("a.csv", "id,hyp\n1,we sail at noon bring a coat\n")
        .and("ref.csv", "id,ref\n1,we sail at noon\n1,bring a coat\n")
        .fails(&["ref.csv, line 2:", "parts"]);
    for (hypothesis, alternatives) in [
        ("a dog runs on the grass", r#""a dog runs", "the dog is running on grass""#),
        ("It is Paris, which people also call the City of Light", r#""Paris", "City of Light""#),
        ("red blue", r#""red", "blue""#),
    ] {
        let text = format!(r#"{{"hyp": "{hypothesis}", "refs": [{alternatives}]}}"#);
        assert_eq!(file("a.jsonl", text).read().segments[0].1.len(), 2);
    }
}

#[test]
fn repeated_ids_in_a_streamed_file_are_errors_too() {
    for ids in [["0", "1", "0"], ["5", "2", "2"], ["a", "b", "a"]] {
        let rows: String = ids.map(|id| format!("{id},a,b\n")).concat();
        file("a.csv", format!("id,hyp,ref\n{rows}"))
            .fails(&["line 4:", "repeated", "--by-position"])
            .with(|o| o.by_position = true)
            .gives(&["a = b"; 3]);
    }
    file("a.csv", "doc_id,hyp,ref\n1,a,b\n1,c,d\n").gives(&["a = b", "c = d"]);
}

#[test]
fn a_missing_hypothesis_is_scored_empty_or_skipped_and_counted() {
    let text = "{\"id\":1,\"hyp\":null}\n{\"id\":2,\"hyp\":\"b\"}\n";
    let files =
        file("a.jsonl", text).and("b.csv", "id,hyp\n1,d\n2,e\n3,f\n").and("ref.csv", REFERENCES);
    let files =
        files.with(|o| o.missing = Missing::Empty).gives(&[", d = x", "b, e = y", ", f = z"]);
    assert_eq!(
        files.read().notes[3..],
        ["a.jsonl: 2 segments without a hypothesis scored as empty"]
    );
    let files = files.with(|o| o.missing = Missing::Skip).gives(&["b, e = y"]);
    assert_eq!(files.read().notes[3], "a.jsonl: 2 segments without a hypothesis left out");

    let files = file("a.json", r#"[null, "b"]"#)
        .and("ref", "x\ny\n")
        .fails(&["a.json, record 1:", "--missing"]);
    assert_eq!(files.with(|o| o.missing = Missing::Skip).read().ids, ["2"]);
    file("a.json", "[null]")
        .and("ref", "x\n")
        .with(|o| o.missing = Missing::Skip)
        .fails(&["no segments"]);
}

#[test]
fn references_that_are_all_null_are_an_error_unless_skipped() {
    file("a.jsonl", "{\"hyp\":\"a\",\"refs\":[null]}").fails(&["line 1:", "no reference"]);
    let text = "{\"hyp\":\"a\"}\n{\"hyp\":\"b\",\"ref\":\"y\"}\n";
    let files =
        file("a.jsonl", text).with(|o| o.missing = Missing::Empty).fails(&["--missing skip"]);
    let files = files.with(|o| o.missing = Missing::Skip).gives(&["b = y"]);
    assert_eq!(files.read().notes[1], "1 segment without a reference left out");
}

#[test]
fn coco_annotations_gather_per_image_and_may_cover_more() {
    let annotations = r#"{"annotations":[{"id":7,"image_id":2,"caption":"x"},{"id":8,"image_id":1,"caption":"y"},
        {"id":9,"image_id":2,"caption":"z\r"}],"images":[{"id":1},{"id":2}]}"#;
    let files =
        file("a.json", r#"[{"id":8,"image_id":2,"caption":"a"}]"#).and("ref.json", annotations);
    let files = files.gives(&["a = x | z\r"]);
    assert_eq!(files.read().notes[2], "1 annotated image without a result left out");
    files.and("b.json", r#"[{"image_id":1,"caption":"b"}]"#).fails(&[
        "a.json:",
        "\"1\"",
        "--missing",
    ]);
    file("ref.json", annotations).gives(&[" = x | z\r", " = y"]);
}

#[test]
fn each_filter_of_the_harness_is_a_system() {
    let record = |id, filter, answer| {
        format!(
            r#"{{"doc_id":{id},"target":"t{id}","filtered_resps":["{answer}"],"filter":"{filter}"}}"#
        )
    };
    let log = [
        record(1, "strict", "b"),
        record(0, "strict", "a"),
        record(0, "loose", "c"),
        record(1, "loose", "d"),
    ];
    let files = file("a.jsonl", log.join("\n")).gives(&["a, c = t0", "b, d = t1"]);
    assert_eq!(files.read().systems, ["a.jsonl:strict", "a.jsonl:loose"]);
    files.and("ref", "x\ny\n").gives(&["a, c = x", "b, d = y"]);
    file("a.jsonl", [&*log[0], &log[0]].join("\n")).fails(&["repeated"]);
}

#[test]
fn fairseq_takes_the_best_and_detokenized_hypothesis() {
    file("a", "T-10\tx\nH-10\t-1\ta\nH-10\t-2\tb\nT-9\ty\nH-9\t-1\tc\n").gives(&["c = y", "a = x"]);
    file("a", "T-0\tx\nH-0\t-1\ta\n".repeat(2)).fails(&["line 3:", "repeated"]);
    let without_targets = || file("a", "S-0\ts\nH-0\t-1\ta@@ b\nD-0\t-1\tab\n");
    without_targets().fails(&["name their file"]).and("ref", "x\n").gives(&["ab = x"]);
    let late = "INFO | loading\n".repeat(5000) + "T-0\tx\nH-0\t-1\ta\n";
    file("a", late).with(|o| o.format = Some(Format::Fairseq)).gives(&["a = x"]);
}

#[test]
fn systems_that_carry_references_must_agree_on_them() {
    let first = || file("a.csv", "hyp,ref\na,x\nb,y\n");
    first().and("b.csv", "hyp,ref\nc,x\nd,y\n").gives(&["a, c = x", "b, d = y"]);
    first().and("b.csv", "hyp,ref\nc,y\nd,x\n").fails(&["b.csv, line 2:", "differ"]);
}

#[test]
fn shuffled_row_numbers_are_not_paired_with_a_line_file_unasked() {
    file("a.csv", "id,hyp\n2,b\n1,a\n")
        .and("ref", "x\ny\n")
        .fails(&["a.csv, line 3:", "out of order", "--by-position"])
        .with(|o| o.by_position = true)
        .gives(&["b = x", "a = y"]);
    let sampled = file("a", "a\nb\n").and("ref.csv", "id,ref\n74,x\n9,y\n").read();
    assert!(sampled.warnings[0].to_string().contains("out of order"));
    file("a", "a\nb\n").and("ref.csv", "id,ref\nq2,x\nq1,y\n").fails(&["out of order"]);
    file("a.csv", "id,hyp,ref\n2,b,y\n1,a,x\n").gives(&["b = y", "a = x"]);
}

#[test]
fn the_order_of_ids_is_known_from_a_number_anywhere_in_them() {
    let beside_lines = |field, ids: &str| {
        let rows: String = ids.split(' ').map(|id| format!("{id},a\n")).collect();
        file("a.csv", format!("{field},hyp\n{rows}")).and("ref", "x\n".repeat(rows.lines().count()))
    };
    for ids in ["q001 q003 q002", "10.mp3 9.mp3", "74 9", "题2 题1", "intro t-0 t-20 t-10"] {
        beside_lines("id", ids).fails(&["out of order"]);
    }
    beside_lines("task_id", "Eval/1 Eval/0").fails(&[r#""Eval/0" follows "Eval/1""#]);
    for (field, ids) in [
        ("id", "t-9 t-10 t-40"),
        ("id", "d1-s1 d1-s2 d2-s1"),
        ("id", "9f3a 1c07 5e2b"),
        ("id", "chatcmpl-512 chatcmpl-77"),
        ("seg_id", "1 2 3 1 2"),
    ] {
        assert_eq!(beside_lines(field, ids).read().warnings, [], "{ids}");
    }
}

#[test]
fn ids_must_agree_where_a_file_without_them_makes_position_decide() {
    file("a.csv", "id,hyp\n1,a\n3,c\n2,b\n")
        .and("ref.csv", REFERENCES)
        .and("ref", "x\ny\nz\n")
        .fails(&["a.csv, line 3:", "\"3\" and \"2\""]);
}

#[test]
fn keys_are_put_in_order_only_if_they_are_row_numbers() {
    file("a.json", r#"{"1":"b","0":"a"}"#).and("ref", "x\ny\n").gives(&["a = x", "b = y"]);
    file("a.json", r#"{"974":"a","42":"b"}"#)
        .and("ref", "x\ny\n")
        .fails(&["out of order"])
        .with(|o| o.by_position = true)
        .gives(&["a = x", "b = y"]);
}

#[test]
fn a_format_for_the_hypotheses_leaves_a_line_file_of_references_alone() {
    file("a", "hyp\nb\n")
        .and("ref", "x\n")
        .with(|o| o.format = Some(Format::Csv))
        .gives(&["b = x"]);
}

#[test]
fn a_format_of_lines_with_ids_reaches_just_the_files_that_need_it() {
    for (name, text) in [
        ("a.jsonl", "{\"id\":\"u2\",\"hyp\":\"b\"}\n{\"id\":\"u1\",\"hyp\":\"a\"}\n"),
        ("a", r#"{"u2": "b", "u1": "a"}"#),
        ("a.trn", "b (u2)\na (u1)\n"),
        ("a.tsv", "id\thyp\nu2\tb\nu1\ta\n"),
        ("a.csv", "hyp,id\nb,u2\na,u1\n"),
        ("a", "id,hyp\nu2,b\nu1,a\n"),
        ("a", "id\ttext\nu2\tb\nu1\ta\n"),
        ("a", "b (u2)\na (u1)\n"),
        ("a.csv", "u2 b\nu1 a\n"),
        ("a", "u2: b\nu1: a\n"),
    ] {
        for references in ["ref", "ref.tsv"] {
            file(name, text)
                .and(references, "u1\tx\nu2\ty\n")
                .with(|o| o.format = Some(Format::Kaldi))
                .gives(&["a = x", "b = y"]);
        }
    }
}

#[test]
fn format_trn_spares_references_in_kaldis_format() {
    file("a", "b (u2)\na (u1)\n")
        .and("ref", "u1 x\nu2 y\n")
        .with(|o| o.format = Some(Format::Trn))
        .gives(&["a = x", "b = y"]);
}

#[test]
fn format_lines_spares_records_beside_plain_text() {
    let as_lines = |options: &mut ReadOptions| options.format = Some(Format::Lines);
    let records = "{\"text\":\"x\"}\n{\"text\":\"y\"}\n";
    let numbered = "1 egg\n2 cups\n";
    file("a", numbered)
        .and("ref.jsonl", records)
        .with(as_lines)
        .gives(&["1 egg = x", "2 cups = y"]);
    file("a.jsonl", records)
        .and("ref", numbered)
        .with(as_lines)
        .gives(&["x = 1 egg", "y = 2 cups"]);
    let whole = file("a.jsonl", records).and("ref", records).with(as_lines).read();
    assert_eq!(whole.texts()[0], r#"{"text":"x"} = {"text":"x"}"#);
}

#[test]
fn no_header_makes_a_table_of_just_the_file_that_has_columns() {
    file("a", "a, b\nc\n")
        .and("ref", "news\tx\nchat\ty\n")
        .fails(&["ref:", "--no-header"])
        .with(|o| o.no_header = true)
        .with(|o| o.ref_fields = vec!["2".into()])
        .gives(&["a, b = x", "c = y"]);
}

#[test]
fn chunks_are_bounded_and_know_their_places() {
    let rows: String = (0..20_000).map(|id| format!("{id},some text\n")).collect();
    let files =
        file("a.csv", format!("id,hyp\n{rows}")).and("ref.csv", format!("\nid,ref\n{rows}"));
    for by_position in [false, true] {
        let options = ReadOptions { by_position, ..ReadOptions::default() };
        let corpus =
            Corpus::open(&[files.path("a.csv")], &[files.path("ref.csv")], &options).unwrap();
        let size = corpus.size_hint_bytes();
        let chunks: Vec<_> = corpus.map(Result::unwrap).collect();
        assert!(chunks.iter().all(|chunk| chunk.len() * "some text".len() < CHUNK_BYTES));
        let last = chunks.last().unwrap();
        assert_eq!(Some(last.bytes_read()), size);
        let error = last.locate(Error::input("fault").in_segment(last.len() - 1)).to_string();
        assert_eq!(
            files.shortened(&error),
            "a.csv, line 20001: fault (paired with ref.csv, line 20002)"
        );
    }
}
