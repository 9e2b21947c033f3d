//! Files that threads parse side by side give what one reader gives that takes them in turn.

use std::num::NonZeroUsize;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::json;
use textgauge_core::{CHUNK_BYTES, Threads};
use textgauge_io::{Chunk, Missing};

use crate::support::{Files, Read, file, gzip, seeded};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Lines,
    Jsonl,
    Csv,
    Tsv,
}

const KINDS: [Kind; 4] = [Kind::Lines, Kind::Jsonl, Kind::Csv, Kind::Tsv];

impl Kind {
    fn name(self) -> &'static str {
        ["hyp.txt", "hyp.jsonl", "hyp.csv", "hyp.tsv"][self as usize]
    }

    fn header(self) -> &'static str {
        ["", "", "id,prediction,reference\n", "id\tprediction\treference\n"][self as usize]
    }

    fn row(self, id: &str, text: &str) -> Vec<u8> {
        let cell = text.replace('"', "\"\"");
        let row = match self {
            Self::Lines => text.replace('\n', " "),
            Self::Jsonl => json!({"id": id, "prediction": text, "reference": "é"}).to_string(),
            Self::Csv => format!("{id},\"{cell}\",é"),
            Self::Tsv if text.contains(['\n', '\t']) => format!("{id}\t\"{cell}\"\té"),
            Self::Tsv => format!("{id}\t{text}\té"),
        };
        (row + "\n").into()
    }

    /// What may stand in place of a row: faults, and what is merely unusual.
    fn oddities(self) -> Vec<Vec<u8>> {
        let own: &[&str] = match self {
            Self::Lines => &["a\nb\n", "\"a\n"],
            Self::Jsonl => &[
                "{\"id\": \"x\", \"prediction\": \"cut\n",
                "{\"id\": \"x\",\n \"prediction\": \"a\",\n \"reference\": \"b\"}\n",
                "{\"id\": \"y\", \"prediction\": \"a\", \"reference\": \"b\"} ",
                "{\"prediction\": \"a\", \"reference\": \"b\", \"reference_2\": \"c\"}\n",
                "{\"prediction\": \"\\ud800\", \"reference\": \"b\", \"loss\": NaN}\n",
                "{\"prediction\": null, \"reference\": \"b\"}\n",
                "{\"prediction\": \"a\"}\n",
                "[1]\n",
            ],
            Self::Csv => {
                &["x,\"open,b\n", "x,5\" disk,b\n", "x,a,b,c\n", "x\n", "Total,,\n", "x,#NAME?,b\n"]
            }
            Self::Tsv => {
                &["x\t\"open\tb\n", "x\tshut\"\tb\n", "x\ta\tb\tc\n", "x\n", "Total\t\t\n"]
            }
        };
        let shared = [
            Vec::new(),
            b"\n".into(),
            b"caf\xe9\n".into(),
            self.row("3", "the id is repeated"),
            self.row("z", "<think>well</think>so"),
            self.row("long", &"长".repeat(CHUNK_BYTES / 2)),
            // As where files are joined with `cat`.
            ["\u{feff}".as_bytes(), self.header().as_bytes(), &self.row("w", "a")].concat(),
        ];
        own.iter().map(|row| row.as_bytes().into()).chain(shared).collect()
    }

    /// Enough rows for several chunks, which take the `texts` in turn.
    fn rows(self, texts: &[String]) -> Vec<Vec<u8>> {
        let mut size = 0;
        let rows = texts.iter().cycle().enumerate().map(|(id, text)| {
            self.row(&id.to_string(), &format!("{}{text}", "word ".repeat(id % 170)))
        });
        let rows = rows.take_while(|row| {
            size += row.len();
            size < CHUNK_BYTES * 5
        });
        rows.collect()
    }

    /// A file of the `rows`, beside a line file of so many `references` if there are any.
    fn files(self, rows: &[Vec<u8>], saved: Saved, references: Option<usize>) -> Files {
        let files = file(self.name(), saved.of([self.header().into(), rows.concat()].concat()));
        let Some(count) = references else { return files };
        // A file that is read whole at once is never cut, so the lines are long.
        files.and("ref.txt", String::from_iter((0..count).map(|line| format!("{line:-<150}\n"))))
    }
}

#[derive(Clone, Copy, Debug)]
enum Saved {
    Plain,
    WithoutLastBreak,
    /// With a byte order mark and CRLF.
    Notepad,
    Utf16,
    Gzip,
}

impl Saved {
    fn of(self, bytes: Vec<u8>) -> Vec<u8> {
        match self {
            Self::Plain => bytes,
            Self::WithoutLastBreak => bytes.trim_ascii_end().into(),
            Self::Notepad => {
                let lines = Vec::from_iter(bytes.split(|&byte| byte == b'\n'));
                ["\u{feff}".into(), lines.join(&b"\r\n"[..])].concat()
            }
            Self::Utf16 => {
                let text = format!("\u{feff}{}", String::from_utf8_lossy(&bytes));
                text.encode_utf16().flat_map(u16::to_le_bytes).collect()
            }
            Self::Gzip => gzip(&bytes),
        }
    }
}

/// What was read or else the error, and the number of segments in each chunk.
type Outcome = (Result<Read, String>, Vec<usize>);

/// Without a number of `threads`, one reader takes the chunks in turn.
fn outcome(files: &Files, threads: Option<usize>) -> Outcome {
    let mut read = Read::default();
    let mut sizes = Vec::new();
    let mut consume = |chunk: Chunk, ()| {
        read.add(&chunk);
        sizes.push(chunk.len());
        Ok(())
    };
    let corpus = files.open().and_then(|mut corpus| {
        match threads.map(NonZeroUsize::new).map(Threads::from) {
            Some(threads) => corpus.work_through(threads, |_| Ok(()), consume)?,
            None => corpus.try_for_each(|chunk| consume(chunk?, ()))?,
        }
        Ok(corpus)
    });
    let read = corpus.map(|corpus| read.completed(&corpus));
    (read.map_err(|error| files.shortened(&error.to_string())), sizes)
}

#[track_caller]
fn assert_as_in_turn(files: &Files, threads: usize) -> Outcome {
    let (expected, _) = outcome(files, None);
    let found = outcome(files, Some(threads));
    assert_eq!(found.0.as_ref().err(), expected.as_ref().err());
    assert!(found.0 == expected, "{threads} threads read something else");
    found
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn any_number_of_threads_reads_what_one_reader_does(
        kind in select(&KINDS[..]),
        texts in vec("[ab ,\"\t\né长😀]{0,12}", 1..20),
        oddities in vec(any::<(Index, Index)>(), 0..4),
        saved in prop_oneof![
            4 => select(&[Saved::Plain, Saved::WithoutLastBreak, Saved::Notepad][..]),
            1 => select(&[Saved::Utf16, Saved::Gzip][..]),
        ],
        is_paired: bool,
        missing in select(&[Missing::Error, Missing::Empty, Missing::Skip][..]),
        threads in 2..9_usize,
    ) {
        let mut rows = kind.rows(&texts);
        for (place, oddity) in oddities {
            *place.get_mut(&mut rows) = oddity.get(&kind.oddities()).clone();
        }
        let references = (is_paired || kind == Kind::Lines).then_some(rows.len());
        let files = kind.files(&rows, saved, references).with(|options| {
            options.missing = missing;
            options.strip_think = true;
        });
        let on_several = assert_as_in_turn(&files, threads);
        prop_assert!(outcome(&files, Some(1)) == on_several, "the chunks depend on the threads");
    }
}

#[test]
fn an_odd_row_may_stand_on_either_side_of_a_cut() {
    for kind in KINDS {
        let mut rows = kind.rows(&["two\nlines, \"长\"".into()]);
        rows.truncate(rows.len() * 3 / 4);
        let references = (kind == Kind::Lines).then_some(rows.len());
        let plain = kind.files(&rows, Saved::Plain, references);
        let (_, sizes) = assert_as_in_turn(&plain, 3);
        assert_ne!(sizes, outcome(&plain, None).1, "the threads did not cut {kind:?} themselves");
        let cut = sizes[0] + sizes[1];
        for oddity in kind.oddities() {
            for place in [cut - 1, cut] {
                let mut rows = rows.clone();
                // The space that is left is filled, so that the cut stays near.
                let spare = rows[place].len().saturating_sub(oddity.len());
                let word = rows[place - 9].windows(5).position(|it| it == b"word ").unwrap();
                rows[place - 9].splice(word..word, b"w".repeat(spare));
                rows[place].clone_from(&oddity);
                let _ = assert_as_in_turn(&kind.files(&rows, Saved::Plain, references), 3);
            }
        }
    }
}

#[test]
fn the_first_fault_in_a_file_wins() {
    let kind = Kind::Jsonl;
    let faults: [(Vec<u8>, &str); 4] = [
        (b"\"caf\xe9\"\n".into(), "not valid UTF-8"),
        (b"{\"prediction\": oops, \"reference\": \"b\"}\n".into(), "invalid JSON"),
        (kind.row("3", "again"), "is repeated"),
        (b"{\"prediction\": null, \"reference\": \"b\"}\n".into(), "null or absent"),
    ];
    let mut rows = kind.rows(&["a".into()]);
    for (first, problem) in &faults {
        for (second, _) in &faults {
            rows[400].clone_from(first);
            rows[401].clone_from(second);
            let (read, _) = assert_as_in_turn(&kind.files(&rows, Saved::Plain, None), 4);
            let error = read.unwrap_err();
            assert!(
                error.starts_with("hyp.jsonl, line 401:") && error.contains(problem),
                "{error}"
            );
        }
    }
}

#[test]
fn ids_out_of_order_are_found_across_a_cut() {
    let kind = Kind::Csv;
    let rows = kind.rows(&["a".into()]);
    let (_, sizes) = outcome(&kind.files(&rows, Saved::Plain, Some(rows.len())), Some(2));
    let cut = sizes[0] + sizes[1];
    for place in cut - 2..=cut {
        let mut rows = rows.clone();
        rows.swap(place, place + 1);
        let (read, _) = assert_as_in_turn(&kind.files(&rows, Saved::Plain, Some(rows.len())), 2);
        assert!(read.unwrap_err().contains("out of order"));
    }
}
