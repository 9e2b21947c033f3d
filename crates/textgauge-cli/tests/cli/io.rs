//! Reading people's files, and writing results for other programs.

use std::fs;
use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::support::{Folder, assert_close};

const CHRF: f64 = 0.41451380218716743;

#[test]
fn every_sample_gives_one_score() {
    let folder = Folder::with(&[]);
    for files in [
        "@text/hyp.txt -r @text/ref.txt",
        "@text/hyp.txt.gz -r @text/ref.txt",
        "@text/notepad.hyp.txt -r @text/ref.txt",
        "@text/powershell.hyp.txt -r @text/ref.txt",
        "@text/llama-factory.jsonl",
        "@text/ms-swift.jsonl",
        "@text/opencompass.json",
        "@text/lm-eval.jsonl",
        "@text/fairseq.out",
        "@text/by-id.hyp.jsonl -r @text/by-id.ref.jsonl",
        "@text/nested.jsonl --hyp-field out.choices.0.text --ref-field doc.answers",
        "@text/nested.parquet --hyp-field out.choices.0.text --ref-field doc.answers",
        "@text/coco.results.json -r @text/coco.annotations.json",
        "@text/kaldi.hyp.txt -r @text/kaldi.ref.txt --format kaldi",
        "@text/sclite.hyp.trn -r @text/sclite.ref.trn",
        "@text/plain.csv",
        "@text/sheet.xlsx",
        "@text/untidy.xlsx",
        "@text/table.parquet",
        "@text/excel-semicolon.csv",
        "@text/excel-unicode.txt",
        "@text/excel-gbk.csv --encoding gbk",
    ] {
        let result = &folder.json(&format!("score {files} -m chrf"))["results"][0];
        assert_close(&result["score"], CHRF);
        assert_eq!(result["segments"], 6, "{files}");
    }
}

#[test]
fn standard_input_takes_every_format_without_a_flag() {
    for name in [
        "plain.csv",
        "ms-swift.jsonl",
        "opencompass.json",
        "fairseq.out",
        "sheet.xlsx",
        "table.parquet",
    ] {
        let file = fs::File::open(crate::support::sample(&format!("text/{name}"))).unwrap();
        let output = Folder::with(&[]).command("chrf - --json").stdin(file).output().unwrap();
        let report: serde_json::Value = serde_json::from_slice(&output.stdout).expect(name);
        assert_close(&report["results"][0]["score"], CHRF);
    }
    Folder::with(&[]).refuses("chrf - -r -", &["only one file"]);
}

#[test]
fn endless_input_stops_where_the_other_file_ends() {
    let folder = Folder::with(&[("one", "y\n"), ("one.json", r#"{"0": "y"}"#)]);
    for (line, row, message) in [
        ("bleu - -r one", "y\n", "has 1 line but standard input has more"),
        ("bleu one -r -", "y\n", "has 1 line but standard input has more"),
        ("bleu one.json -r -", "y\n", "has 1 record but standard input has more"),
        ("bleu - -r one.json", "{\"id\": 0, \"hyp\": \"y\"}\n", "repeated"),
    ] {
        let mut child = folder.command(line).stdin(std::process::Stdio::piped()).spawn().unwrap();
        let mut input = child.stdin.take().unwrap();
        let rows = row.repeat(1000);
        let is_cut_off = (0..10_000).any(|_| input.write_all(rows.as_bytes()).is_err());
        drop(input);
        let error = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
        assert!(is_cut_off && error.contains(message), "{line}: {error}");
    }
}

#[test]
fn both_spellings_of_an_accent_are_one_group() {
    let folder = Folder::with(&[("a.csv", "hyp,ref,place\na,a,cafe\u{301}\nb,c,café\n")]);
    let groups = &folder.json("exact_match a.csv --group-by place")["results"][0]["groups"];
    assert_eq!(groups.as_array().unwrap().len(), 1, "{groups}");
    assert_close(&groups[0]["score"], 0.5);
}

#[test]
fn the_output_says_what_was_read_and_left_out() {
    let folder = Folder::with(&[("a.csv", "id,answer\n2,b\n"), ("ref.csv", "id,gold\n1,a\n2,b\n")]);
    folder.refuses("chrf a.csv -r ref.csv", &["\"1\"", "--missing"]);
    let out = folder.run("chrf a.csv -r ref.csv --missing skip").out;
    assert!(
        out.contains("hypotheses from \"answer\"")
            && out.contains("1 segment without a hypothesis left out"),
        "{out}"
    );
    assert_eq!(folder.json("chrf a.csv -r ref.csv --missing empty")["results"][0]["segments"], 2);
}

#[test]
fn removed_reasoning_shows_in_the_signature() {
    let folder = Folder::with(&[("a.csv", "hyp,ref\nhm</think> yes,yes\n")]);
    assert!(folder.run("chrf a.csv").err.contains("--strip-think"));
    let result = &folder.json("chrf a.csv --strip-think")["results"][0];
    assert_close(&result["score"], 1.0);
    assert!(result["signature"].as_str().unwrap().contains("strip_think:true"));
}

const TRICKY: (&str, &str) = (
    "a_b.jsonl",
    "{\"id\":\"=1+1\",\"hyp\":\"a\",\"ref\":\"a\"}\n{\"id\":\"x,\\u001b\",\"hyp\":\"a\",\"ref\":\"b\"}",
);

#[test]
fn segments_are_saved_with_their_ids_as_text() {
    let folder = Folder::with(&[TRICKY]);
    for (name, expected) in [
        ("out.csv", "id,system,chrf\n'=1+1,a_b.jsonl,1.0\n\"x,\\u{1b}\",a_b.jsonl,0.0\n"),
        ("out.tsv", "id\tsystem\tchrf\n'=1+1\ta_b.jsonl\t1.0\n\"x,\\u{1b}\"\ta_b.jsonl\t0.0\n"),
        (
            "out.jsonl",
            "{\"id\":\"=1+1\",\"system\":\"a_b.jsonl\",\"chrf\":1.0}\n\
             {\"id\":\"x,\\u001b\",\"system\":\"a_b.jsonl\",\"chrf\":0.0}\n",
        ),
    ] {
        let report = folder.json(&format!("chrf a_b.jsonl --save-segments {name}"));
        assert!(report["results"][0].get("per_segment").is_none());
        assert_eq!(fs::read_to_string(folder.path(name)).unwrap(), expected);
    }
}

#[test]
fn each_system_has_its_rows() {
    let folder = Folder::with(&[("a", "x\n"), ("b", "y\n")]);
    folder.json("score a b -r a -m bleu,chrf --save-segments out.csv");
    let saved = fs::read_to_string(folder.path("out.csv")).unwrap();
    assert_eq!(saved, "id,system,bleu,chrf\n1,a,1.0,1.0\n1,b,0.0,0.0\n");
}

#[test]
fn a_failed_run_writes_nothing_and_no_input_is_replaced() {
    let folder = Folder::with(&[TRICKY, ("bad.jsonl", "{"), ("out.csv", "old")]);
    folder.refuses("chrf a_b.jsonl --save-segments ./a_b.jsonl", &["would overwrite"]);
    folder.refuses("chrf a_b.jsonl --save-segments out.xlsx", &[".csv, .tsv or .jsonl"]);
    folder.refuses("chrf a_b.jsonl --save-segments absent/out.csv", &["folder"]);
    folder.refuses("chrf bad.jsonl --save-segments out.csv", &["line 1"]);
    let mut redirected = folder.command("chrf - --save-segments a_b.jsonl");
    redirected.stdin(fs::File::open(folder.path(TRICKY.0)).unwrap());
    assert_eq!(redirected.output().unwrap().status.code(), Some(2));
    assert_eq!(fs::read_to_string(folder.path(TRICKY.0)).unwrap(), TRICKY.1);
    assert_eq!(fs::read_to_string(folder.path("out.csv")).unwrap(), "old");
}

#[test]
fn the_table_comes_as_markdown_or_latex() {
    let folder = Folder::with(&[("[a]_$.txt", "x\n")]);
    let table =
        |format| folder.run(&format!("chrf [a]_$.txt -r [a]_$.txt --table-format {format}")).out;
    let (markdown, latex) = (table("markdown"), table("latex"));
    assert!(markdown.contains("| --- | --- | ---: |"), "{markdown}");
    assert!(markdown.contains("\n| `[a]_$.txt` | chrf | 100.00 |"), "{markdown}");
    assert!(markdown.contains("\n- `chrf|rev:"), "{markdown}");
    assert!(latex.contains("\n{[}a]\\_\\$.txt & chrf & 100.00 "), "{latex}");
    assert!(latex.contains("\\end{tabular}\n% 1 segment"), "{latex}");
}

#[test]
fn a_closed_pipe_is_a_quiet_exit() {
    let folder = Folder::with(&[("a", &"x\n".repeat(20_000))]);
    for flags in ["--per-segment", "--save-segments -"] {
        let mut child = folder.command(&format!("chrf a -r a {flags}")).spawn().unwrap();
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), &*output.stderr), (Some(0), &[][..]), "{flags}");
    }
}

/// Runs the program with 400 MB of address space and 30 seconds of processor time, which is far
/// less than any of these inputs would take if it were accepted.
#[cfg(target_os = "linux")]
#[track_caller]
fn refuses_under_a_cap(folder: &Folder, line: &str, words: &str) {
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", "ulimit -v 400000 && ulimit -t 30 && exec \"$@\"", "sh"]);
    shell.arg(env!("CARGO_BIN_EXE_textgauge")).args(line.split(' ')).args(["--threads", "1"]);
    let output = shell.current_dir(folder.path("")).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(2), "{line}: {message}");
    assert!(message.contains(words), "{line}: {message}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_record_that_unpacks_to_gigabytes_is_refused_under_a_cap() {
    let gzip = |content: &[u8]| {
        let mut packed = GzEncoder::new(Vec::new(), Compression::best());
        packed.write_all(content).unwrap();
        packed.finish().unwrap()
    };
    let (folder, endless) = (Folder::with(&[("ref", "a\n")]), gzip(&[b'a'; 1 << 20]).repeat(4096));
    for (name, start) in [("a.txt.gz", ""), ("a.csv.gz", "hyp\n\""), ("a.json.gz", "{\"hyp\":\"")] {
        folder.write(name, [&gzip(start.as_bytes())[..], &endless].concat());
        refuses_under_a_cap(&folder, &format!("bleu {name} -r ref"), "size limit of 64 MiB");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn nesting_order_and_length_are_refused_under_a_cap() {
    let nested =
        format!("{{\"ref\":\"a\",\"hyp\":{}{}}}", "[".repeat(1 << 20), "]".repeat(1 << 20));
    let (long, other) = ("a b ".repeat(1 << 20), "b c ".repeat(1 << 20));
    let folder = Folder::with(&[
        ("nested.jsonl", &nested),
        ("long", &long),
        ("other", &other),
        ("short", "a"),
    ]);
    refuses_under_a_cap(&folder, "bleu nested.jsonl", "nesting limit of 127");
    refuses_under_a_cap(&folder, "bleu short -r short --max-order 1000000000", "limit of 32");
    for metric in ["rouge", "ter", "meteor", "wer", "cer"] {
        refuses_under_a_cap(&folder, &format!("{metric} long -r other"), "past the limit");
    }
}

#[test]
fn a_second_file_after_r_is_not_taken_for_a_system() {
    let folder = Folder::with(&[("a", "x y\n"), ("b", "x z\n"), ("c", "x y\n")]);
    folder.refuses("wer a -r b c", &["is c another reference", "its own -r"]);
    for line in ["wer -r b a c", "wer a c -r b", "wer a -r b --lowercase c"] {
        assert_eq!(folder.json(line)["results"][1]["score"], 0.5, "{line}");
    }
}

#[test]
fn a_language_model_takes_no_ids_for_words() {
    let folder = Folder::with(&[("text", "utt1 a b\nutt2 c\n")]);
    folder.refuses("lm train text -o model.arpa", &["--format kaldi"]);
    assert_eq!(folder.json("lm train text -o model.arpa --format kaldi")["words"], 3);
}

#[test]
fn stop_words_are_read_as_people_list_them() {
    let folder = Folder::with(&[("hyp", "a cat sat\n"), ("ref", "the cat ran\n")]);
    for list in
        ["a\nthe\n", "a,the", "\"a\"\r\n\"the\"", "['a', 'the']", "# no cat\na | not sat\nthe"]
    {
        folder.write("stop", list);
        let report = folder.json("rouge hyp -r ref --types 1 --stop-words stop");
        assert_eq!(report["results"][0]["score"], 0.5, "{list}");
    }
}

#[test]
fn labels_and_tags_on_one_line_of_json_are_known_by_their_record() {
    let folder = Folder::with(&[
        ("labels.json", r#"[{"pred":"a","gold":"a"},{"pred":"a","gold":null}]"#),
        ("tags.json", r#"[{"pred":["O"],"gold":["O"]},{"pred":["O"],"gold":["O","O"]}]"#),
    ]);
    folder.refuses("classify labels.json", &["labels.json, record 2:"]);
    folder.refuses("entities tags.json", &["tags.json, record 2:"]);
}
