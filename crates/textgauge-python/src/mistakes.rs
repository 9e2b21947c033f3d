//! Mistakes that have the right types and lengths, so that only the text shows them.

use std::path::Path;

use pyo3::pybacked::PyBackedStr;
use textgauge::Batch;

/// How many segments are looked at.
const SAMPLE: usize = 8;

/// The message, if a lone hypothesis and its references are all the names of files.
#[inline]
pub(crate) fn file_names(hypothesis: &str, references: &[PyBackedStr]) -> Option<String> {
    // Asking the system takes longer than a score, so a text must first look like a name.
    let has_extension = |text: &str| {
        let last = text.bytes().rev().take(9).position(|byte| !byte.is_ascii_alphanumeric());
        last.is_some_and(|len| len > 0 && text.as_bytes()[text.len() - 1 - len] == b'.')
    };
    let texts = || references.iter().map(|text| &**text).chain([hypothesis]);
    (texts().all(has_extension) && texts().all(|text| Path::new(text).is_file())).then(|| {
        "hyps and refs name files; read them with textgauge.read, or put each in a list to score \
         the names"
            .into()
    })
}

/// The message, if the references are the words of one sentence each rather than alternatives.
///
/// Short answers are single words too, but a hypothesis seldom holds several alternatives.
pub(crate) fn token_lists(batch: &Batch) -> Option<String> {
    let sample = 0..batch.len().min(SAMPLE);
    let is_token = |text: &&str| !text.trim().contains(char::is_whitespace);
    if !sample.clone().all(|at| batch.references(at).iter().all(is_token)) {
        return None;
    }
    let holds_several = |&at: &usize| {
        let hypothesis = batch.hypotheses(at)[0];
        let is_held = |token: &&&str| match token.is_ascii() {
            true => hypothesis.split(|c: char| !c.is_alphanumeric()).any(|word| word == **token),
            false => hypothesis.contains(**token),
        };
        let tokens = batch.references(at).iter().take(4 * SAMPLE);
        let held: Vec<_> = tokens.filter(|token| !token.is_empty()).filter(is_held).collect();
        held.iter().any(|a| held.iter().any(|b| !a.contains(*b) && !b.contains(*a)))
    };
    let suspects: Vec<_> = sample.clone().filter(holds_several).collect();
    (2 * suspects.len() > sample.len()).then(|| {
        format!(
            "refs[{}] looks like a list of tokens, which would each count as a reference; join \
             them with \" \".join(tokens), or pass true alternatives as reference_sets",
            suspects[0]
        )
    })
}

/// The message, if N segments have N references each and these match far better when transposed.
pub(crate) fn transposed_square(batch: &Batch, by_segment: bool) -> Option<String> {
    let count = batch.len();
    if (0..count).any(|at| batch.references(at).len() != count) {
        return None;
    }
    // A segment's hypothesis and its reference on the diagonal are each compared with another
    // reference: one from the same row, and one from the same column.
    let (mut probes, mut in_row, mut in_column) = ([vec![], vec![]], vec![], vec![]);
    for at in 0..count.min(SAMPLE) {
        let next = (at + 1) % count;
        if batch.references(at) != batch.references(next) {
            probes[0].push(batch.hypotheses(at)[0]);
            probes[1].push(batch.references(at)[at]);
            in_row.push(batch.references(at)[next]);
            in_column.push(batch.references(next)[at]);
        }
    }
    let fits_columns = |probes: &Vec<&str>| {
        let chrf =
            |others: &[&str]| textgauge::overlap::chrf(probes, others).map_or(0.0, |s| s.score);
        chrf(&in_column) > 1.5 * chrf(&in_row) + 0.1
    };
    let (given, other) =
        if by_segment { ("refs", "reference_sets") } else { ("reference_sets", "refs") };
    probes.iter().all(fits_columns).then(|| {
        format!(
            "{given} look transposed, since {given}[0][1] and {given}[1][0] each match the other's \
             segment; pass the same lists as {other}, or if they are right, {other}=zip(*{given})"
        )
    })
}
