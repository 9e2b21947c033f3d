//! Times each kernel on generated text.

use std::hint::black_box;
use std::time::Duration;

use criterion::Criterion;

use textgauge_edit::*;

/// A small generator, so that every run sees the same text.
struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as usize % limit
    }

    fn letters(&mut self, len: usize) -> String {
        (0..len).map(|_| char::from(b'a' + self.below(26) as u8)).collect()
    }

    /// `items` with about `percent` in a hundred dropped, replaced or added to.
    fn garble<'a>(&mut self, items: &[&'a str], percent: usize) -> Vec<&'a str> {
        let mut garbled = Vec::new();
        for &item in items {
            let other = items[self.below(items.len())];
            match self.below(300) / percent {
                0 => {}
                1 => garbled.push(other),
                2 => garbled.extend([item, other]),
                _ => garbled.push(item),
            }
        }
        garbled
    }
}

fn borrow(texts: &[String]) -> Vec<&str> {
    texts.iter().map(String::as_str).collect()
}

fn words(c: &mut Criterion, random: &mut Random, words: &[&str]) {
    let typos: Vec<_> =
        words.iter().map(|word| random.garble(&symbols(word, false), 15).concat()).collect();
    let (typos, run) = (borrow(&typos), Control::from(Threads::ONE));
    let mut cells = vec![0; 200 * words.len()];
    c.bench_function("word pairs", |b| {
        b.iter(|| {
            typos.iter().zip(words).map(|(typo, word)| levenshtein(typo, word)).sum::<usize>()
        });
    });
    c.bench_function("matrix", |b| {
        b.iter(|| Comparer::default().distance_matrix(&typos[..200], words, &mut cells, run));
    });
    let build = || Dictionary::from_words(words.iter().copied()).unwrap();
    c.bench_function("dictionary/build", |b| b.iter(build));
    let (dictionary, config) = (build(), SearchConfig { top: Some(1), ..Default::default() });
    c.bench_function("dictionary/search", |b| {
        b.iter(|| dictionary.search_each(&typos[..2000], &config, run, &mut |_| Ok(())));
    });
}

fn long_pairs(c: &mut Criterion, random: &mut Random) {
    let text = random.letters(100_000);
    for percent in [1, 20] {
        let other = random.garble(&symbols(&text, false), percent).concat();
        c.bench_function(&format!("long pair/distance/{percent}%"), |b| {
            b.iter(|| levenshtein(black_box(&text), &other))
        });
        c.bench_function(&format!("long pair/align/{percent}%"), |b| {
            b.iter(|| align(black_box(&text), &other))
        });
    }
}

fn error_rate<C: TextConfig>(c: &mut Criterion, batch: &Batch) {
    let metric = C::default().build().unwrap();
    c.bench_function(C::NAME, |b| {
        b.iter(|| score_batch(&metric, batch, Keep::NOTHING, Threads::ONE))
    });
}

fn main() {
    let mut c = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    let mut random = Random(1);
    let vocabulary: Vec<_> = (0..20_000).map(|n| random.letters(3 + n % 11)).collect();
    let vocabulary = borrow(&vocabulary);
    words(&mut c, &mut random, &vocabulary);
    long_pairs(&mut c, &mut random);

    let sentences = || vocabulary.chunks(20);
    let references: Vec<_> = sentences().map(|words| words.join(" ")).collect();
    let hypotheses: Vec<_> = sentences().map(|words| random.garble(words, 20).join(" ")).collect();
    let batch = Batch::pair(&hypotheses, &references).unwrap();
    error_rate::<WerConfig>(&mut c, &batch);
    error_rate::<CerConfig>(&mut c, &batch);
    error_rate::<TerConfig>(&mut c, &batch);
    c.final_summary();
}
