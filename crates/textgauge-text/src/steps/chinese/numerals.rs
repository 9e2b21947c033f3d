//! Writes each number in Chinese numerals, in one way.
//!
//! Digits become numerals and not the reverse, since numerals are also part of many words, such as
//! 一样 and 万一, and since a character error rate should count what was said.

use crate::steps::splice::Splice;

const DIGITS: [char; 10] = ['零', '一', '二', '三', '四', '五', '六', '七', '八', '九'];

/// Largest first.
const UNITS: [(char, u64); 5] =
    [('亿', 100_000_000), ('万', 10_000), ('千', 1000), ('百', 100), ('十', 10)];

/// A longer number that is not round is a telephone number or a code, and is read digit by digit.
const MAX_AMOUNT_DIGITS: usize = 9;
const MAX_ROUND_DIGITS: usize = 16;

/// Spells out digits, with their sign, decimals, percent sign, fraction bar or the colon of a time.
pub(super) fn spell_digits(text: &str) -> Option<String> {
    let mut splice = Splice::new(text);
    for (start, _) in text.match_indices(|c: char| c.is_ascii_digit()) {
        if splice.has_passed(start) {
            continue;
        }
        let is_negative = text[..start].ends_with('-');
        let (whole, mut rest) = leading_digits(&text[start..]);
        let mut spelled = spell(whole, rest);
        if let Some((minutes, after)) = digits_after(':', rest) {
            spelled.push('点');
            if minutes != "00" {
                spelled += &spell(minutes, "");
            }
            rest = after;
        } else if let Some((denominator, after)) = digits_after('/', rest)
            && !after.starts_with('/')
            && !text[..start].ends_with('/')
        {
            spelled = format!("{}分之{spelled}", spell(denominator, ""));
            rest = after;
        }
        while let Some((decimals, after)) = digits_after('.', rest) {
            spelled.push('点');
            spelled.extend(one_by_one(decimals));
            rest = after;
        }
        for (sign, words) in [('%', "百分之"), ('‰', "千分之")] {
            if let Some(after) = rest.strip_prefix(sign) {
                spelled.insert_str(0, words);
                rest = after;
            }
        }
        let edited = splice.cut(start - usize::from(is_negative)..text.len() - rest.len());
        edited.extend(is_negative.then_some('负'));
        edited.push_str(&spelled);
    }
    splice.finish()
}

fn leading_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

fn digits_after(mark: char, text: &str) -> Option<(&str, &str)> {
    Some(leading_digits(text.strip_prefix(mark)?)).filter(|(digits, _)| !digits.is_empty())
}

fn one_by_one(digits: &str) -> impl Iterator<Item = char> {
    digits.bytes().map(|digit| DIGITS[usize::from(digit - b'0')])
}

/// The one spelling of the whole number `digits`, where the text goes on with `after`.
fn spell(digits: &str, after: &str) -> String {
    let is_year = digits.len() == 4 && after.trim_start().starts_with('年');
    let longest = if digits.ends_with("0000") { MAX_ROUND_DIGITS } else { MAX_AMOUNT_DIGITS };
    let is_amount = !is_year && !digits.starts_with('0') && digits.len() <= longest;
    match digits.parse() {
        Ok(number) if is_amount => {
            let spelled = amount(number);
            spelled.strip_prefix("一十").map_or(spelled.clone(), |rest| format!("十{rest}"))
        }
        _ => one_by_one(digits).collect(),
    }
}

/// A positive `number` with its units, where ten is 一十.
fn amount(number: u64) -> String {
    let Some((unit, size)) = UNITS.into_iter().find(|&(_, size)| size <= number) else {
        return DIGITS[number as usize].into();
    };
    let mut spelled = amount(number / size);
    spelled.push(unit);
    let rest = number % size;
    if rest > 0 {
        spelled.extend((rest < size / 10).then_some('零'));
        spelled += &amount(rest);
    }
    spelled
}

fn digit_of(c: char) -> Option<usize> {
    match c {
        '〇' => Some(0),
        '幺' => Some(1),
        '两' => Some(2),
        _ => DIGITS.iter().position(|&digit| digit == c),
    }
}

fn is_numeral(c: char) -> bool {
    matches!(c, '〇' | '幺' | '两') || DIGITS.contains(&c) || UNITS.iter().any(|it| it.0 == c)
}

/// Gives numerals the spelling that their digits would get: 三零二 is 三百零二, as 302 is.
pub(super) fn respell(text: &str) -> Option<String> {
    let mut splice = Splice::new(text);
    for (start, _) in text.match_indices(is_numeral) {
        if splice.has_passed(start) {
            continue;
        }
        let after = text[start..].trim_start_matches(is_numeral);
        let end = text.len() - after.len();
        let plain = |c| digit_of(c).map_or(c, |digit| DIGITS[digit]);
        let run: String = text[start..end].chars().map(plain).collect();
        let are_decimals =
            text[..start].strip_suffix('点').is_some_and(|it| it.ends_with(is_numeral));
        let digits = if are_decimals { None } else { digits_of(&run) };
        splice.replace(start..end, &digits.map_or(run, |digits| spell(&digits, after)));
    }
    splice.finish()
}

/// The digits of a `run` of numerals, if it is one number.
fn digits_of(run: &str) -> Option<String> {
    let as_ascii = |c| char::from_digit(digit_of(c)? as u32, 10);
    if let Some(digits) = run.chars().map(as_ascii).collect::<Option<String>>() {
        // Two digits are a guess, as in 三四个, "three or four".
        return (digits.len() > 2).then_some(digits);
    }
    // No amount has more than two numerals for each digit, and this bounds the recursion.
    let number = (run.chars().count() <= 2 * MAX_ROUND_DIGITS).then(|| value_of(run))??;
    let without_one = |spelled: &str| spelled.replace("一十", "十");
    (without_one(&amount(number)) == without_one(run)).then(|| number.to_string())
}

/// What `run` is worth if it is a well-formed amount. The caller checks that it is one.
fn value_of(run: &str) -> Option<u64> {
    for (unit, size) in UNITS {
        if let Some((count, rest)) = run.split_once(unit) {
            let count = if count.is_empty() { 1 } else { value_of(count)?.max(1) };
            return count.checked_mul(size)?.checked_add(value_of(rest)?);
        }
    }
    Some(run.chars().next_back().and_then(digit_of).unwrap_or(0) as u64)
}
