//! A scratch folder in which the program runs.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

/// The path of a file in tests/samples.
pub(crate) fn sample(name: &str) -> String {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../../tests/samples")
        .join(name)
        .display()
        .to_string()
}

pub(crate) struct Folder(tempfile::TempDir);

pub(crate) struct Run {
    pub(crate) code: Option<i32>,
    pub(crate) out: String,
    pub(crate) err: String,
}

impl Folder {
    /// A folder that holds `files`, given by name and content.
    pub(crate) fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, content)| folder.write(name, content));
        folder
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    /// The program with the arguments in `line`, which are cut at spaces. One that starts with
    /// `@` names a [`sample`].
    pub(crate) fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_textgauge"));
        let args =
            line.split_whitespace().map(|arg| arg.strip_prefix('@').map_or(arg.into(), sample));
        command.args(args).current_dir(self.0.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub(crate) fn run(&self, line: &str) -> Run {
        self.run_with_input(line, "")
    }

    pub(crate) fn run_with_input(&self, line: &str, input: &str) -> Run {
        let mut child = self.command(line).spawn().unwrap();
        // The program may rightly stop before it reads.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run { code: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }

    /// What a run that must succeed prints with `--json`.
    #[track_caller]
    pub(crate) fn json(&self, line: &str) -> Value {
        self.run(&format!("{line} --json")).json()
    }

    /// Checks that a run exits with 2 and prints no result, and that its message holds `words`.
    #[track_caller]
    pub(crate) fn refuses(&self, line: &str, words: &[&str]) {
        let Run { code, out, err } = self.run(line);
        assert_eq!((code, &*out), (Some(2), ""), "{line}: {err}");
        for word in words {
            assert!(err.contains(word), "{line}: {word:?} is not in {err:?}");
        }
    }
}

impl Run {
    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        assert_eq!(self.code, Some(0), "{}", self.err);
        serde_json::from_str(&self.out).unwrap()
    }
}

#[track_caller]
pub(crate) fn assert_close(found: &Value, wanted: f64) {
    assert!(
        found.as_f64().is_some_and(|found| (found - wanted).abs() < 1e-12),
        "{found} is not {wanted}"
    );
}
