//! Measures the share of a run of BLEU that more threads would not shorten, for `cargo xtask bench io`.
//!
//! The run is on one thread, so that no waiting is counted. Whatever time is not spent in the steps
//! that threads take side by side is serial: opening the files, cutting them, checking that no id is
//! repeated, and adding up.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Parser;
use serde_json::json;
use textgauge::io::{Corpus, Format, ReadOptions};
use textgauge::{Evaluator, Threads, registry};

#[derive(Parser)]
struct Args {
    hypotheses: PathBuf,
    #[arg(short)]
    references: Vec<PathBuf>,
    #[arg(long)]
    format: Option<Format>,
}

fn main() -> textgauge::Result<()> {
    let Args { hypotheses, references, format } = Args::parse();
    let evaluator = Evaluator::new(vec![registry::find("bleu")?.build(&[], &Default::default())?]);
    let options = ReadOptions { format, ..ReadOptions::default() };

    let started = Instant::now();
    let mut parallel_time = Duration::ZERO;
    let corpus = Corpus::open(&[hypotheses], &references, &options)?;
    let evaluation = evaluator.measure_files(corpus, Threads::ONE, |chunk, _| {
        parallel_time += chunk.parallel_time();
        Ok(())
    })?;
    let time = started.elapsed();

    let run = json!({
        "seconds": time.as_secs_f64(),
        "result": [evaluation.systems[0].scores()?["bleu"].score],
        "serial_share": 1.0 - parallel_time.div_duration_f64(time),
    });
    println!("{run}");
    Ok(())
}
