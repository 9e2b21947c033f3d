//! Where synonyms come from.

mod file;
mod morphology;
mod wordnet;

use std::sync::Arc;

use textgauge_core::Result;

use super::align::Side;
use super::{MeteorConfig, Stage, SynonymLookup};
use file::SynonymFile;
pub(super) use morphology::regular_bases;

/// The notice that must go with every copy of the built-in WordNet table.
pub const WORDNET_LICENSE: &str = include_str!("../../../LICENSE-WORDNET");

#[derive(Clone, Debug)]
pub(super) enum Synonyms {
    WordNet,
    File(Arc<SynonymFile>),
}

impl Synonyms {
    /// The synonyms that these options use, if any.
    pub(super) fn of(config: &MeteorConfig) -> Result<Option<Self>> {
        if let Some(path) = &config.synonyms {
            return Ok(Some(Self::File(SynonymFile::load(path, config.splitter().normalizer())?)));
        }
        let is_wanted = config.stages.contains(&Stage::Synonym) && config.stemmer.is_english();
        Ok(is_wanted.then_some(Self::WordNet))
    }

    /// Appends a number for each sense of a word on one `side`.
    pub(super) fn senses(
        &self,
        word: &str,
        lookup: SynonymLookup,
        side: Side,
        into: &mut Vec<u32>,
    ) {
        match (self, lookup, side) {
            (Self::File(file), ..) => into.extend(file.groups(word)),
            (Self::WordNet, ..) if !wordnet::could_list(word) => {}
            (Self::WordNet, SynonymLookup::Stems, Side::Reference) => {
                wordnet::listed_in(word, into)
            }
            (Self::WordNet, ..) => morphology::senses(word, lookup == SynonymLookup::Words, into),
        }
    }
}
