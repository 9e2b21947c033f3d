//! The tokens that NLTK's `word_tokenize` gives for one sentence.
//!
//! Each step puts spaces around one kind of mark, and sees the spaces of the steps before.

use textgauge_text::{Tokenizer, Tokens, is_space};

use super::is_word_character;

/// Words that are cut in two, and the length of the first part.
const FUSED: [(&str, usize); 10] = [
    ("cannot", 3),
    ("d'ye", 1),
    ("gimme", 3),
    ("gonna", 3),
    ("gotta", 3),
    ("lemme", 3),
    ("more'n", 4),
    ("wanna", 3),
    ("'tis", 2),
    ("'twas", 2),
];

pub(super) fn split(text: &str, tokens: &mut Tokens) {
    let mut text = format!("{text} ");
    open_quotes(&mut text);
    detach_punctuation(&mut text);
    close_quotes(&mut text);
    cut_fused_words(&mut text);
    Tokenizer::Whitespace.split(&text, tokens);
}

/// At each of the `marks`, shows `rule` the text before it and from it on. Where that gives a length,
/// `write` appends what replaces so much of the text.
fn rewrite(
    text: &mut String,
    marks: &[char],
    rule: impl Fn(&str, &str) -> Option<usize>,
    write: impl Fn(&str, &mut String),
) {
    let (mut rewritten, mut copied) = (String::new(), 0);
    for (at, _) in text.match_indices(marks) {
        if at >= copied
            && let Some(len) = rule(&text[..at], &text[at..])
        {
            rewritten.push_str(&text[copied..at]);
            write(&text[at..at + len], &mut rewritten);
            copied = at + len;
        }
    }
    if copied > 0 {
        *text = rewritten + &text[copied..];
    }
}

/// Sets what `rule` finds between spaces.
fn detach(text: &mut String, marks: &[char], rule: impl Fn(&str, &str) -> Option<usize>) {
    rewrite(text, marks, rule, |found, into| into.extend([" ", found, " "]));
}

/// The length of the first of `starts` that `rest` has, in any case.
fn starts_with(rest: &str, starts: &[&str]) -> Option<usize> {
    let has =
        |start: &&&str| rest.get(..start.len()).is_some_and(|s| s.eq_ignore_ascii_case(start));
    starts.iter().find(has).map(|start| start.len())
}

fn one(_: &str, rest: &str) -> Option<usize> {
    rest.chars().next().map(char::len_utf8)
}

fn open_quotes(text: &mut String) {
    detach(text, &['«', '“', '‘', '„'], one);
    detach(text, &['`'], |_, rest| starts_with(rest, &["``", "`"]));
    if text.starts_with('"') {
        text.replace_range(..1, "`` ");
    }
    let opens = |before: &str, rest: &str| {
        starts_with(rest, &["\"", "''"]).filter(|_| before.ends_with([' ', '(', '[', '{', '<']))
    };
    rewrite(text, &['"', '\''], opens, |_, into| into.push_str(" `` "));
    let opens = |before: &str, rest: &str| {
        let word = rest[1..].split(|c| !is_word_character(c)).next()?;
        let clitics = ["re", "ve", "ll", "m", "t", "s", "d", "n"];
        let is_clitic = clitics.iter().any(|clitic| clitic.eq_ignore_ascii_case(word));
        (!word.is_empty() && !is_clitic && !before.ends_with(is_word_character)).then_some(1)
    };
    rewrite(text, &['\''], opens, |_, into| into.push_str("' "));
}

fn detach_punctuation(text: &mut String) {
    // Only the sentence's last full stop comes off.
    let closers = [']', ')', '}', '>', '"', '\'', '»', '”', '’', ' '];
    let sentence = text.trim_end_matches(is_space).trim_end_matches(closers);
    if let Some(before) = sentence.strip_suffix('.').filter(|before| !before.ends_with('.')) {
        let at = before.len();
        text.replace_range(at..=at, " . ");
    }
    let last_detached = std::cell::Cell::new(None);
    detach(text, &[':', ','], |before, rest| {
        // NLTK's pattern uses up the character after a mark, even if that is another.
        let is_used_up = last_detached.take().is_some_and(|at| at + 1 == before.len());
        let is_apart = !is_used_up && !rest[1..].starts_with(|c: char| c.is_ascii_digit());
        last_detached.set(is_apart.then_some(before.len()));
        is_apart.then_some(1)
    });
    detach(text, &['.'], |_, rest| rest.find(|c| c != '.').filter(|&dots| dots > 1));
    detach(text, &[';', '@', '#', '$', '%', '&', '‒', '–', '—', '―', '?', '!'], one);
    let end = text.len();
    detach(text, &['\''], |before, rest| {
        (rest.starts_with("' ") && !before.ends_with('\'') && before.len() + 2 < end).then_some(1)
    });
    detach(text, &['*', '[', ']', '(', ')', '{', '}', '<', '>'], one);
    detach(text, &['-'], |_, rest| starts_with(rest, &["--"]));
}

fn close_quotes(text: &mut String) {
    detach(text, &['»', '”', '’'], one);
    let closes = |_: &str, rest: &str| starts_with(rest, &["''", "\""]);
    rewrite(text, &['\'', '"'], closes, |_, into| into.push_str(" '' "));
    let short = ["'s", "'S", "'m", "'M", "'d", "'D", "'"];
    let long = ["'ll", "'LL", "'re", "'RE", "'ve", "'VE", "n't", "N'T"];
    for (marks, clitics) in [(&['\''][..], &short[..]), (&['\'', 'n', 'N'], &long)] {
        detach(text, marks, |before, rest| {
            let ends_word = |clitic: &&&str| {
                rest.strip_prefix(**clitic).is_some_and(|t| t.starts_with(is_space))
            };
            clitics
                .iter()
                .find(ends_word)
                .filter(|_| !before.ends_with('\''))
                .map(|clitic| clitic.len())
        });
    }
}

fn cut_fused_words(text: &mut String) {
    let is_whole = |before: &str, rest: &str, word: &str| {
        let after = &rest[starts_with(rest, &[word])?..];
        let ends = if word == "wanna" {
            after.starts_with(is_space)
        } else {
            !after.starts_with(is_word_character)
        };
        (ends && !before.ends_with(is_word_character)).then_some(word.len())
    };
    let lower = text.to_ascii_lowercase();
    for (word, cut) in FUSED {
        if lower.contains(word) {
            let first = char::from(word.as_bytes()[0]);
            let marks = [first, first.to_ascii_uppercase()];
            let rule = |before: &str, rest: &str| {
                let is_apart = first != '\'' || before.is_empty() || before.ends_with(is_space);
                is_whole(before, rest, word).filter(|_| is_apart)
            };
            rewrite(text, &marks, rule, |found, into| {
                into.extend([" ", &found[..cut], " ", &found[cut..], " "])
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The right sides are the output of NLTK 3.10.4.
    #[test]
    fn tokens_equal_nltks() {
        let cases = [
            (
                "\"I can't,\" she said (at 10:30), \"but it's $3,000.50!\"",
                "`` I ca n't , '' she said ( at 10:30 ) , `` but it 's $ 3,000.50 ! ''",
            ),
            (
                "Mr. Lee cannot go... he's gonna wait--for the dogs' 'food'.",
                "Mr. Lee can not go ... he 's gon na wait -- for the dogs ' ' food ' .",
            ),
            (
                "“Wanna play?” ’Tis a/b; a,,b d'ye ``x``",
                "“ Wan na play ? ” ’ Tis a/b ; a , ,b d 'ye `` x ``",
            ),
        ];
        let mut tokens = Tokens::default();
        for (text, expected) in cases {
            split(text, &mut tokens);
            assert_eq!(tokens.iter().collect::<Vec<_>>().join(" "), expected);
        }
    }
}
