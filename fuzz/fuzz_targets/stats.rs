//! Saved statistics are refused, or can be merged, scored and saved again.
#![no_main]

use std::sync::Arc;

use serde_json::Value;
use textgauge::classification::{
    ClassScoresConfig, ClassifyConfig, EntityConfig, Evaluated, LabelLists, Run, ScoreTable,
};
use textgauge::lm::{NgramModel, PerplexityConfig, Scorer};
use textgauge::{
    Batch, Fingerprint, Keep, Measured, Metric, Shard, System, Threads, measured, registry,
};
use textgauge_fuzz::{Input, check_explained, damage, measure, stays_in_folder};

const HYPOTHESES: [&str; 3] = ["the cats sat on a mat", "a dog", "猫"];
const REFERENCES: [&str; 3] = ["the cat sat on the mat", "a big dog", "猫 a"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut input = Input::new(bytes, 2);
    let instructions = input.take_part();
    let text = input.files().remove(0);
    let Some(whole) = (if text.is_empty() { saved_run(&mut input) } else { Some(text) }) else {
        return;
    };
    let Ok(mut saved) = serde_json::from_slice::<Value>(&whole) else { return };
    let Some(systems) = saved.pointer_mut("/content/systems") else { return };
    damage(systems, instructions);
    let Some(mut shard) = load(&mut saved, "one") else { return };
    check(&shard);
    let others =
        [load(&mut saved, "another"), load(&mut serde_json::from_slice(&whole).unwrap(), "whole")];
    for other in others.iter().flatten() {
        if shard.merge(other).is_err() {
            return;
        }
        check(&shard);
    }
});

/// Loads a file as that of `source`, with the checksum that its content has now.
fn load(saved: &mut Value, source: &str) -> Option<Shard> {
    let content = saved["content"].as_object_mut()?;
    content.insert("sources".into(), [source].into());
    let summed = ["sources", "notes", "systems"].map(|field| content.get(field));
    let checksum = xxhash_rust::xxh3::xxh3_128(&serde_json::to_vec(&summed).unwrap());
    content.insert("checksum".into(), format!("{checksum:032x}").into());

    for system in content["systems"].as_array()? {
        for metric in system["metrics"].as_array()? {
            stays_in_folder(&metric[0].as_str()?.parse().ok()?).then_some(())?;
        }
    }
    Shard::parse(&saved.to_string(), "saved").ok()
}

fn check(shard: &Shard) {
    for system in &shard.systems {
        check_explained(&system.scores().unwrap_or_default());
    }
    shard.write(Vec::new()).unwrap();
}

/// What a run of any metric saves.
fn saved_run(input: &mut Input) -> Option<Vec<u8>> {
    fn erased(evaluated: Evaluated<impl Metric>) -> Box<dyn Measured> {
        measured(Arc::new(evaluated.metric), evaluated.measurements)
    }
    let (gold, run) = ([0, 1, 2, 1][..].into(), Run::default());
    let sets = [vec![0, 1], vec![], vec![2]];
    let measured = match input.number(0..=15) {
        0 => erased(
            input
                .config::<ClassifyConfig>()?
                .measure(&gold, &[0, 2, 2, 1][..].into(), &run)
                .ok()?,
        ),
        1 => erased(
            input
                .config::<ClassifyConfig>()?
                .measure(&sets[..].into(), &sets[..].into(), &run)
                .ok()?,
        ),
        2 => {
            let scores = [0.5, 0.3, 0.2].repeat(4);
            let scores = ScoreTable::new(scores[..].into(), 3).unwrap();
            erased(input.config::<ClassScoresConfig>()?.measure(&gold, &scores, &run).ok()?)
        }
        3 => {
            let [gold, tags] = [["B-X", "I-X", "B-Y"], ["I-X", "O", "B-Y"]]
                .map(|tags| LabelLists::from_texts(&[tags]));
            erased(input.config::<EntityConfig>()?.measure(&gold, &tags, Keep::NOTHING).ok()?)
        }
        4 => {
            let model = NgramModel::train(&REFERENCES, 2).unwrap();
            let scorer = Scorer::new(&model, &input.config::<PerplexityConfig>()?).ok()?;
            measured(
                Arc::new(scorer.metric()),
                scorer.measure(&HYPOTHESES, Keep::NOTHING, Threads::ONE).ok()?,
            )
        }
        _ => {
            let names: Vec<_> = registry::text_metrics().map(|entry| entry.name).collect();
            measure(&input.text_metric(&names)?, &Batch::pair(&HYPOTHESES, &REFERENCES).unwrap())
                .ok()?
        }
    };
    let (system, mut saved) =
        (System { name: "system".into(), measured: vec![measured] }, Vec::new());
    Shard::new(vec![system], Fingerprint::default()).ok()?.write(&mut saved).unwrap();
    // What was saved always loads, and the checksum is still made as it is here.
    load(&mut serde_json::from_slice(&saved).unwrap(), "whole").unwrap();
    Some(saved)
}
