//! The jobs of the metrics that run a transformer, on two threads.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::job::Memory;
use super::runner::json_scores;
use super::{Job, Runner, Workshop};
use crate::repository::{self, root};

const THREADS: &str = "2";

/// PyPI's builds of PyTorch for Linux need CUDA's libraries, so the CPU build is conda-forge's.
const PYTORCH: [&str; 2] = ["pytorch-cpu=2.13.0", "numpy<2"];
/// It needs another version of Intel's MKL than PyTorch does, so it has its own environment.
const LLAMA_CPP: [&str; 1] = ["llama-cpp-python=0.3.16"];

/// Each model's name, and the megabytes of its weights in single precision.
const ROBERTA: (&str, f64) = ("FacebookAI/roberta-base", 499.0);
const GPT2: (&str, f64) = ("openai-community/gpt2", 498.0);

const MINILM: &str = "sentence-transformers/all-MiniLM-L6-v2";
const SMOLLM: &str = "HuggingFaceTB/SmolLM2-135M-Instruct";

pub(super) fn jobs(shop: &Workshop) -> Result<Vec<Job>> {
    let python = shop.python_worker()?;
    let torch = conda_python("torch", &PYTORCH)?;
    let program = program()?;
    let head = |name: &str, lines: usize| {
        let source = shop.corpus(&format!("mt/wmt22.zh-en.{name}.txt"));
        shop.input(&format!("neural-{name}-{lines}.txt"), |path| {
            let text = fs::read_to_string(&source)?;
            Ok(fs::write(path, text.split_inclusive('\n').take(lines).collect::<String>())?)
        })
    };
    let (pairs, ten) =
        ([head("Online-G", 200)?, head("refA", 200)?], [head("Online-G", 10)?, head("refA", 10)?]);
    let passage = [root().join("tests/samples/neural/passage.txt").display().to_string()];

    let perplexity = Runner::process(&program, |output| Ok(vec![json_scores(output)?[0].ln()]))
        .args(["perplexity", "--json", "--threads", THREADS, "--model", GPT2.0]);
    let bertscore = |files: &[String]| {
        let runner = Runner::process(&program, json_scores);
        let runner =
            runner.args(["bertscore", "--json", "--threads", THREADS, "--model", ROBERTA.0]);
        runner.args([&files[0], "-r", &files[1]])
    };
    // Whole processes must not wait for the network, so the models are fetched first.
    perplexity.args([&ten[0]]).run()?;
    bertscore(&ten).run()?;
    let offline = |runner: Runner| runner.env("HF_HUB_OFFLINE", "1");

    let ours = |metric, model, files: &[String]| {
        python.args(["textgauge", metric, model, THREADS, "1", "loaded"]).args(files)
    };
    let theirs = |metric, model, batch, mode, files: &[String]| {
        let runner = if mode == "loaded" {
            Runner::worker(&torch)
        } else {
            Runner::process(&torch, json_scores)
        };
        let runner = runner.args([
            "xtask/bench/neural/worker.py",
            "pytorch",
            metric,
            model,
            THREADS,
            batch,
            mode,
        ]);
        runner.args(files).env("PYTHONPATH", "xtask/bench").env("OMP_NUM_THREADS", THREADS)
    };
    let job = |name: &str, (_, megabytes): (&str, f64)| {
        Job::new(name).tolerance(1e-5).memory(Memory::Megabytes(1.5 * megabytes + 300.0))
    };

    let mut many_pairs = job("BERTScore, roberta-base, 200 pairs, once loaded", ROBERTA)
        .through("Python", ours("bertscore", ROBERTA.0, &pairs));
    for batch in ["8", "16"] {
        let peer = theirs("bertscore", ROBERTA.0, batch, "loaded", &pairs);
        many_pairs = many_pairs.against(&format!("bert-score, batches of {batch}"), peer, 2.0);
    }
    let mut jobs = beside_other_engines(shop, &torch, many_pairs, &pairs, &head("refA", 20)?)?;
    jobs.extend([
        Job::new("The stand-in for bert-score, the same 200 pairs")
            .tolerance(1e-5)
            .through("Python", ours("stand-in", ROBERTA.0, &pairs))
            .against("bert-score", theirs("bertscore", ROBERTA.0, "16", "loaded", &pairs), 1.0),
        job("GPT-2, 2,524 tokens in windows, once loaded", GPT2)
            .through("Python", ours("document", GPT2.0, &passage))
            .against("transformers", theirs("document", GPT2.0, "1", "loaded", &passage), 2.0),
        job("BERTScore, ten pairs, the whole process", ROBERTA)
            .through("program", offline(bertscore(&ten)))
            .against(
                "bert-score",
                offline(theirs("bertscore", ROBERTA.0, "8", "process", &ten)),
                5.0,
            ),
        job("GPT-2, ten sentences, the whole process", GPT2)
            .through("program", offline(perplexity.args([&ten[0]])))
            .against(
                "transformers",
                offline(theirs("lines", GPT2.0, "10", "process", &ten[..1])),
                5.0,
            ),
    ]);
    Ok(jobs)
}

/// The `bertscore` job on `pairs` and the jobs whose peers need models in their own formats.
fn beside_other_engines(
    shop: &Workshop,
    torch: &Path,
    mut bertscore: Job,
    pairs: &[String],
    passage: &str,
) -> Result<Vec<Job>> {
    let models = shop.input("neural-models", |folder| {
        let script = root().join("xtask/bench/neural/make_models.py");
        repository::run(Command::new(torch).arg(script).arg(folder))
    })?;
    let python = shop.python_worker()?;
    let ours = |metric: &str, model: &str| {
        python.args(["textgauge", metric, model, THREADS, "1", "loaded"])
    };
    let llama = conda_python("llama", &LLAMA_CPP)?;
    let peer = |python: &Path, script: &str| {
        let runner = Runner::worker(python).args([format!("xtask/bench/neural/{script}")]);
        runner.env("PYTHONPATH", "xtask/bench").env("OMP_NUM_THREADS", THREADS)
    };
    let engine = |engine: &str, metric: &str, model: &str| {
        let (python, weights) = match engine {
            "llama.cpp" => (&*llama, format!("{models}/decoder.gguf")),
            _ => (torch, format!("{models}/{metric}.onnx")),
        };
        peer(python, "engines.py").args([engine, metric, model, &weights, THREADS])
    };
    let mut embeddings = Job::new("Embeddings, all-MiniLM-L6-v2, 200 pairs, once loaded")
        .tolerance(1e-5)
        .through("Python", ours("embedding", MINILM).args(pairs));
    for name in ["ONNX Runtime", "OpenVINO"] {
        bertscore = bertscore.against(name, engine(name, "bertscore", ROBERTA.0).args(pairs), 1.0);
        embeddings = embeddings.against(name, engine(name, "embedding", MINILM).args(pairs), 1.0);
    }
    let our_comet = shop.python_script("comet_worker.py")?;
    let comet = |name: &str, systems: &str| {
        let test_set = shop.corpus("mt/wmt22.ja-en.all.xml.gz");
        let job = [format!("{models}/comet"), THREADS.into(), test_set, systems.into()];
        Job::new(name)
            .tolerance(1e-5)
            .through("Python", our_comet.args(["textgauge"]).args(&job))
            .against(
                "unbabel-comet",
                peer(torch, "comet_worker.py").args(["comet"]).args(&job),
                2.0,
            )
    };
    Ok(vec![
        bertscore,
        embeddings,
        comet("COMET, base encoder, 100 segments, once loaded", "1"),
        comet("the same for five systems, with the library's cache on", "5"),
        Job::new("SmolLM2-135M, 20 sentences in one window, once loaded")
            .tolerance(1e-4)
            .through("Python", ours("document", SMOLLM).args([passage]))
            .against("llama.cpp", engine("llama.cpp", "document", SMOLLM).args([passage]), 1.0),
    ])
}

/// A release build with the feature `neural`, copied so that other families get the stock one.
fn program() -> Result<PathBuf> {
    let build = ["build", "--release", "--quiet", "--package=textgauge-cli", "--features=neural"];
    repository::run(Command::new("cargo").args(build))?;
    let copy = root().join("target/bench/textgauge-neural");
    fs::copy(root().join("target/release/textgauge"), &copy)?;
    Ok(copy)
}

/// The Python of an environment with conda-forge's `packages`, and `NAME-requirements.txt` on top.
fn conda_python(name: &str, packages: &[&str]) -> Result<PathBuf> {
    let folder = root().join(format!("target/peers/neural-{name}"));
    let (python, stamp) = (folder.join("bin/python"), folder.join("installed.txt"));
    let requirements = root().join(format!("xtask/bench/neural/{name}-requirements.txt"));
    let wanted = format!("{packages:?}\n{}", repository::read(&requirements)?);
    if fs::read_to_string(&stamp).ok().as_ref() != Some(&wanted) {
        let create = ["create", "--yes", "--quiet", "--channel=conda-forge", "--prefix"];
        let mut micromamba = Command::new("micromamba");
        micromamba.args(create).arg(&folder).args(["python=3.11", "pip"]).args(packages);
        repository::run(&mut micromamba).with_context(|| format!("installing {packages:?}"))?;
        let install = ["-m", "pip", "install", "--quiet", "--requirement"];
        repository::run(Command::new(&python).args(install).arg(requirements))?;
        fs::write(stamp, wanted)?;
    }
    Ok(python)
}
