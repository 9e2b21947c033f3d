//! Where in a JSON file the records are.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use textgauge_core::{Error, Result};

use super::fill::without_repeats;
use super::scan::{Json, expect, parse, peek};
use crate::fields::{count_wanted, steps};

use crate::message::some_of;
use crate::window::Window;
use crate::{Format, Wanted};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    /// One after another, as in JSON Lines.
    Sequence,
    /// `[record, ...]`
    List,
    /// `{"id": record, ...}`
    Keyed,
    /// `{"info": ..., "annotations": [record, ...]}`
    Member,
    /// `{"prediction": [...], "reference": [...]}`, or pandas' objects in place of the lists.
    Columns,
    /// All have been read.
    Ended,
}

/// Whether text whose name says nothing is JSON.
pub(in crate::formats) fn starts(head: &str) -> bool {
    let text = head.trim_start();
    let in_list = text.strip_prefix('[').map(str::trim_start);
    let key =
        in_list.unwrap_or(text).strip_prefix('{').and_then(|s| s.trim_start().strip_prefix('"'));
    let has_key = key
        .and_then(|key| key.split_once('"'))
        .is_some_and(|(_, after)| after.trim_start().starts_with(':'));
    let is_list_of_texts = || match first_value_end(text) {
        Ok(end) => text[end..].lines().next().is_none_or(|after| after.trim().is_empty()),
        Err(error) => error.is_eof(),
    };
    has_key || (in_list.is_some_and(|items| items.starts_with('"')) && is_list_of_texts())
}

fn first_value_end(text: &str) -> serde_json::Result<usize> {
    let mut values = Json::from_str(text).into_iter::<IgnoredAny>();
    values.next().transpose().map(|_| values.byte_offset())
}

/// Finds the shape, and moves the window to the first record. If the wanted fields decide among
/// several lists, `chosen` gets the name of that list.
pub(super) fn find(
    window: &mut Window,
    format: Format,
    wanted: &[Wanted],
    chosen: &mut Option<String>,
) -> Result<Shape> {
    let (first, at) = peek(window, 0)?;
    window.take(at);
    match first {
        Some(b'{') => shape_of_object(window, format, wanted, chosen),
        Some(b'[') => {
            let holds_objects = peek(window, 1)?.0 == Some(b'{');
            let rest = window.rest();
            let followed = first_value_end(rest).is_ok_and(|end| !rest[end..].trim().is_empty());
            if !holds_objects && (followed || format == Format::Jsonl) {
                return Ok(Shape::Sequence);
            }
            window.take(1);
            Ok(Shape::List)
        }
        _ => Ok(Shape::Sequence),
    }
}

/// A member of the file's first object.
struct Member {
    name: String,
    /// Where its value starts.
    start: usize,
    is_nested: bool,
    holds_records: bool,
}

/// The member at `start` and the offset of its value, or else the offset after the object.
fn member(window: &mut Window, start: usize) -> Result<Result<Member, usize>> {
    let (next, at) = peek(window, start)?;
    if next == Some(b'}') {
        return Ok(Err(at + 1));
    }
    // Only the first member follows the brace, and every other a comma.
    let at =
        if start == 1 && window.rest().starts_with('{') { at } else { expect(window, at, b',')? };
    let (name, end) = parse(window, at, |json, _| String::deserialize(json))?;
    let after_colon = expect(window, end, b':')?;
    let (first, start) = peek(window, after_colon)?;
    let holds_records = first == Some(b'[') && peek(window, start + 1)?.0 == Some(b'{');
    Ok(Ok(Member { name, start, is_nested: matches!(first, Some(b'[' | b'{')), holds_records }))
}

fn skip_value(window: &mut Window, start: usize) -> Result<usize> {
    Ok(parse(window, start, |json, _| IgnoredAny::deserialize(json))?.1)
}

/// The number of the record that is invalid JSON, which is `member` or lies in it.
#[cold]
fn broken_record(window: &mut Window, member: &Member, earlier: &[Member]) -> u64 {
    if !member.holds_records {
        let are_records = earlier.iter().all(|earlier| earlier.is_nested);
        return if are_records { earlier.len() as u64 + 1 } else { 1 };
    }
    let mut number = 1;
    let mut at = member.start + 1;
    while let Ok(next) = skip_value(window, at).and_then(|end| expect(window, end, b',')) {
        number += 1;
        at = next;
    }
    number
}

/// `error` with the record's `number`, if that record shares the `first_line` with earlier ones.
fn in_record(error: Error, number: u64, first_line: u64) -> Error {
    match &error {
        Error::File { line: Some(line), .. } if *line == first_line && number > 1 => {
            super::at_record(error, number)
        }
        _ => error,
    }
}

/// Lists that hold the records if the other member comes before them: COCO's and Inspect's. They
/// are not looked through first, so they can be longer than a record may be.
const KNOWN_LISTS: [(&str, &str); 2] = [("annotations", "images"), ("samples", "eval")];

/// Lists that are part of one response of a chat API if the other member is there too.
const PARTS_OF_RESPONSES: [(&str, &str); 2] = [("choices", "choices"), ("output", "object")];

/// Whether `list` is one of those in `table`, and its sign is among `members`.
fn is_in(table: &[(&str, &str)], list: &Member, members: &[Member]) -> bool {
    let is_member = |name| members.iter().any(|member| member.name == name);
    list.holds_records && table.iter().any(|&(name, sign)| list.name == name && is_member(sign))
}

/// How many of the `wanted` columns an object with these `keys` has. Ids do not count, since a list
/// of errors or of images has those too.
fn count_held(keys: &[String], wanted: &[Wanted]) -> usize {
    let mut unclaimed = keys.to_vec();
    for wanted in wanted.iter().filter(|wanted| wanted.option != "id_field") {
        let paths = wanted.usual.iter().copied().flatten().copied().chain(wanted.given);
        let is_wanted = |key: &String| {
            count_wanted(std::slice::from_ref(key), &[*wanted]) > 0
                || paths.clone().any(|path| steps(path).next() == Some(key))
        };
        if let Some(at) = unclaimed.iter().position(is_wanted) {
            unclaimed.swap_remove(at);
        }
    }
    keys.len() - unclaimed.len()
}

/// The list whose first record has more of the `wanted` columns than that of any other list, and
/// than the `others` beside the lists.
fn fittest<'a>(
    window: &mut Window,
    lists: &[&'a Member],
    others: &[&Member],
    wanted: &[Wanted],
) -> Result<Option<&'a Member>> {
    let beside: Vec<_> = others.iter().map(|member| member.name.clone()).collect();
    let mut most = count_held(&beside, wanted);
    let mut fittest = None;
    for &list in lists {
        let (record, _) = parse(window, list.start + 1, |json, _| {
            BTreeMap::<String, IgnoredAny>::deserialize(json)
        })?;
        let held = count_held(&Vec::from_iter(record.into_keys()), wanted);
        if held >= most {
            fittest = (held > most).then_some(list);
            most = held;
        }
    }
    Ok(fittest)
}

fn shape_of_object(
    window: &mut Window,
    format: Format,
    wanted: &[Wanted],
    chosen: &mut Option<String>,
) -> Result<Shape> {
    /// An object with so many members is keyed by id, and need not be read to its end.
    const MANY_MEMBERS: usize = 10_000;
    const FEW_LISTS: usize = 8;
    if format == Format::Jsonl {
        // This also words the error for a broken first record as for any other.
        let end = skip_value(window, 0)?;
        if peek(window, end)?.0.is_some() {
            return Ok(Shape::Sequence);
        }
    }
    let (mut members, mut at) = (Vec::<Member>::new(), 1);
    while members.len() < MANY_MEMBERS {
        match member(window, at)? {
            Err(end) if peek(window, end)?.0.is_some() => return Ok(Shape::Sequence),
            Err(_) => break,
            Ok(member) if is_in(&KNOWN_LISTS, &member, &members) => {
                window.take(member.start + 1);
                return Ok(Shape::Member);
            }
            Ok(member) => {
                at = skip_value(window, member.start).map_err(|error| {
                    let number = broken_record(window, &member, &members);
                    in_record(error, number, window.line())
                })?;
                members.push(member);
            }
        }
    }
    let is_whole = members.len() < MANY_MEMBERS;
    let named = members.into_iter().map(|member| (member.name.clone(), member)).collect();
    let members: Vec<_> = without_repeats(named).into_iter().map(|(_, member)| member).collect();
    let is_wanted = |member: &&Member| {
        let starts_path = |wanted: &Wanted| {
            wanted.given.and_then(|path| steps(path).next()) == Some(&member.name)
        };
        count_wanted(std::slice::from_ref(&member.name), wanted) > 0
            || wanted.iter().any(starts_path)
    };
    let (lists, others): (Vec<_>, Vec<_>) = members.iter().partition(|member| member.holds_records);
    let annotations = lists.iter().find(|list| list.name == "annotations");
    let wanted_members: Vec<_> = others.iter().copied().filter(is_wanted).collect();
    let is_response = lists.iter().any(|list| is_in(&PARTS_OF_RESPONSES, list, &members));
    if is_whole && (format == Format::Jsonl || is_response) {
        return Ok(Shape::Sequence);
    }
    // Where all of many members are lists, their names are ids.
    let may_choose =
        is_whole && annotations.is_none() && (!others.is_empty() || lists.len() <= FEW_LISTS);
    if may_choose && let Some(list) = fittest(window, &lists, &others, wanted)? {
        *chosen = (lists.len() > 1).then(|| list.name.clone());
        window.take(list.start + 1);
        return Ok(Shape::Member);
    }
    let is_one_record = wanted_members.iter().any(|m| !m.is_nested);
    let is_split = ["columns", "data"].iter().all(|name| others.iter().any(|m| m.name == *name));
    match (annotations.or(lists.first()), lists.len()) {
        _ if is_one_record && is_whole => Ok(Shape::Sequence),
        _ if (is_split || !wanted_members.is_empty()) && is_whole => Ok(Shape::Columns),
        (Some(list), count) if count == 1 || annotations.is_some() => {
            window.take(list.start + 1);
            Ok(Shape::Member)
        }
        (Some(_), _) if !others.is_empty() => {
            let names = some_of(lists.iter().map(|list| &list.name), 10);
            let problem = format!(
                "the records could be those of any of the lists {names}; save one by itself"
            );
            Err(Error::file(&window.name, None, problem))
        }
        _ => {
            window.take(1);
            Ok(Shape::Keyed)
        }
    }
}

/// Reads to the end of the object whose list of records has just ended.
pub(super) fn skip_other_members(window: &mut Window) -> Result<()> {
    loop {
        let next = member(window, 0)?;
        let end = match &next {
            Ok(member) => skip_value(window, member.start)?,
            Err(end) => *end,
        };
        window.take(end);
        if next.is_err() {
            return Ok(());
        }
    }
}
