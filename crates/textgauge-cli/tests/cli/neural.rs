//! The neural commands, on small generated models.

#[path = "../../../textgauge-neural/tests/neural/tiny.rs"]
mod tiny;

use serde_json::Value;

use crate::support::Folder;

fn folder() -> Folder {
    let folder = Folder::with(&[
        ("hyp.txt", "a cat sat\n猫在睡觉\n"),
        ("ref.txt", "the cat sat\n狗在睡觉\n"),
        ("hyp-1.txt", "a cat sat\n"),
        ("ref-1.txt", "the cat sat\n"),
        ("hyp-2.txt", "猫在睡觉\n"),
        ("ref-2.txt", "狗在睡觉\n"),
        ("hyp.jsonl", "{\"said\": \"a cat sat\"}\n{\"said\": \"猫在睡觉\"}\n"),
        ("whole.jsonl", "{\"text\": \"a cat sat\\n猫在睡觉\\n\"}\n"),
        ("windows.txt", "\u{feff}a cat sat\r\n猫在睡觉\r\n"),
        ("empty.txt", ""),
    ]);
    for kind in ["bert", "gpt2", "llama"] {
        tiny::model(kind).write(&folder.path(kind));
    }
    folder
}

fn scores(report: &Value) -> Vec<f64> {
    let results = report["results"].as_array().unwrap();
    results.iter().map(|result| result["score"].as_f64().unwrap()).collect()
}

#[test]
fn perplexity_reads_lines_fields_and_documents() {
    let folder = folder();
    let run = |input: &str| folder.json(&format!("perplexity {input} --model gpt2"));
    let lines = run("hyp.txt --per-segment");
    assert_eq!(lines["results"][4]["metric"], "bits_per_byte");
    assert_eq!(lines["results"][0]["details"]["tokens"], 9 + 12);
    assert_eq!(lines["results"][0]["per_segment"][1], run("hyp-2.txt")["results"][0]["score"]);
    assert_eq!(scores(&run("hyp.jsonl --text-field said")), scores(&lines));

    let document = run("hyp.txt --document");
    assert_eq!(document["results"][0]["details"]["tokens"], 9 + 12 + 2);
    assert_eq!(scores(&run("whole.jsonl")), scores(&document));
    assert_eq!(scores(&run("windows.txt --document")), scores(&document));
    assert_ne!(scores(&run("hyp.txt --document --window 8 --stride 3")), scores(&document));
}

#[test]
fn perplexity_lists_tokens_filters_and_compares() {
    let folder = folder();
    let report = folder.json("perplexity hyp.txt --model gpt2 --per-token --per-segment");
    assert_eq!(report["per_token"][0][2]["token"], "c");
    let rows = folder.run("perplexity hyp.txt --model gpt2 --per-token").out;
    assert!(rows.starts_with("segment\ttoken\tlog_probability\n1\ta\t-"), "{rows}");

    let [first, second] =
        [0, 1].map(|at| report["results"][0]["per_segment"][at].as_f64().unwrap());
    let bound = first.midpoint(second);
    let kept = folder.run(&format!("perplexity hyp.txt --model gpt2 --max-perplexity {bound}")).out;
    assert_eq!(kept, if first < second { "a cat sat\n" } else { "猫在睡觉\n" });

    folder.write("llama/tokenizer_config.json", r#"{"bos_token": "</s>"}"#);
    let both = folder.json("perplexity hyp.txt --model gpt2 --model llama --compare --ci");
    let results = both["results"].as_array().unwrap();
    assert_eq!(results.iter().filter(|result| result["system"] == "llama").count(), 5);
    assert!(results[0]["ci"][0].as_f64() < results[0]["ci"][1].as_f64());
}

#[test]
fn shards_merge_to_the_same_bits_without_the_model() {
    let folder = folder();
    folder.json("fit bertscore ref.txt --model bert -o idf.json");
    let commands = [
        "perplexity hyp#.txt --model gpt2 --unit nats",
        "bertscore hyp#.txt -r ref#.txt --model bert --layer 1 --table idf.json",
    ];
    let mut wanted = Vec::new();
    for (at, command) in commands.iter().enumerate() {
        wanted.push(scores(&folder.json(&command.replace('#', ""))));
        for shard in ["-1", "-2"] {
            folder.json(&format!("{} --save-stats {at}{shard}.json", command.replace('#', shard)));
        }
    }
    let fitted = folder.json("bertscore hyp.txt -r ref.txt --model bert --layer 1 --idf");
    assert_eq!(scores(&fitted), wanted[1]);
    let other_reading =
        "bertscore hyp.txt -r ref.txt --model bert --table idf.json --long-texts cut";
    folder.refuses(other_reading, &["idf.json", "was fitted with"]);

    for model in ["bert", "gpt2"] {
        std::fs::remove_dir_all(folder.path(model)).unwrap();
    }
    for (at, wanted) in wanted.iter().enumerate() {
        assert_eq!(&scores(&folder.json(&format!("merge {at}-1.json {at}-2.json"))), wanted);
    }
}

#[test]
fn mistakes_are_named() {
    let folder = folder();
    folder.refuses("perplexity empty.txt --model gpt2", &["empty.txt"]);
    folder.refuses("perplexity empty.txt --model gpt2 --document", &["empty.txt"]);
    folder.refuses("perplexity hyp.txt --model bert", &["model_type is \"bert\""]);
    folder.refuses("perplexity hyp.txt --model gpt2 --window 9 --stride 9", &["stride"]);
    folder.refuses("perplexity hyp.txt --model gpt2 --markers none", &["markers"]);
    folder.refuses("perplexity hyp.txt --model gpt2 --eos-token a", &["eos to be on"]);
    folder.refuses("perplexity hyp.txt --model gpt2 --model m.arpa", &["m.arpa is no transformer"]);
    folder.refuses("perplexity hyp.txt --model m.arpa --document", &["--document"]);
    folder.write("long.txt", format!("a\n{}\n", "a ".repeat(40_000)));
    folder.refuses("bertscore long.txt -r ref.txt --model bert", &["long.txt", "line 2", "32768"]);

    let mut offline = folder.command("bertscore hyp.txt -r ref.txt");
    let output =
        offline.env("HF_HUB_OFFLINE", "1").env("HF_HUB_CACHE", folder.path("cache")).output();
    let message = String::from_utf8(output.unwrap().stderr).unwrap();
    assert!(message.contains("bert-base-multilingual-cased") && message.contains("HF_HUB_OFFLINE"));
}
