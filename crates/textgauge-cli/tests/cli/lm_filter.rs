//! Binary n-gram models, and filtering a corpus with them.

use serde_json::Value;

use crate::support::Folder;

/// From the highest perplexity to the lowest: 2, 3, 1.
const RECORDS: [&str; 3] = [
    "{\"id\": 1, \"text\": \"the cat sat\\na cat ran\"}\n",
    "{\"id\": 2, \"text\": \"zz qq\"}\n",
    "{\"id\": 3, \"text\": \"the bird sat\"}\n",
];

/// A folder with the trigram model `m.bin`.
fn trained() -> Folder {
    let folder = Folder::with(&[("r.jsonl", &RECORDS.concat())]);
    folder.json("lm train @lm/train.txt -o m.bin");
    folder
}

#[test]
fn a_binary_model_gives_the_report_of_its_arpa_file() {
    let folder = trained();
    let hash = &folder.json("lm train @lm/train.txt -o m.arpa.gz")["hash"];
    assert_eq!(&folder.json("lm compile m.arpa.gz -o compiled")["hash"], hash);
    let bytes = |name| std::fs::read(folder.path(name)).unwrap();
    assert!(bytes("m.bin").starts_with(b"mmap lm") && bytes("m.bin") == bytes("compiled"));
    let both = folder.json("perplexity @lm/test.txt -m m.arpa.gz -m m.bin");
    for field in ["score", "signature", "details"] {
        assert_eq!(both["results"][0][field], both["results"][4][field]);
    }

    folder.write("cut.bin", &bytes("m.bin")[..300]);
    folder.refuses("perplexity @lm/test.txt -m cut.bin", &["cut.bin", "cut off"]);
    folder.refuses("lm train @lm/train.txt --order 1 -o one.bin", &["2 to 6", "ARPA"]);
    folder.refuses("lm compile m.arpa.gz -o m.bin.gz", &["m.bin.gz", ".bin"]);
}

#[test]
fn a_file_of_kenlm_is_signed_only_in_json() {
    let folder = Folder::with(&[]);
    let line = "perplexity @lm/test.txt -m @lm/kenlm/trie.bin";
    let table = folder.run_with_input(line, "").out;
    assert!(table.contains("--json gives the signature") && !table.contains("xxh3-"), "{table}");
    assert!(folder.json(line)["results"][0]["signature"].as_str().unwrap().contains("model:xxh3-"));
}

#[test]
fn records_are_filtered_alike_from_a_file_a_pipe_and_zstandard() {
    let folder = trained();
    let all = RECORDS.concat();
    // A frame of one block that is not compressed.
    let block_header = ((all.len() as u32) << 3 | 1).to_le_bytes();
    let frame = [&[0x28, 0xb5, 0x2f, 0xfd, 0, 0], &block_header[..3], all.as_bytes()].concat();
    folder.write("r.jsonl.zst", &frame);
    for (bounds, kept) in [
        ("--max-perplexity 4", RECORDS[0].to_owned()),
        ("--max-percentile 67", [RECORDS[0], RECORDS[2]].concat()),
        ("--min-percentile 67", RECORDS[1].to_owned()),
    ] {
        let line = |file| format!("perplexity {file} -m m.bin {bounds}");
        assert_eq!(folder.run(&line("r.jsonl")).out, kept);
        assert_eq!(folder.run(&line("r.jsonl.zst")).out, kept);
        assert_eq!(folder.run_with_input(&line("-"), &all).out, kept);
    }
    folder.write("cut.jsonl.zst", &frame[..frame.len() - 9]);
    folder.refuses("perplexity cut.jsonl.zst -m m.bin", &["cut.jsonl.zst", "cut short"]);
    folder.refuses("perplexity r.jsonl -m m.bin --max-percentile 101", &["--max-percentile"]);
}

#[test]
fn many_chunks_keep_their_order_and_their_verdicts() {
    let folder = trained();
    folder.write("many.jsonl", RECORDS.concat().repeat(4000));
    for bounds in ["--max-perplexity 4", "--max-percentile 33.333"] {
        let kept = folder.run(&format!("perplexity many.jsonl -m m.bin {bounds}")).out;
        assert!(kept == RECORDS[0].repeat(4000), "{bounds}");
    }
}

#[test]
fn the_score_is_added_after_the_other_fields() {
    let folder = trained();
    folder.write("lines.txt", "the cat sat\na cat ran\n");
    let pooled = folder.json("perplexity lines.txt -m m.bin")["results"][0]["score"].clone();
    let scored = |file: &str| folder.run(&format!("perplexity {file} -m m.bin --add-score")).out;
    let written = scored("r.jsonl");
    assert_eq!(written.lines().count(), 3);
    let first: Value = serde_json::from_str(written.lines().next().unwrap()).unwrap();
    assert!((first["perplexity"].as_f64().unwrap() - pooled.as_f64().unwrap()).abs() < 1e-9);
    assert!(scored("lines.txt").starts_with("the cat sat\t"));

    folder.write("t.csv", "text;id\r\n\"the cat sat\na cat ran\";1\r\n;\r\n");
    let score = &first["perplexity"];
    let expected = format!("text;id;\"p;q\"\n\"the cat sat\na cat ran\";1;{score}\n;\n");
    assert_eq!(scored("t.csv --score-field p;q"), expected);

    folder.write("again.jsonl", written);
    folder.refuses("perplexity again.jsonl -m m.bin --add-score", &["--score-field"]);
}

#[test]
fn a_model_trained_on_unk_does_not_let_junk_through() {
    let text = "<unk> <unk> <unk>\nthe cat sat <unk>\n<unk> <unk> dog ran\n<unk>\n";
    let folder = Folder::with(&[("train.txt", text), ("crawl.txt", "xq zz vv\nthe cat sat\n")]);
    folder.json("lm train train.txt -o m.bin");
    let run = folder.run("perplexity crawl.txt -m m.bin --max-percentile 50");
    assert_eq!(run.out, "the cat sat\n");
    assert!(run.err.contains("rarest known"), "{}", run.err);
}
