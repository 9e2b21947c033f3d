//! How a command spells the options that messages name.

use clap::error::{ContextKind, ContextValue};
use textgauge::{Error, Mention};

/// The flags of one command, by their long names.
///
/// An option for which it has no flag stays in plain words: `score`, for one, takes the options of
/// its metrics through `--set`.
#[derive(Clone, Debug)]
pub(crate) struct Wording(Vec<String>);

impl Wording {
    pub(crate) fn of(command: &clap::Command) -> Self {
        let own = command.get_arguments().filter_map(|arg| arg.get_long()).map(String::from);
        let of_subcommands = command.get_subcommands().flat_map(|inner| Self::of(inner).0);
        Self(own.chain(of_subcommands).collect())
    }

    pub(crate) fn flag(&self, option: &Mention) -> Option<String> {
        self.has(option).then(|| flag(option))
    }

    /// As [`score_files`](crate::score_files) takes it.
    pub(crate) fn keyword(&self, option: &Mention) -> Option<String> {
        self.has(option).then(|| option.keyword())
    }

    fn has(&self, option: &Mention) -> bool {
        let long = match option.name() {
            "references" => "ref",
            name if name.contains('.') => "set",
            name => name,
        };
        self.0.contains(&long.replace('_', "-"))
    }
}

pub(crate) fn flag(option: &Mention) -> String {
    match (option.name(), option.value()) {
        ("references", None) => "-r".into(),
        ("references", Some(file)) => format!("-r {file}"),
        _ => option.flag(),
    }
}

/// What clap holds against the arguments of a `program` that has parsed them, with keywords for flags.
pub(crate) fn usage_with_keywords(mut usage: clap::Error, program: &clap::Command) -> Error {
    let keyword = |shown: &String| {
        let mut args = program.get_subcommands().flat_map(clap::Command::get_arguments);
        match args.find(|arg| arg.to_string() == *shown).and_then(clap::Arg::get_long) {
            Some("ref") => "references=".into(),
            Some(long) => format!("{}=", long.replace('-', "_")),
            None => shown.clone(),
        }
    };
    for place in [ContextKind::InvalidArg, ContextKind::PriorArg] {
        let keywords = match usage.get(place) {
            Some(ContextValue::String(flag)) => ContextValue::String(keyword(flag)),
            Some(ContextValue::Strings(flags)) => {
                ContextValue::Strings(flags.iter().map(keyword).collect())
            }
            _ => continue,
        };
        usage.insert(place, keywords);
    }
    usage.remove(ContextKind::Usage);
    Error::usage(usage.render().to_string().trim_end())
}
