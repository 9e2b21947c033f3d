//! Mistakes that have the right types and lengths, so that only the text shows them.

use std::ops::Range;
use std::path::Path;

use crate::io::are_parts_of_one_text;
use crate::{Batch, Warning, warning};

/// How many segments are looked at.
const SAMPLE: usize = 8;

/// A likely mistake in how a batch was put together. It is a guess, so it changes no score.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mistake {
    /// The texts of the only segment are the names of files.
    FileNames,
    /// The references of the segment at this index are the words of one sentence.
    TokenLists(usize),
    /// The reference of the segment at this index is a list that was turned into a string.
    PrintedLists(usize),
    /// The references of the segment at this index are the sentences of one text.
    Parts(usize),
    /// N segments have N references each, and those match far better when transposed.
    Transposed,
}

impl Mistake {
    /// The first mistake that the opening segments show, going by the first system.
    ///
    /// ```
    /// use textgauge::{Batch, Mistake};
    ///
    /// let batch = Batch::pair(&["the ferry leaves"], &[["the", "ferry", "departs"]])?;
    /// assert_eq!(Mistake::find(&batch), Some(Mistake::TokenLists(0)));
    /// # Ok::<(), textgauge::Error>(())
    /// ```
    pub fn find(batch: &Batch) -> Option<Self> {
        if batch.systems() == 0 || batch.is_empty() || batch.references(0).is_empty() {
            return None;
        }
        if batch.len() == 1 && are_file_names(batch.texts(0)) {
            return Some(Self::FileNames);
        }
        token_lists(batch)
            .map(Self::TokenLists)
            .or_else(|| is_transposed(batch).then_some(Self::Transposed))
            .or_else(|| printed_lists(batch).map(Self::PrintedLists))
            .or_else(|| parts(batch).map(Self::Parts))
    }

    /// What seems wrong, and the remedy.
    pub fn warning(self) -> Warning {
        match self {
            Self::FileNames => warning!(
                Input,
                "the hypothesis and the reference name files, and the names were scored; read the \
                 files first"
            ),
            Self::TokenLists(_) => warning!(
                Input,
                "the references look like lists of tokens, each of which counts as a whole \
                 reference; join the tokens of a sentence with spaces"
            ),
            Self::PrintedLists(_) => warning!(
                Input,
                "the references look like lists that were turned into strings, and were scored \
                 with their brackets and quotes; give each as a list"
            ),
            Self::Parts(_) => warning!(
                Input,
                "the references look like the parts of one text, each of which counts as a whole \
                 reference; join them, unless they are alternatives"
            ),
            Self::Transposed => warning!(
                Input,
                "the references look transposed, as they match the hypotheses of other segments \
                 better; give one list for each segment, and not one for each reference file"
            ),
        }
    }
}

fn sample(batch: &Batch) -> Range<usize> {
    0..batch.len().min(SAMPLE)
}

fn are_file_names(texts: &[&str]) -> bool {
    // Asking the system takes longer than a score, so a text must first look like a name.
    let has_extension = |text: &&str| {
        let last = text.bytes().rev().take(9).position(|byte| !byte.is_ascii_alphanumeric());
        last.is_some_and(|len| len > 0 && text.as_bytes()[text.len() - 1 - len] == b'.')
    };
    texts.iter().all(has_extension) && texts.iter().all(|text| Path::new(text).is_file())
}

/// The first segment whose references are tokens, if most in the sample are so.
///
/// Short answers are single words too, but a hypothesis seldom holds several alternatives.
fn token_lists(batch: &Batch) -> Option<usize> {
    let sample = sample(batch);
    let references = sample.clone().flat_map(|at| batch.references(at));
    let is_token = |text: &&str| !text.trim().contains(char::is_whitespace);
    if references.clone().count() <= 2 * sample.len() || !references.into_iter().all(is_token) {
        return None;
    }
    let is_suspect = |&at: &usize| holds_several(batch.hypotheses(at)[0], batch.references(at));
    let suspects: Vec<_> = sample.clone().filter(is_suspect).collect();
    (2 * suspects.len() > sample.len()).then(|| suspects[0])
}

/// Whether `hypothesis` holds two of `tokens`, neither of which is a part of the other.
fn holds_several(hypothesis: &str, tokens: &[&str]) -> bool {
    let is_held = |token: &&str| match token.is_ascii() {
        true => hypothesis.split(|c: char| !c.is_alphanumeric()).any(|word| word == *token),
        false => hypothesis.contains(*token),
    };
    let tokens = tokens.iter().copied().take(4 * SAMPLE);
    let held: Vec<_> = tokens.filter(|token| !token.is_empty()).filter(is_held).collect();
    held.iter().any(|a| held.iter().any(|b| !a.contains(b) && !b.contains(a)))
}

/// The first segment whose only reference is a printed list, unless answers are meant to look so.
fn printed_lists(batch: &Batch) -> Option<usize> {
    let is_printed =
        |text: &str| (text.starts_with("['") || text.starts_with("[\"")) && text.ends_with(']');
    let first =
        sample(batch).find(|&at| matches!(batch.references(at), [only] if is_printed(only)))?;
    sample(batch).all(|at| !is_printed(batch.hypotheses(at)[0])).then_some(first)
}

/// The first segment whose references follow one another, if most in the sample do.
fn parts(batch: &Batch) -> Option<usize> {
    let is_suspect = |&at: &usize| {
        let hypothesis = batch.hypotheses(at)[0];
        let references = batch.references(at);
        // Lengths rule out nearly all alternatives, at a small part of the cost of counting words.
        references.len() > 1
            && references.iter().all(|text| 4 * text.len() < 3 * hypothesis.len())
            && are_parts_of_one_text(hypothesis, references.iter().copied())
    };
    let suspects: Vec<_> = sample(batch).filter(is_suspect).collect();
    (2 * suspects.len() > sample(batch).len()).then(|| suspects[0])
}

#[cfg(feature = "overlap")]
fn is_transposed(batch: &Batch) -> bool {
    let count = batch.len();
    if count < 2 || (0..count).any(|at| batch.references(at).len() != count) {
        return false;
    }
    // A segment's hypothesis and its reference on the diagonal are each compared with another
    // reference: one from the same row, and one from the same column.
    let [mut hypotheses, mut diagonal, mut in_row, mut in_column] = [const { Vec::new() }; 4];
    for at in sample(batch) {
        let next = (at + 1) % count;
        if batch.references(at) != batch.references(next) {
            hypotheses.push(batch.hypotheses(at)[0]);
            diagonal.push(batch.references(at)[at]);
            in_row.push(batch.references(at)[next]);
            in_column.push(batch.references(next)[at]);
        }
    }
    [hypotheses, diagonal].iter().all(|texts| {
        let chrf = |others: &[&str]| crate::overlap::chrf(texts, others).map_or(0.0, |it| it.score);
        chrf(&in_column) > 1.5 * chrf(&in_row) + 0.1
    })
}

/// It takes chrF to tell.
#[cfg(not(feature = "overlap"))]
fn is_transposed(_: &Batch) -> bool {
    false
}
