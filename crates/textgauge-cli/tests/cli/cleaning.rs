//! `--clean`, and what a release saved before there was any cleaning.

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
