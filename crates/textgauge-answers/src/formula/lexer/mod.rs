//! Splits a formula into tokens. Spacing, fonts and currency signs leave none, and the ways to
//! write one symbol leave the same.

mod commands;

use std::fmt::Write;

use super::LONGEST;
use super::functions::{Function, is_name_in_formulas};
use super::literal::{Commas, is_superscript, literal_len};
use super::units::{UNIT_LETTERS, Unit, strip_half_of_day, strip_multiplier};
use crate::phrases::{AND, OR};
use crate::scan::{is_han, is_letter, split_while, strip_phrase, up_to};

/// What a single letter after a number is, as in "5m".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Letters {
    Variables,
    MayBeUnits,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    Number(&'a str),
    /// A variable, or one of the constants e, i and π.
    Letter(char),
    /// An operator or a bracket. The braces of a set are `⦃` and `⦄`, and `¶` ends a matrix's row.
    Symbol(char),
    /// Prose, such as a unit.
    Word(&'a str),
    /// A word that multiplies by this power of ten.
    Multiplier(i64),
    Function(Function),
    Fraction,
    Binomial,
    BeginMatrix,
    /// Equations, one to a row.
    BeginSystem,
    End,
    /// A command that the parser does not know.
    Unknown(&'a str),
}

impl Token<'_> {
    pub(super) fn is(self, symbol: char) -> bool {
        self == Self::Symbol(symbol)
    }
}

pub(super) fn tokens(text: &str, letters: Letters) -> Vec<Token<'_>> {
    let mut lexer =
        Lexer { rest: text, letters, tokens: Vec::new(), brackets: 0, braces: 0, prose_from: None };
    while let Some(next) = lexer.rest.chars().next() {
        lexer.step(next);
    }
    lexer.tokens
}

/// A text that two formulas share if they differ only in spacing, fonts and such.
pub(crate) fn spelling(text: &str) -> String {
    if text.len() > LONGEST {
        return text.split_whitespace().collect();
    }
    let mut spelling = String::new();
    for token in tokens(text, Letters::Variables) {
        write!(spelling, "{token:?}").expect("a string takes any text");
    }
    spelling
}

struct Lexer<'a> {
    rest: &'a str,
    letters: Letters,
    tokens: Vec<Token<'a>>,
    /// How many brackets are open.
    brackets: usize,
    /// How many braces are open.
    braces: usize,
    /// Within `\text{...}`, how many braces were open before it.
    prose_from: Option<usize>,
}

impl<'a> Lexer<'a> {
    fn step(&mut self, next: char) {
        let commas = if self.brackets == 0 { Commas::MayGroupDigits } else { Commas::Separate };
        let digits =
            if matches!(next, '0'..='9' | '.') { literal_len(self.rest, commas) } else { 0 };
        if digits > 0 {
            let (number, rest) = self.rest.split_at(digits);
            self.push(Token::Number(number), rest);
        } else if next == '\\' {
            self.command();
        } else if is_letter(next) || is_han(next) {
            self.word(next);
        } else if is_superscript(next) {
            self.superscript();
        } else {
            self.rest = &self.rest[next.len_utf8()..];
            self.symbol(next);
        }
    }

    fn push(&mut self, token: Token<'a>, rest: &'a str) {
        self.tokens.push(token);
        self.rest = rest;
    }

    /// Moves past `prefix`, if that comes next.
    fn skip(&mut self, prefix: char) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn symbol(&mut self, written: char) {
        let follows_word = matches!(self.tokens.last(), Some(Token::Word(_)));
        let symbol = match written {
            '$' | '€' | '£' | '¥' | '￥' | '₹' | '~' => return,
            _ if written.is_whitespace() => return,
            '.' | '。' if follows_word || self.rest.trim_matches([' ', '$', '}']).is_empty() => {
                return;
            }
            'α'..='ω' | 'Α'..='Ω' => return self.tokens.push(Token::Letter(written)),
            '½' => return self.fraction("1", "2"),
            '⅓' => return self.fraction("1", "3"),
            '⅔' => return self.fraction("2", "3"),
            '¼' => return self.fraction("1", "4"),
            '¾' => return self.fraction("3", "4"),
            '*' if self.skip('*') => '^',
            '<' if self.skip('=') => '≤',
            '>' if self.skip('=') => '≥',
            '×' | '·' | '⋅' => '*',
            '÷' => '/',
            '、' | ';' => ',',
            '℃' | '℉' | 'º' => '°',
            '⩽' => '≤',
            '⩾' => '≥',
            _ => written,
        };
        match symbol {
            '(' | '[' | '⦃' | '⟨' => self.brackets += 1,
            ')' | ']' | '⦄' | '⟩' => self.brackets = self.brackets.saturating_sub(1),
            '{' => self.braces += 1,
            '}' => {
                self.braces = self.braces.saturating_sub(1);
                if self.prose_from.take_if(|from| *from == self.braces).is_some() {
                    return;
                }
            }
            '°' => self.drop_raising(),
            // ", and" is one separator.
            ',' if self.tokens.last().is_some_and(|last| last.is(',')) => return,
            _ => {}
        }
        self.tokens.push(Token::Symbol(symbol));
    }

    /// LaTeX writes a degree as a raised circle: `^\circ` or `^{\circ}`.
    fn drop_raising(&mut self) {
        if self.tokens.ends_with(&[Token::Symbol('^'), Token::Symbol('{')]) && self.skip('}') {
            self.braces = self.braces.saturating_sub(1);
            self.tokens.pop();
        }
        self.tokens.pop_if(|last| last.is('^'));
    }

    fn fraction(&mut self, numerator: &'a str, denominator: &'a str) {
        self.tokens.extend([Token::Fraction, Token::Number(numerator), Token::Number(denominator)]);
    }

    /// Raised digits, as in 10⁻³.
    fn superscript(&mut self) {
        let (raised, rest) = split_while(self.rest, is_superscript);
        let digits = raised.trim_start_matches('⁻');
        self.tokens.push(Token::Symbol('^'));
        if digits.len() < raised.len() {
            self.tokens.push(Token::Symbol('-'));
        }
        self.push(Token::Number(digits), rest);
    }

    fn word(&mut self, first: char) {
        let start = self.rest;
        if let Some(rest) = strip_phrase(start, AND).or_else(|| strip_phrase(start, OR)) {
            self.rest = rest;
            return self.symbol(',');
        }
        if let Some((power, rest)) = strip_multiplier(start) {
            return self.push(Token::Multiplier(power), rest);
        }
        if let Some(rest) = strip_half_of_day(start) {
            return self.push(Token::Word(up_to(start, rest)), rest);
        }
        if is_han(first) {
            self.rest = &start[first.len_utf8()..];
            // This joins the parts of a mixed number, as a space does in English.
            if first == '又' {
                return;
            }
            let rest = split_while(self.rest, |c| is_han(c) && !"或和".contains(c)).1;
            return self.push(Token::Word(up_to(start, rest)), rest);
        }
        let word;
        (word, self.rest) = split_while(start, is_letter);
        let follows_number = matches!(self.tokens.last(), Some(Token::Number(_)));
        let precedes_number = self.rest.trim_start().starts_with(|c: char| c.is_ascii_digit());
        let is_seconds = word == "sec" && ends_formula(self.rest);
        if is_name_in_formulas(word) && !is_seconds {
            self.named(word);
        } else if word == "x" && follows_number && precedes_number {
            self.symbol('*');
        } else if word == "U" && self.tokens.last().is_some_and(|last| last.is(')') || last.is(']'))
        {
            self.symbol('∪');
        } else if self.is_prose(word) {
            self.tokens.push(Token::Word(word));
        } else {
            self.tokens.extend(word.chars().map(Token::Letter));
        }
    }

    /// Whether `word` is prose, such as a unit, and no product of variables.
    fn is_prose(&self, word: &str) -> bool {
        if self.prose_from.is_some() {
            return !matches!(word, "e" | "i");
        }
        let is_in_sum =
            matches!(self.tokens[..], [.., _, Token::Symbol('+' | '-'), Token::Number(_)]);
        let is_negative = matches!(self.tokens[..], [.., Token::Symbol('='), _, _]);
        let may_be_unit = self.letters == Letters::MayBeUnits && (!is_in_sum || is_negative);
        match self.tokens.iter().rfind(|token| !token.is('/')) {
            _ if word.len() > 3 => true,
            Some(Token::Word(_) | Token::Symbol('°')) => true,
            Some(Token::Number(_)) if word.len() == 1 => {
                may_be_unit && UNIT_LETTERS.contains(word) && ends_formula(self.rest)
            }
            Some(Token::Number(_) | Token::Multiplier(_)) => {
                let is_short_word = word.len() == 3 && !looks_like_variables(word);
                Unit::named(word).is_some() || may_be_unit && (is_short_word || word == "mph")
            }
            _ => false,
        }
    }
}

/// Whether a few letters are a product such as `xy` or `ab`. An English word has other vowels.
pub(crate) fn looks_like_variables(letters: &str) -> bool {
    let after_first = letters.strip_prefix('a').unwrap_or(letters);
    letters.len() <= 3 && !after_first.contains(['a', 'e', 'i', 'o', 'u'])
}

/// Whether at most the rest of a unit follows, as in "m/s" or "m^2".
fn ends_formula(rest: &str) -> bool {
    !rest.trim_start().starts_with(|c: char| c.is_ascii_alphanumeric() || "+-=*(\\_".contains(c))
}
