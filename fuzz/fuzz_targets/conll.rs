//! CoNLL files and records of tags, under every scheme.
#![no_main]

// The readers are private to the command line, whose dependencies take long to build.
#[expect(dead_code)]
#[path = "../../crates/textgauge-cli/src/commands/classification/cells.rs"]
mod cells;
#[path = "../../crates/textgauge-cli/src/commands/classification/conll.rs"]
mod conll;
#[path = "../../crates/textgauge-cli/src/commands/classification/tokens.rs"]
mod tokens;
/// A few of the names that the command line knows columns by.
mod fields {
    pub(crate) const GOLD: &[&str] = &["gold"];
    pub(crate) const PREDICTED: &[&str] = &["pred"];
    pub(crate) const EITHER: &[&str] = &["label"];
}

use textgauge::Keep;
use textgauge::classification::EntityConfig;
use textgauge::io::Wanted;
use textgauge_fuzz::{Input, check_explained, file};

const FIELDS: [Wanted; 2] = [
    Wanted { what: "gold tags", flag: "", given: None, usual: &[fields::GOLD] },
    Wanted { what: "predicted tags", flag: "", given: None, usual: &[fields::PREDICTED] },
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut input = Input::new(bytes, 2);
    let ending = input.pick(&["conll", "jsonl", "csv"]);
    let files = input.files();
    let Some(config) = input.config::<EntityConfig>() else { return };
    let (options, columns) = (input.read_options(), 3 - files.len());
    let read = |content| {
        let path = file(&format!("tags.{ending}"), content);
        match ending {
            "conll" => conll::read_conll(&path, &options, columns, &config),
            _ => conll::read_records(&path, &options, &FIELDS[..columns], &config),
        }
    };
    let Ok(files) = files.iter().map(read).collect::<Result<Vec<_>, _>>() else { return };
    let (gold, system) = (&files[0], &files[files.len() - 1]);
    let (gold_tags, tags) = (&gold.columns[0], &system.columns[columns - 1]);
    let Ok(measured) = config.measure(gold_tags, tags, Keep::VALUES) else { return };
    let _ = tokens::same_tokens(system, gold);
    measured.report().unwrap();
    let scores = measured.scores().unwrap();
    check_explained(&scores);
    assert!(scores.iter().all(|score| score.score.is_nan() || (0.0..=1.0).contains(&score.score)));

    // Tags that are compared with themselves have no false positives or negatives.
    let same = config.measure(tags, tags, Keep::NOTHING).unwrap().report().unwrap();
    assert!(same.classes.iter().all(|class| class.false_positives + class.false_negatives == 0.0));
});
