//! Where each id occurs in a short sequence, as bits.

use crate::Id;

/// A reusable table from id to the bit mask of its positions.
///
/// It is all zeros between uses, so a use costs time for the sequence and not for the table.
#[derive(Clone, Debug, Default)]
pub struct PositionMasks {
    words: Vec<u64>,
}

impl PositionMasks {
    /// Runs `kernel` on a table in which bit `p % 64` of `table[id][p / 64]` says `ids[p] == id`.
    /// The table has a row for each id below `id_limit`.
    ///
    /// # Panics
    /// If there are more than `64 * WORDS` ids, or one is not below `id_limit`.
    #[inline(always)]
    pub fn with<const WORDS: usize, T>(
        &mut self,
        ids: &[Id],
        id_limit: usize,
        kernel: impl FnOnce(&[[u64; WORDS]]) -> T,
    ) -> T {
        if self.words.len() < id_limit * WORDS {
            // Fresh zeros cost nothing until touched, and characters leave most rows unused.
            self.words = vec![0; (id_limit * WORDS).next_power_of_two()];
        }
        let (table, _) = self.words.as_chunks_mut::<WORDS>();
        for (word, ids) in ids.chunks(64).enumerate() {
            let mut bit = 1u64;
            for &id in ids {
                table[id as usize][word] |= bit;
                bit <<= 1;
            }
        }
        let outcome = kernel(table);
        for &id in ids {
            table[id as usize] = [0; WORDS];
        }
        outcome
    }
}
