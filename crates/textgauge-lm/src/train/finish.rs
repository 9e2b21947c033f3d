//! Removes pruned n-grams, and takes logarithms.

use std::f64::consts::LOG10_E;

use textgauge_core::{Pace, Result, parallel};

use super::estimate::PRUNED;
use crate::index::{Id, NONE};
use crate::listed::{Level, Ngram};
use crate::vocabulary::Vocabulary;
use crate::{Control, TrainConfig};

pub(super) fn finish(
    mut vocabulary: Vocabulary,
    mut levels: Vec<Vec<Ngram>>,
    config: &TrainConfig,
    control: Control,
) -> Result<(Vocabulary, Vec<Level>)> {
    const NGRAMS_PER_CHUNK: usize = 1 << 15;
    if config.prunes() {
        remove_pruned(&mut vocabulary, &mut levels);
    }
    let take_logarithms = |(): &mut (), ngrams: &mut [Ngram]| {
        for ngram in ngrams {
            (ngram.log10, ngram.backoff) = (log10(ngram.log10), log10(ngram.backoff));
        }
        Ok(())
    };
    for level in &mut levels {
        let chunks = level.chunks_mut(NGRAMS_PER_CHUNK).map(Ok);
        parallel::run(control, chunks, || (), take_logarithms, Ok)?;
    }
    Ok((
        vocabulary,
        levels.into_iter().map(|ngrams| Level { ngrams, ..Level::default() }).collect(),
    ))
}

/// Rounding must not push a probability past 1, which ARPA readers refuse. The detour through
/// `f64` gives the same result with any maths library.
fn log10(share: f32) -> f32 {
    if share >= 1.0 { 0.0 } else { (f64::from(share).ln() * LOG10_E) as f32 }
}

/// Thresholds never fall with the order, so the context and words of what stays also stay.
fn remove_pruned(vocabulary: &mut Vocabulary, levels: &mut [Vec<Ngram>]) {
    let words;
    (*vocabulary, words) = vocabulary.filtered(|word| levels[0][word as usize].log10 != PRUNED);
    let mut contexts = vec![0];
    let mut pace = Pace::default();
    for level in levels {
        let (mut ids, mut next): (Vec<Id>, Id) = (Vec::with_capacity(level.len()), 0);
        level.retain_mut(|ngram| {
            pace.advance(1);
            let stays = ngram.log10 != PRUNED;
            ids.push(if stays { next } else { NONE });
            next += Id::from(stays);
            ngram.context = contexts[ngram.context as usize];
            ngram.word = words[ngram.word as usize];
            stays
        });
        level.shrink_to_fit();
        contexts = ids;
    }
}
