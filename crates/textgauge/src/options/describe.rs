//! Reads a config struct's fields and doc comments from its JSON schema.

use schemars::generate::SchemaSettings;
use serde::Serialize;
use serde_json::Value;

use crate::Config;

/// What a config struct says about its metric.
#[derive(Clone, Debug, Serialize)]
pub struct Description {
    /// The first paragraph of its doc comment.
    pub summary: String,
    /// The other paragraphs.
    pub about: String,
    /// Its fields.
    pub options: Vec<OptionInfo>,
}

/// One option.
#[derive(Clone, Debug, Serialize)]
pub struct OptionInfo {
    /// The name in TOML and Python. A flag has hyphens for its underscores.
    pub name: String,
    /// What it does.
    pub help: String,
    /// The values that it takes.
    pub kind: Kind,
    /// Its value without a preset; null if it is not set.
    pub default: Value,
    /// Whether it exists only so that a preset can copy another tool, which keeps it out of the
    /// short help and the manual's tables. Its field says so with
    /// `#[schemars(extend("for_presets" = true))]`.
    pub for_presets: bool,
}

/// The values that an option takes.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// True or false.
    Switch,
    /// A whole number.
    Integer,
    /// Any number.
    Number,
    /// A string or a path.
    Text,
    /// One of some words.
    Choice(Vec<Choice>),
    /// A list.
    List(Box<Kind>),
    /// Values of several types, such as a label that may be a number or a string.
    Any,
}

/// One of the words that an option takes.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Choice {
    /// The word.
    pub name: String,
    /// What it means.
    pub help: String,
}

impl OptionInfo {
    /// The default as a user would type it after a flag; empty if it is not set.
    pub fn default_text(&self) -> String {
        fn text(value: &Value) -> String {
            match value {
                Value::Null => String::new(),
                Value::String(word) => word.clone(),
                Value::Array(items) => items.iter().map(text).collect::<Vec<_>>().join(","),
                other => other.to_string(),
            }
        }
        text(&self.default)
    }

    /// The words that it takes, if it is a choice or a list of them.
    pub fn choices(&self) -> &[Choice] {
        let kind = if let Kind::List(item) = &self.kind { item } else { &self.kind };
        if let Kind::Choice(choices) = kind { choices } else { &[] }
    }
}

/// Describes the config struct `C`.
pub fn describe<C: Config>() -> Description {
    let settings = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
    let schema = settings.into_generator().into_root_schema_for::<C>();
    from_schema(schema.as_value(), &serde_json::to_value(C::default()).unwrap_or_default())
}

fn from_schema(schema: &Value, defaults: &Value) -> Description {
    let fields = schema["properties"].as_object().into_iter().flatten();
    let option = |(name, field): (&String, &Value)| OptionInfo {
        name: name.clone(),
        help: paragraphs(field).join(" "),
        kind: kind_of(field),
        default: defaults[name].clone(),
        for_presets: field["for_presets"] == true,
    };
    let mut about = paragraphs(schema).into_iter();
    Description {
        summary: about.next().unwrap_or_default(),
        about: about.collect::<Vec<_>>().join("\n\n"),
        options: fields.map(option).collect(),
    }
}

/// The doc comment, without the line breaks of its source.
fn paragraphs(schema: &Value) -> Vec<String> {
    let comment = schema["description"].as_str().unwrap_or_default();
    comment.split("\n\n").map(|paragraph| paragraph.replace('\n', " ")).collect()
}

fn kind_of(schema: &Value) -> Kind {
    // An optional field has null as one more alternative or type.
    let alternatives = schema["oneOf"].as_array().or(schema["anyOf"].as_array());
    if let Some(alternatives) = alternatives {
        let kinds = alternatives.iter().filter(|other| other["type"] != "null").map(kind_of);
        let join = |left, right| match (left, right) {
            (Kind::Choice(left), Kind::Choice(right)) => Kind::Choice([left, right].concat()),
            _ => Kind::Any,
        };
        return kinds.reduce(join).unwrap_or(Kind::Any);
    }
    let one_or_many = |value: &Value| -> Vec<String> {
        let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        items.iter().filter_map(Value::as_str).map(str::to_owned).collect()
    };
    let words = [one_or_many(&schema["const"]), one_or_many(&schema["enum"])].concat();
    if !words.is_empty() {
        let help = if words.len() == 1 { paragraphs(schema).join(" ") } else { String::new() };
        return Kind::Choice(
            words.into_iter().map(|name| Choice { name, help: help.clone() }).collect(),
        );
    }
    let types = one_or_many(&schema["type"]);
    match types.iter().map(String::as_str).filter(|&name| name != "null").collect::<Vec<_>>()[..] {
        ["boolean"] => Kind::Switch,
        ["integer"] => Kind::Integer,
        ["number"] => Kind::Number,
        ["string"] => Kind::Text,
        ["array"] => Kind::List(Box::new(kind_of(&schema["items"]))),
        _ => Kind::Any,
    }
}
