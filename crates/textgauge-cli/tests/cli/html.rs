//! What the HTML report holds. crates/textgauge-report/browser tests how it behaves.

use serde_json::{Value, json};

use crate::support::Folder;

/// The page that a `command` writes.
fn page_of(folder: &Folder, command: &str) -> String {
    let run = folder.run(&format!("{command} --html page.html --resamples 200"));
    assert_ne!(run.code, Some(2), "{}", run.err);
    std::fs::read_to_string(folder.path("page.html")).unwrap()
}

fn data_of(page: &str) -> Value {
    let (_, rest) = page.split_once(r#"id="data">"#).unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

/// The reference that `output` matched under a `command`, then the marks on the output and on that
/// reference, in which `4x3` skips 4 characters and marks 3 with x.
fn marks(command: &str, output: &str, references: &[&str]) -> Value {
    let record = json!({ "prediction": output, "references": references });
    let folder = Folder::with(&[("a.jsonl", &format!("{record}\n"))]);
    let page = page_of(&folder, &format!("{command} a.jsonl"));
    data_of(&page)["segments"][0]["outputs"][0]["marks"][0].take()
}

#[test]
fn marks_follow_the_metrics_cleaning_and_options() {
    let unmarked = json!([0, "", ""]);
    let output = "<think>hm</think>The Ferry LEFT";
    assert_eq!(marks("wer --lowercase", output, &["the ferry left"]), unmarked);
    assert_eq!(marks("bleu --lowercase", output, &["the ferry left"]), unmarked);
    assert_eq!(marks("bleu", output, &["the Ferry LEFT"]), json!([0, "0x3", "0l3"]));
    assert_eq!(marks("rouge --stem", "Ferries, leaving!", &["ferry leaves"]), unmarked);
    assert_eq!(marks("meteor", "boats left now", &["boat left"]), json!([0, "11x3", ""]));
    assert_eq!(marks("exact_match", "The ferry!", &["ferry"]), json!([0, "|ferry", ""]));
}

#[test]
fn an_error_rate_is_marked_by_its_own_alignment() {
    assert_eq!(marks("wer", "we a b c d e left", &["we left"]), json!([0, "3i9", ""]));
    assert_eq!(marks("wer", "we ran", &["so we left"]), json!([0, "0d0 3s3", "0d2 4s4"]));
    assert_eq!(marks("cer", "😀他昨天走了", &["😀他今天走了"]), json!([0, "3s1", "3s1"]));
}

#[test]
fn overlap_tells_moved_words_from_extra_ones() {
    assert_eq!(marks("bleu", "c a b b", &["a b c d"]), json!([0, "0m1 5x1", "6l1"]));
}

#[test]
fn a_long_text_is_marked_to_its_end() {
    let start = "word ".repeat(400);
    let found = marks("wer", &format!("so {start}late"), &[&format!("{start}soon")]);
    assert_eq!(found, json!([0, "0i2 2001s4", "2000s4"]));
}

#[test]
fn an_output_is_marked_against_the_reference_that_it_matched() {
    for metric in ["wer", "bleu", "chrf", "rouge", "ter", "meteor"] {
        let found = marks(metric, "our boat is gone", &["the ferry has left", "our boat is gone"]);
        assert_eq!(found, json!([1, "", ""]), "{metric}");
    }
}

#[test]
fn scores_past_the_usual_range_get_a_bar_of_their_own() {
    let folder = Folder::with(&[("a.txt", "x y\nx y z w\na x\n"), ("ref.txt", "a b\na b\na b\n")]);
    let page = page_of(&folder, "wer a.txt -r ref.txt");
    assert!(page.contains("\"95 to 100: 1 segment\""));
    assert!(page.contains("\"over 100 to 200: 1 segment\""));
}

#[test]
fn the_page_judges_at_the_level_of_the_gate() {
    // Five of five segments are worse, for which p is about 0.06.
    let folder = Folder::with(&[("base.txt", &"a b\n".repeat(5)), ("new.txt", &"a c\n".repeat(5))]);
    let run = "compare base.txt new.txt -r base.txt -m wer --fail-if-worse --significance 0.1";
    let page = page_of(&folder, run);
    assert!(page.contains("significantly worse") && page.contains("50.00</span>‡"));
    assert!(!page.contains("<small>unclear") && !page.contains("0.500000"));
}

#[test]
fn the_title_names_the_run_and_no_folder_is_given_away() {
    let record = "{\"prediction\": \"a b\", \"reference\": \"a c\"}\n";
    let folder = Folder::with(&[("base.jsonl", record), ("new.jsonl", record)]);
    let [base, new] = ["base.jsonl", "new.jsonl"].map(|name| folder.path(name));
    for (files, title) in [
        (format!("{}", base.display()), "base.jsonl: chrf"),
        (format!("{} {}", base.display(), new.display()), "base, new: chrf"),
    ] {
        let page = page_of(&folder, &format!("chrf {files} --gate chrf.min=0.9"));
        assert!(page.contains(&format!("<title>{title} · textgauge")));
        assert!(!page.contains(&*base.parent().unwrap().file_name().unwrap().to_string_lossy()));
    }
}

#[test]
fn each_of_six_classifiers_has_a_matrix_and_the_average_is_named() {
    let folder = Folder::with(&[("gold.txt", "a\nb\nc\n"), ("pred.txt", "a\nb\nb\n")]);
    let page = page_of(&folder, &format!("classify {}-r gold.txt", "pred.txt ".repeat(6)));
    assert_eq!(page.matches("<table class=\"matrix").count(), 6);
    assert!(page.contains("macro average of 3 labels"));
}
