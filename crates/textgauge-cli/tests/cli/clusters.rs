//! Documents, speakers and problems that are resampled whole.

use serde_json::{Value, json};

use crate::support::Folder;

/// Eight segments from each of so many speakers, every third of whom is always misheard.
fn folder(speakers: usize) -> Folder {
    let record = |n: usize| {
        let speaker = n % speakers;
        let heard = if speaker.is_multiple_of(3) { "a fairy" } else { "a ferry" };
        let record = json!({
            "id": format!("s{speaker}-{n}"), "speaker": format!("s{speaker}"), "half": speaker % 2,
            "prediction": heard, "reference": "a ferry",
        });
        format!("{record}\n")
    };
    let records: String = (0..8 * speakers).map(record).collect();
    Folder::with(&[("old.jsonl", &records.replace("fairy", "ferry")), ("new.jsonl", &records)])
}

fn width(result: &Value) -> f64 {
    result["ci"][1].as_f64().unwrap() - result["ci"][0].as_f64().unwrap()
}

fn first(folder: &Folder, command: &str) -> Value {
    folder.json(&format!("{command} --ci --resamples 200"))["results"][0].take()
}

#[test]
fn a_field_with_a_usual_name_gives_clusters_unless_it_is_turned_off() {
    let folder = folder(24);
    for command in
        ["wer new.jsonl", "classify new.jsonl --gold-field reference --pred-field prediction"]
    {
        let usual = first(&folder, command);
        let singly = first(&folder, &format!("{command} --cluster-by none"));
        assert_eq!((&usual["clusters"], &singly["clusters"]), (&json!(24), &Value::Null));
        assert!(width(&usual) > 2.5 * width(&singly));
        for named in ["speaker", "id:^([^-]+)-"] {
            assert_eq!(first(&folder, &format!("{command} --cluster-by {named}")), usual);
        }
    }
    assert!(folder.run("wer new.jsonl --ci").out.contains("speaker"));
}

#[test]
fn few_clusters_and_presets_need_the_flag() {
    for (speakers, flags) in [(19, ""), (24, "--preset jiwer")] {
        let folder = folder(speakers);
        let command = format!("wer new.jsonl {flags}");
        assert!(first(&folder, &command)["clusters"].is_null());
        assert!(
            folder.json(&format!("{command} --ci"))["notes"]
                .to_string()
                .contains("--cluster-by speaker")
        );
        assert_eq!(
            first(&folder, &format!("{command} --cluster-by speaker"))["clusters"],
            speakers
        );
    }
}

#[test]
fn tests_swap_whole_clusters_also_in_groups() {
    let folder = folder(12);
    let candidate = |flags: &str| {
        let command = format!("compare old.jsonl new.jsonl -m wer --resamples 999 {flags}");
        folder.json(&command)["results"][1].take()
    };
    let p_value = |result: &Value| result["p_value"].as_f64().unwrap();
    assert!(p_value(&candidate("")) < 0.01);
    // Four speakers differ, two in each half, and as large a gap needs all of them on one side.
    let clustered = candidate("--cluster-by speaker --group-by half");
    assert!((p_value(&clustered) - 0.125).abs() < 0.04);
    assert!((p_value(&clustered["groups"][0]) - 0.5).abs() < 0.06);
    // Within one speaker there are only segments to draw.
    assert!(p_value(&candidate("--cluster-by speaker --group-by speaker")["groups"][0]) < 0.03);
    folder.refuses(
        "compare old.jsonl new.jsonl -m wer --cluster-by half --fail-if-worse",
        &["never fail"],
    );
}

#[test]
fn clusters_that_would_do_nothing_are_refused() {
    let folder = folder(3);
    folder.refuses("wer new.jsonl --cluster-by speaker", &["--cluster-by", "--ci"]);
    folder.refuses("wer new.jsonl --ci --cluster-by speakers", &["speakers"]);
}
