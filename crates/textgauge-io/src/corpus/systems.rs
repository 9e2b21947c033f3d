//! The systems of files that hold several: which of them are read, and what they are called.

use foldhash::HashSet;
use textgauge_core::{Error, Result};

use super::join::Loaded;
use crate::message::some_of;
use crate::quoted;

/// Keeps the `wanted` systems, in their order, or all if none is named. Files that do not name
/// their systems stay where they are.
pub(super) fn pick<'a>(mut files: Vec<Loaded<'a>>, wanted: &[String]) -> Result<Vec<Loaded<'a>>> {
    if wanted.is_empty() {
        return Ok(files);
    }
    check_known(wanted, &Vec::from_iter(files.iter().filter_map(own_name)))?;
    let rank = |file: &Loaded| wanted.iter().position(|name| Some(&**name) == own_name(file));
    files.retain(|file| own_name(file).is_none() || rank(file).is_some());
    for named in files.split_mut(|file| own_name(file).is_none()) {
        named.sort_by_key(rank);
    }
    Ok(files)
}

/// Refuses a `wanted` system that is not among the `known` ones.
pub(super) fn check_known(wanted: &[String], known: &[&str]) -> Result<()> {
    let Some(unknown) = wanted.iter().find(|name| !known.contains(&name.as_str())) else {
        return Ok(());
    };
    let problem = match known {
        [] => "picks among the systems inside a file, but no file names any".into(),
        _ => format!("names {}, but the systems are {}", quoted(unknown), some_of(known, 50)),
    };
    Err(Error::option("systems", problem))
}

/// The name of each system. Those of WMT need no file's name before theirs, unless two are alike.
pub(super) fn names(files: &[Loaded]) -> Vec<String> {
    let own: Vec<_> = files.iter().filter_map(own_name).collect();
    let are_distinct = HashSet::from_iter(&own).len() == own.len();
    let name = |file: &Loaded| {
        let path = file.source.records.name();
        match own_name(file).map(str::escape_debug) {
            Some(system) if are_distinct && file.source.is_test_set() => system.to_string(),
            Some(system) => format!("{path}:{system}"),
            None => path.into(),
        }
    };
    files.iter().filter(|file| file.source.columns.hypothesis.is_some()).map(name).collect()
}

/// What a system is called inside its file.
fn own_name<'a>(file: &'a Loaded) -> Option<&'a str> {
    file.system.as_deref().filter(|_| file.source.columns.hypothesis.is_some())
}
