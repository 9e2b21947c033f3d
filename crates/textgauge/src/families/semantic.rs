//! The semantic family's lines of the registry.

use textgauge_semantic::{
    Cider, CiderConfig, Meteor, MeteorConfig, TablePart, Tfidf, TfidfConfig, WORDNET_LICENSE,
};

use crate::explain::{Explained, Explanation};
use crate::fit::{Fitter, PartFitter, written};
use crate::registry::Entry;
use crate::{Error, Result, Threads, unmeasured};

// Their signatures hold hashes where their options name files.
pub(super) const ENTRIES: &[Entry] = &[
    Entry::text::<MeteorConfig>()
        .restored_by(|saved| unmeasured(Meteor::from_signature(saved)))
        .explained_as::<Meteor>()
        .crediting("METEOR's synonyms come from WordNet 3.0.", WORDNET_LICENSE),
    Entry::text::<CiderConfig>()
        .restored_by(|saved| unmeasured(Cider::from_signature(saved)))
        .explained_as::<Cider>()
        .fitted_by(CIDER_TABLE),
    Entry::text::<TfidfConfig>()
        .restored_by(|saved| unmeasured(Tfidf::from_signature(saved)))
        .explained_as::<Tfidf>()
        .fitted_by(TFIDF_TABLE),
];

impl Explained for Meteor {
    const NAME: &str = "align";
    const HELP: &str = "Show which words match in each segment, and how";

    fn explain(
        &self,
        hypothesis: &str,
        references: &[&str],
        _: &mut Self::Prepared,
    ) -> Result<Explanation> {
        self.align(hypothesis, references).map(Explanation::Links)
    }
}

impl Explained for Cider {
    const NAME: &str = "weights";
    const HELP: &str = "Show the weight of each n-gram in each segment's texts";

    fn explain(
        &self,
        hypothesis: &str,
        references: &[&str],
        _: &mut Self::Prepared,
    ) -> Result<Explanation> {
        self.weigh(hypothesis, references).map(Explanation::Weights)
    }
}

impl Explained for Tfidf {
    const NAME: &str = Cider::NAME;
    const HELP: &str = Cider::HELP;

    fn explain(
        &self,
        hypothesis: &str,
        references: &[&str],
        _: &mut Self::Prepared,
    ) -> Result<Explanation> {
        self.weigh(hypothesis, references).map(Explanation::Weights)
    }
}

const CIDER_TABLE: Fitter = Fitter {
    whole: |settings, references, control, output| {
        written!(settings.config::<CiderConfig>()?.fit_table(references, control)?, output)
    },
    in_parts: Some(PartFitter {
        count: |settings, part| {
            bytes(&TablePart::of_cider(&settings.config()?, part, Threads::ONE)?)
        },
        merge,
        finish,
    }),
};

const TFIDF_TABLE: Fitter = Fitter {
    whole: |settings, references, control, output| {
        written!(settings.config::<TfidfConfig>()?.fit_table(references, control)?, output)
    },
    in_parts: Some(PartFitter {
        count: |settings, part| {
            bytes(&TablePart::of_tfidf(&settings.config()?, part, Threads::ONE)?)
        },
        merge,
        finish,
    }),
};

fn merge(parts: &[&[u8]]) -> Result<Vec<u8>> {
    bytes(&sum(parts)?)
}

fn finish(parts: &[&[u8]]) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    sum(parts)?.finish()?.write(&mut file).map_err(damaged)?;
    Ok(file)
}

fn sum(parts: &[&[u8]]) -> Result<TablePart> {
    let parts = parts.iter().map(|part| serde_json::from_slice(part).map_err(damaged));
    TablePart::merged(&parts.collect::<Result<Vec<_>>>()?)
}

fn bytes(part: &TablePart) -> Result<Vec<u8>> {
    serde_json::to_vec(part).map_err(damaged)
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::input(format!("a partition's table is damaged: {cause}"))
}
