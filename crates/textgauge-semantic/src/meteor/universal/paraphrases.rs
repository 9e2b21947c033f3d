//! The tool's paraphrase table: lines that give in turn a probability, a phrase and its paraphrase.

use std::io::{BufRead, BufReader, Read};
use std::ops::Range;

use flate2::read::MultiGzDecoder;
use foldhash::HashMap;
use smallvec::SmallVec;
use textgauge_core::{Error, Pace, Result};

/// The tool's table has about five million.
const MOST_PAIRS: usize = 100_000_000;
const MOST_LINE_BYTES: u64 = 4096;
const MOST_WORDS: usize = 32;

/// The hash of some words. The table is held as these alone, which is why it loads quickly; at 64
/// bits, two phrases are taken for each other in fewer than one of 10¹² segments.
pub(super) type Phrase = u64;

pub(super) fn phrase(words: &[u8]) -> Phrase {
    xxhash_rust::xxh3::xxh3_64(words)
}

#[derive(Debug, Default)]
pub(super) struct Paraphrases {
    /// The paraphrases in the file's order, and where those of each phrase lie.
    targets: Vec<Phrase>,
    sources: HashMap<Phrase, SmallVec<[Range<u32>; 1]>>,
    longest: usize,
}

impl Paraphrases {
    pub(super) fn read(gzipped: &[u8], name: &str) -> Result<Self> {
        let mut reader = BufReader::with_capacity(1 << 18, MultiGzDecoder::new(gzipped));
        let (mut table, mut line) = (Self::default(), Vec::new());
        // The phrase whose paraphrases are being read, and where they start.
        let mut run = None;
        let mut pace = Pace::default();
        for number in 0u64.. {
            line.clear();
            let read = (&mut reader).take(MOST_LINE_BYTES).read_until(b'\n', &mut line);
            let is_end = read.map_err(|cause| Error::io(name, cause))? == 0;
            pace.advance(line.len());
            let text = line.trim_ascii();
            let words = 1 + text.iter().filter(|&&byte| byte == b' ').count();
            match number % 3 {
                0 if is_end => break,
                _ if text.is_empty()
                    || words > MOST_WORDS
                    || line.len() as u64 == MOST_LINE_BYTES =>
                {
                    return Err(Error::file(
                        name,
                        number + 1,
                        "this is no line of a paraphrase table",
                    ));
                }
                0 => Error::check_limit(
                    "the number of paraphrases",
                    table.targets.len(),
                    MOST_PAIRS,
                )?,
                1 if run.is_some_and(|(source, _)| source == phrase(text)) => {}
                1 => table.close(run.replace((phrase(text), table.targets.len() as u32))),
                _ => table.targets.push(phrase(text)),
            }
            table.longest = table.longest.max(words);
        }
        table.close(run);
        Ok(table)
    }

    fn close(&mut self, run: Option<(Phrase, u32)>) {
        if let Some((source, start)) = run {
            self.sources.entry(source).or_default().push(start..self.targets.len() as u32);
        }
    }

    /// The most words in a phrase.
    pub(super) fn longest(&self) -> usize {
        self.longest
    }

    pub(super) fn of(&self, source: Phrase) -> impl Iterator<Item = &Phrase> {
        let runs = self.sources.get(&source).into_iter().flatten();
        runs.flat_map(|run| &self.targets[run.start as usize..run.end as usize])
    }
}

#[cfg(test)]
mod tests {
    use flate2::Compression;
    use flate2::read::GzEncoder;
    use textgauge_core::Control;

    use super::*;

    #[test]
    fn reading_a_long_table_can_be_stopped() {
        let table = "0.5\na couch\na sofa\n".repeat(5000);
        let mut gzipped = Vec::new();
        GzEncoder::new(table.as_bytes(), Compression::none()).read_to_end(&mut gzipped).unwrap();
        let control = Control { poll: &|| Err(Error::Interrupted), ..Control::default() };
        let outcome = control.watch(|| Paraphrases::read(&gzipped, "table"));
        assert!(matches!(outcome, Err(Error::Interrupted)));
    }
}
