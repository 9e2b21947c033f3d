//! Sets of segments that are scored on their own: all of them, a group, or a range of lengths.

use std::collections::{BTreeMap, HashMap};

use super::resample::Pools;
use crate::{Details, Error, Result, System};

/// The most distinct values of the field that names the groups.
const MAX_GROUPS: usize = 10_000;

/// The references of the first range of lengths have fewer tokens. Each later range doubles it.
const SHORTEST_RANGE: usize = 10;

pub(super) struct Part {
    pub(super) name: String,
    pub(super) segments: u64,
    pub(super) pools: Pools,
}

impl Part {
    pub(super) fn new(name: String, systems: &[System], most_units: usize) -> Self {
        let pools = |system: &System| {
            system.measured.iter().map(|metric| metric.pool(most_units)).collect()
        };
        Self { name, segments: 0, pools: systems.iter().map(pools).collect() }
    }

    /// The figures that go with each score of the first system, then of the second.
    pub(super) fn details(&self, systems: &[System]) -> impl Iterator<Item = Details> {
        let metrics = systems.iter().flat_map(|system| &system.measured);
        let pools = self.pools.iter().flatten().zip(metrics);
        pools.flat_map(|(pool, metric)| std::iter::repeat_n(pool.details(), metric.kinds().len()))
    }

    pub(super) fn extend(&mut self, systems: &[System], segments: &[usize]) -> Result<()> {
        self.segments += segments.len() as u64;
        let sources = systems.iter().flat_map(|system| &system.measured);
        self.pools
            .iter_mut()
            .flatten()
            .zip(sources)
            .try_for_each(|(pool, source)| pool.extend(&**source, segments))
    }
}

/// Parts that share no segment, in the order of their keys.
#[derive(Default)]
pub(super) struct Partition(BTreeMap<usize, Part>);

impl Partition {
    /// Adds the next segments, each to the part with its key; `name` names a new one.
    pub(super) fn extend(
        &mut self,
        systems: &[System],
        keys: impl Iterator<Item = usize>,
        most_units: usize,
        name: impl Fn(usize) -> String,
    ) -> Result<()> {
        let mut members = BTreeMap::<_, Vec<_>>::new();
        keys.enumerate().for_each(|(segment, key)| members.entry(key).or_default().push(segment));
        members.into_iter().try_for_each(|(key, segments)| {
            self.0
                .entry(key)
                .or_insert_with(|| Part::new(name(key), systems, most_units))
                .extend(systems, &segments)
        })
    }

    pub(super) fn parts(&self) -> impl Iterator<Item = &Part> {
        self.0.values()
    }
}

/// Numbers groups in order of first appearance. Unicode's spellings of a name are one group.
#[derive(Default)]
pub(super) struct GroupNames {
    keys: HashMap<String, usize>,
    pub(super) names: Vec<String>,
}

impl GroupNames {
    pub(super) fn key(&mut self, name: &str) -> Result<usize> {
        let name = &*crate::io::composed(name);
        if let Some(&key) = self.keys.get(name) {
            return Ok(key);
        }
        Error::check_limit("the number of groups", self.names.len() + 1, MAX_GROUPS)?;
        self.keys.insert(name.into(), self.names.len());
        self.names.push(name.into());
        Ok(self.names.len() - 1)
    }
}

pub(super) fn length_key(tokens: usize) -> usize {
    (tokens / SHORTEST_RANGE).checked_ilog2().map_or(0, |doublings| doublings as usize + 1)
}

pub(super) fn length_name(key: usize) -> String {
    let end = SHORTEST_RANGE << key;
    format!("{}-{}", if key == 0 { 0 } else { end / 2 }, end - 1)
}
