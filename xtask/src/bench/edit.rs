//! The jobs of distances, error rates, TER and spelling search.

use std::collections::BTreeMap;
use std::fs;

use anyhow::Result;

use super::job::Memory;
use super::{Job, Runner, Workshop};

pub(super) fn jobs(shop: &Workshop) -> Result<Vec<Job>> {
    let (rust, python) = (shop.rust_worker()?, shop.python_worker()?);
    let words = ["edit/misspellings.tsv", "edit/frequency_en.txt"].map(|name| shop.corpus(name));
    let speech = shop.librispeech();
    let news = shop.wmt22("en-de", "Online-W");
    // Workers take the tool, the job and two files.
    let by = |worker: &Runner, tool: &str, job: &str, files: &[String]| {
        worker.args([tool, job]).args(files)
    };
    let contest =
        |name: &str, interface: &str, job: &str, files: &[String], peers: &[(&str, f64)]| {
            let worker = if interface == "Rust" { &rust } else { &python };
            let ours = Job::new(name).through(interface, by(worker, "textgauge", job, files));
            peers.iter().fold(ours, |ours, &(peer, target)| {
                ours.against(peer, by(worker, peer, job, files), target)
            })
        };

    let wer = shop.program()?.args(["wer", "--format", "kaldi", "--json", "--threads", "1"]);

    Ok(vec![
        contest(
            "Levenshtein, 2,000 × 20,000 words",
            "Python",
            "matrix",
            &words,
            &[("rapidfuzz cdist", 4.0)],
        ),
        contest(
            "Levenshtein, 58,927 word pairs",
            "Python",
            "batch",
            &words,
            &[("rapidfuzz cpdist", 2.0)],
        ),
        contest(
            "Levenshtein, one word pair",
            "Rust",
            "pair",
            &words,
            &[("strsim", 2.0), ("the rapidfuzz crate", 1.0)],
        ),
        contest("Levenshtein, one word pair", "Python", "pair", &words, &[("lev-rs", 0.8)]),
        contest(
            "Levenshtein, 100,000 characters, 1% apart",
            "Python",
            "long-1",
            &speech,
            &[("rapidfuzz", 10.0)],
        ),
        contest(
            "Levenshtein, 100,000 characters, 20% apart",
            "Python",
            "long-20",
            &speech,
            &[("rapidfuzz", 2.0)],
        ),
        contest(
            "WER with counts, LibriSpeech",
            "Python",
            "wer",
            &speech,
            &[("werpy", 8.0), ("jiwer", 20.0)],
        )
        .through("program", wer.args([&speech[0], "-r", &speech[1]])),
        contest("TER, German", "Rust", "ter", &news, &[("sacrebleu-rs", 3.0)]),
        contest("TER, German", "Python", "ter", &news, &[("sacrebleu", 140.0)]),
        contest(
            "Spelling, one lookup at distance 2",
            "Rust",
            "lookup",
            &words,
            &[("symspell_rs", 2.0)],
        ),
        contest(
            "Spelling, indexing 82,834 words",
            "Rust",
            "index",
            &words,
            &[("symspell_rs", 2.0)],
        )
        .memory(Memory::OfPeer(1.0)),
        long_transcript(shop, &speech)?,
    ])
}

fn long_transcript(shop: &Workshop, speech: &[String; 2]) -> Result<Job> {
    // Four times the test set, in the order of its ids, has 210,304 words.
    let as_one_line = |name: &str, source: &String| {
        shop.input(name, |path| {
            let text = fs::read_to_string(source)?;
            let by_id: BTreeMap<_, _> =
                text.lines().filter_map(|line| line.split_once([' ', '\t'])).collect();
            Ok(fs::write(path, by_id.into_values().collect::<Vec<_>>().repeat(4).join(" "))?)
        })
    };
    let hypothesis = as_one_line("transcript.hyp.txt", &speech[0])?;
    let reference = as_one_line("transcript.ref.txt", &speech[1])?;
    let program = shop.program()?.args(["wer", &hypothesis, "-r", &reference, "--align", "--json"]);
    Ok(Job::new("WER with --align, one transcript of 210,304 words")
        .through("program", program)
        .memory(Memory::Megabytes(200.0)))
}
