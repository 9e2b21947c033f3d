//! Docstrings and parameters from the registry. xtask writes the stubs with this file too.

use serde_json::Value;
use textgauge::options::Description;
use textgauge::registry::Entry;

/// The longest line of a docstring, before any indent that a stub adds.
const WIDTH: usize = 92;

/// The keywords of every text metric: name, default and meaning.
const SHARED: [(&str, &str, &str); 6] = [
    ("reference_sets", "None", "In place of refs, one list per reference file."),
    ("preset", "None", "The outside tool to reproduce. Options win over it."),
    (
        "clean",
        "None",
        "\"auto\" removes reasoning, control tokens, subword marks and invisible marks from both \
         sides, and \"none\" takes text as it is. The default is auto, or none under a preset.",
    ),
    ("per_segment", "False", "Also give each segment's score, as the array `per_segment`."),
    ("ci", "False", "Also give the 95% confidence interval, as `ci`."),
    ("threads", "None", "The most threads to use. By default large input uses all cores."),
];

/// A keyword of a text metric's function.
pub(crate) struct Parameter<'a> {
    pub(crate) name: &'a str,
    /// As Python source.
    pub(crate) default: String,
}

pub(crate) fn parameters(description: &Description) -> impl Iterator<Item = Parameter<'_>> {
    let shared =
        SHARED.iter().map(|&(name, default, _)| Parameter { name, default: default.into() });
    let own = description.options.iter();
    shared.chain(
        own.map(|option| Parameter { name: &option.name, default: literal(&option.default) }),
    )
}

/// The docstring of a text metric's function.
pub(crate) fn function(entry: &Entry, description: &Description) -> String {
    let mut doc = String::new();
    let about = description.about.split("\n\n").filter(|paragraph| !paragraph.is_empty());
    for paragraph in [&*description.summary].into_iter().chain(about) {
        wrap(&mut doc, 0, 0, paragraph);
        doc.push('\n');
    }
    doc.push_str("Args:\n");
    wrap(&mut doc, 4, 8, "hyps: One string per segment. A bare string is one segment.");
    wrap(&mut doc, 4, 8, "refs: For each segment a string, or a list in which None is missing.");
    for (name, _, meaning) in SHARED {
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
    let mut column = 0;
    for word in text.split_whitespace() {
        let gap = match column {
            0 => first,
            _ if column + 1 + word.len() <= WIDTH => 1,
            _ => {
                doc.push('\n');
                column = 0;
                rest
            }
        };
        doc.extend(std::iter::repeat_n(' ', gap));
        doc.push_str(word);
        column += gap + word.len();
    }
    doc.push('\n');
}
