//! The tables of several systems or groups, on a terminal and as Markdown and LaTeX.

use serde_json::json;

use crate::support::Folder;

/// Five systems in runs/, of which the first is the second best.
fn folder() -> Folder {
    let text = |wrong_every: usize| -> String {
        let line = |n: usize| {
            let verb = if n % wrong_every == 1 { "misses" } else { "leaves" };
            let reference = format!("ferry {n} leaves the harbour at noon");
            let prediction = reference.replace("leaves", verb);
            let topic = ["早", "late"][n / 30];
            format!(
                "{}\n",
                json!({ "prediction": prediction, "reference": reference, "topic": topic })
            )
        };
        (0..60).map(line).collect()
    };
    let folder = Folder::with(&[]);
    std::fs::create_dir(folder.path("runs")).unwrap();
    for (name, wrong_every) in [("base", 4), ("big_1", 60), ("c", 2), ("d", 2), ("e", 3)] {
        folder.write(&format!("runs/test.{name}.jsonl"), text(wrong_every));
    }
    folder
}

const FIVE: &str = "compare runs/test.base.jsonl runs/test.big_1.jsonl runs/test.c.jsonl \
                    runs/test.d.jsonl runs/test.e.jsonl -m bleu,chrf,wer";

#[test]
fn five_systems_and_three_metrics_fit_one_screen() {
    let out = folder().run(FIVE).out;
    let table: Vec<_> = out.lines().take_while(|line| !line.is_empty()).collect();
    let names: Vec<_> = table.iter().filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(names, ["system", "base", "big_1", "c", "d", "e"], "{out}");
    assert!(table.iter().all(|line| line.chars().count() <= 80), "{out}");
    assert!(out.lines().count() <= 24, "{out}");
    let marks = |line: &str| ['*', '†', '‡'].map(|mark| line.matches(mark).count());
    assert_eq!(marks(table[2]), [3, 3, 0], "{out}");
    assert_eq!(marks(table[5])[..2], [0, 0], "{out}");
}

#[test]
fn markup_has_a_row_for_each_system() {
    let folder = folder();
    let markdown = folder.run(&format!("{FIVE} --table-format markdown")).out;
    assert!(markdown.starts_with("| system | bleu | chrf | wer ↓ |\n"), "{markdown}");
    assert!(markdown.contains("\n| big_1 | **"), "{markdown}");
    let latex = folder.run(&format!("{FIVE} --table-format latex")).out;
    assert!(latex.contains(r"System & BLEU & chrF & WER $\downarrow$ \\"), "{latex}");
    assert!(latex.contains("\nbig\\_1 & \\textbf{"), "{latex}");
}

#[test]
fn a_p_value_that_no_resample_reached_is_a_bound() {
    let out =
        folder().run("compare runs/test.big_1.jsonl runs/test.c.jsonl -m wer --resamples 999").out;
    assert!(out.contains("p<0.001\n"), "{out}");
}

#[test]
fn a_leaderboard_in_latex_has_ranks_its_method_and_a_heading_for_each_group() {
    let command = FIVE.replace("compare", "leaderboard") + " --group-by topic --resamples 500";
    let latex = folder().run(&format!("{command} --table-format latex")).out;
    for part in [
        "\nRank & System & BLEU",
        "\n1 & big\\_1 & ",
        "Rows are ranked by BLEU.",
        r"\emph{late (30 segments)}",
    ] {
        assert!(latex.contains(part), "{part} is not in {latex}");
    }
    assert!(latex.lines().any(|line| line.starts_with(r"\caption") && line.contains("Method: ")));
}

#[test]
fn the_groups_of_one_system_are_rows() {
    let out = folder().run("score runs/test.c.jsonl -m bleu,chrf --group-by topic").out;
    let names: Vec<_> = out.lines().take(4).filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(names, ["group", "早", "late", "all"], "{out}");
}

#[test]
fn examples_follow_only_when_asked_for_with_the_source_and_the_reference_that_matched() {
    let folder = Folder::with(&[
        ("source.txt", "渡轮走了\n"),
        ("first.txt", "the ferry has left\n"),
        ("second.txt", "our boat is gone\n"),
        ("new.txt", "our boat was gone\n"),
    ]);
    let command =
        "compare first.txt new.txt -r first.txt -r second.txt --source source.txt -m chrf";
    assert!(!folder.run(command).out.contains("boat"));
    let out = folder.run(&format!("{command} --examples 1")).out;
    assert!(out.starts_with("system"), "{out}");
    assert!(out.contains("source     渡轮走了\n    reference  our boat is gone\n"), "{out}");
}

#[test]
fn the_examples_of_one_system_follow_its_scores_too() {
    let out = folder().run("chrf runs/test.c.jsonl --examples 1").out;
    assert!(out.starts_with("system") && out.contains("scores worst in chrf"), "{out}");
}
