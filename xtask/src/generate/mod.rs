//! Files that derive from the code, or from data outside the repository.

mod option_tables;
mod python;
mod semantic;
mod steps;

use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::repository;

/// What a file should hold.
struct Generated {
    /// Absolute, or relative to the repository's root.
    path: PathBuf,
    content: Vec<u8>,
}

pub(crate) fn run(check: bool) -> Result<()> {
    let mut stale = Vec::new();
    for files in [option_tables::files, python::files, semantic::files, steps::files] {
        for Generated { path, content } in files()? {
            let path = repository::root().join(path);
            if std::fs::read(&path).ok().as_ref() == Some(&content) {
                continue;
            }
            if check {
                stale.push(path);
            } else {
                std::fs::write(&path, content)?;
                println!("wrote {}", path.display());
            }
        }
    }
    ensure!(stale.is_empty(), "run `cargo xtask generate`, as these are out of date: {stale:#?}");
    Ok(())
}
