//! Finds the places where a text marks its answer, in one pass.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};

use crate::phrases::{
    ADVERBS, CHOOSERS, CONDITIONS, DISOWNING, FINAL, NEGATIONS, OR, PRAISE, QUALIFIERS,
    TENTATIVE_VERBS, VERBS,
};
use crate::scan::{
    ends_clause, first_line, has_phrase, is_disbelieved, is_han, is_letter, last_sentence,
    offset_in, strip_last_phrase, strip_phrase, tail,
};

/// How a text marks an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    /// `**18**`
    Bold,
    /// "The answer is 18"
    Statement,
    /// "B is correct"
    Approval,
    /// "Answer: 18", where a whole sentence may follow.
    Label,
    /// `#### 18`
    Hashes,
    /// `\boxed{18}`
    Box,
    /// `<answer>18</answer>`
    Tag,
    /// `"answer": 18`
    Field,
}

/// How surely a mark gives the final answer. A later mark overrides a surer one only as a correction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Weight {
    /// "The answer would be 18"
    Tentative,
    Plain,
    /// "The final answer is 18"
    Final,
    Boxed,
    /// A tag or a field, which a prompt has asked for.
    Requested,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Mark<'a> {
    pub(super) form: Form,
    pub(super) weight: Weight,
    /// Where the mark starts in the text.
    pub(super) start: usize,
    /// All the text after it, which starts with the answer.
    pub(super) rest: &'a str,
}

impl<'a> Mark<'a> {
    /// The mark between the texts `before` and `rest`.
    pub(super) fn new(form: Form, weight: Weight, before: &str, rest: &'a str) -> Self {
        Self { form, weight, start: before.len(), rest }
    }

    /// The mark, but only tentative if its sentence in `text` sets a condition. That takes a search,
    /// so it is left until there are two marks to choose from.
    pub(super) fn weighed_in(self, text: &str) -> Self {
        let weight = if self.is_conditional_in(text) { Weight::Tentative } else { self.weight };
        Self { weight, ..self }
    }

    pub(super) fn is_conditional_in(self, text: &str) -> bool {
        const LONGEST_CONDITION: usize = 120;
        let lead_in = || last_sentence(tail(&text[..self.start], LONGEST_CONDITION));
        self.form == Form::Statement && has_phrase(lead_in(), CONDITIONS)
    }

    /// Whether this only announces the `next` mark, as in "Final answer: The final answer is".
    fn announces(self, next: Self, text: &str) -> bool {
        let is_empty = |gap: &str| {
            let gap = gap.trim_matches([' ', '\n', '\r', '*']);
            ["", "the", "the correct"].iter().any(|words| gap.eq_ignore_ascii_case(words))
        };
        self.form == Form::Label
            && matches!(next.form, Form::Statement | Form::Label)
            && text.get(offset_in(text, self.rest)..next.start).is_some_and(is_empty)
    }
}

/// What a mark is found by.
#[derive(Clone, Copy)]
enum Cue {
    /// The word "answer", without its first letter, whose case varies.
    Answer,
    /// "Option" or "choice", likewise.
    Option,
    FinalResult,
    /// As in "I would choose B".
    Choose,
    Box,
    Hashes,
    /// As in "B is correct".
    IsCorrect,
    ChineseAnswer,
    ChineseChoice,
    /// A model goes on to make up the next question.
    NextQuestion,
}

/// The search is fast while few of these start as ordinary words do.
const CUES: [(&str, Cue); 20] = [
    ("nswer", Cue::Answer),
    ("NSWER", Cue::Answer),
    ("ption", Cue::Option),
    ("hoice", Cue::Option),
    ("\\boxed", Cue::Box),
    ("\\fbox", Cue::Box),
    ("####", Cue::Hashes),
    ("correct", Cue::IsCorrect),
    ("正确", Cue::IsCorrect),
    ("符合题意", Cue::IsCorrect),
    ("inal result", Cue::FinalResult),
    ("choose", Cue::Choose),
    ("答", Cue::ChineseAnswer),
    ("最终结果", Cue::ChineseAnswer),
    ("最終結果", Cue::ChineseAnswer),
    ("选", Cue::ChineseChoice),
    ("選", Cue::ChineseChoice),
    ("\nQ:", Cue::NextQuestion),
    ("\nQuestion:", Cue::NextQuestion),
    ("\n问题:", Cue::NextQuestion),
];

static CUE_FINDER: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let mut builder = AhoCorasick::builder();
    builder.match_kind(MatchKind::LeftmostFirst);
    builder.build(CUES.map(|(text, _)| text)).expect("the cues are few and short")
});

/// The marks of `text` in order, and the part of it that they belong to: all, or what precedes the
/// next question.
pub(super) fn find_marks(text: &str) -> (Vec<Mark<'_>>, &str) {
    let mut marks: Vec<Mark> = Vec::new();
    for found in CUE_FINDER.find_iter(text) {
        let before = &text[..found.start()];
        let after = &text[found.end()..];
        let mark = match CUES[found.pattern()].1 {
            Cue::Answer => before.strip_suffix(['a', 'A']).and_then(|before| {
                let subject =
                    || ends_clause(after).then(|| without_praise(before).unwrap_or(before));
                named(before, after).or_else(|| approved(text, subject()?))
            }),
            Cue::Option => before.strip_suffix(is_letter).and_then(|before| {
                praised(before, after).or_else(|| approved(text, without_praise(before)?))
            }),
            Cue::FinalResult => statement(before, after, Weight::Plain),
            Cue::Choose => strip_last_phrase(before, CHOOSERS)
                .map(|before| Mark::new(Form::Statement, Weight::Tentative, before, after)),
            Cue::Box => Some(Mark::new(Form::Box, Weight::Boxed, before, after)),
            Cue::Hashes => hashes(before, after),
            Cue::IsCorrect if after.starts_with(['?', '吗', '嗎']) => None,
            Cue::IsCorrect => approved(text, before),
            Cue::ChineseAnswer => chinese_answer(before, after),
            Cue::ChineseChoice => chinese_choice(before, after),
            Cue::NextQuestion if marks.is_empty() => None,
            Cue::NextQuestion => {
                for mark in &mut marks {
                    mark.rest = &before[offset_in(text, mark.rest).min(before.len())..];
                }
                return (marks, before);
            }
        };
        let Some(mut mark) = mark else { continue };
        if let Some(label) = marks.pop_if(|last| last.announces(mark, text)) {
            mark = Mark { weight: mark.weight.max(label.weight), rest: mark.rest, ..label };
        }
        marks.push(mark);
    }
    (marks, text)
}

/// `####` before a number or on the last line. Elsewhere it starts a heading of Markdown.
fn hashes<'a>(before: &str, after: &'a str) -> Option<Mark<'a>> {
    // Stopping at the next one keeps a line that is full of them from being searched again and again.
    let line = first_line(after.split('#').next()?);
    let is_last = after[line.len()..].trim_start().is_empty();
    let is_number = line.contains(char::is_numeric) && !line.contains(char::is_alphabetic);
    (is_last || is_number).then(|| Mark::new(Form::Hashes, Weight::Boxed, before, after))
}

/// The mark that the word "answer" makes between `before` and `after`.
fn named<'a>(before: &str, after: &'a str) -> Option<Mark<'a>> {
    let (before, weight) = match strip_last_phrase(before, FINAL) {
        Some(before) => (before, Weight::Final),
        None => (before, Weight::Plain),
    };
    if before.ends_with('<') {
        return Some(Mark::new(Form::Tag, Weight::Requested, before, after.strip_prefix('>')?));
    }
    if before.ends_with(['"', '\''])
        && let Some(rest) = after.strip_prefix(['"', '\''])
    {
        let value = rest.trim_start().strip_prefix(':')?;
        return Some(Mark::new(Form::Field, Weight::Requested, before, value));
    }
    statement(before, after.strip_prefix('s').unwrap_or(after), weight)
}

fn skip_emphasis(text: &str) -> &str {
    text.trim_start_matches([' ', '*', '_', '}'])
}

/// The mark that a noun such as "answer" makes, if a verb or a colon follows it.
fn statement<'a>(before: &str, after: &'a str, weight: Weight) -> Option<Mark<'a>> {
    let lead_in = before.trim_end_matches([' ', '*', '#', '_']);
    if strip_last_phrase(lead_in, DISOWNING).is_some() || is_disbelieved(lead_in) {
        return None;
    }
    let after = skip_emphasis(after);
    let after = strip_phrase(after, QUALIFIERS).map_or(after, skip_emphasis);
    let is_heading =
        after.starts_with(['\n', '\r']) && (lead_in.is_empty() || lead_in.ends_with('\n'));
    let mut mark = if let Some(rest) = strip_phrase(after, VERBS) {
        Mark::new(Form::Statement, weight, before, rest)
    } else if let Some(rest) = strip_phrase(after, TENTATIVE_VERBS) {
        Mark::new(Form::Statement, Weight::Tentative, before, rest)
    } else if after.starts_with([':', '】']) || is_heading {
        Mark::new(Form::Label, weight, before, after.trim_start_matches('】'))
    } else {
        return None;
    };
    loop {
        let next = mark.rest.trim_start_matches([' ', ',']);
        if let Some(rest) = skip_emphasis(next).strip_prefix(':') {
            mark.form = Form::Label;
            // A brace closes a label such as `\text{Answer: }`. Without one, it is the answer.
            let after_brace =
                strip_phrase(rest, &["}", " }"]).filter(|_| tail(before, 32).contains('{'));
            mark.rest =
                strip_phrase(rest, &["** ", "**\n", "**\r"]).or(after_brace).unwrap_or(rest);
        } else if let Some(rest) = strip_phrase(next, ADVERBS).filter(|it| !it.starts_with('.')) {
            mark.rest = rest;
        } else {
            return Some(mark);
        }
    }
}

fn without_praise(before: &str) -> Option<&str> {
    strip_last_phrase(before.trim_end(), PRAISE)
}

/// "The best option is B", around the noun.
fn praised<'a>(before: &str, after: &'a str) -> Option<Mark<'a>> {
    without_praise(before)?;
    statement(before, after.strip_prefix('s').unwrap_or(after), Weight::Plain)
}

/// "B is correct" and A、C正确, where `before` is the part of `text` before the last word.
fn approved<'a>(text: &'a str, before: &str) -> Option<Mark<'a>> {
    let subject = match strip_last_phrase(before, &["is ", "is the ", "是"]) {
        Some(subject) => subject,
        None if text[before.len()..].starts_with(is_han) => before,
        None => return None,
    };
    let letters = subject.trim_end_matches([' ', '*', ')', '选', '项']);
    let lead_in =
        letters.trim_end_matches(|c: char| c.is_ascii_uppercase() || matches!(c, '、' | '和'));
    let has_letters = lead_in.len() < letters.len() && !lead_in.ends_with(is_letter);
    let is_one_of_two = strip_last_phrase(lead_in.trim_end_matches([' ', '(', '*']), OR).is_some();
    (has_letters && !is_one_of_two && !is_disbelieved(lead_in))
        .then(|| Mark::new(Form::Approval, Weight::Tentative, lead_in, &text[lead_in.len()..]))
}

/// 答案是, 答: and 最终结果为, where `after` follows 答 or 结果.
fn chinese_answer<'a>(before: &str, after: &'a str) -> Option<Mark<'a>> {
    match after.strip_prefix('案') {
        Some(after) => named(before, after).or_else(|| bare_letter(before, after)),
        // 解答 heads the working, and not its result.
        None if before.ends_with('解') => None,
        None => statement(before, after, Weight::Plain),
    }
}

/// 故选B and 正确选项是B, where `after` follows 选.
fn chinese_choice<'a>(before: &str, after: &'a str) -> Option<Mark<'a>> {
    if let Some(after) = after.strip_prefix(['项', '項']) {
        return praised(before, after);
    }
    let rest = after.trim_start_matches(['择', '擇', ':', ' ']);
    let rest = strip_phrase(rest, &["选项", "選項"]).unwrap_or(rest);
    // 有人会选A and 选A的同学 tell what others choose.
    let is_of_others =
        before.ends_with(['会', '易']) || rest.trim_start_matches(is_letter).starts_with('的');
    let is_denied = strip_last_phrase(before, NEGATIONS).is_some();
    bare_letter(before, rest).filter(|_| !is_of_others && !is_denied)
}

/// Chinese needs no verb before the letter of an option: 答案B.
fn bare_letter<'a>(before: &str, rest: &'a str) -> Option<Mark<'a>> {
    let next = rest.trim_start_matches([' ', '(', '*', '$']);
    let is_capital = next.starts_with(|c: char| c.is_ascii_uppercase());
    is_capital.then(|| Mark::new(Form::Statement, Weight::Plain, before, rest))
}
