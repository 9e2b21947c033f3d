//! The units that resampling draws from, in bounded memory.

use std::borrow::Cow;

use foldhash::HashMap;

use super::pool::{AnyPool, Placement};
use super::weights::{FEWEST_FOR_POISSON, MOST_UNITS};
use crate::{Result, System};

/// Drawing a merged unit takes about as long as drawing so many segments.
const COST_OF_MERGED: usize = 8;

/// A segment, by its position in a chunk, and a key that is the same throughout its cluster.
#[derive(Clone, Copy)]
pub(super) struct Member {
    pub(super) segment: usize,
    /// `None` if the segment stands alone.
    pub(super) cluster: Option<u64>,
}

/// Segments, summed into units.
///
/// Each cluster, and each segment outside any, is a unit until there are more than a set number.
/// From then on each falls into one of that many units by a hash. Such random sums are independent
/// and alike just as their parts are, so drawing them estimates the same spread, and neither memory
/// nor the time of a resample grows with the input. All systems and metrics share the units.
pub(super) struct Sample {
    /// One for each metric.
    pub(super) pools: Vec<Box<dyn AnyPool>>,
    pub(super) segments: u64,
    /// How many segments each unit holds.
    sizes: Vec<u64>,
    /// How many equal units each stands for.
    pub(super) copies: Vec<u32>,
    most_units: usize,
    /// Each unit's key, until a hash takes over.
    keys: Option<Keys>,
}

#[derive(Default)]
struct Keys {
    in_order: Vec<u64>,
    units_of_clusters: HashMap<u64, usize>,
}

impl Sample {
    /// An empty sample of these `systems`, which will have at most `most_units` units.
    pub(super) fn new(systems: &[System], most_units: usize) -> Self {
        Self {
            pools: systems[0].measured.iter().map(|metric| metric.pool().0).collect(),
            segments: 0,
            sizes: Vec::new(),
            copies: Vec::new(),
            most_units,
            keys: Some(Keys::default()),
        }
    }

    /// The sample of all the segments of `systems`, in which equal ones are one unit with copies;
    /// `None` unless that saves time. For labels, the units are the cells of the confusion matrix.
    pub(super) fn of_equal_segments(systems: &[System]) -> Result<Option<Self>> {
        let mut sample = Self::new(systems, MOST_UNITS);
        let segments = systems[0].segments() as usize;
        if !(FEWEST_FOR_POISSON..u32::MAX as usize / 2).contains(&segments) {
            return Ok(None);
        }
        let most = (segments / COST_OF_MERGED).min(MOST_UNITS);
        let Some(mut alike) = sample.joint_codes(systems, most).map(|codes| count_alike(&codes))
        else {
            return Ok(None);
        };
        if alike.len() > most {
            return Ok(None);
        }
        alike.sort_unstable_by_key(|it| it.first);
        let placement = |(unit, it): (usize, &Alike)| Placement { segment: it.first, unit };
        let placements: Vec<_> = alike.iter().enumerate().map(placement).collect();
        sample.sizes = vec![1; alike.len()];
        sample.copies = alike.iter().map(|it| it.copies).collect();
        sample.segments = segments as u64;
        sample.place(systems, &placements)?;
        Ok(Some(sample))
    }

    /// For each segment, a number that it shares with those that are equal to it in every system.
    fn joint_codes<'a>(&self, systems: &'a [System], most: usize) -> Option<Cow<'a, [u32]>> {
        let sources = systems.iter().flat_map(|system| system.measured.iter().zip(&self.pools));
        let mut lists = sources.map(|(source, pool)| pool.codes(&**source));
        let mut joint = lists.next()??;
        for codes in lists {
            let mut numbers = HashMap::default();
            for (joint, &code) in joint.to_mut().iter_mut().zip(&*codes?) {
                let next = numbers.len() as u32;
                *joint = *numbers.entry((*joint, code)).or_insert(next);
                if next as usize > most {
                    return None;
                }
            }
        }
        Some(joint)
    }

    /// Adds some `members` of the chunk that `systems` measured.
    pub(super) fn extend(
        &mut self,
        systems: &[System],
        members: impl Iterator<Item = Member>,
    ) -> Result<()> {
        let mut placements = Vec::with_capacity(members.size_hint().0);
        for Member { segment, cluster } in members {
            let key = cluster.unwrap_or(self.segments);
            let unit = match self.unit_of(key, cluster.is_some()) {
                Some(unit) => unit,
                None => {
                    self.place(systems, &std::mem::take(&mut placements))?;
                    self.fold();
                    scatter(key, self.most_units)
                }
            };
            self.sizes[unit] += 1;
            self.segments += 1;
            placements.push(Placement { segment, unit });
        }
        self.place(systems, &placements)
    }

    /// `None` if the key would need one unit too many.
    fn unit_of(&mut self, key: u64, is_cluster: bool) -> Option<usize> {
        let Some(keys) = &mut self.keys else { return Some(scatter(key, self.most_units)) };
        if is_cluster && let Some(&unit) = keys.units_of_clusters.get(&key) {
            return Some(unit);
        }
        let unit = keys.in_order.len();
        if unit == self.most_units {
            return None;
        }
        keys.in_order.push(key);
        keys.units_of_clusters.extend(is_cluster.then_some((key, unit)));
        self.sizes.push(0);
        self.copies.push(1);
        Some(unit)
    }

    /// Moves each unit to where the hash of its key says.
    fn fold(&mut self) {
        let keys = self.keys.take().unwrap_or_default().in_order;
        let targets: Vec<_> = keys.iter().map(|&key| scatter(key, self.most_units)).collect();
        let former = std::mem::replace(&mut self.sizes, vec![0; targets.len()]);
        former.iter().zip(&targets).for_each(|(size, &target)| self.sizes[target] += size);
        self.pools.iter_mut().for_each(|pool| pool.fold(&targets));
    }

    fn place(&mut self, systems: &[System], placements: &[Placement]) -> Result<()> {
        for (position, system) in systems.iter().enumerate() {
            for (pool, source) in self.pools.iter_mut().zip(&system.measured) {
                pool.extend(position, &**source, placements, self.sizes.len())?;
            }
        }
        Ok(())
    }

    /// Makes it ready to be scored, after the last segment.
    pub(super) fn close(&mut self) {
        self.pools.iter_mut().for_each(|pool| pool.close(&self.copies));
    }

    /// How many units are drawn, copies included.
    pub(super) fn units(&self) -> u64 {
        self.copies.iter().copied().map(u64::from).sum()
    }

    /// Whether there were more clusters or segments than it has units.
    pub(super) fn is_folded(&self) -> bool {
        self.keys.is_none()
    }

    /// How many units of one size would be worth as much (Kish's effective sample size).
    pub(super) fn effective_units(&self) -> u64 {
        let square = |(&size, &copies): (&u64, &u32)| (size as f64).powi(2) * f64::from(copies);
        let squares: f64 = self.sizes.iter().zip(&self.copies).map(square).sum();
        ((self.segments as f64).powi(2) / squares).round() as u64
    }
}

/// The segments that share a code.
#[derive(Clone, Copy, Default)]
struct Alike {
    first: usize,
    copies: u32,
}

fn count_alike(codes: &[u32]) -> Vec<Alike> {
    let mut by_code =
        vec![Alike::default(); codes.iter().max().map_or(0, |&most| most as usize + 1)];
    for (segment, &code) in codes.iter().enumerate().rev() {
        let alike = &mut by_code[code as usize];
        alike.first = segment;
        alike.copies += 1;
    }
    by_code.retain(|alike| alike.copies > 0);
    by_code
}

/// A unit for `key`, by the mixing function of SplitMix64.
fn scatter(key: u64, units: usize) -> usize {
    let mut bits = key.wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    ((u128::from(bits ^ bits >> 31) * units as u128) >> 64) as usize
}
