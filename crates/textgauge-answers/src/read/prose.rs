//! Tells formulas from the sentences around them.

use textgauge_text::punctuation::may_start_number;

use crate::formula::{
    Commas, DEEPEST, LONGEST, Letters, is_name_in_formulas, is_superscript, literal_len,
    looks_like_variables,
};
use crate::phrases::{BOUNDS, NEGATIONS};
use crate::scan::{
    ends_clause, head, is_letter, last_line, offset_in, split_at_closing_brace, split_while,
    strip_last_phrase, tail, up_to,
};

/// The smallest parts of a formula, as far as they tell where it ends.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Piece {
    Number,
    /// A variable, or mathematics between dollar signs.
    Operand,
    Operator,
    /// A currency sign.
    Prefix,
    /// A percent sign, say, or a group in braces.
    Suffix,
    Open,
    Close,
    /// A LaTeX command or a function, to which anything beside it belongs.
    Command,
}

/// The length of the formula that `text` starts with; 0 if it starts with none.
pub(super) fn formula_len(text: &str) -> usize {
    // A little more than is parsed, so that a longer formula is not taken for its start.
    let text = head(text, LONGEST + 4);
    let mut end = 0;
    let mut rest = text;
    let mut brackets = 0_usize;
    let mut last = None;
    loop {
        let next = rest.trim_start_matches(' ');
        let is_spaced = next.len() < rest.len();
        let Some((piece, len)) = piece_at(next, last, is_spaced, brackets) else { return end };
        let follows_value =
            matches!(last, Some(Piece::Number | Piece::Operand | Piece::Suffix | Piece::Close));
        let fits = match piece {
            Piece::Number if last == Some(Piece::Number) => is_fraction(&next[len..]),
            Piece::Prefix => !follows_value,
            Piece::Number | Piece::Operand | Piece::Open => {
                !(follows_value && is_spaced) || brackets > 0
            }
            Piece::Operator if follows_value || last == Some(Piece::Command) => true,
            // A sign touches its number; the dash of a list does not.
            Piece::Operator => {
                next.starts_with(['-', '+', '±']) && !next[len..].starts_with([' ', '-', '+'])
            }
            Piece::Close => brackets > 0,
            Piece::Suffix => last.is_some() || next.starts_with('{'),
            Piece::Command => true,
        };
        match piece {
            _ if !fits || brackets > DEEPEST => return end,
            Piece::Open => brackets += 1,
            Piece::Close => brackets -= 1,
            _ => {}
        }
        rest = &next[len..];
        last = Some(piece);
        if brackets == 0 && !matches!(piece, Piece::Operator | Piece::Prefix) {
            end = offset_in(text, rest);
        }
    }
}

/// Whether `rest` makes the number before it the numerator of a mixed number, as in 1 1/2.
fn is_fraction(rest: &str) -> bool {
    rest.strip_prefix('/').is_some_and(starts_with_digit)
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}

/// The piece that `text` starts with, and its length.
fn piece_at(
    text: &str,
    last: Option<Piece>,
    is_spaced: bool,
    brackets: usize,
) -> Option<(Piece, usize)> {
    let first = text.chars().next()?;
    let after = &text[first.len_utf8()..];
    let touches_number = last == Some(Piece::Number) && !is_spaced;
    if let Some(len) = delimited_len(text) {
        return Some((Piece::Operand, len));
    }
    let piece = match first {
        '0'..='9' | '.' => {
            let commas = if brackets == 0 { Commas::MayGroupDigits } else { Commas::Separate };
            return Some((Piece::Number, literal_len(text, commas))).filter(|&(_, len)| len > 0);
        }
        '\\' => return command_at(text),
        '{' => return Some((Piece::Suffix, offset_in(text, split_at_closing_brace(after)?.1))),
        'a'..='z' | 'A'..='Z' => return word_at(text, last, is_spaced),
        // Bold marks, tags and the calculator's notes of GSM8K are no operators.
        '*' if after.starts_with('*') => {
            return (touches_number && starts_with_digit(&after[1..]))
                .then_some((Piece::Operator, 2));
        }
        '<' | '>' if after.starts_with(['<', '>', '/']) => return None,
        '<' | '>' if after.starts_with('=') => return Some((Piece::Operator, 2)),
        ':' | '又' if touches_number && starts_with_digit(after) => Piece::Operator,
        ',' if brackets > 0 => Piece::Operator,
        '+' | '-' | '*' | '/' | '^' | '_' | '=' | '<' | '>' => Piece::Operator,
        '×' | '·' | '÷' | '±' | '≈' | '≤' | '≥' | '≠' | '∈' | '∪' => {
            Piece::Operator
        }
        '$' | '€' | '£' | '¥' | '￥' | '₹' => Piece::Prefix,
        '%' | '°' | '℃' => Piece::Suffix,
        '(' | '[' => Piece::Open,
        ')' | ']' => Piece::Close,
        '√' => Piece::Command,
        '½' | '⅓' | '⅔' | '¼' | '¾' | '∞' | '∅' | 'α'..='ω' => Piece::Operand,
        _ if is_superscript(first) => Piece::Suffix,
        _ => return None,
    };
    Some((piece, first.len_utf8()))
}

fn command_at(text: &str) -> Option<(Piece, usize)> {
    let (name, rest) = split_while(&text[1..], is_letter);
    let piece = match (name, rest.bytes().next()) {
        ("begin", _) => {
            let (_, after_end) = rest.split_once("\\end{")?;
            return Some((Piece::Operand, offset_in(text, after_end.split_once('}')?.1)));
        }
        ("end", _) => return None,
        ("", Some(b'{')) => Piece::Open,
        ("", Some(b'}')) => Piece::Close,
        ("", Some(b'$')) => Piece::Prefix,
        ("", Some(b'%')) => Piece::Suffix,
        ("", Some(b',' | b';' | b'!' | b' ')) => Piece::Command,
        ("", _) => return None,
        _ => return Some((Piece::Command, 1 + name.len())),
    };
    Some((piece, 2))
}

fn word_at(text: &str, last: Option<Piece>, is_spaced: bool) -> Option<(Piece, usize)> {
    let (word, rest) = split_while(text, is_letter);
    let takes_argument =
        rest.trim_start().starts_with(|c: char| !is_letter(c) && c != '.' && c != ',');
    let is_term = last == Some(Piece::Operator) || rest.trim_start().starts_with(['+', '^']);
    let is_english = matches!(word, "a" | "A" | "I")
        && matches!(rest.as_bytes(), [b' ', b'a'..=b'z', b'a'..=b'z', ..])
        && !ends_clause(rest);
    let piece = match word.len() {
        1 if word == "x" && last == Some(Piece::Number) && starts_with_digit(rest.trim_start()) => {
            Piece::Operator
        }
        1 if word == "U" && last == Some(Piece::Close) => Piece::Operator,
        1 if !is_english && !rest.starts_with('\'') => Piece::Operand,
        _ if is_name_in_formulas(word) && (takes_argument || word == "pi") => Piece::Command,
        // Variables or a unit, as in 4xy and 5cm.
        2 | 3 if last == Some(Piece::Number) && !is_spaced => Piece::Operand,
        2 | 3 if is_term && looks_like_variables(word) => Piece::Operand,
        _ => return None,
    };
    Some((piece, word.len()))
}

/// The length of the mathematics that `text` opens with `$`, `$$`, `\(` or `\[`.
fn delimited_len(text: &str) -> Option<usize> {
    let close = match text.as_bytes() {
        [b'$', b'$', ..] => "$$",
        [b'\\', b'(', ..] => "\\)",
        [b'\\', b'[', ..] => "\\]",
        [b'$', ..] => {
            let mut signs = text.match_indices('$').skip(1).map(|(at, _)| at);
            let at = signs.find(|&at| !text[..at].ends_with('\\'))?;
            // Between two prices, the second sign follows a space or precedes a digit.
            let inside = &text[1..at];
            let is_price = starts_with_digit(&text[at + 1..])
                || inside.ends_with(' ') && !inside.starts_with(' ')
                || inside.contains('\n');
            return (!is_price).then_some(at + 1);
        }
        _ => return None,
    };
    Some(2 + text[2..].find(close)? + close.len())
}

/// Where each formula starts in the last line of `text` that has one. One that is denied, as in
/// "3 and not 4", is left out.
pub(super) fn last_formulas(text: &str, letters: Letters) -> Vec<&str> {
    // Where a number is asked for, mathematics without one is no candidate.
    let is_sign = |c: char| match c {
        '0'..='9' | 'π' | '½' | '⅓' | '⅔' | '¼' | '¾' => true,
        '$' | '\\' => letters == Letters::Variables,
        _ => false,
    };
    let Some(last_sign) = text.rfind(is_sign) else { return Vec::new() };
    // The line that closes a display has no formula of its own.
    let before_sign = text[..last_sign].trim_end_matches(|c: char| c.is_whitespace() || c == '$');
    let is_closing = !text[last_sign..].starts_with(char::is_numeric);
    let line =
        last_line(tail(if is_closing { before_sign } else { &text[..last_sign] }, LONGEST / 2));
    let mut rest = &text[offset_in(text, line)..];
    let mut starts = Vec::new();
    while let Some(first) = rest.chars().next().filter(|_| offset_in(text, rest) <= last_sign) {
        let before = up_to(text, rest);
        let is_hyphen = first == '-' && !may_start_number(before);
        let len = if first == ' ' || is_hyphen { 0 } else { formula_len(rest) };
        let is_denied = || {
            [NEGATIONS, BOUNDS].iter().any(|it| strip_last_phrase(before.trim_end(), it).is_some())
        };
        if rest[..len].contains(is_sign) && !is_denied() {
            // "Minus" and 负 are left out, as within a sentence they also mean "less" and "lost".
            starts.push(&text[strip_last_phrase(before, &["negative "]).unwrap_or(before).len()..]);
        }
        rest = match len {
            0 if is_letter(first) => after_word(rest),
            0 => &rest[first.len_utf8()..],
            _ => after_unit(&rest[len..]),
        };
    }
    starts
}

/// What follows the word that `text` starts with, whose digits are no number: CO2, cm^2.
fn after_word(text: &str) -> &str {
    split_while(text, |c| c.is_ascii_alphanumeric() || c == '^').1
}

/// `text` without a unit such as `m^2` or `m/s^2`, which would pass for a formula of its own.
fn after_unit(text: &str) -> &str {
    let (_, rest) = split_while(text.trim_start_matches(' '), |c| is_letter(c) || c == '/');
    if rest.starts_with('^') { after_word(rest) } else { text }
}
