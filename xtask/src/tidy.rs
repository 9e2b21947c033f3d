//! Rules of the repository, as tests.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use regex::Regex;
use textgauge::registry;

use crate::repository::{files, read, root};

/// The crates that every family may use, or that stand above the families.
const NOT_FAMILIES: [&str; 6] = ["core", "text", "io", "report", "cli", "python"];

fn families() -> Vec<String> {
    let folders = root().join("crates").read_dir().unwrap();
    let names = folders.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let is_family = |name: &String| {
        name.strip_prefix("textgauge-").is_some_and(|rest| !NOT_FAMILIES.contains(&rest))
    };
    let families: Vec<_> = names.filter(is_family).collect();
    assert!(families.iter().any(|name| name == "textgauge-overlap"));
    families
}

/// The lines that `cargo tree` prints with these `arguments`, a crate on each.
fn tree(arguments: &[&str]) -> Vec<String> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(root()).args(["tree", "--prefix=none"]).args(arguments);
    let output = cargo.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let lines = str::from_utf8(&output.stdout).unwrap().lines();
    lines.map(|line| line.trim_end_matches(" (*)").into()).collect()
}

/// The names of the crates that `package` depends on, down to `depth`.
fn dependencies(package: &str, depth: &str) -> Vec<String> {
    let lines =
        tree(&["--all-features", "--edges=normal,build", "--package", package, "--depth", depth]);
    lines[1..].iter().filter_map(|line| line.split(' ').next()).map(String::from).collect()
}

/// The crates that a phrase in the architecture's column "must not know" stands for.
fn crates_called(phrase: &str) -> Vec<String> {
    let names: &[&str] = match phrase {
        "any family" => return families(),
        "io" => &["textgauge-io"],
        "report" => &["textgauge-report"],
        "the facade" => &["textgauge"],
        "the interfaces" => &["textgauge-cli", "textgauge-python", "clap", "pyo3"],
        "file formats" => {
            &["csv", "csv-core", "calamine", "parquet", "encoding_rs", "flate2", "toml"]
        }
        _ => panic!("docs/architecture.md says {phrase:?}, which this test does not know"),
    };
    names.iter().map(ToString::to_string).collect()
}

#[test]
fn no_crate_knows_what_the_architecture_says_it_must_not() {
    let page = read(&root().join("docs/architecture.md")).unwrap();
    let mut listed = BTreeSet::new();
    for row in page.lines().filter(|line| line.starts_with("| `textgauge")) {
        let cells: Vec<_> = row.split('|').map(str::trim).collect();
        let banned: Vec<_> = cells[3].split(", ").flat_map(crates_called).collect();
        // Through the facade, an interface depends on everything.
        let depth = if cells[1].ends_with("the interfaces") { "1" } else { "99" };
        for package in cells[1].split('`').skip(1).step_by(2) {
            let mut known = dependencies(package, depth);
            known.retain(|name| banned.contains(name));
            assert!(known.is_empty(), "{package} depends on {known:?}");
            listed.insert(OsString::from(package));
        }
    }
    let folders = root().join("crates").read_dir().unwrap();
    assert_eq!(listed, folders.map(|entry| entry.unwrap().file_name()).collect());
}

#[test]
fn the_interfaces_name_no_metric_but_for_its_tools() {
    /// Running a language model, curves, and the confusion matrix.
    const TOOLS: [&str; 3] = ["logprobs", "class_scores", "classify"];
    let metrics = registry::text_metrics().chain(registry::record_metrics());
    let names: Vec<_> = metrics.map(|entry| entry.name).filter(|it| !TOOLS.contains(it)).collect();
    assert!(names.contains(&"sari") && names.contains(&"retrieval"));
    for interface in ["crates/textgauge-cli/src", "crates/textgauge-python/src"] {
        for path in files(&root().join(interface), ".rs").unwrap() {
            let source = read(&path).unwrap();
            let named = strings(&source).into_iter().find(|text| names.contains(text));
            assert_eq!(named, None, "in {}", path.display());
        }
    }
}

#[test]
fn a_family_has_a_readme_an_example_a_benchmark_and_fixtures() {
    for family in families() {
        let fixtures = root().join("tests/golden").join(family.trim_start_matches("textgauge-"));
        let parts = ["README.md", "examples", "benches"]
            .map(|part| root().join("crates").join(&family).join(part));
        for path in parts.into_iter().chain([fixtures]) {
            assert!(path.exists(), "{} is missing", path.display());
        }
    }
}

/// One more feature in a crate as low as serde would compile nearly everything a second time.
#[test]
fn the_tests_share_their_build_with_the_program_and_xtask() {
    let with_features =
        |edges| BTreeSet::from_iter(tree(&["--workspace", "--format={p} {f}", edges]));
    let for_programs = with_features("--edges=normal,build");
    let for_tests = with_features("--edges=normal,build,dev");
    let built_twice: Vec<_> = for_programs.difference(&for_tests).collect();
    assert!(built_twice.is_empty(), "ask for the tests' features in xtask: {built_twice:?}");
}

#[test]
fn the_workflows_pin_the_rust_that_the_crates_need() {
    let version = env!("CARGO_PKG_RUST_VERSION");
    let workflow = |name| read(&root().join(".github/workflows").join(name)).unwrap();
    assert!(workflow("wheels.yml").contains(&format!("RUST: \"{version}\"")));
    assert!(workflow("tests.yml").contains(&format!("container: rust:{version}-")));
}

#[test]
fn a_struct_of_options_can_gain_one() {
    let mut structs = 0;
    for path in files(&root().join("crates"), ".rs").unwrap() {
        let source = read(&path).unwrap();
        for item in source.split("\npub struct ").skip(1) {
            let name = item.split(|c: char| !c.is_alphanumeric()).next().unwrap();
            if name.ends_with("Config") || name.ends_with("Options") {
                let fields = item.split("\n}").next().unwrap();
                assert!(fields.contains("pub _extensible:"), "{name} lacks the field _extensible");
                structs += 1;
            }
        }
    }
    assert!(structs > 0);
}

/// Fails if files of `folder`, or of a folder in it, import each other by name, however indirectly.
fn assert_no_cycle(folder: &Path) {
    let parent = if folder.ends_with("src") { "use crate::" } else { "use super::" };
    let mut imports = BTreeMap::new();
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            assert_no_cycle(&path);
        } else if path.extension().is_some_and(|ending| ending == "rs") {
            let text = read(&path).unwrap();
            let lines = text.lines().filter_map(|line| line.strip_prefix(parent));
            let names = lines
                .flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_').next());
            let name = path.file_stem().unwrap().to_string_lossy().into_owned();
            imports.insert(name, BTreeSet::from_iter(names.map(String::from)));
        }
    }
    // Take away the files that import none of the rest, until only cycles and their users are left.
    while let Some((free, _)) =
        imports.iter().find(|(_, used)| !used.iter().any(|name| imports.contains_key(name)))
    {
        imports.remove(&free.clone());
    }
    assert!(imports.is_empty(), "an import cycle in {}: {imports:#?}", folder.display());
}

#[test]
fn sibling_files_do_not_import_each_other() {
    for entry in root().join("crates").read_dir().unwrap() {
        assert_no_cycle(&entry.unwrap().path().join("src"));
    }
}

/// The string literals in Rust `source`, up to its unit tests.
fn strings(source: &str) -> Vec<&str> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        // Comments and characters are matched only to step over the quotes in them.
        let token =
            r##"(?s)//[^\n]*|'(?:[^'\\]|\\.)'|\br#"(.*?)"#|\br"(.*?)"|"((?:[^"\\]|\\.)*)""##;
        Regex::new(token).unwrap()
    });
    let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let tokens = TOKEN.captures_iter(code);
    tokens.filter_map(|groups| Some(groups.iter().skip(1).flatten().next()?.as_str())).collect()
}

/// Whether `text` spells a flag, or a keyword within a sentence.
fn spells_an_option(text: &str) -> bool {
    static SPELLED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(^|[\s(`])--[a-z]|\s-[a-z]\b|\w[,;]?[\s\\]+[(`]?[a-z_]+=").unwrap()
    });
    /// Parts of texts that quote another tool, or a file format.
    const FOREIGN: [&str; 5] =
        ["compile-lm", "Meteor 1.5 with", "icefall", "include=[", "# textgauge format="];
    SPELLED.is_match(text) && !FOREIGN.iter().any(|part| text.contains(part))
}

#[test]
fn flags_and_keywords_are_told_from_other_text() {
    let source = r#"f('"', "add --a-b", "pass a_b=True", "with -r", "a -- b", "{}={}") // "--c""#;
    let found: Vec<_> = strings(source).into_iter().filter(|it| spells_an_option(it)).collect();
    assert_eq!(found, ["add --a-b", "pass a_b=True", "with -r"]);
}

/// Only an interface knows how its users type an option; a library names one with a `Mention`.
#[test]
fn no_library_spells_a_flag_or_a_keyword() {
    let mut found = Vec::new();
    for entry in root().join("crates").read_dir().unwrap() {
        let folder = entry.unwrap().path();
        if folder.ends_with("textgauge-cli") || folder.ends_with("textgauge-python") {
            continue;
        }
        let sources = files(&folder.join("src"), ".rs").unwrap();
        let is_exempt = |path: &Path| path.ends_with("tests.rs") || path.ends_with("mention.rs");
        for path in sources.iter().filter(|path| !is_exempt(path)) {
            let source = read(path).unwrap();
            let spelled = strings(&source).into_iter().filter(|text| spells_an_option(text));
            found.extend(spelled.map(|text| format!("{}: {text}", path.display())));
        }
    }
    assert!(found.is_empty(), "{found:#?}");
}
