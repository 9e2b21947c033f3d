//! Large texts made from small ones.

use std::collections::HashMap;
use std::fmt::Write;

/// About `bytes` of new sentences with the words and phrases of `source`.
///
/// It copies a few words, then jumps to another place where the last of them occurs. Each `<unk>`
/// becomes one of a million words with Zipf's frequencies, so the vocabulary grows as in real text.
pub(super) fn recombined(source: &str, bytes: usize, mut seed: u64) -> String {
    const CHANCE_OF_A_JUMP: f64 = 0.4;
    let words: Vec<_> = source.split_ascii_whitespace().collect();
    let mut places = HashMap::<_, Vec<_>>::new();
    words.iter().enumerate().for_each(|(at, &word)| places.entry(word).or_default().push(at));
    let places: Vec<_> = words.iter().map(|word| &places[word]).collect();
    let mut random = || {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (seed >> 11) as f64 / (1u64 << 53) as f64
    };
    let (mut text, mut at) = (String::with_capacity(bytes), 0);
    while text.len() < bytes || !text.ends_with('\n') {
        at = (at + 1) % words.len();
        match words[at] {
            "<unk>" => write!(text, "w{:x}", 1e6f64.powf(random()) as u64)
                .expect("a string takes any text"),
            word => text.push_str(word),
        }
        text.push(if words[at] == "." { '\n' } else { ' ' });
        if random() < CHANCE_OF_A_JUMP {
            at = places[at][(random() * places[at].len() as f64) as usize];
        }
    }
    text
}

/// `text` over and over, for about `bytes`.
pub(super) fn repeated(text: &str, bytes: usize) -> String {
    text.repeat(bytes.div_ceil(text.len()))
}
