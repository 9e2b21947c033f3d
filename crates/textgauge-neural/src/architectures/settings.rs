//! A model's JSON settings. One that would change the arithmetic and is not implemented is refused
//! by name.

use serde_json::Value;

use crate::math::Activation;

/// Far above any real model's sizes, and low enough that no product of two overflows.
const MAX_SIZE: u64 = 1 << 24;

/// The error continues a sentence about the model.
pub(crate) type Parsed<T> = Result<T, String>;

#[derive(Clone, Copy)]
pub(crate) struct Settings<'a> {
    pub(crate) file: &'a str,
    pub(crate) values: &'a Value,
}

impl<'a> Settings<'a> {
    /// The settings under `name`.
    pub(crate) fn part(self, name: &str) -> Self {
        Self { values: &self.values[name], ..self }
    }

    pub(crate) fn size(self, name: &str, default: Option<usize>) -> Parsed<usize> {
        self.get(name, default, as_size)
    }

    pub(crate) fn sizes(self, name: &str, default: &[usize]) -> Parsed<Vec<usize>> {
        self.get(name, Some(default.into()), |value| {
            value.as_array()?.iter().map(as_size).collect()
        })
    }

    pub(crate) fn number(self, name: &str, default: Option<f32>) -> Parsed<f32> {
        self.get(name, default, |value| value.as_f64().filter(|&n| n > 0.0).map(|n| n as f32))
    }

    pub(crate) fn switch(self, name: &str, default: bool) -> Parsed<bool> {
        self.get(name, Some(default), Value::as_bool)
    }

    pub(crate) fn text(self, name: &str, default: Option<&'a str>) -> Parsed<&'a str> {
        self.get(name, default, Value::as_str)
    }

    /// An activation, by its name or by the path of its class.
    pub(crate) fn activation(self, name: &str, default: Activation) -> Parsed<Activation> {
        self.get(name, Some(default), |value| {
            Activation::named(value.as_str()?.rsplit('.').next()?)
        })
    }

    pub(crate) fn get<T>(
        self,
        name: &str,
        default: Option<T>,
        read: impl Fn(&'a Value) -> Option<T>,
    ) -> Parsed<T> {
        match &self.values[name] {
            Value::Null => default.ok_or_else(|| format!("its {} has no {name}", self.file)),
            value => read(value).ok_or_else(|| self.unsupported(name)),
        }
    }

    /// A token's id, or the first of several.
    pub(crate) fn token(self, name: &str) -> Option<u32> {
        self.values[name].as_u64().or(self.values[name][0].as_u64())?.try_into().ok()
    }

    /// Refuses any value of `name` but the `supported` one.
    pub(crate) fn only(self, name: &str, supported: impl Into<Value>) -> Parsed<()> {
        let value = &self.values[name];
        if value.is_null() || *value == supported.into() {
            Ok(())
        } else {
            Err(self.unsupported(name))
        }
    }

    pub(crate) fn unsupported(self, name: &str) -> String {
        let value = self.values[name].to_string();
        format!("its {} sets {name} to {value:.200}, which is not supported", self.file)
    }
}

fn as_size(value: &Value) -> Option<usize> {
    value.as_u64().filter(|size| (1..=MAX_SIZE).contains(size)).map(|size| size as usize)
}
