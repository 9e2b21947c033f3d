//! Unit-cost distances to choices that take several words of their lane.
//!
//! The rows are dealt out to the words in turn, as in Farrar's striped layout (2007). The row above
//! a cell is then the same bit of the word before, so words hand on their carries without a shift
//! or an addition. That takes 11 operations a word, where consecutive rows take 17.

use std::cmp::Reverse;

use fearless_simd::prelude::*;
use textgauge_core::Pace;
use textgauge_text::Id;

use crate::kernels::bits::{Carry, Column, Kernel, below};

/// The rows in a word. Narrow words waste the fewest rows at the end of a choice.
pub(super) const WORD: usize = 16;
/// So many queries are stepped side by side, to hide the latency of each step.
const SLOTS: usize = 4;
/// With fewer queries the slots would often be idle, so each query fills them all.
const FEW_QUERIES: usize = 4 * SLOTS;

/// A query on its way through one vector of choices.
#[derive(Clone, Copy)]
struct Task<'a> {
    query: usize,
    vector: usize,
    /// The symbols that it has yet to step through.
    rest: &'a [Id],
}

/// Writes each query's distance to the choices at `indices`, which go from short to long.
#[inline(always)]
pub(super) fn distances<K: Kernel, S: Simd>(
    simd: S,
    queries: &[&[Id]],
    choices: &[&[Id]],
    indices: &[usize],
    id_limit: usize,
    rows: &mut [u32],
) {
    let lanes = S::u16s::LEN;
    let vectors = if queries.len() < FEW_QUERIES { SLOTS } else { 1 };
    let mut longest_first: Vec<_> = (0..queries.len()).collect();
    longest_first.sort_by_key(|&query| Reverse(queries[query].len()));
    let mut table = Table::new(simd, vectors, id_limit);
    let first = Column::first(table.zero);
    let mut columns = Vec::new();
    let mut pace = Pace::default();
    for tile in indices.chunks(vectors * lanes) {
        table.fill(&Vec::from_iter(tile.iter().map(|&index| choices[index])));
        let mut tasks = longest_first.iter().flat_map(|&query| {
            let vectors = 0..tile.len().div_ceil(lanes);
            vectors.map(move |vector| Task { query, vector, rest: queries[query] })
        });
        let mut slots: [_; SLOTS] = std::array::from_fn(|_| tasks.next());
        columns.clear();
        columns.resize(table.words, [first; SLOTS]);
        while let Some(steps) = slots.iter().flatten().map(|task| task.rest.len()).min() {
            for at in 0..steps {
                let mut matches = [table.row(0); SLOTS];
                for (matches, task) in matches.iter_mut().zip(&slots) {
                    if let Some(task) = task {
                        *matches = table.matches(task.vector, task.rest[at]);
                    }
                }
                step::<K, S>(&mut columns, matches, table.zero);
                pace.advance(table.words);
            }
            for (slot, busy) in slots.iter_mut().enumerate() {
                let Some(task) = busy else { continue };
                task.rest = &task.rest[steps..];
                if !task.rest.is_empty() {
                    continue;
                }
                // How far each lane's last cell exceeds its top one, which may be negative.
                let mut excess = table.zero;
                for (columns, &inside) in columns.iter_mut().zip(table.inside(task.vector)) {
                    let Column { rises, falls, .. } = std::mem::replace(&mut columns[slot], first);
                    excess += (rises & inside).count_ones() - (falls & inside).count_ones();
                }
                let top = queries[task.query].len() as u32;
                let row = &mut rows[task.query * choices.len()..];
                for (&index, &excess) in tile[task.vector * lanes..].iter().zip(excess.as_slice()) {
                    row[index] = top.wrapping_add_signed((excess as i16).into());
                }
                *busy = tasks.next();
            }
        }
    }
}

/// Moves each slot's column on by a symbol that equals the rows in its `matches`.
#[inline(always)]
fn step<K: Kernel, S: Simd>(
    columns: &mut [[Column<S::u16s>; SLOTS]],
    matches: [&[S::u16s]; SLOTS],
    zero: S::u16s,
) {
    let last = columns.len() - 1;
    let matches = matches.map(|words| &words[..columns.len()]);

    // A fall starts at a match and runs down while the column rises. One bit of all words is a run
    // of rows: does a fall start in it and leave it, and would one from above pass through?
    let mut starts = [zero; SLOTS];
    let mut passes = [!zero; SLOTS];
    for (word, columns) in columns.iter().enumerate() {
        for (slot, column) in columns.iter().enumerate() {
            starts[slot] = column.rises & (matches[slot][word] | starts[slot]);
            passes[slot] &= column.rises;
        }
    }
    // The first word's own change has to wait for the last word, but its carry is known now.
    let nothing = Carry { no_rises: zero, falls: zero, swaps: zero };
    let mut carries = [nothing; SLOTS];
    for (slot, carry) in carries.iter_mut().enumerate() {
        let leaves = starts[slot] | passes[slot];
        let falls = (starts[slot] + leaves) ^ starts[slot] ^ leaves;
        let swaps = K::step_apart(&mut { columns[last][slot] }, matches[slot][last], nothing).swaps;
        let above = Carry { falls, swaps: swaps + swaps, ..nothing };
        *carry = K::step_apart(&mut { columns[0][slot] }, matches[slot][0], above);
    }
    for word in 1..columns.len() {
        for (slot, carry) in carries.iter_mut().enumerate() {
            *carry = K::step_apart(&mut columns[word][slot], matches[slot][word], *carry);
        }
    }
    for (slot, Carry { no_rises, falls, swaps }) in carries.into_iter().enumerate() {
        let above =
            Carry { no_rises: no_rises + no_rises, falls: falls + falls, swaps: swaps + swaps };
        K::step_apart(&mut columns[0][slot], matches[slot][0], above);
    }
}

/// Where each symbol occurs in some vectors of choices. Only those that do occur take memory, which
/// in Chinese are few of all.
struct Table<S: Simd> {
    zero: S::u16s,
    id_limit: usize,
    /// The length of a row.
    words: usize,
    /// A row of zeros, one for each vector with the bits that lie inside its choices, and then
    /// those of the symbols.
    rows: Vec<S::u16s>,
    /// By vector and id, where its row starts; 0 if it does not occur.
    starts: Vec<u32>,
    /// The places in `starts` that are not 0.
    used: Vec<usize>,
}

impl<S: Simd> Table<S> {
    #[inline(always)]
    fn new(simd: S, vectors: usize, id_limit: usize) -> Self {
        let zero = S::u16s::splat(simd, 0);
        let starts = vec![0; vectors * id_limit];
        Self { zero, id_limit, words: 0, rows: Vec::new(), starts, used: Vec::new() }
    }

    #[inline(always)]
    fn fill(&mut self, choices: &[&[Id]]) {
        let lanes = S::u16s::LEN;
        let words = choices.iter().map(|choice| choice.len().div_ceil(WORD)).fold(1, usize::max);
        self.words = words;
        self.used.drain(..).for_each(|place| self.starts[place] = 0);
        self.rows.clear();
        self.rows.resize((1 + choices.len().div_ceil(lanes)) * words, self.zero);
        for (at, choice) in choices.iter().enumerate() {
            let vector = at / lanes;
            let lane = at % lanes;
            for (word, inside) in self.rows[(1 + vector) * words..][..words].iter_mut().enumerate()
            {
                let bits = choice.len().saturating_sub(word).div_ceil(words);
                inside.as_mut_slice()[lane] = below(bits) as u16;
            }
            for (bit, ids) in choice.chunks(words).enumerate() {
                for (word, &id) in ids.iter().enumerate() {
                    let place = vector * self.id_limit + id as usize;
                    if self.starts[place] == 0 {
                        self.starts[place] = self.rows.len() as u32;
                        self.used.push(place);
                        self.rows.resize(self.rows.len() + words, self.zero);
                    }
                    self.rows[self.starts[place] as usize + word].as_mut_slice()[lane] |= 1 << bit;
                }
            }
        }
    }

    #[inline(always)]
    fn row(&self, start: usize) -> &[S::u16s] {
        &self.rows[start..][..self.words]
    }

    #[inline(always)]
    fn inside(&self, vector: usize) -> &[S::u16s] {
        self.row((1 + vector) * self.words)
    }

    #[inline(always)]
    fn matches(&self, vector: usize, id: Id) -> &[S::u16s] {
        self.row(self.starts[vector * self.id_limit + id as usize] as usize)
    }
}
