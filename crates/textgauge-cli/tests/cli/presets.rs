//! The presets of the overlap family, and its metrics that take no references.

use crate::support::{Folder, assert_close};

fn folder() -> Folder {
    Folder::with(&[
        ("hyp.txt", "i do not know\ni do not care\n"),
        ("same.jsonl", "{\"prediction\": \"i do\"}\n{\"prediction\": \"i do\"}\n"),
        ("ref.txt", "i do not know\nthey did not care\n"),
        ("stop.txt", "they\r\ni\r\n"),
    ])
}

#[test]
fn variety_needs_no_references() {
    let results = &folder().json("score hyp.txt same.jsonl -m distinct,self_bleu")["results"];
    for (at, wanted) in [(0, 5.0 / 8.0), (1, 4.0 / 6.0), (3, 0.5), (4, 0.5), (5, 1.0)] {
        assert_close(&results[at]["score"], wanted);
    }
    assert!(!results[0]["signature"].as_str().unwrap().contains("nrefs"));
}

#[test]
fn variety_keeps_its_place_among_other_metrics() {
    let folder = folder();
    let report =
        folder.json("score hyp.txt -r ref.txt -m gleu,self_bleu,exact_match --per-segment");
    let names: Vec<_> =
        report["results"].as_array().unwrap().iter().map(|r| &r["metric"]).collect();
    assert_eq!(names, ["gleu", "self_bleu", "exact_match"]);
    assert_close(&report["results"][1]["per_segment"][1], 0.125f64.powf(0.25));
    folder.refuses("score hyp.txt -m distinct,bleu", &["-r"]);
}

#[test]
fn variety_spans_all_chunks_of_a_long_file() {
    let folder = folder();
    folder.write("long.txt", (0..30_000).map(|n| format!("word w{n}\n")).collect::<String>());
    let details = &folder.json("distinct long.txt --threads 2")["results"][0]["details"];
    assert_eq!((&details["distinct"], &details["total"]), (&30_001.into(), &60_000.into()));
}

#[test]
fn stop_words_come_from_a_file_and_sign_by_their_hash() {
    let folder = folder();
    let line = "rouge hyp.txt -r ref.txt --preset rouge-perl --stop-words";
    let result = &folder.json(&format!("{line} stop.txt"))["results"][0];
    assert_close(&result["score"], (1.0 + 0.66667) / 2.0);
    assert!(result["signature"].as_str().unwrap().contains("|stop_words:xxh3-"));
    folder.refuses(&format!("{line} absent.txt"), &["absent.txt"]);
}

#[test]
fn variety_has_no_intervals_tests_groups_or_saved_statistics() {
    let folder = folder();
    folder
        .write("g.jsonl", "{\"prediction\": \"a\", \"g\": 1}\n{\"prediction\": \"b\", \"g\": 2}\n");
    for line in [
        "distinct hyp.txt --ci",
        "compare hyp.txt ref.txt -m distinct",
        "distinct g.jsonl --group-by g",
        "distinct hyp.txt --save-stats stats.json",
    ] {
        folder.refuses(line, &["distinct"]);
    }
}

#[test]
fn nist_merges_shards_that_share_a_table() {
    let folder = folder();
    let whole = folder.json("nist hyp.txt -r ref.txt")["results"][0]["score"].as_f64().unwrap();
    folder.refuses("nist hyp.txt -r ref.txt --save-stats stats.json", &["fit"]);
    assert_eq!(folder.run("fit nist ref.txt -o table.json.gz").code, Some(0));
    let shards = [("i do not know", "i do not know"), ("i do not care", "they did not care")];
    for (at, (hypothesis, reference)) in shards.into_iter().enumerate() {
        folder.write("h", hypothesis);
        folder.write("r", reference);
        folder.json(&format!("nist h -r r --table table.json.gz --save-stats {at}.json"));
    }
    std::fs::remove_file(folder.path("table.json.gz")).unwrap();
    assert_close(&folder.json("merge 0.json 1.json")["results"][0]["score"], whole);
}

#[test]
fn llama_factory_scores_its_own_file() {
    let report = folder().json("score @text/llama-factory.jsonl --preset llama-factory");
    let names: Vec<_> =
        report["results"].as_array().unwrap().iter().map(|r| &r["metric"]).collect();
    assert_eq!(names, ["bleu", "rouge1", "rouge2", "rougeL"]);
}

#[test]
fn rouge_chinese_warns_of_text_that_is_not_segmented() {
    let folder = Folder::with(&[("zh.txt", "渡轮已经离开港口了\n")]);
    let run = folder.run("rouge zh.txt -r zh.txt --preset rouge-chinese");
    assert!(run.err.contains("jieba"), "{}", run.err);
}

#[test]
fn a_remedy_is_a_flag_only_where_the_command_has_it() {
    let folder = Folder::with(&[("zh.txt", "渡轮已经离开港口了\n")]);
    let warning = |command| {
        let report = folder.json(&format!("{command} zh.txt -r zh.txt --preset jiwer"));
        report["warnings"][0].as_str().unwrap().to_owned()
    };
    assert!(warning("wer").contains("set --tokenize mixed"));
    assert!(warning("score -m wer").contains("set tokenize to mixed"));
}
