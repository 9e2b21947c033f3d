//! METEOR, CIDEr and TF-IDF, with `fit` and `terms`.

use serde_json::json;

use crate::support::{Folder, assert_close};

fn captions() -> Folder {
    Folder::with(&[
        ("hyp.txt", "a cat is sitting on a sofa\na dog is on a beach\na man is on a bike\n"),
        (
            "ref.txt",
            "a black cat is sitting on a red sofa\na dog is running on a beach\n\
             a man is riding a red bike\n",
        ),
        ("one.hyp.txt", "a dog is on a beach\n"),
        ("one.ref.txt", "a dog is running on a beach\n"),
    ])
}

#[test]
fn a_fitted_table_scores_one_segment_as_the_whole_run_does() {
    let folder = captions();
    for metric in ["cider", "tfidf"] {
        let whole = folder.json(&format!("{metric} hyp.txt -r ref.txt --per-segment"));
        let one = format!("{metric} one.hyp.txt -r one.ref.txt");
        folder.refuses(&one, &["at least two segments", "textgauge fit"]);

        let fitted = folder.json(&format!("fit {metric} ref.txt -o table.json.gz"));
        let found = &folder.json(&format!("{one} --table table.json.gz"))["results"][0];
        assert_eq!(found["score"], whole["results"][0]["per_segment"][1]);
        let hash = format!("|table:{}|", fitted["hash"].as_str().unwrap());
        assert!(found["signature"].as_str().unwrap().contains(&hash));
        folder.refuses(&format!("{one} --table table.json.gz --no-lowercase"), &["lowercase"]);
    }
}

#[test]
fn fit_loses_no_file() {
    let folder = captions();
    folder.refuses("fit cider ref.txt -o ref.txt", &["would overwrite"]);
    folder.write("table.json", "old");
    folder.refuses("fit cider one.ref.txt -o table.json", &["at least two segments"]);
    assert_eq!(std::fs::read(folder.path("table.json")).unwrap(), b"old");
    folder.refuses("cider hyp.txt -r ref.txt --table table.json", &["table.json", "no table"]);
}

#[test]
fn fit_takes_the_images_of_coco_annotations_as_documents() {
    let folder = captions();
    let files = "@text/coco.results.json -r @text/coco.annotations.json --preset coco";
    folder.json("fit cider @text/coco.annotations.json --preset coco -o table.json");
    let row = folder.json(&format!("score {files}"));
    let names: Vec<_> = row["results"].as_array().unwrap().iter().map(|r| &r["metric"]).collect();
    assert_eq!(json!(names), json!(["bleu1", "bleu2", "bleu3", "bleu4", "rougeL", "cider"]));
    let with_table = folder.json(&format!("cider {files} --table table.json"));
    assert_eq!(with_table["results"][0]["score"], row["results"][5]["score"]);
}

#[test]
fn align_shows_each_link_and_no_escape() {
    let folder =
        Folder::with(&[("hyp.txt", "big cats \u{1b}[2J\n"), ("ref.txt", "the large cat\n")]);
    let line = "meteor hyp.txt -r ref.txt --align --tokenize whitespace";
    let out = folder.run(line).out;
    assert!(out.contains("large (2)  synonym") && !out.contains('\u{1b}'), "{out}");
    let found = &folder.json(line)["alignments"][0];
    assert_eq!(found["links"][1], json!({ "hypothesis": 1, "reference": 2, "stage": "stem" }));
    assert_eq!((&found["system"], &found["id"]), (&json!("hyp.txt"), &json!("1")));
}

#[test]
fn weights_and_terms_show_the_textbook_figures() {
    let folder = captions();
    let cat = &folder.json("cider hyp.txt -r ref.txt --weights")["weights"][0]["hypothesis"][1];
    assert_eq!(cat["term"], "cat");
    assert_close(&cat["weight"], 3f64.ln());
    assert!(folder.run("tfidf hyp.txt -r ref.txt --weights").out.contains("0.1569  0.1221"));
    assert!(
        folder.run("terms ref.txt --top 2").out.starts_with("1\tblack 0.1221, cat 0.1221\n2\t")
    );
    assert_close(
        &folder.json("terms ref.txt")["documents"][2]["terms"][0]["weight"],
        3f64.ln() / 7.0,
    );
}

#[test]
fn the_program_holds_wordnets_notice() {
    assert!(captions().run("licenses").out.contains("Copyright 2006 by Princeton University"));
}

#[test]
fn preset_coco_adds_meteor_where_its_data_is_given() {
    let folder = captions();
    let data = crate::support::sample("semantic/meteor");
    folder.write("coco.toml", format!("[meteor]\ndata = {data:?}\n"));
    let row = folder.json("score hyp.txt -r ref.txt --preset coco --config coco.toml");
    let meteor =
        row["results"].as_array().unwrap().iter().find(|found| found["metric"] == "meteor");
    let alone =
        folder.json("meteor hyp.txt -r ref.txt --preset meteor-1.5 --data @semantic/meteor");
    assert_eq!(meteor.unwrap()["score"], alone["results"][0]["score"]);

    let line = "meteor hyp.txt -r ref.txt";
    folder.refuses(&format!("{line} --preset meteor-1.5"), &["data", "meteor-1.5.jar"]);
    folder.refuses(&format!("{line} --preset meteor-1.5 --data ."), &["no meteor-1.5.jar"]);
    folder.refuses(&format!("{line} --preset meteor-1.5 --data ref.txt"), &["not the jar"]);
    folder.refuses(&format!("{line} --data @semantic/meteor"), &["preset meteor-1.5"]);
}

#[test]
fn references_without_tokens_are_counted_in_a_warning() {
    let folder = Folder::with(&[("m", "the cat sat\n👍\n...\na dog ran\n")]);
    for metric in ["tfidf", "cider", "meteor"] {
        let warnings =
            |more| folder.json(&format!("{metric} m -r m {more}"))["warnings"].to_string();
        let dropping = warnings("--tokenize long-words");
        assert!(dropping.contains(&format!("{metric} is 0 for 2 of the segments")));
        assert_eq!(warnings(""), "[]");
    }
}

#[test]
fn preset_sklearn_warns_that_it_drops_vowel_signs() {
    let folder = Folder::with(&[("h", "कमल काला\ncafé ❤️\n"), ("r", "कमल कीली\ncafé ❤️\n")]);
    let report = folder.json("tfidf h -r r --preset sklearn");
    assert_close(&report["results"][0]["score"], 1.0);
    assert!(
        report["warnings"].to_string().contains("1 of the segments: its tokenizer drops vowel")
    );
    assert_eq!(folder.json("tfidf h -r r")["warnings"], json!([]));
}
