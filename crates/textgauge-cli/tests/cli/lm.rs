//! The lm commands.

use std::io::{BufRead, BufReader, Write};

use serde_json::{Value, json};

use crate::support::{Folder, assert_close};

const RECORDS: &str = r#"{"id": "x", "text": "the cat ran", "kind": "tame"}
{"id": "y", "text": "a bird sat", "kind": "wild"}
"#;

/// A folder with the trigram model `m.arpa`.
fn trained() -> Folder {
    let folder = Folder::with(&[("records.jsonl", RECORDS)]);
    let run = folder.run("lm train @lm/train.txt --order 3 -o m.arpa");
    assert_eq!(run.code, Some(0), "{}", run.err);
    assert!(run.err.contains("fall back to the fixed discounts"), "{}", run.err);
    folder
}

fn perplexity(report: &Value) -> &Value {
    assert_eq!(report["results"][0]["metric"], "perplexity");
    &report["results"][0]["score"]
}

#[test]
fn a_trained_model_gives_the_perplexity_of_kenlm_with_its_counts() {
    let folder = trained();
    let report = folder.json("perplexity @lm/test.txt --model m.arpa");
    assert!((perplexity(&report).as_f64().unwrap() - 5.143313543211641).abs() < 5e-6);
    let table = folder.run("perplexity @lm/test.txt --model m.arpa").out;
    assert!(table.contains("5.1433  9 tokens, 1 unknown"), "{table}");
}

#[test]
fn the_model_is_the_same_through_gzip_pipes_and_several_files() {
    let folder = trained();
    let arpa = std::fs::read_to_string(folder.path("m.arpa")).unwrap();
    folder.write("first.jsonl", "{\"text\": \"the cat sat\"}\n{\"text\": \"the dog sat down\"}\n");
    let rest = "a cat ran\r\n\r\nthe cat sat";
    assert_eq!(folder.run_with_input("lm train first.jsonl - -o -", rest).out, arpa);

    let hash = &folder.json("lm train @lm/train.txt -o m.arpa.gz")["hash"];
    assert!(std::fs::read(folder.path("m.arpa.gz")).unwrap().starts_with(&[0x1F, 0x8B]));
    let both =
        folder.run_with_input("perplexity @lm/test.txt -m m.arpa.gz -m - --json", &arpa).json();
    for result in both["results"].as_array().unwrap() {
        assert!(result["signature"].as_str().unwrap().ends_with(hash.as_str().unwrap()));
    }
    assert_eq!(both["results"][4]["score"], *perplexity(&both));
}

#[test]
fn failed_training_harms_no_file() {
    let folder = Folder::with(&[("blank.txt", "\n\n"), ("text.txt", "a b\n"), ("m.arpa", "old")]);
    folder.refuses("lm train blank.txt -o m.arpa", &["blank.txt", "no words"]);
    folder.refuses("lm train text.txt --no-discount-fallback -o m.arpa", &["--discount-fallback"]);
    folder.refuses("lm train text.txt -o text.txt", &["overwrite"]);
    assert_eq!(std::fs::read(folder.path("m.arpa")).unwrap(), b"old");
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 3);
}

#[test]
fn sentences_and_tokens_come_as_rows_or_as_json() {
    let folder = trained();
    let command = "perplexity records.jsonl --model m.arpa --id-field id";
    let rows = folder.run(&format!("{command} --per-segment")).out;
    assert!(
        rows.contains(
            "\ny\t10.3092\t3.3659\t5.2513\t2.3927\t-4.052902\t4\t1\ta bird sat\n\nsystem"
        ),
        "{rows}"
    );
    let rows = folder.run(&format!("{command} --per-token")).out;
    assert!(rows.contains("\ny\tbird\t-1.8920947\t1\t1\n"), "{rows}");

    let report = folder.json(&format!("{command} --per-segment --per-token"));
    assert_eq!(
        (&report["ids"], &report["sentences"]["oovs"]),
        (&json!(["x", "y"]), &json!([0, 1]))
    );
    assert_eq!(report["results"][0]["per_segment"].as_array().unwrap().len(), 2);
    assert_eq!(report["per_token"][1][1]["token"], "bird");
}

#[test]
fn rows_come_before_the_input_ends() {
    let folder = trained();
    let line = "perplexity - --model m.arpa --per-segment --threads 1";
    let mut child = folder.command(line).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    // The thread hands the pipe back, so that it stays open.
    let writer = std::thread::spawn(move || {
        let _ = input.write_all(format!("a cat{}\n", " ".repeat(999)).repeat(2000).as_bytes());
        input
    });
    let second = BufReader::new(child.stdout.take().unwrap()).lines().nth(1).unwrap().unwrap();
    assert!(second.starts_with("1\t"), "{second}");
    drop(writer.join());
    assert_eq!(child.wait().unwrap().code(), Some(0));
}

#[test]
fn filtering_keeps_whole_lines_and_records() {
    let folder = trained();
    let kept = |arguments: &str| folder.run(&format!("perplexity --model m.arpa {arguments}")).out;
    assert_eq!(kept("@lm/test.txt --max-perplexity 5"), "the cat ran\n\n");
    assert_eq!(kept("@lm/test.txt --min-perplexity 3 --max-perplexity 5"), "\n");
    assert_eq!(kept("records.jsonl --min-perplexity 5"), RECORDS.split_once('\n').unwrap().1);
    folder.write("table.csv", "id,text\n1,\"a bird\nsat\"\n2,\"the cat sat\na cat ran\"\n3,bird\n");
    assert_eq!(kept("table.csv --max-perplexity 5"), "id,text\n2,\"the cat sat\na cat ran\"\n");
    folder.write("list.json", r#"[{"text": "a"}, {"text": "b"}]"#);
    folder.refuses("perplexity list.json -m m.arpa --max-perplexity 5", &["--per-segment"]);
    folder
        .refuses("perplexity @lm/test.txt -m m.arpa --max-perplexity 5 --json", &["only the text"]);
}

#[test]
fn filtering_does_not_swallow_a_gate() {
    let line = "perplexity @lm/test.txt -m m.arpa --max-perplexity 5 --gate perplexity.max=1";
    trained().refuses(line, &["only the text"]);
}

#[test]
fn models_of_different_orders_are_compared_and_shards_merge_to_the_same_bits() {
    let folder = trained();
    folder.json("lm train @lm/train.txt --order 1 -o unigram.arpa");
    let compared = folder.json("perplexity @lm/test.txt -m unigram.arpa -m m.arpa --compare");
    assert!(compared["results"][4]["delta"].as_f64().unwrap() < 0.0, "{compared}");

    for (name, text) in [("a", "the cat ran\n"), ("b", "a bird sat\n\n")] {
        folder.write(name, text);
        folder.json(&format!("perplexity {name} -m m.arpa --save-stats {name}.stats"));
    }
    let whole = folder.json("perplexity @lm/test.txt -m m.arpa");
    assert_eq!(folder.json("merge a.stats b.stats")["results"], whole["results"]);
}

#[test]
fn an_infinite_perplexity_is_null_and_names_its_ngram() {
    let folder =
        Folder::with(&[("train.txt", "the cat sat\nthe dog sat\n"), ("test.txt", "the sat")]);
    folder.json("lm train train.txt --order 2 --smoothing mle -o m.arpa");
    let report = folder.json("perplexity test.txt --model m.arpa");
    assert_eq!(*perplexity(&report), Value::Null);
    assert!(report["warnings"][0].as_str().unwrap().ends_with("the first is \"the sat\""));
}

#[test]
fn unsegmented_chinese_needs_a_model_that_says_how_to_cut_it() {
    let folder = Folder::with(&[("zh.txt", "今天的会议推迟到下午三点。\n")]);
    assert_eq!(folder.json("lm train zh.txt --tokenize char -o m.arpa")["words"], 13);
    let recorded = folder.json("perplexity zh.txt --model m.arpa");
    let arpa = std::fs::read_to_string(folder.path("m.arpa")).unwrap();
    folder.write("m.arpa", arpa.split_once('\n').unwrap().1);
    folder.refuses("perplexity zh.txt --model m.arpa --per-segment", &["zh.txt", "--tokenize"]);
    assert_eq!(folder.json("perplexity zh.txt --model m.arpa --tokenize char"), recorded);
}

#[test]
fn bad_input_for_a_model_is_refused() {
    let folder = trained();
    folder.write("empty.txt", "");
    folder.write("null.jsonl", "{\"text\": \"a\"}\n{\"text\": null}\n");
    folder.write("cut.arpa", &std::fs::read(folder.path("m.arpa")).unwrap()[..200]);
    folder.refuses("perplexity empty.txt -m m.arpa", &["empty.txt", "no text"]);
    folder.refuses("perplexity null.jsonl -m m.arpa", &["null.jsonl, line 2", "missing"]);
    folder.refuses("perplexity @lm/test.txt -m cut.arpa", &["cut.arpa, line 1", "cut off"]);
    folder.refuses("perplexity @lm/test.txt -m absent.arpa", &["absent.arpa"]);
    folder.refuses("perplexity @lm/test.txt -m m.arpa --text-field x", &["plain lines"]);
    folder.refuses("perplexity @lm/test.txt -m m.arpa --log-base 2", &["--log-base has no effect"]);
}

#[test]
fn log_probabilities_read_the_same_in_every_shape() {
    let chat = r#"{"content": [{"token": "a", "logprob": -1.5}, {"token": "b", "logprob": -2.5}]}"#;
    for (name, content) in [
        ("bare.txt", "-1.5 -2.5\n".into()),
        ("tabs.txt", "-1.5\t-2.5\r\n".into()),
        ("commas.txt", "-1.5,-2.5".into()),
        ("decimal-commas.txt", "-1,5 -2,5\n".into()),
        ("column.txt", "-1.5\n-2.5\n".into()),
        ("python.txt", "[None, -1.5, -2.5]\n".into()),
        ("lists.json", "[[-1.5], [-2.5]]".into()),
        ("lists.jsonl", "[-1.5]\n[null, -2.5]\n".into()),
        ("pandas.csv", ",logprobs\n0,\"[-1.5, -2.5]\"\n".into()),
        ("one.jsonl", r#"{"logprobs": [-1.5, -2.5]}"#.into()),
        ("one.json", r#"{"logprobs": [-1.5, -2.5]}"#.into()),
        ("only-own-token.jsonl", r#"{"prompt_logprobs": [null, {"5": {"logprob": -2}}]}"#.into()),
        (
            "response.json",
            format!("{{\n\"id\": \"r\",\n\"choices\": [{{\"logprobs\": {chat}}}]\n}}"),
        ),
        (
            "vllm.jsonl",
            format!(r#"{{"choices": [{{"logprobs": {chat}}}], "prompt_logprobs": null}}"#),
        ),
        (
            "batch.jsonl",
            format!(
                r#"{{"custom_id": "1", "response": {{"body": {{"choices": [{{"logprobs": {chat}}}]}}}}}}"#
            ),
        ),
    ] {
        let run =
            Folder::with(&[(name, &content)]).run(&format!("perplexity --logprobs {name} --json"));
        assert_eq!(run.err, "", "{name}");
        assert_close(perplexity(&run.json()), 2f64.exp());
    }
}

#[test]
fn bytes_count_only_where_the_tokens_spell_the_text() {
    let bytes = |content: &str, tokens: &[&str]| {
        let tokens: Vec<_> =
            tokens.iter().map(|token| json!({ "token": token, "logprob": -1 })).collect();
        let choice =
            json!({ "message": { "content": content }, "logprobs": { "content": tokens } });
        let folder = Folder::with(&[("r.jsonl", &json!({ "choices": [choice] }).to_string())]);
        folder.json("perplexity --logprobs r.jsonl")["results"][0]["details"]["bytes"].as_u64()
    };
    assert_eq!(bytes("a cat", &["a", " cat"]), Some(5));
    assert_eq!(bytes("a cat", &["a", " cat", "<|im_end|>"]), Some(5));
    assert_eq!(bytes("a cat", &["<think>", "hm", "</think>", "a", " cat"]), None);
}

#[test]
fn bad_log_probabilities_are_refused_with_their_record() {
    let good = "{\"logprobs\": [-1]}\n";
    for (record, words) in [
        ("[-1, 0.5]", "above 0"),
        ("[NaN, -1]", "not a number"),
        ("[-1, null]", "null at token 2"),
        (r#"[{"token": "a", "logprob": null}]"#, "null at token 1"),
        ("[-1, \"x\"]", "\"x\" at token 2"),
        ("null", "missing"),
        (r#"[{"1": {"logprob": -1}, "2": {"logprob": -2}}]"#, "token ids"),
    ] {
        let folder = Folder::with(&[("r.jsonl", &format!("{good}{{\"logprobs\": {record}}}\n"))]);
        folder.refuses("perplexity --logprobs r.jsonl", &["r.jsonl, line 2", words]);
    }
    let folder = Folder::with(&[
        ("one.txt", "-1\n"),
        ("two.txt", "-1\n-2\n"),
        ("both.jsonl", "{\"logprobs\": [-1], \"prompt_logprobs\": [null, -2]}\n"),
    ]);
    folder.refuses("perplexity one.txt --logprobs two.txt", &["two.txt, line 2", "ends before"]);
    folder.refuses("perplexity two.txt --logprobs one.txt", &["has more"]);
    folder.refuses("perplexity --logprobs one.txt --logprobs two.txt", &["the same texts"]);
    folder.refuses("perplexity --logprobs both.jsonl", &["--logprobs-field"]);
    let chosen = folder.json("perplexity --logprobs both.jsonl --logprobs-field prompt_logprobs");
    assert_close(perplexity(&chosen), 2f64.exp());
}

#[test]
fn short_chinese_lines_are_not_taken_for_words() {
    let train = |text| Folder::with(&[("c", text)]).json("lm train c -o c.arpa");
    assert_eq!(train("你好\n在吗\n吃饭了吗\n好的谢谢\n我到了\n明天见\n")["tokenize"], "jieba");
    assert_eq!(train("はい\nまたね\n")["tokenize"], "char");
    assert_eq!(train("你好\n在 吗\n我 到 了\n")["tokenize"], "whitespace");
    assert_eq!(train("我\u{3000}爱\u{3000}你\n")["words"], 3);
}

#[test]
fn messages_count_in_the_singular_and_name_old_line_endings() {
    let folder = Folder::with(&[("one", "cat\n")]);
    assert!(folder.run("lm train one -o m.arpa").out.contains("1 sentence and 1 word,"));
    let arpa = std::fs::read_to_string(folder.path("m.arpa")).unwrap();
    folder.write("cr.arpa", arpa.replace('\n', "\r"));
    folder.refuses("perplexity one --model cr.arpa", &["carriage return", "LF"]);
}

#[test]
fn a_header_is_neither_scored_nor_trained_on() {
    let folder = trained();
    for (name, content, format) in [
        ("column.txt", "Text\r\nthe cat sat\r\n", "lines"),
        ("quoted.txt", "\"prediction\"\nthe cat sat\n", "lines"),
        ("second.csv", "id,text\nnumber,sentence\n1,the cat sat\n", "csv"),
    ] {
        folder.write(name, content);
        let hint = format!("--format {format}");
        folder.refuses(&format!("perplexity {name} -m m.arpa"), &[name, "header", &hint]);
        folder.refuses(&format!("lm train {name} -o new.arpa"), &[name, "header", &hint]);
        assert_eq!(folder.json(&format!("lm train {name} -o new.arpa {hint}"))["sentences"], 2);
    }
    for (content, sentences) in [("text\n", 1), ("text me\ntext\n", 2), ("text 1\ntext 2\n", 2)] {
        folder.write("plain.txt", content);
        assert_eq!(folder.json("lm train plain.txt -o new.arpa")["sentences"], sentences);
    }
    folder.write("r.jsonl", "{\"logprobs\": [-1]}\n{\"logprobs\": [-1, -2]}\n");
    folder.refuses("perplexity column.txt --logprobs r.jsonl", &["header", "--format lines"]);
    let report = folder.json("perplexity column.txt --logprobs r.jsonl --format lines");
    assert_eq!(report["results"][0]["details"]["bytes"], 15);
    folder.write("ids.txt", "utt1 a\nutt2 b c\n");
    folder.refuses("perplexity ids.txt --logprobs r.jsonl", &["--format kaldi"]);
    let report = folder.json("perplexity ids.txt --logprobs r.jsonl --format kaldi");
    assert_eq!(report["results"][0]["details"]["bytes"], 4);
}

#[test]
fn the_messages_of_a_response_are_one_text() {
    let message = |text: &str, logprobs: Value| {
        let part = json!({ "type": "output_text", "text": text, "logprobs": logprobs });
        json!({ "type": "message", "role": "assistant", "content": [part] })
    };
    let token = |text: &str, logprob: f64| {
        let entry = json!({ "token": text, "bytes": text.as_bytes(), "logprob": logprob });
        json!([entry])
    };
    let reasoning =
        json!({ "type": "reasoning", "content": [{ "type": "reasoning_text", "text": "hm" }] });
    let output =
        json!([reasoning, message("Os", token("Os", -1.0)), message("lo", token("lo", -3.0))]);
    let response =
        json!({ "object": "response", "output": output, "text": { "format": {} }, "tools": [] });
    let batch = json!({ "custom_id": "a", "response": { "body": response } });
    for (name, record) in [("r.jsonl", &response), ("r.json", &response), ("batch.jsonl", &batch)] {
        let folder = Folder::with(&[(name, &record.to_string())]);
        let report = folder.json(&format!("perplexity --logprobs {name}"));
        assert_close(perplexity(&report), 2f64.exp());
        assert_eq!(report["results"][0]["details"]["bytes"], 4, "{name}");
    }
    for (output, words) in [(message("Oslo", json!([])), "include="), (reasoning, "has no text")] {
        let records = format!("{response}\n{}\n", json!({ "output": [output] }));
        let folder = Folder::with(&[("r.jsonl", &records)]);
        folder.refuses("perplexity --logprobs r.jsonl", &["line 2", words]);
    }
}

#[test]
fn each_completion_of_a_record_is_a_text() {
    let choice = |index: u32, text: &str, logprob: f64| {
        let logprobs = json!({ "tokens": [text], "token_logprobs": [logprob] });
        json!({ "index": index, "text": text, "logprobs": logprobs })
    };
    let record = json!({ "id": "r", "choices": [choice(1, "bcd", -3.0), choice(0, "a", -1.0)] });
    let folder = Folder::with(&[("r.jsonl", &record.to_string())]);
    let report = folder.json("perplexity --logprobs r.jsonl --per-segment --id-field id");
    assert_close(perplexity(&report), 2f64.exp());
    assert_close(&report["results"][0]["per_segment"][0], 1f64.exp());
    assert_eq!(report["results"][0]["details"]["bytes"], 4);
    assert_eq!(report["ids"], json!(["r/1", "r/2"]));

    let one_text = "perplexity --logprobs r.jsonl --text-field choices.0.text";
    folder.refuses(one_text, &[r#"--logprobs-field "choices.0.logprobs""#]);
    let first = folder.json(&format!("{one_text} --logprobs-field choices.0.logprobs"));
    assert_close(perplexity(&first), 3f64.exp());
}

#[test]
fn an_empty_text_leaves_only_the_scores_per_token() {
    let folder = Folder::with(&[
        (
            "r.jsonl",
            "{\"text\": \"a\", \"logprobs\": [-1]}\n{\"text\": \"\", \"logprobs\": [-3]}\n",
        ),
        ("r.csv", "text,logprobs\na,[-1]\n,[-3]\n"),
        ("texts.txt", "a\n\n"),
    ]);
    for input in ["r.jsonl", "r.jsonl --text-field text", "r.csv", "r.csv texts.txt"] {
        let report = folder.json(&format!("perplexity --logprobs {input}"));
        assert_close(perplexity(&report), 2f64.exp());
        assert_eq!(report["results"].as_array().unwrap().len(), 2, "{input}");
    }
}

#[test]
fn records_on_one_line_are_named_by_their_number() {
    let folder = trained();
    folder.write("r.json", r#"[{"text": "a", "logprobs": [-1]}, {"text": null, "logprobs": [1]}]"#);
    folder.refuses("perplexity --logprobs r.json", &["r.json, record 2", "above 0"]);
    folder.refuses("perplexity r.json -m m.arpa", &["r.json, record 2", "missing"]);
}
