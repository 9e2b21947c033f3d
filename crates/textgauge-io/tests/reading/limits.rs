//! Input past a limit. The command line's tests repeat the largest under a cap on memory.

use textgauge_io::{MAX_FIELDS, MAX_NESTING, MAX_RECORD_BYTES};

use crate::support::{file, gzip};

#[test]
fn an_endless_record_is_refused_in_every_text_format() {
    let endless = gzip(&[b'a'; 1 << 20]).repeat((MAX_RECORD_BYTES >> 20) * 100);
    for (name, start) in [("a.txt.gz", "a\n"), ("a.csv.gz", "hyp,n\n\""), ("a.trn.gz", "a (1)\n")] {
        file(name, [gzip(start.as_bytes()), endless.clone()].concat())
            .with(|o| o.without_references = true)
            .fails(&["line 2:", "size limit of 64 MiB"]);
    }
}

#[test]
fn nesting_is_refused_just_past_the_limit() {
    let nested = |levels| {
        format!(r#"{{"ref":"b","hyp":{}"a"{}}}"#, "[".repeat(levels - 1), "]".repeat(levels - 1))
    };
    file("a.jsonl", nested(MAX_NESTING)).gives(&["a = b"]);
    for levels in [MAX_NESTING + 1, 100_000] {
        file("a.jsonl", nested(levels)).fails(&["line 1:", "nesting limit of 127"]);
    }
}

#[test]
fn too_many_columns_are_refused() {
    file("a.csv", format!("hyp,ref\na,b{}\n", ",".repeat(MAX_FIELDS)))
        .fails(&["line 2:", "limit of 100000"]);
    file("a.csv", format!("hyp,ref{}\na,b\n", ",".repeat(MAX_FIELDS)))
        .fails(&["line 1:", "limit of 100000"]);
}
