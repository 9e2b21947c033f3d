//! Times one tool on one edit job: edit-worker TOOL JOB FILE FILE

use std::time::Instant;

use serde_json::json;
use symspell_rs::{SymSpell, Verbosity};
use textgauge_edit::{
    Batch, Config, Dictionary, Keep, SearchConfig, TerConfig, TextConfig, Threads, levenshtein,
    score_batch,
};

fn lines(path: &str) -> Vec<String> {
    let text = std::fs::read_to_string(path).expect(path);
    text.trim_start_matches('\u{FEFF}').split_terminator('\n').map(String::from).collect()
}

fn columns(lines: &[String], separator: char) -> Vec<(&str, &str)> {
    lines.iter().map(|line| line.split_once(separator).unwrap()).collect()
}

/// Prints the seconds for each of the `calls` that `work` makes, and the `numbers` of its outcome.
fn report<T>(calls: usize, work: impl FnOnce() -> T, numbers: impl FnOnce(&T) -> Vec<f64>) {
    let started = Instant::now();
    let outcome = work();
    let seconds = started.elapsed().as_secs_f64() / calls as f64;
    println!("{}", json!({ "seconds": seconds, "result": numbers(&outcome) }));
}

fn each_pair(pairs: &[(&str, &str)], distance: impl Fn(&str, &str) -> usize) {
    let sum = || pairs.iter().map(|(a, b)| distance(a, b)).sum::<usize>();
    report(pairs.len(), sum, |&sum| vec![sum as f64]);
}

/// `best` gives the distance and the count of a query's best entry.
fn each_query(queries: &[String], best: impl Fn(&str) -> Option<(usize, u64)>) {
    let sums = |found: &Vec<(usize, u64)>| {
        let (distances, counts): (Vec<_>, Vec<_>) = found.iter().copied().unzip();
        vec![
            found.len() as f64,
            distances.iter().sum::<usize>() as f64,
            counts.iter().sum::<u64>() as f64,
        ]
    };
    report(queries.len(), || queries.iter().filter_map(|query| best(query)).collect(), sums);
}

fn spelling(is_ours: bool, job: &str, pairs: &[String], entries: &[String]) {
    // symspell_rs lower-cases what it is given.
    let queries: Vec<_> =
        columns(pairs, '\t').iter().step_by(10).map(|(typo, _)| typo.to_lowercase()).collect();
    let entries: Vec<(_, u64)> =
        columns(entries, ' ').iter().map(|&(word, count)| (word, count.parse().unwrap())).collect();
    let ours = || Dictionary::new(entries.iter().copied()).unwrap();
    let theirs = || {
        let mut index = SymSpell::new(2, None, 7, 1);
        entries
            .iter()
            .for_each(|&(word, count)| _ = index.create_dictionary_entry(word, count as usize));
        index
    };
    match (job, is_ours) {
        ("index", true) => report(1, ours, |index| vec![index.len() as f64]),
        ("index", false) => report(1, theirs, |index| vec![index.get_dictionary_size() as f64]),
        (_, true) => {
            let (index, config) = (ours(), SearchConfig { top: Some(1), ..Default::default() });
            each_query(&queries, |query| {
                index
                    .search(query, &config)
                    .unwrap()
                    .first()
                    .map(|near| (near.distance, near.count))
            });
        }
        (_, false) => {
            let index = theirs();
            each_query(&queries, |query| {
                let found = index.lookup(query, Verbosity::Top, 2, &None, None, false);
                found.first().map(|near| (near.distance, near.count as u64))
            });
        }
    }
}

fn main() {
    let args: Vec<_> = std::env::args().collect();
    let (tool, job, first, second) = (&*args[1], &*args[2], lines(&args[3]), lines(&args[4]));
    match (job, tool) {
        ("pair", "textgauge") => each_pair(&columns(&first, '\t'), levenshtein),
        ("pair", "strsim") => each_pair(&columns(&first, '\t'), strsim::levenshtein),
        ("pair", _) => each_pair(&columns(&first, '\t'), |a, b| {
            rapidfuzz::distance::levenshtein::distance(a.chars(), b.chars())
        }),
        ("ter", "textgauge") => {
            let score = || {
                let metric = TerConfig::preset("sacrebleu")?.build()?;
                score_batch(&metric, &Batch::pair(&first, &second)?, Keep::NOTHING, Threads::ONE)
            };
            report(1, score, |systems| vec![systems.as_ref().unwrap()[0]["ter"].score]);
        }
        ("ter", _) => {
            let sets = [second];
            report(
                1,
                || sacrebleu_rs::Ter::default().corpus_score(&first, &sets),
                |ter| vec![ter.score / 100.0],
            );
        }
        _ => spelling(tool == "textgauge", job, &first, &second),
    }
}
