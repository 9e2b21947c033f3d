//! Docstrings and parameters from the registry. xtask writes the stubs with this file too.

use serde_json::Value;
use textgauge::options::Description;
use textgauge::registry::Entry;

/// The longest line of a docstring, before any indent that a stub adds.
const WIDTH: usize = 92;

/// The keywords of every text metric: name, default and meaning.
const OF_TEXTS: [(&str, &str, &str); 3] = [
    ("reference_sets", "None", "In place of refs, one list per reference file."),
    (
        "clean",
        "None",
        "\"auto\" removes reasoning, control tokens, subword marks and invisible marks from both \
         sides, and \"none\" takes text as it is. The default is auto, or none under a preset. Steps \
         such as \"whisper-english\", \"speech\" and \"chinese\" run after it.",
    ),
    ("replace", "None", "Words and what they become after cleaning: a dict, or a file of pairs."),
];

/// That of a text metric that takes the source.
const SOURCES: (&str, &str, &str) =
    ("sources", "None", "For each segment, the text that the hypothesis was made from. Required.");

/// Those of every metric.
const SHARED: [(&str, &str, &str); 5] = [
    ("preset", "None", "The outside tool to reproduce. Options win over it."),
    ("per_segment", "False", "Also give each segment's score, as the array `per_segment`."),
    ("ci", "False", "Also give the 95% confidence interval, as `ci`."),
    (
        "clusters",
        "None",
        "Each segment's document, speaker or problem, which `ci` resamples whole.",
    ),
    ("threads", "None", "The most threads to use. By default large input uses all cores."),
];

/// A parameter of a metric's function.
pub(crate) struct Parameter<'a> {
    pub(crate) name: &'a str,
    /// As Python source. A positional parameter may have none.
    pub(crate) default: Option<String>,
    help: &'a str,
}

/// The parameters before `*`.
pub(crate) fn positional(entry: &Entry) -> Vec<Parameter<'static>> {
    if entry.is_text_metric() {
        let hyps = if entry.inputs.samples {
            "For each problem a string, a chat, or a list of samples. A bare string is one problem."
        } else {
            "One string or chat per segment. A bare string is one segment."
        };
        let refs = "For each segment a string, or a list in which None is missing.";
        return vec![
            Parameter { name: "hyps", default: None, help: hyps },
            Parameter { name: "refs", default: Some("None".into()), help: refs },
        ];
    }
    let required = entry.columns().iter().filter(|column| column.is_required);
    required
        .map(|column| Parameter { name: column.name, default: None, help: column.help })
        .collect()
}

/// The keywords that are no options of the metric.
fn shared(entry: &Entry) -> impl Iterator<Item = Parameter<'static>> {
    let optional = entry.columns().iter().filter(|column| !column.is_required);
    let optional = optional.map(|column| (column.name, "None", column.help));
    let of_texts = OF_TEXTS.into_iter().filter(|_| entry.is_text_metric());
    let sources = entry.inputs.takes_source().then_some(SOURCES);
    let all = optional.chain(of_texts).chain(sources).chain(SHARED);
    all.map(|(name, default, help)| Parameter { name, default: Some(default.into()), help })
}

/// The parameters after `*`.
pub(crate) fn keywords<'a>(entry: &Entry, description: &'a Description) -> Vec<Parameter<'a>> {
    let own = description.options.iter().map(|option| Parameter {
        name: &option.name,
        default: Some(literal(&option.default)),
        help: &option.help,
    });
    let shared: Vec<Parameter<'a>> = shared(entry).collect();
    shared.into_iter().chain(own).collect()
}

/// The name, the parameters and the docstring of a metric's function.
#[allow(dead_code, reason = "xtask has no use for it")]
pub(crate) fn described(entry: &'static Entry) -> (&'static str, String, String) {
    let description = entry.describe();
    let listed = |parameters: Vec<Parameter>| {
        let one = |it: Parameter| {
            it.default.map_or(it.name.into(), |value| format!("{}={value}", it.name))
        };
        parameters.into_iter().map(one).collect::<Vec<_>>().join(", ")
    };
    let parameters =
        format!("({}, *, {})", listed(positional(entry)), listed(keywords(entry, &description)));
    (entry.name, parameters, function(entry, &description))
}

/// The docstring of a metric's function.
pub(crate) fn function(entry: &Entry, description: &Description) -> String {
    let mut doc = String::new();
    let about = description.about.split("\n\n").filter(|paragraph| !paragraph.is_empty());
    for paragraph in [&*description.summary].into_iter().chain(about) {
        wrap(&mut doc, 0, 0, paragraph);
        doc.push('\n');
    }
    doc.push_str("Args:\n");
    for Parameter { name, help: meaning, .. } in positional(entry).into_iter().chain(shared(entry))
    {
        wrap(&mut doc, 4, 8, &format!("{name}: {meaning}"));
        for preset in if name == "preset" { entry.presets() } else { Vec::new() } {
            wrap(&mut doc, 8, 12, &format!("{:?}: {}", preset.name, preset.matches));
        }
    }
    doc + &options(description)
}

/// The lines that explain each option.
pub(crate) fn options(description: &Description) -> String {
    let mut doc = String::new();
    for option in &description.options {
        let default = literal(&option.default);
        wrap(&mut doc, 4, 8, &format!("{}: {} Default: {default}.", option.name, option.help));
        for choice in option.choices() {
            let colon = if choice.help.is_empty() { "" } else { ":" };
            wrap(&mut doc, 8, 12, &format!("{:?}{colon} {}", choice.name, choice.help));
        }
    }
    doc
}

fn literal(value: &Value) -> String {
    match value {
        Value::Null => "None".into(),
        Value::Bool(truth) => if *truth { "True" } else { "False" }.into(),
        Value::Array(items) => {
            format!("[{}]", items.iter().map(literal).collect::<Vec<_>>().join(", "))
        }
        other => other.to_string(),
    }
}

/// Appends `text` as lines, with one indent for the `first` and another for the `rest`.
fn wrap(doc: &mut String, first: usize, rest: usize, text: &str) {
    let (first, rest) = (" ".repeat(first), " ".repeat(rest));
    let lines = textwrap::Options::new(WIDTH).initial_indent(&first).subsequent_indent(&rest);
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    *doc += &textwrap::fill(&text, lines.word_splitter(textwrap::WordSplitter::NoHyphenation));
    doc.push('\n');
}
