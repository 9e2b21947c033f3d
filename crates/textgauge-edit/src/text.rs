//! The two forms in which batches take their texts.

use textgauge_core::Result;
use textgauge_text::{Sequences, append_code_points};

use crate::Comparer;
use crate::symbols::number_graphemes;

/// A `str`, or a `[u32]` of code points.
pub trait Text: Sync {
    /// Its length in bytes or code points.
    #[doc(hidden)]
    fn size(&self) -> usize;

    #[doc(hidden)]
    fn distance(comparer: &Comparer, source: &Self, target: &Self) -> Result<usize>;

    #[doc(hidden)]
    fn similarity(comparer: &Comparer, source: &Self, target: &Self) -> Result<f64>;

    /// The ids of the symbols of the first texts, and then of the second.
    #[doc(hidden)]
    fn number(comparer: &Comparer, first: &[&Self], second: &[&Self]) -> Result<Sequences>;
}

impl Text for str {
    #[inline]
    fn size(&self) -> usize {
        self.len()
    }

    #[inline]
    fn distance(comparer: &Comparer, source: &str, target: &str) -> Result<usize> {
        comparer.distance(source, target)
    }

    #[inline]
    fn similarity(comparer: &Comparer, source: &str, target: &str) -> Result<f64> {
        comparer.similarity(source, target)
    }

    fn number(comparer: &Comparer, first: &[&str], second: &[&str]) -> Result<Sequences> {
        let texts = first.iter().chain(second).copied();
        if comparer.config.graphemes {
            return Ok(number_graphemes(texts));
        }
        let mut all = Sequences::default();
        texts.for_each(|text| all.push(|ids| append_code_points(text, ids)));
        Ok(all)
    }
}

impl Text for [u32] {
    #[inline]
    fn size(&self) -> usize {
        self.len()
    }

    #[inline]
    fn distance(comparer: &Comparer, source: &Self, target: &Self) -> Result<usize> {
        comparer.code_point_distance(source, target)
    }

    #[inline]
    fn similarity(comparer: &Comparer, source: &Self, target: &Self) -> Result<f64> {
        comparer.code_point_similarity(source, target)
    }

    fn number(comparer: &Comparer, first: &[&Self], second: &[&Self]) -> Result<Sequences> {
        comparer.check_takes_code_points()?;
        let mut all = Sequences::default();
        first.iter().chain(second).for_each(|text| all.push(|ids| ids.extend_from_slice(text)));
        Ok(all)
    }
}
