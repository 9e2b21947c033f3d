//! `--join-by` and `--resegment`.

use serde_json::{Value, json};

use crate::support::{Folder, assert_close};

const LECTURES: &str =
    "@recordings/lectures.hyp.jsonl -r @recordings/lectures.ref.jsonl --join-by talk";

fn first(mut report: Value) -> Value {
    report["results"][0].take()
}

#[test]
fn cutting_a_recording_keeps_its_errors() {
    let folder = Folder::with(&[]);
    let whole = first(folder.json(&format!("wer {LECTURES} --lowercase")));
    let cut = first(folder.json(&format!("wer {LECTURES} --lowercase --resegment")));
    assert_eq!([&whole["segments"], &cut["segments"]], [2, 4]);
    assert_eq!(whole["score"], cut["score"]);
}

#[test]
fn the_pieces_score_as_if_the_system_had_given_them() {
    let pieces = "The moon pulls at the ocean.\nThat is why the water rises twice a day.\n\
                  茶来自中国。\n它后来传到世界各地。\n";
    let folder = Folder::with(&[("pieces.txt", pieces)]);
    let given = folder.json("bleu pieces.txt -r @recordings/lectures.ref.jsonl --per-segment");
    let cut = folder.json(&format!("bleu {LECTURES} --resegment --per-segment"));
    assert_eq!(cut["ids"], json!(["tides-1", "tides-2", "tea-1", "tea-2"]));
    assert_eq!(first(cut)["per_segment"], first(given)["per_segment"]);
}

#[test]
fn both_options_are_signed_and_their_statistics_merge() {
    let folder = Folder::with(&[]);
    let line = "chrf @recordings/lectures.hyp.jsonl -r @recordings/lectures.ref.jsonl \
                --join-by id:^(tides|tea)- --resegment --save-stats a.json";
    let signature = first(folder.json(line))["signature"].take();
    let text = signature.as_str().unwrap();
    assert!(text.contains("input.join_by:") && text.ends_with("input.resegment:true"), "{text}");
    assert_eq!(first(folder.json("merge a.json"))["signature"], signature);
}

#[test]
fn the_segments_of_an_stm_file_keep_their_speakers() {
    let folder = Folder::with(&[]);
    let files = "wer @recordings/calls.ctm -r @recordings/calls.stm";
    assert_close(&first(folder.json(files))["score"], 2.0 / 16.0);
    let report = folder.json(&format!("{files} --resegment --per-segment --group-by speaker"));
    assert_eq!(report["ids"], json!(["call1-A:1", "call1-A:2", "call1-B:1", "memo:1"]));
    assert_eq!(first(report)["per_segment"], json!([0.0, 0.25, 0.25, 0.0]));
}

#[test]
fn reasoning_is_not_cut_into_the_segments() {
    for hyp in ["<think>a b c</think> a x c d\n", "[THINK]a b c[/THINK] a x c d\n"] {
        let folder = Folder::with(&[("hyp", hyp), ("ref", "a b\nc d\n")]);
        assert_close(&first(folder.json("wer hyp -r ref --resegment"))["score"], 0.25);
    }
}

#[test]
fn each_text_loses_its_residue_before_it_is_joined() {
    let folder = Folder::with(&[
        ("hyp", "u-1 <think>hm</think> a b</s>\nu-2 <think>so</think> c d</s>\n"),
        ("ref", "u-1 <s> a b </s>\nu-2 <s> c d </s>\n"),
    ]);
    let line = "wer hyp -r ref --format kaldi --join-by id:^(u)";
    assert_close(&first(folder.json(line))["score"], 0.0);
    assert_close(&first(folder.json(&format!("{line} --resegment")))["score"], 0.0);
    assert!(folder.run(line).out.contains("hyp: cleaning changed 2 texts"));
    assert_close(&first(folder.json(&format!("{line} --clean none")))["score"], 0.75);
}

#[test]
fn no_cut_parts_an_aside_that_cleaning_removes() {
    let folder = Folder::with(&[("hyp", "a [very loud noise] d\n"), ("ref", "a b\nc d\n")]);
    for step in ["speech", "whisper-english"] {
        let report = folder.json(&format!("wer hyp -r ref --resegment --clean {step}"));
        assert_close(&first(report)["score"], 0.5);
    }
}

#[test]
fn a_word_that_cleaning_parts_is_aligned_as_its_parts() {
    let folder = Folder::with(&[("hyp", "好 135 对\n"), ("ref", "好吧你说\n一百三十五对\n")]);
    let report = folder.json("cer hyp -r ref --resegment --clean chinese --per-segment");
    assert_eq!(first(report)["per_segment"], json!([0.75, 0.0]));
}

#[test]
fn what_cannot_be_cut_is_refused() {
    let folder = Folder::with(&[
        ("hyp", "he said so\n"),
        ("ref", "he said\nso\n"),
        ("long", "he said so\n"),
        ("kaldi", "u1 he said\nu2 so\n"),
    ]);
    folder.refuses("bleu hyp -r ref -r long --resegment", &["long", "1 segment", "have 2"]);
    folder.refuses("bleu hyp -r ref", &["1 line", "--resegment"]);
    folder.refuses("distinct hyp --resegment", &["needs references"]);
    folder.refuses("wer hyp -r kaldi --format kaldi --resegment", &["first word", "\"he\""]);
}

#[test]
fn ids_that_nothing_confirms_get_a_warning() {
    let folder =
        Folder::with(&[("one", "we said\n"), ("two", "a he\nb said\n"), ("ref", "u1 he said\n")]);
    let warning = |hyp| folder.run(&format!("wer {hyp} -r ref --format kaldi --resegment")).err;
    assert!(warning("one").contains("\"we\" was taken for an id"));
    assert!(warning("two").contains("--join-by"));
}

#[test]
fn cuts_follow_the_words_as_they_are_cleaned() {
    let folder = Folder::with(&[
        ("hyp", "a<|im_end|> b<|im_end|> c<|im_end|>\n"),
        ("ref", "a b\nc x y z\n"),
    ]);
    let report = folder.json("wer hyp -r ref --resegment --per-segment");
    assert_eq!(first(report)["per_segment"], json!([0.0, 0.75]));
}
