//! Checks on the ids of a file that is streamed.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::HashSet;
use foldhash::quality::FixedState;

/// How many ids are remembered, which keeps memory constant. Later ones are compared with these.
const REMEMBERED_IDS: usize = 900_000;

#[derive(Default)]
pub(super) struct SeenIds {
    /// Ids that count up from the first take no memory, however many there are.
    run: Range<u64>,
    hashes: HashSet<u64>,
    last_hash: Option<u64>,
    last_number: Option<u64>,
    /// Whether a number has followed a greater one.
    pub(super) out_of_order: bool,
}

impl SeenIds {
    /// Notes `id`, and says whether it is new.
    #[inline]
    pub(super) fn insert(&mut self, id: &str) -> bool {
        let is_plain = id == "0" || !id.starts_with(['0', '+']);
        if let Some(number) = id.parse().ok().filter(|&number| is_plain && number < u64::MAX) {
            self.out_of_order |= self.last_number.replace(number) > Some(number);
            if self.run.contains(&number) {
                return false;
            }
            if self.hashes.is_empty() && (self.run.is_empty() || self.run.end == number) {
                self.run = if self.run.is_empty() { number } else { self.run.start }..number + 1;
                return true;
            }
        }
        let hash = FixedState::default().hash_one(id);
        if self.hashes.len() < REMEMBERED_IDS {
            return self.hashes.insert(hash);
        }
        self.last_hash.replace(hash) != Some(hash) && !self.hashes.contains(&hash)
    }
}
