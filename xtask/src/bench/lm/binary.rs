//! The jobs of binary models. Both sides get the same file.

use std::path::Path;

use anyhow::Result;

use super::kenlm::{Kenlm, compiling, perplexity};
use crate::bench::job::Memory;
use crate::bench::{Job, Workshop};
use crate::repository::root;

/// `arpa` has seven million n-grams, and `text` is long.
pub(super) fn jobs(
    shop: &Workshop,
    kenlm: &Kenlm,
    arpa: &str,
    text: &str,
    one_line: &str,
) -> Result<Vec<Job>> {
    let program = shop.program_path()?;
    let compile = |binary: &Path| compiling(&program, &["lm", "compile", arpa, "-o"], binary);
    let scratch = root().join("target/bench/lm-compiled.bin");
    let mut jobs =
        vec![Job::new("Compile 7 million n-grams").through("program", compile(&scratch)).against(
            "build_binary",
            kenlm.build_binary(&[], arpa, &scratch),
            2.0,
        )];

    // As `query` must agree on this file, it also shows that KenLM opens ours.
    let probing = shop.input("lm-probing.bin", |path| compile(path).run().map(drop))?;
    let smallest = ["-S", "1G", "-q", "8", "-b", "8", "-a", "22", "trie"];
    let by_kenlm = |path: &_| kenlm.build_binary(&smallest, arpa, path).run().map(drop);
    let trie = shop.input("lm-trie.bin", by_kenlm)?;
    let opening = shop.python_script("opening.py")?;
    for (layout, model) in [("probing model", &probing), ("compressed trie", &trie)] {
        let job = |what: &str| Job::new(format!("{what}, binary {layout}")).tolerance(1e-6);
        jobs.push(
            job("Open and score a sentence, with private memory")
                .through("Python", opening.args(["textgauge", model, text]))
                .against("kenlm, mapping lazily", opening.args(["kenlm", model, one_line]), 1.0)
                .memory(Memory::Megabytes(20.0)),
        );
        for (what, text, threads, target) in [
            ("Open, score a sentence and sign", one_line, "1", 1.0),
            ("Score, one thread", text, "1", 1.5),
            ("Score, two threads", text, "2", 3.0),
        ] {
            jobs.push(
                job(what).through("program", perplexity(&program, model, text, threads)).against(
                    "query",
                    kenlm.query(model, text),
                    target,
                ),
            );
        }
    }
    Ok(jobs)
}
