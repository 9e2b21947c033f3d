//! The last model of each metric, so that a loop of calls loads it once.
//!
//! Locks here are never waited for: in a forked child, one that another thread held stays locked.

use std::any::Any;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use textgauge_core::Result;

use super::repository::{Identity, Repository, Stamp};

static RECENT: Mutex<Vec<Recent>> = Mutex::new(Vec::new());

struct Recent {
    request: Request,
    stamps: Vec<Stamp>,
    /// An [`Opened`]. There is at most one of each type.
    opened: Arc<dyn Any + Send + Sync>,
}

#[derive(PartialEq)]
struct Request {
    name: String,
    revision: Option<String>,
    /// Where the name leads, if that is on this machine.
    place: Option<PathBuf>,
}

/// What a metric has read from a model's files.
pub(crate) struct Opened<T> {
    pub(crate) identity: Identity,
    content: T,
}

impl<T> Deref for Opened<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.content
    }
}

/// Frees the last model of each metric, which otherwise stays loaded for later calls.
pub fn release_models() {
    if let Ok(mut recent) = RECENT.try_lock() {
        recent.clear();
    }
}

/// What `read` makes of the model `name`, unless that was the last `T` and its files are unchanged.
pub(crate) fn open<T: Send + Sync + 'static>(
    name: &str,
    revision: Option<&str>,
    read: impl FnOnce() -> Result<(T, Repository)>,
) -> Result<Arc<Opened<T>>> {
    let place = Path::new(name).canonicalize().ok();
    let request = Request { name: name.into(), revision: revision.map(Into::into), place };
    if let Ok(recent) = RECENT.try_lock() {
        let is_current =
            |it: &&Recent| it.request == request && it.stamps.iter().all(Stamp::is_current);
        if let Some(opened) =
            recent.iter().filter(is_current).find_map(|it| it.opened.clone().downcast().ok())
        {
            return Ok(opened);
        }
    }
    let (content, repository) = read()?;
    let opened = Arc::new(Opened { identity: repository.identity()?, content });
    if let Ok(mut recent) = RECENT.try_lock() {
        recent.retain(|it| !it.opened.is::<Opened<T>>());
        recent.push(Recent { request, stamps: repository.stamps, opened: opened.clone() });
    }
    Ok(opened)
}

/// Something that is loaded when it is first needed, and anew when another variant of it is.
pub(crate) struct Kept<K, T>(Mutex<Option<(K, Arc<T>)>>);

impl<K, T> Default for Kept<K, T> {
    fn default() -> Self {
        Self(Mutex::new(None))
    }
}

impl<K: PartialEq, T> Kept<K, T> {
    pub(crate) fn get(&self, variant: K, load: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        if let Ok(mut kept) = self.0.try_lock() {
            // Another variant is freed before this one is loaded.
            kept.take_if(|(kept, _)| *kept != variant);
            if let Some((_, loaded)) = &*kept {
                return Ok(loaded.clone());
            }
        }
        let loaded = Arc::new(load()?);
        if let Ok(mut kept) = self.0.try_lock() {
            *kept = Some((variant, loaded.clone()));
        }
        Ok(loaded)
    }
}
