//! Where in a JSON file the records are.

use serde::Deserialize;
use serde::de::IgnoredAny;
use textgauge_core::{Error, Result};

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

/// Finds the shape, and moves the window to the first record.
pub(super) fn find(window: &mut Window, format: Format, wanted: &[Wanted]) -> Result<Shape> {
    let (first, at) = peek(window, 0)?;
    window.take(at);
    match first {
        Some(b'{') => shape_of_object(window, format, wanted),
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
    let (name, end) = parse(window, at, |json| String::deserialize(json))?;
    let after_colon = expect(window, end, b':')?;
    let (first, start) = peek(window, after_colon)?;
    let holds_records = first == Some(b'[') && peek(window, start + 1)?.0 == Some(b'{');
    Ok(Ok(Member { name, start, is_nested: matches!(first, Some(b'[' | b'{')), holds_records }))
}

fn skip_value(window: &mut Window, start: usize) -> Result<usize> {
    Ok(parse(window, start, |json| IgnoredAny::deserialize(json))?.1)
}

fn shape_of_object(window: &mut Window, format: Format, wanted: &[Wanted]) -> Result<Shape> {
    /// An object with so many members is keyed by id, and need not be read to its end.
    const MANY_MEMBERS: usize = 10_000;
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
            // COCO's annotations can be longer than a record may be.
            Ok(member)
                if member.name == "annotations"
                    && member.holds_records
                    && members.iter().any(|m| m.name == "images") =>
            {
                window.take(member.start + 1);
                return Ok(Shape::Member);
            }
            Ok(member) => {
                at = skip_value(window, member.start)?;
                members.push(member);
            }
        }
    }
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
    let is_one_record = format == Format::Jsonl
        || wanted_members.iter().any(|m| !m.is_nested)
        || lists.iter().any(|list| list.name == "choices");
    let is_split = ["columns", "data"].iter().all(|name| others.iter().any(|m| m.name == *name));
    match (annotations.or(lists.first()), lists.len()) {
        _ if is_one_record && members.len() < MANY_MEMBERS => Ok(Shape::Sequence),
        _ if (is_split || !wanted_members.is_empty()) && members.len() < MANY_MEMBERS => {
            Ok(Shape::Columns)
        }
        (Some(list), count) if count == 1 || annotations.is_some() => {
            window.take(list.start + 1);
            Ok(Shape::Member)
        }
        (Some(_), _) if !others.is_empty() => {
            let names = some_of(lists.iter().map(|list| &list.name), 10);
            let problem =
                format!("there are several lists of records, {names}; save one by itself");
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
