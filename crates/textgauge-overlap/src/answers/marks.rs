//! Removes the punctuation of an answer, but for the marks that make it another number or formula.
//!
//! Each test takes the text `before` a mark and the text `after` it.

use textgauge_text::CharClass;
use textgauge_text::punctuation::{
    groups_digits, is_inside_word, is_part_of_number, may_start_number,
};

/// The zero of each of these sets of digits: Arabic, Persian, those of India from Devanagari to
/// Malayalam, Thai, Lao, Tibetan, Burmese and Khmer.
const ZEROS: &str = "٠۰०০੦૦୦௦౦೦൦๐໐༠၀០";

/// Appends `text` with each character in its [`plain_form`].
pub(super) fn to_plain_forms(text: &str, into: &mut String) {
    let mut copied = 0;
    for (at, c) in text.char_indices().filter(|&(_, c)| plain_form(c) != c) {
        into.push_str(&text[copied..at]);
        into.push(plain_form(c));
        copied = at + c.len_utf8();
    }
    into.push_str(&text[copied..]);
}

/// The ASCII character that `c` is another form of, or else `c`.
#[inline(always)]
fn plain_form(c: char) -> char {
    match c {
        _ if c.is_ascii() => c,
        // This comma separates the items of a list, and is never inside a number.
        '，' => '、',
        '！'..='～' => char::from((c as u32 - '！' as u32) as u8 + b'!'),
        '‐' | '‑' | '‒' | '–' | '−' => '-',
        '’' | '‘' | 'ʼ' => '\'',
        '⁄' => '/',
        '٫' => '.',
        '٪' => '%',
        _ if CharClass::of(c).intersects(CharClass::NUMBER) => {
            let digit = |zero: char| char::from_digit((c as u32).checked_sub(zero as u32)?, 10);
            ZEROS.chars().find_map(digit).unwrap_or(c)
        }
        _ => c,
    }
}

/// What becomes of a character that is no part of a word.
enum Treatment {
    Keep,
    /// It leaves no gap.
    Delete,
    /// It leaves a space.
    Gap,
    /// It is a word by itself.
    SetApart,
    /// It joins its neighbours in one word, even across a space.
    Join,
}

/// Appends `text`, whose characters are in their [`plain_form`], without its punctuation.
pub(super) fn remove(text: &str, into: &mut String) {
    let mut rest = text;
    // Without a branch between letters and spaces, which would be wrong at the end of each word.
    let is_mark = |&(_, c): &(usize, char)| !is_word(c) & (c != ' ');
    while let Some((at, mark)) = rest.char_indices().find(is_mark) {
        into.push_str(&rest[..at]);
        let before = &text[..text.len() - rest.len() + at];
        rest = &rest[at + mark.len_utf8()..];
        if mark == '.'
            && let Some(after_zeros) = skip_fraction_of_zeros(before, rest)
        {
            rest = after_zeros;
            continue;
        }
        match treatment(before, mark, rest) {
            Treatment::Keep if mark == '.' && !before.ends_with(is_digit) => into.push_str("0."),
            Treatment::Keep => into.push(mark),
            Treatment::Delete => {}
            Treatment::Gap => into.push(' '),
            Treatment::SetApart => into.extend([' ', mark, ' ']),
            Treatment::Join => {
                if before.ends_with(' ') && into.ends_with(' ') {
                    into.pop();
                }
                into.push(mark);
                rest = rest.strip_prefix(' ').filter(|_| mark != '%').unwrap_or(rest);
            }
        }
    }
    into.push_str(rest);
}

/// The text after a point and its zeros, if they end a number such as 18.0, and no version or
/// address such as 2.1.0.
fn skip_fraction_of_zeros<'a>(before: &str, after: &'a str) -> Option<&'a str> {
    let earlier = before.strip_suffix(is_digit)?.trim_end_matches(is_digit);
    let later = after.strip_prefix('0')?.trim_start_matches('0');
    let began_earlier = earlier.strip_suffix('.').is_some_and(|rest| rest.ends_with(is_digit));
    let goes_on = later.strip_prefix(['.', ',']).unwrap_or(later).starts_with(is_digit);
    (!began_earlier && !goes_on).then_some(later)
}

fn treatment(before: &str, mark: char, after: &str) -> Treatment {
    if groups_digits(before, mark, after) {
        return Treatment::Delete;
    }
    if !mark.is_ascii_punctuation() && !CharClass::of(mark).intersects(CharClass::PUNCTUATION) {
        return Treatment::Keep;
    }
    let left = before.strip_suffix(' ').unwrap_or(before);
    let right = after.strip_prefix(' ').unwrap_or(after);
    let is_evenly_spaced = before.ends_with(' ') == after.starts_with(' ');
    let is_operator = is_evenly_spaced && ends_with_operand(left) && starts_with_operand(right);
    let is_sign = may_start_number(before) && starts_with_operand(after);
    let is_within_word = before.ends_with(is_word)
        && after.starts_with(is_word)
        && !(before.ends_with(is_digit) && after.starts_with(is_digit));
    match mark {
        '-' if is_model_name(before, after) => Treatment::Delete,
        '+' | '-' | '*' | '/' | '^' | '~' | '|' if is_operator => Treatment::Join,
        '%' if left.ends_with(is_digit) => Treatment::Join,
        '+' if is_sign && !before.ends_with('+') => Treatment::Delete,
        '-' if is_sign || is_grade(before, after) => Treatment::Keep,
        '+' | '^' => Treatment::Keep,
        '#' if ends_with_letter_alone(before) => Treatment::Keep,
        '=' => Treatment::SetApart,
        '!' if after.starts_with('=') => Treatment::SetApart,
        '<' | '>' if is_comparison(left, right) => Treatment::SetApart,
        _ if is_part_of_number(before, mark, after) => Treatment::Keep,
        // Dollar signs may also enclose a formula. One after a sign must not part it from its number.
        '$' if !before.ends_with(is_digit) => Treatment::Delete,
        '.' | '-' | '/' | '_' | '\'' if is_within_word => Treatment::Delete,
        _ if is_inside_word(before, mark, after) => Treatment::Delete,
        _ => Treatment::Gap,
    }
}

/// Whether a hyphen is that of a name such as F-16, which is also written F16.
fn is_model_name(before: &str, after: &str) -> bool {
    let has_lone_letter =
        before.strip_suffix(is_variable).is_some_and(|rest| !rest.ends_with(is_word));
    has_lone_letter && after.strip_prefix(is_digit).is_some_and(|rest| rest.starts_with(is_digit))
}

/// Whether a hyphen is the minus of a grade or a blood group: B- or AB-.
fn is_grade(before: &str, after: &str) -> bool {
    let first_letter = before.strip_suffix(['b', 'B']).filter(|rest| rest.ends_with(['a', 'A']));
    ends_with_letter_alone(first_letter.unwrap_or(before))
        && !after.starts_with(|c| is_word(c) || c == '-')
}

/// Whether an angle bracket compares, as in "x < y" or ">5", and does not enclose a word.
fn is_comparison(left: &str, right: &str) -> bool {
    let right = right.trim_start_matches(['=', ' ']);
    right.starts_with(is_digit) || ends_with_operand(left) && starts_with_operand(right)
}

fn ends_with_operand(text: &str) -> bool {
    text.ends_with(|c| is_digit(c) || ")]}%".contains(c)) || ends_with_letter_alone(text)
}

fn starts_with_operand(text: &str) -> bool {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let bare = unsigned.strip_prefix(['.', '$']).unwrap_or(unsigned);
    bare.starts_with(|c| is_digit(c) || "([{\\√∞".contains(c))
        || bare.strip_prefix(is_variable).is_some_and(|rest| !rest.starts_with(is_spaced_letter))
}

fn ends_with_letter_alone(text: &str) -> bool {
    let is_in_word = |c| is_spaced_letter(c) || c == '\'';
    text.strip_suffix(is_variable).is_some_and(|rest| !rest.ends_with(is_in_word))
}

fn is_variable(c: char) -> bool {
    c.is_ascii_alphabetic() || ('α'..='ω').contains(&c)
}

fn is_spaced_letter(c: char) -> bool {
    CharClass::of(c).intersects(CharClass::LETTER | CharClass::MARK)
        && !CharClass::of(c).intersects(CharClass::UNSPACED)
}

fn is_word(c: char) -> bool {
    CharClass::of(c).intersects(CharClass::WORD)
}

fn is_digit(c: char) -> bool {
    c.is_ascii_digit()
}
