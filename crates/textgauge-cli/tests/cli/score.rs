//! `score`, the commands of single metrics, and `metrics`.

use serde_json::Value;

use crate::support::{Folder, assert_close};

const HYPOTHESES: &str = "a cat is on the table\nwe left very early\n";
const REFERENCES: &str = "there is a cat on the table\nwe left very early today\n";

fn folder() -> Folder {
    Folder::with(&[("hyp.txt", HYPOTHESES), ("ref.txt", REFERENCES)])
}

fn column<'a>(report: &'a Value, key: &str) -> Vec<&'a Value> {
    report["results"].as_array().unwrap().iter().map(|result| &result[key]).collect()
}

#[test]
fn json_has_one_result_per_system_and_score() {
    let report = folder()
        .json("score hyp.txt ref.txt -r ref.txt -m bleu,rouge --set rouge.types=1,L --per-segment");
    assert_eq!(column(&report, "metric"), ["bleu", "rouge1", "rougeL", "bleu", "rouge1", "rougeL"]);
    assert_eq!(column(&report, "system")[2..4], ["hyp.txt", "ref.txt"]);
    assert_eq!(column(&report, "score")[3..], [1.0, 1.0, 1.0]);
    let bleu = &report["results"][0];
    assert_eq!(bleu["segments"], 2);
    assert_eq!(bleu["details"]["counts"], serde_json::json!([10, 6, 3, 1]));
    assert!(bleu["signature"].as_str().unwrap().starts_with("bleu|rev:2|nrefs:1|tokenize:auto|"));
    assert_close(&bleu["per_segment"][0], 0.3365910691208744);
    assert_eq!(report["warnings"], serde_json::json!([]));
}

#[test]
fn the_table_shows_percentages_and_the_signature() {
    let table = folder().run("rouge hyp.txt -r ref.txt --types rouge1 --measure precision").out;
    for part in ["rouge1  100.00", "2 segments. Scores are ×100.", "rouge|rev:2|nrefs:1|"] {
        assert!(table.contains(part), "{table}");
    }
}

#[test]
fn flags_win_over_the_config_file_and_that_over_the_preset() {
    let folder = folder();
    folder.write(
        "eval.toml",
        "metrics = ['bleu']\npreset = 'sacrebleu'\n[bleu]\ntokenize = 'intl'\nmax_order = 3\n",
    );
    for line in [
        "score --set bleu.max_order=2 --set bleu.brevity_penalty=false",
        "bleu --max-order 2 --no-brevity-penalty",
    ] {
        let report = folder.json(&format!("{line} hyp.txt -r ref.txt --config eval.toml"));
        let [signature] = column(&report, "signature")[..] else { panic!("{report}") };
        for field in ["nfc:false", "tokenize:intl", "max_order:2", "brevity_penalty:false"] {
            assert!(signature.as_str().unwrap().contains(field), "{signature}");
        }
    }
}

#[test]
fn presets_supply_the_metrics() {
    let report = folder().json("score hyp.txt -r ref.txt --preset rouge-score");
    assert_eq!(column(&report, "metric"), ["rouge1", "rouge2", "rougeL", "rougeLsum"]);
    let report = folder()
        .json("score hyp.txt -r ref.txt --preset rouge-score --preset sacrebleu -m chrf,rouge");
    assert!(
        column(&report, "signature")
            .iter()
            .all(|text| text.as_str().unwrap().contains("nfc:false"))
    );
}

#[test]
fn standard_input_json_lines_and_windows_files_give_the_same_scores() {
    let folder = folder();
    let clean = folder.json("score hyp.txt -r ref.txt --set chrf.whitespace=true");
    folder.write("windows.txt", format!("\u{feff}{}", HYPOTHESES.trim_end().replace('\n', "\r\n")));
    let record = |(h, r)| format!("{{\"a\": \"{h}\", \"b\": [\"{r}\"]}}\n");
    folder.write(
        "both.jsonl",
        HYPOTHESES.lines().zip(REFERENCES.lines()).map(record).collect::<String>(),
    );
    for input in
        ["- -r ref.txt", "windows.txt -r ref.txt", "both.jsonl --hyp-field a --ref-field b"]
    {
        let report = folder
            .run_with_input(&format!("score {input} --set chrf.whitespace=true --json"), HYPOTHESES)
            .json();
        assert_eq!(column(&report, "score"), column(&clean, "score"), "{input}");
    }
}

#[test]
fn threads_change_no_bit() {
    let lines = |step: usize| {
        (0..4000)
            .map(|n| format!("w{} and w{} or w{} here\n", n % 7, n * step % 5, n % step))
            .collect::<String>()
    };
    let folder = Folder::with(&[("hyp.txt", &lines(3)), ("ref.txt", &lines(4))]);
    let run = |threads| {
        folder.json(&format!("score hyp.txt -r ref.txt --per-segment --threads {threads}"))
    };
    assert_eq!(run(1), run(3));
}

#[test]
fn a_preset_warns_where_its_score_means_nothing() {
    let folder = Folder::with(&[("zh.txt", "今天早上渡轮已经离开港口。\n")]);
    for (preset, fault) in [("sacrebleu -m bleu", "whole phrases"), ("rouge-score", "drops most")] {
        let run = folder.run(&format!("score zh.txt -r zh.txt --preset {preset} --json"));
        assert!(run.json()["warnings"][0].as_str().unwrap().contains(fault));
        assert!(run.err.starts_with("warning: "));
    }
    let report = folder.json("score zh.txt -r zh.txt");
    assert!(column(&report, "score").iter().all(|&score| score == 1.0));
    assert_eq!(report["warnings"], serde_json::json!([]));
}

#[test]
fn bad_files_are_named_with_their_line() {
    let folder = folder();
    folder.write("short.txt", "one line\n");
    folder.write("empty.txt", "");
    folder.write("latin1.txt", b"fine\ncaf\xe9\n");
    folder.write("long.txt", format!("fine\n{}\n", "a ".repeat(50_001)));
    folder.refuses("bleu short.txt -r ref.txt", &["short.txt", "ref.txt"]);
    folder.refuses("bleu hyp.txt -r short.txt", &["short.txt", "hyp.txt"]);
    folder.refuses("bleu empty.txt -r empty.txt", &["empty.txt"]);
    folder.refuses("bleu latin1.txt -r ref.txt", &["latin1.txt, line 2", "--encoding"]);
    folder.refuses("bleu absent.txt -r ref.txt", &["absent.txt"]);
    folder.refuses("bleu hyp.txt", &["-r"]);
    folder.refuses("rouge long.txt -r ref.txt --types W", &["long.txt, line 2", "limit of 50000"]);
}

#[test]
fn bad_names_and_values_get_a_suggestion() {
    let folder = folder();
    folder.write("eval.toml", "\n[rouge]\nstem = true\nsteem = true\n");
    for (arguments, words) in [
        ("-m blue", &["did you mean bleu"][..]),
        ("--preset sacreblue", &["did you mean sacrebleu"]),
        ("--preset sacrebleu -m rouge", &["rouge has no preset sacrebleu"]),
        ("--set bleu.tokenise=zh", &["did you mean tokenize"]),
        ("--set bleu.smooth=add_k", &["did you mean add-k"]),
        ("--set bleu.max_order=-1", &["bleu.max_order", "whole number"]),
        ("--set bleu.max_order=1000000000", &["limit of 32"]),
        ("--set bleu.smooth_value=nan", &["finite number"]),
        ("--set rouge.types=rougeX", &["no ROUGE type"]),
        ("--set rouge.stem=true -m bleu", &["not among the metrics"]),
        ("--set stem", &["METRIC.OPTION=VALUE"]),
        ("--config eval.toml", &["eval.toml, line 4", "did you mean stem"]),
    ] {
        folder.refuses(&format!("score hyp.txt -r ref.txt {arguments}"), words);
    }
    folder.refuses("bleu hyp.txt -r ref.txt --tokenise zh", &["--tokenize"]);
    folder.refuses("blue hyp.txt -r ref.txt", &["bleu"]);
}

#[test]
fn every_metric_is_listed_and_every_command_has_help() {
    let folder = folder();
    let listing = folder.run("metrics").out;
    for metric in folder.json("metrics").as_array().unwrap() {
        let name = metric["name"].as_str().unwrap();
        assert!(listing.contains(name));
        let options = metric["options"].as_array().unwrap();
        assert!(
            options.iter().all(|option| option["help"] != ""),
            "{name} has an undocumented option"
        );
    }
    assert!(folder.run("metrics bleu").out.contains("sacrebleu: equals sacreBLEU"));
    let help = folder.run("--help").out;
    let commands =
        help.split("Commands:\n").nth(1).unwrap().lines().take_while(|line| !line.is_empty());
    for name in commands
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !name.is_empty())
    {
        // A debug build also checks here that no two flags clash.
        assert_eq!(folder.run(&format!("help {name}")).code, Some(0), "{name}");
    }
}

#[test]
fn completions_know_the_metrics_options() {
    for shell in ["bash", "zsh", "fish"] {
        assert!(folder().run(&format!("completions {shell}")).out.contains("max-order"), "{shell}");
    }
}
