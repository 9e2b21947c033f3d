//! Many texts against many.

use textgauge_core::{AsControl, Control, Error, Pace, Result, parallel};
use textgauge_text::{Id, id_limit};

use crate::batch::{borrow, fill_pairs, narrow};
use crate::kernels::bits::{Indel, Levenshtein, Osa};
use crate::kernels::lanes::{self, Choices};
use crate::kernels::{Pair, Workspace};
use crate::symbols::compact;
use crate::{Comparer, DistanceMeasure, LONGEST_WORD, Text, Weights};

/// The most cells of a matrix.
pub const MAX_MATRIX_CELLS: usize = 1 << 31;

/// How many table cells in lanes make one unit of parallel work.
const LANE_WORK: usize = 1 << 28;
/// A row of more work is cut in parts, for threads to share.
const ROW_WORK: usize = LANE_WORK.saturating_mul(64);
const LONGEST_WITH_CUTOFF: usize = 512;
/// With fewer choices, or fewer queries that are all words, lanes cost more than they save.
const FEW: usize = 4;

/// The Levenshtein distance of each query to each choice: one row per query, end to end.
///
/// ```
/// let matrix = textgauge_edit::distance_matrix(&["cat", "cart"], &["cat", "dog", "card"])?;
/// assert_eq!(matrix, [0, 3, 2, 1, 4, 1]);
/// # Ok::<(), textgauge_core::Error>(())
/// ```
///
/// # Errors
/// If the matrix would pass [`MAX_MATRIX_CELLS`], or a pair is too long.
pub fn distance_matrix(
    queries: &[impl AsRef<str>],
    choices: &[impl AsRef<str>],
) -> Result<Vec<u32>> {
    let mut matrix = vec![0; matrix_cells(queries.len(), choices.len())?];
    let (queries, choices) = (borrow(queries), borrow(choices));
    Comparer::default().distance_matrix(&queries, &choices, &mut matrix, Control::default())?;
    Ok(matrix)
}

/// The number of cells in a matrix, or an error past [`MAX_MATRIX_CELLS`]. Ask before allocating.
///
/// # Errors
/// If the number is past that limit.
pub fn matrix_cells(queries: usize, choices: usize) -> Result<usize> {
    let cells = queries.saturating_mul(choices);
    Error::check_limit("the number of queries times that of choices", cells, MAX_MATRIX_CELLS)?;
    Ok(cells)
}

/// Each of these methods fills `out`, and panics unless that has one cell for each result.
impl Comparer {
    /// The distance of each query to each choice: one row per query, end to end.
    ///
    /// # Errors
    /// If `out` is not of the matrix's size, a pair cannot be compared, or `control` stops the
    /// work.
    pub fn distance_matrix<T: Text + ?Sized>(
        &self,
        queries: &[&T],
        choices: &[&T],
        out: &mut [u32],
        control: impl AsControl,
    ) -> Result<()> {
        let of_pair = |query: &T, choice: &T| narrow(T::distance(self, query, choice)?);
        self.matrix(
            queries,
            choices,
            out,
            control.as_control(),
            of_pair,
            |matrix, queries, buffers, rows| matrix.distances(queries, buffers, rows),
        )
    }

    /// The similarity of each query to each choice: one row per query, end to end.
    ///
    /// # Errors
    /// If `out` is not of the matrix's size, a pair cannot be compared, or `control` stops the
    /// work.
    pub fn similarity_matrix<T: Text + ?Sized>(
        &self,
        queries: &[&T],
        choices: &[&T],
        out: &mut [f64],
        control: impl AsControl,
    ) -> Result<()> {
        let of_pair = |query: &T, choice: &T| T::similarity(self, query, choice);
        self.matrix(
            queries,
            choices,
            out,
            control.as_control(),
            of_pair,
            |matrix, queries, buffers, rows| matrix.similarities(queries, buffers, rows),
        )
    }

    fn matrix<T: Text + ?Sized, C: Send>(
        &self,
        queries: &[&T],
        choices: &[&T],
        out: &mut [C],
        control: Control,
        of_pair: impl Fn(&T, &T) -> Result<C> + Sync,
        fill: FillRows<C>,
    ) -> Result<()> {
        assert_eq!(out.len(), matrix_cells(queries.len(), choices.len())?, "one cell per result");
        if out.is_empty() {
            return Ok(());
        }
        if queries.len() < FEW && queries.iter().all(|query| query.size() <= LONGEST_WORD) {
            let mut rows = queries.iter().zip(out.chunks_mut(choices.len()));
            return rows.try_for_each(|(query, row)| {
                let sizes = choices.iter().map(|choice| (query.size(), choice.size()));
                fill_pairs(control, row, sizes, |start, cells| {
                    for (cell, choice) in cells.iter_mut().zip(&choices[start..]) {
                        *cell = of_pair(query, choice)?;
                    }
                    Ok(())
                })
            });
        }
        let mut ids = T::number(self, queries, choices)?;
        compact(&mut ids, queries.len());
        let (id_limit, ids) = (id_limit(ids.joined()), ids.iter().collect::<Vec<_>>());
        let (queries, choices) = ids.split_at(queries.len());
        let longest = self.longest_in_lanes(queries, id_limit).filter(|_| choices.len() >= FEW);

        let size = |text: &[Id]| text.len() + 1;
        let query_size = queries.iter().copied().map(size).sum::<usize>() / queries.len();
        let outside_lanes = choices.iter().filter(|choice| !fits_lane(choice, longest));
        let slower: usize = outside_lanes.map(|choice| 15 * size(choice)).sum();
        let row_work =
            query_size.saturating_mul(choices.iter().copied().map(size).sum::<usize>() + slower);
        if row_work > ROW_WORK {
            let width = (choices.len() / (row_work / ROW_WORK + 1) + 1).next_multiple_of(32);
            let rows = queries.chunks(1).zip(out.chunks_mut(choices.len()));
            let parts = rows.flat_map(|(query, row)| {
                choices.chunks(width).zip(row.chunks_mut(width)).map(move |part| Ok((query, part)))
            });
            let work = |buffers: &mut _, (query, (choices, cells))| {
                fill(&Matrix::new(self, choices, longest, id_limit), query, buffers, cells)
            };
            return parallel::run(control, parts, Buffers::default, work, Ok);
        }
        let matrix = Matrix::new(self, choices, longest, id_limit);
        // Each chunk builds the lanes' tables anew, which takes about as long as 512 symbols.
        let fewest = if matrix.others.is_empty() { (8192 / query_size).clamp(1, 64) } else { 1 };
        let rows = (LANE_WORK / row_work).clamp(fewest, 4096);
        parallel::run(
            control,
            queries.chunks(rows).zip(out.chunks_mut(rows * choices.len())).map(Ok),
            Buffers::default,
            |buffers, (queries, rows)| fill(&matrix, queries, buffers, rows),
            Ok,
        )
    }

    /// The longest choice that goes into a lane, if the measure has lanes.
    fn longest_in_lanes(&self, queries: &[&[Id]], id_limit: usize) -> Option<usize> {
        match self.config.measure {
            _ if self.config.weights != Weights::UNIT => None,
            DistanceMeasure::Levenshtein
            | DistanceMeasure::Osa
            | DistanceMeasure::Indel
            | DistanceMeasure::Lcs => {
                // Pair by pair, a cutoff spares most of the table of long texts.
                match (self.config.max_distance, self.config.min_similarity) {
                    (None, None) => Some(lanes::longest(id_limit)),
                    _ if queries.iter().any(|query| query.len() > 2 * LONGEST_WITH_CUTOFF) => None,
                    (Some(..64), _) => Some(lanes::WORD),
                    _ => Some(lanes::longest(id_limit).min(LONGEST_WITH_CUTOFF)),
                }
            }
            DistanceMeasure::Jaro | DistanceMeasure::JaroWinkler => {
                queries.iter().all(|query| query.len() <= lanes::LONGEST).then_some(lanes::WORD)
            }
            DistanceMeasure::Damerau | DistanceMeasure::Hamming => None,
        }
    }
}

fn fits_lane(choice: &[Id], longest: Option<usize>) -> bool {
    longest.is_some_and(|longest| choice.len() <= longest)
}

/// Fills the rows of some queries.
type FillRows<C> = fn(&Matrix, &[&[Id]], &mut Buffers, &mut [C]) -> Result<()>;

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

impl<'a> Matrix<'a> {
    /// The choices of up to `longest` symbols go into lanes.
    fn new(
        comparer: &'a Comparer,
        choices: &'a [&'a [Id]],
        longest: Option<usize>,
        id_limit: usize,
    ) -> Self {
        let lanes = longest.map(|longest| Choices::new(choices, longest, id_limit));
        let others = (0..choices.len()).filter(|&at| !fits_lane(choices[at], longest)).collect();
        Self { comparer, choices, id_limit, lanes, others }
    }

    fn distances(&self, queries: &[&[Id]], buffers: &mut Buffers, rows: &mut [u32]) -> Result<()> {
        self.comparer.check_counts_edits()?;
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
        let comparer = *self.comparer;
        match &self.lanes {
            None => {}
            Some(lanes) if !comparer.config.measure.counts_edits() => {
                lanes.jaro(queries, comparer.prefix_weight(), &mut buffers.tables, rows);
                rows.iter_mut().for_each(|cell| *cell = comparer.cut_off(*cell));
            }
            Some(_) => {
                buffers.distances.clear();
                buffers.distances.resize(rows.len(), 0);
                self.fill_lanes(queries, &mut buffers.tables, &mut buffers.distances);
                let width = self.choices.len();
                let rows = rows.chunks_mut(width).zip(buffers.distances.chunks(width));
                for (query, (row, distances)) in queries.iter().zip(rows) {
                    for ((cell, &found), choice) in row.iter_mut().zip(distances).zip(self.choices)
                    {
                        *cell = comparer.similarity_at(found as usize, query.len(), choice.len());
                    }
                }
            }
        }
        self.fill_others(queries, rows, |pair| comparer.similarity_of(pair, &mut buffers.work))
    }

    fn fill_lanes(&self, queries: &[&[Id]], tables: &mut lanes::Tables, rows: &mut [u32]) {
        let Some(lanes) = &self.lanes else { return };
        match self.comparer.config.measure {
            DistanceMeasure::Levenshtein => lanes.distances::<Levenshtein>(queries, tables, rows),
            DistanceMeasure::Osa => lanes.distances::<Osa>(queries, tables, rows),
            _ => lanes.distances::<Indel>(queries, tables, rows),
        }
        if self.comparer.config.measure == DistanceMeasure::Lcs {
            for (query, row) in queries.iter().zip(rows.chunks_mut(self.choices.len())) {
                for (cell, choice) in row.iter_mut().zip(self.choices) {
                    *cell = cell.midpoint(query.len().abs_diff(choice.len()) as u32);
                }
            }
        }
    }

    fn fill_others<C>(
        &self,
        queries: &[&[Id]],
        rows: &mut [C],
        mut compare: impl FnMut(Pair) -> Result<C>,
    ) -> Result<()> {
        let mut pace = Pace::default();
        for (source, row) in queries.iter().zip(rows.chunks_mut(self.choices.len())) {
            for &at in &self.others {
                pace.advance(source.len().saturating_mul(self.choices[at].len()));
                row[at] =
                    compare(Pair { source, target: self.choices[at], id_limit: self.id_limit })?;
            }
        }
        Ok(())
    }
}
