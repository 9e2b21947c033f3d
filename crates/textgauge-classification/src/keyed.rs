//! Statistics that add up by key, so that two shards need not have seen the same labels.

use std::hash::Hash;

use hashbrown::HashMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smallvec::SmallVec;
use textgauge_core::Stats;

pub(crate) trait Key:
    Clone + Ord + Hash + Send + Sync + Serialize + DeserializeOwned + 'static
{
}

impl<K: Clone + Ord + Hash + Send + Sync + Serialize + DeserializeOwned + 'static> Key for K {}

/// A sum of values for each key.
#[derive(Clone, Debug)]
pub(crate) enum Keyed<K, V, const INLINE: usize> {
    /// As measured: in any order, and a key may repeat. One row's entry needs no allocation.
    List(SmallVec<[(K, V); INLINE]>),
    /// Once something was added.
    Sums(Box<HashMap<K, V>>),
}

impl<K: Key, V: Stats, const INLINE: usize> Keyed<K, V, INLINE> {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::List(list) => list.len(),
            Self::Sums(sums) => sums.len(),
        }
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Visits the entries in any order, where a key may repeat.
    #[inline]
    pub(crate) fn for_each<'a>(&'a self, mut visit: impl FnMut(&'a K, &'a V)) {
        match self {
            Self::List(list) => list.iter().for_each(|(key, value)| visit(key, value)),
            Self::Sums(sums) => sums.iter().for_each(|(key, value)| visit(key, value)),
        }
    }

    /// Each key once, in order.
    pub(crate) fn sorted(&self) -> Vec<(&K, V)> {
        let mut entries = Vec::with_capacity(self.len());
        self.for_each(|key, value| entries.push((key, value.clone())));
        entries.sort_unstable_by_key(|&(key, _)| key);
        entries.dedup_by(|(key, value), (kept, sum)| {
            let repeated = key == kept;
            if repeated {
                sum.add(value, 1);
            }
            repeated
        });
        entries
    }

    #[inline]
    pub(crate) fn add_one(&mut self, key: &K, value: &V, times: u64) {
        let Self::Sums(sums) = self else {
            let list = std::mem::replace(self, Self::Sums(Box::default()));
            self.add(&list, 1);
            return self.add_one(key, value, times);
        };
        match sums.get_mut(key) {
            Some(sum) => sum.add(value, times),
            None => sums.entry(key.clone()).or_default().add(value, times),
        }
    }
}

impl<K: Key, V: Stats, const INLINE: usize> Stats for Keyed<K, V, INLINE> {
    #[inline]
    fn add(&mut self, other: &Self, times: u64) {
        other.for_each(|key, value| self.add_one(key, value, times));
    }
}

impl<K, V, const INLINE: usize> Default for Keyed<K, V, INLINE> {
    fn default() -> Self {
        Self::List(SmallVec::new())
    }
}

impl<K, V, const INLINE: usize> FromIterator<(K, V)> for Keyed<K, V, INLINE> {
    #[inline]
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        Self::List(entries.into_iter().collect())
    }
}

impl<K: Key, V: Stats, const INLINE: usize> Serialize for Keyed<K, V, INLINE> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.sorted().serialize(serializer)
    }
}

impl<'de, K: Key, V: Stats, const INLINE: usize> Deserialize<'de> for Keyed<K, V, INLINE> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        SmallVec::deserialize(deserializer).map(Self::List)
    }
}
