//! The ways in which tools write the log probabilities of one text.

use crate::{Cell, quoted};

/// The tokens of one text.
pub(super) struct Shape {
    /// `None` is a first token, which has no context and so no probability.
    pub(super) logprobs: Vec<Option<f64>>,
    /// Each token's bytes, if the record spells all its tokens.
    spellings: Option<Vec<Vec<u8>>>,
}

impl Shape {
    pub(super) const MISSING: &str = "is missing, as when a request fails or does not ask for it";

    /// Reads the field of log probabilities. An error continues a sentence that starts with its name.
    pub(super) fn read(field: &Cell, token_ids: &Cell) -> Result<Self, String> {
        match field {
            Cell::List(tokens) => Self::of_list(tokens.iter(), token_ids),
            Cell::Text(numbers) => Self::of_list(split_numbers(numbers).iter(), token_ids),
            Cell::Integer(_) | Cell::Float(_) | Cell::Decimal { .. } => {
                Self::of_list(std::iter::once(field), token_ids)
            }
            Cell::Object(_) => match (field.get("content"), field.get("token_logprobs")) {
                (Some(Cell::List(tokens)), _) => Self::of_list(tokens.iter(), token_ids),
                (_, Some(Cell::List(logprobs))) => {
                    let spellings = list(field.get("tokens"))
                        .and_then(|tokens| tokens.iter().map(text_bytes).collect());
                    Ok(Self { spellings, ..Self::of_list(logprobs.iter(), token_ids)? })
                }
                _ => Err("has no list called content or token_logprobs".into()),
            },
            Cell::Null => Err(Self::MISSING.into()),
            Cell::Bool(_) => Err("is a boolean, not a list of log probabilities".into()),
        }
    }

    pub(super) fn of_list<'a>(
        tokens: impl ExactSizeIterator<Item = &'a Cell>,
        token_ids: &Cell,
    ) -> Result<Self, String> {
        let ids = list(Some(token_ids)).filter(|ids| ids.len() == tokens.len());
        let mut logprobs = Vec::with_capacity(tokens.len());
        let mut spellings = Some(Vec::new());
        for (at, token) in tokens.enumerate() {
            let fault = |problem: &str| format!("has {problem} at token {}", at + 1);
            let token = own_entry(token, ids.map(|ids| &ids[at])).map_err(fault)?;
            let logprob = token.get("logprob").unwrap_or(token);
            logprobs.push(match logprob {
                // An entry whose own number is null is a NaN or an infinity that JSON could not hold.
                Cell::Null if at == 0 && *token == Cell::Null => None,
                Cell::Text(text) => Some(logprob.number().ok_or_else(|| fault(&quoted(text)))?),
                _ => Some(logprob.number().ok_or_else(|| fault(logprob.kind()))?),
            });
            let spelling = if *token == Cell::Null { Some(Vec::new()) } else { spelling(token) };
            spellings = spellings.zip(spelling).map(|(mut all, spelling)| {
                all.push(spelling);
                all
            });
        }
        Ok(Self { logprobs, spellings })
    }

    /// The part of the record's `text` that the counted tokens cover, unless they spell another.
    /// Scores per byte would be wrong if the tokens took in a prompt or hidden reasoning.
    pub(super) fn scored_part<'t>(&self, text: &'t str) -> Option<&'t str> {
        let Some(spellings) = &self.spellings else { return Some(text) };
        let uncounted = usize::from(self.logprobs.first() == Some(&None));
        let (first, counted) = spellings.split_at_checked(uncounted)?;
        let unscored = first.concat();
        let text =
            str::from_utf8(text.as_bytes().strip_prefix(&*unscored).unwrap_or(text.as_bytes()))
                .ok()?;
        // One more token may end the turn.
        let spells = |tokens: &[Vec<u8>]| tokens.concat() == text.as_bytes();
        (spells(counted) || counted.split_last().is_some_and(|(_, rest)| spells(rest)))
            .then_some(text)
    }
}

/// vLLM gives a map from token ids to entries, with the likeliest tokens beside the text's own.
fn own_entry<'a>(token: &'a Cell, id: Option<&Cell>) -> Result<&'a Cell, &'static str> {
    let Cell::Object(entries) = token else { return Ok(token) };
    match (id.and_then(Cell::text), &entries[..]) {
        _ if token.get("logprob").is_some() => Ok(token),
        (Some(id), _) => token.get(&id).ok_or("no entry for the text's own token"),
        (None, [(id, entry)]) if id.parse::<u64>().is_ok() => Ok(entry),
        (None, _) => Err("no logprob, nor a list of token ids to pick one by,"),
    }
}

fn spelling(token: &Cell) -> Option<Vec<u8>> {
    let byte = |cell: &Cell| cell.number().map(|byte| byte as u8);
    match list(token.get("bytes")) {
        Some(bytes) => bytes.iter().map(byte).collect(),
        None => text_bytes(token.get("token").or(token.get("decoded_token"))?),
    }
}

fn text_bytes(cell: &Cell) -> Option<Vec<u8>> {
    if let Cell::Text(text) = cell { Some(text.clone().into_bytes()) } else { None }
}

pub(super) fn list(cell: Option<&Cell>) -> Option<&[Cell]> {
    if let Some(Cell::List(items)) = cell { Some(items) } else { None }
}

/// Numbers with spaces between them, or a list as Python prints it into a table's cell.
fn split_numbers(text: &str) -> Vec<Cell> {
    // Without a point or a list's brackets, a comma inside a number is a decimal comma.
    let commas_separate = text.contains(['.', '[']) || text.contains(",-");
    let separates =
        |c: char| c.is_whitespace() || "[];".contains(c) || (c == ',' && commas_separate);
    let cell = |number: &str| match number.trim_end_matches(',') {
        "None" | "null" => Cell::Null,
        number => number.parse().map_or_else(|_| Cell::Text(number.into()), Cell::Float),
    };
    text.split(separates).filter(|number| !number.is_empty()).map(cell).collect()
}
