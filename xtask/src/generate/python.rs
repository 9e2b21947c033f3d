//! The Python stubs of each registry entry: its options, and a metric's function.

#[path = "../../../crates/textgauge-python/src/docs.rs"]
mod docs;

use std::collections::BTreeSet;

use anyhow::Result;
use textgauge::options::{Description, Kind, OptionInfo, Options};
use textgauge::registry::{self, Entry};

use super::Generated;
use crate::repository;

const FOLDER: &str = "crates/textgauge-python/python/textgauge/_metrics";
const NOTICE: &str = "# Written by `cargo xtask generate`.\n";

/// The line that a stub needs if it holds the text.
const IMPORTS: [(&str, &str); 6] = [
    ("Sequence[", "from collections.abc import Sequence"),
    ("PathLike[", "from os import PathLike"),
    ("-> Any:", "from typing import Any"),
    ("Literal[", "from typing import Literal"),
    ("TypedDict", "from typing import TypedDict"),
    (
        "\ndef ",
        "from .._native import Hypotheses, Names, References, ReferenceSets, Replacements, Rows, Score, Scores, Texts",
    ),
];

pub(super) fn files() -> Result<Vec<Generated>> {
    let folder = repository::root().join(FOLDER);
    let file = |name: &str, text: String| Generated {
        path: folder.join(format!("{name}.pyi")),
        content: (NOTICE.to_owned() + &text).into(),
    };
    let mut functions: BTreeSet<String> =
        registry::text_metrics().chain(registry::record_metrics()).map(|e| e.name.into()).collect();
    if !cfg!(feature = "neural") {
        // This build cannot see every metric, so it keeps those that a full one found.
        for path in repository::files(&folder, ".pyi")? {
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            if repository::read(&path)?.contains(&format!("\ndef {name}(")) {
                functions.insert(name.into());
            }
        }
    }
    let index = functions.iter().map(|name| format!("from .{name} import {name} as {name}\n"));
    let stubs = registry::entries().map(|entry| file(entry.name, stub(entry)));
    Ok(stubs.chain([file("__init__", index.collect())]).collect())
}

fn stub(entry: &Entry) -> String {
    let description = entry.describe();
    let mut body = typed_dict(entry, &description);
    if entry.is_text_metric() || !entry.columns().is_empty() {
        body += &function(entry, &description);
    }
    let imports = IMPORTS.iter().filter(|(text, _)| body.contains(text));
    imports.map(|(_, line)| format!("{line}\n")).collect::<String>() + &body
}

/// For `**options: Unpack[BleuOptions]` in a function that is written by hand.
fn typed_dict(entry: &Entry, description: &Description) -> String {
    let capitalized = |word: &str| word[..1].to_uppercase() + &word[1..];
    let class: String = entry.name.split('_').map(capitalized).collect();
    let field = |option: &OptionInfo| format!("    {:?}: {},\n", option.name, annotation(option));
    let fields: String = description.options.iter().map(field).collect();
    format!("\n{class}Options = TypedDict(\"{class}Options\", {{\n{fields}}}, total=False)\n")
}

fn function(entry: &Entry, description: &Description) -> String {
    let parameter = |docs::Parameter { name, default, .. }| {
        let annotation = match (description.options.iter().find(|o| o.name == name), name) {
            (Some(option), _) => annotation(option),
            (None, _) if entry.columns().iter().any(|it| it.name == name && it.is_required) => {
                "Rows".into()
            }
            (None, _) if entry.columns().iter().any(|it| it.name == name) => "Rows | None".into(),
            (None, "sources") => "Texts | None".into(),
            (None, "hyps") => "Hypotheses".into(),
            (None, "refs") => "References | None".into(),
            (None, "reference_sets") => "ReferenceSets | None".into(),
            (None, "preset" | "clean") => "Names | None".into(),
            (None, "clusters") => "Rows | None".into(),
            (None, "replace") => "Replacements | None".into(),
            (None, "threads") => "int | None".into(),
            (None, _) => "bool".into(),
        };
        let default = default.map(|value| format!(" = {value}")).unwrap_or_default();
        format!("    {name}: {annotation}{default},\n")
    };
    let positional: String = docs::positional(entry).into_iter().map(parameter).collect();
    let parameters: String =
        docs::keywords(entry, description).into_iter().map(parameter).collect();
    let indent = |line: &str| if line.is_empty() { "\n".into() } else { format!("    {line}\n") };
    let doc = docs::function(entry, description).replace('\\', "\\\\").replace("\"\"\"", "'''");
    let doc: String = doc.lines().map(indent).collect();
    format!(
        "\ndef {}(\n{positional}    *,\n{parameters}) \
         -> {}:\n    \"\"\"{}    \"\"\"\n",
        entry.name,
        returns(entry),
        doc.trim_start()
    )
}

/// What the function gives with its default options. One that needs an option gives `Any`.
fn returns(entry: &Entry) -> &'static str {
    if !entry.is_text_metric() {
        let is_named = entry.describe().options.iter().any(|option| option.name == "name");
        return if is_named { "Score" } else { "Scores" };
    }
    match entry.build(&[], &Options::new()).as_ref().map(|metric| metric.kinds()) {
        Ok([only]) if only.name == entry.name => "Score",
        Ok(_) => "Scores",
        Err(_) => "Any",
    }
}

fn annotation(option: &OptionInfo) -> String {
    type_of(&option.kind) + if option.default.is_null() { " | None" } else { "" }
}

fn type_of(kind: &Kind) -> String {
    match kind {
        Kind::Switch => "bool".into(),
        Kind::Integer => "int".into(),
        Kind::Number => "float".into(),
        Kind::Text => "str | PathLike[str]".into(),
        Kind::Choice(choices) => {
            let words: Vec<_> = choices.iter().map(|choice| format!("{:?}", choice.name)).collect();
            format!("Literal[{}]", words.join(", "))
        }
        Kind::List(item) => format!("{0} | Sequence[{0}]", type_of(item)),
        Kind::Any => "object".into(),
    }
}
