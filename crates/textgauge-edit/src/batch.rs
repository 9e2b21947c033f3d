//! Many pairs at once, and many texts against many.

use textgauge_core::{Error, Result, Threads, parallel};
use textgauge_text::Id;

use crate::kernels::bits::{Indel, Levenshtein, Osa};
use crate::kernels::lanes::{self, Choices};
use crate::kernels::{Pair, Workspace};
use crate::symbols::number_texts;
use crate::{Comparer, Measure, Weights};

/// The most cells of a matrix.
pub const MAX_MATRIX_CELLS: usize = 1 << 31;

/// How many table cells make one unit of parallel work: for pairs, and for a matrix's lanes.
const PAIR_WORK: usize = 1 << 21;
const LANE_WORK: usize = 1 << 28;

/// How a batch runs.
#[derive(Clone, Copy, Default)]
pub struct Run<'a> {
    /// How many threads it may use.
    pub threads: Threads,
    /// Called on the calling thread between chunks of work. An error ends the batch.
    pub check: Option<&'a dyn Fn() -> Result<()>>,
}

impl From<Threads> for Run<'_> {
    fn from(threads: Threads) -> Self {
        Self { threads, check: None }
    }
}

impl Run<'_> {
    pub(crate) fn check(&self) -> Result<()> {
        self.check.map_or(Ok(()), |check| check())
    }
}

/// The Levenshtein distance of each query to each choice: one row per query, end to end.
///
/// ```
/// let matrix = textgauge_edit::distance_matrix(&["cat", "cart"], &["cat", "dog", "card"])?;
/// assert_eq!(matrix, [0, 3, 2, 1, 4, 1]);
/// # Ok::<(), textgauge_core::Error>(())
/// ```
pub fn distance_matrix(
    queries: &[impl AsRef<str>],
    choices: &[impl AsRef<str>],
) -> Result<Vec<u32>> {
    let mut matrix = vec![0; matrix_cells(queries.len(), choices.len())?];
    let (queries, choices) = (borrow(queries), borrow(choices));
    Comparer::default().distance_matrix(&queries, &choices, &mut matrix, Run::default())?;
    Ok(matrix)
}

/// The Levenshtein distance of each source to the target in the same position.
///
/// ```
/// assert_eq!(textgauge_edit::distances(&["teh", "cat"], &["the", "cat"])?, [2, 0]);
/// # Ok::<(), textgauge_core::Error>(())
/// ```
pub fn distances(sources: &[impl AsRef<str>], targets: &[impl AsRef<str>]) -> Result<Vec<u32>> {
    let mut distances = vec![0; sources.len()];
    Comparer::default().distances(
        &borrow(sources),
        &borrow(targets),
        &mut distances,
        Run::default(),
    )?;
    Ok(distances)
}

/// The number of cells in a matrix, or an error past [`MAX_MATRIX_CELLS`]. Ask before allocating.
pub fn matrix_cells(queries: usize, choices: usize) -> Result<usize> {
    let cells = queries.saturating_mul(choices);
    Error::check_limit("the number of queries times that of choices", cells, MAX_MATRIX_CELLS)?;
    Ok(cells)
}

fn borrow(texts: &[impl AsRef<str>]) -> Vec<&str> {
    texts.iter().map(AsRef::as_ref).collect()
}

/// Each of these methods fills `out`, and panics unless that has one cell for each result.
impl Comparer {
    /// The distance of each source to the target in the same position.
    pub fn distances(
        &self,
        sources: &[&str],
        targets: &[&str],
        out: &mut [u32],
        run: Run,
    ) -> Result<()> {
        pairwise(sources, targets, out, run, |source, target| {
            narrow(self.distance(source, target)?)
        })
    }

    /// The similarity of each source to the target in the same position.
    pub fn similarities(
        &self,
        sources: &[&str],
        targets: &[&str],
        out: &mut [f64],
        run: Run,
    ) -> Result<()> {
        pairwise(sources, targets, out, run, |source, target| self.similarity(source, target))
    }

    /// The distance of each query to each choice: one row per query, end to end.
    pub fn distance_matrix(
        &self,
        queries: &[&str],
        choices: &[&str],
        out: &mut [u32],
        run: Run,
    ) -> Result<()> {
        self.matrix(queries, choices, out, run, |matrix, queries, buffers, rows| {
            matrix.distances(queries, buffers, rows)
        })
    }

    /// The similarity of each query to each choice: one row per query, end to end.
    pub fn similarity_matrix(
        &self,
        queries: &[&str],
        choices: &[&str],
        out: &mut [f64],
        run: Run,
    ) -> Result<()> {
        self.matrix(queries, choices, out, run, |matrix, queries, buffers, rows| {
            matrix.similarities(queries, buffers, rows)
        })
    }

    fn matrix<T: Send>(
        &self,
        queries: &[&str],
        choices: &[&str],
        out: &mut [T],
        run: Run,
        fill: FillRows<T>,
    ) -> Result<()> {
        assert_eq!(out.len(), matrix_cells(queries.len(), choices.len())?, "one cell per result");
        if out.is_empty() {
            return Ok(());
        }
        let (ids, id_limit) =
            number_texts(queries.iter().chain(choices).copied(), self.config.graphemes);
        let ids: Vec<_> = ids.iter().collect();
        let (queries, choices) = ids.split_at(queries.len());
        let has_lanes = self.config.weights == Weights::UNIT
            && matches!(
                self.config.measure,
                Measure::Levenshtein | Measure::Osa | Measure::Indel | Measure::Lcs
            );
        let lanes = has_lanes.then(|| Choices::new(choices, id_limit));
        let is_in_lane = |choice: &[Id]| has_lanes && choice.len() <= lanes::LONGEST;
        let others: Vec<_> = (0..choices.len()).filter(|&at| !is_in_lane(choices[at])).collect();

        let size = |text: &[Id]| text.len() + 1;
        let query_size = queries.iter().copied().map(size).sum::<usize>() / queries.len();
        let effort = |text: &&[Id]| size(text) * if is_in_lane(text) { 1 } else { 16 };
        let row_work = query_size.saturating_mul(choices.iter().map(effort).sum());
        // Each chunk builds the lanes' tables anew, which takes about as long as 16 rows.
        let rows = (LANE_WORK / row_work).clamp(if others.is_empty() { 64 } else { 1 }, 4096);

        let matrix = Matrix { comparer: self, choices, id_limit, lanes, others };
        parallel::run(
            run.threads,
            queries.chunks(rows).zip(out.chunks_mut(rows * choices.len())).map(Ok),
            Buffers::default,
            |buffers, (queries, rows)| fill(&matrix, queries, buffers, rows),
            |()| run.check(),
        )
    }
}

#[inline]
fn narrow(distance: usize) -> Result<u32> {
    Error::check_limit("a distance in a batch", distance, u32::MAX as usize)?;
    Ok(distance as u32)
}

fn pairwise<T: Send>(
    sources: &[&str],
    targets: &[&str],
    mut out: &mut [T],
    run: Run,
    compare: impl Fn(&str, &str) -> Result<T> + Sync,
) -> Result<()> {
    if sources.len() != targets.len() {
        let (sources, targets) = (sources.len(), targets.len());
        return Err(Error::Input(format!(
            "there are {sources} sources but {targets} targets; give each source one target"
        )));
    }
    assert_eq!(out.len(), sources.len(), "one cell per result");
    let chunks = std::iter::from_fn(|| {
        let (start, mut work) = (sources.len() - out.len(), 0usize);
        let is_full = |(source, target): (&&str, &&str)| {
            work = work.saturating_add((source.len() + 1).saturating_mul(target.len() + 1));
            work >= PAIR_WORK
        };
        let last = sources[start..].iter().zip(&targets[start..]).position(is_full);
        let cells = out.split_off_mut(..last.map_or(out.len(), |last| last + 1))?;
        (!cells.is_empty()).then_some(Ok((start, cells)))
    });
    let work = |(): &mut (), (start, cells): (usize, &mut [T])| {
        for (at, cell) in (start..).zip(cells) {
            *cell = compare(sources[at], targets[at]).map_err(|error| error.in_segment(at))?;
        }
        Ok(())
    };
    parallel::run(run.threads, chunks, || (), work, |()| run.check())
}

/// Fills the rows of some queries.
type FillRows<T> = fn(&Matrix, &[&[Id]], &mut Buffers, &mut [T]) -> Result<()>;

struct Matrix<'a> {
    comparer: &'a Comparer,
    choices: &'a [&'a [Id]],
    id_limit: usize,
    lanes: Option<Choices<'a>>,
    /// The choices that are in no lane.
    others: Vec<usize>,
}

#[derive(Default)]
struct Buffers {
    tables: lanes::Tables,
    work: Workspace,
    distances: Vec<u32>,
}

impl Matrix<'_> {
    fn distances(&self, queries: &[&[Id]], buffers: &mut Buffers, rows: &mut [u32]) -> Result<()> {
        self.fill_lanes(queries, &mut buffers.tables, rows);
        if let Some(limit) = self.comparer.config.max_distance {
            let above = u32::try_from(limit).unwrap_or(u32::MAX).saturating_add(1);
            rows.iter_mut().for_each(|cell| *cell = above.min(*cell));
        }
        self.fill_others(queries, rows, |pair| {
            narrow(self.comparer.distance_of(pair, &mut buffers.work)?)
        })
    }

    fn similarities(
        &self,
        queries: &[&[Id]],
        buffers: &mut Buffers,
        rows: &mut [f64],
    ) -> Result<()> {
        if self.lanes.is_some() {
            buffers.distances.clear();
            buffers.distances.resize(rows.len(), 0);
            self.fill_lanes(queries, &mut buffers.tables, &mut buffers.distances);
            let width = self.choices.len();
            for ((query, row), distances) in
                queries.iter().zip(rows.chunks_mut(width)).zip(buffers.distances.chunks(width))
            {
                for ((cell, &distance), choice) in row.iter_mut().zip(distances).zip(self.choices) {
                    *cell =
                        self.comparer.similarity_at(distance as usize, query.len(), choice.len());
                }
            }
        }
        self.fill_others(queries, rows, |pair| self.comparer.similarity_of(pair, &mut buffers.work))
    }

    fn fill_lanes(&self, queries: &[&[Id]], tables: &mut lanes::Tables, rows: &mut [u32]) {
        let Some(lanes) = &self.lanes else { return };
        match self.comparer.config.measure {
            Measure::Levenshtein => lanes.fill::<Levenshtein>(queries, tables, rows),
            Measure::Osa => lanes.fill::<Osa>(queries, tables, rows),
            _ => lanes.fill::<Indel>(queries, tables, rows),
        }
        if self.comparer.config.measure == Measure::Lcs {
            for (query, row) in queries.iter().zip(rows.chunks_mut(self.choices.len())) {
                for (cell, choice) in row.iter_mut().zip(self.choices) {
                    *cell = cell.midpoint(query.len().abs_diff(choice.len()) as u32);
                }
            }
        }
    }

    fn fill_others<T>(
        &self,
        queries: &[&[Id]],
        rows: &mut [T],
        mut compare: impl FnMut(Pair) -> Result<T>,
    ) -> Result<()> {
        for (source, row) in queries.iter().zip(rows.chunks_mut(self.choices.len())) {
            for &at in &self.others {
                row[at] =
                    compare(Pair { source, target: self.choices[at], id_limit: self.id_limit })?;
            }
        }
        Ok(())
    }
}
