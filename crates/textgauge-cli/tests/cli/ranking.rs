//! Retrieval: every kind of file, faulty ones, and the analyses that all metrics share.

use std::io::Write;

use serde_json::{Value, json};

use crate::support::{Folder, assert_close, sample};

const BM25: &str = "@ranking/bm25.run -r @ranking/qrels.txt";
/// One query, whose only relevant document `b` ranks second.
const RUN: &str = "q Q0 a 1 0.9 x\nq Q0 b 2 0.5 x\n";
const QRELS: &str = "q 0 b 1\n";

fn mrr(folder: &Folder, files: &str) -> Value {
    folder.json(&format!("retrieval {files} --measures mrr"))["results"][0]["score"].clone()
}

#[test]
fn the_default_measures_have_their_values() {
    let report = Folder::with(&[]).json(&format!("retrieval {BM25}"));
    let best = |first: f64| first + 1.0 / 3f64.log2();
    let second = 1.0 / 3f64.log2();
    let expected = [
        ("ndcg@10", 2.0 / best(2.0) + second + second / best(3.0)),
        ("map", 5.0 / 6.0 + 0.5 + 0.25),
        ("mrr", 2.0),
        ("recall@100", 2.5),
        ("p@10", 0.4),
        ("r_precision", 1.0),
    ];
    for (at, (name, sum)) in expected.into_iter().enumerate() {
        assert_eq!(report["results"][at]["metric"], name);
        assert_close(&report["results"][at]["score"], sum / 3.0);
    }
    assert_eq!(report["warnings"], json!([]));
}

#[test]
fn a_run_may_be_in_any_form() {
    for (name, run) in [
        ("untidy", "# by hand\r\n\r\n  q\tQ0  b 7\t5e-1 x\r\nq 0 a 7 0.9 x and a remark"),
        ("mixed", "q Q0 b 1 0.5 x\nother Q0 b 1 1 x\nq Q0 a 2 0.9 x\n"),
        ("marco.tsv", "q\tb\t2\nq\ta\t1\n"),
        ("scores.tsv", "q\tb\t0.5\nq\ta\t1\n"),
        ("scores.csv", "qid,docno,rank,score\nq,b,0,0.5\nq,a,1,0.9\n"),
        ("ranks.txt", "query-id\tpid\trank\nq\tb\t20\nq\ta\t10\n"),
        ("lists.csv", "id,retrieved\nq,\"['a', 'b']\"\n"),
        ("singles.jsonl", r#"{"qid":"q","docid":"b","score":1} {"qid":"q","docid":"a","score":2}"#),
        ("lists.jsonl", r#"{"query_id": "q", "doc_ids": ["a", "b"]}"#),
        (
            "hits.jsonl",
            r#"{"id":"p","hits":[]} {"id":"q","hits":[{"id":"a","score":0},{"id":"b","score":7}]}"#,
        ),
        ("objects.json", r#"{"q": {"b": 0.5, "a": 0.9}, "other": {}}"#),
        ("keyed-lists", r#"{"q": ["a", "b"]}"#),
        ("keyed-hits.json", r#"{"q": [{"id": "a", "score": 2}, {"id": "b", "score": 1}]}"#),
        ("keyed-records.json", r#"{"q": {"retrieved": ["a", "b"]}}"#),
    ] {
        let folder = Folder::with(&[(name, run), ("qrels", QRELS)]);
        assert_eq!(mrr(&folder, &format!("{name} -r qrels")), 0.5, "{name}");
        let piped = folder.run_with_input("retrieval - -r qrels --measures mrr --json", run);
        assert_eq!(piped.json()["results"][0]["score"], 0.5, "{name}");
    }
}

#[test]
fn judgments_may_be_in_any_form() {
    for (name, qrels) in [
        ("marco.tsv", "q\t0\tb\t1\n"),
        ("beir.tsv", "query-id\tcorpus-id\tscore\nq\ta\t0\nq\tb\t1\n"),
        ("bare.tsv", "q\ta\t0\nq\tb\t1\n"),
        ("pairs.csv", "qid,doc_id\nq,b\nq,c\n"),
        ("one.csv", "id,relevant\nq,b\n"),
        ("lists.jsonl", r#"{"id": "q", "relevant_ids": ["b"]}"#),
        ("graded.jsonl", r#"{"id":"q","qrels":[{"id":"a","grade":0},{"id":"b","grade":2}]}"#),
        ("objects.json", r#"{"q": {"a": 0, "b": 1}}"#),
    ] {
        let folder = Folder::with(&[("run", RUN), (name, qrels)]);
        assert_eq!(mrr(&folder, &format!("run -r {name}")), 0.5, "{name}");
    }
}

#[test]
fn one_file_may_hold_both_sides() {
    let named = r#"{"n": 7, "out": {"ids": [1, 2]}, "truths": 2}"#;
    let pairs = "qid,doc_id,label,bm25\nq,b,1,3\nq,a,0,4\n";
    let folder = Folder::with(&[("named.jsonl", named), ("pairs.csv", pairs)]);
    assert_close(&mrr(&folder, "@ranking/rag.jsonl"), 2.0 / 3.0);
    assert_eq!(
        mrr(&folder, "named.jsonl --pred-field out.ids --gold-field truths --id-field n"),
        0.5
    );
    assert_eq!(mrr(&folder, "pairs.csv --pred-field bm25"), 0.5);
    folder.refuses("retrieval named.jsonl", &["relevant ids", "--gold-field", "\"truths\""]);
    folder.refuses("retrieval pairs.csv", &["score", "--pred-field", "\"bm25\""]);
    folder.refuses("retrieval @ranking/bm25.run", &["only one side"]);
}

#[test]
fn a_run_may_be_gzipped() {
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(RUN.as_bytes()).unwrap();
    let folder = Folder::with(&[("qrels", QRELS)]);
    folder.write("run.gz", packed.finish().unwrap());
    assert_eq!(mrr(&folder, "run.gz -r qrels"), 0.5);
}

#[test]
fn a_faulty_run_is_refused_at_its_line() {
    for (run, words) in [
        (
            "q Q0 a 1 3 x\np Q0 a 1 3 x\nq Q0 a 2 1 x\n",
            ["line 3", "\"a\" twice; it is also on line 1"],
        ),
        ("q Q0 a 1 3 x\nq Q0 b 2 nan x\n", ["line 2", "\"b\" is NaN"]),
        ("q Q0 a 1 3 x\nq Q0 b 2 0,5 x\n", ["line 2", "\"0,5\" is no number"]),
        ("q Q0 a 1 3 x\nq Q0 b 2 0", ["line 2", "has 5 columns"]),
        ("q Q0 a 1 3 x\nq Q0 part 2 2 0.5 x\n", ["line 2", "has 7 columns"]),
        (QRELS, ["line 1", "swapped"]),
        ("q a 30\nq b 20\n", ["line 1", "either score or rank"]),
        ("Q Q0 b 1 3 x\n", ["line 1", "such as \"Q\""]),
        ("# nothing\n", ["run", "no queries"]),
        ("{\"id\": \"q\", \"retrieved\": [\"a\", \"a\"]}", ["line 1", "\"a\" twice"]),
        (
            "{\"id\":\"q\",\"ranking\":[]}\n{\"id\":\"q\",\"ranking\":[]}",
            ["line 2", "also on line 1"],
        ),
        ("{\"p\": {},\n\"q\": {\"a\": NaN}}", ["line 2", "\"a\" is NaN"]),
        ("{\"q\": {\"a\": null}}", ["line 1", "must be a number"]),
        ("id\tretrieved\nq\ta b\n", ["line 2", "no list of ids"]),
        ("id\tretrieved\nq\t{'a', 'b'}\n", ["line 2", "no list of ids"]),
    ] {
        let folder = Folder::with(&[("run", run), ("qrels", QRELS)]);
        folder.refuses("retrieval run -r qrels", &["run", words[0], words[1]]);
    }
}

#[test]
fn faulty_judgments_are_refused_at_their_line() {
    for (qrels, words) in [
        ("q 0 a 1\nq 0 a 0\n", ["line 2", "\"a\" twice"]),
        (RUN, ["line 1", "swapped"]),
        ("{\"q\": {\"a\": 0.9}}", ["line 1", "swapped"]),
        ("q 0 a 1\nq 0 b high\n", ["line 2", "\"high\" is no number"]),
    ] {
        let folder = Folder::with(&[("run", RUN), ("qrels", qrels)]);
        folder.refuses("retrieval run -r qrels", &["qrels", words[0], words[1]]);
    }
}

#[test]
fn documents_that_never_match_are_refused_unless_they_are_few() {
    let run: String = (0..30).map(|id| format!("q Q0 D{id} 1 {id} x\n")).collect();
    let qrels: String = (0..30).map(|id| format!("q 0 {id} 1\n")).collect();
    let folder = Folder::with(&[("run", &run), ("qrels", &qrels), ("few", QRELS)]);
    folder.refuses("retrieval run -r qrels", &["run, line 1", "\"D0\"", "like \"0\""]);
    let report = folder.json("retrieval run -r few");
    assert!(report["warnings"].to_string().contains("no retrieved document is judged"));
}

#[test]
fn a_query_without_results_counts_as_zero_but_under_the_preset() {
    let folder = Folder::with(&[("run", RUN), ("qrels", "p 0 a 1\nq 0 b 1\n")]);
    let counted = folder.json("retrieval run -r qrels --measures mrr --per-segment");
    assert_eq!(counted["results"][0]["per_segment"], json!([0.0, 0.5]));
    assert!(counted["warnings"].to_string().contains("1 of 2 queries have no results"));
    let skipped = folder.json("retrieval run -r qrels --measures mrr --preset trec-eval --ci");
    assert_eq!(skipped["results"][0]["score"], 0.5);
    assert!(skipped["warnings"].to_string().contains("1 of 2 queries are not in the run"));
}

#[test]
fn a_tie_across_a_cutoff_is_reported() {
    let folder = Folder::with(&[("run", "q Q0 a 1 1 x\nq Q0 b 2 1 x\n"), ("qrels", QRELS)]);
    let report = folder.json("retrieval run -r qrels --measures p@1,p@2");
    assert_eq!(report["results"][0]["score"], 1.0);
    assert!(report["warnings"].to_string().contains("(1 for p@1)"));
}

#[test]
fn a_better_run_wins_a_paired_test_and_passes_a_gate() {
    let lines = |line: fn(u32) -> String| (0..60).map(line).collect::<String>();
    let folder = Folder::with(&[
        ("qrels", &lines(|query| format!("{query} 0 b 1\n"))),
        (
            "worse",
            &lines(|query| format!("{query} Q0 a 1 {} x\n{query} Q0 b 2 1 x\n", query % 2 * 2)),
        ),
        ("better", &lines(|query| format!("{} Q0 b 1 1 x\n", 59 - query))),
    ]);
    let report = folder.json("retrieval worse better -r qrels --measures p@1 --compare --ci");
    let interval = &report["results"][0]["ci"];
    assert!(interval[0].as_f64() < Some(0.5) && interval[1].as_f64() > Some(0.5), "{report}");
    assert!(report["results"][1]["p_value"].as_f64().unwrap() < 0.01, "{report}");
    for (arguments, code) in [
        ("worse better --compare --fail-if-worse", 0),
        ("better worse --compare --fail-if-worse", 1),
        ("better --gate ndcg@10.min=0.9", 0),
        ("worse --gate ndcg@10.min=0.9", 1),
    ] {
        assert_eq!(folder.run(&format!("retrieval -r qrels {arguments}")).code, Some(code));
    }
}

#[test]
fn groups_come_from_either_file() {
    let reversed = std::fs::read_to_string(sample("ranking/rag.jsonl")).unwrap();
    let reversed = Vec::from_iter(reversed.lines().rev()).join("\n");
    let folder = Folder::with(&[("reversed.jsonl", &reversed)]);
    for files in [
        "@ranking/rag.jsonl",
        "@ranking/bm25.run -r @ranking/rag.jsonl",
        "reversed.jsonl -r @ranking/qrels.txt",
    ] {
        let report = folder.json(&format!("retrieval {files} --measures mrr --group-by topic"));
        let groups = report["results"][0]["groups"].as_array().unwrap();
        let found: Vec<_> = groups.iter().map(|it| json!([it["name"], it["score"]])).collect();
        assert_eq!(found, [json!(["nature", 0.75]), json!(["food", 0.5])], "{report}");
    }
    folder.refuses(&format!("retrieval {BM25} --group-by topic"), &["no file has that field"]);
}

#[test]
fn shards_merge_and_a_signature_reproduces() {
    let qrels = std::fs::read_to_string(sample("ranking/qrels.txt")).unwrap();
    let (first, second) = qrels.split_at(qrels.find("q2").unwrap());
    let folder = Folder::with(&[("1", first), ("2", second)]);
    let options = "--gain exponential --relevance-level 2";
    for part in 1..=2 {
        let files = format!("@ranking/bm25.run -r {part}");
        folder.json(&format!("retrieval {files} {options} --save-stats {part}.json"));
    }
    let whole = folder.json(&format!("retrieval {BM25} {options}"));
    assert_eq!(folder.json("merge 1.json 2.json")["results"], whole["results"]);
    let signature = whole["results"][0]["signature"].as_str().unwrap();
    let again = folder.json(&format!("retrieval {BM25} --signature {signature}"));
    assert_eq!(again["results"], whole["results"]);
}
