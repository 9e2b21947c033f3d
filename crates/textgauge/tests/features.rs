//! A cargo feature that is off gives an error that names it. `.ci/features` runs this with the
//! overlap family alone.

#![cfg(all(feature = "overlap", not(any(feature = "edit", feature = "jieba"))))]

use textgauge::io::{Corpus, Format, ReadOptions};
use textgauge::{Result, Settings, fit};

fn build(metrics: &[&str], presets: &[&str], option: Option<&str>) -> Result<usize> {
    let owned = |names: &[&str]| names.iter().map(|&name| name.into()).collect();
    let mut settings =
        Settings { metrics: owned(metrics), presets: owned(presets), ..Settings::default() };
    option.into_iter().try_for_each(|option| settings.assign(option))?;
    Ok(settings.build()?.len())
}

#[track_caller]
fn needs<T>(feature: &str, outcome: Result<T>) {
    let error = outcome.err().expect("it must be refused").to_string();
    let named = error.split_once("cargo feature").is_some_and(|(_, rest)| rest.contains(feature));
    assert!(named, "{error}");
}

#[test]
fn a_family_that_is_off_is_named() {
    for (feature, metric) in [("edit", "wer"), ("semantic", "cider"), ("neural", "bertscore")] {
        needs(feature, build(&[metric], &[], None));
    }
    needs("edit", build(&[], &["jiwer"], None));
    needs("neural", build(&[], &["bert-score"], None));
    needs("semantic", fit::in_parts("cider"));
}

#[test]
fn a_preset_does_not_leave_metrics_out() {
    needs("semantic", build(&[], &["coco"], None));
    assert_eq!(build(&["bleu"], &["coco"], None).unwrap(), 1);
}

#[test]
fn jieba_has_no_stand_in() {
    for metric in ["bleu", "rouge", "nist", "gleu", "distinct", "self_bleu"] {
        needs("jieba", build(&[metric], &[], Some(&format!("{metric}.tokenize=jieba"))));
    }
    needs("jieba", build(&[], &["llama-factory"], None));
}

#[test]
fn a_format_that_is_off_is_named() {
    let any_file = [concat!(env!("CARGO_MANIFEST_DIR"), "/README.md").into()];
    for (feature, format) in [("parquet", Format::Parquet), ("xlsx", Format::Xlsx)] {
        let options = ReadOptions { format: Some(format), ..ReadOptions::default() };
        needs(feature, Corpus::open(&any_file, &[], &options));
    }
}
