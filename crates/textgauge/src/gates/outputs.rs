//! The shares of outputs that a gate can bound although no metric reports them.

use std::borrow::Cow;

use crate::health::Fault;
use crate::{Error, Result, ScoreKind, System};

/// The share of segments for which a system has an output.
pub(super) const COVERAGE: &str = "coverage";

/// Those of [`Fault::ALL`], and then that of coverage.
pub(super) static KINDS: [ScoreKind; 5] = [
    Fault::ALL[0].kind(),
    Fault::ALL[1].kind(),
    Fault::ALL[2].kind(),
    Fault::ALL[3].kind(),
    ScoreKind::fraction(Cow::Borrowed(COVERAGE)),
];

/// The kind and the value of the share called `name`.
pub(super) fn share(name: &str, system: &System) -> Result<(&'static ScoreKind, f64)> {
    let Some(fault) = Fault::ALL.into_iter().find(|fault| fault.name() == name) else {
        let problem =
            "coverage is known only for files of texts, and where missing queries are skipped";
        let coverage = system.coverage().ok_or_else(|| Error::usage(problem))?;
        return Ok((&KINDS[Fault::ALL.len()], coverage.share()));
    };
    let unknown = || Error::usage(format!("{name} is not known here; score the metric health too"));
    Ok((&KINDS[fault as usize], system.faults().ok_or_else(unknown)?.share(fault)))
}
