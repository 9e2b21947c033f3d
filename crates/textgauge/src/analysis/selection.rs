//! The segments that are kept whole for a page: all of them, or a selection that fits its limits.

use std::collections::BTreeMap;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::Segments;
use crate::health::{Fault, FaultCounts};
use crate::{Figure, ScoreKind, System};

const SAMPLE: Limits = Limits { segments: 50_000, bytes: 64 << 20 };
const EXTREMES: Limits = Limits { segments: 1_000, bytes: 8 << 20 };
/// About what a page takes for an output's scores and marks, which counts beside its text.
const BYTES_PER_OUTPUT: usize = 64;

#[derive(Clone, Copy)]
struct Limits {
    segments: usize,
    bytes: usize,
}

/// All that is known of one segment.
pub(crate) struct KeptSegment {
    /// Among all segments, from 0.
    pub(crate) position: usize,
    pub(crate) id: String,
    pub(crate) group: Option<String>,
    pub(crate) length: Option<String>,
    /// Its source, or else its prompt.
    pub(crate) source: Option<String>,
    pub(crate) references: Vec<String>,
    pub(crate) outputs: Vec<KeptOutput>,
}

/// What one system made of it.
pub(crate) struct KeptOutput {
    /// Its text, or each sample.
    pub(crate) texts: Vec<String>,
    pub(crate) scores: Vec<f64>,
    pub(crate) figures: Vec<Figure>,
    pub(crate) faults: Vec<&'static str>,
}

impl KeptSegment {
    fn bytes(&self) -> usize {
        let outputs = self.outputs.iter().flat_map(|output| &output.texts);
        let texts = outputs.chain(&self.references).chain(&self.source).chain(&self.group);
        texts.chain([&self.id]).map(String::len).sum::<usize>()
            + BYTES_PER_OUTPUT * self.outputs.len()
    }
}

/// A random sample, which is all segments while they fit, and the extremes, which it would miss.
pub(crate) struct Selection {
    seen: usize,
    sample: Lowest,
    extremes: Lowest,
}

impl Default for Selection {
    fn default() -> Self {
        Self { seen: 0, sample: Lowest::new(SAMPLE), extremes: Lowest::new(EXTREMES) }
    }
}

impl Selection {
    /// Sees the next segments. `systems` must have kept their values and statistics.
    pub(super) fn observe(&mut self, systems: &[System], segments: &Segments) {
        let Some(kind) = systems.first().and_then(|it| it.measured.first()?.kinds().first()) else {
            return;
        };
        let columns: Vec<_> = systems.iter().map(Columns::of).collect();
        for at in 0..systems[0].segments() as usize {
            let position = self.seen;
            self.seen += 1;
            let random = (xxh3_64(&(position as u64).to_le_bytes()) as i64, position);
            let extreme = (ordinariness(kind, columns.iter().map(|it| it.scores[0][at])), position);
            if self.sample.would_take(random) || self.extremes.would_take(extreme) {
                let kept = Arc::new(keep(position, at, segments, &columns));
                self.sample.offer(random, &kept);
                self.extremes.offer(extreme, &kept);
            }
        }
    }

    /// The segments in their order, and how they were chosen if they are not all.
    pub(crate) fn finish(self, systems: &[System]) -> (Vec<Arc<KeptSegment>>, Option<String>) {
        let extremes = self.extremes.kept.len();
        let mut kept: Vec<_> =
            self.sample.kept.into_values().chain(self.extremes.kept.into_values()).collect();
        kept.sort_by_key(|segment| segment.position);
        kept.dedup_by_key(|segment| segment.position);
        let how = (kept.len() < self.seen).then(|| {
            let which = if systems.len() > 1 { "on which the systems differ most" } else { "that score worst" };
            format!(
                "This page holds {} of the {} segments: the {extremes} {which} in {}, and a random \
                 sample of the rest. Scores, histograms and matrices cover all; lists of errors and \
                 n-grams cover these.",
                kept.len(),
                self.seen,
                systems[0].measured[0].kinds()[0].name,
            )
        });
        (kept, how)
    }
}

/// Lower the more the systems' `scores` differ, or the worse that of the only system is.
fn ordinariness(kind: &ScoreKind, scores: impl ExactSizeIterator<Item = f64> + Clone) -> i64 {
    let highest = scores.clone().fold(f64::NAN, f64::max);
    let ordinariness = match scores.len() {
        1 => kind.direction.gain(highest, 0.0),
        _ => scores.fold(f64::NAN, f64::min) - highest,
    };
    if ordinariness.is_nan() { i64::MAX } else { (ordinariness * 1e6) as i64 }
}

/// What one system has kept of each segment of a chunk.
struct Columns<'a> {
    faults: &'a [FaultCounts],
    /// By score, then by segment.
    scores: Vec<Vec<f64>>,
    /// By metric, then by segment.
    figures: Vec<Vec<Vec<Figure>>>,
}

impl<'a> Columns<'a> {
    fn of(system: &'a System) -> Self {
        let mut columns =
            Self { faults: system.segment_faults(), scores: Vec::new(), figures: Vec::new() };
        for metric in &system.measured {
            let undefined = || vec![f64::NAN; metric.segments() as usize];
            let scores = (0..metric.kinds().len()).map(|score| metric.per_segment(score));
            columns.scores.extend(scores.map(|scores| scores.unwrap_or_else(undefined)));
            columns
                .figures
                .extend(metric.figure_names().first().and_then(|_| metric.segment_figures()));
        }
        columns
    }
}

fn keep(position: usize, at: usize, segments: &Segments, columns: &[Columns]) -> KeptSegment {
    let texts = segments.texts;
    let output = |(system, columns): (usize, &Columns)| KeptOutput {
        texts: texts.iter().flat_map(|it| it.samples(at, system)).map(|&it| it.into()).collect(),
        scores: columns.scores.iter().map(|scores| scores[at]).collect(),
        figures: columns.figures.iter().flat_map(|figures| &figures[at]).cloned().collect(),
        faults: columns.faults.get(at).iter().flat_map(|it| it.found()).map(Fault::name).collect(),
    };
    let source = texts.and_then(|texts| texts.segment(at).source).or((segments.prompt)(at, 0));
    let references = texts.iter().flat_map(|texts| texts.references(at));
    KeptSegment {
        position,
        id: (segments.id)(at),
        group: (segments.group)(at).map(|name| crate::io::composed(name).into()),
        length: segments.length_range(at),
        source: source.map(String::from),
        references: references
            .filter(|text| !text.trim().is_empty())
            .map(|&it| it.into())
            .collect(),
        outputs: columns.iter().enumerate().map(output).collect(),
    }
}

/// What segments are ordered by, and their position to break ties.
type Key = (i64, usize);

/// As many of the segments with the lowest keys as the limits allow.
struct Lowest {
    limits: Limits,
    kept: BTreeMap<Key, Arc<KeptSegment>>,
    bytes: usize,
    /// The last key that was dropped. Taking a higher one later would favour short segments.
    cutoff: Key,
}

impl Lowest {
    fn new(limits: Limits) -> Self {
        Self { limits, kept: BTreeMap::new(), bytes: 0, cutoff: (i64::MAX, 0) }
    }

    fn would_take(&self, key: Key) -> bool {
        key < self.cutoff
    }

    fn offer(&mut self, key: Key, segment: &Arc<KeptSegment>) {
        if !self.would_take(key) || segment.bytes() > self.limits.bytes {
            return;
        }
        self.bytes += segment.bytes();
        self.kept.insert(key, segment.clone());
        while (self.kept.len() > self.limits.segments || self.bytes > self.limits.bytes)
            && let Some((key, dropped)) = self.kept.pop_last()
        {
            self.cutoff = key;
            self.bytes -= dropped.bytes();
        }
    }
}
