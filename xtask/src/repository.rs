//! Places in the repository, and commands run there.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

pub(crate) fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies in the repository")
}

/// The folder of public corpora, if one is named. They never enter the repository.
pub(crate) fn corpora() -> Option<PathBuf> {
    std::env::var_os("TEXTGAUGE_CORPORA").map(|folder| root().join(folder))
}

/// The WordNet 3.0 database: where WordNet's own variable says, or where Debian's wordnet-base has it.
pub(crate) fn wordnet() -> PathBuf {
    std::env::var_os("WNSEARCHDIR").map_or("/usr/share/wordnet".into(), PathBuf::from)
}

/// The release whose normalisers the steps `whisper-english` and `whisper-basic` equal.
pub(crate) const WHISPER: &str = "openai-whisper==20250625";

/// A folder under target/ with the files of one pinned Python package, without its dependencies.
pub(crate) fn python_package(requirement: &str) -> Result<PathBuf> {
    let folder = root().join("target/packages").join(requirement.replace("==", "-"));
    if !folder.exists() {
        let mut pip = Command::new("python3");
        pip.args(["-m", "pip", "install", "--quiet", "--no-deps", requirement, "--target"]);
        run(pip.arg(&folder))?;
    }
    Ok(folder)
}

/// The files below `folder` whose names end in `suffix`, sorted.
pub(crate) fn files(folder: &Path, suffix: &str) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in folder.read_dir().with_context(|| folder.display().to_string())? {
        let path = entry?.path();
        if path.is_dir() {
            found.extend(files(&path, suffix)?);
        } else if path.to_string_lossy().ends_with(suffix) {
            found.push(path);
        }
    }
    found.sort();
    Ok(found)
}

pub(crate) fn read(path: &Path) -> Result<String> {
    std::fs::read_to_string(path).with_context(|| path.display().to_string())
}

/// Runs `command` in the repository's root, with its output on standard error.
pub(crate) fn run(command: &mut Command) -> Result<()> {
    let status = command.current_dir(root()).stdout(std::io::stderr()).status();
    ensure!(status.with_context(|| format!("{command:?}"))?.success(), "{command:?} failed");
    Ok(())
}

/// `page` with `text` between the lines `<!-- NAME -->` and `<!-- end -->`, if it has them.
pub(crate) fn replace_block(page: &str, name: &str, text: &str) -> Option<String> {
    let opening = format!("<!-- {name} -->\n");
    let (before, rest) = page.split_once(&opening)?;
    Some(format!("{before}{opening}{text}{}", &rest[rest.find("<!-- end -->")?..]))
}
