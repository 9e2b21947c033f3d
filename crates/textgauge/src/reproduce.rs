//! From a printed signature back to the metric that gave it.

use serde_json::Value;

use crate::files::HASH_PREFIX;
use crate::options::{Options, recorded};
use crate::{Cleaning, Error, Measured, Result, Signature, registry};

/// Starts the name of a field that records how the input was read, and is no option of the metric.
pub const INPUT_FIELD: &str = "input.";

/// Whether a signature's field says what was done to the input, and so is no option of the metric.
fn is_of_input(field: &str) -> bool {
    field.starts_with(INPUT_FIELD) || Cleaning::is_option(field)
}

/// The registry's entry for `signature`, unless that is of a later release.
fn entry_of(signature: &Signature) -> Result<&'static registry::Entry> {
    let entry = registry::find(&signature.metric)?;
    if entry.revision < signature.revision {
        return Err(Error::usage(format!(
            "the signature is of revision {} of {}, but this program computes revision {}, whose \
             scores differ; use the release that made it",
            signature.revision, entry.name, entry.revision
        )));
    }
    Ok(entry)
}

/// The fields of `signature` that can be given as options of its metric again. A file's hash
/// cannot, nor what the metric merely records, such as the revision of a model.
pub(crate) fn options_of(signature: &Signature) -> Result<Options> {
    let known = entry_of(signature)?.describe().options;
    let is_option = |(name, value): &(String, Value)| {
        known.iter().any(|option| option.name == *name)
            && !value.as_str().is_some_and(|text| text.starts_with(HASH_PREFIX))
    };
    Ok(recorded(&signature.options.clone().into_iter().filter(is_option).collect()))
}

/// Refuses a `found` signature that differs from the `wanted` one. The number of references and
/// the fields of the input are compared only `after_reading`.
pub(crate) fn check_same(wanted: &Signature, found: &Signature, after_reading: bool) -> Result<()> {
    let fields = |signature: &Signature| {
        let mut signature = signature.clone();
        signature.references = signature.references.filter(|_| after_reading);
        signature.options.retain(|name, _| after_reading || !name.starts_with(INPUT_FIELD));
        signature.to_string().split('|').map(String::from).collect::<Vec<_>>()
    };
    let mut found = found.clone();
    if wanted.revision < found.revision {
        // A later revision may have more options, which then keep their defaults.
        found.revision = wanted.revision;
        found.options.retain(|name, _| wanted.options.contains_key(name) || is_of_input(name));
    }
    let wanted = fields(wanted);
    let found = fields(&found);
    let only_in = |one: &[String], other: &[String]| {
        let own: Vec<_> = one.iter().filter(|field| !other.contains(field)).cloned().collect();
        (!own.is_empty()).then(|| own.join(" and "))
    };
    match (only_in(&wanted, &found), only_in(&found, &wanted)) {
        (None, None) => Ok(()),
        (asked, given) => Err(Error::usage(format!(
            "the signature of {} cannot be reproduced: it has {}, but this run has {}{}",
            wanted[0],
            asked.as_deref().unwrap_or("no such field"),
            given.as_deref().unwrap_or("no such field"),
            if asked.as_ref().is_some_and(|fields| fields.contains(HASH_PREFIX)) {
                "; that is the hash of a file, whose path the option of that name must give"
            } else {
                ""
            },
        ))),
    }
}

/// The measurements of no segments for `signature`, into which saved ones can be loaded. Those of
/// an earlier revision keep their signature, and so merge only with their own kind.
///
/// # Errors
/// If the signature is of a later release, or of no metric.
pub fn restore(signature: &Signature) -> Result<Box<dyn Measured>> {
    let mut plain = Signature { references: None, ..signature.clone() };
    plain.options.retain(|name, _| !is_of_input(name));
    let entry = entry_of(signature)?;
    let mut measured = entry.restore(&plain)?;
    let treatment = &mut measured.provenance_mut().treatment;
    treatment.cleaning = Cleaning::recorded_in(signature)?;
    treatment.earlier = (signature.revision < entry.revision).then(|| plain.into());
    for (name, value) in &signature.options {
        if let Some(name) = name.strip_prefix(INPUT_FIELD) {
            measured.record_input(name, value.clone());
        }
    }
    check_same(signature, &measured.signature(), false)?;
    Ok(measured)
}
