//! The error rate of each hypothesis against each reference.
//!
//! With unit costs a rate needs only the distance and no alignment, so it is a distance matrix.

use std::iter::repeat_n;

use textgauge_core::Threads;
use textgauge_text::{Sequences, Tokens, Vocabulary, is_space};

use super::ErrorRate;
use super::reading::{Buffers, Unit};
use crate::symbols::number_characters;
use crate::{Comparer, Weights};

impl ErrorRate {
    /// The rates against the first reference, then against the second, if the options allow.
    pub(super) fn grid(&self, hypotheses: &[&str], references: &[&str]) -> Option<Vec<f64>> {
        let is_plain =
            self.rule.weights == Weights::UNIT && !self.alternatives && self.keywords.is_none();
        // What a blank reference means is an option, which is applied pair by pair.
        if !is_plain || references.iter().any(|text| text.trim_matches(is_space).is_empty()) {
            return None;
        }
        let ids = self.number(references.iter().chain(hypotheses).copied());
        let texts: Vec<_> = ids.iter().collect();
        let (references, hypotheses) = texts.split_at(references.len());
        let mut errors = vec![0; references.len() * hypotheses.len()];
        let comparer = Comparer::default();
        comparer.distance_matrix(references, hypotheses, &mut errors, Threads::ONE).ok()?;
        let lengths =
            references.iter().flat_map(|ids| repeat_n(ids.len().max(1), hypotheses.len()));
        Some(
            errors.iter().zip(lengths).map(|(&found, len)| f64::from(found) / len as f64).collect(),
        )
    }

    /// The ids of the words or characters that are compared.
    fn number<'a>(&self, texts: impl Iterator<Item = &'a str>) -> Sequences {
        let mut buffers = Buffers::default();
        let clean: Vec<String> =
            texts.map(|text| self.reading.clean(text, &mut buffers).into()).collect();
        if let Unit::Characters { graphemes, .. } = self.reading.unit {
            return number_characters(clean.iter().map(String::as_str), graphemes);
        }
        let mut all = Sequences::default();
        let mut vocabulary = Vocabulary::default();
        let mut tokens = Tokens::default();
        for text in &clean {
            self.reading.split(text, &mut tokens);
            all.push(|ids| vocabulary.intern(&tokens, ids));
        }
        all
    }
}
