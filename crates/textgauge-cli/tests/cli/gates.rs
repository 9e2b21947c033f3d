//! What a gate catches besides a worse corpus score, and how its bounds are written.

use serde_json::{Value, json};

use crate::support::Folder;

const SEGMENTS: usize = 100;

/// A file of segments in five topics, where `output` may change each one's right answer.
fn system(output: impl Fn(usize, String) -> Value) -> String {
    let line = |at: usize| {
        let right = format!("ferry {at} left the north pier at noon");
        let topic = format!("t{}", at % 5);
        let hyp = output(at, right.clone());
        format!("{}\n", json!({ "id": at, "topic": topic, "hyp": hyp, "ref": right }))
    };
    (0..SEGMENTS).map(line).collect()
}

/// The baseline has half of each sentence right.
fn beside_baseline(candidate: &str) -> Folder {
    let baseline = system(|at, _| json!(format!("ferry {at} left the")));
    Folder::with(&[("old.jsonl", &baseline), ("new.jsonl", candidate)])
}

#[track_caller]
fn failures(folder: &Folder, flags: &str) -> Vec<String> {
    let run = folder.run(&format!("compare old.jsonl new.jsonl -m wer --json {flags}"));
    let report: Value = serde_json::from_str(&run.out).expect(&run.err);
    let failures: Vec<String> = serde_json::from_value(report["gate_failures"].clone()).unwrap();
    assert_eq!(run.code, Some((!failures.is_empty()).into()));
    failures
}

#[test]
fn a_better_score_does_not_excuse_worse_health() {
    let folder = beside_baseline(&system(|at, right| json!(if at < 20 { "" } else { &right })));
    let expected =
        "new.jsonl: empty is 20.00, significantly worse than the baseline's 0.00 (p ≤ 0.0001)";
    assert_eq!(failures(&folder, "--fail-if-worse"), [expected]);
    assert_eq!(failures(&folder, "--gate empty.max=5%").len(), 1);
    assert_eq!(failures(&folder, "--gate empty.max_loss=20%").len(), 0);
    let comment = folder.run("compare old.jsonl new.jsonl --fail-if-worse --table-format markdown");
    assert!(comment.out.contains("empty is 20.00"), "{}", comment.out);

    let folder = beside_baseline(&system(|at, right| json!(if at < 2 { "" } else { &right })));
    assert_eq!(failures(&folder, "--fail-if-worse").len(), 0);
}

#[test]
fn a_better_score_does_not_excuse_a_worse_group() {
    let folder =
        beside_baseline(&system(|at, right| json!(if at % 5 == 3 { "no" } else { &right })));
    assert_eq!(failures(&folder, "--fail-if-worse").len(), 0);
    let found = failures(&folder, "--fail-if-worse --group-by topic");
    assert!(found.len() == 1 && found[0].contains("wer in group \"t3\" is 100.00"), "{found:?}");
    let too_few =
        "compare old.jsonl new.jsonl -m wer --fail-if-worse --group-by topic --resamples 100";
    folder.refuses(too_few, &["could never fail", "--resamples"]);
}

#[test]
fn skipped_segments_count_against_the_candidate() {
    let lacking =
        |count| beside_baseline(&system(|at, right| json!((at >= count).then_some(right))));
    let folder = lacking(30);
    for gate in ["--fail-if-worse", "--gate wer.max=0.1"] {
        let found = failures(&folder, &format!("--missing skip {gate}"));
        assert!(found.len() == 1 && found[0].contains("coverage is 70.00"), "{found:?}");
    }
    assert_eq!(
        failures(&folder, "--missing skip --fail-if-worse --gate coverage.min=70%").len(),
        0
    );
    assert_eq!(failures(&folder, "--missing skip --gate coverage.max_loss=5%").len(), 1);
    assert_eq!(folder.run("wer new.jsonl --missing skip --gate coverage.min=0.9").code, Some(1));
    assert_eq!(failures(&lacking(3), "--missing skip --fail-if-worse").len(), 0);
    // What the baseline lacks too is not the candidate's fault.
    folder.write("old.jsonl", system(|at, right| json!((at >= 30).then_some(right))));
    assert_eq!(failures(&folder, "--missing skip --fail-if-worse").len(), 0);
}

#[test]
fn null_samples_count_against_coverage() {
    let folder = beside_baseline(&system(|_, right| json!([right, null, null, null])));
    let run = folder.run("health new.jsonl --missing skip --gate coverage.min=90%");
    assert!(run.err.contains("coverage is 25.00"), "{}", run.err);
}

#[test]
fn faults_that_come_with_one_document_are_one_event() {
    let folder =
        beside_baseline(&system(|at, right| json!(if at / 10 == 1 { "" } else { &right })));
    assert_eq!(failures(&folder, "--fail-if-worse").len(), 1);
    assert_eq!(failures(&folder, r"--fail-if-worse --cluster-by id:^(\d)").len(), 0);
}

#[test]
fn a_percent_sign_means_points_wherever_a_bound_is_written() {
    let folder = beside_baseline(&system(|_, _| json!("a b c d e f g h i j k l")));
    assert_eq!(failures(&folder, "--gate wer.max=150% --gate wer.max_loss=100%").len(), 0);
    folder.write("gates.toml", "[gates]\nwer = { max = '149.5%', max_loss = '0.5%' }\n");
    let found = failures(&folder, "--config gates.toml");
    assert!(found[0].ends_with("not at most 149.50") && found[1].ends_with("more than 0.50"));
    for (gate, words) in [
        ("wer.max_loss=0.5", "write 0.005 or 0.5%"),
        ("bleu.min=130%", "could never pass"),
        ("wer.max=half", "takes a number"),
    ] {
        folder.refuses(&format!("compare old.jsonl new.jsonl -m wer,bleu --gate {gate}"), &[words]);
    }
}

#[test]
fn skipped_queries_count_against_a_run() {
    let lines = |count, rest: &str| String::from_iter((0..count).map(|n| format!("q{n} {rest}\n")));
    let folder = Folder::with(&[
        ("qrels.txt", &lines(40, "0 a 1")),
        ("old.run", &lines(40, "Q0 a 1 0.9 x")),
        ("new.run", &lines(30, "Q0 a 1 0.9 x")),
    ]);
    let gated = |files: &str, gate: &str| {
        folder.run(&format!("retrieval {files} -r qrels.txt --missing-queries skip {gate}"))
    };
    let worse = "--measures mrr --compare --fail-if-worse";
    let run = gated("old.run new.run", worse);
    assert_eq!(run.code, Some(1));
    assert!(run.err.contains("new.run: coverage is 75.00"), "{}", run.err);
    assert_eq!(gated("new.run old.run", worse).code, Some(0));
    assert_eq!(gated("new.run", "--gate coverage.min=80%").code, Some(1));
}
