//! What only other tools' numbers need. The default options reach none of it.

pub(super) mod cuts;
pub(super) mod run_weights;
pub(super) mod script;
pub(super) mod sets;
