//! Scores of labels, of sets of labels and of a classifier's scores, against their definitions.
#![no_main]

#[path = "../../crates/textgauge-classification/tests/main/twins.rs"]
mod twins;

use textgauge::classification::{
    ClassScoresConfig, ClassifyConfig, Label, Labels, Run, ScoreTable,
};
use textgauge::{Keep, Result, Scores};
use textgauge_fuzz::{Input, check_explained};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut input = Input::new(bytes, 1);
    let packed = input.unpacked(1200).remove(0);
    let rows: &[[u8; 4]] = packed.as_chunks().0;
    if rows.is_empty() {
        return;
    }
    let is_weighted = input.flag();
    // Eighths add up exactly, as the comparisons expect.
    let weight = |byte: u8| if is_weighted { f64::from(byte % 32 + 1) / 8.0 } else { 1.0 };
    let ranked =
        |&[class, low, high, byte]: &[u8; 4]| (class % 2 == 1, score(low, high), weight(byte));
    match input.number(0..=255) {
        0..50 => {
            let spread = input.pick(&[1, -1, 150, 1 << 40]);
            let label = |byte: u8| i64::from(byte % 20) * spread - 1;
            let row = |&[gold, predicted, byte, _]: &[u8; 4]| {
                (label(gold), label(predicted), weight(byte))
            };
            twins::check_labels(&rows.iter().map(row).collect::<Vec<_>>(), is_weighted);
        }
        50..80 => {
            let row = |&[gold, predicted, ..]: &[u8; 4]| [set(gold), set(predicted)];
            twins::check_sets(&rows.iter().map(row).collect::<Vec<_>>());
        }
        80..130 => {
            let rows: Vec<_> = rows.iter().map(ranked).collect();
            twins::check_curves(&rows);
            if !twins::naive_auc(&rows).is_nan() {
                twins::check_partial_area(&rows, input.number(13..=255) as f64 / 255.0);
            }
        }
        130..150 => {
            let row = |&[class, a, b, c]: &[u8; 4]| {
                (usize::from(class % 3), [a, b, c].map(|byte| score(byte, class)))
            };
            twins::check_many_classes(&rows.iter().take(120).map(row).collect::<Vec<_>>());
        }
        150 if rows.len() < 40 => {
            // Enough rows for the radix sort to cut its list.
            let step = input.pick(&[0.0, f64::EPSILON, 1e-5]);
            let nudged = |(at, (class, score, weight)): (i32, twins::Row)| {
                (class, score * (1.0 - step * f64::from(at * 7919 % 70_001)), weight)
            };
            let rows: Vec<_> =
                (0..70_000).zip(rows.iter().map(ranked).cycle()).map(nudged).collect();
            let curves = twins::measure(&ClassScoresConfig::default(), &rows).curves().unwrap();
            twins::check_thresholds(&rows, &curves[0]);
        }
        151..170 => check_answers(&String::from_utf8_lossy(&packed)),
        _ => check_explained(&any_options(&mut input, rows).unwrap_or_default()),
    }
});

/// Each line is a gold label. The answers are those lines as they are, and then with more after them.
fn check_answers(text: &str) {
    let gold: Vec<_> = text.lines().collect();
    let longer: Vec<_> = gold.iter().map(|line| format!("{line} {text}")).collect();
    let config = ClassifyConfig { extract: true, ..Default::default() };
    let run = Run { keep: Keep::VALUES, ..Run::default() };
    for answers in [Labels::from(&gold[..]), Labels::from(&longer[..])] {
        let Ok(measured) = config.measure(&gold[..].into(), &answers, &run) else { return };
        check_explained(&measured.scores().unwrap());
        let classes = measured.report().unwrap().classes;
        assert!(classes.iter().all(|it| it.true_positives + it.false_negatives > 0.0));
    }
}

fn score(low: u8, high: u8) -> f64 {
    const EXTREMES: [f64; 6] = [-0.0, f64::MIN, f64::MAX, 5e-324, -5e-324, 1.0];
    match high {
        0..128 => f64::from(low) / 255.0,
        128..192 => f64::from(i16::from_le_bytes([high, low])),
        192..240 => f64::from_bits(0.5f64.to_bits() + (u64::from(low) << (high - 192))),
        _ => EXTREMES[usize::from(low) % EXTREMES.len()],
    }
}

fn set(bits: u8) -> Vec<i64> {
    (0..8).filter(|bit| bits >> bit & 1 == 1).map(|bit| bit % 7).collect()
}

fn any_options(input: &mut Input, rows: &[[u8; 4]]) -> Result<Scores> {
    const WEIGHTS: [f64; 8] = [1.0, 0.0, 0.1, 1e-30, 5e-324, 1e9, 7e13, 1e300];
    let weights: Vec<_> = rows.iter().map(|row| WEIGHTS[usize::from(row[3] % 8)]).collect();
    let weights = input.flag().then_some(&weights[..]);
    let run = Run { weights, keep: Keep::VALUES, ..Run::default() };
    let classes = input.number(1..=5);
    let label = |byte: u8| match byte {
        ..250 => Label::Int((usize::from(byte) % classes.max(2)) as i64),
        250..252 => Label::Bool(byte == 250),
        _ => ["1", "é", "e\u{301}", "a"][usize::from(byte % 4)].into(),
    };
    let singles = [0, 1].map(|side| rows.iter().map(|row| label(row[side])).collect::<Vec<_>>());
    let sets = [0, 1].map(|side| rows.iter().map(|row| set(row[side])).collect::<Vec<_>>());
    let [gold, predicted]: [Labels; 2] = match input.flag() {
        true => sets.each_ref().map(|side| side[..].into()),
        false => singles.each_ref().map(|side| side[..].into()),
    };
    if input.flag() {
        let config: ClassifyConfig = input.config().unwrap_or_default();
        let measured = config.measure(&gold, &predicted, &run)?;
        measured.report()?;
        return measured.scores();
    }
    let in_row = |row: &[u8; 4]| {
        let row = *row;
        (0..classes).map(move |column| score(row[(column + 1) % 4], row[2]))
    };
    let scores: Vec<_> = rows.iter().flat_map(in_row).collect();
    let config: ClassScoresConfig = input.config().unwrap_or_default();
    config.measure(&gold, &ScoreTable::new(scores[..].into(), classes)?, &run)?.scores()
}
