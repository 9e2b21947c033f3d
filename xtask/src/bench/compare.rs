//! The comparison jobs.

use anyhow::Result;

use super::{Job, Workshop};

pub(super) fn jobs(_shop: &Workshop) -> Result<Vec<Job>> {
    Ok(Vec::new())
}
