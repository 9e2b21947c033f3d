//! The families that a build lacks, which errors name.

use crate::{Error, Result, unknown_name};

/// The cargo feature of each family, and whether this build has it.
const FAMILIES: [(&str, bool); 8] = [
    ("overlap", cfg!(feature = "overlap")),
    ("edit", cfg!(feature = "edit")),
    ("semantic", cfg!(feature = "semantic")),
    ("answers", cfg!(feature = "answers")),
    ("classification", cfg!(feature = "classification")),
    ("ranking", cfg!(feature = "ranking")),
    ("lm", cfg!(feature = "lm")),
    ("neural", cfg!(feature = "neural")),
];

/// The presets that list text metrics of several families.
const WIDE_PRESETS: [(&str, &[&str]); 2] =
    [("coco", &["overlap", "semantic"]), ("nltk", &["overlap", "semantic"])];

fn lacking() -> impl Iterator<Item = &'static str> {
    FAMILIES.into_iter().filter(|(_, is_on)| !is_on).map(|(feature, _)| feature)
}

/// As [`unknown_name`], for a `name` that a family which is left out may have.
pub(crate) fn unknown_here<'a>(
    what: &str,
    name: &str,
    known: impl IntoIterator<Item = &'a str> + Clone,
) -> Error {
    let unknown = unknown_name(what, name, known.clone());
    let is_slip = |known: &str| name.len() < 60 && strsim::osa_distance(name, known) <= 1;
    let off: Vec<_> = lacking().collect();
    if off.is_empty() || known.into_iter().any(is_slip) {
        return unknown;
    }
    let noun = if off.len() == 1 { "feature" } else { "features" };
    Error::usage(format!("{unknown}. This build lacks the cargo {noun} {}", off.join(", ")))
}

/// Refuses a `preset` of whose metrics this build would score only some.
pub(crate) fn check_complete(preset: &str) -> Result<()> {
    let needs = |feature: &&str| {
        WIDE_PRESETS.iter().any(|(name, needed)| *name == preset && needed.contains(feature))
    };
    lacking().find(needs).map_or(Ok(()), |feature| {
        Err(Error::usage(format!(
            "some metrics of preset {preset} need the cargo feature {feature}; name those to score"
        )))
    })
}

#[cfg(all(test, feature = "overlap", feature = "edit", feature = "semantic"))]
mod tests {
    use super::*;
    use crate::registry::{Entry, preset_names};

    #[test]
    fn every_preset_that_lists_several_families_is_known_as_such() {
        let wide = preset_names().into_iter().filter_map(|preset| {
            let lists = |entry: &Entry| {
                entry.is_text_metric()
                    && entry.presets().iter().any(|it| it.name == preset && it.by_default)
            };
            let present = FAMILIES.iter().filter(|(_, is_on)| *is_on).zip(crate::families::ENTRIES);
            let listed = present.filter(|(_, entries)| entries.iter().any(lists));
            let listed: Vec<_> = listed.map(|((feature, _), _)| *feature).collect();
            (listed.len() > 1).then_some((preset, listed))
        });
        assert_eq!(wide.collect::<Vec<_>>(), WIDE_PRESETS.map(|(name, of)| (name, of.to_vec())));
    }
}
