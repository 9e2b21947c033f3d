//! The rules for what operators apply to: numbers, letters, commands and brackets.

use std::f64::consts::{E, PI};

use num_complex::Complex64;

use super::{Parser, one_or};
use crate::formula::functions::Function;
use crate::formula::lexer::Token;
use crate::formula::literal::value_of;
use crate::formula::scalar::Scalar;
use crate::formula::units::Unit;
use crate::formula::value::Value;

impl Parser<'_> {
    /// What a command or an exponent takes: a group, or one number or letter.
    pub(super) fn argument(&mut self) -> Option<Value> {
        match self.peek()? {
            Token::Number(digits) => {
                self.at += 1;
                self.paid(value_of(digits)?)
            }
            _ => self.nested(Self::atom),
        }
    }

    /// An argument of `\frac`, which takes one digit at a time: `\frac12` is a half.
    fn digit_or_argument(&mut self) -> Option<Scalar> {
        if let Token::Number(digits) = self.peek()?
            && let Some((first, rest)) =
                digits.split_at_checked(1).filter(|(_, rest)| !rest.is_empty())
        {
            self.tokens[self.at] = Token::Number(rest);
            return value_of(first);
        }
        self.argument()?.scalar().cloned()
    }

    pub(super) fn atom(&mut self) -> Option<Value> {
        let scalar = match self.next()? {
            Token::Number(digits) => self.number(digits)?,
            Token::Letter(letter) => self.letter(letter)?,
            // A letter in an upright font.
            Token::Word(word) if word.len() == 1 => Scalar::variable(word.chars()),
            Token::Fraction => self.fraction()?,
            Token::Binomial => self.binomial()?,
            Token::Function(function) => self.function(function)?,
            Token::Symbol('√') => self.root()?,
            Token::Symbol('|') => {
                let was_within_bars = std::mem::replace(&mut self.is_within_bars, true);
                let absolute = self.enclosed_argument(Function::Abs, '|');
                self.is_within_bars = was_within_bars;
                absolute?
            }
            Token::Symbol('⌊') => self.enclosed_argument(Function::Floor, '⌋')?,
            Token::Symbol('⌈') => self.enclosed_argument(Function::Ceil, '⌉')?,
            Token::Symbol('∞') => return Some(Value::Infinity { is_negative: false }),
            Token::Symbol('∅') => return Some(Value::Set(Vec::new())),
            Token::Symbol('ℝ') => {
                let ends = [true, false].map(|is_negative| Value::Infinity { is_negative });
                return Some(Value::point(ends.into()));
            }
            Token::Symbol(open @ ('(' | '[' | '⟨')) => return self.bracketed(open),
            Token::Symbol('{') => return self.braced('}').map(|items| one_or(Value::Set, items)),
            Token::Symbol('⦃') => return self.braced('⦄').map(Value::Set),
            Token::BeginMatrix => return self.matrix(),
            Token::BeginSystem => {
                let equations = self.separated('¶', Self::relation)?;
                return (self.next()? == Token::End).then_some(Value::List(equations));
            }
            _ => return None,
        };
        self.paid(scalar)
    }

    /// A number, with the base or the proper fraction that may follow it.
    fn number(&mut self, digits: &str) -> Option<Scalar> {
        use Token::{Fraction, Number, Symbol};
        let number = value_of(digits)?;
        if self.take('_') {
            let base = self.argument()?.scalar()?.integer()?.try_into().ok()?;
            self.unit.get_or_insert(Unit::Base(base));
            return Some(number);
        }
        let fraction = match *self.ahead() {
            _ if number.integer().is_none() => return Some(number),
            [Number(numerator), Symbol('/'), Number(denominator), ..] => {
                self.at += 3;
                value_of(numerator)?.over(&value_of(denominator)?)?
            }
            [Fraction, Number(_), ..]
            | [Fraction, Symbol('{'), Number(_), Symbol('}'), Number(_), ..]
            | [
                Fraction,
                Symbol('{'),
                Number(_),
                Symbol('}'),
                Symbol('{'),
                Number(_),
                Symbol('}'),
                ..,
            ] => {
                self.at += 1;
                self.fraction()?
            }
            _ => return Some(number),
        };
        if fraction.varies() { number.times(&fraction) } else { number.plus(&fraction) }
    }

    fn letter(&mut self, letter: char) -> Option<Scalar> {
        if !self.take('_') {
            return Some(match letter {
                'π' => Scalar::Constant(PI.into()),
                'e' => Scalar::Constant(E.into()),
                'i' => Scalar::Constant(Complex64::I),
                _ => Scalar::variable([letter]),
            });
        }
        // A subscript is part of the name.
        let mut name = format!("{letter}_");
        let is_group = self.take('{');
        loop {
            match self.next()? {
                Token::Symbol('}') if is_group => break,
                Token::Number(part) | Token::Word(part) => name.push_str(part),
                Token::Letter(part) | Token::Symbol(part) => name.push(part),
                _ => return None,
            }
            if !is_group {
                break;
            }
        }
        Some(Scalar::variable(name.chars()))
    }

    fn fraction(&mut self) -> Option<Scalar> {
        self.digit_or_argument()?.over(&self.digit_or_argument()?)
    }

    fn binomial(&mut self) -> Option<Scalar> {
        const MOST_FACTORS: i64 = 1000;
        let all = self.digit_or_argument()?;
        let chosen = self.digit_or_argument()?;
        let count = chosen.integer().and_then(|count| i64::try_from(count).ok());
        let Some(count) = count.filter(|count| (0..MOST_FACTORS).contains(count)) else {
            let others = all.minus(&chosen)?.factorial()?;
            return all.factorial()?.over(&chosen.factorial()?.times(&others)?);
        };
        (0..count).try_fold(Scalar::from(1), |product, taken| {
            let product = product.times(&all.minus(&taken.into())?)?.over(&(taken + 1).into())?;
            self.paid(product)?.scalar().cloned()
        })
    }

    fn root(&mut self) -> Option<Scalar> {
        let mut degree = Scalar::from(2);
        if self.take('[') {
            degree = self.sum()?.scalar()?.clone();
            self.expect(']')?;
        }
        self.argument()?.scalar()?.power(&Scalar::from(1).over(&degree)?)
    }

    /// A function with any base and exponent, as in `\log_2 8` and `\sin^2 x`.
    fn function(&mut self, function: Function) -> Option<Scalar> {
        let has_base = function == Function::Log && self.take('_');
        let base = if has_base { Some(self.argument()?) } else { None };
        let exponent = if self.take('^') { Some(self.signed(Self::argument)?) } else { None };

        let was_argument = std::mem::replace(&mut self.is_argument, true);
        let argument = self.function_argument();
        self.is_argument = was_argument;
        let argument = argument?;

        let exponent = exponent.map_or(Some(1.into()), |exponent| exponent.scalar().cloned())?;
        if exponent.equals(&Scalar::from(-1)) {
            return function.inverse()?.of(&argument);
        }
        let mut value = function.of(&argument)?;
        if let Some(base) = base {
            value = value.over(&function.of(base.scalar()?)?)?;
        }
        value.power(&exponent)
    }

    /// Without brackets, an argument takes in the letters that follow, as in `\sin 2x`.
    fn function_argument(&mut self) -> Option<Scalar> {
        if matches!(self.peek()?, Token::Symbol('(' | '{')) {
            return self.argument()?.scalar().cloned();
        }
        let mut argument = self.signed(Self::power)?.scalar()?.clone();
        while let Some(Token::Letter(_)) = self.peek() {
            argument = argument.times(self.power()?.scalar()?)?;
        }
        Some(argument)
    }

    /// A `function` that is written as a pair of brackets, up to the one that `closes` it.
    fn enclosed_argument(&mut self, function: Function, closes: char) -> Option<Scalar> {
        let argument = self.sum()?;
        self.expect(closes)?;
        function.of(argument.scalar()?)
    }

    fn bracketed(&mut self, open: char) -> Option<Value> {
        let items = self.items()?;
        let close = self.take_if(|symbol| ")]⟩".contains(symbol))?;
        Some(match [open, close] {
            ['⟨', '⟩'] => Value::point(items),
            ['(', ')'] | ['[', ']'] if items.len() == 1 => one_or(Value::List, items),
            brackets => Value::Tuple { brackets, items },
        })
    }

    fn braced(&mut self, close: char) -> Option<Vec<Value>> {
        if self.take(close) {
            return Some(Vec::new());
        }
        // The set {x | x > 3} is what its condition says.
        if let [Token::Letter(_), Token::Symbol('|' | ':'), ..] = self.ahead()
            && close == '⦄'
        {
            self.at += 2;
        }
        let items = self.items()?;
        self.expect(close).map(|()| items)
    }

    fn matrix(&mut self) -> Option<Value> {
        let mut items = self.separated('&', Self::sum)?;
        let columns = items.len();
        while self.take('¶') && self.peek()? != Token::End {
            items.extend(self.separated('&', Self::sum).filter(|row| row.len() == columns)?);
        }
        (self.next()? == Token::End).then_some(Value::Matrix { columns, items })
    }
}
