//! Evaluates the tokens of a formula by recursive descent. This file keeps the place and the bounds.
//!
//! Each rule gives `None` if the tokens do not fit it, or the value is undefined or past a bound.

mod atoms;
mod operators;

use super::lexer::Token;
use super::scalar::{MOST_BITS, Scalar};
use super::units::Unit;
use super::value::Value;

/// How deep brackets, exponents and arguments may nest.
pub(crate) const DEEPEST: usize = 32;

/// How many bits all exact values of a formula may have together. Arithmetic on fractions takes
/// quadratic time, so a long sum of huge ones must be refused too.
const BUDGET: u64 = 8 * MOST_BITS;

/// How many items all lists and matrices of a formula may have. Sets are compared pair by pair.
const MOST_ITEMS: usize = 256;

pub(super) struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    at: usize,
    depth: usize,
    budget: u64,
    separators: usize,
    /// Whether ± is read as a minus.
    takes_minus: bool,
    /// Whether a bar closes an absolute value, and does not open one.
    is_within_bars: bool,
    /// Whether this is a function's argument, where degrees must be turned into radians.
    is_argument: bool,
    /// The first unit that was met.
    unit: Option<Unit>,
}

impl<'a> Parser<'a> {
    pub(super) fn new(tokens: Vec<Token<'a>>) -> Self {
        Self {
            tokens,
            at: 0,
            depth: 0,
            budget: BUDGET,
            separators: 0,
            takes_minus: false,
            is_within_bars: false,
            is_argument: false,
            unit: None,
        }
    }

    pub(super) fn with_minus(self) -> Self {
        Self { takes_minus: true, ..self }
    }

    pub(super) fn parse(mut self) -> Option<(Value, Option<Unit>)> {
        use Token::{Letter, Number, Symbol, Word};
        // Contests give the letter of the option too, as in `\textbf{(C)}\ 12`.
        if let [Symbol('('), Word("A" | "B" | "C" | "D" | "E"), Symbol(')'), _, ..]
        | [Symbol('('), Letter('A'..='E'), Symbol(')'), Number(_), ..] = self.ahead()
        {
            self.at = 3;
        }
        self.take('≈');
        let value = one_or(Value::List, self.items()?);
        (self.at == self.tokens.len()).then_some((value, self.unit))
    }

    fn ahead(&self) -> &[Token<'a>] {
        &self.tokens[self.at..]
    }

    fn peek(&self) -> Option<Token<'a>> {
        self.ahead().first().copied()
    }

    fn next(&mut self) -> Option<Token<'a>> {
        self.peek().inspect(|_| self.at += 1)
    }

    /// Takes the next token if it is a symbol that is `wanted`.
    fn take_if(&mut self, wanted: impl Fn(char) -> bool) -> Option<char> {
        let Token::Symbol(symbol) = self.peek()? else { return None };
        wanted(symbol).then(|| self.at += 1).map(|()| symbol)
    }

    fn take(&mut self, symbol: char) -> bool {
        self.take_if(|next| next == symbol).is_some()
    }

    fn expect(&mut self, symbol: char) -> Option<()> {
        self.take(symbol).then_some(())
    }

    /// Charges a new value to the budget.
    fn paid(&mut self, scalar: Scalar) -> Option<Value> {
        self.budget = self.budget.checked_sub(scalar.bits())?;
        Some(Value::Scalar(scalar))
    }

    /// Applies a `rule` one level deeper.
    fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.depth += 1;
        let result = if self.depth > DEEPEST { None } else { rule(self) };
        self.depth -= 1;
        result
    }

    /// What `rule` reads, once or with a `separator` between.
    fn separated(
        &mut self,
        separator: char,
        rule: fn(&mut Self) -> Option<Value>,
    ) -> Option<Vec<Value>> {
        let mut values = vec![rule(self)?];
        while self.take(separator) {
            self.separators += 1;
            values.push(rule(self).filter(|_| self.separators < MOST_ITEMS)?);
        }
        Some(values)
    }
}

/// The only one of `items`, or else the `collection` of them.
fn one_or(collection: fn(Vec<Value>) -> Value, items: Vec<Value>) -> Value {
    <[Value; 1]>::try_from(items).map_or_else(collection, |[only]| only)
}
