//! "Did you mean".

use crate::Error;

/// The error for a `name` that is none of the `known` ones; `what` is, say, "metric".
pub fn unknown_name<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Error {
    const LONGEST_NAME: usize = 60;
    let known: Vec<_> = known.into_iter().collect();
    let name: String = name.chars().take(LONGEST_NAME).collect();
    let likeness = |other: &str| strsim::jaro_winkler(&name.to_lowercase(), &other.to_lowercase());
    let closest = known.iter().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let hint = match closest.filter(|closest| likeness(closest) > 0.75) {
        Some(closest) => format!("did you mean {closest}? The"),
        None => "the".into(),
    };
    Error::Option(format!("unknown {what} {name:?}; {hint} choices are {}", known.join(", ")))
}
