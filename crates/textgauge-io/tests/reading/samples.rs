//! Every sample holds the same six segments.

use textgauge_io::{Format, ReadOptions};

use crate::support::{flag, read, sample};

#[track_caller]
fn assert_same(hypotheses: &str, references: Option<&str>, options: &ReadOptions) {
    let text = |name| std::fs::read_to_string(sample(name)).unwrap();
    let (hyp, refs) = (text("hyp.txt"), text("ref.txt"));
    let expected: Vec<_> = hyp
        .lines()
        .zip(refs.lines())
        .map(|(h, r)| (vec![h.to_owned()], vec![r.to_owned()]))
        .collect();
    let found = read(&[sample(hypotheses)], references.map(sample).as_slice(), options).unwrap();
    assert_eq!(found.segments, expected, "{hypotheses}");
    assert_eq!(found.warnings, [], "{hypotheses}");
}

#[test]
fn files_that_hold_both_sides_need_no_option() {
    let binary =
        [("sheet.xlsx", cfg!(feature = "xlsx")), ("table.parquet", cfg!(feature = "parquet"))];
    let text = [
        "llama-factory.jsonl",
        "ms-swift.jsonl",
        "opencompass.json",
        "lm-eval.jsonl",
        "fairseq.out",
        "plain.csv",
        "excel-semicolon.csv",
        "excel-unicode.txt",
    ];
    for name in text.into_iter().chain(binary.iter().filter(|file| file.1).map(|file| file.0)) {
        assert_same(name, None, &ReadOptions::default());
        assert_same(name, Some("ref.txt"), &ReadOptions::default());
        assert_same("hyp.txt", Some(name), &ReadOptions::default());
    }
}

#[test]
fn pairs_of_files_need_no_option() {
    for (hypotheses, references) in [
        ("hyp.txt", "ref.txt"),
        ("hyp.txt.gz", "ref.txt"),
        ("notepad.hyp.txt", "ref.txt"),
        ("powershell.hyp.txt", "ref.txt"),
        ("by-id.hyp.jsonl", "by-id.ref.jsonl"),
        ("by-id.hyp.jsonl", "plain.csv"),
        ("coco.results.json", "coco.annotations.json"),
        ("sclite.hyp.trn", "sclite.ref.trn"),
        ("hyp.txt", "wmt.xml"),
    ] {
        assert_same(hypotheses, Some(references), &ReadOptions::default());
    }
}

#[test]
fn files_that_need_an_option_name_it() {
    let default = ReadOptions::default;
    let nested = ReadOptions {
        hyp_field: Some("out.choices.0.text".into()),
        ref_fields: vec!["doc.answers".into()],
        ..default()
    };
    let kaldi = ReadOptions { format: Some(Format::Kaldi), ..default() };
    let gbk = ReadOptions { encoding: Some("gbk".into()), ..default() };
    for (hypotheses, references, options, named) in [
        ("nested.jsonl", None, nested, ["--hyp-field", "out.choices.0.text"]),
        ("kaldi.hyp.txt", Some("kaldi.ref.txt"), kaldi, ["--format kaldi", "--format lines"]),
        ("excel-gbk.csv", None, gbk, ["--encoding", "line 1:"]),
    ] {
        assert_same(hypotheses, references, &options);
        let error = read(&[sample(hypotheses)], references.map(sample).as_slice(), &default());
        let error = error.unwrap_err().worded(flag).to_string();
        assert!(named.iter().all(|part| error.contains(part)), "{error}");
    }
}

#[test]
fn the_notes_say_which_fields_were_read() {
    let path = sample("llama-factory.jsonl");
    let found = read(std::slice::from_ref(&path), &[], &ReadOptions::default()).unwrap();
    let name = path.display().to_string();
    let fields = r#"(LLaMA-Factory): hypotheses from "predict", references from "label""#;
    assert_eq!(found.notes, [format!("{name} {fields}")]);
    assert_eq!(found.systems, [name]);
}
