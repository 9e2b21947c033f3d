//! CoNLL files and records of tags under every scheme, lists of entities, and segmented text.
#![no_main]

use textgauge::classification::EntityConfig;
use textgauge::io::{ColumnFiles, Demand};
use textgauge::{Keep, RecordConfig};
use textgauge_fuzz::{Input, check_explained, file};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut input = Input::new(bytes, 2);
    let ending = input.pick(&["conll", "jsonl", "csv"]);
    let contents = input.files();
    let Some(config) = input.config::<EntityConfig>() else { return };
    let mut paths = (0..).zip(&contents).map(|(at, it)| file(&format!("tags-{at}.{ending}"), it));
    let files = ColumnFiles {
        systems: Vec::from_iter(paths.next()),
        gold: paths.next(),
        options: input.read_options(),
        ..ColumnFiles::default()
    };
    let demand = Demand {
        columns: config.columns(),
        has_label_sets: false,
        check_tag: &|tag| config.check_tag(tag),
        keeps_ids: true,
        progress: &|_, _| Ok(()),
    };
    let _ = files.read(&demand, |_, columns| {
        let Ok(tags) = columns.tags("pred") else {
            check_explained(&config.score_columns(columns)?);
            return Ok(());
        };
        let measured = config.measure(columns.tags("gold")?, tags, Keep::VALUES)?;
        measured.report().unwrap();
        let scores = measured.scores().unwrap();
        check_explained(&scores);
        assert!(scores.iter().all(|it| it.score.is_nan() || (0.0..=1.0).contains(&it.score)));

        // Tags that are compared with themselves have no false positives or negatives.
        let same = config.measure(tags, tags, Keep::NOTHING).unwrap().report().unwrap();
        assert!(same.classes.iter().all(|it| it.false_positives + it.false_negatives == 0.0));
        Ok(())
    });
});
