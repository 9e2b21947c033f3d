//! Scratch space that threads borrow.

use std::sync::{Arc, Mutex};

/// Buffers for the blocks of rows that are being worked on. Clones share them.
#[derive(Clone, Default)]
pub(super) struct Spare(Arc<Mutex<Vec<[Vec<f32>; 3]>>>);

impl Spare {
    pub(super) fn lend<T>(&self, work: impl FnOnce(&mut [Vec<f32>; 3]) -> T) -> T {
        let list = || self.0.lock().expect("nothing panics under this lock");
        let mut scratch = list().pop().unwrap_or_default();
        let outcome = work(&mut scratch);
        list().push(scratch);
        outcome
    }
}
