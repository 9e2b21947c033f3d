//! Spaces out the checkpoints of a loop whose turns are small or uneven.

use textgauge_core::checkpoint;

/// So many table cells take about a millisecond.
const BETWEEN_CHECKPOINTS: usize = 1 << 20;

/// The work that was done since the last checkpoint.
#[derive(Clone, Copy, Default)]
pub(crate) struct Pace(usize);

impl Pace {
    /// Counts work that takes as long as so many table `cells`.
    #[inline]
    pub(crate) fn advance(&mut self, cells: usize) {
        self.0 = self.0.saturating_add(cells);
        if self.0 > BETWEEN_CHECKPOINTS {
            self.0 = 0;
            checkpoint();
        }
    }
}

/// The same `items`, with a checkpoint now and then. For loops that do little with each.
#[inline]
pub(crate) fn paced<I: Iterator>(items: I) -> impl Iterator<Item = I::Item> {
    const CELLS_PER_ITEM: usize = 64;
    let mut pace = Pace::default();
    items.inspect(move |_| pace.advance(CELLS_PER_ITEM))
}
