//! Generated files: semantic.

use anyhow::Result;

use super::Generated;

pub(super) fn files() -> Result<Vec<Generated>> {
    Ok(Vec::new())
}
