//! Refuses idle options: those that are set, but that another option switches off.

use serde_json::Value;

use super::Options;
use crate::{Config, Error, Result};

/// The key, among given options, of a list of those that may be idle. It travels as an option
/// does, so that it survives being written as flags or pickled.
pub(super) const MAY_BE_IDLE: &str = "may_be_idle";

/// `options` that were recorded and not chosen, as those of a signature are. Any may be idle.
pub fn recorded(options: &Options) -> Options {
    allowing_idle(options.clone(), options.keys().map(String::as_str))
}

/// `options`, of which [`resolve`](super::resolve) accepts the `names` even if they do nothing.
pub fn allowing_idle<'a>(
    mut options: Options,
    names: impl IntoIterator<Item = &'a str>,
) -> Options {
    let mut allowed = allowed(&options).to_vec();
    for name in names.into_iter().map(|name| Value::from(name.replace('-', "_"))) {
        if !allowed.contains(&name) {
            allowed.push(name);
        }
    }
    options.insert(MAY_BE_IDLE.into(), allowed.into());
    options
}

fn allowed(options: &Options) -> &[Value] {
    options.get(MAY_BE_IDLE).and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

/// Refuses an option that does nothing in `config`, if the `given` options changed it from its value
/// in `base` to any but the default.
pub(super) fn check<C: Config>(config: &C, base: &C, given: &Options) -> Result<()> {
    let value = |config: &C, name: &str| super::fields_of(config)[name].take();
    for dependency in C::DEPENDENCIES {
        let option = dependency.option;
        debug_assert!(super::fields_of(config).get(option).is_some(), "no option {option}");
        let is_given = given.keys().any(|name| name.replace('-', "_") == option);
        if !is_given || (dependency.is_met)(config) {
            continue;
        }
        let chosen = value(config, option);
        let is_usual = chosen == value(base, option) || chosen == value(&C::default(), option);
        if !is_usual && !allowed(given).iter().any(|name| name == option) {
            let problem = format!("would do nothing, as it needs {}", dependency.needs);
            return Err(Error::option(&format!("{}.{option}", C::NAME), problem));
        }
    }
    Ok(())
}
