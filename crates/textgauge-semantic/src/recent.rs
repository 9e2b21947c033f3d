//! A training loop names the same file in every call, so what was made of it is remembered.

use std::sync::{Arc, Mutex};

use textgauge_core::Result;

const MOST_FILES: usize = 4;

/// What was made of the last few files, each under a fingerprint that changes with its content.
pub(crate) struct Recent<T>(Mutex<Vec<(u128, Arc<T>)>>);

impl<T> Recent<T> {
    pub(crate) const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    /// It never waits for the lock, which in a forked child may have no thread left to release it.
    pub(crate) fn get_or(&self, key: u128, parse: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        if let Ok(known) = self.0.try_lock()
            && let Some((_, value)) = known.iter().find(|(known, _)| *known == key)
        {
            return Ok(value.clone());
        }
        let value = Arc::new(parse()?);
        if let Ok(mut known) = self.0.try_lock() {
            known.truncate(MOST_FILES - 1);
            known.insert(0, (key, value.clone()));
        }
        Ok(value)
    }
}
