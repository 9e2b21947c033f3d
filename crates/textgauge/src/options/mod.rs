//! Options by name: what a config struct offers, and how given values fill one in.

mod describe;
mod idle;

use std::any::TypeId;
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use serde_json::Value;

pub use describe::{Choice, Description, Kind, OptionInfo, describe};
pub use idle::{allowing_idle, recorded};

use crate::{Config, Error, Result, registry, unknown_name};

/// Option values by name, as they come from flags, TOML or Python keywords.
pub type Options = serde_json::Map<String, Value>;

/// The config of the last of `presets` that covers `C`, or its default, with `options` on top.
///
/// Presets of other metrics may be among them, but it is an error if none covers this one. So is
/// an option that another one switches off, unless it was [`recorded`].
///
/// # Errors
/// If a preset or an option is unknown, a value is faulty, or an option would do nothing.
pub fn resolve<C: Config>(presets: &[String], options: &Options) -> Result<C> {
    presets.iter().try_for_each(|name| registry::check_preset(name))?;
    let covers = |name: &&String| C::PRESETS.iter().any(|preset| preset.name == *name);
    let base = match presets.iter().rfind(covers).or(presets.last()) {
        Some(name) => C::preset(name)?,
        None => C::default(),
    };
    if options.is_empty() {
        return Ok(base);
    }
    let known = known_options::<C>();
    let mut fields = fields_of(&base);
    let mut config = base.clone();
    // One at a time, so that an error can name its option.
    for (name, value) in options.iter().filter(|(name, _)| *name != idle::MAY_BE_IDLE) {
        let option = find_option(C::NAME, &known, name)?;
        fields[&option.name] = coerce(&option.kind, value.clone());
        config =
            C::deserialize(&fields).map_err(|cause| bad_value(C::NAME, option, value, &cause))?;
    }
    idle::check(&config, &base, options)?;
    Ok(config)
}

fn fields_of<C: Config>(config: &C) -> Value {
    serde_json::to_value(config).expect("a config is a flat struct")
}

/// Describing a config takes longer than a small call does. Each thread keeps its own copy, so that
/// no lock crosses a fork.
fn known_options<C: Config>() -> Rc<[OptionInfo]> {
    thread_local!(static KNOWN: RefCell<HashMap<TypeId, Rc<[OptionInfo]>>> = RefCell::default());
    let describe = || describe::<C>().options.into();
    KNOWN.with_borrow_mut(|known| known.entry(TypeId::of::<C>()).or_insert_with(describe).clone())
}

/// A value as TOML writes it, where a bare word is a string.
pub fn parse_value(text: &str) -> Value {
    text.trim().parse().map_or_else(|_| text.into(), from_toml)
}

/// Dates and non-finite numbers, which JSON lacks, stay text: a null would unset the option.
pub(crate) fn from_toml(value: toml::Value) -> Value {
    match value {
        toml::Value::String(text) => text.into(),
        toml::Value::Integer(number) => number.into(),
        toml::Value::Float(number) if number.is_finite() => number.into(),
        toml::Value::Boolean(truth) => truth.into(),
        toml::Value::Array(items) => items.into_iter().map(from_toml).collect(),
        toml::Value::Table(table) => {
            table.into_iter().map(|(key, value)| (key, from_toml(value))).collect()
        }
        other => other.to_string().into(),
    }
}

/// A word, words with commas between, or a list of words.
///
/// # Errors
/// If `value` is anything else; the message names `key`.
pub fn words(key: &str, value: Value) -> Result<Vec<String>> {
    serde_json::from_value(coerce(&Kind::List(Box::new(Kind::Text)), value))
        .map_err(|_| Error::usage(format!("{key} takes a name or a list of names")))
}

fn find_option<'a>(metric: &str, known: &'a [OptionInfo], name: &str) -> Result<&'a OptionInfo> {
    known.iter().find(|option| option.name == name.replace('-', "_")).ok_or_else(|| {
        unknown_name(&format!("{metric} option"), name, known.iter().map(|option| &*option.name))
    })
}

/// Reads a value in the way that its option needs: `4` typed as text, or a list with commas.
fn coerce(kind: &Kind, value: Value) -> Value {
    match (kind, value) {
        (_, Value::Null) => Value::Null,
        (Kind::List(item), Value::Array(items)) => {
            items.into_iter().map(|v| coerce(item, v)).collect()
        }
        (Kind::List(item), Value::String(text)) => match parse_value(&text) {
            list @ Value::Array(_) => coerce(kind, list),
            _ => text.split(',').map(|part| coerce(item, part.trim().into())).collect(),
        },
        (Kind::List(item), single) => vec![coerce(item, single)].into(),
        (Kind::Text | Kind::Choice(_), Value::Number(number)) => number.to_string().into(),
        (Kind::Switch | Kind::Integer | Kind::Number, Value::String(text)) => {
            // TOML has no `.5` and no `True`.
            let number = text.parse().ok().and_then(serde_json::Number::from_f64);
            match parse_value(&text.to_lowercase()) {
                Value::String(_) => number.map_or(text.into(), Value::Number),
                parsed => parsed,
            }
        }
        (_, value) => value,
    }
}

fn bad_value(metric: &str, option: &OptionInfo, value: &Value, cause: &serde_json::Error) -> Error {
    let name = format!("{metric}.{}", option.name);
    let wanted = match (&option.kind, value) {
        (Kind::Choice(choices), _) => {
            let given = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            return unknown_name(
                &format!("{name} value"),
                &given,
                choices.iter().map(|c| &*c.name),
            );
        }
        (Kind::Switch, _) => "true or false",
        (Kind::Integer, _) => "a whole number that is not negative",
        (Kind::Number, _) => "a finite number",
        (Kind::Text, Value::Array(_)) => "one text or the path of a file",
        _ => return Error::usage(format!("option {name}: {cause}")),
    };
    Error::option(&name, format!("takes {wanted}, not {value}"))
}
