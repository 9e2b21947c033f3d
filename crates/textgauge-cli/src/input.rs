//! The flags that say what to read, and how.

use std::path::PathBuf;

use clap::Args;
use textgauge::Result;
use textgauge_io::{Corpus, ReadOptions};

#[derive(Args, Clone, Debug, Default)]
pub(crate) struct InputArgs {
    /// The output of each system to score; - is standard input
    #[arg(value_name = "HYP", required = true)]
    pub(crate) hypotheses: Vec<PathBuf>,
    /// A file of references; give it once for each
    #[arg(short, long = "ref", alias = "reference", value_name = "FILE")]
    pub(crate) references: Vec<PathBuf>,
    /// The field that holds the hypothesis
    #[arg(long, value_name = "FIELD", help_heading = "Input")]
    hyp_field: Option<String>,
    /// A field that holds a reference or a list of them; give it once for each
    #[arg(long = "ref-field", value_name = "FIELD", help_heading = "Input")]
    ref_fields: Vec<String>,
}

impl InputArgs {
    pub(crate) fn read_options(&self) -> ReadOptions {
        let Self { hyp_field, ref_fields, .. } = self.clone();
        ReadOptions { hyp_field, ref_fields, ..ReadOptions::default() }
    }

    pub(crate) fn open(&self) -> Result<Corpus> {
        Corpus::open(&self.hypotheses, &self.references, &self.read_options())
    }

    /// Every file that is read, which no output may replace.
    pub(crate) fn paths(&self) -> Vec<PathBuf> {
        [&self.hypotheses[..], &self.references].concat()
    }
}
