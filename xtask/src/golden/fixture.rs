//! The format of a fixture.

use std::path::PathBuf;

use anyhow::Result;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use textgauge::options::Options;

use crate::repository;

/// One TOML file under tests/golden.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Fixture {
    /// A text metric's name, or a key of a family's runners.
    pub(super) metric: String,
    pub(super) preset: Option<String>,
    /// The steps of cleaning, if they are not the usual ones.
    #[serde(default)]
    pub(super) clean: Vec<String>,
    #[serde(default)]
    pub(super) options: Options,
    /// Whether the files that it names lie in `TEXTGAUGE_CORPORA`, and not in tests/samples.
    #[serde(default)]
    pub(super) corpus: bool,
    /// Whether it needs xtask's feature `neural`, and so may download a model.
    #[serde(default)]
    pub(super) neural: bool,
    /// Its keys are the runner's.
    input: toml::Table,
    pub(super) reference: Reference,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Reference {
    /// An outside tool and its version, or the formula.
    pub(super) source: String,
    /// Any part of what the runner gives. "null" stands for an undefined value.
    #[serde(default)]
    pub(super) values: toml::Table,
    /// Instead of values: words that the error must hold.
    pub(super) error: Option<String>,
    /// Absolute for values up to 1, and relative for larger ones. Integers must be equal.
    #[serde(default = "usual_tolerance")]
    pub(super) tolerance: f64,
}

fn usual_tolerance() -> f64 {
    1e-12
}

impl Fixture {
    pub(super) fn input<T: DeserializeOwned>(&self) -> Result<T> {
        Ok(self.input.clone().try_into()?)
    }

    /// Where a file that the input names lies.
    pub(super) fn path(&self, file: &str) -> PathBuf {
        let corpora = repository::corpora().filter(|_| self.corpus);
        corpora.unwrap_or_else(|| repository::root().join("tests/samples")).join(file)
    }
}
