//! Words after a number: units, which must not conflict, and words such as "million".

use crate::scan::{is_han, is_letter, split_while, strip_phrase};

/// A unit, under one name for all its spellings. Units are never converted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Unit {
    Named(&'static str),
    /// The base of a numeral, as in `52_8`.
    Base(u32),
}

/// The letters that may be a unit by themselves.
pub(super) const UNIT_LETTERS: &str = "mgshlLNJVWAKCF";

impl Unit {
    pub(super) const PERCENT: Self = Self::Named("%");
    pub(super) const DEGREE: Self = Self::Named("°");

    pub(super) fn named(word: &str) -> Option<Self> {
        const LONGEST: usize = 12;
        if word.len() > LONGEST {
            return None;
        }
        let word = word.to_ascii_lowercase();
        let singular = word.strip_suffix('s').filter(|stem| stem.len() > 1).unwrap_or(&word);
        Some(Self::Named(match singular {
            "percent" | "个百分点" => return Some(Self::PERCENT),
            "degree" | "deg" | "度" => return Some(Self::DEGREE),
            "radian" | "rad" | "弧度" => "rad",
            "mm" | "millimeter" | "millimetre" | "毫米" => "mm",
            "cm" | "centimeter" | "centimetre" | "厘米" => "cm",
            "dm" | "decimeter" | "decimetre" | "分米" => "dm",
            "m" | "meter" | "metre" | "米" => "m",
            "km" | "kilometer" | "kilometre" | "千米" | "公里" => "km",
            "inch" | "inche" | "英寸" => "in",
            "ft" | "foot" | "feet" | "英尺" => "ft",
            "yd" | "yard" => "yd",
            "mi" | "mile" | "英里" => "mi",
            "mg" | "milligram" | "毫克" => "mg",
            "g" | "gram" | "克" => "g",
            "kg" | "kilogram" | "千克" | "公斤" => "kg",
            "ton" | "tonne" | "吨" => "t",
            "oz" | "ounce" => "oz",
            "lb" | "pound" | "磅" => "lb",
            "ml" | "milliliter" | "millilitre" | "毫升" => "ml",
            "l" | "liter" | "litre" | "升" => "l",
            "s" | "second" | "秒" => "s",
            "min" | "minute" | "分钟" => "min",
            "h" | "hr" | "hour" | "小时" => "h",
            "day" | "天" => "day",
            "week" | "周" => "week",
            "month" | "个月" => "month",
            "year" | "年" => "year",
            "am" | "a.m" | "a.m." => "am",
            "pm" | "p.m" | "p.m." => "pm",
            "dollar" | "usd" | "美元" => "dollar",
            "cent" | "美分" => "cent",
            "yuan" | "元" => "yuan",
            "st" | "nd" | "rd" | "th" => "ordinal",
            _ => return None,
        }))
    }
}

/// Words that multiply the number before them, with the power of ten.
const MULTIPLIERS: [(&[&str], i64); 9] = [
    (&["trillion", "万亿"], 12),
    (&["billion"], 9),
    (&["亿", "億"], 8),
    (&["千万"], 7),
    (&["million", "百万"], 6),
    (&["万", "萬"], 4),
    (&["hundred thousand"], 5),
    (&["thousand"], 3),
    (&["hundred"], 2),
];

/// The power of ten of the multiplier that `text` starts with, and what follows it.
pub(super) fn strip_multiplier(text: &str) -> Option<(i64, &str)> {
    // Before most other characters, 千 is the "kilo" of a unit.
    let is_thousand =
        |rest: &&str| !rest.starts_with(is_han) || rest.starts_with(['元', '人', '个']);
    if let Some(rest) = text.strip_prefix('千').filter(is_thousand) {
        return Some((3, rest));
    }
    MULTIPLIERS.iter().find_map(|&(words, power)| Some((power, strip_phrase(text, words)?)))
}

/// What follows the a.m. or p.m. that `text` starts with.
pub(super) fn strip_half_of_day(text: &str) -> Option<&str> {
    strip_phrase(text, &["a.m.", "p.m.", "a.m", "p.m"])
}

/// The length of the multiplier and the known unit that `text`, which follows a number in a
/// sentence, starts with.
pub(crate) fn measure_len(text: &str) -> usize {
    let after_multiplier = strip_multiplier(text.trim_start_matches(' ')).map_or(text, |it| it.1);
    let words = after_multiplier.trim_start_matches(' ');
    let rest = strip_half_of_day(words).or_else(|| strip_unit(words));
    text.len() - rest.unwrap_or(after_multiplier).len()
}

fn strip_unit(text: &str) -> Option<&str> {
    let (word, rest) = split_while(text, is_letter);
    if !word.is_empty() {
        return Unit::named(word).map(|_| rest);
    }
    // Chinese has no spaces, so the longest unit that fits is taken.
    let ends = text.char_indices().take_while(|&(_, c)| is_han(c)).take(4);
    let parts = ends.map(|(at, c)| text.split_at(at + c.len_utf8()));
    parts.filter(|(word, _)| Unit::named(word).is_some()).last().map(|(_, rest)| rest)
}
