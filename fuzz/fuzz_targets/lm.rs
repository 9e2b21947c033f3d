//! Training and scoring n-gram models, against the textbook formulas.
#![no_main]

#[path = "../../crates/textgauge-lm/tests/lm/twins.rs"]
mod twins;

use textgauge::lm::{PerplexityConfig, Scorer, Smoothing, Tokenize, TrainConfig};
use textgauge::{Keep, Threads};
use textgauge_fuzz::{Input, check_explained};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut input = Input::new(bytes, 2);
    if input.flag() { any_options(&mut input) } else { against_the_textbook(&mut input) }
});

fn against_the_textbook(input: &mut Input) {
    use Smoothing::*;
    let (order, smoothing) = (input.number(1..=6), input.pick(&[KneserNey, WittenBell, Mle, AddK]));
    let k = if smoothing == AddK { input.pick(&[1.0, 0.25, 1e-6]) } else { 1.0 };
    let mut prune: Vec<_> = (0..input.number(0..=3)).map(|_| input.number(0..=2) as u32).collect();
    prune.sort_unstable();
    let tokenize = Tokenize::Whitespace;
    let config = TrainConfig { order, smoothing, k, prune, tokenize, ..TrainConfig::default() };

    // The textbook knows no written markers, and the scorer refuses Chinese without spaces.
    let is_plain = |c: char| c == ' ' || c == '\n' || c.is_ascii_graphic() || "éж😀".contains(c);
    let plain =
        |text: &String| text.replace(|c| !is_plain(c), "").replace("s>", "").replace("K>", "");
    let texts: Vec<_> = input.texts(300).iter().map(plain).collect();
    let lines: Vec<_> = texts[0].lines().collect();
    let is_marked = texts.iter().any(|text| text.contains("s>") || text.contains("K>"));
    if config.check().is_ok() && !texts[0].trim().is_empty() && !is_marked {
        let tests: Vec<_> = texts[texts.len() - 1].lines().take(2).collect();
        twins::check_probabilities(&config, &lines, &tests);
    }
}

fn any_options(input: &mut Input) {
    let Some(config) = input.config::<TrainConfig>() else { return };
    let texts = input.texts(6000);
    let lines = |at: usize| texts[at].split('\n').collect::<Vec<_>>();
    let Ok((model, _)) = config.train(&lines(0), Threads::ONE) else { return };
    assert_eq!(twins::from_arpa(twins::to_arpa(&model)).unwrap().hash(), model.hash());

    let Some(config) = input.config::<PerplexityConfig>() else { return };
    let Ok(scorer) = Scorer::new(&model, &config) else { return };
    let Ok(measured) = scorer.measure(&lines(texts.len() - 1), Keep::NOTHING, Threads::ONE) else {
        return;
    };
    let scores = measured.scores(&scorer.metric()).unwrap();
    check_explained(&scores);
    assert!(scores["perplexity"].score.is_nan() || scores["perplexity"].score > 0.9999);
}
