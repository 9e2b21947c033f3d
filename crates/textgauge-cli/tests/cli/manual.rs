//! Runs the commands that the README and docs/ show.

#![cfg(unix)]

use std::path::Path;
use std::process::Command;

use crate::support::Folder;

/// The lines that start with `$ `, with those that continue them.
fn commands(page: &str) -> Vec<String> {
    let joined = page.replace("\\\n", "");
    joined.lines().filter_map(|line| line.strip_prefix("$ ")).map(String::from).collect()
}

#[test]
fn every_command_of_the_manual_works() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let program = Path::new(env!("CARGO_BIN_EXE_textgauge"));
    let path =
        format!("{}:{}", program.parent().unwrap().display(), std::env::var("PATH").unwrap());
    let pages = root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.chain(["README.md", "README.zh-CN.md"].map(|name| root.join(name)));

    let (mut ran, mut failures) = (0, Vec::new());
    for page in pages.filter(|page| page.extension().is_some_and(|end| end == "md")) {
        // A page's commands share a folder, as one may read what another wrote.
        let folder = Folder::with(&[]);
        std::os::unix::fs::symlink(root.join("tests"), folder.path("tests")).unwrap();
        for line in commands(&std::fs::read_to_string(&page).unwrap()) {
            let mut shell = Command::new("bash");
            shell
                .args(["-o", "pipefail", "-c", &line])
                .env("PATH", &path)
                .current_dir(folder.path(""));
            let output = shell.output().unwrap();
            if !output.status.success() {
                failures.push(format!(
                    "{}: {line}\n{}",
                    page.display(),
                    String::from_utf8_lossy(&output.stderr)
                ));
            }
            ran += 1;
        }
    }
    assert!(
        ran > 30 && failures.is_empty(),
        "of {ran} commands these failed:\n{}",
        failures.join("\n")
    );
}
