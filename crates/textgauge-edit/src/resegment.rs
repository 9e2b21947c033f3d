//! Cuts one long hypothesis into the segments of its reference.

use std::cmp::Reverse;
use std::ops::{Range, RangeInclusive};

use textgauge_core::{Error, MAX_SEGMENT_BYTES, Result, paced};
use textgauge_text::{CharClass, Normalizer, Tokenizer, Tokens, is_space};
use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

use crate::Op;
use crate::alignment::{Rule, positions};
use crate::symbols::Scratch;

/// How many words a cut may move to reach a punctuation mark. This also bounds the time for one cut.
const FURTHEST_MOVE: usize = 50;

/// How far a closing bracket is looked for, in characters. This keeps the time linear.
const LONGEST_ASIDE: usize = 400;

const BRACKETS: [(char, char); 5] =
    [('(', ')'), ('[', ']'), ('<', '>'), ('（', '）'), ('［', '］')];
const SENTENCE_ENDS: [char; 13] =
    ['.', '?', '!', '…', '。', '？', '！', '．', '।', '؟', '۔', '።', '။'];
const CLAUSE_ENDS: [char; 9] = [',', ';', ':', '，', '、', '；', '：', '،', '؛'];

/// Cuts `hypothesis` into one piece for each of the `references`, so that the word errors of all
/// pieces add up to the fewest possible (Matusov et al., 2005).
///
/// Words are compared without their case, and each character of a script without spaces is a word.
/// Where neighbouring cuts cost the same, one after a sentence or a clause wins. The pieces are
/// trimmed, and otherwise as they were. Memory grows with the lengths, and not with their product.
///
/// ```
/// let references = ["Good morning.", "Shall we begin?"];
/// let pieces = textgauge_edit::resegment("good morning all. So shall we start?", &references)?;
/// assert_eq!(pieces, ["good morning all.", "So shall we start?"]);
/// # Ok::<(), textgauge_edit::Error>(())
/// ```
///
/// # Errors
/// If there is no reference, or the texts are past the limits of an alignment.
pub fn resegment<'a>(hypothesis: &'a str, references: &[impl AsRef<str>]) -> Result<Vec<&'a str>> {
    resegment_by(hypothesis, references, str::to_owned)
}

/// As [`resegment`], where each word is compared as the words that `clean` makes of it. A word, or
/// an aside in brackets, of which that leaves nothing costs nothing, and stays whole with the word
/// before it.
///
/// # Errors
/// If there is no reference, or the texts are past the limits of an alignment.
pub fn resegment_by<'a>(
    hypothesis: &'a str,
    references: &[impl AsRef<str>],
    clean: impl Fn(&str) -> String,
) -> Result<Vec<&'a str>> {
    if references.is_empty() {
        return Err(Error::input("there are no reference segments to cut the hypothesis into"));
    }
    let mut tokens = Tokens::default();
    let mut reference = Words::default();
    let mut ends = Vec::new();
    for segment in paced(references.iter()) {
        reference.append(segment.as_ref(), &clean, &mut tokens)?;
        ends.push(reference.keys.len());
    }
    let mut words = Words::default();
    words.append(hypothesis, &clean, &mut tokens)?;

    let mut ops = Vec::new();
    Scratch::with(|scratch| {
        let (pair, work) = scratch.tokens(&reference.keys, &words.keys);
        Rule::RAPIDFUZZ.align(pair, work, &mut ops)
    })?;

    let offset = |cut: usize| words.starts.get(cut).copied().unwrap_or(hypothesis.len());
    let cuts = cuts_along(&ops, &ends, |cut| Pause::at(hypothesis, offset(cut)));
    let mut start = 0;
    let piece = |cut| {
        let end = offset(cut);
        hypothesis[std::mem::replace(&mut start, end)..end].trim_matches(is_space)
    };
    Ok(cuts.into_iter().map(piece).collect())
}

#[derive(Default)]
struct Words {
    /// The form in which each is compared.
    keys: Vec<String>,
    /// Where each starts in its text. Those that cleaning made of one word share its start.
    starts: Vec<usize>,
}

impl Words {
    fn append(
        &mut self,
        text: &str,
        clean: impl Fn(&str) -> String,
        tokens: &mut Tokens,
    ) -> Result<()> {
        const CASE_BLIND: Normalizer = Normalizer { nfc: true, lowercase: true };
        Error::check_limit("the number of bytes in a text", text.len(), MAX_SEGMENT_BYTES)?;
        Tokenizer::Mixed.split(text, tokens);
        let mut buffer = String::new();
        let mut parts = Tokens::default();
        let mut aside_end = 0;
        for span in paced(tokens.spans()) {
            let mut word = span.clone();
            if word.start < aside_end {
                continue;
            }
            if let Some(aside) = aside_from(text, span.clone())
                && clean(&text[aside.clone()]).trim().is_empty()
            {
                word.end = aside.start;
                aside_end = aside.end;
            }
            let cleaned = clean(&text[word]);
            Tokenizer::Mixed.split(&cleaned, &mut parts);
            for part in parts.spans() {
                self.keys.push(CASE_BLIND.apply(&cleaned[part.clone()], &mut buffer).into());
                self.starts.push(span.start);
            }
        }
        Ok(())
    }
}

/// The bytes of `text` from a bracket in its `word` to the closing one, if that is in a later word.
fn aside_from(text: &str, word: Range<usize>) -> Option<Range<usize>> {
    let opening =
        |(at, c)| BRACKETS.iter().find(|pair| pair.0 == c).map(|&(_, closer)| (at, closer));
    let (at, closer) = text[word.clone()].char_indices().rev().find_map(opening)?;
    let start = word.start + at;
    let (len, _) = text[start..].char_indices().take(LONGEST_ASIDE).find(|&(_, c)| c == closer)?;
    let end = start + len + closer.len_utf8();
    (end > word.end).then_some(start..end)
}

/// How many words of each side lie before some point of the alignment.
#[derive(Clone, Copy, Default)]
struct Point {
    reference: usize,
    hypothesis: usize,
}

/// For each of the reference's `ends`, how many words of the hypothesis lie before its cut.
fn cuts_along(ops: &[Op], ends: &[usize], pause: impl Fn(usize) -> Pause) -> Vec<usize> {
    let last = Point {
        reference: ends.last().copied().unwrap_or_default(),
        hypothesis: ops.iter().filter(|op| op.takes_target()).count(),
    };
    let mut matches = positions(ops)
        .filter(|(op, ..)| *op == Op::Match)
        .map(|(_, reference, hypothesis)| Point { reference, hypothesis })
        .peekable();
    let mut cuts = Vec::with_capacity(ends.len());
    // The point after the latest match or cut.
    let mut start = Point::default();
    let mut previous_end = 0;
    for &end in ends {
        while let Some(matched) = matches.next_if(|matched| matched.reference < end) {
            start = Point { reference: matched.reference + 1, hypothesis: matched.hypothesis + 1 };
        }
        let cut = if end == last.reference {
            last.hypothesis
        } else if end == previous_end {
            // An empty reference gets no words.
            start.hypothesis
        } else {
            Gap { start, end: matches.peek().copied().unwrap_or(last) }.best_cut(end, &pause)
        };
        cuts.push(cut);
        start = Point { reference: end, hypothesis: cut };
        previous_end = end;
    }
    cuts
}

/// A stretch of the alignment in which no words match. It costs as much as its longer side has
/// words, and it makes no difference which of those go without a partner.
struct Gap {
    start: Point,
    end: Point,
}

impl Gap {
    /// Where to cut the hypothesis, for a segment that ends after so many words of the `reference`.
    fn best_cut(&self, reference: usize, pause: impl Fn(usize) -> Pause) -> usize {
        let even = self.proportional_cut(reference);
        let cheapest = self.cheapest_cuts(reference);
        let first = even.saturating_sub(FURTHEST_MOVE).max(*cheapest.start());
        let last = (even + FURTHEST_MOVE).min(*cheapest.end());
        let merit = |&cut: &usize| (pause(cut), Reverse(cut.abs_diff(even)));
        (first..=last).max_by_key(merit).unwrap_or(even)
    }

    /// From pairing off the words before the cut to pairing off those after it.
    fn cheapest_cuts(&self, reference: usize) -> RangeInclusive<usize> {
        let forwards = self.start.hypothesis + (reference - self.start.reference);
        let backwards = self.end.hypothesis.saturating_sub(self.end.reference - reference);
        let first = forwards.min(backwards).max(self.start.hypothesis);
        let last = forwards.max(backwards).min(self.end.hypothesis);
        first..=last
    }

    /// The cut that divides both sides alike. Words that have no counterpart at all go before it.
    fn proportional_cut(&self, reference: usize) -> usize {
        let before = (reference - self.start.reference) as u64;
        let all = (self.end.reference - self.start.reference) as u64;
        let words = (self.end.hypothesis - self.start.hypothesis) as u64;
        self.start.hypothesis + (words * before).checked_div(all).unwrap_or(words) as usize
    }
}

/// How well a place in a text suits the end of a segment, from worst to best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Pause {
    /// Chinese punctuation is a word of its own, but belongs to what precedes it.
    BeforePunctuation,
    None,
    Clause,
    Sentence,
}

impl Pause {
    fn at(text: &str, offset: usize) -> Self {
        // Enough to look past the spaces, quotes and brackets after a full stop.
        const LOOK_BACK: usize = 8;
        let (before, after) = text.split_at(offset);
        let is_attached = !before.ends_with(is_space);
        let ends_something = |c| SENTENCE_ENDS.contains(&c) || CLAUSE_ENDS.contains(&c);
        if after.starts_with(|c| ends_something(c) || (is_attached && closes(c))) {
            return Self::BeforePunctuation;
        }
        let is_passed = |c: &char| is_space(*c) || closes(*c) || matches!(c, '"' | '\'');
        match before.chars().rev().take(LOOK_BACK).find(|c| !is_passed(c)) {
            Some(last) if SENTENCE_ENDS.contains(&last) => Self::Sentence,
            Some(last) if CLAUSE_ENDS.contains(&last) => Self::Clause,
            _ => Self::None,
        }
    }
}

/// Whether `c` is a closing bracket or quote.
fn closes(c: char) -> bool {
    use GeneralCategory::{ClosePunctuation, FinalPunctuation};
    CharClass::of(c).contains(CharClass::PUNCTUATION)
        && matches!(c.general_category(), ClosePunctuation | FinalPunctuation)
}
