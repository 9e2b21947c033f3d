//! Turns `--config` and `--signature` into the flags that they stand for, for any command.

use std::any::TypeId;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Command};
use serde_json::Value;
use textgauge::options::Options;
use textgauge::reproduce::INPUT_FIELD;
use textgauge::{
    Cleaning, Config, ConfigFile, Error, ExternalConfig, Result, Settings, Signature, registry,
    unknown_name,
};

use crate::{commands, option_flags};

/// `arguments` with those flags put before the user's own, which therefore win.
pub(crate) fn expand(mut arguments: Vec<OsString>) -> Result<Vec<OsString>> {
    let is_given = |flag: &str| {
        arguments.iter().any(|word| word.as_encoded_bytes().starts_with(flag.as_bytes()))
    };
    if !is_given("--config") && !is_given("--signature") {
        return Ok(arguments);
    }
    // What is missing may yet come from the file. Real faults show when all is parsed again.
    let program = commands::program_for(&arguments);
    let typed = program.clone().ignore_errors(true).try_get_matches_from(&arguments);
    let Some((name, typed)) = typed.as_ref().ok().and_then(ArgMatches::subcommand) else {
        return Ok(arguments);
    };
    let Some(command) = program.find_subcommand(name) else { return Ok(arguments) };

    let mut added = Added { command, typed, flags: Vec::new(), positionals: Vec::new() };
    let file = typed.try_get_one::<PathBuf>("config").ok().flatten();
    let mut settings = file.map(|path| added.config_file(path)).transpose()?.unwrap_or_default();
    let signatures: Vec<&Signature> =
        typed.try_get_many("signatures").into_iter().flatten().flatten().collect();
    if !signatures.is_empty() {
        (settings.metrics, settings.presets) = (Vec::new(), Vec::new());
    }
    for signature in signatures {
        match ExternalConfig::field_of(signature).zip(added.find(ExternalConfig::NAME)) {
            Some((field, arg)) => {
                added.unless_typed(arg, &field.to_string().into(), Path::new(""))?
            }
            None => settings.reproduce(signature)?,
        }
        added.input_fields(signature)?;
    }
    added.settings(settings)?;
    arguments.splice(2..2, added.flags);
    if !added.positionals.is_empty() && !arguments.iter().any(|word| word == "--") {
        arguments.push("--".into());
    }
    arguments.extend(added.positionals);
    Ok(arguments)
}

/// The arguments that make a scoring `command` collect its results, with `keywords` as its flags.
pub(crate) fn of_keywords(
    command: &str,
    files: &[PathBuf],
    keywords: &Options,
) -> Result<Vec<OsString>> {
    let mut arguments: Vec<OsString> = vec!["textgauge".into(), command.into()];
    let is_scoring = |it: &&Command| it.get_arguments().any(|arg| arg.get_id() == "collect");
    let program = commands::program_for(&arguments);
    let Some(command) = program.find_subcommand(command).filter(is_scoring) else {
        let all = commands::program_for(&[]);
        let names: Vec<_> =
            all.get_subcommands().filter(is_scoring).map(Command::get_name).collect();
        return Err(unknown_name("scoring command", command, names));
    };
    let typed = &ArgMatches::default();
    let mut added = Added { command, typed, flags: Vec::new(), positionals: Vec::new() };
    for (key, value) in keywords.iter().filter(|(_, value)| !value.is_null()) {
        if key == Cleaning::REPLACE && value.is_object() {
            added.push("replace-table", value.to_string());
        } else if let Value::Object(table) = value {
            added.table(key, table);
        } else if commands::lists_segments(key) {
            return Err(Error::option(key, "prints a listing, which only the program does"));
        } else {
            let arg = added.find(if key == "references" { "ref" } else { key });
            added.unless_typed(arg.ok_or_else(|| added.unknown_key(key))?, value, Path::new(""))?;
        }
    }
    arguments.extend(added.flags);
    arguments.extend(["--collect", "--json", "--"].map(OsString::from));
    arguments.extend(files.iter().map(OsString::from).chain(added.positionals));
    Ok(arguments)
}

struct Added<'a> {
    command: &'a Command,
    typed: &'a ArgMatches,
    flags: Vec<OsString>,
    positionals: Vec<OsString>,
}

impl<'a> Added<'a> {
    /// Adds the file's flags and gates, and gives its settings.
    fn config_file(&mut self, path: &Path) -> Result<Settings> {
        let ConfigFile { settings, gates, flags } = ConfigFile::read(path)?;
        let folder = path.parent().unwrap_or(Path::new(""));
        for (key, value, line) in flags {
            let arg = self
                .find(&key)
                .filter(|arg| !["config", "help", "signatures"].contains(&arg.get_id().as_str()));
            let added = arg
                .ok_or_else(|| self.unknown_key(&key))
                .and_then(|arg| self.unless_typed(arg, &value, folder));
            added.map_err(|error| Error::file(path.display(), line, error))?;
        }
        gates.assignments().for_each(|assignment| self.push("gate", assignment));
        Ok(settings)
    }

    /// Adds the options of the metric `name`, or the bounds of the `gates`.
    fn table(&mut self, name: &str, table: &Options) {
        for (key, value) in table {
            match value {
                Value::Object(bounds) if name == "gates" => {
                    bounds.iter().for_each(|(bound, value)| {
                        self.push("gate", format!("{key}.{bound}={}", text_of(value)))
                    })
                }
                _ => self.push("set", format!("{name}.{key}={value}")),
            }
        }
    }

    fn input_fields(&mut self, signature: &Signature) -> Result<()> {
        for (name, value) in &signature.options {
            if let Some(arg) = name.strip_prefix(INPUT_FIELD).and_then(|name| self.find(name)) {
                self.unless_typed(arg, value, Path::new(""))?;
            }
        }
        Ok(())
    }

    fn settings(&mut self, settings: Settings) -> Result<()> {
        if let Some(arg) = self.find("metrics") {
            self.unless_typed(arg, &settings.metrics.into(), Path::new(""))?;
        }
        if let Some(arg) = self.find("preset") {
            self.unless_typed(arg, &settings.presets.into(), Path::new(""))?;
        }
        if let Some((arg, cleaning)) = self.find("clean").zip(settings.cleaning) {
            // The config file may have named another, but a signature wins over it.
            self.flags.retain(|flag| !flag.as_encoded_bytes().starts_with(b"--clean="));
            self.unless_typed(arg, &cleaning.names().into(), Path::new(""))?;
        }
        for (metric, options) in settings.options {
            for (option, value) in options {
                if self.find("set").is_some() {
                    self.push("set-if-scored", format!("{metric}.{option}={value}"));
                } else if !registry::find(metric)?.is_text_metric() {
                    self.option(&option, &value);
                }
            }
        }
        Ok(())
    }

    /// Sets a metric's option through its flag, if the command has that.
    fn option(&mut self, name: &str, value: &Value) {
        let is_typed = |id: &String| self.is_typed(id);
        let ids = option_flags::ids(name);
        let arg = self.command.get_arguments().find(|arg| arg.get_id() == &ids[0]);
        if let Some(long) = arg.and_then(Arg::get_long).filter(|_| !ids.iter().any(is_typed)) {
            self.push(long, text_of(value));
        }
    }

    fn find(&self, key: &str) -> Option<&'a Arg> {
        let is_named =
            |arg: &&Arg| arg.get_id() == key || arg.get_long() == Some(&key.replace('_', "-"));
        self.command.get_arguments().find(is_named)
    }

    fn unknown_key(&self, key: &str) -> Error {
        let is_listed = |arg: &&Arg| !arg.is_hide_set() && !arg.get_id().as_str().contains(':');
        let keys = self.command.get_arguments().filter(is_listed).map(|arg| arg.get_id().as_str());
        unknown_name(&format!("key for {}", self.command.get_name()), key, keys)
    }

    fn is_typed(&self, id: &str) -> bool {
        self.typed.ids().any(|known| known == id)
            && self.typed.value_source(id) == Some(ValueSource::CommandLine)
    }

    /// Gives `arg` a value or a list of them. Paths start from `folder`.
    fn unless_typed(&mut self, arg: &Arg, value: &Value, folder: &Path) -> Result<()> {
        if self.is_typed(arg.get_id().as_str()) {
            return Ok(());
        }
        let takes = |name: &str| arg.get_value_names().is_some_and(|names| names == [name]);
        let is_path = arg.get_id() != "models"
            && (arg.get_value_parser().type_id() == TypeId::of::<PathBuf>() || takes("FILE"));
        for item in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
            let text = text_of(item);
            // An option that takes text may take a path or a name, such as that of a model.
            let is_beside =
                (takes("VALUE") || arg.get_id() == "models") && folder.join(&text).exists();
            let text: OsString = if is_path && text != "-" || is_beside {
                folder.join(text).into()
            } else {
                text.into()
            };
            match (arg.get_long(), item) {
                (None, _) => self.positionals.push(text),
                (Some(long), _) if arg.get_action().takes_values() => self.push(long, text),
                (Some(long), Value::Bool(is_on)) => {
                    // Several signatures may each record the same switch.
                    let flag = format!("--{long}").into();
                    self.flags
                        .extend(Some(flag).filter(|flag| *is_on && !self.flags.contains(flag)));
                }
                (Some(long), _) => {
                    return Err(Error::option(long, format!("takes true or false, not {item}")));
                }
            }
        }
        Ok(())
    }

    fn push(&mut self, long: &str, value: impl Into<OsString>) {
        self.flags
            .push([format!("--{long}=").into(), value.into()].into_iter().collect::<OsString>());
    }
}

fn text_of(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
