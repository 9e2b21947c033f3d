//! What recent sequences gave, in bounded memory.

use std::hash::Hash;
use std::sync::{Arc, Mutex};

use hashlink::LinkedHashMap;
use xxhash_rust::xxh3::Xxh3;

/// The vectors of 65,000 texts under a large model, or of 87,000 tokens under a base model.
const MAX_BYTES: usize = 256 << 20;

/// About what an entry takes beside its values.
const ENTRY_BYTES: usize = 96;

/// Stands for a text or a sequence. It is long enough that no two ever share one.
pub(crate) type Key = u128;

pub(crate) fn key(value: impl Hash) -> Key {
    let mut hash = Xxh3::new();
    value.hash(&mut hash);
    hash.digest128()
}

/// Its lock is never waited for: in a forked child, one that another thread held stays locked.
#[derive(Default)]
pub(super) struct Cache(Mutex<Entries>);

#[derive(Default)]
struct Entries {
    /// The one that was used last is at the back.
    vectors: LinkedHashMap<Key, Arc<[f32]>>,
    bytes: usize,
}

impl Cache {
    pub(super) fn get(&self, key: Key) -> Option<Arc<[f32]>> {
        self.0.try_lock().ok()?.vectors.to_back(&key).cloned()
    }

    pub(super) fn insert(&self, key: Key, vector: Arc<[f32]>) {
        let Ok(mut entries) = self.0.try_lock() else { return };
        entries.bytes += bytes(&vector);
        let mut dropped = entries.vectors.insert(key, vector);
        loop {
            entries.bytes -= dropped.as_deref().map_or(0, bytes);
            if entries.bytes <= MAX_BYTES {
                return;
            }
            dropped = entries.vectors.pop_front().map(|(_, oldest)| oldest);
        }
    }
}

fn bytes(vector: &[f32]) -> usize {
    size_of_val(vector) + ENTRY_BYTES
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_vector_unused_for_longest_makes_room() {
        let cache = Cache::default();
        let large: Arc<[f32]> = vec![0.0; MAX_BYTES / size_of::<f32>() / 64].into();
        for key in 0..100 {
            cache.insert(key, large.clone());
            cache.get(0);
        }
        let kept: Vec<_> = (0..100).filter(|&key| cache.get(key).is_some()).collect();
        assert_eq!(kept, Vec::from_iter([0].into_iter().chain(38..100)));
    }
}
