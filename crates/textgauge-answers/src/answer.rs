//! An answer that was taken out of a text, and when two are the same.

use crate::formula::Formula;

/// The most answers, or marks of answers, that are looked at in one response.
pub(crate) const MOST_ANSWERS: usize = 32;

/// An answer as it was written, and what it means.
#[derive(Clone, Debug)]
pub(crate) struct Answer {
    pub(crate) text: String,
    pub(crate) meaning: Meaning,
}

#[derive(Clone, Debug)]
pub(crate) enum Meaning {
    Formula(Formula),
    /// A formula that could not be read, in a spelling without spaces and fonts.
    Unparsed(String),
    /// A bit for each chosen letter, from A.
    Choices(u32),
    /// Words without case, punctuation and articles.
    Words(String),
    /// Several answers that make no list, such as two names.
    Several,
}

impl Answer {
    pub(crate) fn of_choices(letters: u32) -> Self {
        let chosen = (b'A'..=b'Z').filter(|letter| letters >> (letter - b'A') & 1 == 1);
        Self { text: chosen.map(char::from).collect(), meaning: Meaning::Choices(letters) }
    }

    /// Whether this is a right answer where `expected` is.
    pub(crate) fn matches(&self, expected: &Self) -> bool {
        match (&self.meaning, &expected.meaning) {
            (Meaning::Formula(one), Meaning::Formula(other)) => one.matches(other),
            (Meaning::Choices(one), Meaning::Choices(other)) => one == other,
            (Meaning::Words(one), Meaning::Words(other))
            | (Meaning::Unparsed(one), Meaning::Unparsed(other)) => one == other,
            _ => false,
        }
    }

    /// Whether either would be right for the other.
    pub(crate) fn equals(&self, other: &Self) -> bool {
        self.matches(other) || other.matches(self)
    }

    /// Whether this only says `other` again: as it is, rounded, or in another unit.
    pub(crate) fn restates(&self, other: &Self) -> bool {
        match (&self.meaning, &other.meaning) {
            (Meaning::Formula(one), Meaning::Formula(other)) if one.restates(other) => true,
            _ => self.equals(other),
        }
    }

    pub(crate) fn is_unparsed(&self) -> bool {
        matches!(self.meaning, Meaning::Unparsed(_))
    }

    /// Whether it lists several answers.
    pub(crate) fn is_several(&self) -> bool {
        match &self.meaning {
            Meaning::Formula(formula) => formula.is_list(),
            Meaning::Choices(letters) => letters.count_ones() > 1,
            Meaning::Several => true,
            Meaning::Unparsed(_) | Meaning::Words(_) => false,
        }
    }

    /// Whether a list could be the right way to give it.
    pub(crate) fn has_parts(&self) -> bool {
        matches!(&self.meaning, Meaning::Formula(formula) if formula.has_parts())
            || self.is_several()
    }

    /// The list of this answer and a `later` one.
    fn joined(self, later: Self) -> Self {
        let meaning = match (self.meaning, later.meaning) {
            (Meaning::Choices(one), Meaning::Choices(other)) => {
                return Self::of_choices(one | other);
            }
            (Meaning::Formula(one), Meaning::Formula(other)) => Meaning::Formula(one.joined(other)),
            _ => Meaning::Several,
        };
        Self { text: format!("{}, {}", self.text, later.text), meaning }
    }
}

/// All that a response gives as its final answer: usually one, but perhaps a list or a hedge.
#[derive(Clone, Debug)]
pub(crate) struct Offer {
    first: Answer,
    others: Vec<Answer>,
    /// Whether a word such as "or" stands between two of them.
    has_alternatives: bool,
}

impl From<Answer> for Offer {
    fn from(first: Answer) -> Self {
        Self { first, others: Vec::new(), has_alternatives: false }
    }
}

impl Offer {
    fn answers(&self) -> impl Iterator<Item = &Answer> {
        [&self.first].into_iter().chain(&self.others)
    }

    /// Whether it has nothing that `other` lacks.
    pub(crate) fn restates(&self, other: &Self) -> bool {
        self.answers().all(|answer| other.answers().any(|known| answer.restates(known)))
    }

    /// Adds what a `later` offer has that is new. It may be given as an alternative.
    pub(crate) fn extend(&mut self, later: Self, is_alternative: bool) {
        self.has_alternatives |= later.has_alternatives;
        for answer in [later.first].into_iter().chain(later.others) {
            let has_room = self.others.len() < MOST_ANSWERS;
            if has_room && !self.answers().any(|known| answer.restates(known)) {
                self.others.push(answer);
                self.has_alternatives |= is_alternative;
            }
        }
    }

    /// Whether it is two answers with only a comma or an "and" between them.
    pub(crate) fn is_listed_pair(&self) -> bool {
        self.others.len() == 1 && !self.has_alternatives
    }

    /// Whether it leaves open which options it chooses. "A or C" is not the answer AC, whereas
    /// "1 or 2" is a usual way to give both roots of an equation.
    pub(crate) fn is_undecided(&self) -> bool {
        self.has_alternatives && matches!(self.first.meaning, Meaning::Choices(_))
    }

    pub(crate) fn into_answer(self) -> Answer {
        self.others.into_iter().fold(self.first, Answer::joined)
    }
}
