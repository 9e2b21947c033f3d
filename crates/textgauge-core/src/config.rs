//! A metric's options, and the presets that reproduce outside tools.

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Error, Result, Signature};

/// The one flat struct that holds a metric's options.
///
/// Flags, TOML keys, Python keywords, option tables and the signature all derive from its fields
/// and their doc comments. Give it `#[serde(default, deny_unknown_fields)]`, and a last field
/// that is [`Extensible`].
pub trait Config:
    Clone + Default + Serialize + DeserializeOwned + JsonSchema + Send + Sync + 'static
{
    /// The metric's name.
    const NAME: &'static str;
    /// Raised whenever the same options and input give another score.
    const REVISION: u32;
    /// The outside tools that these options can reproduce.
    const PRESETS: &'static [Preset<Self>];
    /// The options that do nothing unless another one switches them on.
    const DEPENDENCIES: &'static [Dependency<Self>] = &[];
    /// The fields of the signature that name the system under test, and not how it is measured.
    /// Scores may be compared if their signatures differ only in these.
    const SYSTEM_FIELDS: &'static [&'static str] = &[];

    /// The options that reproduce the tool called `name`.
    ///
    /// # Errors
    /// If this metric has no such preset.
    fn preset(name: &str) -> Result<Self> {
        let preset = Self::PRESETS.iter().find(|preset| preset.name == name);
        preset.map(|preset| (preset.config)()).ok_or_else(|| {
            let known: Vec<_> = Self::PRESETS.iter().map(|preset| preset.name).collect();
            let known = if known.is_empty() { "none".into() } else { known.join(", ") };
            Error::usage(format!("{} has no preset {name}; it has {known}", Self::NAME))
        })
    }

    /// The options in `signature`, where a hash stands for the path of each file.
    ///
    /// # Errors
    /// If it holds an unknown option, or a value of the wrong type.
    fn from_signature(signature: &Signature) -> Result<Self> {
        serde_json::from_value(signature.options.clone().into()).map_err(|cause| {
            Error::usage(format!("this is no signature of {}: {cause}", Self::NAME))
        })
    }
}

/// The type of `_extensible`, the hidden last field of every struct of options.
///
/// It makes a literal end in `..Default::default()` or another base, so that a later version can add
/// an option without breaking that literal. `#[non_exhaustive]` would forbid literals altogether.
/// The field is no option: serde, schemas and signatures skip it, and programs must not name it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Extensible(());

/// Option values that reproduce one outside tool.
#[derive(Debug)]
pub struct Preset<C> {
    /// The name that users give, such as `sacrebleu`.
    pub name: &'static str,
    /// The tool and version whose numbers it gives.
    pub matches: &'static str,
    /// Whether the preset, named without any metric, scores this one.
    pub by_default: bool,
    /// The option values.
    pub config: fn() -> C,
}

/// An option that affects the result only under some values of the others.
///
/// Where options are given by name, it is an error to set one that would do nothing.
#[derive(Debug)]
pub struct Dependency<C> {
    /// The option's name.
    pub option: &'static str,
    /// What switches it on, in words that follow "needs": `stem to be on`.
    pub needs: &'static str,
    /// Whether that holds.
    pub is_met: fn(&C) -> bool,
}

impl<C> Dependency<C> {
    /// Declares that `option` `needs` something, which `is_met` tests.
    pub const fn new(option: &'static str, needs: &'static str, is_met: fn(&C) -> bool) -> Self {
        Self { option, needs, is_met }
    }
}
