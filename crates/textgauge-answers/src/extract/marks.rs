//! Finds the places where a text marks its answer, in one pass.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};

use crate::scan::{
    first_line, has_phrase, head, is_letter, last_sentence, offset_in, strip_last_phrase,
    strip_phrase, tail,
};

/// How a text marks an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    /// `**18**`
    Bold,
    /// "The answer is 18"
    Statement,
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
    /// "If so, the answer would be 18"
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

/// What a mark is found by.
#[derive(Clone, Copy)]
enum Cue {
    /// The word "answer", without the letter whose case varies.
    Answer,
    /// "Option" or "choice", likewise.
    Option,
    Box,
    Hashes,
    /// "B is correct"
    IsCorrect,
    ChineseAnswer,
    ChineseChoice,
    /// A model that goes on to make up the next question.
    NextQuestion,
}

const CUES: [(&str, Cue); 20] = [
    ("nswer", Cue::Answer),
    ("NSWER", Cue::Answer),
    ("ption is", Cue::Option),
    ("ption:", Cue::Option),
    ("hoice is", Cue::Option),
    ("hoice:", Cue::Option),
    ("\\boxed", Cue::Box),
    ("\\fbox", Cue::Box),
    ("####", Cue::Hashes),
    ("is correct", Cue::IsCorrect),
    ("is the correct", Cue::IsCorrect),
    ("is the best", Cue::IsCorrect),
    ("正确", Cue::IsCorrect),
    ("答", Cue::ChineseAnswer),
    ("最终结果", Cue::ChineseAnswer),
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

/// What may stand between "answer" and its verb.
const QUALIFIERS: &[&str] = &[
    "choice",
    "option",
    "here",
    "to this question",
    "to the question",
    "to your question",
    "to this problem",
    "to the problem",
    "(s)",
];
const VERBS: &[&str] = &[
    "is",
    "are",
    "=",
    "should be",
    "must be",
    "will be",
    "has to be",
    "seems to be",
    "appears to be",
    "remains",
    "是",
    "为",
    "為",
    "就是",
    "即为",
    "应该是",
    "應該是",
    "应该为",
    "应为",
    "應為",
    "应是",
    "应选",
    "应该选",
    "选择",
    "选",
    "選",
    "等于",
];
const TENTATIVE_VERBS: &[&str] =
    &["would be", "could be", "might be", "may be", "can be", "可能是", "可能为"];
/// What may stand between the verb and the answer.
const ADVERBS: &[&str] = &[
    "therefore",
    "thus",
    "then",
    "indeed",
    "actually",
    "still",
    "simply",
    "just",
    "clearly",
    "definitely",
    "probably",
    "most likely",
    "likely",
    "either",
    "both",
    "approximately",
    "about",
    "exactly",
    "equal to",
    "大约",
    "约为",
    "约",
];
const CONDITIONS: &[&str] =
    &["if", "whether", "suppose", "assume", "assuming", "如果", "假设", "若"];
/// What makes a statement one about a wrong answer.
const DENIALS: &[&str] = &["wrong", "incorrect", "previous", "错误", "错误的", "不"];

/// The marks of `text` in order, and the part of it that they belong to: all, or what precedes the
/// next question.
pub(super) fn find_marks(text: &str) -> (Vec<Mark<'_>>, &str) {
    let mut marks = Vec::new();
    for found in CUE_FINDER.find_iter(text) {
        let before = &text[..found.start()];
        let after = &text[found.end()..];
        let mark = |form, weight, rest| Mark { form, weight, start: found.start(), rest };
        marks.extend(match CUES[found.pattern()].1 {
            Cue::Answer => before.strip_suffix(['a', 'A']).and_then(|before| named(before, after)),
            Cue::Option => chosen_option(text, found.start()),
            Cue::Box => Some(mark(Form::Box, Weight::Boxed, after)),
            Cue::Hashes => {
                (!after.starts_with('#')).then(|| mark(Form::Hashes, Weight::Boxed, after))
            }
            Cue::IsCorrect => approved_option(text, before),
            Cue::ChineseAnswer => chinese_answer(before, after),
            Cue::ChineseChoice => chinese_choice(before, after),
            Cue::NextQuestion if marks.is_empty() => None,
            Cue::NextQuestion => {
                for mark in &mut marks {
                    let mark: &mut Mark = mark;
                    mark.rest = &before[offset_in(text, mark.rest).min(before.len())..];
                }
                return (marks, before);
            }
        });
    }
    (marks, text)
}

/// The mark that the word "answer" makes between `before` and `after`.
fn named<'a>(before: &str, after: &'a str) -> Option<Mark<'a>> {
    let unqualified =
        strip_last_phrase(before, &["final ", "final_", "final", "最终", "最終", "最后"]);
    let before = unqualified.unwrap_or(before);
    let requested =
        |form, rest| Mark { form, weight: Weight::Requested, start: before.len(), rest };
    if before.ends_with('<') {
        return after.strip_prefix('>').map(|rest| requested(Form::Tag, rest));
    }
    if before.ends_with(['"', '\''])
        && let Some(rest) = after.strip_prefix(['"', '\''])
    {
        return rest.trim_start().strip_prefix(':').map(|rest| requested(Form::Field, rest));
    }
    if before.ends_with(is_letter) {
        return None;
    }
    let weight = if unqualified.is_some() { Weight::Final } else { Weight::Plain };
    statement(before, after.strip_prefix('s').unwrap_or(after), weight)
}

fn skip_emphasis(text: &str) -> &str {
    text.trim_start_matches([' ', '*', '_', '}'])
}

/// The mark that a noun such as "answer" makes, if a verb or a colon follows it.
fn statement<'a>(before: &str, after: &'a str, mut weight: Weight) -> Option<Mark<'a>> {
    let lead_in = before.trim_end_matches([' ', '*', '#', '_']);
    if strip_last_phrase(lead_in, DENIALS).is_some() {
        return None;
    }
    let after = skip_emphasis(after);
    let after = strip_phrase(after, QUALIFIERS).map_or(after, skip_emphasis);
    let is_heading = || lead_in.is_empty() || lead_in.ends_with('\n');
    let (mut form, mut rest) = if let Some(rest) = strip_phrase(after, VERBS) {
        (Form::Statement, rest)
    } else if let Some(rest) = strip_phrase(after, TENTATIVE_VERBS) {
        weight = Weight::Tentative;
        (Form::Statement, rest)
    } else if after.starts_with([':', '】']) || after.starts_with(['\n', '\r']) && is_heading() {
        (Form::Label, after.trim_start_matches('】'))
    } else {
        return None;
    };
    loop {
        let next = rest.trim_start_matches([' ', ',']);
        if let Some(after_colon) = skip_emphasis(next).strip_prefix(':') {
            form = Form::Label;
            // Bold marks that touch the colon close the label, and do not open the answer.
            rest = after_colon
                .strip_prefix("** ")
                .or(after_colon.strip_prefix("**\n"))
                .unwrap_or(after_colon);
            rest = rest.strip_prefix(" }").or(rest.strip_prefix('}')).unwrap_or(rest);
        } else if let Some(after_adverb) =
            strip_phrase(next, ADVERBS).filter(|it| !it.starts_with('.'))
        {
            rest = after_adverb;
        } else {
            break;
        }
    }
    Some(Mark { form, weight, start: before.len(), rest })
}

impl Mark<'_> {
    /// The weight, once the sentence that leads to the mark in `text` is known to set no condition.
    pub(super) fn weight_in(&self, text: &str) -> Weight {
        const LONGEST_CONDITION: usize = 120;
        let is_conditional =
            || has_phrase(last_sentence(tail(&text[..self.start], LONGEST_CONDITION)), CONDITIONS);
        if self.form == Form::Statement && is_conditional() {
            Weight::Tentative
        } else {
            self.weight
        }
    }

    /// Whether `####` gives an answer here, and is no heading of Markdown.
    pub(super) fn ends_text_or_is_number(&self) -> bool {
        let line = first_line(head(self.rest, 200));
        self.rest[line.len()..].trim_start().is_empty() || !line.contains(char::is_alphabetic)
    }
}

/// "The correct option is B", where `at` is within the noun.
fn chosen_option(text: &str, at: usize) -> Option<Mark<'_>> {
    let before = text[..at].strip_suffix(['o', 'O', 'c', 'C'])?;
    let praise = ["correct", "right", "best", "closest", "appropriate", "likely", "final", "my"];
    strip_last_phrase(before.trim_end(), &praise)?;
    statement(before, text[at..].trim_start_matches(is_letter), Weight::Plain)
}

/// "Option B is correct", where `before` ends with the letter.
fn approved_option<'a>(text: &'a str, before: &str) -> Option<Mark<'a>> {
    let before = strip_last_phrase(before, &["是", "选项", "项", "说法"]).unwrap_or(before);
    let label = before.trim_end_matches([' ', '*', ')']);
    let lead_in = label.trim_end_matches(|c: char| c.is_ascii_uppercase());
    let is_letter_alone =
        (1..=4).contains(&(label.len() - lead_in.len())) && !lead_in.ends_with(is_letter);
    // The whole of a list counts, as in "A and C".
    let is_listed = |c: char| c.is_ascii_uppercase() || matches!(c, '、' | '和');
    let start = lead_in.len() - split_tail_len(tail(lead_in, 40), is_listed);
    is_letter_alone.then(|| Mark {
        form: Form::Statement,
        weight: Weight::Tentative,
        start,
        rest: &text[start..],
    })
}

fn split_tail_len(text: &str, wanted: impl Fn(char) -> bool) -> usize {
    text.len() - text.trim_end_matches(wanted).len()
}

/// 答案是, 答: and 最终结果为, where `after` follows 答 or 结果.
fn chinese_answer<'a>(before: &str, after: &'a str) -> Option<Mark<'a>> {
    match after.strip_prefix('案') {
        Some(after) => named(before.trim_end_matches(is_letter), after).or_else(|| {
            // The verb may be left out before a letter: 答案B.
            let is_letter_next = after.trim_start().starts_with(|c: char| c.is_ascii_uppercase());
            is_letter_next.then_some(Mark {
                form: Form::Statement,
                weight: Weight::Plain,
                start: before.len(),
                rest: after,
            })
        }),
        // 解答 heads the working, and not its result.
        None if before.ends_with('解') => None,
        None => statement(before, after, Weight::Plain),
    }
}

/// 故选B and 正确选项是B, where `after` follows 选.
fn chinese_choice<'a>(before: &str, after: &'a str) -> Option<Mark<'a>> {
    if let Some(after) = after.strip_prefix(['项', '項']) {
        strip_last_phrase(before, &["正确", "正确的", "正確", "正確的", "最佳", "合适的"])?;
        return statement(before, after, Weight::Plain);
    }
    let rest = after.trim_start_matches(['择', '擇']).trim_start_matches([':', ' ']);
    let is_denied =
        strip_last_phrase(before, &["不", "不能", "不应", "不应该", "误", "错"]).is_some();
    let names_letter =
        rest.trim_start_matches(['(', '*', '$']).starts_with(|c: char| c.is_ascii_uppercase());
    let mark = Mark { form: Form::Statement, weight: Weight::Plain, start: before.len(), rest };
    (!is_denied && (names_letter || rest.starts_with("选项"))).then_some(mark)
}
