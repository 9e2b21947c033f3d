//! One contestant: a process, and how to learn its time and result.

use std::ffi::{OsStr, OsString};
use std::io::Read;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::repository;

/// Reads the numbers that must agree between contestants from a program's standard output.
pub(super) type ReadResult = fn(&str) -> Result<Vec<f64>>;

/// A command line. It runs in the repository's root, and libraries are told to use one thread.
#[derive(Clone, Debug)]
pub(super) struct Runner {
    program: OsString,
    args: Vec<OsString>,
    env: Vec<(String, OsString)>,
    /// If set, the whole process is timed; else it is a worker, which times itself.
    read_result: Option<ReadResult>,
}

/// What one run gave. A worker prints this as the last line of its output, in JSON.
#[derive(Clone, Debug, Deserialize)]
pub(super) struct Run {
    pub(super) seconds: f64,
    pub(super) result: Vec<f64>,
    /// A worker may report the part of its memory that counts. Otherwise the process's peak does.
    pub(super) megabytes: Option<f64>,
    /// A worker may report the share of its time that more threads would not shorten.
    pub(super) serial_share: Option<f64>,
}

const THREAD_VARIABLES: [&str; 4] =
    ["RAYON_NUM_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS"];

impl Runner {
    /// A worker: it loads its input, times one call, and prints a [`Run`].
    pub(super) fn worker(program: impl AsRef<OsStr>) -> Self {
        let env = THREAD_VARIABLES.map(|name| (name.into(), "1".into())).into();
        Self { program: program.as_ref().into(), args: Vec::new(), env, read_result: None }
    }

    /// A program that is timed from start to exit.
    pub(super) fn process(program: impl AsRef<OsStr>, read_result: ReadResult) -> Self {
        Self { read_result: Some(read_result), ..Self::worker(program) }
    }

    /// A copy with more arguments.
    pub(super) fn args(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        let mut longer = self.clone();
        longer.args.extend(args.into_iter().map(|arg| arg.as_ref().into()));
        longer
    }

    pub(super) fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.env.push((name.into(), value.as_ref().into()));
        self
    }

    pub(super) fn run(&self) -> Result<Run> {
        let mut command = Command::new(&self.program);
        command.args(&self.args).envs(self.env.clone()).current_dir(repository::root());
        let log = repository::root().join("target/bench/stderr.txt");
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(std::fs::File::create(&log)?);

        let started = Instant::now();
        let mut child = command.spawn().with_context(|| format!("{command:?}"))?;
        let mut output = String::new();
        child.stdout.take().context("no output")?.read_to_string(&mut output)?;
        let status = child.wait()?;
        let seconds = started.elapsed().as_secs_f64();
        ensure!(status.success(), "{command:?} failed:\n{}", repository::read(&log)?);

        let run = match self.read_result {
            Some(read) => read(&output).map(|result| Run {
                seconds,
                result,
                megabytes: None,
                serial_share: None,
            }),
            None => {
                serde_json::from_str(output.lines().last().unwrap_or_default()).map_err(Into::into)
            }
        };
        run.with_context(|| format!("{command:?} printed {output:.300}"))
    }

    /// The peak memory of one more run, by GNU time. Asking the system ourselves would count this
    /// process's own peak, which a child inherits.
    pub(super) fn peak_megabytes(&self) -> Result<f64> {
        let file = repository::root().join("target/bench/peak.txt");
        let mut timed = Self { program: "time".into(), ..self.clone() };
        timed.args.splice(
            ..0,
            ["--format=%M".into(), "--output".into(), file.clone().into(), self.program.clone()],
        );
        timed.run()?;
        Ok(repository::read(&file)?.trim().parse::<f64>()? * 1024.0 / 1e6)
    }
}

/// The `score` of each result that textgauge's `--json` printed.
pub(super) fn json_scores(output: &str) -> Result<Vec<f64>> {
    let report: serde_json::Value = serde_json::from_str(output)?;
    let results = report["results"].as_array().context("no results")?;
    results.iter().map(|result| result["score"].as_f64().context("no score")).collect()
}
