//! The English words of which numbers are made.

/// What a word means within a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meaning {
    Zero,
    /// One to nineteen.
    Small(u8),
    Tens(u8),
    /// A power of ten, with this many zeros.
    Scale(usize),
    /// "minus" and the like, before the number.
    Sign(char),
    /// After the number, though its sign is written before it.
    Currency(char),
    Per,
    Percent,
    And,
    /// "double" or "triple".
    Repeat(usize),
    Point,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct NumberWord {
    pub(super) meaning: Meaning,
    /// What an ordinal or a plural adds to the digits. It ends the number.
    pub(super) suffix: Option<&'static str>,
}

impl NumberWord {
    /// Its meaning, unless it is an ordinal or a plural.
    pub(super) fn plain(self) -> Option<Meaning> {
        self.suffix.is_none().then_some(self.meaning)
    }
}

/// The cardinal, the plural and the ordinal of one to nineteen. Whisper misspells "ninth".
#[rustfmt::skip]
const SMALL: [[&str; 3]; 19] = [
    ["one", "ones", "first"], ["two", "twos", "second"], ["three", "threes", "third"],
    ["four", "fours", "fourth"], ["five", "fives", "fifth"], ["six", "sixes", "sixth"],
    ["seven", "sevens", "seventh"], ["eight", "eights", "eighth"], ["nine", "nines", "nineth"],
    ["ten", "tens", "tenth"], ["eleven", "elevens", "eleventh"], ["twelve", "twelves", "twelfth"],
    ["thirteen", "thirteens", "thirteenth"], ["fourteen", "fourteens", "fourteenth"],
    ["fifteen", "fifteens", "fifteenth"], ["sixteen", "sixteens", "sixteenth"],
    ["seventeen", "seventeens", "seventeenth"], ["eighteen", "eighteens", "eighteenth"],
    ["nineteen", "nineteens", "nineteenth"],
];

#[rustfmt::skip]
const TENS: [[&str; 3]; 8] = [
    ["twenty", "twenties", "twentieth"], ["thirty", "thirties", "thirtieth"],
    ["forty", "forties", "fortieth"], ["fifty", "fifties", "fiftieth"],
    ["sixty", "sixties", "sixtieth"], ["seventy", "seventies", "seventieth"],
    ["eighty", "eighties", "eightieth"], ["ninety", "nineties", "ninetieth"],
];

#[rustfmt::skip]
const SCALES: [[&str; 3]; 12] = [
    ["hundred", "hundreds", "hundredth"], ["thousand", "thousands", "thousandth"],
    ["million", "millions", "millionth"], ["billion", "billions", "billionth"],
    ["trillion", "trillions", "trillionth"], ["quadrillion", "quadrillions", "quadrillionth"],
    ["quintillion", "quintillions", "quintillionth"], ["sextillion", "sextillions", "sextillionth"],
    ["septillion", "septillions", "septillionth"], ["octillion", "octillions", "octillionth"],
    ["nonillion", "nonillions", "nonillionth"], ["decillion", "decillions", "decillionth"],
];

const OTHERS: [(&[&str], Meaning); 12] = [
    (&["o", "oh", "zero"], Meaning::Zero),
    (&["minus", "negative"], Meaning::Sign('-')),
    (&["plus", "positive"], Meaning::Sign('+')),
    (&["pound", "pounds"], Meaning::Currency('£')),
    (&["euro", "euros"], Meaning::Currency('€')),
    (&["dollar", "dollars"], Meaning::Currency('$')),
    (&["cent", "cents"], Meaning::Currency('¢')),
    (&["per"], Meaning::Per),
    (&["percent"], Meaning::Percent),
    (&["double"], Meaning::Repeat(2)),
    (&["triple"], Meaning::Repeat(3)),
    (&["point"], Meaning::Point),
];

pub(super) const AND: NumberWord = NumberWord { meaning: Meaning::And, suffix: None };

/// Every number word but [`AND`].
pub(super) fn all() -> Vec<(&'static str, NumberWord)> {
    let small = SMALL.into_iter().zip((1..).map(Meaning::Small));
    let tens = TENS.into_iter().zip((20..).step_by(10).map(Meaning::Tens));
    let scales =
        SCALES.into_iter().zip([2].into_iter().chain((3..).step_by(3)).map(Meaning::Scale));
    let mut words = vec![("zeroth", NumberWord { meaning: Meaning::Small(0), suffix: Some("th") })];
    for ([cardinal, plural, ordinal], meaning) in small.chain(tens).chain(scales) {
        let last_letters = &ordinal[ordinal.len() - 2..];
        let forms = [(cardinal, None), (plural, Some("s")), (ordinal, Some(last_letters))];
        words.extend(forms.map(|(word, suffix)| (word, NumberWord { meaning, suffix })));
    }
    for (spellings, meaning) in OTHERS {
        words.extend(spellings.iter().map(|&word| (word, NumberWord { meaning, suffix: None })));
    }
    words
}

/// Whether "and a half" after `word` is its decimals.
pub(super) fn takes_a_half(word: &str) -> bool {
    let mut cardinals = SMALL.iter().chain(&TENS).chain(&SCALES).map(|forms| forms[0]);
    let zeros = OTHERS[0].0;
    zeros.contains(&word) || cardinals.any(|cardinal| cardinal == word)
}
