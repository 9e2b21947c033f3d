//! Fixtures of the neural family that are not of a text metric.

use super::Runner;

pub(super) const RUNNERS: &[(&str, Runner)] = &[];
