//! Every score, in lists sorted from the highest down: the statistics of curves.

use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use smallvec::SmallVec;
use textgauge_core::{Result, Stats, Threads, parallel};

use super::MAX_COLUMNS;
use super::sort::{Item, sort};
use crate::input::MOST_WEIGHT;

/// A score as an integer that sorts the highest score first. 0 and -0 are one key.
#[inline]
pub(super) fn key(score: f64) -> u64 {
    flip((score + 0.0).to_bits())
}

#[inline]
pub(super) fn score(key: u64) -> f64 {
    f64::from_bits(flip(key))
}

/// Reverses the order of positive floats; that of negative ones is reversed already.
#[inline]
fn flip(bits: u64) -> u64 {
    bits ^ (!(bits as i64 >> 63) as u64 >> 1)
}

/// The scores of some rows in one column.
#[derive(Clone, Debug, Default)]
pub(super) struct List {
    pub(super) keys: Vec<u64>,
    /// The weight of each key, or none if each counts once.
    pub(super) weights: Vec<f64>,
}

impl List {
    pub(super) const EMPTY: &Self = &Self { keys: Vec::new(), weights: Vec::new() };

    /// An empty list with room for `keys`. Room that stays unused takes no memory.
    pub(super) fn with_capacity(keys: usize) -> Self {
        Self { keys: Vec::with_capacity(keys), weights: Vec::new() }
    }

    /// The weight of the keys from `start` to before `end`.
    #[inline]
    pub(super) fn weight(&self, start: usize, end: usize) -> f64 {
        match self.weights.is_empty() {
            true => (end - start) as i64 as f64,
            false => self.weights[start..end].iter().sum(),
        }
    }

    pub(super) fn total(&self) -> f64 {
        self.weight(0, self.keys.len())
    }

    /// Equal keys go in order of weight, so that sums do not depend on the order of the rows.
    fn sort(&mut self) {
        if self.weights.iter().all(|&weight| weight == 1.0) {
            self.weights = Vec::new();
            return sort(&mut self.keys);
        }
        let pairs = self.keys.iter().zip(&self.weights).filter(|(_, weight)| **weight > 0.0);
        let join =
            |(&key, weight): (&u64, &f64)| u128::from(key) << 64 | u128::from(weight.to_bits());
        let mut pairs: Vec<_> = pairs.map(join).collect();
        sort(&mut pairs);
        self.keys.clear();
        self.keys.extend(pairs.iter().map(|&pair| pair.key()));
        self.weights.clear();
        self.weights.extend(pairs.iter().map(|&pair| f64::from_bits(pair as u64)));
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub(super) list: u32,
    pub(super) key: u64,
    pub(super) weight: f64,
}

/// Lists of scores. A row that is drawn several times weighs more, and is stored once.
#[derive(Clone, Debug, Default)]
pub(super) struct Ranked {
    /// The scores of one row, or of everything that was added up.
    loose: SmallVec<[Entry; 1]>,
    /// All scores if none is loose; otherwise the loose ones, once they were asked for in order.
    lists: OnceLock<Arc<Vec<List>>>,
}

impl Ranked {
    pub(super) fn of_entries(loose: SmallVec<[Entry; 1]>) -> Self {
        Self { loose, lists: OnceLock::new() }
    }

    pub(super) fn of_lists(mut lists: Vec<List>, threads: Threads) -> Result<Self> {
        const WORTH_THREADS: usize = 100_000;
        let scores: usize = lists.iter().map(|list| list.keys.len()).sum();
        let threads = if scores < WORTH_THREADS { Threads::ONE } else { threads };
        let sort = |(): &mut (), list: &mut List| {
            list.sort();
            Ok(())
        };
        let used = lists.iter_mut().filter(|list| !list.keys.is_empty());
        parallel::run(threads.into(), used.map(Ok), || (), sort, Ok)?;
        Ok(Self::of_sorted(lists))
    }

    pub(super) fn of_sorted(lists: Vec<List>) -> Self {
        Self { loose: SmallVec::new(), lists: Arc::new(lists).into() }
    }

    pub(super) fn list(&self, index: usize) -> &List {
        self.lists().get(index).unwrap_or(List::EMPTY)
    }

    fn lists(&self) -> &[List] {
        self.lists.get_or_init(|| {
            let count = self.loose.iter().map(|entry| entry.list as usize + 1).max();
            let mut lists = vec![List::default(); count.unwrap_or(0)];
            for entry in &self.loose {
                let list = &mut lists[entry.list as usize];
                list.keys.push(entry.key);
                list.weights.push(entry.weight);
            }
            lists.iter_mut().for_each(List::sort);
            Arc::new(lists)
        })
    }

    pub(super) fn for_each(&self, mut visit: impl FnMut(Entry)) {
        match self.lists.get().filter(|_| self.loose.is_empty()) {
            None => self.loose.iter().copied().for_each(visit),
            Some(lists) => {
                for (list, List { keys, weights }) in (0..).zip(lists.iter()) {
                    for (at, &key) in keys.iter().enumerate() {
                        visit(Entry { list, key, weight: weights.get(at).copied().unwrap_or(1.0) });
                    }
                }
            }
        }
    }
}

impl Stats for Ranked {
    #[inline]
    fn add(&mut self, other: &Self, times: u64) {
        if self.lists.get().is_some() {
            let sorted = std::mem::take(self);
            self.add(&sorted, 1);
        }
        if times > 0 {
            let times = times as f64;
            other
                .for_each(|entry| self.loose.push(Entry { weight: entry.weight * times, ..entry }));
        }
    }
}

/// Saved as the list, the score and the weight of each entry.
impl Serialize for Ranked {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut entries = Vec::new();
        self.for_each(|entry| entries.push((entry.list, score(entry.key), entry.weight)));
        entries.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Ranked {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let entry = |(list, score, weight): (u32, f64, f64)| {
            let valid = (list as usize) < 2 * MAX_COLUMNS
                && score.is_finite()
                && (0.0..=MOST_WEIGHT).contains(&weight);
            let damaged = || de::Error::custom("a saved score or its weight is out of range");
            valid.then(|| Entry { list, key: key(score), weight }).ok_or_else(damaged)
        };
        let entries = Vec::deserialize(deserializer)?.into_iter().map(entry);
        entries.collect::<Result<_, _>>().map(Self::of_entries)
    }
}
