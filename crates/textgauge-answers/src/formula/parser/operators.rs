//! The rules for operators, from the loosest binding to the tightest.

use std::f64::consts::PI;

use super::Parser;
use crate::formula::lexer::Token;
use crate::formula::relations::{Side, is_relation, relate};
use crate::formula::scalar::Scalar;
use crate::formula::units::Unit;
use crate::formula::value::Value;

impl Parser<'_> {
    pub(super) fn items(&mut self) -> Option<Vec<Value>> {
        self.separated(',', Self::relation)
    }

    pub(super) fn relation(&mut self) -> Option<Value> {
        let first = self.side()?;
        let Some(relation) = self.take_if(is_relation) else { return Some(first.value) };
        let mut sides = vec![first];
        let mut relations = vec![relation];
        loop {
            // The unit of a calculation is that of its result.
            self.unit = None;
            sides.push(self.side()?);
            match self.take_if(is_relation) {
                Some(relation) => relations.push(relation),
                None => return relate(sides, relations),
            }
        }
    }

    fn side(&mut self) -> Option<Side> {
        let start = self.at;
        let mut value = self.sum()?;
        if self.take(':') {
            value = Value::Ratio([vec![value], self.separated(':', Self::sum)?].concat());
        } else if self.take('∪') {
            value = Value::Set([vec![value], self.separated('∪', Self::sum)?].concat());
        }
        Some(Side { value, is_name: is_name(&self.tokens[start..self.at]) })
    }

    /// Takes a sign, and tells whether it is a minus.
    fn sign(&mut self) -> Option<bool> {
        Some(match self.take_if(|symbol| "+-±∓".contains(symbol))? {
            '±' => self.takes_minus,
            '∓' => !self.takes_minus,
            sign => sign == '-',
        })
    }

    pub(super) fn signed(&mut self, rule: fn(&mut Self) -> Option<Value>) -> Option<Value> {
        let is_negative = self.sign() == Some(true);
        let value = rule(self)?;
        if is_negative { value.negated() } else { Some(value) }
    }

    pub(super) fn sum(&mut self) -> Option<Value> {
        let mut sum = self.signed(Self::product)?;
        while let Some(is_minus) = self.sign() {
            let term = self.signed(Self::product)?;
            let add = if is_minus { Scalar::minus } else { Scalar::plus };
            sum = self.paid(add(sum.scalar()?, term.scalar()?)?)?;
        }
        Some(sum)
    }

    fn product(&mut self) -> Option<Value> {
        let mut product = self.power()?;
        loop {
            self.units();
            let factor = if self.take('/') {
                let divisor = self.signed(Self::power)?;
                product = self.paid(product.scalar()?.over(divisor.scalar()?)?)?;
                continue;
            } else if self.take('*') {
                self.signed(Self::power)?
            } else if self.starts_factor() {
                self.power()?
            } else {
                return Some(product);
            };
            product = match factor.scaled(product.scalar()?)? {
                Value::Scalar(scalar) => self.paid(scalar)?,
                vector => vector,
            };
        }
    }

    /// Whether a factor follows without an operator. A number does only after a bracket, so that
    /// "May 5" and "2 hours 30" are no products.
    fn starts_factor(&self) -> bool {
        match self.peek() {
            Some(Token::Symbol('|')) => !self.is_within_bars,
            Some(Token::Symbol(symbol)) => "({[√⌊⌈".contains(symbol),
            Some(Token::Number(_)) => {
                self.tokens[self.at - 1].is(')') || self.tokens[self.at - 1].is('}')
            }
            Some(Token::Letter(_) | Token::Function(_)) => true,
            Some(Token::Fraction | Token::Binomial | Token::BeginMatrix) => true,
            _ => false,
        }
    }

    /// Passes over words such as `km/h`, `square units` or `(rounded)`, and keeps a unit that stands alone.
    fn units(&mut self) {
        let mut words = 0;
        let mut unit = None;
        loop {
            use Token::{Number, Symbol, Word};
            self.at += match self.ahead() {
                [Word(word), ..] => {
                    words += 1;
                    unit = Unit::named(word);
                    1
                }
                [Symbol('/'), Word(_), ..] => 1,
                [Symbol('('), Word(word), Word(_) | Symbol(')'), ..] if word.len() > 1 => {
                    let remark = self.ahead()[1..].iter().take_while(|it| matches!(it, Word(_)));
                    self.at += 1 + remark.count();
                    self.take(')');
                    continue;
                }
                _ if words == 0 => return,
                [Symbol('*'), Word(_), ..] => 1,
                [Symbol('^'), Number(_), ..] => 2,
                [Symbol('^'), Symbol('-'), Number(_), ..] => 3,
                [Symbol('^'), Symbol('{'), Number(_), Symbol('}'), ..] => 4,
                [Symbol('^'), Symbol('{'), Symbol('-'), Number(_), Symbol('}'), ..] => 5,
                _ => break,
            };
        }
        self.unit = self.unit.or(unit.filter(|_| words == 1));
    }

    pub(super) fn power(&mut self) -> Option<Value> {
        let mut value = self.nested(Self::atom)?;
        loop {
            let scalar = if let Some(Token::Multiplier(power)) = self.peek() {
                self.at += 1;
                value.scalar()?.times(&Scalar::from(10).power(&power.into())?)?
            } else if let [
                Token::Symbol('^'),
                Token::Symbol('{'),
                Token::Word("st" | "nd" | "rd" | "th"),
                ..,
            ] = self.ahead()
            {
                self.at += 3;
                return self.expect('}').map(|()| value);
            } else if self.take('^') {
                let exponent = self.nested(Self::exponent)?;
                value.scalar()?.power(exponent.scalar()?)?
            } else if self.take('!') {
                // Two marks are the double factorial, which is not known here.
                if self.take('!') {
                    return None;
                }
                value.scalar()?.factorial()?
            } else if self.is_argument && self.take('°') {
                value.scalar()?.times(&Scalar::Constant((PI / 180.0).into()))?
            } else if let Some(sign) = self.take_if(|symbol| "%°".contains(symbol)) {
                self.unit.get_or_insert(if sign == '%' { Unit::PERCENT } else { Unit::DEGREE });
                continue;
            } else {
                return Some(value);
            };
            value = self.paid(scalar)?;
        }
    }

    fn exponent(&mut self) -> Option<Value> {
        let base = self.signed(Self::argument)?;
        if !self.take('^') {
            return Some(base);
        }
        let exponent = self.nested(Self::exponent)?;
        self.paid(base.scalar()?.power(exponent.scalar()?)?)
    }
}

/// Whether `tokens` are only a name, such as `x`, `a_1`, `AB`, `f(2)` or `(x, y)`.
fn is_name(tokens: &[Token]) -> bool {
    use Token::{Letter, Symbol};
    match tokens {
        [Letter(_), Symbol('_'), _] | [Letter(_), Symbol('('), _, Symbol(')')] => true,
        [Letter(_), Symbol('_'), Symbol('{'), rest @ ..] => {
            rest.iter().position(|token| token.is('}')).is_some_and(|at| at + 1 == rest.len())
        }
        _ => tokens
            .iter()
            .all(|token| matches!(token, Letter(_) | Symbol('(' | ',' | ')' | '{' | '}'))),
    }
}
