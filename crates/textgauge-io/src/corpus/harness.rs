//! The logs of lm-evaluation-harness, in which not every response and target is a text to compare.

use textgauge_core::message::{choice, option};
use textgauge_core::{Result, message};

use super::columns::Columns;
use super::values::{after_thinking, single_text};
use crate::printed::spelled_list;
use crate::{Cell, ReadOptions, Records};

/// The scores of tasks that ask for the likelihood of a whole text.
const PERPLEXITIES: [&str; 3] = ["word_perplexity", "byte_perplexity", "bits_per_byte"];

/// Where a document may list its choices.
const CHOICES: [&str; 3] = ["choices", "options", "endings"];

/// What stands before the final answer of a worked solution, as in GSM8K.
const ANSWER_MARK: &str = "#### ";

/// No answer that a filter has picked out of a response is longer, in bytes.
const LONGEST_ANSWER: usize = 40;

/// One of the first records.
struct Sample<'a> {
    line: u64,
    names: &'a [String],
    cells: &'a [Cell],
}

impl Sample<'_> {
    fn get(&self, name: &str) -> &Cell {
        let field = self.names.iter().position(|other| other == name);
        field.and_then(|field| self.cells.get(field)).unwrap_or(&Cell::Null)
    }

    fn text(&self, name: &str) -> String {
        single_text(self.get(name)).ok().flatten().unwrap_or_default().into_owned()
    }

    /// How many pairs of a log-likelihood and "is greedy" the response holds.
    fn likelihood_pairs(&self) -> usize {
        let is_pair = |cell: &&Cell| {
            let flag = cell.get("1").and_then(Cell::text).unwrap_or_default().to_lowercase();
            cell.get("0").and_then(Cell::number).is_some() && matches!(&*flag, "true" | "false")
        };
        match self.get("filtered_resps") {
            Cell::List(items) => items.iter().filter(is_pair).count(),
            _ => 0,
        }
    }

    fn is_likelihood(&self) -> bool {
        let response = self.text("filtered_resps");
        let is_logarithm = response.contains('.') && response.parse().is_ok_and(|it: f64| it < 0.0);
        self.likelihood_pairs() > 0
            || PERPLEXITIES.iter().any(|name| *self.get(name) != Cell::Null)
            || (is_logarithm && !self.text("target").contains(|c: char| c.is_ascii_digit()))
    }

    fn has_index_as_target(&self) -> bool {
        let Ok(index) = self.text("target").parse::<usize>() else { return false };
        let has_choice = |name: &&str| match self.get("doc").get(name) {
            Some(Cell::List(choices)) => index < choices.len(),
            _ => false,
        };
        let answers_in_words = !self.text("filtered_resps").contains(|c: char| c.is_ascii_digit());
        self.likelihood_pairs() > 1 || (answers_in_words && CHOICES.iter().any(has_choice))
    }

    /// Whether the response is a target, but for case, spaces and punctuation.
    fn matches_target(&self) -> bool {
        let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        let target = self.text("target");
        let response = letters(&self.text("filtered_resps"));
        let listed = spelled_list(&target).unwrap_or_default();
        // A real list has no single text, and needs no check.
        target.is_empty() || listed.iter().chain([&target]).any(|text| letters(text) == response)
    }
}

/// What the targets of a log are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Targets {
    /// The references, as they stand.
    Texts,
    /// Worked solutions, of which the [`final_answer`] counts.
    Solutions,
}

/// Looks at the first records, and refuses a log in which the chosen fields are not the texts that
/// they seem. A user who names a field is taken to know what it holds, unless that is a likelihood.
pub(super) fn examine(
    records: &Records,
    columns: &Columns,
    options: &ReadOptions,
) -> Result<Targets> {
    let names = records.fields();
    let first_records = records.file.ahead.iter();
    let samples: Vec<_> =
        first_records.map(|(line, cells)| Sample { line: *line, names, cells }).collect();
    let Some(first) = samples.first() else { return Ok(Targets::Texts) };
    let reads_responses =
        columns.hypothesis.as_ref().is_some_and(|it| names[it.field].ends_with("resps"));
    if reads_responses && samples.iter().all(Sample::is_likelihood) {
        let remedy = match first.likelihood_pairs() {
            2.. => "score the likeliest choices with textgauge classify",
            _ => "only the log of a task that generates text can be scored as text",
        };
        let problem = format!("the responses are log-likelihoods, not texts; {remedy}");
        return Err(records.error(first.line, problem));
    }
    if columns.references.is_empty() || !options.ref_fields.is_empty() {
        return Ok(Targets::Texts);
    }
    if samples.iter().all(Sample::has_index_as_target) {
        let problem = message!(
            "the targets are the numbers of choices, not texts; name the field that holds the \
             right answer's text with {}",
            option("ref_field")
        );
        return Err(records.error(first.line, problem));
    }
    let reads_filtered =
        columns.hypothesis.as_ref().is_none_or(|it| names[it.field] == "filtered_resps");
    if reads_filtered && has_worked_solutions(&samples) {
        return Ok(Targets::Solutions);
    }
    if reads_filtered && let Some(sample) = unexplained_match(&samples) {
        let problem = message!(
            "the log counts this as an exact match, so it compared an answer that it took out of \
             the response or the target; save the answers alone, or add {} to compare the whole \
             texts",
            choice("ref_field", "target")
        );
        return Err(records.error(sample.line, problem));
    }
    Ok(Targets::Texts)
}

/// Whether the targets are worked solutions, while the responses were cut down to an answer.
fn has_worked_solutions(samples: &[Sample]) -> bool {
    let short = samples.iter().filter(|sample| {
        let response = sample.text("filtered_resps");
        after_thinking(&response).unwrap_or(&response).len() <= LONGEST_ANSWER
    });
    short.count() * 2 > samples.len()
        && samples.iter().all(|sample| final_answer(&sample.text("target")).is_some())
}

/// What follows the mark on the last line of a worked solution.
pub(super) fn final_answer(solution: &str) -> Option<&str> {
    Some(solution.trim_end().lines().last()?.rsplit_once(ANSWER_MARK)?.1.trim())
}

/// A record that the log scores as right although its texts differ, if most right ones are so.
fn unexplained_match<'a>(samples: &'a [Sample<'a>]) -> Option<&'a Sample<'a>> {
    let right = samples.iter().filter(|sample| sample.get("exact_match").number() == Some(1.0));
    let (equal, unequal): (Vec<_>, Vec<_>) = right.partition(|sample| sample.matches_target());
    unequal.first().copied().filter(|_| unequal.len() > equal.len())
}
