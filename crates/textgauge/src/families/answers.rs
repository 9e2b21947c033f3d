//! The answers family's line of the registry.

use textgauge_answers::AnswerConfig;

use crate::registry::Entry;

pub(super) const ENTRIES: &[Entry] = &[Entry::text::<AnswerConfig>()];
