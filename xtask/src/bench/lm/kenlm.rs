//! KenLM's programs, built from the source archive of its Python package.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::bench::runner::json_scores;
use crate::bench::{Runner, Workshop};
use crate::repository::{self, root};

const VERSION: &str = "0.3.0";
const PROGRAMS: [&str; 3] = ["lmplz", "query", "build_binary"];

pub(super) struct Kenlm {
    programs: PathBuf,
}

impl Kenlm {
    pub(super) fn build(shop: &Workshop) -> Result<Self> {
        let folder = root().join("target/peers/kenlm");
        let programs = folder.join("build/bin");
        if !PROGRAMS.iter().all(|program| programs.join(program).exists()) {
            compile(&shop.peers()?.join("python"), &folder).context(
                "building KenLM needs a C++ compiler, cmake, and Boost's program_options, system, \
                 thread and test libraries",
            )?;
        }
        Ok(Self { programs })
    }

    /// Trains a model with so much `memory`. Its result is each order's count and discounts.
    pub(super) fn lmplz(&self, text: &str, order: usize, memory: &str, arpa: &Path) -> Runner {
        let script = r#"exec "$0" --skip_symbols --discount_fallback -o "$1" -S "$2" --text "$3" --arpa "$4" 2>&1"#;
        let statistics = |log: &str| {
            let orders = log.lines().filter(|line| line.contains(" D1=") && !line.contains(':'));
            let fields = orders.flat_map(|line| line.split(' ').skip(1));
            fields.map(|field| Ok(field.rsplit('=').next().unwrap_or(field).parse()?)).collect()
        };
        let runner = Runner::process("sh", statistics).args(["-c", script]);
        runner
            .args([self.programs.join("lmplz")])
            .args([&order.to_string(), memory, text])
            .args([arpa])
    }

    /// Writes a `binary` model, which without `flags` is a probing one.
    pub(super) fn build_binary(&self, flags: &[&str], arpa: &str, binary: &Path) -> Runner {
        compiling(&self.programs.join("build_binary"), &[flags, &[arpa]].concat(), binary)
    }

    /// Loads a model and scores a text. Its result is the perplexity with and without unknown words.
    pub(super) fn query(&self, arpa: &str, text: &str) -> Runner {
        let perplexities = |summary: &str| {
            let values = summary.lines().take(2).filter_map(|line| line.split_once('\t'));
            values.map(|(_, value)| Ok(value.parse()?)).collect()
        };
        let runner = Runner::process("sh", perplexities);
        let runner = runner.args(["-c", r#"exec "$0" -v summary "$1" < "$2""#]);
        runner.args([self.programs.join("query")]).args([arpa, text])
    }
}

/// Has our `program` do what [`Kenlm::query`] does.
pub(super) fn perplexity(
    program: impl AsRef<OsStr>,
    model: &str,
    text: &str,
    threads: &str,
) -> Runner {
    let both = |output: &str| Ok(json_scores(output)?.into_iter().step_by(2).collect());
    let arguments = ["perplexity", text, "--model", model, "--json", "--threads", threads];
    Runner::process(program, both).args(arguments)
}

fn compile(python: &Path, folder: &Path) -> Result<()> {
    let (source, build) = (folder.join(format!("kenlm-{VERSION}")), folder.join("build"));
    let archive = folder.join(format!("kenlm-{VERSION}.tar.gz"));
    let download = ["-m", "pip", "download", "--quiet", "--no-deps", "--no-binary=kenlm", "--dest"];
    repository::run(
        Command::new(python).args(download).arg(folder).arg(format!("kenlm=={VERSION}")),
    )?;
    repository::run(Command::new("tar").arg("-xf").arg(archive).arg("-C").arg(folder))?;
    repository::run(Command::new("cmake").arg("-S").arg(source).arg("-B").arg(&build))?;
    repository::run(Command::new("cmake").arg("--build").arg(build).arg("--target").args(PROGRAMS))
}

/// A `program` that writes a `binary` trigram model, whose path follows its `arguments`. Its result
/// is the counts of n-grams in that file's header.
pub(super) fn compiling(program: &Path, arguments: &[&str], binary: &Path) -> Runner {
    let script = r#""$@" "$0" >&2 && od -A n -t u8 -j 108 -N 24 "$0""#;
    let counts = |header: &str| header.split_whitespace().map(|count| Ok(count.parse()?)).collect();
    Runner::process("sh", counts).args(["-c", script]).args([binary, program]).args(arguments)
}
