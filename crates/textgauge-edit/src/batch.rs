//! Many pairs at once.

use textgauge_core::{AsControl, Control, Error, Result, parallel};

use crate::kernels::band;
use crate::kernels::bits::{Indel, Kernel, Levenshtein, Osa};
use crate::kernels::pairs::{self, Queued};
use crate::limits::BIT_PARALLEL;
use crate::plain::code_points_by_table;
use crate::symbols::Scratch;
use crate::{Comparer, DistanceMeasure, LONGEST_WORD, Text, Weights};

/// How many table cells make one unit of parallel work.
const PAIR_WORK: usize = 1 << 23;
/// What the shortest pair costs, in cells.
const LEAST_WORK: usize = 1 << 10;

/// Shares out the cells of `out`, given the sizes of each pair's texts. `fill` gets some of them,
/// with the number of the first.
#[inline]
pub(crate) fn fill_pairs<C: Send>(
    control: Control,
    mut out: &mut [C],
    mut sizes: impl Iterator<Item = (usize, usize)> + Send,
    fill: impl Fn(usize, &mut [C]) -> Result<()> + Sync,
) -> Result<()> {
    let count = out.len();
    let chunks = std::iter::from_fn(|| {
        let (start, mut work) = (count - out.len(), 0usize);
        let last = sizes.position(|(rows, columns)| {
            work = work.saturating_add((rows + 1).saturating_mul(columns + 1).max(LEAST_WORK));
            work >= PAIR_WORK
        });
        let cells = out.split_off_mut(..last.map_or(out.len(), |last| last + 1))?;
        (!cells.is_empty()).then_some(Ok((start, cells)))
    });
    parallel::run(control, chunks, || (), |(), (start, cells)| fill(start, cells), Ok)
}

/// The Levenshtein distance of each source to the target in the same position.
///
/// ```
/// assert_eq!(textgauge_edit::distances(&["teh", "cat"], &["the", "cat"])?, [2, 0]);
/// # Ok::<(), textgauge_core::Error>(())
/// ```
///
/// # Errors
/// If the lists differ in length, or a pair is too long.
pub fn distances(sources: &[impl AsRef<str>], targets: &[impl AsRef<str>]) -> Result<Vec<u32>> {
    let mut distances = vec![0; sources.len()];
    Comparer::default().distances(
        &borrow(sources),
        &borrow(targets),
        &mut distances,
        Control::default(),
    )?;
    Ok(distances)
}

pub(crate) fn borrow(texts: &[impl AsRef<str>]) -> Vec<&str> {
    texts.iter().map(AsRef::as_ref).collect()
}

/// Each of these methods fills `out`, and panics unless that has one cell for each result.
impl Comparer {
    /// The distance of each source to the target in the same position.
    ///
    /// # Errors
    /// If the lists and `out` differ in length, a pair cannot be compared, or `control` stops the
    /// work.
    pub fn distances<T: Text + ?Sized>(
        &self,
        sources: &[&T],
        targets: &[&T],
        out: &mut [u32],
        control: impl AsControl,
    ) -> Result<()> {
        let of_pair = |source: &T, target: &T| narrow(T::distance(self, source, target)?);
        let of_distance = |distance, _, _| distance as u32;
        self.pairwise(sources, targets, out, control.as_control(), of_pair, of_distance)
    }

    /// The similarity of each source to the target in the same position.
    ///
    /// # Errors
    /// If the lists and `out` differ in length, a pair cannot be compared, or `control` stops the
    /// work.
    pub fn similarities<T: Text + ?Sized>(
        &self,
        sources: &[&T],
        targets: &[&T],
        out: &mut [f64],
        control: impl AsControl,
    ) -> Result<()> {
        let of_pair = |source: &T, target: &T| T::similarity(self, source, target);
        let of_distance = |distance, rows, columns| self.similarity_at(distance, rows, columns);
        self.pairwise(sources, targets, out, control.as_control(), of_pair, of_distance)
    }

    /// A cell comes from `of_pair`, or from `of_distance` given a distance and the two lengths.
    fn pairwise<T: Text + ?Sized, C: Send>(
        &self,
        sources: &[&T],
        targets: &[&T],
        out: &mut [C],
        control: Control,
        of_pair: impl Fn(&T, &T) -> Result<C> + Sync,
        of_distance: impl Fn(usize, usize, usize) -> C + Sync,
    ) -> Result<()> {
        if sources.len() != targets.len() {
            let (sources, targets) = (sources.len(), targets.len());
            return Err(Error::input(format!(
                "there are {sources} sources but {targets} targets; give each source one target"
            )));
        }
        assert_eq!(out.len(), sources.len(), "one cell per result");
        let sizes = sources.iter().zip(targets).map(|(a, b)| (a.size(), b.size()));
        fill_pairs(control, out, sizes, |start, cells| {
            let sources = &sources[start..][..cells.len()];
            let targets = &targets[start..][..cells.len()];
            let Some(in_lanes) = self.lane_kernel().filter(|_| suit_lanes(sources, targets)) else {
                for (at, cell) in cells.iter_mut().enumerate() {
                    let found = of_pair(sources[at], targets[at]);
                    *cell = found.map_err(|error| error.in_segment(start + at))?;
                }
                return Ok(());
            };
            T::with_code_points(sources, targets, |sources, targets| {
                in_lanes(sources, targets, self.max_distance(), &mut |at, distance| {
                    cells[at] = of_distance(distance, sources[at].len(), targets[at].len());
                });
            });
            Ok(())
        })
    }

    fn lane_kernel(&self) -> Option<InLanes> {
        let config = &self.config;
        // Pair by pair, a least similarity spares most of the table of long texts.
        if config.weights != Weights::UNIT || config.graphemes || config.min_similarity.is_some() {
            return None;
        }
        match config.measure {
            DistanceMeasure::Levenshtein => Some(in_lanes::<Levenshtein>),
            DistanceMeasure::Osa => Some(in_lanes::<Osa>),
            DistanceMeasure::Indel => Some(in_lanes::<Indel>),
            _ => None,
        }
    }
}

#[inline]
pub(crate) fn narrow(distance: usize) -> Result<u32> {
    Error::check_limit("a distance in a batch", distance, u32::MAX as usize)?;
    Ok(distance as u32)
}

/// Whether there are enough pairs, which are mostly longer than words, and none past a limit.
fn suit_lanes<T: Text + ?Sized>(sources: &[&T], targets: &[&T]) -> bool {
    let size = |texts: &[&T]| texts.iter().map(|text| text.size()).sum::<usize>();
    let (rows, columns) = (size(sources), size(targets));
    sources.len() >= pairs::LANES
        && rows.max(columns) > LONGEST_WORD * sources.len()
        && BIT_PARALLEL.covers(rows, columns)
        && narrow(rows + columns).is_ok()
}

type InLanes = fn(&[&[u32]], &[&[u32]], usize, &mut dyn FnMut(usize, usize));

/// Shows `found` the number of each pair with its distance, or with `limit` plus 1 if that is less.
fn in_lanes<K: Kernel>(
    sources: &[&[u32]],
    targets: &[&[u32]],
    limit: usize,
    found: &mut dyn FnMut(usize, usize),
) {
    let past_limit = limit.saturating_add(1);
    let mut queue = Vec::with_capacity(sources.len());
    for (at, (source, target)) in sources.iter().zip(targets).enumerate() {
        let mut queued = None;
        let distance = band::distance_or::<K>(source, target, limit, |short, long| {
            queued = Queued::new(at, short, long);
            if queued.is_some() { None } else { code_points_by_table::<K>(short, long, limit) }
        });
        match queued {
            Some(pair) => queue.push(pair),
            None => found(at, distance.unwrap_or(past_limit)),
        }
    }
    Scratch::with(|scratch| {
        let found = &mut |at, distance: usize| found(at, distance.min(past_limit));
        pairs::distances::<K>(&mut queue, &mut scratch.pairs, found);
    });
}
