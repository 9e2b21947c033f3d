//! Intervals, comparisons, gates, config files, signatures, shards and the HTML report.

use serde_json::{Value, json};

use crate::support::{Folder, assert_close};

/// Sixty references; `good` gets one word wrong in every fifth, and `poor` in every other.
fn line(system: &str, n: usize) -> String {
    let is_wrong =
        system == "good" && n.is_multiple_of(5) || system == "poor" && n.is_multiple_of(2);
    format!(
        "ferry {n} {} the harbour{}",
        if is_wrong { "misses" } else { "leaves" },
        " at noon".repeat(n % 7)
    )
}

fn lines(system: &str, range: std::ops::Range<usize>) -> String {
    range.map(|n| line(system, n) + "\n").collect()
}

fn folder() -> Folder {
    let folder = Folder::with(&[]);
    for system in ["ref", "good", "poor"] {
        folder.write(&format!("{system}.txt"), lines(system, 0..60));
    }
    folder
}

#[test]
fn a_comparison_gives_each_candidate_a_delta_and_a_p_value() {
    let folder = folder();
    for test in ["bootstrap", "randomization"] {
        let run = |threads| {
            folder.json(&format!("compare good.txt poor.txt good.txt -r ref.txt -m chrf --ci --test {test} --resamples 999 --threads {threads}"))
        };
        let report = run(1);
        assert_eq!(report, run(3));
        let [baseline, poor, same] = &report["results"].as_array().unwrap()[..] else {
            panic!("{report}")
        };
        assert!(baseline["delta"].is_null());
        assert!(
            baseline["ci"][0].as_f64() < baseline["score"].as_f64()
                && baseline["score"].as_f64() < baseline["ci"][1].as_f64()
        );
        assert_close(
            &poor["delta"],
            poor["score"].as_f64().unwrap() - baseline["score"].as_f64().unwrap(),
        );
        assert!(poor["p_value"].as_f64().unwrap() < 0.02);
        assert_close(&poor["p_holm"], 2.0 * poor["p_value"].as_f64().unwrap());
        assert_eq!((&same["delta"], &same["p_value"]), (&json!(0.0), &json!(1.0)));
        assert_eq!(poor["worst"][0]["hypothesis"], line("poor", 14));
        assert_eq!(poor["best"][0]["id"], "36");
    }
    folder.refuses("compare good.txt -r ref.txt", &["baseline"]);
}

#[test]
fn the_seed_changes_the_resamples() {
    let interval = |seed| {
        folder().json(&format!("chrf poor.txt -r ref.txt --ci --seed {seed}"))["results"][0]["ci"]
            .clone()
    };
    assert_ne!(interval(1), interval(2));
}

#[test]
fn two_segments_show_no_significant_difference() {
    let folder =
        Folder::with(&[("a.txt", "we left\nit rained\n"), ("b.txt", "we stay\nit snows\n")]);
    let report = folder.json("compare a.txt b.txt -r a.txt -m chrf");
    assert!(report["results"][1]["p_value"].as_f64().unwrap() > 0.4);
    folder.refuses("compare a.txt b.txt -r a.txt --fail-if-worse", &["could never fail"]);
}

#[test]
fn a_gate_knows_which_way_each_metric_points() {
    let folder = folder();
    for metric in ["chrf", "wer"] {
        let run = |systems| {
            folder.run(&format!("compare {systems} -r ref.txt -m {metric} --fail-if-worse"))
        };
        let worse = run("good.txt poor.txt");
        assert_eq!(worse.code, Some(1));
        assert!(
            worse.err.contains("significantly worse") && worse.out.contains(metric),
            "{}",
            worse.err
        );
        assert_eq!(
            (run("poor.txt good.txt").code, run("good.txt good.txt").code),
            (Some(0), Some(0))
        );
    }
}

#[test]
fn thresholds_are_fractions() {
    let folder = folder();
    let code = |gate| {
        folder.run(&format!("compare good.txt poor.txt -r ref.txt -m chrf,wer --gate {gate}")).code
    };
    for (passes, fails) in [
        ("chrf.min=0.5", "chrf.min=0.99"),
        ("wer.max=0.2", "wer.max=0.01"),
        ("wer.max_loss=0.1", "wer.max_loss=0.01"),
    ] {
        assert_eq!((code(passes), code(fails)), (Some(0), Some(1)), "{passes}");
    }
    for (gate, words) in [
        ("bleu.min=30", "write 0.3"),
        ("wer.max=1", "percentage"),
        ("blue.min=0.3", "did you mean bleu"),
        ("bleu.max_loss=0.1", "baseline"),
    ] {
        folder.refuses(&format!("score good.txt -r ref.txt -m bleu,wer --gate {gate}"), &[words]);
    }
}

#[test]
fn one_file_describes_a_whole_evaluation() {
    let folder = folder();
    std::fs::create_dir(folder.path("ci")).unwrap();
    let config = "hypotheses = ['../good.txt', '../poor.txt']\nreferences = ['../ref.txt']\nmetrics = ['bleu']\n\
                  ci = true\nseed = 7\nhtml = 'out.html'\n[bleu]\nmax_order = 2\n[gates]\nbleu = { min = 0.99 }\n";
    folder.write("ci/eval.toml", format!("\u{feff}{}", config.replace('\n', "\r\n")));
    let run = folder.run("compare --config ci/eval.toml --json");
    assert_eq!(run.code, Some(1), "{}", run.err);
    let report: Value = serde_json::from_str(&run.out).unwrap();
    let by_flags = folder
        .json("compare good.txt poor.txt -r ref.txt -m bleu --ci --seed 7 --set bleu.max_order=2");
    for key in ["ci", "p_value", "signature"] {
        assert_eq!(report["results"][1][key], by_flags["results"][1][key]);
    }
    assert_eq!(report["gate_failures"].as_array().unwrap().len(), 1);
    assert!(folder.path("ci/out.html").exists());
    assert_eq!(folder.run("compare good.txt ref.txt --config ci/eval.toml").code, Some(0));

    folder.write("typo.toml", "\nrefrences = ['ref.txt']\n");
    folder.refuses(
        "score good.txt --config typo.toml",
        &["typo.toml, line 2", "did you mean references"],
    );
}

#[test]
fn groups_and_lengths_equal_runs_on_their_segments() {
    let folder = folder();
    let record = |n| json!({ "prediction": line("poor", n), "reference": line("ref", n), "topic": if n < 25 { "早" } else { "late" } });
    folder.write("all.jsonl", (0..60).map(|n| format!("{}\n", record(n))).collect::<String>());
    folder.write("late.jsonl", (25..60).map(|n| format!("{}\n", record(n))).collect::<String>());
    let result = &folder.json("bleu all.jsonl --group-by topic --by-length")["results"][0];
    assert_eq!(result["groups"][0]["name"], "早");
    assert_eq!(
        result["groups"][1],
        json!({ "name": "late", "segments": 35, "score": folder.json("bleu late.jsonl")["results"][0]["score"] })
    );
    let lengths = result["by_length"]
        .as_array()
        .unwrap()
        .iter()
        .map(|part| json!([part["name"], part["segments"]]));
    assert_eq!(lengths.collect::<Value>(), json!([["0-9", 27], ["10-19", 33]]));
    folder.refuses("bleu all.jsonl --group-by topics", &["topics"]);
    folder.refuses("distinct all.jsonl --ci", &["no sum over segments"]);
}

#[test]
fn a_signature_reproduces_its_run() {
    let folder = folder();
    folder.write("labels.txt", "a\nb\nc\na\n");
    for (command, options) in [
        (
            "score good.txt -r ref.txt",
            "-m rouge --preset rouge-score --set rouge.types=2,W --set rouge.stem=true --strip-think",
        ),
        ("bleu good.txt -r ref.txt", "--weights 0.7,0.3 --smooth floor --tokenize 13a"),
        ("classify labels.txt -r labels.txt", "--average weighted"),
    ] {
        let first = folder.json(&format!("{command} {options}"));
        let signature = first["results"][0]["signature"].as_str().unwrap();
        assert_eq!(
            folder.json(&format!("{command} --signature {signature}"))["results"],
            first["results"]
        );
    }
    let report = folder.json("bleu good.txt -r ref.txt");
    let signature = report["results"][0]["signature"].as_str().unwrap();
    let again =
        |signature: &str, more| format!("score good.txt -r ref.txt --signature {signature} {more}");
    folder.refuses(&again(&signature.replace("rev:2", "rev:99"), ""), &["revision 99"]);
    folder.refuses(&again(signature, "-r poor.txt"), &["nrefs:1", "nrefs:2"]);
    folder.refuses(&again(signature, "--set bleu.lowercase=true"), &["lowercase:false"]);
    folder.refuses(&again("nrefs:1|case:mixed|tok:13a", ""), &["no textgauge signature"]);
}

#[test]
fn merged_shards_give_the_bits_of_one_run() {
    let folder = folder();
    let metrics = "-m bleu,chrf,rouge,wer,ter --set chrf.aggregate=mean --strip-think";
    for (shard, range) in [("a", 0..7), ("b", 7..41), ("c", 41..60)] {
        folder.write(&format!("{shard}.hyp"), lines("poor", range.clone()));
        folder.write(&format!("{shard}.ref"), lines("ref", range));
        folder
            .json(&format!("score {shard}.hyp -r {shard}.ref {metrics} --save-stats {shard}.json"));
    }
    folder.json("merge c.json a.json --save-stats ca.json.gz");
    let unnamed = |mut report: Value| {
        report["results"]
            .as_array_mut()
            .unwrap()
            .iter_mut()
            .for_each(|result| result["system"] = Value::Null);
        report["results"].take()
    };
    assert_eq!(
        unnamed(folder.json("merge b.json ca.json.gz")),
        unnamed(folder.json(&format!("score poor.txt -r ref.txt {metrics}")))
    );

    folder.refuses("merge a.json a.json", &["a.json", "each shard once"]);
    folder.refuses("merge ca.json.gz a.json", &["each shard once"]);
    folder.json(&format!(
        "score b.hyp -r b.ref {metrics} --set bleu.lowercase=true --save-stats other.json"
    ));
    folder.refuses("merge a.json other.json", &["other.json", "different signatures"]);
    let saved = std::fs::read_to_string(folder.path("a.json")).unwrap();
    folder.write("edited.json", saved.replacen("\"segments\":7", "\"segments\":8", 1));
    folder.write("cut.json", &saved[..saved.len() / 2]);
    folder.write("later.json", saved.replace("\"version\":1", "\"version\":2"));
    for (file, words) in [
        ("edited.json", "checksum"),
        ("cut.json", "damaged"),
        ("later.json", "version 2"),
        ("ref.txt", "no file of statistics"),
    ] {
        folder.refuses(&format!("merge {file}"), &[file, words]);
    }
    folder.refuses("merge a.json --ci", &["sums"]);
    folder.refuses("bleu good.txt -r ref.txt --save-stats ref.txt", &["ref.txt"]);
}

#[test]
fn labels_are_resampled_and_merged_too() {
    let labels = |wrong_every: usize, range: std::ops::Range<usize>| {
        range
            .map(|n| {
                format!(
                    "{}\n",
                    ["cat", "dog", "<b>"]
                        [(n / 30 + usize::from(n.is_multiple_of(wrong_every))) % 3]
                )
            })
            .collect::<String>()
    };
    let folder = Folder::with(&[
        ("gold.txt", &labels(999, 1..90)),
        ("good.txt", &labels(20, 1..90)),
        ("poor.txt", &labels(2, 1..90)),
    ]);
    assert_eq!(
        folder
            .run("classify good.txt poor.txt -r gold.txt --compare --fail-if-worse --html out.html")
            .code,
        Some(1)
    );
    let page = std::fs::read_to_string(folder.path("out.html")).unwrap();
    assert!(page.contains("Confusion matrix") && page.contains("<bdi>&lt;b&gt;"));

    for (shard, range) in [("a", 1..25), ("b", 25..90)] {
        folder.write("shard.txt", labels(2, range.clone()));
        folder.write("shard-gold.txt", labels(999, range));
        folder.json(&format!("classify shard.txt -r shard-gold.txt --save-stats {shard}.json"));
    }
    let scores = |report: Value| {
        report["results"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["score"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        scores(folder.json("merge a.json b.json")),
        scores(folder.json("classify poor.txt -r gold.txt"))
    );
}

#[test]
fn a_shard_is_known_by_its_content_and_keeps_its_notes() {
    let folder = Folder::with(&[
        ("labels.txt", "a\nb\n"),
        ("copy.txt", "a\nb\n"),
        ("gaps.jsonl", "{\"hyp\": \"a\", \"ref\": \"a\"}\n{\"hyp\": null, \"ref\": \"b\"}\n"),
    ]);
    folder.json("classify labels.txt -r labels.txt --save-stats a.json");
    folder.json("classify copy.txt -r copy.txt --save-stats b.json");
    folder.refuses("merge a.json b.json", &["each shard once"]);
    folder.json("wer gaps.jsonl --missing skip --save-stats gaps.json");
    assert!(folder.run("merge gaps.json").out.contains("left out"));
}

#[test]
fn a_file_that_an_option_names_is_found_beside_the_config_and_never_replaced() {
    let folder = Folder::with(&[("hyp.txt", "the ship\n"), ("ref.txt", "the ferry\n")]);
    std::fs::create_dir(folder.path("ci")).unwrap();
    folder.write("ci/words.txt", "ship ferry\n");
    folder.write("ci/eval.toml", "synonyms = 'words.txt'\n");
    let report = folder.json("meteor hyp.txt -r ref.txt --config ci/eval.toml");
    assert_close(&report["results"][0]["score"], 0.9375);
    folder.refuses(
        "meteor hyp.txt -r ref.txt --synonyms ci/words.txt --html ci/words.txt",
        &["words.txt"],
    );

    let signature = report["results"][0]["signature"].as_str().unwrap();
    let again = format!("meteor hyp.txt -r ref.txt --signature {signature}");
    assert_eq!(
        folder.json(&format!("{again} --synonyms ci/words.txt"))["results"],
        report["results"]
    );
    folder.refuses(&again, &["hash of a file"]);
    folder.write("ci/words.txt", "ship boat\n");
    folder.refuses(&format!("{again} --synonyms ci/words.txt"), &["hash of a file"]);
}

/// The sample was written by the first release, and must open in every later one.
#[test]
fn statistics_of_format_version_1_open() {
    let folder = Folder::with(&[]);
    let scores = |line| {
        let report = folder.json(line);
        let results = report["results"].as_array().unwrap().iter();
        results.map(|it| json!([it["metric"], it["score"]])).collect::<Vec<_>>()
    };
    assert_eq!(
        scores("merge @compare/version-1.stats.json"),
        scores("score @compare/baseline.jsonl -m bleu,chrf,rouge,wer,ter,meteor")
    );
}
