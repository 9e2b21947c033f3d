//! Metrics that take the source, and the ways to give it.

use crate::support::{Folder, assert_close};

/// The SARI of "a b x d e" for "a b c d e", and of "a" for "a b", where both are right.
const RIGHT: f64 = 5.0 / 6.0;

fn folder() -> Folder {
    Folder::with(&[
        ("hyp.txt", "a b x d e\na\n"),
        ("ref.txt", "a b x d e\na\n"),
        ("src.txt", "a b c d e\na b\n"),
        ("marked.txt", "a b c d e</s>\na b\n"),
        ("short.txt", "a b c d e\n"),
        ("hyp.csv", "id,prediction\n1,a b x d e\n2,a\n"),
        ("ref.csv", "id,reference\n1,a b x d e\n2,a\n"),
        ("src.csv", "id,text\n2,a b\n1,a b c d e\n"),
        ("few.csv", "id,text\n2,a b\n"),
        ("all.csv", "src,prediction,reference\na b c d e,a b x d e,a b x d e\na b,a,a\n"),
        ("other.csv", "src,prediction,reference\na b c d e,a b x d e,a b x d e\nb b,a,a\n"),
        ("asked.csv", "prompt,prediction,reference\na b c d e,a b x d e,a b x d e\na b,a,a\n"),
        (
            "null.jsonl",
            "{\"source\":\"a b c d e\",\"hyp\":\"a b x d e\",\"ref\":\"a b x d e\"}\n\
             {\"source\":null,\"hyp\":\"a\",\"ref\":\"b\"}\n",
        ),
        (
            "generate.log",
            "S-1\ta b\nT-1\ta\nH-1\t-0.1\ta\nS-0\ta b c d e\nT-0\ta b x d e\nH-0\t-0.1\ta b x d e\n",
        ),
        ("run.toml", "hypotheses = ['hyp.txt']\nreferences = ['ref.txt']\nsource = 'src.txt'\n"),
    ])
}

#[test]
fn every_way_to_give_the_source_scores_the_same() {
    let folder = folder();
    for line in [
        "sari hyp.txt -r ref.txt --source src.txt",
        "sari hyp.txt -r ref.txt --source marked.txt",
        "sari hyp.csv -r ref.csv --source src.csv",
        "sari all.csv",
        "sari hyp.txt -r all.csv",
        "sari asked.csv --source-field prompt",
        "sari null.jsonl --missing skip",
        "sari generate.log",
        "sari --config run.toml",
        "score all.csv -m sari,cider",
        "score all.csv --preset easse",
    ] {
        assert_close(&folder.json(line)["results"][0]["score"], RIGHT);
    }
    let cleaned = folder.run("sari hyp.txt -r ref.txt --source marked.txt").out;
    assert!(cleaned.contains("control tokens in 1 source"), "{cleaned}");
}

#[test]
fn a_missing_or_doubtful_source_is_refused() {
    let folder = folder();
    folder.refuses("sari hyp.txt -r ref.txt", &["no source", "--source", "--source-field"]);
    folder.refuses("sari asked.csv", &["no source", "\"prompt\" only if"]);
    folder.refuses("sari all.csv --source-field input", &["--source-field", "\"input\""]);
    folder.refuses("sari null.jsonl", &["line 2", "source is null"]);
    folder.refuses("sari all.csv other.csv", &["line 3", "different sources"]);
    folder.refuses("sari hyp.txt -r ref.txt --source short.txt", &["short.txt has 1 line"]);
    folder.refuses("sari hyp.csv -r ref.csv --source few.csv", &["few.csv", "no source for 1 id"]);
    folder.refuses("sari all.csv --source src.txt --save-segments src.txt", &["src.txt"]);
}

#[test]
fn examples_show_the_source_or_the_prompt_and_else_it_is_unused() {
    let folder = folder();
    let worst = |line| folder.json(line)["results"][0]["worst"][0].clone();
    assert_eq!(
        worst("gleu hyp.txt -r ref.txt --source src.txt --examples 1")["source"],
        "a b c d e"
    );
    assert_eq!(worst("gleu asked.csv --examples 1")["prompt"], "a b c d e");
    let unused = folder.run("gleu hyp.txt -r ref.txt --source src.txt").err;
    assert!(unused.contains("the sources went unused"), "{unused}");
}

#[test]
fn shards_that_differ_only_in_their_sources_merge() {
    let folder = folder();
    folder.json("sari all.csv --save-stats a.json");
    folder.json("sari other.csv --save-stats b.json");
    assert_eq!(folder.json("merge a.json b.json")["results"][0]["segments"], 4);
}

#[test]
fn transposed_references_in_a_file_get_a_warning() {
    let rows = r#"{"hyp": "the ferry leaves", "refs": ["the ferry departs", "take a warm coat"]}
{"hyp": "bring a warm coat", "refs": ["the ferry is leaving", "bring your warm coat"]}"#;
    let warned = Folder::with(&[("a.jsonl", rows)]).run("chrf a.jsonl").err;
    assert!(warned.contains("look transposed"), "{warned}");
}
