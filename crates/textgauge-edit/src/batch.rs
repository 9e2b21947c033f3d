//! Many pairs at once.

use textgauge_core::{AsControl, Control, Error, Result, parallel};

use crate::{Comparer, Text};

/// How many table cells make one unit of parallel work.
const PAIR_WORK: usize = 1 << 21;

/// Fills `out` pair by pair, given the sizes of each pair's texts.
#[inline]
pub(crate) fn fill_pairs<C: Send>(
    control: Control,
    mut out: &mut [C],
    mut sizes: impl Iterator<Item = (usize, usize)> + Send,
    of_pair: impl Fn(usize) -> Result<C> + Sync,
) -> Result<()> {
    let count = out.len();
    let chunks = std::iter::from_fn(|| {
        let (start, mut work) = (count - out.len(), 0usize);
        let last = sizes.position(|(rows, columns)| {
            work = work.saturating_add((rows + 1).saturating_mul(columns + 1));
            work >= PAIR_WORK
        });
        let cells = out.split_off_mut(..last.map_or(out.len(), |last| last + 1))?;
        (!cells.is_empty()).then_some(Ok((start, cells)))
    });
    let work = |(): &mut (), (start, cells): (usize, &mut [C])| {
        (start..).zip(cells).try_for_each(|(at, cell)| of_pair(at).map(|found| *cell = found))
    };
    parallel::run(control, chunks, || (), work, Ok)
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
        pairwise(sources, targets, out, control.as_control(), |source, target| {
            narrow(T::distance(self, source, target)?)
        })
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
        pairwise(sources, targets, out, control.as_control(), |source, target| {
            T::similarity(self, source, target)
        })
    }
}

#[inline]
pub(crate) fn narrow(distance: usize) -> Result<u32> {
    Error::check_limit("a distance in a batch", distance, u32::MAX as usize)?;
    Ok(distance as u32)
}

fn pairwise<T: Text + ?Sized, C: Send>(
    sources: &[&T],
    targets: &[&T],
    out: &mut [C],
    control: Control,
    compare: impl Fn(&T, &T) -> Result<C> + Sync,
) -> Result<()> {
    if sources.len() != targets.len() {
        let (sources, targets) = (sources.len(), targets.len());
        return Err(Error::input(format!(
            "there are {sources} sources but {targets} targets; give each source one target"
        )));
    }
    assert_eq!(out.len(), sources.len(), "one cell per result");
    let sizes = sources.iter().zip(targets).map(|(source, target)| (source.size(), target.size()));
    fill_pairs(control, out, sizes, |at| {
        compare(sources[at], targets[at]).map_err(|error| error.in_segment(at))
    })
}
