//! Options that would do nothing, and those that other tools name differently.

use crate::support::{Folder, assert_close};

fn folder() -> Folder {
    Folder::with(&[
        ("h", "cats running\nthe dog\n"),
        ("r", "cat runs\nthe dog\n"),
        ("t.csv", "gold,pred,s\na,a,0.9\nb,a,0.2\n"),
        ("c.toml", "[rouge]\nstemmer = \"classic\"\nstem = true\n"),
    ])
}

#[test]
fn an_option_that_is_switched_off_names_its_switch() {
    let folder = folder();
    for (line, switch) in [
        ("rouge h -r r --stemmer classic", "stem to be on"),
        ("rouge h -r r --weight 2", "rougeW"),
        ("rouge h -r r --types 1 --max-skip 4", "rougeS"),
        ("rouge h -r r --types 1 --sentences newline", "rougeLsum"),
        ("score h -r r -m chrf --set chrf.split_unspaced=false", "word_order"),
        ("ter h -r r --asian-support", "normalized"),
        ("cider h -r r --tokenize ptb --no-lowercase", "tokenize"),
        ("meteor h -r r --stages exact --stemmer german", "stages"),
        ("lm train h -o m.arpa --smoothing mle --vocab-pad 9", "smoothing"),
        ("classify t.csv --positive a --average macro", "average"),
        ("classify t.csv --score-field s --positive a --measures roc_auc --top-k 3", "measures"),
    ] {
        folder.refuses(line, &["would do nothing", switch]);
    }
    folder.refuses("classify t.csv --score-field s --positive a --top-k 3", &["for each class"]);
}

#[test]
fn usual_values_and_options_that_serve_another_metric_are_taken() {
    let folder = folder();
    for line in [
        "rouge h -r r --stemmer porter",
        "rouge h -r r --preset rouge-perl --stemmer classic-wordnet",
        "rouge h -r r --config c.toml",
        "classify t.csv --score-field s --positive a --average macro --measures log_loss",
    ] {
        let run = folder.run(line);
        assert_eq!(run.code, Some(0), "{line}: {}", run.err);
    }
}

#[test]
fn signatures_and_statistics_may_hold_idle_values() {
    let folder = folder();
    // The preset names a stemmer, and leaves stem off.
    let report = folder.json("rouge h -r r --preset rouge-perl --save-stats s.json");
    let signature = report["results"][0]["signature"].as_str().unwrap();
    assert!(signature.contains("stem:false|stemmer:classic-wordnet"), "{signature}");
    for line in [&format!("score h -r r --signature {signature}"), "merge s.json"] {
        assert_close(&folder.json(line)["results"][0]["score"], 0.5);
    }
}

#[test]
fn another_tools_name_for_an_option_suggests_ours() {
    let folder = folder();
    folder.refuses("rouge h -r r --use-stemmer", &["'--stem'"]);
    folder.refuses("classify t.csv --pos_label a", &["'--positive'"]);
    folder.refuses("rouge h -r r --set rouge.use_stemmer=true", &["did you mean stem?"]);
    folder.refuses("rouge h -r r --set rouge.rouge_types=1", &["did you mean types?"]);
    folder.refuses("bleu h -r r --set bleu.smooth_method=exp", &["did you mean smooth?"]);
}

#[test]
fn options_for_presets_are_only_in_the_long_help() {
    let folder = folder();
    for (command, usual, for_presets) in [
        ("rouge", "--stemmer", "--count-once"),
        ("cer", "--graphemes", "--ascii-runs"),
        ("cer", "--keywords", "--split"),
        ("classify", "--top-k", "--assume-positive"),
    ] {
        let short = folder.run(&format!("{command} -h")).out;
        assert!(short.contains(usual) && !short.contains(for_presets), "{short}");
        assert!(short.ends_with("--help lists them all.\n"), "{short}");
        let long = folder.run(&format!("{command} --help")).out;
        assert!(long.contains(usual) && long.contains(for_presets), "{long}");
        assert!(!long.contains("--help lists them all"), "{long}");
    }
}
