//! The files of `web/`, put together.

use minijinja::value::Serde;
use minijinja::{Environment, Value};

use crate::printable;

macro_rules! web_files {
    ($($name:literal),* $(,)?) => { [$(($name, include_str!(concat!("../../web/", $name)))),*] };
}

/// Their ending makes them escape every value.
const TEMPLATES: [(&str, &str); 6] = web_files![
    "page.html",
    "scores.html",
    "classes.html",
    "segments.html",
    "table.html",
    "notebook.html"
];
const STYLES: [(&str, &str); 4] =
    web_files!["page.css", "figures.css", "segments.css", "print.css"];
/// Each comes after those that it imports.
const SCRIPTS: [(&str, &str); 10] = web_files![
    "dom.js",
    "data.js",
    "marks.js",
    "rows.js",
    "query.js",
    "explorer.js",
    "ngrams.js",
    "summary.js",
    "curves.js",
    "print.js",
];

/// Fills in the template of this `name`.
pub(super) fn render(name: &str, values: serde_json::Value) -> String {
    let mut environment = Environment::new();
    environment.add_filter("printable", |text: &str| printable(text).into_owned());
    environment.add_global("styles", Value::from_safe_string(STYLES.map(|(_, css)| css).concat()));
    environment.add_global("script", Value::from_safe_string(script()));
    for (name, source) in TEMPLATES {
        environment.add_template(name, source).expect("the templates are valid");
    }
    let rendered = environment.get_template(name).and_then(|it| it.render(Serde(values)));
    rendered.expect("a template takes the values that it is given")
}

/// The scripts as one module, in which their imports are not needed.
fn script() -> String {
    let lines = SCRIPTS.iter().flat_map(|(_, source)| source.split_inclusive('\n'));
    lines.filter(|line| !line.starts_with("import ")).collect()
}
