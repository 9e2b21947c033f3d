//! Where in a record the log probabilities and their text lie.

use std::borrow::Cow;

use textgauge_core::message::{choice, option};
use textgauge_core::{Message, Result, message};

use super::shapes::{Shape, list};
use crate::{Cell, Column, Records, Row, Wanted};

/// The usual names of a field that holds the log probabilities of one text. The last is fairseq's.
const FIELDS: [&str; 5] =
    ["logprobs", "log_probs", "token_logprobs", "prompt_logprobs", "log2probs"];

/// Lists of completions, and the field of each completion that holds its log probabilities.
/// OpenAI's batch results wrap each answer in `response.body`.
const COMPLETIONS: [(&str, &str); 5] = [
    ("choices", "logprobs"),
    ("choices", "prompt_logprobs"),
    ("outputs", "logprobs"),
    ("response.body.choices", "logprobs"),
    ("response.body.choices", "prompt_logprobs"),
];

/// Where OpenAI's Responses API lists an answer's reasoning, tool calls and messages.
const RESPONSES: [&str; 2] = ["output", "response.body.output"];

pub(super) fn wanted(given: Option<&str>) -> Wanted<'_> {
    let usual: &[&[&str]] = &[&FIELDS, &["choices", "outputs", "output", "response"]];
    Wanted { what: "log probabilities", option: "logprobs_field", given, usual }
}

/// The names that the token ids and the text have beside the log probabilities in `field`.
fn companions(field: &str) -> (&'static str, &'static [&'static str]) {
    match field {
        "prompt_logprobs" => ("prompt_token_ids", &["prompt"]),
        _ => ("token_ids", &["text", "message.content"]),
    }
}

/// One text's log probabilities, with the text if the record has it.
pub(super) struct Completion {
    pub(super) logprobs: Vec<Option<f64>>,
    pub(super) text: Option<String>,
}

/// The places that a file may use. Its first record decides between them.
pub(super) struct Places {
    candidates: Vec<Place>,
    /// The field of texts that the user named, which is trusted whatever the tokens spell.
    named_text: Option<Column>,
    is_bare: bool,
}

struct Place {
    /// What messages call it.
    name: String,
    layout: Layout,
}

enum Layout {
    /// A field of log probabilities, and those beside it that explain them.
    Field { logprobs: Column, token_ids: Option<Column>, text: Option<Column> },
    /// A list in which each item is a text of its own, with its log probabilities in `field`.
    Completions { items: Column, field: &'static str },
    /// A list whose messages together are one text.
    Response { items: Column },
}

/// The tokens of one text, and what the record says that the text is.
type Found<'a> = (Shape, Option<Cow<'a, str>>);

impl Places {
    pub(super) fn find(
        records: &mut Records,
        wanted: &Wanted,
        text_field: Option<&str>,
    ) -> Result<Self> {
        if let Some(logprobs) = records.bare_column() {
            let name = logprobs.name().into();
            let layout = Layout::Field { logprobs, token_ids: None, text: None };
            let candidates = vec![Place { name, layout }];
            return Ok(Self { candidates, named_text: None, is_bare: true });
        }
        let candidates = match wanted.given {
            Some(_) => vec![Place::of_field(records.require(wanted)?, records)],
            None => Place::usual(records),
        };
        if candidates.is_empty() {
            return Err(records.not_found(wanted));
        }
        let text = Wanted { what: "text", option: "text_field", given: text_field, usual: &[] };
        Ok(Self { candidates, named_text: records.find(&text)?, is_bare: false })
    }

    /// The field that is read, if the file has fields.
    pub(super) fn name(&self) -> Option<&str> {
        (!self.is_bare).then(|| self.candidates[0].name.as_str())
    }

    pub(super) fn read(&mut self, row: &Row) -> Result<Vec<Completion>, Message> {
        self.choose(row)?;
        let Place { name, layout } = &self.candidates[0];
        let found = layout.read(row).map_err(|problem| format!("{name} {problem}"))?;
        if self.named_text.is_some() && found.len() > 1 {
            return Err(message!(
                "{} names one text, but the record has {} completions; leave it out, or add {} to \
                 score only the first",
                option("text_field"),
                found.len(),
                choice("logprobs_field", name)
            ));
        }
        let completion = |(shape, own_text): Found| {
            let text = match &self.named_text {
                Some(column) => row.get(column).text().map(String::from),
                None => own_text.and_then(|text| shape.scored_part(&text).map(String::from)),
            };
            Completion { logprobs: shape.logprobs, text }
        };
        Ok(found.into_iter().map(completion).collect())
    }

    fn choose(&mut self, row: &Row) -> Result<(), Message> {
        let places = &mut self.candidates;
        if places.iter().any(|place| place.layout.is_filled(row)) {
            places.retain(|place| place.layout.is_filled(row));
        } else {
            places.truncate(1);
        }
        match &places[..] {
            [one, other, ..] => Err(message!(
                "both {} and {} hold log probabilities; choose with {}",
                &one.name,
                &other.name,
                option("logprobs_field")
            )),
            _ => Ok(()),
        }
    }
}

impl Place {
    /// Those of the usual places that the file has.
    fn usual(records: &mut Records) -> Vec<Self> {
        let mut places = Vec::new();
        for name in FIELDS {
            places.extend(records.column(name).map(|column| Self::of_field(column, records)));
        }
        for (items, field) in COMPLETIONS {
            let name = format!("{items}.0.{field}");
            if let Some(items) = records.column(&name).and_then(|_| records.column(items)) {
                places.push(Self { name, layout: Layout::Completions { items, field } });
            }
        }
        for items in RESPONSES {
            // An index in a path is satisfied by any item, so the message need not come first.
            let path = format!("{items}.0.content.0.logprobs");
            if let Some(items) = records.column(&path).and_then(|_| records.column(items)) {
                places.push(Self { name: items.name().into(), layout: Layout::Response { items } });
            }
        }
        places
    }

    fn of_field(logprobs: Column, records: &mut Records) -> Self {
        let name = logprobs.name().to_owned();
        let (parent, field) = name.split_at(name.rfind('.').map_or(0, |dot| dot + 1));
        let (token_ids, texts) = companions(field);
        let mut beside = |name: &str| records.column(&format!("{parent}{name}"));
        let token_ids = beside(token_ids);
        let text = texts.iter().find_map(|name| beside(name));
        Self { name, layout: Layout::Field { logprobs, token_ids, text } }
    }
}

impl Layout {
    fn is_filled(&self, row: &Row) -> bool {
        let cell = match self {
            Self::Field { logprobs: column, .. } | Self::Response { items: column } => {
                row.get(column)
            }
            Self::Completions { items, field } => at(at(row.get(items), "0"), field),
        };
        *cell != Cell::Null
    }

    /// An error continues a sentence that starts with the place's name.
    fn read<'a>(&self, row: &Row<'a>) -> Result<Vec<Found<'a>>, String> {
        match self {
            Self::Field { logprobs, token_ids, text } => {
                let cell =
                    |column: &Option<Column>| column.as_ref().map_or(&Cell::Null, |c| row.get(c));
                Ok(vec![(Shape::read(row.get(logprobs), cell(token_ids))?, cell(text).text())])
            }
            Self::Completions { items, field } => read_completions(row.get(items), field),
            Self::Response { items } => Ok(vec![read_response(row.get(items))?]),
        }
    }
}

fn read_completions<'a>(items: &'a Cell, field: &str) -> Result<Vec<Found<'a>>, String> {
    let mut items = Vec::from_iter(list(Some(items)).unwrap_or_default());
    if items.is_empty() {
        return Err(Shape::MISSING.into());
    }
    // The answers to a batch of prompts may come in any order.
    items.sort_by_key(|item| at(item, "index").number().map(|index| index as u64));
    let (token_ids, texts) = companions(field);
    let read = |(item, number): (&&'a Cell, usize)| {
        let shape = Shape::read(at(item, field), at(item, token_ids)).map_err(|problem| {
            if items.len() > 1 { format!("{problem} (completion {number})") } else { problem }
        })?;
        Ok((shape, texts.iter().find_map(|name| at(item, name).text())))
    };
    items.iter().zip(1..).map(read).collect()
}

fn read_response(items: &Cell) -> Result<Found<'_>, String> {
    const NOT_ASKED_FOR: &str = "has a text without log probabilities; a request asks for them \
                                 with include=[\"message.output_text.logprobs\"]";
    let items = list(Some(items)).ok_or(Shape::MISSING)?;
    let parts = items.iter().flat_map(|item| list(item.get("content")).unwrap_or_default());
    let mut tokens = Vec::new();
    let mut text = None;
    for part in parts.filter(|part| at(part, "type").text().as_deref() == Some("output_text")) {
        let own_tokens = list(part.get("logprobs")).unwrap_or_default();
        let own_text = at(part, "text").text().unwrap_or_default();
        if own_tokens.is_empty() && !own_text.is_empty() {
            return Err(NOT_ASKED_FOR.into());
        }
        tokens.extend(own_tokens);
        text.get_or_insert_with(String::new).push_str(&own_text);
    }
    let text =
        text.ok_or("has no text, as when the model only reasons, refuses or calls a tool")?;
    Ok((Shape::of_list(tokens.into_iter(), &Cell::Null)?, Some(text.into())))
}

/// What lies at `path` within `cell`, or else null.
fn at<'a>(cell: &'a Cell, path: &str) -> &'a Cell {
    path.split('.').try_fold(cell, Cell::get).unwrap_or(&Cell::Null)
}
