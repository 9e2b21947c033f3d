//! Rankings, and judgments of relevance.

use std::ops::Range;

use super::Side;

/// For each row, such as a query, some ids with a number each: a system's scores or a judge's grades.
///
/// ```
/// let mut run = textgauge_core::columns::ScoredIds::default();
/// run.push("doc-7", 0.9);
/// run.push("doc-2", 0.4);
/// run.end_row(Some("query-1"));
/// assert_eq!(run.row(0).collect::<Vec<_>>(), [("doc-7", 0.9), ("doc-2", 0.4)]);
/// ```
#[derive(Clone, Debug, Default)]
pub struct ScoredIds {
    /// All ids, one after another, and where each ends.
    text: String,
    id_ends: Vec<usize>,
    numbers: Vec<f64>,
    /// Which ids each row has; `None` for a row that the input lacked.
    rows: Vec<Option<Range<usize>>>,
    open_row_start: usize,
    keys: Vec<String>,
}

impl ScoredIds {
    /// The number of the id at `position` of a bare list. A system lists its ids from the best down,
    /// and every gold one has the grade 1.
    #[inline]
    pub fn number_in_list(side: Side, position: usize) -> f64 {
        if side == Side::Gold { 1.0 } else { -(position as f64) }
    }

    /// Adds an id to the open row.
    #[inline]
    pub fn push(&mut self, id: &str, number: f64) {
        self.text.push_str(id);
        self.id_ends.push(self.text.len());
        self.numbers.push(number);
    }

    /// Makes a row of the ids pushed since the last one. Rows that have a `key` are paired by it;
    /// give one to all rows or to none.
    pub fn end_row(&mut self, key: Option<&str>) {
        let start = std::mem::replace(&mut self.open_row_start, self.numbers.len());
        self.rows.push(Some(start..self.numbers.len()));
        self.keys.extend(key.map(String::from));
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows.len()
    }

    /// Each row's key; empty if rows are known by their position.
    pub fn keys(&self) -> &[String] {
        &self.keys
    }

    /// Whether the input lacked the row, which is then empty.
    pub fn is_absent(&self, row: usize) -> bool {
        self.rows[row].is_none()
    }

    /// The ids of a row with their numbers, as they were pushed.
    #[inline]
    pub fn row(&self, row: usize) -> impl ExactSizeIterator<Item = (&str, f64)> + Clone {
        self.rows[row].clone().unwrap_or_default().map(|at| {
            let start = at.checked_sub(1).map_or(0, |before| self.id_ends[before]);
            (&self.text[start..self.id_ends[at]], self.numbers[at])
        })
    }

    /// Reverses the order of the numbers, which turns ranks into scores.
    pub fn negate(&mut self) {
        self.numbers.iter_mut().for_each(|number| *number = -*number);
    }

    /// Keeps the rows in `order` under the given `keys`. `None` makes an absent row.
    pub fn reorder(&mut self, order: impl IntoIterator<Item = Option<usize>>, keys: &[String]) {
        self.rows = order.into_iter().map(|row| self.rows[row?].clone()).collect();
        self.keys = keys.to_vec();
    }
}
