//! JSON and tables, in which a record is a query with a list of documents, or one document.

use std::borrow::Cow;

use textgauge_core::columns::{ScoredIds, Side};
use textgauge_core::{Error, Result};

use super::gathering::{Gathering, Queries, number_name};
use crate::columns::fields::{GOLD, PREDICTED};
use crate::columns::{ColumnFiles, Demand, Fields};
use crate::fields::{count_wanted, normalized, steps};
use crate::memberships::Selectors;
use crate::printed::{in_brackets, quoted_items};
use crate::{Cell, Column, Records, Row, Wanted, quoted};

#[rustfmt::skip]
const RETRIEVED: &[&str] = &[
    "retrieved", "retrieved_ids", "retrieved_docs", "retrieved_doc_ids", "retrieved_documents",
    "retrieved_context_ids", "retrieved_chunk_ids", "ranking", "ranked_ids", "predicted_ids",
    "pred_ids",
];

#[rustfmt::skip]
const RELEVANT: &[&str] = &[
    "relevant", "relevant_ids", "relevant_docs", "relevant_doc_ids", "relevant_documents",
    "relevant_chunk_ids", "reference_context_ids", "expected_ids", "gold_ids", "gold_doc_ids",
    "positive_ids", "qrels",
];

const RESULTS: &[&str] = &["results", "hits", "run"];
/// Either side, in a file that holds only one.
const EITHER: &[&str] = &["doc_ids", "docids", "document_ids", "ids", "docs", "documents"];

const QUERY_IDS: &[&str] = &["query_id", "qid", "q_id", "queryid", "question_id", "topic_id"];
const DOCUMENT_IDS: &[&str] =
    &["doc_id", "docid", "docno", "document_id", "corpus_id", "passage_id", "pid", "chunk_id"];
const GRADES: &[&str] = &["relevance", "rel", "grade", "label", "judgment"];
const SCORES: &[&str] = &["score", "similarity"];
const RANKS: &[&str] = &["rank"];

const DOCUMENT: Wanted =
    Wanted { what: "document id", option: "pred_field", given: None, usual: &[DOCUMENT_IDS] };

/// The field of a side's lists, in a file that holds this side `alone` or both.
fn wanted_list(side: Side, alone: bool, fields: &Fields) -> Wanted<'_> {
    let usual: &[&[_]] = match side {
        Side::Gold => &[RELEVANT, GOLD, EITHER],
        Side::System => &[RETRIEVED, PREDICTED, RESULTS, EITHER],
    };
    let usual = if alone { usual } else { &usual[..usual.len() - 1] };
    match side {
        Side::Gold => Wanted {
            what: "relevant ids",
            option: "gold_field",
            given: fields.gold.as_deref(),
            usual,
        },
        Side::System => Wanted {
            what: "retrieved ids",
            option: "pred_field",
            given: fields.pred.as_deref(),
            usual,
        },
    }
}

/// The field of a side's numbers, where a record is one document. BEIR calls its grades scores.
fn wanted_number(side: Side, alone: bool, fields: &Fields) -> Wanted<'_> {
    let usual: &[&[_]] = match side {
        Side::Gold if alone => &[GRADES, GOLD, SCORES],
        Side::Gold => &[GRADES, GOLD],
        Side::System => &[SCORES, PREDICTED, RANKS],
    };
    Wanted { what: number_name(side), usual, ..wanted_list(side, alone, fields) }
}

/// The field of queries. If records must be paired or grouped, a question's text will do.
fn wanted_query(is_needed: bool, fields: &Fields) -> Wanted<'_> {
    let usual: &[&[_]] = &[QUERY_IDS, &["id"], &["query", "question"]];
    let usual = if is_needed { usual } else { &usual[..2] };
    Wanted { what: "query id", option: "id_field", given: fields.id.as_deref(), usual }
}

/// Every field that a file of these `sides` may have.
pub(super) fn wanted<'a>(sides: &[Side], fields: &'a Fields) -> Vec<Wanted<'a>> {
    let mut wanted = vec![wanted_query(true, fields), DOCUMENT];
    for &side in sides {
        wanted.extend([wanted_list(side, true, fields), wanted_number(side, true, fields)]);
    }
    wanted
}

/// Whether JSON that starts with `head` maps each query straight to its documents, and so has none
/// of the `wanted` fields.
pub(super) fn is_keyed(head: &str, wanted: &[Wanted]) -> bool {
    const KEYS_LOOKED_AT: usize = 200;
    let Some(members) = head.trim_start().strip_prefix('{') else { return false };
    let first_value = members.split_once("\":").map(|(_, value)| value.trim_start());
    let before_colons = members.split("\":").take(KEYS_LOOKED_AT);
    let mut names = before_colons.filter_map(|text| Some(text.rsplit_once('"')?.1));
    let starts_path =
        |name| wanted.iter().any(|it| steps(it.given.unwrap_or("")).next() == Some(name));
    // Documents may be objects with a score, so only the name of a list or a query tells.
    let is_field = |name| {
        let is_of_document = [&["id"], DOCUMENT_IDS, GRADES, SCORES, RANKS]
            .iter()
            .any(|names| names.contains(&&*normalized(name)));
        starts_path(name) || (!is_of_document && count_wanted(&[String::from(name)], wanted) > 0)
    };
    first_value.is_some_and(|value| value.starts_with(['{', '['])) && !names.any(is_field)
}

/// Where a record has one side's documents.
enum Place {
    /// All those of its query, in a list or as the keys of an object.
    List(Column),
    /// One, with its number. A judged one without a number is relevant.
    Single { document: Column, number: Option<Column>, is_rank: bool },
}

impl Place {
    fn find(file: &mut Records, side: Side, alone: bool, fields: &Fields) -> Result<Self> {
        if let Some(values) = file.bare_column() {
            return Ok(Self::List(values));
        }
        let list = wanted_list(side, alone, fields);
        let number = wanted_number(side, alone, fields);
        // Names such as `pred` suit both a list and a number, so they do not decide.
        let sure_names: &[&[_]] = &[RETRIEVED, RELEVANT];
        let has_lists = file
            .fields()
            .iter()
            .any(|name| sure_names.iter().any(|names| names.contains(&&*normalized(name))));
        let document = if has_lists { None } else { file.find(&DOCUMENT)? };
        let number_column = if document.is_some() { file.find(&number)? } else { None };
        let holds_lists =
            number_column.as_ref().is_some_and(|column| file.starts_with_list(column));
        match (document, number_column) {
            (Some(document), Some(number)) if !holds_lists && number != document => {
                let is_rank = RANKS.contains(&&*normalized(number.name()));
                Ok(Self::Single { document, number: Some(number), is_rank })
            }
            (Some(document), None) if !list.usual.concat().iter().any(|name| file.has(name)) => {
                if side == Side::System || !alone {
                    return Err(file.not_found(&number));
                }
                Ok(Self::Single { document, number: None, is_rank: false })
            }
            _ => file.require(&list).map(Self::List),
        }
    }

    /// The field that is this side's alone.
    fn own_column(&self) -> &Column {
        match self {
            Self::List(column) | Self::Single { number: Some(column), .. } => column,
            Self::Single { document, .. } => document,
        }
    }

    /// Hands each document of `row` with its number to `push`.
    fn read(&self, row: Row, side: Side, push: Push) -> Result<()> {
        match self {
            Self::List(column) => read_list(row.get(column), side, push),
            Self::Single { document, number, is_rank } => {
                let number = number.as_ref().map_or(Ok(1.0), |it| number_of(row.get(it), side))?;
                push(&id_of(row.get(document))?, if *is_rank { -number } else { number })
            }
        }
    }
}

type Push<'a> = &'a mut dyn FnMut(&str, f64) -> Result<()>;

/// Reads each of `sides`.
pub(super) fn read(
    file: &mut Records,
    sides: &[Side],
    files: &ColumnFiles,
    demand: &Demand,
) -> Result<Vec<Queries>> {
    let alone = sides.len() == 1;
    let places = sides.iter().map(|&side| Place::find(file, side, alone, &files.fields));
    let places: Vec<_> = places.collect::<Result<_>>()?;
    if !alone && places[0].own_column() == places[1].own_column() {
        let name = quoted(places[0].own_column().name());
        return Err(file.error(None, format!("the field {name} would be both sides")));
    }
    let has_singles = places.iter().any(|place| matches!(place, Place::Single { .. }));
    let wanted_query = wanted_query(alone || has_singles, &files.fields);
    let query = match file.key_column() {
        None if has_singles => Some(file.require(&wanted_query)?),
        None if file.bare_column().is_none() => file.find(&wanted_query)?,
        keys => keys,
    };
    let memberships = Selectors::of(&files.options)?.for_rankings().find(file, query.as_ref(), &[]);
    let origin = file.origin().clone();
    let mut gatherings: Vec<_> = sides.iter().map(|&side| Gathering::new(&origin, side)).collect();

    while let Some(row) = file.next_row()? {
        let line = row.line;
        let missing = || origin.error(line, "the query id is missing");
        let id = query.as_ref().map(|column| text_of(row.get(column)).ok_or_else(missing));
        let id = id.transpose()?;
        for ((place, &side), gathering) in places.iter().zip(sides).zip(&mut gatherings) {
            match gathering.turn_to(id.as_deref(), line) {
                None => gathering.push_memberships(&memberships, row)?,
                Some(first) if matches!(place, Place::List(_)) => {
                    let id = quoted(id.as_deref().unwrap_or_default());
                    let problem = format!("the query {id} is also on {}", origin.place(first));
                    return Err(origin.error(line, problem));
                }
                _ => {}
            }
            let pushed = place.read(row, side, &mut |id, number| gathering.push(id, number, line));
            pushed.map_err(|error| match error {
                Error::Input(problem) => origin.error(line, problem),
                placed => placed,
            })?;
        }
        if line % 1024 == 0 {
            (demand.progress)(file.bytes_read(), file.size_hint_bytes())?;
        }
    }
    let mut all: Vec<_> = gatherings.into_iter().map(Gathering::finish).collect::<Result<_>>()?;
    if file.bare_column().is_none() {
        let source = |(place, side): (&Place, &Side)| {
            let what = if *side == Side::Gold { "judgments" } else { "rankings" };
            format!("{what} from {}", quoted(place.own_column().name()))
        };
        let sources: Vec<_> = places.iter().zip(sides).map(source).collect();
        all[0].notes.push(format!("{origin}: took {}.", sources.join(" and ")));
    }
    Ok(all)
}

fn read_list(cell: &Cell, side: Side, push: Push) -> Result<()> {
    let in_list = |position| ScoredIds::number_in_list(side, position);
    match cell {
        Cell::Object(members) => {
            members.iter().try_for_each(|(id, number)| push(id.trim(), number_of(number, side)?))
        }
        Cell::List(items) => items.iter().enumerate().try_for_each(|(position, item)| {
            // A list is in order whatever scores it has, as some stores call a distance a score.
            let grade = member(item, &[GRADES]).filter(|_| side == Side::Gold);
            let number = grade.map_or(Ok(in_list(position)), |grade| number_of(grade, side))?;
            push(&id_of(member(item, &[DOCUMENT_IDS, &["id"]]).unwrap_or(item))?, number)
        }),
        _ => {
            let Some(text) = text_of(cell) else { return Ok(()) };
            let ids = printed_ids(&text, side)?;
            ids.iter().enumerate().try_for_each(|(position, id)| push(id, in_list(position)))
        }
    }
}

/// The ids of a list that a table holds as text. A judged document may also stand alone.
fn printed_ids(text: &str, side: Side) -> Result<Vec<Cow<'_, str>>> {
    let ids = match in_brackets(text) {
        Some(inside) if inside.contains(['\'', '"']) => quoted_items(inside),
        Some(inside) if !inside.contains([':', '(', '[']) => {
            let ids = inside.split([',', ' ', '\n']).filter(|id| !id.is_empty());
            Some(ids.map(Cow::from).collect())
        }
        None if side == Side::Gold && !text.contains([',', ';', '|']) => Some(vec![text.into()]),
        _ => None,
    };
    // Python prints a set in braces, and a set has no order.
    let is_unordered = side == Side::System && text.starts_with('{');
    ids.filter(|_| !is_unordered).ok_or_else(|| {
        Error::input(format!(r#"{} is no list of ids; write one as ["a", "b"]"#, quoted(text)))
    })
}

/// The member of an object that has one of the `usual` names.
fn member<'a>(cell: &'a Cell, usual: &[&[&str]]) -> Option<&'a Cell> {
    let Cell::Object(_) = cell else { return None };
    usual.iter().copied().flatten().find_map(|name| cell.get(name))
}

/// Text stays as it is spelled, since `12.0` may be the first passage of document 12.
fn text_of(cell: &Cell) -> Option<Cow<'_, str>> {
    match cell {
        Cell::Text(text) => Some(text.trim()).filter(|text| !text.is_empty()).map(Cow::from),
        other => other.key(),
    }
}

fn id_of(cell: &Cell) -> Result<Cow<'_, str>> {
    text_of(cell).ok_or_else(|| {
        Error::input(match cell {
            Cell::Object(_) => "a document has no member id or doc_id",
            Cell::List(_) => "a document's id is a list, and must be a text or a number",
            _ => "a document's id is missing",
        })
    })
}

fn number_of(cell: &Cell, side: Side) -> Result<f64> {
    cell.number().ok_or_else(|| {
        let found = cell.text().map_or(cell.kind().into(), |text| quoted(&text));
        Error::input(format!("a {} is {found}, and must be a number", number_name(side)))
    })
}
