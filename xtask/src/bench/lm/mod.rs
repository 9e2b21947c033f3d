//! The jobs of n-gram models, all against KenLM.

mod binary;
mod corpus;
mod kenlm;

use std::fs;

use anyhow::{Context, Result};
use serde_json::Value;

use super::job::Memory;
use super::{Job, Runner, Workshop};
use crate::repository::root;
use kenlm::Kenlm;

const MB: usize = 1_000_000;
const LARGE: &str = "100 MB of made-up text";

/// A text to train on, and one to score that is long enough to outweigh loading the model.
struct Corpus {
    name: &'static str,
    train: String,
    test: String,
    /// The order of the model that is loaded and scored with.
    order: usize,
    /// What lmplz may use. More than a text needs makes it slower.
    memory: &'static str,
}

fn corpora(shop: &Workshop) -> Result<[Corpus; 3]> {
    let path = |name: &str| shop.corpus(&format!("lm/{name}.txt"));
    let made = |name: &str, from: &[&str], make: &dyn Fn(&str) -> String| {
        let source = || -> Result<String, _> {
            from.iter().map(|name| fs::read_to_string(path(name))).collect()
        };
        shop.input(&format!("lm-{name}.txt"), |path| Ok(fs::write(path, make(&source()?))?))
    };
    let repeated = |name| made(name, &[name], &|text| corpus::repeated(text, 40 * MB));
    let large = |name, seed| {
        let wikitext = ["wikitext2.valid", "wikitext2.test"];
        made(name, &wikitext, &|text| corpus::recombined(text, 100 * MB, seed))
    };
    let corpus = |name, train, test, order, memory| Corpus { name, train, test, order, memory };
    Ok([
        corpus("WikiText-2", path("wikitext2.valid"), repeated("wikitext2.test")?, 5, "64M"),
        corpus("Chinese", path("zh_gsdsimp.dev"), repeated("zh_gsdsimp.test")?, 3, "32M"),
        corpus(LARGE, large("large-train", 1)?, large("large-test", 2)?, 3, "2G"),
    ])
}

pub(super) fn jobs(shop: &Workshop) -> Result<Vec<Job>> {
    let (kenlm, python, program) =
        (Kenlm::build(shop)?, shop.python_worker()?, shop.program_path()?);
    let one_line = shop.input("lm-one-line.txt", |path| Ok(fs::write(path, "the cat\n")?))?;
    let perplexity =
        |arpa: &str, text: &str, threads| kenlm::perplexity(&program, arpa, text, threads);

    let mut jobs = Vec::new();
    for (index, Corpus { name, train, test, order, memory }) in
        corpora(shop)?.into_iter().enumerate()
    {
        for order in [3, 5] {
            let [ours, theirs] = ["ours", "theirs"]
                .map(|whose| root().join(format!("target/bench/lm-{whose}-{index}-{order}.arpa")));
            let arguments = [
                "lm",
                "train",
                &train,
                "--skip-symbols",
                "--json",
                "--order",
                &order.to_string(),
                "-o",
            ];
            jobs.push(
                Job::new(format!("Train and write a {order}-gram, {name}"))
                    .through(
                        "program",
                        Runner::process(&program, statistics).args(arguments).args([ours]),
                    )
                    .against("lmplz", kenlm.lmplz(&train, order, memory, &theirs), 2.0)
                    // lmplz prints six digits.
                    .tolerance(5e-6),
            );
        }
        let by_lmplz = |path: &_| kenlm.lmplz(&train, order, memory, path).run().map(drop);
        let arpa = shop.input(&format!("lm-{index}-{order}.arpa"), by_lmplz)?;
        let job = |what: &str| Job::new(format!("{what}, {order}-gram of {name}")).tolerance(1e-6);
        jobs.push(
            job("Load an ARPA file")
                .through("program", perplexity(&arpa, &one_line, "2"))
                .against("KenLM", kenlm.query(&arpa, &one_line), 2.0)
                .memory(Memory::OfPeer(1.5)),
        );
        for (threads, what, target) in [("1", "one thread", 1.2), ("2", "two threads", 2.0)] {
            jobs.push(
                job(&format!("Load and score, {what}"))
                    .through("program", perplexity(&arpa, &test, threads))
                    .against("query", kenlm.query(&arpa, &test), target),
            );
        }
        jobs.push(
            job("Score many sentences, two threads")
                .through("Python", python.args(["textgauge", &arpa, &test]))
                .against("a loop over kenlm's score", python.args(["kenlm", &arpa, &test]), 3.0),
        );
        if name == LARGE {
            jobs.extend(binary::jobs(shop, &kenlm, &arpa, &test, &one_line)?);
        }
    }
    Ok(jobs)
}

/// Each order's count and discounts, from what `lm train --json` printed.
fn statistics(output: &str) -> Result<Vec<f64>> {
    let summary: Value = serde_json::from_str(output)?;
    let counts = summary["ngram_counts"].as_array().context("no counts")?;
    let numbers = counts.iter().enumerate().flat_map(|(order, count)| {
        let amounts = &summary["discounts"][order]["amounts"];
        [count, &amounts[0], &amounts[1], &amounts[2]]
    });
    numbers.map(|number| number.as_f64().context("no number")).collect()
}
