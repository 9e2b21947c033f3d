//! METEOR against trying every alignment, and CIDEr and TF-IDF against their formulas.
#![no_main]

#[path = "../../crates/textgauge-semantic/tests/semantic/twins/mod.rs"]
mod twins;

use std::path::PathBuf;
use std::sync::LazyLock;

use textgauge::semantic::{MeteorConfig, MeteorSearch, Stage, cider, tfidf};
use textgauge_fuzz::{Input, file};

const GROUPS: [&[&str]; 5] =
    [&["a", "b"], &["b", "c", "d"], &["d", "e"], &["a", "e", "f"], &["w1", "w2"]];

static SYNONYMS: LazyLock<PathBuf> =
    LazyLock::new(|| file("synonyms.txt", GROUPS.map(|group| group.join(" ")).join("\n")));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut input = Input::new(bytes, 12);
    let (mode, most_bytes) = (input.number(0..=4), input.pick(&[24, 24, 100, 300, 1500]));
    let texts = input.texts(if mode < 2 { most_bytes.min(300) } else { most_bytes });
    let plain: Vec<_> = texts.iter().map(|text| plain_words(text)).collect();
    if mode < 2 {
        use Stage::*;
        let stages = input.pick(&[
            &[Exact, Stem, Synonym][..],
            &[Exact],
            &[Exact, Synonym],
            &[Stem, Synonym],
        ]);
        let (stages, search) = (
            stages.to_vec(),
            input.pick(&[MeteorSearch::Best, MeteorSearch::Best, MeteorSearch::Greedy]),
        );
        let synonyms = stages.contains(&Synonym).then(|| SYNONYMS.clone());
        let config = MeteorConfig { stages, search, synonyms, ..Default::default() };
        return twins::meteor::check_alignment(
            &config,
            &GROUPS,
            &plain[0],
            &plain[plain.len() - 1],
        );
    }
    let segments = plain.chunks(input.number(2..=4)).filter(|texts| texts.len() > 1);
    let segments = segments.filter(|texts| texts[1..].iter().all(|text| !text.trim().is_empty()));
    let (hypotheses, references): (Vec<_>, Vec<_>) =
        segments.map(|texts| (texts[0].clone(), texts[1..].to_vec())).unzip();
    match mode {
        2 if cider(&hypotheses, &references).is_ok() => {
            twins::weights::check_cider(&hypotheses, &references)
        }
        3 if tfidf(&hypotheses, &references).is_ok() => {
            twins::weights::check_tfidf(&hypotheses, &references)
        }
        _ => input.check_any(&["meteor", "cider", "tfidf"], &texts),
    }
});

/// Lower-case words, which every tokenizer cuts alike.
fn plain_words(text: &str) -> String {
    let plain = |c: char| match c {
        ' ' | 'a'..='z' | '0'..='9' | 'é' | 'ж' => c.into(),
        _ => format!(" x{} ", u32::from(c)),
    };
    text.chars().map::<String, _>(plain).collect()
}
