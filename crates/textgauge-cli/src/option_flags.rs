//! A flag for each option of a config struct.

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Arg, ArgAction, ArgMatches};
use textgauge::options::{Description, Kind, OptionInfo, Options, parse_value};

/// The ids of an option's flag and of its negation, set apart from those of a command's own.
pub(crate) fn ids(name: &str) -> [String; 2] {
    [format!("option:{name}"), format!("option:no:{name}")]
}

/// `command` with the summary of a metric, and the flags of its options.
pub(crate) fn described(command: clap::Command, description: &Description) -> clap::Command {
    command
        .about(description.summary.trim_end_matches('.').to_owned())
        .long_about(format!("{}\n\n{}", description.summary, description.about))
        .args(define(description))
}

/// `--name VALUE` for each option; for a switch `--name`, `--no-name` and `--name=false`.
pub(crate) fn define(description: &Description) -> Vec<Arg> {
    let mut flags = Vec::new();
    for option in &description.options {
        let [id, negation] = ids(&option.name);
        let name = option.name.replace('_', "-");
        let heading =
            if option.for_presets { "Options that presets set" } else { "Metric options" };
        let flag = Arg::new(&id)
            .long(&name)
            .help(help(option, false))
            .long_help(help(option, true))
            .help_heading(heading)
            .hide_short_help(option.for_presets);
        let flag = match &option.kind {
            Kind::Switch => {
                let negation = Arg::new(negation).long(format!("no-{name}")).hide(true);
                flags.push(negation.action(ArgAction::SetTrue).overrides_with(&id));
                flag.value_name("BOOL")
                    .num_args(0..=1)
                    .require_equals(true)
                    .default_missing_value("true")
            }
            Kind::Integer | Kind::Number => flag.value_name("N").allow_negative_numbers(true),
            Kind::List(_) => flag.value_name("A,B,...").action(ArgAction::Append),
            Kind::Choice(_) => flag.value_name("NAME"),
            Kind::Text | Kind::Any => flag.value_name("VALUE").allow_negative_numbers(true),
        };
        flags.push(flag);
    }
    flags
}

/// The options whose flags were given. [`textgauge::options::resolve`] reads their text by kind.
pub(crate) fn given(description: &Description, matches: &ArgMatches) -> Options {
    let value_of = |option: &OptionInfo| {
        let [id, negation] = ids(&option.name);
        if option.kind == Kind::Switch && matches.get_flag(&negation) {
            return Some(false.into());
        }
        let text = matches.get_many::<String>(&id)?.cloned().collect::<Vec<_>>().join(",");
        Some(if option.kind == Kind::Any { parse_value(&text) } else { text.into() })
    };
    description
        .options
        .iter()
        .filter_map(|option| Some((option.name.clone(), value_of(option)?)))
        .collect()
}

/// Makes the `error` for an unknown flag suggest ours, if it is another tool's name for an option.
pub(crate) fn suggest(error: &mut clap::Error, command: &clap::Command) {
    if error.kind() != ErrorKind::UnknownArgument {
        return;
    }
    let Some(ContextValue::String(flag)) = error.get(ContextKind::InvalidArg) else { return };
    let ids = command.get_arguments().map(|arg| arg.get_id().as_str());
    let options: Vec<_> = ids.filter_map(|id| id.strip_prefix("option:")).collect();
    if let Some(ours) = textgauge::our_name_for(flag.trim_start_matches('-'), &options) {
        let flag = format!("--{}", ours.replace('_', "-"));
        error.insert(ContextKind::SuggestedArg, ContextValue::String(flag));
        // These belong to clap's own guess.
        error.remove(ContextKind::Suggested);
        error.remove(ContextKind::Usage);
    }
}

fn help(option: &OptionInfo, long: bool) -> String {
    let mut help = option.help.trim_end_matches('.').to_owned();
    match option.default_text().as_str() {
        "" | "false" => {}
        "true" => {
            help += &format!(" [default: on; --no-{} turns it off]", option.name.replace('_', "-"))
        }
        default => help += &format!(" [default: {default}]"),
    }
    let choices = option.choices().iter();
    if long {
        help.extend(choices.map(|choice| format!("\n- {}: {}", choice.name, choice.help)));
    } else if choices.len() > 0 {
        help +=
            &format!(" [{}]", choices.map(|choice| &*choice.name).collect::<Vec<_>>().join(", "));
    }
    help
}
