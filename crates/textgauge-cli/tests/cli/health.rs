//! The metric `health`, and the warnings that other metrics give for it.

use serde_json::{Value, json};

use crate::support::Folder;

/// Each of the four faults is in 4 of 20 outputs.
fn folder() -> Folder {
    let outputs = [
        " ".into(),
        "渡轮已经".repeat(6),
        "The ferry has left.".into(),
        "<think>Let me see".into(),
        "<think>wait wait wait wait wait wait wait wait wait</think>渡轮已经离港".to_owned(),
    ];
    let raw = outputs.map(|output| output + "\n").concat().repeat(4);
    Folder::with(&[("raw.txt", &raw), ("ref.txt", &"渡轮已经离港\n".repeat(20))])
}

fn each(report: &Value, key: &str) -> Value {
    report["results"].as_array().unwrap().iter().map(|result| result[key].clone()).collect()
}

#[test]
fn each_fault_has_its_share_and_its_own_examples() {
    let folder = folder();
    let report = folder.json("health raw.txt -r ref.txt");
    assert_eq!(each(&report, "score"), json!([0.2, 0.2, 0.2, 0.2, 46.0 / 30.0]));
    assert_eq!(report["warnings"], json!([]));
    for (fault, first) in [0, 1, 2, 3].into_iter().zip(1..) {
        let examples = report["results"][fault]["worst"].as_array().unwrap();
        let ids: Vec<_> = examples.iter().map(|example| example["id"].clone()).collect();
        assert_eq!(ids, [first, first + 5, first + 10].map(|id| json!(id.to_string())));
    }
    assert!(folder.run("health raw.txt -r ref.txt").out.contains("<think>Let me see"));
    let sound = folder.json("health ref.txt -r ref.txt");
    assert_eq!(each(&sound, "worst"), json!([null, null, null, null, null]));
}

#[test]
fn references_are_used_if_there_are_any() {
    let folder = folder();
    assert_eq!(each(&folder.json("health raw.txt"), "score"), json!([0.2, 0.2, null, 0.2, null]));
    folder.write("alone.jsonl", "{\"text\": \"\"}\n{\"text\": \"yes\"}\n");
    folder.write("both.csv", "output,answer\n,yes\n是的,yes\n");
    let scores = |file| each(&folder.json(&format!("health {file}")), "score");
    assert_eq!(scores("alone.jsonl"), json!([0.5, 0.0, null, 0.0, null]));
    assert_eq!(scores("both.csv"), json!([0.5, 0.0, 0.5, 0.0, 2.0 / 6.0]));
    folder.refuses("score raw.txt -m health,bleu", &["no references"]);
}

#[test]
fn scoring_warns_of_common_faults_and_names_the_system() {
    let folder = folder();
    for command in ["score raw.txt", "compare ref.txt raw.txt", "leaderboard ref.txt raw.txt"] {
        let report = folder.json(&format!("{command} -r ref.txt -m chrf"));
        let warnings = report["warnings"].as_array().unwrap().iter().filter_map(Value::as_str);
        assert_eq!(
            warnings.filter(|it| it.starts_with("raw.txt: 4 of 20")).count(),
            4,
            "{command}"
        );
    }
    folder.write("rare.txt", "\n\n".to_owned() + &"渡轮已经离港\n".repeat(18));
    assert_eq!(folder.json("chrf rare.txt -r ref.txt")["warnings"], json!([]));
}
