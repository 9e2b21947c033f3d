//! A radix sort for scores, which is most of the work of a curve.
//!
//! A long list is cut, in place, into ranges that fit the cache. Each range is then spread over
//! about as many cells as it has items, which leaves every item a step or two from its place.

use std::hint::select_unpredictable;

use fearless_simd::{Level, dispatch};

/// Up to here, the standard sort is as fast.
const FEW: usize = 96;
/// The longest list that is spread without being cut first.
const FITS_CACHE: usize = 1 << 16;
/// About how many ranges a long list is cut into.
const RANGES: usize = 256;
/// A cell with more items is sorted by itself.
const CROWDED: u32 = 12;

/// An integer whose highest 64 bits are its key.
pub(super) trait Item: Copy + Ord + Default {
    fn key(self) -> u64;
}

impl Item for u64 {
    #[inline]
    fn key(self) -> u64 {
        self
    }
}

impl Item for u128 {
    #[inline]
    fn key(self) -> u64 {
        (self >> 64) as u64
    }
}

pub(super) fn sort<T: Item>(items: &mut [T]) {
    Sorter::default().sort(items);
}

#[derive(Default)]
struct Sorter<T> {
    spread: Vec<T>,
    starts: Vec<u32>,
}

/// Equal slices of the keys from the lowest to the highest.
#[derive(Clone, Copy)]
struct Cells {
    lowest: u64,
    shift: u32,
    count: usize,
}

impl Cells {
    /// Between half of `2^bits` cells and all, or `None` if there is only one key.
    fn of<T: Item>(items: &[T], bits: u32) -> Option<Self> {
        let (lowest, highest) = dispatch!(Level::new(), _ => {
            let (mut lowest, mut highest) = (u64::MAX, 0);
            for item in items {
                (lowest, highest) = (lowest.min(item.key()), highest.max(item.key()));
            }
            (lowest, highest)
        });
        let shift = ((highest - lowest).checked_ilog2()? + 1).saturating_sub(bits);
        Some(Self { lowest, shift, count: ((highest - lowest) >> shift) as usize + 1 })
    }

    #[inline]
    fn of_item(self, item: impl Item) -> usize {
        ((item.key() - self.lowest) >> self.shift) as usize
    }
}

impl<T: Item> Sorter<T> {
    fn sort(&mut self, items: &mut [T]) {
        let long = items.len() > FITS_CACHE;
        let bits = if long { 16 } else { (items.len() | 1).ilog2() + 2 };
        match (items.len() > FEW).then(|| Cells::of(items, bits)).flatten() {
            None => items.sort_unstable(),
            Some(cells) if long => {
                let mut start = 0;
                for end in cut(items, cells) {
                    self.sort(&mut items[start..end]);
                    start = end;
                }
            }
            Some(cells) => self.spread(items, cells),
        }
    }

    fn spread(&mut self, items: &mut [T], cells: Cells) {
        self.starts.clear();
        self.starts.resize(cells.count, 0);
        let starts = &mut self.starts[..];
        items.iter().for_each(|&item| starts[cells.of_item(item)] += 1);
        let (mut start, mut crowded) = (0, Vec::new());
        for cell in starts.iter_mut() {
            let count = std::mem::replace(cell, start);
            if count > CROWDED {
                crowded.push(start as usize..(start + count) as usize);
            }
            start += count;
        }

        self.spread.clear();
        self.spread.extend_from_slice(items);
        for &item in &self.spread {
            let next = &mut starts[cells.of_item(item)];
            items[*next as usize] = item;
            *next += 1;
        }
        let mut start = 0;
        for cell in crowded {
            finish(&mut items[start..cell.start]);
            start = cell.end;
            self.sort(&mut items[cell]);
        }
        finish(&mut items[start..]);
    }
}

/// Moves the items into ranges of neighbouring cells, of about equal size, and returns their ends.
fn cut<T: Item>(items: &mut [T], cells: Cells) -> Vec<usize> {
    let mut counts = vec![0; cells.count];
    items.iter().for_each(|&item| counts[cells.of_item(item)] += 1);
    let usual = (items.len() / RANGES).max(FITS_CACHE / 16);
    let (mut heads, mut end) = (vec![0], 0);
    let range_of = |count: &usize| {
        if end > heads[heads.len() - 1] && end + count > heads[heads.len() - 1] + usual {
            heads.push(end);
        }
        end += count;
        (heads.len() - 1) as u16
    };
    let ranges: Vec<_> = counts.iter().map(range_of).collect();
    let ends: Vec<_> = heads[1..].iter().copied().chain([items.len()]).collect();

    // Each swap puts one item in its range. What comes back waits for the next sweep, so that no
    // swap depends on the one before.
    let mut open: Vec<_> = (0..ends.len()).collect();
    while open.len() > 1 {
        for &range in &open {
            for at in heads[range]..ends[range] {
                let head = &mut heads[usize::from(ranges[cells.of_item(items[at])])];
                items.swap(at, *head);
                *head += 1;
            }
        }
        open.retain(|&range| heads[range] < ends[range]);
    }
    ends
}

/// An insertion sort for nearly sorted items, which takes no branch for the first two steps.
fn finish<T: Item>(items: &mut [T]) {
    let order = |a: T, b: T| select_unpredictable(a < b, (a, b), (b, a));
    let [first, second, _, ..] = *items else { return items.sort_unstable() };
    let (mut low, mut high) = order(first, second);
    let mut settled = T::default();
    for at in 2..items.len() {
        let (middle, lowest);
        (middle, high) = order(items[at], high);
        (lowest, low) = order(middle, low);
        let mut place = at - 2;
        if lowest < settled {
            while place > 0 && lowest < items[place - 1] {
                items[place] = items[place - 1];
                place -= 1;
            }
        }
        items[place] = lowest;
        settled = settled.max(lowest);
    }
    if let [.., before_last, last] = items {
        (*before_last, *last) = (low, high);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_the_standard_sort() {
        let mut state = 1u64;
        let mut random = move || {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            state ^ state >> 29
        };
        let shapes: [fn(u64) -> u64; 6] = [
            |bits| bits,
            |bits| bits % 3,
            |bits| bits >> (bits % 64),
            |bits| if bits % 50 == 0 { bits } else { 7 },
            |bits| if bits % 999 == 0 { u64::MAX } else { bits % 100_000 },
            |_| 0,
        ];
        for len in [0, 1, 2, FEW, FEW + 1, 1000, FITS_CACHE + 5000] {
            for shape in shapes {
                let mut keys: Vec<_> = (0..len).map(|_| shape(random())).collect();
                let weigh = |&key| u128::from(key) << 64 | u128::from(random() % 5);
                let mut pairs: Vec<_> = keys.iter().map(weigh).collect();
                let mut expected = pairs.clone();
                expected.sort_unstable();
                sort(&mut pairs);
                sort(&mut keys);
                assert!(pairs == expected, "{len} pairs");
                assert!(keys.into_iter().eq(expected.into_iter().map(Item::key)), "{len} keys");
            }
        }
    }
}
