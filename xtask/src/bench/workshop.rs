//! Builds and installs what a family's jobs run, all under target/.
//!
//! A family keeps its workers in xtask/bench/FAMILY: `worker.py` with the pinned peers in
//! `requirements.txt`, and a Rust worker with its own `Cargo.toml`, outside the workspace.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use anyhow::{Context, Result};

use super::runner::{ReadResult, Runner, json_scores};
use crate::repository::{self, root};

pub(super) struct Workshop {
    family: &'static str,
    corpora: PathBuf,
}

impl Workshop {
    pub(super) fn new(family: &'static str) -> Result<Self> {
        let corpora = repository::corpora()
            .context("set TEXTGAUGE_CORPORA to the folder of public corpora")?;
        fs::create_dir_all(root().join("target/bench"))?;
        Ok(Self { family, corpora })
    }

    /// The path of a public corpus file.
    pub(super) fn corpus(&self, file: &str) -> String {
        self.corpora.join(file).display().to_string()
    }

    /// The translations of one `system` at WMT22 for a pair of `languages`, and their references.
    pub(super) fn wmt22(&self, languages: &str, system: &str) -> [String; 2] {
        [system, "refA"].map(|part| self.corpus(&format!("mt/wmt22.{languages}.{part}.txt")))
    }

    /// A recogniser's transcripts of LibriSpeech, and their references.
    pub(super) fn librispeech(&self) -> [String; 2] {
        ["rnnt.hyp", "ref"]
            .map(|part| self.corpus(&format!("edit/librispeech_test_clean.{part}.txt")))
    }

    /// The path of a large input, which `make` writes to the path that it is given unless it exists.
    pub(super) fn input(
        &self,
        name: &str,
        make: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<String> {
        let path = root().join("target/bench").join(name);
        if !path.exists() {
            let unfinished = path.with_file_name(format!("unfinished-{name}"));
            make(&unfinished)?;
            fs::rename(unfinished, &path)?;
        }
        Ok(path.display().to_string())
    }

    /// The path of a file that repeats the lines of `source` until it has so many.
    pub(super) fn repeated(&self, source: &str, lines: usize) -> Result<String> {
        let name = Path::new(source).file_name().unwrap_or_default().display();
        self.input(&format!("{lines}-lines-of-{name}"), |path| {
            let mut file = BufWriter::new(fs::File::create(path)?);
            for line in fs::read_to_string(source)?.split_inclusive('\n').cycle().take(lines) {
                file.write_all(line.as_bytes())?;
            }
            Ok(file.flush()?)
        })
    }

    /// The whole `textgauge` process of a stock release build. Give it `--json`.
    pub(super) fn program(&self) -> Result<Runner> {
        Ok(Runner::process(self.program_path()?, json_scores))
    }

    pub(super) fn program_path(&self) -> Result<PathBuf> {
        cargo_build(["--package", "textgauge-cli"])?;
        Ok(root().join("target/release/textgauge"))
    }

    /// A worker among the program's examples, which has the program's features and shares its build.
    pub(super) fn example(&self, name: &str) -> Result<Runner> {
        cargo_build(["--package", "textgauge-cli", "--example", name])?;
        Ok(Runner::worker(root().join("target/release/examples").join(name)))
    }

    /// The family's Rust worker, whose package is called `FAMILY-worker`.
    pub(super) fn rust_worker(&self) -> Result<Runner> {
        let (manifest, target) =
            (self.sources().join("Cargo.toml"), root().join("target/bench/rust"));
        cargo_build([Path::new("--manifest-path"), &manifest, Path::new("--target-dir"), &target])?;
        Ok(Runner::worker(target.join(format!("release/{}-worker", self.family))))
    }

    /// The family's `worker.py`, which can import its peers, `textgauge` and `timing`.
    pub(super) fn python_worker(&self) -> Result<Runner> {
        self.python_script("worker.py")
    }

    /// Any script of the family, with the same imports.
    pub(super) fn python_script(&self, name: &str) -> Result<Runner> {
        let python = self.peers()?.join("python");
        Ok(Runner::worker(python).args([self.sources().join(name)]).env("PYTHONPATH", imports()?))
    }

    /// The whole process of `python -m MODULE`, with the same imports.
    pub(super) fn python_module(&self, module: &str, read_result: ReadResult) -> Result<Runner> {
        let python = Runner::process(self.peers()?.join("python"), read_result);
        Ok(python.args(["-m", module]).env("PYTHONPATH", imports()?))
    }

    /// The `bin` folder of a virtual environment that holds the family's pinned peers.
    pub(super) fn peers(&self) -> Result<PathBuf> {
        let folder = root().join("target/peers").join(self.family);
        let (wanted, installed) =
            (self.sources().join("requirements.txt"), folder.join("requirements.txt"));
        if fs::read_to_string(&installed).ok() != Some(repository::read(&wanted)?) {
            repository::run(Command::new("python3").args(["-m", "venv"]).arg(&folder))?;
            repository::run(
                pip_install(&folder.join("bin/python")).arg("--requirement").arg(&wanted),
            )?;
            fs::copy(wanted, installed)?;
        }
        Ok(folder.join("bin"))
    }

    fn sources(&self) -> PathBuf {
        root().join("xtask/bench").join(self.family)
    }
}

fn cargo_build(args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<()> {
    repository::run(Command::new("cargo").args(["build", "--release", "--quiet"]).args(args))
}

fn pip_install(python: &Path) -> Command {
    let mut pip = Command::new(python);
    pip.args(["-m", "pip", "install", "--quiet"]);
    pip
}

/// Where Python finds `textgauge` and `timing`.
fn imports() -> Result<OsString> {
    Ok(std::env::join_paths([package()?, root().join("xtask/bench")])?)
}

/// A folder that holds the Python package, built once a run as `pip install .` builds it.
fn package() -> Result<PathBuf> {
    static BUILT: OnceLock<()> = OnceLock::new();
    let folder = root().join("target/bench/python");
    if BUILT.get().is_none() {
        // Always the same interpreter, or cargo would build the bindings anew for each family.
        let mut pip = pip_install(Path::new("python3"));
        pip.args(["--no-deps", "--upgrade", "--target"]).arg(&folder).arg(".");
        repository::run(&mut pip)?;
        let _ = BUILT.set(());
    }
    Ok(folder)
}
