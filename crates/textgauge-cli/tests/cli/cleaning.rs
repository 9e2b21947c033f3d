//! `--clean`, `--replace`, `clean`, and what a release saved before there was any cleaning.

use serde_json::{Value, json};

use crate::support::{Folder, assert_close};

fn folder() -> Folder {
    Folder::with(&[
        ("raw.txt", "<think>Where?</think> the fairy leaves<|im_end|>\n<think>Bring a\n"),
        ("ref.txt", "the ferry leaves\n<s> a coat </s>\n"),
    ])
}

#[test]
fn residue_is_removed_counted_and_signed() {
    let folder = folder();
    let report = folder.json("wer raw.txt -r ref.txt");
    assert_close(&report["results"][0]["score"], 3.0 / 5.0);
    assert!(report["results"][0]["signature"].as_str().unwrap().ends_with("|clean:auto"));
    assert_eq!(
        report["notes"][0],
        "raw.txt: cleaning removed reasoning in 1 hypothesis; reasoning that never closes, and so \
         leaves no answer, in 1 hypothesis; control tokens in 1 hypothesis and 1 reference"
    );
    let shown = folder.run("wer raw.txt -r ref.txt --align --examples 2").out;
    assert!(shown.contains("fairy") && !shown.contains("think>"), "{shown}");
}

#[test]
fn none_and_presets_take_text_as_it_is() {
    let folder = folder();
    let as_it_is = folder.json("wer raw.txt -r ref.txt --clean none");
    assert_close(&as_it_is["results"][0]["score"], 6.0 / 7.0);
    assert_eq!(as_it_is["warnings"].as_array().unwrap().len(), 0);
    let preset = folder.json("wer raw.txt -r ref.txt --preset jiwer");
    assert_close(&preset["results"][0]["score"], 6.0 / 7.0);
    assert!(preset["warnings"][0].as_str().unwrap().contains("takes text as it is"));
    folder.refuses("wer raw.txt -r ref.txt --clean auto,none", &["not both"]);

    folder.write("eval.toml", "clean = \"none\"");
    assert_eq!(folder.json("wer raw.txt -r ref.txt --config eval.toml"), as_it_is);
    let signature = as_it_is["results"][0]["signature"].as_str().unwrap();
    assert_eq!(folder.json(&format!("wer raw.txt -r ref.txt --signature {signature}")), as_it_is);
}

#[test]
fn statistics_of_an_earlier_revision_merge_only_with_their_own_kind() {
    let folder = folder();
    let released = "@../released/0.1.0/think.stats.json";
    folder.json(&format!("merge {released} --save-stats again.json"));
    let again = folder.json("merge again.json");
    assert_eq!(again, folder.json(&format!("merge {released}")));
    assert!(again["results"][0]["signature"].as_str().unwrap().starts_with("rouge|rev:1|"));

    folder.json("rouge raw.txt -r ref.txt --clean none --strip-think --save-stats today.json");
    folder.refuses("merge again.json today.json", &["different signatures"]);
}

const SPEECH: &str = "wer @speech/large.txt -r @speech/ref.txt --format kaldi";

fn signature(report: &Value) -> &str {
    report["results"][0]["signature"].as_str().unwrap()
}

#[test]
fn steps_and_replacements_are_signed_counted_and_reproduced() {
    let folder =
        Folder::with(&[("words.csv", "from,to\r\nOK,okay\r\n\"Light house\",lighthouse\r\n")]);
    let report = folder.json(&format!("{SPEECH} --clean whisper-english --replace words.csv"));
    assert_close(&report["results"][0]["score"], 1.0 / 43.0);
    assert!(signature(&report).contains("|clean:auto+whisper-english|replace:xxh3-"));
    let notes = report["notes"].to_string();
    assert!(notes.contains("whisper-english changed 6 hypotheses and 4 references"), "{notes}");
    assert!(notes.contains("replace changed 1 hypothesis"), "{notes}");

    let again = format!("{SPEECH} --signature {}", signature(&report));
    assert_eq!(folder.json(&format!("{again} --replace @speech/words.tsv")), report);
    folder.refuses(&again, &["hash of a file"]);
    folder.json(&format!("{again} --replace words.csv --save-stats saved.json"));
    assert_eq!(folder.json("merge saved.json")["results"][0]["signature"], signature(&report));
    folder.refuses(
        &format!("{SPEECH} --replace words.csv --save-segments words.csv"),
        &["words.csv"],
    );
}

#[test]
fn a_step_runs_alone_after_none_or_under_a_preset() {
    let folder = Folder::with(&[("hyp.txt", "<think>x</think> A\n"), ("ref.txt", "a\n")]);
    for (flags, score, field) in [
        ("--clean lowercase", 0.0, "|clean:auto+lowercase"),
        ("--clean none,lowercase", 1.0, "|clean:lowercase"),
        ("--clean lowercase --preset jiwer", 1.0, "|clean:lowercase"),
        ("--clean auto,lowercase --preset jiwer", 0.0, "|clean:auto+lowercase"),
    ] {
        let report = folder.json(&format!("wer hyp.txt -r ref.txt {flags}"));
        assert_close(&report["results"][0]["score"], score);
        assert!(signature(&report).ends_with(field), "{flags}");
    }
    folder.refuses("wer hyp.txt -r ref.txt --clean whisper", &["whisper-english"]);
}

#[test]
fn keywords_pass_through_the_same_steps() {
    let folder = Folder::with(&[
        ("hyp.txt", "ask doctor gray for 21\n"),
        ("ref.txt", "Ask Dr. Grey for twenty-two.\n"),
        ("names.txt", "Dr. Grey\ntwenty-two\n"),
    ]);
    let report = folder.json("wer hyp.txt -r ref.txt --clean whisper-english --keywords names.txt");
    assert_close(&report["results"][1]["score"], 1.0 / 3.0);
    assert_close(&report["results"][2]["score"], 0.0);
}

#[test]
fn the_alternatives_of_a_trn_file_outlive_the_steps() {
    let folder = Folder::with(&[
        ("hyp.trn", "Well, okay then. (u1)\n"),
        ("ref.trn", "WELL { UM / SO } { OK / OKAY } THEN (u1)\n"),
    ]);
    let report = folder.json("wer hyp.trn -r ref.trn --clean whisper-english");
    assert_close(&report["results"][0]["score"], 0.0);
    let printed = folder.run("clean ref.trn --clean whisper-english").out;
    assert_eq!(printed, "well { @ / so } { ok / okay } then (u1)\n");
}

#[test]
fn faulty_replacements_are_refused_with_their_line() {
    let folder = Folder::with(&[("text.txt", "a\n")]);
    for (list, words) in [
        ("a\tb\nc d\n", &["words.txt", "2", "no pair"][..]),
        ("a\tb\nA\tc\n", &["2", "both"]),
        ("&\tand\n", &["nothing is left"]),
        ("{\"a\": 1}", &["no text"]),
        ("\n", &["no word"]),
    ] {
        folder.write("words.txt", list);
        folder.refuses("clean text.txt --clean speech --replace words.txt", words);
    }
}

#[test]
fn clean_prints_one_text_a_line() {
    let folder = Folder::with(&[("calls.jsonl", "{\"id\": 7, \"said\": \"Two\\nLINES\"}\n")]);
    let run = folder.run_with_input("clean - --clean whisper-basic", "Hi, you!\n\nकिताब\n");
    assert_eq!(run.out, "hi you \n\nक त ब\n");
    assert!(run.err.contains("vowel signs") && run.err.contains("--clean speech"), "{}", run.err);
    assert_eq!(
        folder.run("clean calls.jsonl --text-field said --clean lowercase").out,
        "two lines\n"
    );
    let kaldi = folder.run("clean @speech/large.txt --format kaldi --clean speech").out;
    assert!(kaldi.ends_with("\nbob-3 i cant see the light house\n"), "{kaldi}");
}

#[test]
fn shards_give_the_advice_that_the_whole_gets() {
    let folder = Folder::with(&[
        ("hyp1.txt", "Yes, Ann. No.\n"),
        ("ref1.txt", "yes ann no\n"),
        ("hyp2.txt", "Go, Bob. Now!\n"),
        ("ref2.txt", "go bob now\n"),
    ]);
    for shard in 1..=2 {
        let line = format!("wer hyp{shard}.txt -r ref{shard}.txt --save-stats {shard}.json");
        assert_eq!(folder.json(&line)["warnings"], json!([]));
    }
    let warnings = folder.json("merge 1.json 2.json")["warnings"].to_string();
    assert!(warnings.contains("the hypotheses have capitals and punctuation"), "{warnings}");
    assert!(warnings.contains("--clean speech"), "{warnings}");
}
