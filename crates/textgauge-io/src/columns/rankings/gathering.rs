//! Collects each query's documents, wherever in a file they stand.

use foldhash::HashMap;
use textgauge_core::Result;
use textgauge_core::columns::{ScoredIds, Side};

use crate::memberships::{MembershipColumns, Memberships};
use crate::{Origin, Row, quoted};

/// One side of one file, with a row for each query. There is at least one.
pub(super) struct Queries {
    pub(super) origin: Origin,
    pub(super) rows: ScoredIds,
    /// Where each query is first met.
    pub(super) lines: Vec<u64>,
    pub(super) memberships: Memberships,
    pub(super) notes: Vec<String>,
}

impl Queries {
    /// The documents of all queries.
    pub(super) fn documents(&self) -> impl Iterator<Item = &str> {
        (0..self.rows.rows()).flat_map(|row| self.rows.row(row)).map(|(id, _)| id)
    }
}

/// [`Queries`] that are being read.
pub(super) struct Gathering {
    side: Side,
    /// Until the end, its `rows` are stretches: documents of one query that follow each other.
    queries: Queries,
    query_of_stretch: Vec<usize>,
    /// The line of each document.
    document_lines: Vec<u64>,
    keys: Vec<String>,
    query_of_key: HashMap<String, usize>,
}

impl Gathering {
    pub(super) fn new(origin: &Origin, side: Side) -> Self {
        let queries = Queries {
            origin: origin.clone(),
            rows: ScoredIds::default(),
            lines: Vec::new(),
            memberships: Memberships::default(),
            notes: Vec::new(),
        };
        Self {
            side,
            queries,
            query_of_stretch: Vec::new(),
            document_lines: Vec::new(),
            keys: Vec::new(),
            query_of_key: HashMap::default(),
        }
    }

    /// Turns to the query `key`, or without one to a new query. If the query was met before,
    /// it gives the line where.
    #[inline]
    pub(super) fn turn_to(&mut self, key: Option<&str>, line: u64) -> Option<u64> {
        let open = self.query_of_stretch.last().copied();
        if let Some(open) = open.filter(|&open| key.is_some_and(|key| self.keys[open] == key)) {
            return Some(self.queries.lines[open]);
        }
        if open.is_some() {
            self.queries.rows.end_row(None);
        }
        if let Some(&known) = key.and_then(|key| self.query_of_key.get(key)) {
            self.query_of_stretch.push(known);
            return Some(self.queries.lines[known]);
        }
        let new = self.queries.lines.len();
        self.query_of_key.extend(key.map(|key| (key.into(), new)));
        self.keys.extend(key.map(String::from));
        self.query_of_stretch.push(new);
        self.queries.lines.push(line);
        None
    }

    /// Gives the newest query the group and the cluster of `row`.
    pub(super) fn push_memberships(&mut self, columns: &MembershipColumns, row: Row) -> Result<()> {
        columns.push(row, &self.queries.origin, &mut self.queries.memberships)
    }

    /// Adds a document to the query that was last turned to.
    #[inline]
    pub(super) fn push(&mut self, id: &str, number: f64, line: u64) -> Result<()> {
        let fault = match self.side {
            Side::System if number.is_nan() => "a number",
            Side::Gold if number as i64 as f64 != number => {
                "a whole number; are the run and the judgments swapped?"
            }
            _ => {
                self.queries.rows.push(id, number);
                self.document_lines.push(line);
                return Ok(());
            }
        };
        let what = number_name(self.side);
        let problem = format!("the {what} of {} is {number:?}, and must be {fault}", quoted(id));
        Err(self.queries.origin.error(line, problem))
    }

    pub(super) fn finish(mut self) -> Result<Queries> {
        let count = self.queries.lines.len();
        if count == 0 {
            return Err(self.queries.origin.error(None, "the file has no queries"));
        }
        self.queries.rows.end_row(None);
        if self.query_of_stretch.len() > count {
            self.join_stretches();
        }
        self.queries.rows.reorder((0..count).map(Some), &self.keys);
        self.check_repeats()?;
        Ok(self.queries)
    }

    /// Makes one row of all the stretches of each query.
    fn join_stretches(&mut self) {
        let stretches = std::mem::take(&mut self.queries.rows);
        let lines = std::mem::take(&mut self.document_lines);
        let mut order = Vec::new();
        let mut start = 0;
        for (stretch, &query) in self.query_of_stretch.iter().enumerate() {
            order.push((query, stretch, start));
            start += stretches.row(stretch).len();
        }
        order.sort_unstable();
        for of_query in order.chunk_by(|left, right| left.0 == right.0) {
            for &(_, stretch, start) in of_query {
                for ((id, number), &line) in stretches.row(stretch).zip(&lines[start..]) {
                    self.queries.rows.push(id, number);
                    self.document_lines.push(line);
                }
            }
            self.queries.rows.end_row(None);
        }
    }

    fn check_repeats(&self) -> Result<()> {
        let Queries { origin, rows, .. } = &self.queries;
        let mut lines = self.document_lines.iter().copied();
        let mut line_of = HashMap::default();
        for row in 0..rows.rows() {
            line_of.clear();
            // A table that a huge query left behind is slow to clear.
            line_of.shrink_to(8 * rows.row(row).len());
            for ((id, _), line) in rows.row(row).zip(&mut lines) {
                let Some(first) = line_of.insert(id, line) else { continue };
                let mut problem = format!("this query has the document {} twice", quoted(id));
                if first != line {
                    problem += &format!("; it is also on {}", origin.place(first));
                }
                return Err(origin.error(line, problem));
            }
        }
        Ok(())
    }
}

/// What a side's numbers are called.
pub(super) fn number_name(side: Side) -> &'static str {
    if side == Side::Gold { "grade" } else { "score" }
}
