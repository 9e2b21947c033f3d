//! Blocks of reasoning before or amid an answer.

use super::{Residue, control, ends_line, starts_line};

/// How one family of models, or one kind of prompt, marks reasoning.
pub(super) struct Marks {
    pub(super) open: &'static str,
    pub(super) close: &'static str,
    /// Whether the marks are a model's own tokens. Other tags may be the user's XML, and so open a
    /// block only at the very start of a text.
    are_tokens: bool,
}

impl Marks {
    /// What follows the opening mark, if `text` starts with one that it does not merely talk about.
    fn inside<'a>(&self, text: &'a str) -> Option<&'a str> {
        let inside = text.strip_prefix(self.open)?;
        let is_mention = AFTER_MENTIONS.iter().any(|words| inside.starts_with(words));
        (!is_mention).then_some(inside)
    }
}

const fn tokens(open: &'static str, close: &'static str) -> Marks {
    Marks { open, close, are_tokens: true }
}

const fn tags(open: &'static str, close: &'static str) -> Marks {
    Marks { open, close, are_tokens: false }
}

/// The sieve must find each of these.
pub(super) const MARKS: &[Marks] = &[
    // DeepSeek, Qwen, GLM and most others.
    tokens("<think>", "</think>"),
    // Kimi, Magistral, Seed and Command.
    tokens("◁think▷", "◁/think▷"),
    tokens("[THINK]", "[/THINK]"),
    tokens("<seed:think>", "</seed:think>"),
    tokens("<|START_THINKING|>", "<|END_THINKING|>"),
    // Gemma, MedGemma, LongCat and MiniMax.
    tokens("<|channel>thought", "<channel|>"),
    tokens("<unused94>thought", "<unused95>"),
    tokens("<longcat_think>", "</longcat_think>"),
    tokens("<mm:think>", "</mm:think>"),
    // Models that were tuned on OpenThoughts.
    tokens("<|begin_of_thought|>", "<|end_of_thought|>"),
    // gpt-oss, whose answer is the last of its channels.
    tokens("<|channel|>analysis", "<|channel|>final"),
    tokens("<|channel|>commentary", "<|channel|>final"),
    // What prompts ask for.
    tags("<Think>", "</Think>"),
    tags("<THINK>", "</THINK>"),
    tags("<Thinking>", "</Thinking>"),
    tags("<Thought>", "</Thought>"),
    tags("<thinking>", "</thinking>"),
    tags("<thought>", "</thought>"),
    tags("<reasoning>", "</reasoning>"),
    tags("<scratchpad>", "</scratchpad>"),
];

/// Decoded without its special tokens, gpt-oss runs the names of its channels into the text.
pub(super) const BARE_OPENINGS: [&str; 3] = ["analysis", "assistantanalysis", BARE_CLOSE];
const BARE_CLOSE: &str = "assistantfinal";

/// Without that closing word, "analysis" opens a block only if one of the model's usual first words
/// is joined to it, since `analysisResult` may be code.
const BARE_FIRST_WORDS: [&str; 7] = ["We ", "The ", "User ", "Need ", "I ", "Let ", "Let's "];

/// How a sentence about an opening mark goes on, and no reasoning starts.
const AFTER_MENTIONS: [&str; 8] =
    [" is ", " and ", " tag", " token", " block", " opens ", " starts ", " marks "];

pub(super) fn remove(text: &str) -> Option<(String, Residue)> {
    let mut rest = after_lone_close(text).unwrap_or(text);
    while let Some(after) = after_first_block(rest) {
        match after {
            Some(after) => rest = after.trim_start(),
            None => return Some((String::new(), Residue::UNCLOSED_REASONING)),
        }
    }
    // A model may close its block twice, or write the closing mark while it still thinks.
    if rest.len() < text.len() {
        rest = after_lone_close(rest).filter(|after| !after.is_empty()).unwrap_or(rest);
    }
    let answer = without_later_blocks(rest).or((rest.len() < text.len()).then(|| rest.into()))?;
    Some((answer, Residue::REASONING))
}

/// If `text` starts with a block, what follows it, or `Some(None)` if it never closes.
fn after_first_block(mut text: &str) -> Option<Option<&str>> {
    loop {
        text = text.trim_start();
        let opened = |marks: &Marks| Some((marks.inside(text)?, marks.close));
        if let Some((inside, close)) = MARKS.iter().find_map(opened) {
            return Some(inside.split_once(close).map(|(_, after)| after));
        }
        if let Some(inside) = BARE_OPENINGS.iter().find_map(|word| text.strip_prefix(word)) {
            return after_bare_block(text, inside);
        }
        text = &text[control::leading_token(text)?..];
    }
}

fn after_bare_block<'a>(text: &'a str, inside: &str) -> Option<Option<&'a str>> {
    // In prose a space or a punctuation mark follows the word.
    if !inside.starts_with(char::is_alphanumeric) && !text.starts_with(BARE_CLOSE) {
        let (before, after) = text.split_once(BARE_CLOSE)?;
        return (!before.ends_with(' ') || !after.starts_with(' ')).then_some(Some(after));
    }
    match text.split_once(BARE_CLOSE) {
        Some((_, after)) => Some(Some(after)),
        None => BARE_FIRST_WORDS.iter().any(|word| inside.starts_with(word)).then_some(None),
    }
}

/// What follows a closing mark that nothing opened, as when the chat template opens the block in the
/// prompt. Such a mark counts only at the start or the end of a line, and outside a code fence.
fn after_lone_close(text: &str) -> Option<&str> {
    MARKS.iter().filter(|marks| text.contains(marks.close)).find_map(|marks| {
        // The user's XML may open with attributes. Some marks share their closing one.
        let openings = MARKS.iter().filter(|other| other.close == marks.close);
        let opened_at = openings.filter_map(|it| text.find(it.open.trim_end_matches('>'))).min();
        let unopened = &text[..opened_at.unwrap_or(text.len())];
        let mut fences = Fences::of(text);
        unopened.match_indices(marks.close).find_map(|(at, close)| {
            let after = &text[at + close.len()..];
            let is_at_edge = starts_line(&text[..at]) || ends_line(after);
            (is_at_edge && !fences.surround(at)).then(|| after.trim_start())
        })
    })
}

/// Some models think again between the parts of an answer. Such a block starts a line, and closes.
fn without_later_blocks(text: &str) -> Option<String> {
    let is_used = |marks: &&Marks| marks.are_tokens && text.contains(marks.open);
    let marks = MARKS.iter().find(is_used)?;
    let mut kept = String::new();
    let mut copied = 0;
    let mut fences = Fences::of(text);
    for (at, _) in text.match_indices(marks.open) {
        if at < copied || !starts_line(&text[..at]) || fences.surround(at) {
            continue;
        }
        let Some(inside) = marks.inside(&text[at..]) else { continue };
        let Some((_, after)) = inside.split_once(marks.close) else { break };
        kept.push_str(&text[copied..at]);
        copied = text.len() - after.trim_start().len();
    }
    kept.push_str(&text[copied..]);
    (copied > 0).then(|| kept.trim_end().into())
}

/// Counts Markdown's code fences from the start of a text, as far as it has been asked.
struct Fences<'a> {
    text: &'a str,
    last: Option<usize>,
    counted_to: usize,
    count: usize,
}

impl<'a> Fences<'a> {
    fn of(text: &'a str) -> Self {
        Self { text, last: text.rfind("```"), counted_to: 0, count: 0 }
    }

    /// Whether the byte `at`, which is past any asked about before, lies between two fences.
    fn surround(&mut self, at: usize) -> bool {
        self.count += self.text[self.counted_to..at].matches("```").count();
        self.counted_to = at;
        self.count % 2 == 1 && self.last > Some(at)
    }
}
