//! lm-evaluation-harness's logs of multiple-choice tasks, which hold a likelihood for each choice.

use textgauge_core::message::option;
use textgauge_core::{Error, Result, message};

use crate::{Cell, Column, Records, Row, quoted};

/// The columns of such a log. Choices are numbered from 0.
pub(super) struct ChoiceLog {
    likelihoods: Column,
    target: Option<Column>,
    /// The context and the continuation of each choice.
    requests: Option<Column>,
    /// The log's own verdict on the likeliest choice: 1 or 0.
    verdict: Option<Column>,
}

/// A text whose likelihood was asked for, after a context.
struct Request<'a> {
    context: &'a str,
    continuation: &'a str,
}

impl ChoiceLog {
    /// Chooses the columns, if `records` are such a log.
    pub(super) fn of(records: &mut Records) -> Option<Self> {
        let field = records.fields().iter().position(|name| name == "filtered_resps")?;
        let Cell::List(responses) = records.file.samples().next()?.get(field)? else { return None };
        let is_pair = matches!(responses.first()?, Cell::List(pair) if pair.len() == 2);
        // The second of a pair says whether greedy decoding would give the choice.
        let flag = responses[0].get("1").and_then(Cell::text).filter(|_| is_pair)?;
        if !["true", "false"].iter().any(|word| word.eq_ignore_ascii_case(&flag)) {
            return None;
        }
        Some(Self {
            likelihoods: records.column("filtered_resps")?,
            target: records.column("target"),
            requests: records.column("arguments"),
            verdict: records.column("acc"),
        })
    }

    /// The field from which the prediction follows.
    pub(super) fn likelihoods(&self) -> &Column {
        &self.likelihoods
    }

    /// The field from which the right choice follows.
    pub(super) fn target(&self) -> Option<&Column> {
        self.target.as_ref()
    }

    /// The likeliest choice, and the first of several.
    pub(super) fn predicted(&self, row: Row) -> Result<usize> {
        let mut best = (0, f64::NEG_INFINITY);
        for (choice, response) in self.responses(row)?.iter().enumerate() {
            let likelihood = response.get("0").and_then(Cell::number).filter(|it| !it.is_nan());
            let missing = || Error::input(format!("choice {choice} has no log-likelihood"));
            let likelihood = likelihood.ok_or_else(missing)?;
            if likelihood > best.1 {
                best = (choice, likelihood);
            }
        }
        Ok(best.0)
    }

    /// The right choice, which the target gives by its text, its number or its letter.
    pub(super) fn gold(&self, row: Row) -> Result<usize> {
        let predicted = self.predicted(row)?;
        let mut readings = self.readings(row, predicted)?;
        let target = || quoted(&self.target_of(row).text().unwrap_or_default());
        if readings.is_empty() {
            let problem = "is not the text, the number or the letter of a choice";
            return Err(Error::input(format!("the target {} {problem}", target())));
        }
        let problem = match self.verdict.as_ref().and_then(|column| row.get(column).number()) {
            Some(verdict) => {
                readings.retain(|&gold| f64::from(gold == predicted) == verdict);
                if let Some(&gold) = readings.first() {
                    return Ok(gold);
                }
                "and the likeliest choice do not give the log's own acc, so this task has a rule \
                 of its own"
                    .into()
            }
            None if readings.iter().all(|&gold| gold == readings[0]) => return Ok(readings[0]),
            None => {
                message!(
                    "fits several choices; name the field of the right one's number with {}",
                    option("gold_field")
                )
            }
        };
        Err(Error::input(message!("the target {} {}", target(), problem)))
    }

    /// The choices that the target may mean, the likeliest reading first.
    fn readings(&self, row: Row, predicted: usize) -> Result<Vec<usize>> {
        let choices = self.responses(row)?.len();
        let target = self.target_of(row);
        // Of several right choices, the predicted one counts if it is among them.
        if let Some(right) = listed_numbers(target).filter(|all| all.iter().all(|&it| it < choices))
        {
            let first = right.first().copied();
            return Ok(right
                .into_iter()
                .find(|&it| it == predicted)
                .or(first)
                .into_iter()
                .collect());
        }
        let text = target.text().unwrap_or_default();
        let text = text.trim();
        let requests = self.requests(row).into_iter().take(choices).enumerate();
        let by_text = requests.filter(|(_, request)| request.continuation.trim() == text);
        let by_number = text.parse().ok().filter(|&number| number < choices);
        let mut readings: Vec<_> = by_number.into_iter().chain(by_text.map(|it| it.0)).collect();
        if readings.is_empty() {
            readings.extend(letter_number(text).filter(|&number| number < choices));
        }
        Ok(readings)
    }

    fn target_of<'a>(&self, row: Row<'a>) -> &'a Cell {
        self.target.as_ref().map_or(&Cell::Null, |column| row.get(column))
    }

    /// One response for each choice.
    fn responses<'a>(&self, row: Row<'a>) -> Result<&'a [Cell]> {
        let responses = match row.get(&self.likelihoods) {
            Cell::List(responses) if responses.len() > 1 => responses,
            _ => {
                let problem = "it needs the log-likelihoods of two or more choices to give a label";
                return Err(Error::input(problem));
            }
        };
        // For mutual information, every choice comes a second time without its context.
        let requests = self.requests(row);
        let (first, second) = requests.split_at(requests.len() / 2);
        let is_repeat = |(first, second): (&Request, &Request)| {
            !first.context.is_empty() && second.context.is_empty()
        };
        let repeats = requests.len() == responses.len()
            && first.len() == second.len()
            && first.iter().zip(second).all(is_repeat);
        Ok(if repeats { &responses[..first.len()] } else { responses })
    }

    /// Older logs have lists where newer ones have objects.
    fn requests<'a>(&self, row: Row<'a>) -> Vec<Request<'a>> {
        let request = |cell: &'a Cell| match members(cell)[..] {
            [Cell::Text(context), Cell::Text(continuation), ..] => {
                Some(Request { context, continuation })
            }
            _ => None,
        };
        let all = self.requests.as_ref().map(|column| members(row.get(column)));
        all.into_iter().flatten().map(request).collect::<Option<_>>().unwrap_or_default()
    }
}

fn members(cell: &Cell) -> Vec<&Cell> {
    match cell {
        Cell::List(items) => items.iter().collect(),
        Cell::Object(members) => members.iter().map(|(_, member)| member).collect(),
        _ => Vec::new(),
    }
}

/// The whole numbers in a list, which may be printed as a text.
fn listed_numbers(cell: &Cell) -> Option<Vec<usize>> {
    match cell {
        Cell::List(items) => items.iter().map(|item| item.text()?.parse().ok()).collect(),
        Cell::Text(text) => {
            let inner = text.strip_prefix('[')?.strip_suffix(']')?;
            inner.split(',').map(|item| item.trim().parse().ok()).collect()
        }
        _ => None,
    }
}

/// 1 for `B`, `b`, `(B)` and `B.`.
fn letter_number(text: &str) -> Option<usize> {
    match text.trim_matches(['(', ')', '.']).as_bytes() {
        [letter] if letter.is_ascii_alphabetic() => {
            Some((letter.to_ascii_uppercase() - b'A').into())
        }
        _ => None,
    }
}
