//! Short names for systems that are known by their paths.

use std::collections::{HashMap, HashSet};

const SEPARATORS: [char; 2] = ['/', '\\'];

/// The part of each name that tells it from the others. A name that is given twice gets a number.
pub(crate) fn short_names(names: &[&str]) -> Vec<String> {
    let mut short: Vec<_> = names.to_vec();
    if names.iter().all(|name| is_path(name)) {
        short = without_shared_ends(&last_components(names));
    }
    let mut times_seen = HashMap::new();
    let numbered = |name| match *times_seen.entry(name).and_modify(|it| *it += 1).or_insert(1) {
        1 => String::from(name),
        times => format!("{name} ({times})"),
    };
    short.into_iter().map(numbered).collect()
}

/// Whether `name` is absolute or has a file's ending. `org/model-v1.5` is a name that a user chose.
fn is_path(name: &str) -> bool {
    let ending = name.rsplit_once('.').map_or("", |(_, ending)| ending);
    let is_ending = ending.starts_with(|c: char| c.is_ascii_alphabetic())
        && ending.chars().all(|c| c.is_ascii_alphanumeric());
    is_ending || name.starts_with(SEPARATORS) || name.starts_with("./") || name.starts_with("../")
}

fn count_distinct(names: &[&str]) -> usize {
    HashSet::<&&str>::from_iter(names).len()
}

/// The file names, with as few folders as keep them apart.
pub(crate) fn last_components<'a>(paths: &[&'a str]) -> Vec<&'a str> {
    let tails = |folders: usize| -> Vec<&str> {
        let tail = |path: &&'a str| match path.rmatch_indices(SEPARATORS).nth(folders) {
            Some((separator, _)) => &path[separator + 1..],
            None => path,
        };
        paths.iter().map(tail).collect()
    };
    let mut candidates = (0..).map(tails);
    candidates.find(|tails| count_distinct(tails) == count_distinct(paths)).unwrap_or_default()
}

/// Drops the pieces that all names end with, then those that they start with, while each name keeps
/// a letter.
fn without_shared_ends<'a>(names: &[&'a str]) -> Vec<&'a str> {
    let mut names = names.to_vec();
    if count_distinct(&names) == 1 {
        return names;
    }
    let shorten = |names: &[&'a str], split: fn(&'a str) -> Option<(&'a str, &'a str)>| {
        let (shared, _) = split(names[0])?;
        let rest = |name: &&'a str| {
            let (piece, rest) = split(name)?;
            (piece == shared && rest.contains(char::is_alphabetic)).then_some(rest)
        };
        names.iter().map(rest).collect::<Option<Vec<_>>>()
    };
    let last_piece = |name| cuts(name).last().map(|at| (&name[at..], &name[..at]));
    let first_piece = |name| cuts(name).next().map(|at| (&name[..=at], &name[at + 1..]));
    while let Some(shorter) = shorten(&names, last_piece).or_else(|| shorten(&names, first_piece)) {
        names = shorter;
    }
    names
}

/// Where `name` has a separator or a dot, but for the dot of a number such as 2.5.
fn cuts(name: &str) -> impl Iterator<Item = usize> {
    let is_digit = |c: char| c.is_ascii_digit();
    let is_in_number = move |at: usize| {
        name[..at].ends_with(is_digit)
            && name[at..].strip_prefix('.').is_some_and(|it| it.starts_with(is_digit))
    };
    name.match_indices(['/', '\\', '.']).map(|(at, _)| at).filter(move |&at| !is_in_number(at))
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_keep_what_tells_them_apart() {
        for (names, short) in [
            ("mt/wmt.en-de.Online-B.txt mt/wmt.en-de.Online-W.txt", "Online-B Online-W"),
            ("runs/a/test/out.txt runs/b/test/out.txt", "a b"),
            ("/x/base.jsonl y/new.csv", "base.jsonl new.csv"),
            ("qwen2.5.txt qwen2.7.txt", "qwen2.5 qwen2.7"),
            ("hyp.1.txt hyp.2.txt", "hyp.1 hyp.2"),
            ("org/model-4.1 org/model-4.5", "org/model-4.1 org/model-4.5"),
            ("甲.txt 乙.txt 甲.txt", "甲 乙 甲 (2)"),
            ("/home/me/out.txt", "out.txt"),
        ] {
            assert_eq!(super::short_names(&Vec::from_iter(names.split(' '))).join(" "), short);
        }
    }
}
