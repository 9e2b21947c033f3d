//! The tokens that LaTeX's commands stand for.

use super::{Letters, Lexer, Token};
use crate::formula::functions::Function;
use crate::scan::{is_letter, split_while};

impl<'a> Lexer<'a> {
    pub(super) fn command(&mut self) {
        let (name, rest) = split_while(&self.rest[1..], is_letter);
        self.rest = rest;
        if !name.is_empty() {
            return self.named(name);
        }
        let Some(escaped) = rest.chars().next() else { return };
        self.rest = &rest[escaped.len_utf8()..];
        match escaped {
            '{' => self.symbol('⦃'),
            '}' => self.symbol('⦄'),
            '\\' => self.end_row(),
            ',' | ';' | ':' | '!' | '(' | ')' | '[' | ']' => {}
            _ => self.symbol(escaped),
        }
    }

    /// The end of a matrix's row, which may ask for more space: `\\[4pt]`.
    fn end_row(&mut self) {
        let spacing = self.rest.strip_prefix('[').and_then(|it| it.split_once(']'));
        let is_length = |it: &str| ["pt", "ex", "em", "mm"].iter().any(|unit| it.ends_with(unit));
        self.rest = spacing.filter(|(it, _)| is_length(it)).map_or(self.rest, |(_, rest)| rest);
        self.symbol('¶');
    }

    /// A command, or a name that means the same without a backslash.
    pub(super) fn named(&mut self, name: &'a str) {
        let token = match name {
            "frac" | "dfrac" | "tfrac" | "cfrac" => Token::Fraction,
            "binom" | "dbinom" | "tbinom" => Token::Binomial,
            "color" | "textcolor" | "hspace" => {
                self.rest = self.rest.split_once('}').map_or(self.rest, |(_, rest)| rest);
                return;
            }
            "Omega" if self.letters == Letters::MayBeUnits => Token::Word(name),
            "left" | "right" => {
                self.skip('.');
                return;
            }
            "big" | "Big" | "bigg" | "Bigg" | "bigl" | "bigr" | "Bigl" | "Bigr" | "biggl"
            | "biggr" | "Biggl" | "Biggr" | "large" | "Large" | "LARGE" | "huge" | "Huge"
            | "mathsf" | "displaystyle" | "textstyle" | "quad" | "qquad" | "mathbf"
            | "boldsymbol" | "bm" | "mathit" | "bf" | "rm" | "vec" | "boxed" | "fbox"
            | "underline" => return,
            "text" | "textbf" | "textit" | "texttt" | "textrm" | "textnormal" | "mbox"
            | "mathrm" | "operatorname" => return self.begin_prose(),
            "mathbb" if self.rest.starts_with("{R}") => {
                return self.push(Token::Symbol('ℝ'), &self.rest[3..]);
            }
            "begin" | "end" => self.environment(name),
            _ => match symbol_named(name) {
                Some(symbol) => return self.symbol(symbol),
                None => Function::named(name).map_or(Token::Unknown(name), Token::Function),
            },
        };
        self.tokens.push(token);
    }

    fn begin_prose(&mut self) {
        self.rest = self.rest.trim_start();
        if self.prose_from.is_none() && self.skip('{') {
            self.prose_from = Some(self.braces);
            self.braces += 1;
        }
    }

    /// The `\begin` or `\end` of a matrix or a system.
    fn environment(&mut self, command: &'a str) -> Token<'a> {
        let Some((name, rest)) = self.rest.split_once('}') else { return Token::Unknown(command) };
        self.rest = rest;
        match (command, name.trim_start_matches('{')) {
            ("begin", "array") => {
                // The alignment of its columns follows.
                self.rest = rest.split_once('}').map_or(rest, |(_, rest)| rest);
                Token::BeginMatrix
            }
            ("begin", "cases") => Token::BeginSystem,
            ("end", "cases") => Token::End,
            ("begin", "matrix" | "pmatrix" | "bmatrix") => Token::BeginMatrix,
            ("end", "matrix" | "pmatrix" | "bmatrix" | "array") => Token::End,
            _ => Token::Unknown(name),
        }
    }
}

/// The character that the command `name` stands for.
fn symbol_named(name: &str) -> Option<char> {
    Some(match name {
        "times" | "cdot" | "ast" => '×',
        "div" => '÷',
        "pm" => '±',
        "mp" => '∓',
        "sqrt" => '√',
        "infty" | "inf" | "infinity" => '∞',
        "circ" | "degree" => '°',
        "lt" => '<',
        "gt" => '>',
        "le" | "leq" | "leqslant" => '≤',
        "ge" | "geq" | "geqslant" => '≥',
        "ne" | "neq" => '≠',
        "approx" => '≈',
        "in" => '∈',
        "cup" => '∪',
        "emptyset" | "varnothing" => '∅',
        "lbrace" => '⦃',
        "rbrace" => '⦄',
        "langle" => '⟨',
        "rangle" => '⟩',
        "lfloor" => '⌊',
        "rfloor" => '⌋',
        "lceil" => '⌈',
        "rceil" => '⌉',
        "vert" | "lvert" | "rvert" | "mid" => '|',
        "alpha" => 'α',
        "beta" => 'β',
        "gamma" => 'γ',
        "delta" => 'δ',
        "Delta" => 'Δ',
        "epsilon" | "varepsilon" => 'ε',
        "eta" => 'η',
        "theta" => 'θ',
        "kappa" => 'κ',
        "lambda" => 'λ',
        "mu" => 'μ',
        "nu" => 'ν',
        "xi" => 'ξ',
        "pi" => 'π',
        "rho" => 'ρ',
        "sigma" => 'σ',
        "tau" => 'τ',
        "phi" | "varphi" => 'φ',
        "psi" => 'ψ',
        "omega" => 'ω',
        "Omega" => 'Ω',
        _ => return None,
    })
}
