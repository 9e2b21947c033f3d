//! Evaluates the tokens of a formula by recursive descent, from the loosest binding to the tightest.
//!
//! Each rule gives `None` if the tokens do not fit it, or the value is undefined or past a bound.

use std::f64::consts::{E, PI};

use num_complex::Complex64;

use super::functions::Function;
use super::lexer::Token;
use super::literal::value_of;
use super::relations::{Side, is_relation, relate};
use super::scalar::{MOST_BITS, Scalar};
use super::units::Unit;
use super::value::Value;

/// How deep brackets, exponents and arguments may nest.
const DEEPEST: usize = 32;

/// How many bits all exact values of a formula may have together. Arithmetic on fractions takes
/// quadratic time, so a long sum of huge ones must be refused too.
const BUDGET: u64 = 8 * MOST_BITS;

pub(super) struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    at: usize,
    depth: usize,
    budget: u64,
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
            values.push(rule(self)?);
        }
        Some(values)
    }

    fn items(&mut self) -> Option<Vec<Value>> {
        self.separated(',', Self::relation)
    }

    fn relation(&mut self) -> Option<Value> {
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

    fn signed(&mut self, rule: fn(&mut Self) -> Option<Value>) -> Option<Value> {
        let is_negative = self.sign() == Some(true);
        let value = rule(self)?;
        if is_negative { value.negated() } else { Some(value) }
    }

    fn sum(&mut self) -> Option<Value> {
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

    /// Passes over words such as `km/h` or `square units`, and keeps a unit that stands alone.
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

    fn power(&mut self) -> Option<Value> {
        let mut value = self.nested(Self::atom)?;
        loop {
            let scalar = if let Some(Token::Multiplier(power)) = self.peek() {
                self.at += 1;
                value.scalar()?.times(&Scalar::from(10).power(&power.into())?)?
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

    /// What a command or an exponent takes: a group, or one number or letter.
    fn argument(&mut self) -> Option<Value> {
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

    fn atom(&mut self) -> Option<Value> {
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
        while self.take('¶') && self.peek()? != Token::EndMatrix {
            items.extend(self.separated('&', Self::sum).filter(|row| row.len() == columns)?);
        }
        (self.next()? == Token::EndMatrix).then_some(Value::Matrix { columns, items })
    }
}

/// The only one of `items`, or else the `collection` of them.
fn one_or(collection: fn(Vec<Value>) -> Value, items: Vec<Value>) -> Value {
    <[Value; 1]>::try_from(items).map_or_else(collection, |[only]| only)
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
