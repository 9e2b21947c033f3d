//! Systems in order, with ranks, for every family.

use serde_json::{Value, json};

use crate::support::{Folder, assert_close};

/// Each system with how often it errs: `twin` is the same as `fair`.
const SYSTEMS: [(&str, usize); 4] = [("fair", 3), ("poor", 1), ("good", 61), ("twin", 3)];

/// A file for each system, of sixty lines that `line` makes from their number and being wrong.
fn folder(ending: &str, line: impl Fn(usize, bool) -> String) -> Folder {
    let folder = Folder::with(&[]);
    for (system, every) in SYSTEMS {
        let lines = (1..=60usize).map(|n| line(n, n.is_multiple_of(every)) + "\n");
        folder.write(&format!("{system}.{ending}"), lines.collect::<String>());
    }
    folder
}

fn files(ending: &str) -> String {
    SYSTEMS.map(|(system, _)| format!("{system}.{ending}")).join(" ")
}

/// The systems' names without their ending, in order, with their ranks on `score`.
fn ranks(report: &Value, score: &str) -> Value {
    let results = report["results"].as_array().unwrap().iter();
    let ranked = |it: &Value| json!([it["system"].as_str().unwrap()[..4], it["rank"]]);
    results.filter(|it| it["metric"] == score).map(ranked).collect()
}

fn expected() -> Value {
    json!([["good", 1], ["fair", 2], ["twin", 2], ["poor", 4]])
}

fn texts() -> Folder {
    folder("txt", |n, is_wrong| format!("ferry {n} {}", if is_wrong { "sinks" } else { "leaves" }))
}

#[test]
fn systems_are_sorted_and_equal_ones_share_a_rank() {
    let folder = texts();
    for test in ["bootstrap", "randomization --resamples 500"] {
        let command =
            format!("leaderboard {} -r good.txt -m wer,exact_match --test {test}", files("txt"));
        let report = folder.json(&format!("{command} --threads 1"));
        assert_eq!(report, folder.json(&format!("{command} --threads 3")));
        assert_eq!(ranks(&report, "wer"), expected());
        assert_eq!(ranks(&report, "exact_match"), expected());
        let pairs = &report["results"][2]["pairs"];
        assert_eq!(
            pairs[2],
            json!({ "system": "twin.txt", "delta": 0.0, "p_value": 1.0, "p_holm": 1.0 })
        );
        assert_close(&pairs[1]["delta"], 1.0 / 9.0);
        assert_close(&pairs[1]["p_holm"], 6.0 * pairs[1]["p_value"].as_f64().unwrap());
    }
}

#[test]
fn the_resamples_rise_with_the_pairs_and_the_level() {
    let folder = texts();
    let printed =
        |flags| folder.run(&format!("leaderboard {} -r good.txt -m wer {flags}", files("txt")));
    assert!(printed("").out.contains("1200"));
    assert!(printed("--significance 0.02").out.contains("3000"));
    assert!(printed("--resamples 100").err.contains("the ranks say little"));
    folder.refuses("leaderboard good.txt -r good.txt", &["two systems"]);
    folder.refuses(
        "leaderboard good.txt fair.txt -r good.txt --significance 5",
        &["between 0 and 1"],
    );
    folder.refuses("wer fair.txt -r good.txt --significance 0.1", &["leaderboard"]);
}

#[test]
fn every_family_has_a_leaderboard() {
    let check = |command: &str, score: &str, record: &dyn Fn(usize, bool) -> Value| {
        let folder = folder("jsonl", |n, is_wrong| record(n, is_wrong).to_string());
        // Each file of log probabilities has a flag of its own.
        let between = if command.ends_with("--logprobs") { " --logprobs " } else { " " };
        let line = format!("{command} {} --leaderboard", files("jsonl").replace(' ', between));
        for test in ["bootstrap", "randomization"] {
            let report = folder.json(&format!("{line} --test {test} --resamples 200"));
            assert_eq!(ranks(&report, score), expected(), "{command}, {test}");
        }
    };
    let predicted = |n: usize, is_wrong: bool| (n + usize::from(is_wrong)) % 2;
    check(
        "classify -r good.jsonl",
        "f1",
        &|n, is_wrong| json!({ "gold": n % 2, "pred": predicted(n, is_wrong) }),
    );
    check(
        "classify -r good.jsonl --score-field p",
        "roc_auc",
        &|n, is_wrong| json!({ "gold": n % 2, "p": 0.1 + 0.8 * predicted(n, is_wrong) as f64 }),
    );
    check(
        "entities -r good.jsonl",
        "f1",
        &|_, is_wrong| json!({ "gold": ["B-PER", "O"], "pred": [if is_wrong { "B-LOC" } else { "B-PER" }, "O"] }),
    );
    check(
        "perplexity --logprobs",
        "perplexity",
        &|_, is_wrong| json!({ "logprobs": [-0.5, if is_wrong { -3.0 } else { -1.0 }] }),
    );
    check("retrieval -r good.jsonl --measures mrr", "mrr", &|n, is_wrong| {
        let retrieved = if is_wrong { ["b", "a"] } else { ["a", "b"] };
        json!({ "id": n, "relevant": ["a"], "retrieved": retrieved })
    });
}

#[test]
fn files_that_each_hold_the_gold_tags_need_no_gold_file() {
    let tag = |is_wrong| if is_wrong { "B-LOC" } else { "B-PER" };
    let folder = folder("conll", |_, is_wrong| format!("Ada B-PER {}\n", tag(is_wrong)));
    let command = format!("entities {}", files("conll"));
    let report = folder.json(&format!("{command} --leaderboard --resamples 200"));
    assert_eq!(ranks(&report, "f1"), expected());
    folder.refuses(&command, &["-r", "--leaderboard"]);

    folder.write("other.conll", "Ada B-ORG B-PER\n\n".repeat(60));
    let differs = ["other.conll, line 1", "gold side differs", "good.conll"];
    folder.refuses("entities good.conll other.conll --compare", &differs);
}

#[test]
fn files_that_each_hold_the_gold_labels_pair_by_id_and_must_agree_on_them() {
    let folder = Folder::with(&[
        ("old.csv", "id,gold,pred\nx,a,a\ny,b,a\n"),
        ("new.csv", "id,gold,pred\ny,b,b\nx,a,a\n"),
        ("other.csv", "id,gold,pred\ny,a,b\nx,a,a\n"),
    ]);
    let report = folder.json("classify old.csv new.csv --compare --resamples 100");
    let results = report["results"].as_array().unwrap().iter();
    let accuracies = results.filter(|it| it["metric"] == "accuracy").map(|it| &it["score"]);
    assert_eq!(Vec::from_iter(accuracies), [0.5, 1.0]);
    let differs = ["other.csv, line 2", "gold side differs", "old.csv, line 3"];
    folder.refuses("classify old.csv other.csv --compare", &differs);
}
