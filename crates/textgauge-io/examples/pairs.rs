//! Prints the segments of a hypothesis file and any reference files:
//!
//! `cargo run -p textgauge-io --example pairs tests/samples/text/llama-factory.jsonl`

use std::path::PathBuf;

use textgauge_io::{Corpus, ReadOptions};

fn main() -> textgauge_io::Result<()> {
    let files: Vec<_> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let (hypotheses, references) = files.split_at(files.len().min(1));
    let mut corpus = Corpus::open(hypotheses, references, &ReadOptions::default())?;
    for chunk in &mut corpus {
        let chunk = chunk?;
        let batch = chunk.batch();
        for segment in 0..batch.len() {
            let id = chunk.id(segment);
            println!("{id:?} {:?} {:?}", batch.hypotheses(segment), batch.references(segment));
        }
    }
    corpus.notes().iter().for_each(|note| println!("{note}"));
    Ok(())
}
