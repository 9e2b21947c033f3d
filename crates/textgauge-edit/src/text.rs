//! The two forms in which batches take their texts.

use textgauge_core::Result;
use textgauge_text::Sequences;

use crate::Comparer;
use crate::symbols::number_characters;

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

    /// Lends `job` the code points of two lists of texts.
    #[doc(hidden)]
    fn with_code_points(first: &[&Self], second: &[&Self], job: impl FnOnce(&[&[u32]], &[&[u32]]));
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
        Ok(number_characters(first.iter().chain(second).copied(), comparer.config.graphemes))
    }

    fn with_code_points(first: &[&str], second: &[&str], job: impl FnOnce(&[&[u32]], &[&[u32]])) {
        let points = number_characters(first.iter().chain(second).copied(), false);
        let texts: Vec<_> = points.iter().collect();
        job(&texts[..first.len()], &texts[first.len()..]);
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

    fn with_code_points(first: &[&Self], second: &[&Self], job: impl FnOnce(&[&[u32]], &[&[u32]])) {
        job(first, second);
    }
}
