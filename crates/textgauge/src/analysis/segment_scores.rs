//! What is kept of the segments' own scores: the extreme ones.

use super::Segments;
use crate::message::shortened;
use crate::{Batch, Example};

/// The most characters of a text that an example keeps.
const LONGEST_EXAMPLE: usize = 1_000;

/// How many samples of a problem an example shows.
const SHOWN_SAMPLES: usize = 8;

/// The examples with the lowest keys so far, in order. The earlier segment wins a tie.
#[derive(Clone, Default)]
pub(super) struct Extremes(Vec<(f64, Example)>);

impl Extremes {
    pub(super) fn offer(&mut self, most: usize, key: f64, example: impl FnOnce() -> Example) {
        let rank = self.0.partition_point(|(kept, _)| *kept <= key);
        if rank < most && !key.is_nan() {
            self.0.insert(rank, (key, example()));
            self.0.truncate(most);
        }
    }

    pub(super) fn into_examples(self) -> Vec<Example> {
        self.0.into_iter().map(|(_, example)| example).collect()
    }
}

/// The reference that shares the most pairs of characters with a system's hypothesis.
fn closest_reference<'a>(texts: &Batch<'a>, at: usize, system: usize) -> Option<&'a str> {
    let hypothesis = texts.samples(at, system)[0];
    let references = texts.references(at).iter().filter(|text| !text.trim().is_empty());
    let rated = references.map(|&text| (text, strsim::sorensen_dice(hypothesis, text)));
    rated.min_by(|a, b| b.1.total_cmp(&a.1)).map(|(text, _)| text)
}

/// What an example shows of a hypothesis, or of several samples. Those share the room, and each
/// keeps its end, where an answer stands.
fn excerpt(samples: &[&str]) -> String {
    if let [only] = samples {
        return shortened(only, LONGEST_EXAMPLE);
    }
    let room = LONGEST_EXAMPLE / SHOWN_SAMPLES;
    let labelled = |(at, sample): (usize, &&str)| {
        let label = format!("[{} of {}]", at + 1, samples.len());
        match sample.char_indices().rev().nth(room) {
            Some((cut, last_cut)) => format!("{label} …{}", &sample[cut + last_cut.len_utf8()..]),
            None => format!("{label} {sample}"),
        }
    };
    samples.iter().enumerate().take(SHOWN_SAMPLES).map(labelled).collect::<Vec<_>>().join("\n")
}

pub(super) fn example(
    segments: &Segments,
    at: usize,
    system: usize,
    score: f64,
    baseline_score: Option<f64>,
) -> Example {
    let cut = |text: &str| shortened(text, LONGEST_EXAMPLE);
    let hypothesis = |system: usize| segments.texts.map(|texts| excerpt(texts.samples(at, system)));
    Example {
        id: (segments.id)(at),
        score,
        baseline_score,
        source: segments.texts.and_then(|texts| texts.segment(at).source).map(cut),
        prompt: (segments.prompt)(at, system).map(cut),
        reference: segments.texts.and_then(|texts| closest_reference(texts, at, system)).map(cut),
        baseline: baseline_score.and_then(|_| hypothesis(0)),
        hypothesis: hypothesis(system),
    }
}
