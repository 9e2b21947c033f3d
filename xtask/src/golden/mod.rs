//! Golden fixtures. Reference values show that a score is right; snapshots, that nothing moved.

mod answers;
mod classification;
mod compare;
mod edit;
mod fixture;
mod lm;
#[cfg(feature = "neural")]
mod neural;
mod overlap;
mod record_metric;
mod resampling;
mod semantic;
mod text_metric;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::{Value, json};
use textgauge::registry;

use crate::repository;
use fixture::Fixture;

/// Runs a fixture, and gives all that its reference values and its snapshot may look at.
type Runner = fn(&Fixture) -> Result<Value>;

/// By a fixture's `metric`. The metrics of the registry need no line here.
const RUNNERS: &[&[(&str, Runner)]] = &[
    overlap::RUNNERS,
    edit::RUNNERS,
    semantic::RUNNERS,
    answers::RUNNERS,
    classification::RUNNERS,
    lm::RUNNERS,
    resampling::RUNNERS,
    #[cfg(feature = "neural")]
    neural::RUNNERS,
];

pub(crate) fn run(family: Option<&str>, bless: bool) -> Result<()> {
    // insta takes its mode from the environment only.
    if bless && std::env::var("INSTA_UPDATE").as_deref() != Ok("always") {
        let mut again = Command::new(std::env::current_exe()?);
        return repository::run(
            again.args(std::env::args_os().skip(1)).env("INSTA_UPDATE", "always"),
        );
    }
    let folder = repository::root().join("tests/golden").join(family.unwrap_or_default());
    let paths = repository::files(&folder, ".toml")?;
    ensure!(!paths.is_empty(), "{} holds no fixture", folder.display());

    let (mut passed, mut failed, mut left_out) = (0, 0, 0);
    for path in &paths {
        match check(path) {
            Ok(true) => passed += 1,
            Ok(false) => left_out += 1,
            Err(error) => {
                eprintln!("{}: {error:#}", path.display());
                failed += 1;
            }
        }
    }
    for snapshot in repository::files(&folder, ".snap")? {
        if !paths.iter().any(|path| snapshot_of(path) == snapshot) {
            ensure!(bless, "{} has no fixture; --bless removes it", snapshot.display());
            std::fs::remove_file(snapshot)?;
        }
    }
    if left_out > 0 {
        println!(
            "Left out {left_out} fixtures that need TEXTGAUGE_CORPORA, or xtask's feature neural."
        );
    }
    println!("golden: {passed} passed, {failed} failed, {left_out} skipped");
    ensure!(failed == 0, "{failed} fixtures failed");
    Ok(())
}

fn snapshot_of(fixture: &Path) -> PathBuf {
    fixture
        .with_file_name("snapshots")
        .join(fixture.file_name().unwrap_or_default())
        .with_extension("snap")
}

/// Whether the fixture ran; it does not if it needs corpora or a feature that is not at hand.
fn check(path: &Path) -> Result<bool> {
    let fixture: Fixture = toml::from_str(&repository::read(path)?)?;
    if fixture.corpus && repository::corpora().is_none()
        || fixture.neural && !cfg!(feature = "neural")
    {
        return Ok(false);
    }
    let runner = RUNNERS.iter().copied().flatten().find(|(metric, _)| *metric == fixture.metric);
    let of_records = registry::record_metrics().find(|entry| entry.name == fixture.metric);
    let outcome = match (runner, of_records) {
        (Some((_, runner)), _) => runner(&fixture),
        (None, Some(entry)) => record_metric::run(entry, &fixture),
        (None, None) => text_metric::run(&fixture),
    };
    let reference = &fixture.reference;
    let found = match (outcome, &reference.error) {
        (Ok(found), None) => {
            ensure!(!reference.values.is_empty(), "it has no reference values");
            compare::contains(
                &found,
                &serde_json::to_value(&reference.values)?,
                reference.tolerance,
            )
            .with_context(|| format!("it differs from {}", reference.source))?;
            found
        }
        (Ok(_), Some(wanted)) => return Err(anyhow!("it gave a result, not the error {wanted:?}")),
        (Err(error), Some(wanted)) if error.to_string().contains(wanted) => {
            json!({ "error": wanted })
        }
        (Err(error), _) => return Err(error),
    };
    #[cfg(feature = "neural")]
    let found = if fixture.neural { neural::for_snapshot(found) } else { found };
    check_snapshot(&snapshot_of(path), &compare::rounded_lines(&found))?;
    Ok(true)
}

fn check_snapshot(snapshot: &Path, text: &str) -> Result<()> {
    let name =
        snapshot.file_stem().and_then(|name| name.to_str()).context("a fixture needs a name")?;
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(snapshot.with_file_name(""));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    let assertion =
        std::panic::AssertUnwindSafe(|| settings.bind(|| insta::assert_snapshot!(name, text)));
    std::panic::catch_unwind(assertion).map_err(|_| {
        anyhow!("its snapshot differs. If a score changed on purpose, raise the metric's revision and run with --bless")
    })
}

#[test]
fn fixtures_match_their_reference_values_and_snapshots() {
    run(None, false).unwrap();
}
