//! Runs the commands that the READMEs and docs/ show. The Python package's tests run the rest.

#![cfg(unix)]

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::Folder;

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// Each page's name and text.
fn pages() -> impl Iterator<Item = (String, String)> {
    let pages = root().join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.chain(["README.md", "README.zh-CN.md"].map(|name| root().join(name)));
    pages.filter(|page| page.extension().is_some_and(|end| end == "md")).map(|page| {
        let name = page.file_name().unwrap().display().to_string();
        (name, std::fs::read_to_string(page).unwrap().replace("\\\n", ""))
    })
}

/// The lines that start with `$ `, each with the output that is shown under it.
fn commands(page: &str) -> Vec<(String, Vec<&str>)> {
    let (mut found, mut lines) = (Vec::new(), page.lines().peekable());
    while let Some(line) = lines.next() {
        if let Some(command) = line.strip_prefix("$ ") {
            let is_output = |line: &&str| !line.starts_with("$ ") && !line.starts_with("```");
            found.push((command.into(), std::iter::from_fn(|| lines.next_if(is_output)).collect()));
        } else if let Some(arguments) = line.strip_prefix("cargo run --bin textgauge --") {
            found.push((format!("textgauge{arguments}"), Vec::new()));
        }
    }
    found
}

/// Whether `printed` is what is `shown`, where a line `...` stands for any lines.
fn is_shown(printed: &[&str], shown: &[&str]) -> bool {
    match (shown, printed) {
        (["...", shown @ ..], _) => (0..=printed.len()).any(|at| is_shown(&printed[at..], shown)),
        ([one, shown @ ..], [other, printed @ ..]) => one == other && is_shown(printed, shown),
        _ => shown.is_empty() && printed.is_empty(),
    }
}

#[test]
fn every_command_of_the_manual_works_and_prints_what_is_shown() {
    let program = Path::new(env!("CARGO_BIN_EXE_textgauge"));
    let path =
        format!("{}:{}", program.parent().unwrap().display(), std::env::var("PATH").unwrap());
    let (mut ran, mut compared, mut failures) = (0, 0, Vec::new());
    for (name, page) in pages() {
        // A page's commands share a folder, as one may read what another wrote.
        let folder = Folder::with(&[]);
        std::os::unix::fs::symlink(root().join("tests"), folder.path("tests")).unwrap();
        for (line, shown) in commands(&page) {
            let mut shell = Command::new("bash");
            shell
                .args(["-o", "pipefail", "-c", &line])
                .env("PATH", &path)
                .current_dir(folder.path(""));
            let output = shell.output().unwrap();
            let [out, err] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
            let printed: Vec<_> = out.lines().map(str::trim_end).collect();
            if !output.status.success() || !(shown.is_empty() || is_shown(&printed, &shown)) {
                failures.push(format!("{name}: {line}\n{out}{err}"));
            }
            ran += 1;
            compared += usize::from(!shown.is_empty());
        }
    }
    assert!(failures.is_empty(), "these failed, or print otherwise:\n{}", failures.join("\n"));
    assert!(ran > 30 && compared > 5, "only {ran} commands were found, {compared} with output");
}

#[test]
fn every_metrics_page_has_the_same_sections() {
    let headings = ["Formula", "Example", "Options", "When it misleads", "What it agrees with"];
    for (name, page) in pages().filter(|(_, page)| page.contains("<!-- options: ")) {
        for heading in headings {
            assert!(page.contains(&format!("\n## {heading}")), "{name} lacks {heading:?}");
        }
    }
}
