//! Many pairs, and many against many, as NumPy arrays.

use numpy::{Element, PyArrayDyn, PyArrayMethods, dtype};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};
use textgauge::edit::{Comparer, matrix_cells};
use textgauge::{Control, Error, Result, Threads};

use super::code_points::{self, CodePoints};
use super::{Keywords, comparer};
use crate::errors::OrRaise;
use crate::options;
use crate::run::detached_on;
use crate::texts::{items, not_text, texts};

/// Pairs are copied out of Python in blocks, into one buffer, since fresh memory for all of them
/// would cost more than their distances. A block has at least so many pairs, and code points.
const FEWEST_PAIRS: usize = 64;
const FEWEST_POINTS: usize = 1 << 15;
/// A block of words, which are not copied, has at least so many pairs.
const FEWEST_WORDS: usize = 1 << 10;
/// Either also has this share of the pairs before it, so that large input has work for all threads.
const GROWTH: usize = 8;

pub(super) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(compare_many, module)?)
}

#[pyfunction]
#[pyo3(signature = (first, second, threads, keywords, *, matrix, similarity))]
fn compare_many<'py>(
    first: &Bound<'py, PyAny>,
    second: &Bound<'py, PyAny>,
    threads: Option<i64>,
    keywords: Option<&Keywords>,
    matrix: bool,
    similarity: bool,
) -> PyResult<Bound<'py, PyAny>> {
    let names = if matrix { ["queries", "choices"] } else { ["sources", "targets"] };
    let job = Job {
        first: Side::new(first, names[0])?,
        second: Side::new(second, names[1])?,
        comparer: comparer(keywords)?,
        threads: options::threads(threads)?,
        matrix,
    };
    macro_rules! run {
        ($method:ident) => {
            job.run(
                |it, first, second, out, control| it.$method(first, second, out, control),
                |it, first, second, out, control| it.$method(first, second, out, control),
            )
        };
    }
    match (matrix, similarity) {
        (false, false) => run!(distances),
        (false, true) => run!(similarities),
        (true, false) => run!(distance_matrix),
        (true, true) => run!(similarity_matrix),
    }
}

/// One of the two lists of strings.
struct Side<'py> {
    name: &'static str,
    list: Bound<'py, PyList>,
}

impl<'py> Side<'py> {
    fn new(values: &Bound<'py, PyAny>, name: &'static str) -> PyResult<Self> {
        let is_bare = values.is_instance_of::<PyString>();
        let list = if is_bare { PyList::new(values.py(), [values]) } else { items(values, name) }?;
        Ok(Self { name, list })
    }
}

/// Copies of some strings, end to end.
#[derive(Default)]
struct Copies {
    points: CodePoints,
    ends: Vec<usize>,
}

impl Copies {
    #[inline]
    fn push(&mut self, side: &Side, at: usize) -> PyResult<()> {
        let item = side.list.get_item(at)?;
        match item.cast_exact::<PyString>().or_else(|_| item.cast()) {
            Ok(text) => code_points::append(text, &mut self.points)?,
            Err(_) => return Err(not_text(&item, &format_args!("{}[{at}]", side.name))),
        }
        self.ends.push(self.points.len());
        Ok(())
    }

    fn texts(&self) -> Vec<&[u32]> {
        let mut start = 0;
        self.ends.iter().map(|&end| &self.points[std::mem::replace(&mut start, end)..end]).collect()
    }

    fn clear(&mut self) {
        self.points.clear();
        self.ends.clear();
    }
}

/// A method of [`Comparer`] that fills cells of type `C` from texts of type `T`.
type Fill<T, C> = fn(&Comparer, &[&T], &[&T], &mut [C], Control) -> Result<()>;

struct Job<'py> {
    first: Side<'py>,
    second: Side<'py>,
    comparer: Comparer,
    threads: Threads,
    matrix: bool,
}

impl<'py> Job<'py> {
    fn run<C: Element>(
        &self,
        of_strings: Fill<str, C>,
        of_points: Fill<[u32], C>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let py = self.first.list.py();
        let [rows, columns] = [self.first.list.len(), self.second.list.len()];
        if self.matrix {
            matrix_cells(rows, columns).or_raise()?;
        }
        // NumPy asks for huge pages, which spare most page faults, and raises MemoryError.
        let shape = &[rows, columns][..1 + usize::from(self.matrix)];
        let array = py.import("numpy")?.call_method1("zeros", (shape, dtype::<C>(py)))?;
        let mut cells = array.cast::<PyArrayDyn<C>>()?.readwrite();
        let cells = cells.as_slice_mut()?;
        if self.comparer.config().graphemes {
            let first = texts(&self.first.list, self.first.name)?;
            let second = texts(&self.second.list, self.second.name)?;
            let [first, second] =
                [&first, &second].map(|all| Vec::from_iter(all.iter().map(|text| &**text)));
            self.fill(of_strings, &first, &second, 0, cells)?;
        } else if self.matrix || rows != columns {
            let [mut first, mut second] = <[Copies; 2]>::default();
            (0..rows).try_for_each(|at| first.push(&self.first, at))?;
            (0..columns).try_for_each(|at| second.push(&self.second, at))?;
            self.fill(of_points, &first.texts(), &second.texts(), 0, cells)?;
        } else {
            self.fill_in_blocks(of_strings, of_points, cells)?;
        }
        Ok(array)
    }

    fn fill_in_blocks<C: Send>(
        &self,
        of_strings: Fill<str, C>,
        of_points: Fill<[u32], C>,
        cells: &mut [C],
    ) -> PyResult<()> {
        let mut copies = Default::default();
        let mut start = 0;
        while start < cells.len() {
            let rest = &mut cells[start..];
            start += match self.fill_from_words(of_strings, start, rest)? {
                0 => self.fill_from_copies(of_points, &mut copies, start, rest)?,
                filled => filled,
            };
            self.first.list.py().check_signals()?;
        }
        Ok(())
    }

    /// Fills the first `cells`, and says how many, if the pair at `start` is of ASCII words. Those
    /// are quickest where they lie. It leaves a block with a faulty item to be copied.
    fn fill_from_words<C: Send>(
        &self,
        fill: Fill<str, C>,
        start: usize,
        cells: &mut [C],
    ) -> PyResult<usize> {
        let is_word = |side: &Side| {
            let item = side.list.get_item(start);
            item.is_ok_and(|item| item.cast().is_ok_and(code_points::seems_ascii_word))
        };
        if !is_word(&self.first) || !is_word(&self.second) {
            return Ok(0);
        }
        let count = cells.len().min(FEWEST_WORDS.max(start / GROWTH));
        // A tuple keeps its items alive, whatever other threads do to the list.
        let [first, second] = [&self.first, &self.second]
            .map(|side| side.list.get_slice(start, start + count).to_tuple());
        let [first, second] = [&first, &second].map(|words| {
            let mut texts = Vec::with_capacity(count);
            texts.extend(words.iter_borrowed().map_while(|word| word.extract::<&str>().ok()));
            texts
        });
        if first.len().min(second.len()) < count {
            return Ok(0);
        }
        self.fill(fill, &first, &second, start, &mut cells[..count]).map(|()| count)
    }

    /// Fills the first `cells` from copies of the pairs from `start` on, and says how many.
    fn fill_from_copies<C: Send>(
        &self,
        fill: Fill<[u32], C>,
        [first, second]: &mut [Copies; 2],
        start: usize,
        cells: &mut [C],
    ) -> PyResult<usize> {
        first.clear();
        second.clear();
        for at in start..start + cells.len() {
            first.push(&self.first, at)?;
            second.push(&self.second, at)?;
            if first.ends.len() >= FEWEST_PAIRS.max(start / GROWTH)
                && first.points.len() + second.points.len() >= FEWEST_POINTS
            {
                break;
            }
        }
        let count = first.ends.len();
        self.fill(fill, &first.texts(), &second.texts(), start, &mut cells[..count]).map(|()| count)
    }

    /// Fills the `cells` of the texts from number `start` on.
    fn fill<T: Sync + ?Sized, C: Send>(
        &self,
        fill: Fill<T, C>,
        first: &[&T],
        second: &[&T],
        start: usize,
        cells: &mut [C],
    ) -> PyResult<()> {
        let comparer = &self.comparer;
        detached_on(self.first.list.py(), self.threads, |control| {
            fill(comparer, first, second, cells, control).map_err(|error| match error {
                Error::Segment { index, cause } => cause.in_segment(start + index),
                error => error,
            })
        })
    }
}
