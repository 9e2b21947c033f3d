//! One module per family, whose `ENTRIES` are its lines of the registry.

#[cfg(feature = "answers")]
mod answers;
#[cfg(feature = "classification")]
mod classification;
#[cfg(feature = "edit")]
mod edit;
#[cfg(feature = "lm")]
mod lm;
#[cfg(feature = "neural")]
mod neural;
#[cfg(feature = "overlap")]
mod overlap;
#[cfg(feature = "ranking")]
mod ranking;
#[cfg(feature = "semantic")]
mod semantic;

use crate::health::HealthConfig;
use crate::registry::Entry;
use crate::{Config, ExternalConfig, unmeasured};

/// Scores from outside belong to no family, and every build has them.
const EXTERNAL: Entry = Entry::records::<ExternalConfig>(|saved| {
    unmeasured(ExternalConfig::from_signature(saved)?.build())
})
.under("score");

/// A `static`, since a `const` is copied to where it is used: every crate that reads the registry
/// would compile all metrics again.
pub(crate) static ENTRIES: &[&[Entry]] = &[
    #[cfg(feature = "overlap")]
    overlap::ENTRIES,
    #[cfg(feature = "edit")]
    edit::ENTRIES,
    #[cfg(feature = "semantic")]
    semantic::ENTRIES,
    #[cfg(feature = "answers")]
    answers::ENTRIES,
    #[cfg(feature = "classification")]
    classification::ENTRIES,
    #[cfg(feature = "ranking")]
    ranking::ENTRIES,
    #[cfg(feature = "lm")]
    lm::ENTRIES,
    #[cfg(feature = "neural")]
    neural::ENTRIES,
    // Every build has health too, since scoring warns of what it measures.
    &[Entry::text::<HealthConfig>(), EXTERNAL],
];
