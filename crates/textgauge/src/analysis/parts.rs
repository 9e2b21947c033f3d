//! Sets of segments that are scored on their own: all of them, a group, or a range of lengths.

use std::collections::{BTreeMap, HashMap};

use super::sample::{Member, Sample};
use crate::{Error, Result, System};

/// The most distinct values of the field that names the groups.
const MAX_GROUPS: usize = 10_000;

/// The references of the first range of lengths have fewer tokens. Each later range doubles it.
const SHORTEST_RANGE: usize = 10;

/// The next segments of all systems.
#[derive(Clone, Copy)]
pub(super) struct Chunk<'a> {
    pub(super) systems: &'a [System],
    /// If the input has clusters, a key for that of each segment which has one.
    pub(super) clusters: Option<&'a [Option<u64>]>,
}

/// Whether clusters are used is known only after the last segment, so a part is kept both ways.
pub(super) struct Part {
    pub(super) name: String,
    pub(super) singly: Sample,
    pub(super) clustered: Option<Sample>,
}

impl Part {
    pub(super) fn new(name: String, chunk: Chunk, most_units: usize) -> Self {
        let sample = || Sample::new(chunk.systems, most_units);
        Self { name, singly: sample(), clustered: chunk.clusters.map(|_| sample()) }
    }

    pub(super) fn extend(
        &mut self,
        chunk: Chunk,
        segments: impl Iterator<Item = usize> + Clone,
    ) -> Result<()> {
        if let Some(sample) = &mut self.clustered {
            let member = |segment| Member {
                segment,
                cluster: chunk.clusters.and_then(|keys| keys[segment]),
            };
            sample.extend(chunk.systems, segments.clone().map(member))?;
        }
        self.singly.extend(chunk.systems, segments.map(|segment| Member { segment, cluster: None }))
    }
}

/// Parts that share no segment, in the order of their keys.
#[derive(Default)]
pub(super) struct Partition(BTreeMap<usize, Part>);

impl Partition {
    /// Adds the next segments, each to the part with its key; `name` names a new one.
    pub(super) fn extend(
        &mut self,
        chunk: Chunk,
        keys: impl Iterator<Item = usize>,
        most_units: usize,
        name: impl Fn(usize) -> String,
    ) -> Result<()> {
        let mut members = BTreeMap::<_, Vec<_>>::new();
        keys.enumerate().for_each(|(segment, key)| members.entry(key).or_default().push(segment));
        members.into_iter().try_for_each(|(key, segments)| {
            self.0
                .entry(key)
                .or_insert_with(|| Part::new(name(key), chunk, most_units))
                .extend(chunk, segments.into_iter())
        })
    }

    pub(super) fn into_parts(self) -> impl ExactSizeIterator<Item = Part> {
        self.0.into_values()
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
