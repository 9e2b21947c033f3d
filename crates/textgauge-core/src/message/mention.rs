//! An option as a message names it.

use super::quoted;

/// An option in a [`Message`](crate::Message), perhaps with a value to give it.
///
/// | made by | as a flag | as a keyword | plainly |
/// | --- | --- | --- | --- |
/// | [`option`] | `--id-field` | `id_field=` | `id_field` |
/// | [`switch`] | `--no-header` | `no_header=True` | `no_header` |
/// | [`choice`] | `--missing empty` | `missing="empty"` | `missing "empty"` |
/// | [`set_to`] | `--tokenize auto` | `tokenize="auto"` | `tokenize to auto` |
///
/// Where several metrics are scored, one's option is named after it, as in `meteor.data`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    name: String,
    value: Value,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Value {
    Open,
    On,
    Choice(String),
    SetTo(String),
}

/// An option whose value is left to the user.
pub fn option(name: &str) -> Mention {
    Mention { name: name.into(), value: Value::Open }
}

/// An option that is to be turned on.
pub fn switch(name: &str) -> Mention {
    Mention { name: name.into(), value: Value::On }
}

/// An option with its `value`.
pub fn choice(name: &str, value: impl Into<String>) -> Mention {
    Mention { name: name.into(), value: Value::Choice(value.into()) }
}

/// An option with its `value`, in a sentence whose verb is "set".
pub fn set_to(name: &str, value: impl Into<String>) -> Mention {
    Mention { name: name.into(), value: Value::SetTo(value.into()) }
}

impl Mention {
    /// The option's name, as a config file has it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The value that the option is to be given, unless it is a switch or the user's to choose.
    pub fn value(&self) -> Option<&str> {
        match &self.value {
            Value::Open | Value::On => None,
            Value::Choice(value) | Value::SetTo(value) => Some(value),
        }
    }

    /// The same under another `name`, for an interface that calls the option so.
    pub fn renamed(&self, name: &str) -> Self {
        Self { name: name.into(), ..self.clone() }
    }

    /// As it is typed on a command line.
    pub fn flag(&self) -> String {
        if self.name.contains('.') {
            return format!("--set {}={}", self.name, self.value().unwrap_or_default());
        }
        let flag = format!("--{}", self.name.replace('_', "-"));
        let is_bare = |c: char| c.is_alphanumeric() || "-_,".contains(c);
        match self.value() {
            None => flag,
            Some(value) if !value.is_empty() && value.chars().all(is_bare) => {
                format!("{flag} {value}")
            }
            Some(value) => format!("{flag} {}", quoted(value)),
        }
    }

    /// As it is typed in a Python call.
    pub fn keyword(&self) -> String {
        let value = match self.value {
            Value::On => "True".into(),
            _ => self.value().map(quoted).unwrap_or_default(),
        };
        match self.name.split_once('.') {
            Some((metric, option)) => format!("{metric}={{{option:?}: {value}}}"),
            None => format!("{}={value}", self.name),
        }
    }

    /// In words that suit any interface. An option that was named just before is not named again,
    /// as in "set case to ignore, or to keep".
    pub(super) fn plainly(&self, previous: Option<&Self>) -> String {
        let name = self.name();
        match &self.value {
            Value::Open | Value::On => name.into(),
            Value::Choice(value) => format!("{name} {}", quoted(value)),
            Value::SetTo(value) if previous.is_some_and(|it| it.name == name) => {
                format!("to {value}")
            }
            Value::SetTo(value) => format!("{name} to {value}"),
        }
    }
}
