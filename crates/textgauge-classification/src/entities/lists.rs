//! Entities that are listed as JSON: by their offsets, or as strings by type.

use serde_json::{Map, Value};
use textgauge_core::message::quoted;
use textgauge_core::{Error, Result};

use super::json_in_text::values_in;

// The usual keys of an entity's object. Of two that it has, the earlier counts.
const TYPE: &[&str] = &[
    "type",
    "label",
    "entity_type",
    "entity_group",
    "labels",
    "tag",
    "category",
    "类型",
    "类别",
    "entity",
];
const TEXT: &[&str] = &["text", "word", "mention", "entity", "name", "value", "span", "实体"];
const START: &[&str] =
    &["start", "start_offset", "start_char", "start_idx", "start_index", "begin"];
const END: &[&str] = &["end", "end_offset", "end_char", "end_idx", "end_index"];
const OFFSETS: &[&str] = &["offsets", "offset", "span"];

/// Keys that hold all of a text's entities, and so are no type.
const WRAPPERS: &[&str] = &["entities", "ents", "spans"];

/// The type of an entity that is given none, as of a tag that is a bare letter.
const NO_TYPE: &str = "_";

/// An entity with its offsets, its text, or both.
#[derive(Clone, Debug)]
pub(super) struct Listed {
    pub(super) kind: String,
    pub(super) offsets: Option<[usize; 2]>,
    pub(super) text: Option<String>,
}

/// The entities in `text`, of which a blank one has none.
pub(super) fn parse(text: &str) -> Result<Vec<Listed>> {
    let mut found = Vec::new();
    if text.trim().is_empty() {
        return Ok(found);
    }
    let no_json = || Error::input(format!("{} is no JSON list or object", quoted(text)));
    for value in values_in(text).ok_or_else(no_json)? {
        collect(&value, None, &mut found)?;
    }
    Ok(found)
}

/// Adds the entities in `value`, which stands under the key of a type if `kind` is one.
fn collect(value: &Value, kind: Option<&str>, found: &mut Vec<Listed>) -> Result<()> {
    match value {
        Value::Null => {}
        Value::String(text) if text.trim().is_empty() => {}
        Value::String(text) => found.push(Listed::new(kind, None, Some(text))),
        Value::Array(items) => {
            for item in items {
                match item {
                    Value::Array(parts) => {
                        found.push(of_tuple(parts, kind).ok_or_else(|| unknown(item))?)
                    }
                    Value::Number(year) if kind.is_some() => {
                        found.push(Listed::new(kind, None, Some(&year.to_string())));
                    }
                    _ => collect(item, kind, found)?,
                }
            }
        }
        Value::Object(members) => collect_object(members, kind, found)?,
        Value::Bool(_) | Value::Number(_) => return Err(unknown(value)),
    }
    Ok(())
}

fn collect_object(
    members: &Map<String, Value>,
    kind: Option<&str>,
    found: &mut Vec<Listed>,
) -> Result<()> {
    if let Some(all) = member(members, WRAPPERS, |value| (!value.is_string()).then_some(value)) {
        return collect(all, kind, found);
    }
    if let Some(entity) = of_object(members, kind)? {
        found.push(entity);
        return Ok(());
    }
    for (key, value) in members {
        if kind.is_none() {
            collect(value, Some(key), found)?;
            continue;
        }
        // CLUENER has, under each type, the places of each text.
        for place in value.as_array().ok_or_else(|| unknown(value))? {
            let offsets = pair_of_offsets(place).ok_or_else(|| unknown(place))?;
            found.push(Listed::new(kind, Some(offsets), Some(key)));
        }
    }
    Ok(())
}

/// The one entity that `members` describe, if they do.
fn of_object(members: &Map<String, Value>, outer_kind: Option<&str>) -> Result<Option<Listed>> {
    let spelled = |value: &Value| offset(value).or_else(|| value.as_str()?.trim().parse().ok());
    let offsets = match (member(members, START, spelled), member(members, END, spelled)) {
        (Some(start), Some(end)) if start <= end => Some([start, end]),
        (None, None) => member(members, OFFSETS, pair_of_offsets),
        _ => return Err(unknown(&members.clone().into())),
    };
    // Label Studio has a list of labels, but a list alone might be the entities of a type.
    let in_list = |value| Value::as_array(value).filter(|it| it.len() == 1 && offsets.is_some());
    let own_kind =
        member(members, TYPE, |value| in_list(value).map_or(value, |it| &it[0]).as_str());
    let text = member(members, TEXT, Value::as_str);
    // The key `entity` holds the type beside a `word`, and else the text.
    let own_kind = own_kind.filter(|kind| text.is_none_or(|text| !std::ptr::eq(text, *kind)));
    let kind = own_kind.or(outer_kind);
    let is_entity = offsets.is_some() || (kind.is_some() && text.is_some());
    Ok(is_entity.then(|| Listed::new(kind, offsets, text)))
}

/// `[start, end, type]` in any order of numbers and type, or `[text, type]`. Under the key of a
/// type, the string beside the offsets is the text.
fn of_tuple(parts: &[Value], outer_kind: Option<&str>) -> Option<Listed> {
    let numbers: Vec<_> = parts.iter().filter_map(offset).collect();
    let strings: Vec<_> = parts.iter().filter_map(Value::as_str).collect();
    let offsets = match numbers[..] {
        _ if numbers.len() + strings.len() < parts.len() => return None,
        [] => None,
        [start, end] if start <= end => Some([start, end]),
        _ => return None,
    };
    match (&strings[..], offsets, outer_kind) {
        ([], Some(_), _) => Some(Listed::new(outer_kind, offsets, None)),
        ([kind], Some(_), None) => Some(Listed::new(Some(kind), offsets, None)),
        ([text], _, Some(_)) => Some(Listed::new(outer_kind, offsets, Some(text))),
        ([text, kind], None, None) => Some(Listed::new(Some(kind), None, Some(text))),
        _ => None,
    }
}

/// What `read` makes of the first of the `keys` whose value suits it.
fn member<'a, T>(
    members: &'a Map<String, Value>,
    keys: &[&str],
    read: impl Fn(&'a Value) -> Option<T>,
) -> Option<T> {
    keys.iter().find_map(|key| read(members.get(*key)?))
}

/// pandas may have turned a whole number into a float.
fn offset(value: &Value) -> Option<usize> {
    value.as_f64().filter(|it| *it >= 0.0 && it.fract() == 0.0).map(|it| it as usize)
}

fn pair_of_offsets(value: &Value) -> Option<[usize; 2]> {
    let [start, end] = &value.as_array()?[..] else { return None };
    Some([offset(start)?, offset(end)?]).filter(|[start, end]| start <= end)
}

fn unknown(value: &Value) -> Error {
    Error::input(format!(
        r#"{} is no entity; write one as [0, 5, "PER"] or {{"start": 0, "end": 5, "type": "PER"}}, or all as {{"PER": ["Alice"]}}"#,
        quoted(&value.to_string())
    ))
}

impl Listed {
    fn new(kind: Option<&str>, offsets: Option<[usize; 2]>, text: Option<&str>) -> Self {
        let kind = kind.unwrap_or(NO_TYPE).trim().into();
        let text = text.map(|text| textgauge_text::plain_nfc(text.trim()).into_owned());
        Self { kind, offsets, text }
    }
}
